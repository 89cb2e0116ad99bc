//! Exact shortest lines on one changing map of floors and walls.
//!
//! A generic public method converts its arguments and calls a private one, which is compiled only once.

mod search;
#[cfg(test)]
mod tests;
mod tuning;
mod visibility;

use std::fmt;

use crate::Error;
use crate::any_angle::tuning::{CELLS_PER_REPAIR, CORNERS_PER_REPAIR};
use crate::grid::{Grid, Layout, Point, Pos};
use crate::moves::{Board, Moves};
use crate::prepared::{Components, checked_edits, is_large_batch};
use crate::search::LinkIndex;
use crate::sight::Line;
pub(crate) use search::*;
pub(crate) use visibility::*;

/// The shortest lines at any angle, between any two [`Point`]s, on one map of floors and walls that may change
/// between queries.
///
/// A line bends only at walls' corners. It may touch a wall and run along it, but never passes between two
/// walls that share a side or a corner. A point on the edge of a floor is on open ground. Where two floors meet
/// only at that point, it is in the lower one.
///
/// A router owns its data: at most 100 bytes a cell, and far less where walls have few corners. A
/// query's scratch adds 16 bytes for each edge that improves on a corner. Threads can share one.
///
/// ```
/// use brushfire::{AnyAngleRouter, Grid, Point};
///
/// let yard: Grid<char> = "..\n#.\n#.".parse()?;
/// let router = AnyAngleRouter::new(&yard, |cell| *cell != '#')?;
/// let line = router.path((0, 0), (2, 1))?.unwrap();
/// assert_eq!(line.points(), [Point::new(0.5, 0.5), Point::new(1.0, 1.0), Point::new(2.5, 1.5)]);
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone)]
#[doc(
    alias = "visibility graph",
    alias = "Polyanya",
    alias = "Anya",
    alias = "Theta*",
    alias = "Euclidean"
)]
pub struct AnyAngleRouter {
    graph: VisibilityGraph,
    /// A line connects just the floors that four-way steps do.
    components: Components,
}

impl AnyAngleRouter {
    /// Prepares a router for the cells of `grid` that `is_open` picks. It finds which corners see each other. If
    /// those pairs are too many to keep, queries find them as they go.
    ///
    /// ```
    /// # use brushfire::*;
    /// let yard: Grid<char> = ".#.\n...".parse()?;
    /// let router = AnyAngleRouter::new(&yard, |cell| *cell != '#')?;
    /// assert_eq!(router.dim(), (2, 3));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::TooLarge`] if there is no memory for the router.
    pub fn new<T>(grid: &Grid<T>, mut is_open: impl FnMut(&T) -> bool) -> Result<Self, Error> {
        grid.layout().check_memory_per_cell(1)?;
        Self::of_open_cells(grid.layout(), grid.fringed(|cell| u8::from(is_open(cell))))
    }

    fn of_open_cells(layout: Layout, open: Vec<u8>) -> Result<Self, Error> {
        layout.check_memory_per_cell(Components::BYTES_PER_CELL)?;
        let board = Board { layout, moves: Moves::FOUR, backward: false };
        let components = Components::new(board, open.clone(), LinkIndex::empty());
        Ok(Self { graph: VisibilityGraph::new(layout, open)?, components })
    }

    /// The rows and columns of the map.
    ///
    /// ```
    /// # use brushfire::*;
    /// let yard: Grid<char> = ".#.\n...".parse()?;
    /// let router = AnyAngleRouter::new(&yard, |cell| *cell != '#')?;
    /// assert_eq!(router.dim(), (2, 3));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn dim(&self) -> (usize, usize) {
        self.graph.floors.layout.dim()
    }

    /// Whether `pos` is a floor. Outside the map it is not.
    ///
    /// ```
    /// # use brushfire::*;
    /// let yard: Grid<char> = ".#.\n...".parse()?;
    /// let router = AnyAngleRouter::new(&yard, |cell| *cell != '#')?;
    /// assert!(router.is_open((0, 0)) && !router.is_open((0, 1)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn is_open(&self, pos: impl Into<Pos>) -> bool {
        self.graph.floors.is_open(pos.into())
    }

    /// Whether there is a line between two points, by a look-up. A point inside the walls is connected to nothing.
    ///
    /// ```
    /// # use brushfire::*;
    /// let yard: Grid<char> = ".#.\n...".parse()?;
    /// let router = AnyAngleRouter::new(&yard, |cell| *cell != '#')?;
    /// assert!(router.connected((0, 0), (0, 2))? && !router.connected((0, 0), (0, 1))?);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::PointOutOfBounds`] for a point that is outside the map, or NaN.
    #[doc(alias = "reachable")]
    pub fn connected(&self, a: impl Into<Point>, b: impl Into<Point>) -> Result<bool, Error> {
        Ok(self.connected_ends(a.into(), b.into())?.is_some())
    }

    /// A shortest line, or `None` if the two points are not [connected](Self::connected).
    ///
    /// ```
    /// # use brushfire::*;
    /// let yard: Grid<char> = ".#.\n...".parse()?;
    /// let router = AnyAngleRouter::new(&yard, |cell| *cell != '#')?;
    /// let line = router.path(Point::new(0.0, 1.0), Point::new(0.0, 2.0))?.unwrap();
    /// assert_eq!(line.length(), 3.0);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::PointOutOfBounds`] for a point that is outside the map, or NaN.
    pub fn path(
        &self,
        from: impl Into<Point>,
        to: impl Into<Point>,
    ) -> Result<Option<Line>, Error> {
        self.shortest(from.into(), to.into())
    }

    /// The [`path`](Self::path) for each pair of a start and a goal, in order, found on rayon's threads.
    ///
    /// ```
    /// # use brushfire::*;
    /// let yard: Grid<char> = ".#.\n...".parse()?;
    /// let router = AnyAngleRouter::new(&yard, |cell| *cell != '#')?;
    /// let lines = router.par_paths(&[((1, 0), (1, 2)), ((1, 0), (0, 1))])?;
    /// assert!(lines[0].is_some() && lines[1].is_none());
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::PointOutOfBounds`] for the first point that is outside the map or NaN, before any search.
    #[cfg(feature = "rayon")]
    #[doc(alias = "batch", alias = "paths")]
    pub fn par_paths<P: Into<Point> + Copy + Sync>(
        &self,
        queries: &[(P, P)],
    ) -> Result<Vec<Option<Line>>, Error> {
        let check = |end: P| self.footing(end.into()).map(drop);
        crate::prepared::answers_in_parallel(queries, check, |from, to| self.path(from, to))
    }

    /// Makes a cell a floor or a wall. Every later answer allows for it. The time follows what the cell sees.
    /// It drops the edges of the corners in sight, and the first query to need one finds them again.
    ///
    /// ```
    /// # use brushfire::*;
    /// let yard: Grid<char> = ".#.\n...".parse()?;
    /// let mut router = AnyAngleRouter::new(&yard, |cell| *cell != '#')?;
    /// router.set_open((1, 1), false)?;
    /// assert!(!router.connected((0, 0), (0, 2))?);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfBounds`] for a position outside the map.
    pub fn set_open(&mut self, pos: impl Into<Pos>, open: bool) -> Result<(), Error> {
        self.set_many([(pos.into(), open)])
    }

    /// Makes many edits as [`set_open`](Self::set_open) would, in order. A batch that changes much of the map
    /// prepares the router afresh.
    ///
    /// ```
    /// # use brushfire::*;
    /// let yard: Grid<char> = ".#.\n...".parse()?;
    /// let mut router = AnyAngleRouter::new(&yard, |cell| *cell != '#')?;
    /// router.set_many([((0, 1), true), ((1, 1), false)])?;
    /// assert_eq!(router.path((0, 0), (0, 2))?.unwrap().length(), 2.0);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfBounds`] for the first position outside the map, and [`Error::TooLarge`] if there is no memory
    /// for a fresh router. Nothing has then changed.
    #[doc(alias = "batch", alias = "patch")]
    pub fn set_many(
        &mut self,
        edits: impl IntoIterator<Item = (impl Into<Pos>, bool)>,
    ) -> Result<(), Error> {
        self.apply(&checked_edits(self.graph.floors.layout, edits, |_, open| Ok(open))?)
    }

    fn apply(&mut self, edits: &[(Pos, bool)]) -> Result<(), Error> {
        let layout = self.graph.floors.layout;
        let most_repairs =
            self.graph.corner_count() / CORNERS_PER_REPAIR + layout.len() / CELLS_PER_REPAIR;
        if is_large_batch(edits, |pos| self.is_open(pos), most_repairs) {
            layout.check_memory_per_cell(1)?;
            let mut floors = self.graph.floors.open.clone();
            edits.iter().for_each(|&(pos, open)| floors[layout.index(pos)] = open.into());
            *self = Self::of_open_cells(layout, floors)?;
            return Ok(());
        }

        let mut flipped = Vec::new();
        for &(pos, open) in edits {
            if self.is_open(pos) != open {
                self.graph.flip(pos);
                flipped.push(pos);
            }
        }
        self.components.update(LinkIndex::empty(), &flipped, &|pos| self.graph.floors.is_open(pos));
        Ok(())
    }

    fn shortest(&self, from: Point, to: Point) -> Result<Option<Line>, Error> {
        let Some([start, goal]) = self.connected_ends(from, to)? else { return Ok(None) };
        Ok(shortest_line(&self.graph, &start, &goal).map(|points| Line::through(&points)))
    }

    /// `None` unless both are on open ground, and connected.
    fn connected_ends(&self, from: Point, to: Point) -> Result<Option<[Footing; 2]>, Error> {
        let ends = self.footing(from)?.zip(self.footing(to)?);
        Ok(ends
            .filter(|(start, goal)| self.components.connects(start.floor(), goal.floor()))
            .map(Into::into))
    }

    fn footing(&self, point: Point) -> Result<Option<Footing>, Error> {
        let dim @ (rows, cols) = self.dim();
        if (0.0..=rows as f64).contains(&point.row) && (0.0..=cols as f64).contains(&point.col) {
            Ok(self.graph.floors.footing(point))
        } else {
            Err(Error::PointOutOfBounds { point, dim })
        }
    }
}

impl fmt::Debug for AnyAngleRouter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyAngleRouter").field("dim", &self.dim()).finish_non_exhaustive()
    }
}
