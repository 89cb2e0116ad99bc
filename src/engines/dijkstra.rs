use super::questions;
use crate::geometry::Moves;
use crate::results::{Distances, FlowField, Path};
use crate::rules::{Cells, CostRule};
use crate::search::{Bounds, CostPlan};
use crate::space::Graph;
use crate::values::{Error, Grid, Pos};

/// Finds the lowest costs under a [`CostRule`]. For one path to known cells,
/// [`AStar`](crate::AStar) searches less.
///
/// An engine is a rule and options, nothing more: it is free to make, and remembers no grid. Its
/// time and memory do not depend on how large the costs are.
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
/// - [`Error::OutOfBounds`] for a position outside the grid;
/// - [`Error::InvalidCost`] when it meets a negative or NaN cost;
/// - [`Error::CostOverflow`] when a total that it needs is too large for an `f64`;
/// - [`Error::InvalidMaxCost`] for a limit of NaN;
/// - [`Error::OddHexWrap`] for a hex board that cannot wrap.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[doc(alias = "uniform-cost search", alias = "weighted")]
pub struct Dijkstra<R> {
    rule: R,
    moves: Moves,
    pub(super) bounds: Bounds,
}

impl<R> Dijkstra<R> {
    /// An engine that follows `rule`, four ways, with no limit.
    pub const fn new(rule: R) -> Self {
        Self { rule, moves: Moves::FOUR, bounds: Bounds::NONE }
    }

    /// Sets which steps exist.
    pub const fn moves(mut self, moves: Moves) -> Self {
        self.moves = moves;
        self
    }

    /// Reaches only cells that cost at most `cost`; below 0, not even the sources. Rounding is
    /// forgiven: a total within 1 part in 10¹² of `cost`, and less than 0.5 over it, is within it.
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

    /// A cheapest path from any of `sources` to any of `goals`, or `None` if there is none. The
    /// search stops as soon as it is known. [`CostRule`] has an example.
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
        questions::path(self.plan()?, &self.graph(grid)?, sources, goals)
    }

    /// The path to `target` or, if there is none, to the reached cell that is nearest to it as the
    /// crow flies. Of equally near cells it takes the cheapest, and then the first in reading order.
    /// `None` only if nothing is reached. [`Bfs::path_toward`](crate::Bfs::path_toward) has an example.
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
        questions::path_toward(self.plan()?, &self.graph(grid)?, sources, target.into())
    }

    /// The cost from the nearest of `sources` to every cell. [`Dijkstra`] has an example.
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
        questions::field(self.plan()?, &self.graph::<T, false>(grid)?, sources).map(Distances)
    }

    /// The cost from every cell to the nearest of `goals`, and the way there. The rule is still the
    /// one for forward travel.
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
        questions::field(self.plan()?, &self.graph::<T, true>(grid)?, goals).map(FlowField)
    }

    fn graph<'a, T, const BACK: bool>(
        &'a self,
        grid: &'a Grid<T>,
    ) -> Result<Graph<'a, T, R, BACK>, Error>
    where
        R: CostRule<T>,
    {
        Graph::new(grid, &self.rule, &self.moves)
    }

    fn plan(&self) -> Result<(CostPlan, Bounds), Error> {
        Ok((CostPlan::new(), self.bounds.checked()?))
    }
}
