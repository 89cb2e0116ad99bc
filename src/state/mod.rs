//! Searches whose nodes are pairs of a cell and a user's state, such as the keys held or the time.
//!
//! The core's FIFO and best-first loops run on the product of the grid's graph and the states. The
//! user's state type stops at the trait object [`Automaton`], so those loops are compiled only
//! once.
//!
//! Nodes are numbered as follows. The grid's indices are cut into *bands* of up to 8,192
//! consecutive indices, and a *layer* is one state over one band. A node's number is its layer's
//! number followed by its cell's offset in the band, so a step that stays within a layer needs no
//! hashing.
//!
//! A search visits each cell in many states, so it caches the steps that the rule allows out of
//! each cell. It also runs the user's closure on a whole batch of nodes in one dynamic call. A
//! search by cost for one route with no heuristic first tries a loop of its own, in [`lazy`].
//!
//! | Module | Holds |
//! |---|---|
//! | this one, [`builders`] | [`WithState`], and the `with_state` methods that make one |
//! | [`route`], `stored` | [`Route`], and its stored form |
//! | [`reader`], [`layers`] | The code that calls the user's closures and numbers the layers |
//! | [`engine`] | The three queries: one route, all shortest routes, and a field |
//! | [`explore`](mod@explore) | The choice of a loop, and the limits on nodes and memory |
//! | [`space`], [`step_cache`] | The product graph, and the cache of each cell's steps |
//! | [`lazy`] | Dijkstra's search with lazy deletion |
//! | [`node_labels`], [`edge_log`], [`lists`] | Storage for distances and parents |
//! | [`route_tree`] | The routes that a field keeps |
//! | [`tuning`], `races` | Tuning numbers, and the entry point for the `kernels` benchmark |
//!
//! This folder may import the core, but no other feature.

mod builders;
mod edge_log;
mod engine;
mod explore;
mod layers;
mod lazy;
mod lists;
mod node_labels;
#[cfg(feature = "kernel-races")]
pub mod races;
mod reader;
mod route;
mod route_tree;
mod space;
mod step_cache;
#[cfg(feature = "serde")]
mod stored;
#[cfg(test)]
mod tests;
mod tuning;

use std::fmt;
use std::hash::Hash;

use crate::Error;
use crate::engines::{AStar, AllShortest, AsLinks, Bfs, Dijkstra, Distances, Engine};
use crate::grid::Grid;
use crate::rules::{CellReader, Cells, CostRule, MoveRule, Precision, Step};
pub(crate) use edge_log::*;
use engine::StateEngine;
pub(crate) use explore::*;
pub(crate) use lazy::*;
pub(crate) use lists::*;
pub(crate) use node_labels::*;
pub(crate) use reader::*;
pub use route::*;
pub(crate) use route_tree::*;
pub(crate) use space::*;
use tuning::DEFAULT_MAX_STATES;

/// The cap on `max_states`. Node numbers are `u32`s, and some of them go to nodes that are never
/// labelled.
const HIGHEST_MAX_STATES: usize = 1 << 30;

/// An engine whose nodes are pairs of a cell and a state, such as the keys held, a heading or the
/// time.
///
/// Make one by calling `with_state` on [`Bfs`](Bfs::with_state), [`Dijkstra`](Dijkstra::with_state)
/// or [`AStar`](AStar::with_state). It keeps that engine's rule, moves, links and limit.
///
/// The closure given to `with_state` must be pure. It is called only for steps that the rule
/// allows.
///
/// ```
/// use brushfire::{Bfs, Grid, Passable};
///
/// let vault: Grid<char> = "a.@A$".parse()?;
/// let floor = Passable(|cell: &char| *cell != '#');
/// let looter = Bfs::new(floor).with_state(false, |step, has_key| match *step.to {
///     'a' => Some(true),
///     'A' if !has_key => None,
///     _ => Some(has_key),
/// });
/// assert_eq!(looter.path(&vault, (0, 2), (0, 4))?.unwrap().steps(), 6);
/// # Ok::<(), brushfire::Error>(())
/// ```
///
/// # Errors
/// A search can return any error of the underlying engine, and also:
/// - [`Error::TooManyStates`] if it reaches more than [`max_states`](Self::max_states) nodes;
/// - [`Error::InvalidCost`] if it meets a negative or NaN cost from the closure.
#[derive(Clone, Copy)]
#[must_use]
pub struct WithState<E, S, F, G = fn(S) -> bool> {
    engine: E,
    start: S,
    next: F,
    is_ending: G,
    may_stay: bool,
    max_states: usize,
}

impl<E, S, F> WithState<E, S, F> {
    pub(super) fn new(engine: E, start: S, next: F) -> Self {
        Self {
            engine,
            start,
            next,
            is_ending: |_| true,
            may_stay: false,
            max_states: DEFAULT_MAX_STATES,
        }
    }
}

impl<E, S, F, G> WithState<E, S, F, G> {
    /// Counts a goal as reached only in a state for which `accepts` returns true. By default, any
    /// state counts.
    ///
    /// ```
    /// use brushfire::{Bfs, Grid, Passable};
    ///
    /// let hall: Grid<char> = "..$".parse()?;
    /// let bfs = Bfs::new(Passable(|_: &char| true));
    /// let fetcher = bfs.with_state(false, |step, is_rich| Some(is_rich || *step.to == '$'));
    /// let there_and_back = fetcher.ending(|is_rich| is_rich).path(&hall, (0, 0), (0, 0))?;
    /// assert_eq!(there_and_back.unwrap().steps(), 4);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub fn ending<H: Fn(S) -> bool>(self, accepts: H) -> WithState<E, S, F, H> {
        let Self { engine, start, next, may_stay, max_states, .. } = self;
        WithState { engine, start, next, is_ending: accepts, may_stay, max_states }
    }

    /// Allows waiting, as a step from a cell to itself. The step's offset is `(0, 0)` and its
    /// length is 1, whatever the [cells' size](crate::Moves::cell_size). The rule is asked about
    /// this step like any other.
    ///
    /// ```
    /// use brushfire::{Bfs, ByTerrain, Grid, Step};
    ///
    /// // The gate in the middle opens at tick 3.
    /// let tick = |step: Step<bool>, now: u32| (step.to_pos.col != 1 || now >= 2).then_some(now + 1);
    /// let porter = Bfs::new(ByTerrain).with_state(0, tick).staying();
    /// assert_eq!(porter.path(&Grid::from_elem((1, 3), true)?, (0, 0), (0, 2))?.unwrap().steps(), 4);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    #[doc(alias = "wait")]
    pub const fn staying(mut self) -> Self {
        self.may_stay = true;
        self
    }

    /// Sets how many pairs of a cell and a state a search may reach. The default is 2²⁶, and a
    /// count above 2³⁰ is treated as 2³⁰.
    ///
    /// Memory is at most `max_states × (100 + 3 × size_of::<S>())` bytes, plus the queue.
    ///
    /// ```
    /// use brushfire::{Bfs, ByTerrain, Error, Grid};
    ///
    /// let walled = Grid::from_vec((1, 4), vec![true, true, false, true])?;
    /// let clock = Bfs::new(ByTerrain).with_state(0_u64, |_, tick| Some(tick + 1));
    /// let outcome = clock.max_states(1000).path(&walled, (0, 0), (0, 3));
    /// assert!(matches!(outcome, Err(Error::TooManyStates { .. })));
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub fn max_states(mut self, count: usize) -> Self {
        self.max_states = count.min(HIGHEST_MAX_STATES);
        self
    }

    fn state_engine<'a>(&self, engine: Engine<'a>, precision: Precision) -> StateEngine<'a> {
        StateEngine { engine, precision, may_stay: self.may_stay, max_nodes: self.max_states }
    }
}

/// Implements the search methods for one engine. The engines' trait bounds differ, so they cannot
/// share an `impl`.
///
/// - `$rule` is the trait of the engine's rule.
/// - `$answer` is the type that the user's closure returns in a `Some`. If it includes a cost,
///   `$cost` names the cost's type.
/// - `$priced` turns an answer into a state and an `f64` to add to the step's cost.
/// - `$precision` is the precision of that cost.
/// - `$distance` is the type of a field's distances.
/// - `$example` is the line that makes `walker` in each doc example.
macro_rules! searches {
    (
        $engine:ident, $rule:ident, <$($cost:ident)?> $answer:ty, $priced:expr, $precision:expr,
        $distance:ty, $example:literal
    ) => {
        impl<R, L: AsLinks, S: Copy + Eq + Hash, F, G: Fn(S) -> bool> WithState<$engine<R, L>, S, F, G> {
            /// Finds a shortest route from any of `sources`, in the starting state, to any of
            /// `goals`. The route includes both ends. Returns `None` if there is no route.
            ///
            /// ```
            /// # use brushfire::*;
            #[doc = $example]
            /// let route = walker.path(&Grid::from_elem((2, 2), true)?, (0, 0), (1, 1))?.unwrap();
            /// assert_eq!(route.states(), [false, true, false]);
            /// # Ok::<(), Error>(())
            /// ```
            ///
            /// # Errors
            /// See [`WithState`](WithState#errors).
            pub fn path<T $(, $cost: Into<f64>)?>(
                &self,
                grid: &Grid<T>,
                sources: impl Cells<T>,
                goals: impl Cells<T>,
            ) -> Result<Option<Route<S>>, Error>
            where
                R: $rule<T>,
                F: Fn(Step<'_, T>, S) -> Option<$answer>,
            {
                let mut states = self.state_reader(grid);
                let engine = self.state_engine(self.engine.engine(), $precision);
                let reader = self.engine.reader(grid);
                let sources = CellReader::new(grid, sources);
                let route = engine.path(&reader, &mut states, &sources, &CellReader::new(grid, goals))?;
                Ok(route.map(|(path, layers)| Route { path, states: states.states(&layers) }))
            }

            /// Finds all the shortest routes from `sources` to `goals`, as paths without their
            /// states. Returns `None` if there is no route.
            ///
            /// ```
            /// # use brushfire::*;
            #[doc = $example]
            /// let all = walker.all_shortest(&Grid::from_elem((2, 2), true)?, (0, 0), (1, 1))?;
            /// assert_eq!(all.unwrap().count(), Some(2));
            /// # Ok::<(), Error>(())
            /// ```
            ///
            /// # Errors
            /// See [`WithState`](WithState#errors).
            pub fn all_shortest<T $(, $cost: Into<f64>)?>(
                &self,
                grid: &Grid<T>,
                sources: impl Cells<T>,
                goals: impl Cells<T>,
            ) -> Result<Option<AllShortest>, Error>
            where
                R: $rule<T>,
                F: Fn(Step<'_, T>, S) -> Option<$answer>,
            {
                let mut states = self.state_reader(grid);
                let engine = self.state_engine(self.engine.engine(), $precision);
                let reader = self.engine.reader(grid);
                let sources = CellReader::new(grid, sources);
                engine.all_shortest(&reader, &mut states, &sources, &CellReader::new(grid, goals))
            }

            /// Finds each cell's least distance from `sources`, over the states that
            /// [`ending`](Self::ending) accepts.
            ///
            /// ```
            /// # use brushfire::*;
            #[doc = $example]
            /// let table = walker.ending(|is_odd| is_odd).distances(&Grid::from_elem((1, 4),
            /// true)?, (0, 0))?; assert_eq!(table.to_string(), ". 1 . 3");
            /// # Ok::<(), Error>(())
            /// ```
            ///
            /// # Errors
            /// See [`WithState`](WithState#errors).
            pub fn distances<T $(, $cost: Into<f64>)?>(
                &self,
                grid: &Grid<T>,
                sources: impl Cells<T>,
            ) -> Result<Distances<$distance>, Error>
            where
                R: $rule<T>,
                F: Fn(Step<'_, T>, S) -> Option<$answer>,
            {
                let mut states = self.state_reader(grid);
                let engine = self.state_engine(self.engine.engine(), $precision);
                let reader = self.engine.reader(grid);
                let sources = CellReader::new(grid, sources);
                let (tree, routes) = engine.field(&reader, &mut states, &sources)?;
                Ok(Distances::with_routes(tree, std::sync::Arc::new(routes)))
            }

            /// Wraps the user's closure so that it always returns a cost. One reader type then
            /// serves every engine.
            fn state_reader<'a, T $(, $cost: Into<f64>)?>(
                &'a self,
                grid: &'a Grid<T>,
            ) -> StateReader<'a, T, S, impl Fn(Step<'_, T>, S) -> Option<(S, f64)>, G>
            where
                F: Fn(Step<'_, T>, S) -> Option<$answer>,
            {
                let next = |step: Step<'_, T>, state| (self.next)(step, state).map($priced);
                StateReader::new(grid, self.start, next, &self.is_ending)
            }
        }
    };
}

searches!(
    Bfs, MoveRule, <> S, |state| (state, 0.0), Precision::F64,
    u32,
    "let walker = Bfs::new(ByTerrain).with_state(false, |_, is_odd| Some(!is_odd));"
);
searches!(
    Dijkstra, CostRule, <C> (S, C), |(state, cost)| (state, cost.into()), Precision::of::<C>(),
    f64,
    "let walker = Dijkstra::new(Uniform(ByTerrain)).with_state(false, |_, is_odd| Some((!is_odd, 0)));"
);
searches!(
    AStar, CostRule, <C> (S, C), |(state, cost)| (state, cost.into()), Precision::of::<C>(),
    f64,
    "let walker = AStar::new(Uniform(ByTerrain), 1.0).with_state(false, |_, is_odd| Some((!is_odd, 0)));"
);

impl<E: fmt::Debug, S: fmt::Debug, F, G> fmt::Debug for WithState<E, S, F, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WithState")
            .field("engine", &self.engine)
            .field("start", &self.start)
            .field("staying", &self.may_stay)
            .field("max_states", &self.max_states)
            .finish_non_exhaustive()
    }
}
