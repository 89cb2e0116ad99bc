//! [`Router`] answers many queries on one changing map of open cells and walls.
//!
//! A router keeps three things up to date through [`edits`]: the tables for jump point search, the
//! connected components, and optional landmarks. If the components show that there is no path, a
//! query returns at once. Otherwise [`query`] runs jump point search, or a block kernel if many
//! cells are at a wall's corner.
//!
//! A generic public method converts its arguments and calls a private one, which is compiled only
//! once.

mod edits;
mod query;
#[cfg(test)]
mod tests;

use std::fmt;

use super::{JumpTables, Landmarks, Metric, Trip, TripSearch};
use crate::Error;
use crate::engines::Path;
use crate::grid::{Grid, Layout, Pos};
use crate::kernels::CostPlan;
use crate::moves::{Board, Corners, Moves};
use crate::prepared::Components;
use crate::rules::{ByTerrain, RuleReader, Uniform};
use crate::search::{Graph, LinkIndex};

/// The `soft_wall` argument for [`Landmarks`]. Every open cell costs the same, so a landmark may be
/// placed on any.
const NO_SOFT_WALLS: f64 = f64::INFINITY;

/// The most memory that a router without landmarks takes for each cell.
const BYTES_PER_CELL: usize = 13;

/// Finds shortest paths in microseconds on one map of open cells and walls, which may change
/// between queries.
///
/// A router owns its data, which takes 9 to 13 bytes per cell. Threads can share a router, and
/// their queries do not block each other. Its paths are as short as those of
/// [`AStar`](crate::AStar) with the same moves. A path's cells depend only on the map and the
/// query, never on earlier edits or queries, or on whether the router has landmarks.
///
/// ```
/// use brushfire::{Grid, Moves, Router};
///
/// let tiles: Grid<char> = "...\n.#.\n...".parse()?;
/// let mut router = Router::new(&tiles, |tile| *tile != '#', Moves::EIGHT)?;
/// let path = router.path((0, 0), (0, 2))?.unwrap();
/// assert_eq!(path.cost(), 2.0);
///
/// router.set_open((0, 1), false)?; // a door shuts
/// assert!(!router.is_clear(&path));
/// assert_eq!(router.path((0, 0), (0, 2))?.unwrap().draw(&tiles)?, "↓..\n↓#↑\n→→↑");
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "jump point search", alias = "JPS")]
pub struct Router {
    layout: Layout,
    /// The step lengths as whole numbers. This also tells whether moves are four-way or eight-way.
    metric: Metric,
    /// The tables for jump point search. Their field `open` is the router's copy of the map.
    tables: JumpTables,
    open_count: usize,
    components: Components,
    landmarks: Option<Box<Landmarks>>,
}

impl Router {
    /// Prepares a router whose open cells are those for which `is_open` returns `true`. This takes
    /// a few times as long as one search of the whole map.
    ///
    /// ```
    /// # use brushfire::*;
    /// let tiles: Grid<char> = ".#\n..".parse()?;
    /// let router = Router::new(&tiles, |tile| *tile != '#', Moves::EIGHT)?;
    /// assert_eq!(router.path((0, 0), (1, 1))?.unwrap().steps(), 2);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::UnsupportedMoves`] unless `moves` is [`Moves::FOUR`] or [`Moves::EIGHT`], with no
    /// [cell size](Moves::cell_size). [`Error::TooLarge`] if there is not enough memory for the
    /// router.
    pub fn new<T>(
        grid: &Grid<T>,
        is_open: impl FnMut(&T) -> bool,
        moves: Moves,
    ) -> Result<Self, Error> {
        let metric = match moves {
            Moves::FOUR => Metric::FOUR,
            Moves::EIGHT => Metric::EIGHT,
            _ => return Err(Error::UnsupportedMoves),
        };
        grid.layout().check_memory_per_cell(BYTES_PER_CELL)?;
        Ok(Self::of_open_cells(grid.layout(), grid.fringed(is_open), metric))
    }

    /// `open` is indexed by `layout`, and is `false` in the fringe.
    fn of_open_cells(layout: Layout, open: Vec<bool>, metric: Metric) -> Self {
        let open_cells = open.iter().map(|&open| u8::from(open)).collect();
        let components = Components::new(board(layout, metric), open_cells, LinkIndex::empty());
        let open_count = open.iter().filter(|&&open| open).count();
        let tables = JumpTables::new(layout, open);
        Self { layout, metric, tables, open_count, components, landmarks: None }
    }

    /// Speeds up queries by storing each cell's distance from a few landmark cells. This takes 56
    /// more bytes per cell, and about as long as 30 searches of the whole map.
    ///
    /// Edits weaken and renew the landmarks, as
    /// [`CostRouter::set_cost`](crate::CostRouter::set_cost) describes. If there is not enough
    /// memory for landmarks, the router works without them.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = Router::new(&Grid::from_elem((9, 9), true)?, |open| *open, Moves::FOUR)?.with_landmarks();
    /// assert_eq!(router.path((0, 0), (8, 8))?.unwrap().steps(), 16);
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    #[doc(alias = "ALT")]
    pub fn with_landmarks(mut self) -> Self {
        if self.landmarks.is_none() {
            self.add_landmarks();
        }
        self
    }

    fn add_landmarks(&mut self) {
        let first = self.components.largest().map(|largest| largest.cell);
        let landmarks =
            |graph: &Graph<'_>| Landmarks::new(graph, CostPlan::new(), first, NO_SOFT_WALLS);
        self.landmarks = with_graph(&self.tables, self.metric, landmarks).ok().map(Box::new);
    }

    /// Returns the map's size as `(rows, columns)`.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = Router::new(&"..#.".parse()?, |tile: &char| *tile != '#', Moves::FOUR)?;
    /// assert_eq!(router.dim(), (1, 4));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn dim(&self) -> (usize, usize) {
        self.layout.dim()
    }

    /// Returns whether `pos` is an open cell. A position outside the map is not open.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = Router::new(&"..#.".parse()?, |tile: &char| *tile != '#', Moves::FOUR)?;
    /// assert!(router.is_open((0, 1)) && !router.is_open((0, 2)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn is_open(&self, pos: impl Into<Pos>) -> bool {
        self.layout.checked_index(pos.into()).is_ok_and(|index| self.tables.open[index])
    }

    /// Returns whether there is a path between two cells. This is a look-up, not a search. A wall
    /// is connected to nothing, not even to itself.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = Router::new(&"..#.".parse()?, |tile: &char| *tile != '#', Moves::FOUR)?;
    /// assert!(router.connected((0, 0), (0, 1))? && !router.connected((0, 0), (0, 3))?);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfBounds`] for a position outside the map.
    #[doc(alias = "reachable")]
    pub fn connected(&self, a: impl Into<Pos>, b: impl Into<Pos>) -> Result<bool, Error> {
        let a = a.into();
        let b = b.into();
        self.layout.check(&[a, b])?;
        Ok(self.components.connects(a, b))
    }

    /// Returns a shortest path, or `None` if the two cells are not [connected](Self::connected).
    /// The path lists every cell on the way, including both ends.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = Router::new(&"..#.".parse()?, |tile: &char| *tile != '#', Moves::FOUR)?;
    /// assert_eq!(router.path((0, 0), (0, 1))?.unwrap().steps(), 1);
    /// assert_eq!(router.path((0, 0), (0, 3))?, None);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// - [`Error::OutOfBounds`] for a position outside the map.
    /// - [`Error::TooLarge`] if there is not enough memory for the search.
    pub fn path(&self, from: impl Into<Pos>, to: impl Into<Pos>) -> Result<Option<Path>, Error> {
        self.shortest(from.into(), to.into())
    }

    fn shortest(&self, from: Pos, to: Pos) -> Result<Option<Path>, Error> {
        if !self.connected(from, to)? {
            return Ok(None);
        }
        self.search(Trip::new(from, &[self.layout.index(to) as u32]))
    }

    /// Returns a shortest path to the nearest of `goals`, or `None` if none can be reached.
    /// Goals that lie close together, such as the cells round a tree, take little longer than one.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = Router::new(&"...#.".parse()?, |tile: &char| *tile != '#', Moves::FOUR)?;
    /// assert_eq!(router.path_to_any((0, 2), [(0, 0), (0, 4)])?.unwrap().end(), Pos::new(0, 0));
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
        self.shortest_to_any(from.into(), &goals.into_iter().map(Into::into).collect::<Vec<_>>())
    }

    fn shortest_to_any(&self, from: Pos, goals: &[Pos]) -> Result<Option<Path>, Error> {
        self.layout.check(&[from])?;
        let region = self.components.region_of(from);
        <dyn TripSearch>::path_to_any(self, from, goals, region.as_ref().map(|region| region as _))
    }

    /// Returns a shortest path to `target`, or else to the reachable cell that is nearest to it in
    /// a straight line. Ties go to the cell with the shortest path, and then to the first in
    /// reading order. Returns `None` only if `from` is a wall.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = Router::new(&"..#.".parse()?, |tile: &char| *tile != '#', Moves::FOUR)?;
    /// assert_eq!(router.path_toward((0, 0), (0, 3))?.unwrap().end(), Pos::new(0, 1));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`path`](Self::path).
    pub fn path_toward(
        &self,
        from: impl Into<Pos>,
        target: impl Into<Pos>,
    ) -> Result<Option<Path>, Error> {
        self.shortest_toward(from.into(), target.into())
    }

    fn shortest_toward(&self, from: Pos, target: Pos) -> Result<Option<Path>, Error> {
        self.layout.check(&[from])?;
        let region = self.components.region_of(from);
        let region = region.as_ref().map(|region| region as _);
        with_graph(&self.tables, self.metric, |graph| {
            <dyn TripSearch>::path_toward(self, graph, from, target, region)
        })
    }

    /// Returns the [`path`](Self::path) for each `(start, goal)` pair, in order. The searches run
    /// on rayon's threads.
    ///
    /// ```
    /// use brushfire::{Grid, Moves, Router};
    ///
    /// let router = Router::new(&"..#.".parse::<Grid<char>>()?, |tile| *tile != '#', Moves::FOUR)?;
    /// let paths = router.par_paths(&[((0, 0), (0, 1)), ((0, 0), (0, 3))])?;
    /// assert!(matches!(paths[..], [Some(_), None]));
    /// # Ok::<(), brushfire::Error>(())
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
        crate::prepared::answers_in_parallel(
            queries,
            |end| self.layout.check(&[end.into()]),
            |from, to| self.path(from, to),
        )
    }

    /// Returns whether `path` can be walked on the current map, with this router's moves and
    /// without cutting a corner. A clear path need not be the shortest.
    ///
    /// ```
    /// # use brushfire::*;
    /// let mut router = Router::new(&"..#.".parse()?, |tile: &char| *tile != '#', Moves::FOUR)?;
    /// let path = router.path((0, 0), (0, 1))?.unwrap();
    /// router.set_open((0, 1), false)?;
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
    /// let mut router = Router::new(&"...".parse()?, |tile: &char| *tile != '#', Moves::FOUR)?;
    /// let path = router.path((0, 0), (0, 2))?.unwrap();
    /// router.set_open((0, 0), false)?; // a door shuts behind the unit
    /// assert!(router.can_walk(&path.cells()[1..]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn can_walk(&self, cells: &[Pos]) -> bool {
        cells.iter().all(|&pos| self.is_open(pos))
            && cells.windows(2).all(|pair| self.is_legal_step(pair[0], pair[1]))
    }

    /// Whether one move leads from one open cell to another. Games check paths on every tick, so
    /// this does not set up a graph to ask.
    fn is_legal_step(&self, from: Pos, to: Pos) -> bool {
        match (from.row.abs_diff(to.row), from.col.abs_diff(to.col)) {
            (0, 1) | (1, 0) => true,
            (1, 1) if self.metric == Metric::EIGHT => Corners::Avoid
                .permit(self.is_open((from.row, to.col)), self.is_open((to.row, from.col))),
            _ => false,
        }
    }
}

fn board(layout: Layout, metric: Metric) -> Board {
    let moves = if metric == Metric::FOUR { Moves::FOUR } else { Moves::EIGHT };
    Board { layout, moves, backward: false }
}

/// Runs `job` on the graph of the open cells. The graph borrows a local reader, so it cannot be
/// returned.
fn with_graph<O>(tables: &JumpTables, metric: Metric, job: impl FnOnce(&Graph<'_>) -> O) -> O {
    let reader = RuleReader::of_padded(&tables.open, tables.layout, &Uniform(ByTerrain));
    let mut graph = Graph::new(board(tables.layout, metric), &reader).with_only_walls();
    graph.set_min_cost(1.0);
    job(&graph)
}

impl fmt::Debug for Router {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ways = if self.metric == Metric::FOUR { 4 } else { 8 };
        f.debug_struct("Router")
            .field("dim", &self.dim())
            .field("ways", &ways)
            .finish_non_exhaustive()
    }
}
