//! A*: a `Dijkstra` with a minimum rate, from which the search derives its heuristic.

use std::borrow::Cow;
use std::fmt;
use std::iter::FusedIterator;

use super::{AsLinks, Dijkstra, Engine, Links, Path, PendingPath};
use crate::Error;
use crate::grid::{Grid, Pos};
use crate::moves::Moves;
use crate::rules::{Cells, CostRule, Link, Reader};

/// Finds a cheapest path under a [`CostRule`], searching towards the goals.
///
/// You need not write a heuristic. Give a lower bound on what any step costs for each unit of
/// length, and the engine derives an admissible heuristic from the [`Moves`]. The higher that
/// bound, the fewer cells are searched.
///
/// ```
/// use brushfire::{AStar, CellCost, Grid, Moves};
///
/// let land: Grid<char> = ".~.\n...".parse()?;
/// let cost = CellCost(|cell: &char| Some(if *cell == '~' { 5.0 } else { 1.0 }));
/// let path = AStar::new(cost, 1.0).moves(Moves::EIGHT).path(&land, (0, 0), (0, 2))?.unwrap();
/// assert_eq!(path.draw(&land)?, "↘~.\n.↗.");
/// # Ok::<(), brushfire::Error>(())
/// ```
///
/// # Errors
/// Those of [`Dijkstra`](Dijkstra#errors), and also:
/// - [`Error::InvalidMinCost`] for a bound that is negative, infinite or NaN;
/// - [`Error::CostBelowMinimum`] when a search meets a step that is cheaper than the bound. If the
///   rule has such a step and the search never meets it, the path may not be the cheapest.
#[derive(Clone, Copy)]
#[must_use]
#[doc(alias = "A*", alias = "a_star")]
pub struct AStar<R, L = [Link; 0]>(Dijkstra<R, L>);

impl<R> AStar<R> {
    /// Creates an engine that follows `rule`, with four-way moves and no limit.
    ///
    /// The rule must never return less than `min_cost`. The comparison has the same tolerance for
    /// rounding as [`Dijkstra::max_cost`], so `0.7_f32` counts as 0.7. If the rule returns other
    /// values that are below `min_cost` but within that tolerance, the path is the cheapest to
    /// within the same tolerance.
    ///
    /// ```
    /// # use brushfire::*;
    /// let climber = AStar::new(|from: &u8, to: &u8| Some(1 + to.saturating_sub(*from)), 1.0);
    /// let heights = Grid::from_vec((1, 3), vec![0, 4, 2])?;
    /// assert_eq!(climber.path(&heights, (0, 0), (0, 2))?.unwrap().cost(), 6.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub const fn new(rule: R, min_cost: f64) -> Self {
        let mut engine = Self(Dijkstra::new(rule));
        engine.0.bounds.min_cost = min_cost;
        engine
    }
}

impl<R, L: AsLinks> AStar<R, L> {
    /// Sets the moves that a path may make. The default is [`Moves::FOUR`].
    ///
    /// ```
    /// # use brushfire::*;
    /// let engine = AStar::new(Uniform(ByTerrain), 1.0).moves(Moves::EIGHT);
    /// let path = engine.path(&Grid::from_elem((2, 2), true)?, (0, 0), (1, 1))?.unwrap();
    /// assert_eq!(path.cost(), 2_f64.sqrt());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn moves(self, moves: Moves) -> Self {
        Self(self.0.moves(moves))
    }

    /// Finds only paths that cost at most `cost`, and searches no farther. The tolerance for
    /// rounding is that of [`Dijkstra::max_cost`].
    ///
    /// ```
    /// # use brushfire::*;
    /// let engine = AStar::new(Uniform(ByTerrain), 1.0).max_cost(3.0);
    /// let hall = Grid::from_elem((1, 9), true)?;
    /// assert!(engine.path(&hall, (0, 0), (0, 3))?.is_some());
    /// assert!(engine.path(&hall, (0, 0), (0, 4))?.is_none());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn max_cost(self, cost: f64) -> Self {
        Self(self.0.max_cost(cost))
    }

    /// Sets the links: extra steps between cells that need not be adjacent. They replace any links
    /// set before. A link may cost less than `min_cost`.
    ///
    /// An array, a `Vec` or a slice of links is sorted again by every search, whereas [`Links`] are
    /// sorted only once. With an array or a reference, the engine stays `Copy`.
    ///
    /// ```
    /// # use brushfire::*;
    /// let engine = AStar::new(Uniform(ByTerrain), 1.0).links([Link::new((0, 1), (0, 8))]);
    /// assert_eq!(engine.path(&Grid::from_elem((1, 9), true)?, (0, 0), (0, 7))?.unwrap().steps(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn links<M: AsLinks>(self, links: M) -> AStar<R, M> {
        AStar(self.0.links(links))
    }

    /// Returns a cheapest path from any of `sources` to any of `goals`, or `None` if there is no
    /// path.
    ///
    /// If a closure picks the goals, their positions are unknown and there is no heuristic. The
    /// search then spreads evenly, as [`Dijkstra`]'s does.
    ///
    /// ```
    /// # use brushfire::*;
    /// let swamp: Grid<char> = "191\n111".parse()?;
    /// let engine = AStar::new(CellCost(|cell: &char| cell.to_digit(10)), 1.0);
    /// assert_eq!(engine.path(&swamp, (0, 0), (0, 2))?.unwrap().draw(&swamp)?, "↓91\n→→↑");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`AStar`](AStar#errors).
    pub fn path<T>(
        &self,
        grid: &Grid<T>,
        sources: impl Cells<T>,
        goals: impl Cells<T>,
    ) -> Result<Option<Path>, Error>
    where
        R: CostRule<T>,
    {
        self.0.path(grid, sources, goals)
    }

    /// Returns a cheapest path to `target` or, if that is unreachable, to the nearest reachable
    /// cell. [`Dijkstra::path_toward`] defines which cell that is.
    ///
    /// ```
    /// # use brushfire::*;
    /// let shore: Grid<char> = "123~1".parse()?;
    /// let engine = AStar::new(CellCost(|cell: &char| cell.to_digit(10)), 1.0);
    /// assert_eq!(engine.path_toward(&shore, (0, 0), (0, 4))?.unwrap().draw(&shore)?, "→→3~1");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`AStar`](AStar#errors).
    #[doc(alias = "partial path", alias = "closest")]
    pub fn path_toward<T>(
        &self,
        grid: &Grid<T>,
        sources: impl Cells<T>,
        target: impl Into<Pos>,
    ) -> Result<Option<Path>, Error>
    where
        R: CostRule<T>,
    {
        self.0.path_toward(grid, sources, target)
    }

    /// Prepares the same search as [`path`](Self::path), to be run a little at a time by
    /// [`PendingPath::advance`]. If closures pick the sources or the goals, they are run over the
    /// grid during this call.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_elem((1, 90), true)?;
    /// let mut search = AStar::new(Uniform(ByTerrain), 1.0).start(&floor, (0, 0), (0, 89))?;
    /// assert!(search.advance(&floor, 50)?.is_pending());
    /// assert!(search.advance(&floor, 50)?.is_ready());
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`AStar`](AStar#errors).
    #[doc(alias = "time slicing", alias = "incremental")]
    pub fn start<T>(
        &self,
        grid: &Grid<T>,
        sources: impl Cells<T>,
        goals: impl Cells<T>,
    ) -> Result<PendingPath<R, L>, Error>
    where
        R: CostRule<T> + Clone,
        L: Clone,
    {
        PendingPath::new(self.clone(), grid, sources, goals)
    }

    /// Returns each cell that is one legal step from `pos`, with the cost of that step, in reading
    /// order. The corner rule and links apply as they do in a search. [`max_cost`](Self::max_cost)
    /// is ignored.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_vec((1, 3), vec![false, true, true])?;
    /// assert!(AStar::new(Uniform(ByTerrain), 1.0).neighbors(&floor, (0, 1))?.eq([(Pos::new(0, 2), 1.0)]));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`AStar`](AStar#errors).
    #[doc(alias = "neighbours", alias = "successors")]
    pub fn neighbors<T, P: Into<Pos>>(
        &self,
        grid: &Grid<T>,
        pos: P,
    ) -> Result<impl FusedIterator<Item = (Pos, f64)> + use<T, P, R, L>, Error>
    where
        R: CostRule<T>,
    {
        self.0.neighbors(grid, pos)
    }

    pub(crate) fn reader<'a, T>(&'a self, grid: &'a Grid<T>) -> impl Reader + 'a
    where
        R: CostRule<T>,
    {
        self.0.reader(grid)
    }

    pub(crate) fn engine(&self) -> Engine<'_> {
        self.0.engine()
    }

    /// Like `engine`, but uses links that the caller has sorted already.
    pub(super) fn engine_with<'a>(&'a self, links: &'a Links) -> Engine<'a> {
        self.0.engine_with(Cow::Borrowed(links))
    }
}

impl<R, L: AsLinks> fmt::Debug for AStar<R, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AStar").field(&self.0).finish()
    }
}
