//! [`CostRouter`] answers many queries on one changing map of entry costs.
//!
//! A query is A* over the true entry costs, and the landmarks' heuristic decides the order in which
//! its blocks are settled. Landmarks need a symmetric graph, so they are measured under the rule
//! [`Symmetrised`], whose costs give a lower bound on those of [`CellCost`].
//!
//! | Module | Holds |
//! |---|---|
//! | [`query`] | The choice of search |
//! | [`masked`], [`masked_reader`] | [`MaskedRouter`], and how the kernels read a mask |
//! | [`edits`] | Changes to costs and links |
//! | [`least_costs`] | The map's least entry cost |
//! | [`landmarks`] | Adapts the [shared landmarks](super::landmarks) to entry costs and links |
//! | [`symmetrised`] | The symmetric rule |
//! | [`weights`] | A fast way for the cost kernel to compute that rule's step costs |
//!
//! A generic public method converts its arguments and calls a private one, which is compiled only
//! once.

mod edits;
mod landmarks;
mod least_costs;
mod masked;
mod masked_reader;
mod query;
mod symmetrised;
#[cfg(test)]
mod tests;
mod weights;

use std::fmt;
use std::iter::FusedIterator;

use landmarks::CostLandmarks;
use least_costs::LeastCosts;
pub use masked::MaskedRouter;
use query::CostQueries;
pub(crate) use symmetrised::Symmetrised;

use crate::Error;
use crate::engines::Path;
use crate::grid::{Grid, Layout, Pos};
use crate::moves::{Board, Moves};
use crate::prepared::Components;
use crate::rules::{CellCost, Link, Reader, RuleReader};
use crate::search::{Graph, LinkIndex};

/// Finds cheapest paths on one map of costs, which may change between queries.
///
/// Its paths cost the same as those of [`Dijkstra`](crate::Dijkstra) with [`CellCost`]. It searches
/// far fewer cells, because it stores each cell's cost from 14 landmark cells and uses them as a
/// heuristic. A router owns its data, which takes about 66 bytes per cell, and 9 more while edits
/// renew a landmark. Threads can share a router, and their queries do not block each other.
///
/// A path's cells depend only on the map and the query, never on earlier edits or queries. So two
/// players' routers agree, and so does one that is made again from a saved game.
///
/// If its moves include [leaps](Moves::offsets) over cells, the router prepares nothing, and is as
/// fast as [`AStar`](crate::AStar).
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
    least_costs: LeastCosts,
    /// `None` if the moves include leaps, or if an edit found too little memory to rebuild the
    /// components. Queries then search without them.
    components: Option<Components>,
    /// `None` if `components` is, if an edit found too little memory for landmarks, or if blocks do
    /// not fit the board.
    landmarks: Option<CostLandmarks>,
}

/// The map as the user gave it, after checking. The rest of a router is derived from this.
#[derive(Clone)]
struct CostMap {
    /// Infinity for a wall.
    entry_costs: Grid<f64>,
    moves: Moves,
    /// Every link goes both ways.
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
    /// Prepares a router. `cost` returns what a cell costs to enter, or `None` or infinity for a
    /// wall. Preparing takes about as long as 30 searches of the whole map.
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
    /// - [`Error::InvalidCost`] for a negative or NaN cost. The error names that cell as both
    ///   `from` and `to`.
    /// - [`Error::OddHexWrap`] for a hex board that cannot wrap.
    /// - [`Error::TooLarge`] if there is not enough memory for the router.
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
        let mut router =
            Self { map, least_costs: LeastCosts::default(), components: None, landmarks: None };
        router.prepare_regions()?;
        router.place_landmarks()?;
        Ok(router)
    }

    /// Recomputes the least entry cost and the components, and drops the landmarks.
    fn prepare_regions(&mut self) -> Result<(), Error> {
        let map = &self.map;
        self.least_costs = LeastCosts::of(&map.entry_costs);
        // The old tables are dropped first, so that the old and the new are never in memory
        // together.
        self.landmarks = None;
        self.components = None;
        if map.moves.are_adjacent() {
            map.layout().check_memory_per_cell(Components::BYTES_PER_CELL)?;
            let open_cells = map.entry_costs.fringed(|entry_cost| u8::from(entry_cost.is_finite()));
            self.components = Some(Components::new(map.board(), open_cells, &map.links));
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

    /// Returns the map's size as `(rows, columns)`.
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

    /// Returns what a cell costs to enter, or `None` for a wall or a position outside the map.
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

    /// Returns whether `pos` is an open cell. A position outside the map is not open.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = CostRouter::new(&"7#".parse()?, |cell: &char| cell.to_digit(10), Moves::FOUR)?;
    /// assert!(router.is_open((0, 0)) && !router.is_open((0, 1)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn is_open(&self, pos: impl Into<Pos>) -> bool {
        self.cost(pos).is_some()
    }

    /// Returns the links that have been [added](Self::add_links), in no particular order. Each link
    /// appears once, and starts at whichever of its ends comes first in reading order.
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

    /// Returns whether there is a path from one cell to another. This is a look-up, unless the
    /// moves include leaps, which need a search. A wall is connected to nothing, not even to
    /// itself.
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

    /// Returns a cheapest path, or `None` if the two cells are not [connected](Self::connected).
    /// The path lists every cell on the way, including both ends.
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
    /// - [`Error::OutOfBounds`] for a position outside the map.
    /// - [`Error::CostOverflow`] for a total that is too large for an `f64`.
    /// - [`Error::TooLarge`] if there is not enough memory for the search.
    pub fn path(&self, from: impl Into<Pos>, to: impl Into<Pos>) -> Result<Option<Path>, Error> {
        CostQueries::new(self, &self.map.reader(), false).path(from.into(), to.into())
    }

    /// Returns a path to whichever of `goals` is cheapest to reach, or `None` if none can be
    /// reached. Goals that lie close together, such as the cells round a tree, take little longer
    /// than one.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = CostRouter::new(&"11191".parse()?, |cell: &char| cell.to_digit(10), Moves::FOUR)?;
    /// assert_eq!(router.path_to_any((0, 2), [(0, 0), (0, 3)])?.unwrap().end(), Pos::new(0, 0));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`path`](Self::path).
    #[doc(alias = "nearest")]
    pub fn path_to_any(
        &self,
        from: impl Into<Pos>,
        goals: impl IntoIterator<Item = impl Into<Pos>>,
    ) -> Result<Option<Path>, Error> {
        let goals: Vec<Pos> = goals.into_iter().map(Into::into).collect();
        CostQueries::new(self, &self.map.reader(), false).path_to_any(from.into(), &goals)
    }

    /// Returns a cheapest path to `target`, or else to the reachable cell that is nearest to it in
    /// a straight line. Ties go to the cell that is cheapest to reach, and then to the first in
    /// reading order. Returns `None` only if `from` is a wall.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = CostRouter::new(&"11#1".parse()?, |cell: &char| cell.to_digit(10), Moves::FOUR)?;
    /// assert_eq!(router.path_toward((0, 0), (0, 3))?.unwrap().end(), Pos::new(0, 1));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// - [`Error::OutOfBounds`] for a position outside the map.
    /// - [`Error::TooLarge`] if there is not enough memory for the search.
    pub fn path_toward(
        &self,
        from: impl Into<Pos>,
        target: impl Into<Pos>,
    ) -> Result<Option<Path>, Error> {
        CostQueries::new(self, &self.map.reader(), false).path_toward(from.into(), target.into())
    }

    /// Returns the [`path`](Self::path) for each `(start, goal)` pair, in order. The searches run
    /// on rayon's threads.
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
    /// Those of [`path`](Self::path). All positions are checked before any search, and the first
    /// one outside the map is reported.
    #[cfg(feature = "rayon")]
    #[doc(alias = "batch", alias = "paths")]
    pub fn par_paths<P: Into<Pos> + Copy + Sync>(
        &self,
        queries: &[(P, P)],
    ) -> Result<Vec<Option<Path>>, Error> {
        let check = |end: P| self.map.layout().check(&[end.into()]);
        crate::prepared::answers_in_parallel(queries, check, |from, to| self.path(from, to))
    }

    /// Returns whether `path` can be walked on the current map, with this router's moves and links.
    /// A clear path need not be the cheapest.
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

    /// Returns whether a unit can walk through `cells` in order. This is
    /// [`is_clear`](Self::is_clear) for part of a path: pass the cells that remain, starting with
    /// the one where the unit stands.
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

/// Returns `cost`, or an error that names `pos` if the cost is negative or NaN.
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
