//! Many queries on one changing map of costs.
//!
//! A query is A* over the true entry costs, with [`landmarks`] as the heuristic for blocks.
//!
//! A generic public method converts its arguments and calls a private one, which is compiled only once.

mod edits;
mod landmarks;
mod symmetrised;
#[cfg(test)]
mod tests;
mod weights;

use std::fmt;
use std::iter::FusedIterator;

use landmarks::CostLandmarks;
pub(crate) use symmetrised::Symmetrised;

use crate::Error;
use crate::engines::Path;
use crate::grid::{Grid, Layout, Pos};
use crate::kernels::CostPlan;
use crate::moves::{Board, Moves};
use crate::prepared::Components;
use crate::routers::WithBorderBound;
use crate::routers::tuning::TRIAL_STEPS;
use crate::rules::{CellCost, Link, Reader, RuleReader};
use crate::search::{Goals, Graph, Heuristic, LinkIndex, OpenGround, Query};

/// Cheapest paths on one map of costs, which may change between queries.
///
/// It gives the costs that [`Dijkstra`](crate::Dijkstra) gives with [`CellCost`], but searches far less:
/// it keeps each cell's cost from 14 landmarks. A router owns its data, about 66 bytes a cell.
/// Threads can share one, and do not wait for each other.
///
/// With [leaps](Moves::offsets) it prepares nothing, and is as fast as [`AStar`](crate::AStar).
///
/// ```
/// use brushfire::{CostRouter, Grid, Moves};
///
/// let land: Grid<char> = "191\n111".parse()?;
/// let mut router = CostRouter::new(&land, |cell| cell.to_digit(10), Moves::FOUR)?;
/// assert_eq!(router.path((0, 0), (0, 2))?.unwrap().cost(), 4.0);
///
/// router.set_cost((0, 1), Some(0.5))?; // a road is laid
/// assert_eq!(router.path((0, 0), (0, 2))?.unwrap().cost(), 1.5);
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "ALT", alias = "landmarks")]
pub struct CostRouter {
    map: CostMap,
    /// No entry cost has been lower since the router was prepared. It scales the heuristic for open ground.
    least_entry_cost: f64,
    /// `None` with leaps, and if an edit has found no memory for them. Queries then search without.
    components: Option<Components>,
    /// `None` in those cases too, and on a board that blocks do not fit.
    landmarks: Option<CostLandmarks>,
}

/// What the user has given, all of it checked. The rest of a router follows from it.
#[derive(Clone)]
struct CostMap {
    /// Infinity for a wall.
    entry_costs: Grid<f64>,
    moves: Moves,
    /// They all go both ways.
    links: LinkIndex,
}

impl CostMap {
    fn layout(&self) -> Layout {
        self.entry_costs.layout()
    }

    fn board(&self) -> Board {
        Board { layout: self.layout(), moves: self.moves, backward: false }
    }

    fn reader(&self) -> impl Reader {
        RuleReader::new(&self.entry_costs, &CellCost(|entry_cost: &f64| Some(*entry_cost)))
    }

    fn graph<'a>(&'a self, reader: &'a dyn Reader) -> Graph<'a> {
        Graph::new(self.board(), reader).with_two_way_links(&self.links)
    }
}

impl CostRouter {
    /// Prepares a router. `cost` gives what a cell costs to enter, or `None` or infinity for a wall.
    /// It takes as long as about 20 searches of the whole map.
    ///
    /// ```
    /// # use brushfire::*;
    /// let land: Grid<char> = "1#\n21".parse()?;
    /// let router = CostRouter::new(&land, |cell| cell.to_digit(10), Moves::EIGHT)?;
    /// assert_eq!(router.path((0, 0), (1, 1))?.unwrap().cost(), 3.0);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidCost`] for a negative or NaN cost, with its cell as both ends of the step;
    /// [`Error::OddHexWrap`] for a hex board that cannot wrap; and [`Error::TooLarge`] if there is no memory for the
    /// router.
    pub fn new<T, C: Into<f64>>(
        grid: &Grid<T>,
        mut cost: impl FnMut(&T) -> Option<C>,
        moves: Moves,
    ) -> Result<Self, Error> {
        Self::of_entry_costs(
            grid.try_map(|cell| cost(cell).map_or(f64::INFINITY, Into::into))?,
            moves,
        )
    }

    fn of_entry_costs(entry_costs: Grid<f64>, moves: Moves) -> Result<Self, Error> {
        for (pos, &entry_cost) in entry_costs.iter() {
            checked(pos, entry_cost)?;
        }
        Board::new(entry_costs.layout(), &moves, false)?;
        let map = CostMap { entry_costs, moves, links: LinkIndex::new() };
        let mut router = Self { map, least_entry_cost: 0.0, components: None, landmarks: None };
        router.prepare_regions()?;
        router.place_landmarks()?;
        Ok(router)
    }

    /// Works out all that follows from the map, but for the landmarks.
    fn prepare_regions(&mut self) -> Result<(), Error> {
        let map = &self.map;
        // Not infinity, so that it is a finite rate even on a map that is all walls.
        self.least_entry_cost =
            map.entry_costs.iter().map(|(_, &cost)| cost).fold(f64::MAX, f64::min);
        // The old tables go first, so that both are never held.
        self.landmarks = None;
        self.components = None;
        if map.moves.are_adjacent() {
            map.layout().check_memory_per_cell(Components::BYTES_PER_CELL)?;
            let floors = map.entry_costs.fringed(|entry_cost| u8::from(entry_cost.is_finite()));
            self.components = Some(Components::new(map.board(), floors, &map.links));
        }
        Ok(())
    }

    fn place_landmarks(&mut self) -> Result<(), Error> {
        self.landmarks = None;
        if let Some(components) = &self.components {
            self.landmarks = CostLandmarks::new(&self.map, components)?;
        }
        Ok(())
    }

    /// The rows and columns of the map.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = CostRouter::new(&Grid::from_elem((2, 3), 1)?, |cost| Some(*cost), Moves::FOUR)?;
    /// assert_eq!(router.dim(), (2, 3));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn dim(&self) -> (usize, usize) {
        self.map.entry_costs.dim()
    }

    /// What a cell costs to enter. `None` for a wall, and outside the map.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = CostRouter::new(&"7#".parse()?, |cell: &char| cell.to_digit(10), Moves::FOUR)?;
    /// assert_eq!((router.cost((0, 0)), router.cost((0, 1))), (Some(7.0), None));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn cost(&self, pos: impl Into<Pos>) -> Option<f64> {
        self.map.entry_costs.get(pos).copied().filter(|entry_cost| entry_cost.is_finite())
    }

    /// The links that have been [added](Self::add_links), in no stated order. Each is given one way round,
    /// from its end that is first in reading order.
    ///
    /// ```
    /// # use brushfire::*;
    /// let mut router = CostRouter::new(&Grid::from_elem((9, 9), 1)?, |cost| Some(*cost), Moves::FOUR)?;
    /// let stairs = Link::new((0, 0), (8, 8)).both_ways().cost(3.0);
    /// router.add_links([stairs])?;
    /// assert!(router.links().eq([stairs]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn links(&self) -> impl FusedIterator<Item = Link> + '_ {
        let onward = self.map.links.all().iter().filter(|link| link.tail < link.head);
        onward.map(|link| Link::new(link.tail, link.head).both_ways().cost(link.cost))
    }

    /// Whether there is a path from one cell to another: a look-up, except with leaps. A wall is
    /// connected to nothing, not even to itself.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = CostRouter::new(&"11#1".parse()?, |cell: &char| cell.to_digit(10), Moves::FOUR)?;
    /// assert!(router.connected((0, 0), (0, 1))? && !router.connected((0, 0), (0, 3))?);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`path`](Self::path).
    #[doc(alias = "reachable")]
    pub fn connected(&self, from: impl Into<Pos>, to: impl Into<Pos>) -> Result<bool, Error> {
        let from = from.into();
        let to = to.into();
        self.map.layout().check(&[from, to])?;
        match &self.components {
            Some(components) => Ok(components.connects(from, to)),
            None => Ok(self.path(from, to)?.is_some()),
        }
    }

    /// A cheapest path, with every cell, or `None` if the two are not [connected](Self::connected).
    ///
    /// ```
    /// # use brushfire::*;
    /// let land: Grid<char> = "191\n111".parse()?;
    /// let router = CostRouter::new(&land, |cell| cell.to_digit(10), Moves::FOUR)?;
    /// assert_eq!(router.path((0, 0), (0, 2))?.unwrap().draw(&land)?, "↓91\n→→↑");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfBounds`] for a position outside the map, and [`Error::CostOverflow`] for a total
    /// that is too large for an `f64`.
    pub fn path(&self, from: impl Into<Pos>, to: impl Into<Pos>) -> Result<Option<Path>, Error> {
        self.cheapest(from.into(), to.into())
    }

    fn cheapest(&self, from: Pos, to: Pos) -> Result<Option<Path>, Error> {
        self.map.layout().check(&[from, to])?;
        // With leaps there are no components to rule out an end that is a wall, so that is tested too.
        let is_cut_off =
            self.components.as_ref().is_some_and(|components| !components.connects(from, to));
        if is_cut_off || self.cost(from).is_none() || self.cost(to).is_none() {
            return Ok(None);
        }
        let reader = self.map.reader();
        let mut graph = self.map.graph(&reader);
        graph.set_min_cost(self.least_entry_cost);
        let layout = graph.board.layout;
        let source = [layout.index(from) as u32];
        let goal = [layout.index(to) as u32];
        let goals = Goals::Listed(&goal);

        let bound = self.landmarks.as_ref().map(|landmarks| landmarks.bound(&self.map, from, to));
        let heuristic = WithBorderBound {
            open_ground: OpenGround::towards(&graph, goals),
            border_bound: |pos| bound.as_ref().map_or(0.0, |bound| bound(pos)),
        };
        let query = Query::path(&source, goals, f64::INFINITY);
        // A trial cell by cell succeeds only if the goal is very near, or the way is open ground at the least cost.
        let at_start = heuristic.at_border(from);
        let is_near = from.row.abs_diff(to.row).max(from.col.abs_diff(to.col)) <= TRIAL_STEPS;
        let mut plan = CostPlan::new();
        if !is_near && at_start > heuristic.at(|| from) {
            plan.trial_cells = 0;
        }
        let found = plan.run(&graph, Query { block_heuristic: Some(&heuristic), ..query })?;
        let work = found.cells_held();
        let Some(traced) = found.into_path() else { return Ok(None) };
        if let Some(CostLandmarks { landmarks, .. }) = &self.landmarks {
            landmarks.note_query(work, at_start, traced.cost);
        }
        Ok(Some(Path::along(&graph.board, traced)))
    }

    /// The [`path`](Self::path) for each pair of a start and a goal, in order, found on rayon's threads.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = CostRouter::new(&"11#1".parse()?, |cell: &char| cell.to_digit(10), Moves::FOUR)?;
    /// let paths = router.par_paths(&[((0, 0), (0, 1)), ((0, 0), (0, 3))])?;
    /// assert!(matches!(paths[..], [Some(_), None]));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`path`](Self::path). The first position outside the map is found before any search.
    #[cfg(feature = "rayon")]
    #[doc(alias = "batch", alias = "paths")]
    pub fn par_paths<P: Into<Pos> + Copy + Sync>(
        &self,
        queries: &[(P, P)],
    ) -> Result<Vec<Option<Path>>, Error> {
        let check = |end: P| self.map.layout().check(&[end.into()]);
        crate::prepared::answers_in_parallel(queries, check, |from, to| self.path(from, to))
    }

    /// Whether `path` can be walked on the map as it is now, with this router's moves and links. A clear path need
    /// not be the cheapest.
    ///
    /// ```
    /// # use brushfire::*;
    /// let mut router = CostRouter::new(&Grid::from_elem((1, 3), 1)?, |cost| Some(*cost), Moves::FOUR)?;
    /// let path = router.path((0, 0), (0, 2))?.unwrap();
    /// router.set_cost((0, 1), None)?;
    /// assert!(!router.is_clear(&path));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn is_clear(&self, path: &Path) -> bool {
        self.can_walk(path.cells())
    }

    /// Whether a unit can go through `cells` in turn, as [`is_clear`](Self::is_clear) says of a whole path.
    /// Give it the rest of a path, from the cell where the unit stands.
    ///
    /// ```
    /// # use brushfire::*;
    /// let mut router = CostRouter::new(&Grid::from_elem((1, 3), 1)?, |cost| Some(*cost), Moves::FOUR)?;
    /// let path = router.path((0, 0), (0, 2))?.unwrap();
    /// router.set_cost((0, 0), None)?; // a door shuts behind the unit
    /// assert!(router.can_walk(&path.cells()[1..]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn can_walk(&self, cells: &[Pos]) -> bool {
        self.map.graph(&self.map.reader()).can_walk(cells)
    }
}

/// The entry cost of the cell at `pos`, unless it is negative or NaN.
#[inline]
fn checked(pos: Pos, cost: f64) -> Result<f64, Error> {
    if cost >= 0.0 { Ok(cost) } else { Err(Error::InvalidCost { from: pos, to: pos, cost }) }
}

impl fmt::Debug for CostRouter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CostRouter")
            .field("dim", &self.dim())
            .field("moves", &self.map.moves)
            .finish_non_exhaustive()
    }
}
