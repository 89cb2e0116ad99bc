//! Many queries on one changing map of floors and walls.
//!
//! A router keeps three things up to date through edits: the tables for jump point search, the connected
//! components, and landmarks if it was asked for them. The components answer at once where there is no
//! path. Other queries go to jump point search, or on a cluttered map to a block kernel.
//!
//! A generic public method converts its arguments and calls a private one, which is compiled only once.

mod edits;
mod query;
#[cfg(test)]
mod tests;

use std::fmt;

use super::{JumpTables, Landmarks, Metric};
use crate::Error;
use crate::engines::Path;
use crate::grid::{Grid, Layout, Pos};
use crate::kernels::CostPlan;
use crate::moves::{Board, Corners, Moves};
use crate::prepared::Components;
use crate::rules::{ByTerrain, RuleReader, Uniform};
use crate::search::{Graph, LinkIndex};

/// Every floor costs the same, so a landmark may stand on any.
const NO_SOFT_WALLS: f64 = f64::INFINITY;

/// The most that a router takes without landmarks.
const BYTES_PER_CELL: usize = 13;

/// Shortest paths in microseconds on one map of floors and walls, which may change between queries.
///
/// A router owns its data, 9 to 13 bytes a cell. Threads can share one, and do not wait for each
/// other. Its paths are as short as those of [`AStar`](crate::AStar) with the same moves.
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
    /// The steps' lengths as whole numbers. It is also the record of whether moves go four ways or eight.
    metric: Metric,
    /// The prepared hops, and also the map itself, as `open`.
    tables: JumpTables,
    floor_count: usize,
    components: Components,
    landmarks: Option<Box<Landmarks>>,
}

impl Router {
    /// Prepares a router for the cells of `grid` that `is_open` picks. It takes a few times as long
    /// as one search of the whole map.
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
    /// [`Error::UnsupportedMoves`] for any moves but [`Moves::FOUR`] and [`Moves::EIGHT`], and for those with a
    /// [cell size](Moves::cell_size). [`Error::TooLarge`] if there is no memory for the router.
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

    /// `open` is laid out with a closed fringe.
    fn of_open_cells(layout: Layout, open: Vec<bool>, metric: Metric) -> Self {
        let floors = open.iter().map(|&open| u8::from(open)).collect();
        let components = Components::new(board(layout, metric), floors, LinkIndex::empty());
        let floor_count = open.iter().filter(|&&open| open).count();
        let tables = JumpTables::new(layout, open);
        Self { layout, metric, tables, floor_count, components, landmarks: None }
    }

    /// Makes queries faster, for 56 more bytes a cell and the time of about 20 searches of the whole map.
    /// Edits then weaken and renew the landmarks as [`CostRouter`](crate::CostRouter::set_cost)'s do.
    /// If there is no memory for them, the router goes without.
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
        let first = self.components.largest().map(|largest| largest.floor);
        let landmarks =
            |graph: &Graph<'_>| Landmarks::new(graph, CostPlan::new(), first, NO_SOFT_WALLS);
        self.landmarks = with_graph(&self.tables, self.metric, landmarks).ok().map(Box::new);
    }

    /// The rows and columns of the map.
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

    /// Whether `pos` is a floor. Outside the map it is not.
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

    /// Whether there is a path between two cells, by a look-up. A wall is connected to nothing, not
    /// even to itself.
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

    /// A shortest path, with every cell, or `None` if the two are not [connected](Self::connected).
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
    /// [`Error::OutOfBounds`] for a position outside the map.
    pub fn path(&self, from: impl Into<Pos>, to: impl Into<Pos>) -> Result<Option<Path>, Error> {
        self.shortest(from.into(), to.into())
    }

    fn shortest(&self, from: Pos, to: Pos) -> Result<Option<Path>, Error> {
        if !self.connected(from, to)? {
            return Ok(None);
        }
        self.search(from, to).map(Some)
    }

    /// The [`path`](Self::path) for each pair of a start and a goal, in order, found on rayon's
    /// threads.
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
    /// [`Error::OutOfBounds`] for the first position outside the map, before any search.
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

    /// Whether `path` can be walked on the map as it is now, with this router's moves and without
    /// cutting a corner. A clear path need not be the shortest.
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

    /// Whether a unit can go through `cells` in turn, as [`is_clear`](Self::is_clear) says of a whole path.
    /// Give it the rest of a path, from the cell where the unit stands.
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

    /// Whether one move leads from one open cell to another.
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

/// Runs a `job` on the floors as a graph. A graph borrows its reader, so it cannot be returned.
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
