//! Dijkstra's search: the lowest costs. `AStar` wraps this engine, so both take their settings from
//! here.

use std::borrow::Cow;
use std::fmt;
use std::iter::FusedIterator;
use std::ops::ControlFlow;

use super::{AllShortest, AsLinks, Bounds, Distances, Engine, FlowField, Links, Path, Travel};
use crate::Error;
use crate::grid::{Grid, Pos};
use crate::moves::Moves;
use crate::rules::{CellReader, Cells, CostRule, Link, Reader, RuleReader};
use crate::support::Private;

/// Finds the lowest costs under a [`CostRule`]. For one path to known cells,
/// [`AStar`](crate::AStar) searches less.
///
/// An engine holds only a rule and options. It costs nothing to create, and keeps no reference to a
/// grid. Its time and memory do not depend on how large the costs are.
///
/// ```
/// use brushfire::{CellCost, Dijkstra, Grid};
///
/// let swamp: Grid<char> = "191\n111".parse()?;
/// let dijkstra = Dijkstra::new(CellCost(|cell: &char| cell.to_digit(10)));
/// assert_eq!(dijkstra.distances(&swamp, (0, 0))?.to_string(), "0 9 4\n1 2 3");
/// # Ok::<(), brushfire::Error>(())
/// ```
///
/// # Errors
/// Every search may return:
/// - [`Error::OutOfBounds`] for a position or a link outside the grid;
/// - [`Error::InvalidCost`] when it meets a negative or NaN cost, or if a link has one;
/// - [`Error::CostOverflow`] when a total that it needs is too large for an `f64`;
/// - [`Error::InvalidMaxCost`] for a limit of NaN;
/// - [`Error::TooLarge`] if there is not enough memory;
/// - [`Error::OddHexWrap`] for a hex board that cannot wrap.
#[derive(Clone, Copy)]
#[must_use]
#[doc(alias = "uniform-cost search", alias = "weighted")]
pub struct Dijkstra<R, L = [Link; 0]> {
    rule: R,
    moves: Moves,
    pub(super) bounds: Bounds,
    links: L,
}

impl<R> Dijkstra<R> {
    /// Creates an engine that follows `rule`, with four-way moves and no limit.
    ///
    /// ```
    /// # use brushfire::*;
    /// let climber = Dijkstra::new(|from: &u8, to: &u8| Some(1 + to.saturating_sub(*from)));
    /// let heights = Grid::from_vec((1, 3), vec![0, 4, 2])?;
    /// assert_eq!(climber.path(&heights, (0, 0), (0, 2))?.unwrap().cost(), 6.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub const fn new(rule: R) -> Self {
        Self { rule, moves: Moves::FOUR, bounds: Bounds::NONE, links: [] }
    }
}

impl<R, L: AsLinks> Dijkstra<R, L> {
    /// Sets the moves that a path may make. The default is [`Moves::FOUR`].
    ///
    /// ```
    /// # use brushfire::*;
    /// let engine = Dijkstra::new(Uniform(ByTerrain)).moves(Moves::EIGHT);
    /// let path = engine.path(&Grid::from_elem((2, 2), true)?, (0, 0), (1, 1))?.unwrap();
    /// assert_eq!(path.cost(), 2_f64.sqrt());
    /// # Ok::<(), Error>(())
    /// ```
    pub const fn moves(mut self, moves: Moves) -> Self {
        self.moves = moves;
        self
    }

    /// Limits searches to the cells that cost at most `cost` to reach. If `cost` is negative, not
    /// even the sources are reached.
    ///
    /// There is a tolerance for rounding. A total counts as within the limit if it exceeds `cost`
    /// by at most 1 part in 10¹², and by less than 0.5. If the rule returns `f32`, the tolerance is
    /// 1 part in 10⁶.
    ///
    /// ```
    /// use brushfire::{CellCost, Dijkstra, Grid};
    ///
    /// let swamp: Grid<char> = "191\n111".parse()?;
    /// let turn = Dijkstra::new(CellCost(|cell: &char| cell.to_digit(10))).max_cost(3.0);
    /// assert_eq!(turn.distances(&swamp, (0, 0))?.to_string(), "0 . .\n1 2 3");
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    #[doc(alias = "range", alias = "budget")]
    pub const fn max_cost(mut self, cost: f64) -> Self {
        self.bounds.limit = cost;
        self
    }

    /// Sets the links: extra steps between cells that need not be adjacent. They replace any links
    /// set before.
    ///
    /// An array, a `Vec` or a slice of links is sorted again by every search, whereas [`Links`] are
    /// sorted only once. With an array or a reference, the engine stays `Copy`.
    ///
    /// ```
    /// # use brushfire::*;
    /// let engine = Dijkstra::new(Uniform(ByTerrain)).links([Link::new((0, 1), (0, 8))]);
    /// assert_eq!(engine.path(&Grid::from_elem((1, 9), true)?, (0, 0), (0, 7))?.unwrap().steps(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn links<M: AsLinks>(self, links: M) -> Dijkstra<R, M> {
        Dijkstra { rule: self.rule, moves: self.moves, bounds: self.bounds, links }
    }

    /// Returns a cheapest path from any of `sources` to any of `goals`, or `None` if there is no
    /// path. The search stops as soon as it has the answer.
    ///
    /// ```
    /// # use brushfire::*;
    /// let swamp: Grid<char> = "191\n111".parse()?;
    /// let engine = Dijkstra::new(CellCost(|cell: &char| cell.to_digit(10)));
    /// assert_eq!(engine.path(&swamp, (0, 0), (0, 2))?.unwrap().draw(&swamp)?, "↓91\n→→↑");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Dijkstra`](Dijkstra#errors).
    pub fn path<T>(
        &self,
        grid: &Grid<T>,
        sources: impl Cells<T>,
        goals: impl Cells<T>,
    ) -> Result<Option<Path>, Error>
    where
        R: CostRule<T>,
    {
        let sources = CellReader::new(grid, sources);
        self.engine().path(&self.reader(grid), &sources, &CellReader::new(grid, goals))
    }

    /// Returns a cheapest path to `target` or, if that is unreachable, to the reachable cell that
    /// is nearest to `target` in a straight line.
    ///
    /// Among equally near cells it picks the cheapest to reach, and then the first in reading
    /// order. It returns `None` only if no cell at all is reached.
    ///
    /// ```
    /// # use brushfire::*;
    /// let shore: Grid<char> = "123~1".parse()?;
    /// let engine = Dijkstra::new(CellCost(|cell: &char| cell.to_digit(10)));
    /// assert_eq!(engine.path_toward(&shore, (0, 0), (0, 4))?.unwrap().draw(&shore)?, "→→3~1");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Dijkstra`](Dijkstra#errors).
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
        let sources = CellReader::new(grid, sources);
        self.engine().path_toward(&self.reader(grid), &sources, target.into())
    }

    /// Returns every cheapest path from any of `sources` to the nearest of `goals`, or `None` if
    /// there is no path.
    ///
    /// ```
    /// # use brushfire::*;
    /// let swamp: Grid<char> = "111\n191\n111".parse()?;
    /// let dijkstra = Dijkstra::new(CellCost(|cell: &char| cell.to_digit(10)));
    /// assert_eq!(dijkstra.all_shortest(&swamp, (0, 0), (2, 2))?.unwrap().count(), Some(2));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Dijkstra`](Dijkstra#errors).
    pub fn all_shortest<T>(
        &self,
        grid: &Grid<T>,
        sources: impl Cells<T>,
        goals: impl Cells<T>,
    ) -> Result<Option<AllShortest>, Error>
    where
        R: CostRule<T>,
    {
        let sources = CellReader::new(grid, sources);
        self.engine().all_shortest(&self.reader(grid), &sources, &CellReader::new(grid, goals))
    }

    /// Returns the cost from the nearest of `sources` to every cell.
    ///
    /// ```
    /// # use brushfire::*;
    /// let engine = Dijkstra::new(CellCost(|cell: &char| cell.to_digit(10)));
    /// assert_eq!(engine.distances(&"1231".parse()?, (0, 0))?.to_string(), "0 2 5 6");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Dijkstra`](Dijkstra#errors).
    #[doc(alias = "cost distance", alias = "isochrone")]
    pub fn distances<T>(
        &self,
        grid: &Grid<T>,
        sources: impl Cells<T>,
    ) -> Result<Distances<f64>, Error>
    where
        R: CostRule<T>,
    {
        let sources = CellReader::new(grid, sources);
        self.engine().field(&self.reader(grid), Travel::FromRoots, &sources).map(Distances::of)
    }

    /// Like [`distances`](Self::distances), but calls `progress` with about how many cells have
    /// been reached, at least once in every 2¹⁸ cells of work. The count never falls. Return
    /// [`ControlFlow::Break`] to stop the search.
    ///
    /// ```
    /// # use brushfire::*;
    /// use std::ops::ControlFlow;
    ///
    /// let engine = Dijkstra::new(CellCost(|cell: &char| cell.to_digit(10)));
    /// let field = engine.distances_with_progress(&"1231".parse()?, (0, 0), |reached| {
    ///     println!("{reached} of 4 cells");
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(field.to_string(), "0 2 5 6");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Cancelled`] if `progress` returns `Break`, and otherwise the same as `distances`.
    #[doc(alias = "cancel")]
    pub fn distances_with_progress<T>(
        &self,
        grid: &Grid<T>,
        sources: impl Cells<T>,
        mut progress: impl FnMut(usize) -> ControlFlow<()>,
    ) -> Result<Distances<f64>, Error>
    where
        R: CostRule<T>,
    {
        let sources = CellReader::new(grid, sources);
        self.engine()
            .field_with_progress(&self.reader(grid), &sources, &mut progress)
            .map(Distances::of)
    }

    /// Returns the cost from every cell to the nearest of `goals`, and which way to go. Write the
    /// rule for travel towards the goals, as you would for [`path`](Self::path).
    ///
    /// ```
    /// use brushfire::{CellCost, Dijkstra, Grid, Pos};
    ///
    /// let swamp: Grid<char> = "191\n111".parse()?;
    /// let flow = Dijkstra::new(CellCost(|cell: &char| cell.to_digit(10))).flow_field(&swamp, (0, 2))?;
    /// assert_eq!(flow.to_string(), "4 1 0\n3 2 1");
    /// assert_eq!(flow.next((0, 0)), Some(Pos::new(1, 0)));
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Dijkstra`](Dijkstra#errors).
    pub fn flow_field<T>(
        &self,
        grid: &Grid<T>,
        goals: impl Cells<T>,
    ) -> Result<FlowField<f64>, Error>
    where
        R: CostRule<T>,
    {
        let goals = CellReader::new(grid, goals);
        self.engine().field(&self.reader(grid), Travel::ToRoots, &goals).map(FlowField::of)
    }

    /// Like [`distances`](Self::distances), but each source starts at its own value, which may be
    /// negative.
    ///
    /// A source ends up with a lower distance than its starting value if a path from another source
    /// is cheaper. The [`cost`](Path::cost) of a path from this field does not include the starting
    /// value.
    ///
    /// ```
    /// # use brushfire::*;
    /// let (hall, dijkstra) = (Grid::from_elem((1, 5), true)?, Dijkstra::new(Uniform(ByTerrain)));
    /// let table = dijkstra.seeded_distances(&hall, [((0, 0), 0.0), ((0, 4), -2.0)])?;
    /// assert_eq!(table.to_string(), " 0  1  0 -1 -2");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidSeed`] for a value that is not finite, and those of
    /// [`Dijkstra`](Dijkstra#errors).
    pub fn seeded_distances<T>(
        &self,
        grid: &Grid<T>,
        seeds: impl IntoIterator<Item = (impl Into<Pos>, f64)>,
    ) -> Result<Distances<f64>, Error>
    where
        R: CostRule<T>,
    {
        let seeds = &mut seeds.into_iter().map(|(pos, value)| (pos.into(), value));
        self.engine().seeded_field(&self.reader(grid), Travel::FromRoots, seeds).map(Distances::of)
    }

    /// Like [`flow_field`](Self::flow_field), but each goal has its own starting value. A lower
    /// value makes a goal more attractive.
    ///
    /// To make a flee map, seed every cell with its distance from a threat, multiplied by a little
    /// less than -1.
    ///
    /// ```
    /// # use brushfire::*;
    /// let (hall, dijkstra) = (Grid::from_elem((1, 5), true)?, Dijkstra::new(Uniform(ByTerrain)));
    /// let chase = dijkstra.flow_field(&hall, (0, 1))?;
    /// let flee = dijkstra.seeded_flow_field(&hall, chase.iter().map(|(pos, cost)| (pos, -1.2 * cost)))?;
    /// assert_eq!(flee.next((0, 1)), Some(Pos::new(0, 2)));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidSeed`] for a value that is not finite, and those of
    /// [`Dijkstra`](Dijkstra#errors).
    pub fn seeded_flow_field<T>(
        &self,
        grid: &Grid<T>,
        seeds: impl IntoIterator<Item = (impl Into<Pos>, f64)>,
    ) -> Result<FlowField<f64>, Error>
    where
        R: CostRule<T>,
    {
        let seeds = &mut seeds.into_iter().map(|(pos, value)| (pos.into(), value));
        self.engine().seeded_field(&self.reader(grid), Travel::ToRoots, seeds).map(FlowField::of)
    }

    /// Returns each cell that is one legal step from `pos`, with the cost of that step, in reading
    /// order. The corner rule and links apply as they do in a search. [`max_cost`](Self::max_cost)
    /// is ignored.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_vec((1, 3), vec![false, true, true])?;
    /// assert!(Dijkstra::new(Uniform(ByTerrain)).neighbors(&floor, (0, 1))?.eq([(Pos::new(0, 2), 1.0)]));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Dijkstra`](Dijkstra#errors).
    #[doc(alias = "neighbours", alias = "successors")]
    pub fn neighbors<T, P: Into<Pos>>(
        &self,
        grid: &Grid<T>,
        pos: P,
    ) -> Result<impl FusedIterator<Item = (Pos, f64)> + use<T, P, R, L>, Error>
    where
        R: CostRule<T>,
    {
        Ok(self.engine().neighbors(&self.reader(grid), pos.into())?.into_iter())
    }

    pub(crate) fn reader<'a, T>(&'a self, grid: &'a Grid<T>) -> impl Reader + 'a
    where
        R: CostRule<T>,
    {
        RuleReader::new(grid, &self.rule)
    }

    /// The settings without the rule, for the code that is compiled once.
    pub(crate) fn engine(&self) -> Engine<'_> {
        self.engine_with(self.links.as_links(Private))
    }

    /// Like `engine`, but uses links that the caller has sorted already.
    pub(super) fn engine_with<'a>(&'a self, links: Cow<'a, Links>) -> Engine<'a> {
        Engine::for_costs(&self.moves, links, self.bounds)
    }
}

/// The rule is left out, since a closure has no `Debug`.
impl<R, L: AsLinks> fmt::Debug for Dijkstra<R, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dijkstra")
            .field("moves", &self.moves)
            .field("bounds", &self.bounds)
            .field("links", &self.links.as_links(Private))
            .finish_non_exhaustive()
    }
}
