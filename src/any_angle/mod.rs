//! [`AnyAngleRouter`] finds exact shortest lines on one changing map of open cells and walls.
//!
//! The router runs A* over a visibility graph. The nodes are the walls' convex corners. An edge
//! joins two corners that see each other along a line that is tangent to the wall at both ends. A
//! scan finds what a point sees, by carrying intervals of slopes from row to row. Edges are cached,
//! within a memory budget that is proportional to the map's area. Beyond that budget, a query scans
//! for the edges that it needs.
//!
//! | Module | Holds |
//! |---|---|
//! | [`visibility`] | The graph, its scans and its edits |
//! | [`search`] | One query |
//! | [`open_list`] | Its open list |
//! | [`tuning`] | The numbers that were set by measurement |
//!
//! This folder may import the core, [`prepared`](crate::prepared) and [`sight`](crate::sight).
//!
//! A generic public method converts its arguments and calls a private one, which is compiled only
//! once.

mod open_list;
mod search;
#[cfg(test)]
mod tests;
mod tuning;
mod visibility;

use std::fmt;

use crate::Error;
use crate::grid::{Grid, Layout, Point, Pos};
use crate::moves::{Board, Moves};
use crate::prepared::{Components, checked_edits, is_large_batch};
use crate::rules::Precision;
use crate::search::LinkIndex;
use crate::sight::Line;
pub(crate) use search::*;
use tuning::{CELLS_PER_REPAIR, CORNERS_PER_REPAIR};
pub(crate) use visibility::*;

/// Finds shortest lines at any angle between any two [`Point`]s, on one map of open cells and walls
/// that may change between queries.
///
/// A line bends only at the corners of walls. It may touch a wall and run along it, but never
/// passes between two walls that share a side or a corner. A point on the edge of an open cell
/// counts as open ground. If two open cells touch only at a corner, that point belongs to the lower
/// cell: the one with the greater row.
///
/// A router owns its data, which takes at most 100 bytes per cell, and far less if the walls have
/// few corners. A query adds up to 20 bytes for each corner that it reaches, and 16 for each entry
/// of its open list. Threads can share a router. A line depends only on the map and the query,
/// never on earlier edits or queries.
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
    /// The regions under four-way moves. A line connects two open cells exactly when such moves do.
    components: Components,
}

impl AnyAngleRouter {
    /// Prepares a router whose open cells are those for which `is_open` returns `true`. This finds
    /// which corners of walls see each other. If there are many such pairs, each query finds those
    /// that it needs.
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
    /// [`Error::TooLarge`] if there is not enough memory for the router.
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

    /// Returns the map's size as `(rows, columns)`.
    ///
    /// ```
    /// # use brushfire::*;
    /// let yard: Grid<char> = ".#.\n...".parse()?;
    /// let router = AnyAngleRouter::new(&yard, |cell| *cell != '#')?;
    /// assert_eq!(router.dim(), (2, 3));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn dim(&self) -> (usize, usize) {
        self.graph.map.layout.dim()
    }

    /// Returns whether `pos` is an open cell. A position outside the map is not open.
    ///
    /// ```
    /// # use brushfire::*;
    /// let yard: Grid<char> = ".#.\n...".parse()?;
    /// let router = AnyAngleRouter::new(&yard, |cell| *cell != '#')?;
    /// assert!(router.is_open((0, 0)) && !router.is_open((0, 1)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn is_open(&self, pos: impl Into<Pos>) -> bool {
        self.graph.map.is_open(pos.into())
    }

    /// Returns whether there is a path between two points. This is a look-up, not a search. A point
    /// inside the walls is connected to nothing.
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

    /// Returns a shortest line from one point to the other, or `None` if they are not
    /// [connected](Self::connected).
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

    /// Returns a shortest line to `target`, or else to the reachable point that is nearest to it.
    /// Ties go to the point with the shortest line, and then to the first in reading order. Returns
    /// `None` only if `from` is inside the walls.
    ///
    /// ```
    /// # use brushfire::*;
    /// let yard: Grid<char> = "..#.".parse()?;
    /// let router = AnyAngleRouter::new(&yard, |cell| *cell != '#')?;
    /// let line = router.path_toward((0, 0), (0, 3))?.unwrap();
    /// assert_eq!(line.points(), [Point::new(0.5, 0.5), Point::new(0.5, 2.0)]);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::PointOutOfBounds`] for a point that is outside the map, or NaN.
    pub fn path_toward(
        &self,
        from: impl Into<Point>,
        target: impl Into<Point>,
    ) -> Result<Option<Line>, Error> {
        self.shortest_toward(from.into(), target.into())
    }

    /// Returns whether a unit can walk in straight legs through `points`, on the current map. After
    /// an edit, pass the unit's position and then the bends that remain. A leg may cut a wall's
    /// corner by a millionth of a cell, which allows for rounding.
    ///
    /// ```
    /// # use brushfire::*;
    /// let mut router = AnyAngleRouter::new(&Grid::from_elem((1, 3), true)?, |open| *open)?;
    /// let line = router.path((0, 0), (0, 2))?.unwrap();
    /// router.set_open((0, 1), false)?;
    /// assert!(!router.can_walk(line.points()));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn can_walk(&self, points: &[Point]) -> bool {
        let mut before = None;
        points.iter().all(|&point| {
            let Ok(Some(end)) = self.endpoint(point) else { return false };
            before.replace(end).is_none_or(|start| self.graph.map.is_leg_clear(&start, &end))
        })
    }

    /// Returns the [`path`](Self::path) for each `(start, goal)` pair, in order. The searches run
    /// on rayon's threads.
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
    /// [`Error::PointOutOfBounds`] for the first point that is outside the map or NaN. All points
    /// are checked before any search.
    #[cfg(feature = "rayon")]
    #[doc(alias = "batch", alias = "paths")]
    pub fn par_paths<P: Into<Point> + Copy + Sync>(
        &self,
        queries: &[(P, P)],
    ) -> Result<Vec<Option<Line>>, Error> {
        let check = |end: P| self.endpoint(end.into()).map(drop);
        crate::prepared::answers_in_parallel(queries, check, |from, to| self.path(from, to))
    }

    /// Makes a cell open or a wall. Every later query sees the change.
    ///
    /// The time grows with how much of the map is visible from the cell. The edit drops the stored
    /// edges of the corners that see the cell, and the first query that needs a corner's edges
    /// finds them again.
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

    /// Applies many edits in order, as [`set_open`](Self::set_open) would. If the batch changes
    /// much of the map, the router is rebuilt instead.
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
    /// [`Error::OutOfBounds`] for the first position outside the map, and [`Error::TooLarge`] if
    /// there is not enough memory to rebuild the router. The router is then unchanged.
    #[doc(alias = "batch", alias = "patch")]
    pub fn set_many(
        &mut self,
        edits: impl IntoIterator<Item = (impl Into<Pos>, bool)>,
    ) -> Result<(), Error> {
        self.apply(&checked_edits(self.graph.map.layout, edits, |_, open| Ok(open))?)
    }

    fn apply(&mut self, edits: &[(Pos, bool)]) -> Result<(), Error> {
        let layout = self.graph.map.layout;
        let most_repairs =
            self.graph.corner_count() / CORNERS_PER_REPAIR + layout.len() / CELLS_PER_REPAIR;
        if is_large_batch(edits, |pos| self.is_open(pos), most_repairs) {
            layout.check_memory_per_cell(1)?;
            let mut cells = self.graph.map.open.clone();
            edits.iter().for_each(|&(pos, open)| cells[layout.index(pos)] = open.into());
            *self = Self::of_open_cells(layout, cells)?;
            return Ok(());
        }

        let mut flipped = Vec::new();
        for &(pos, open) in edits {
            if self.is_open(pos) != open {
                self.graph.flip(pos);
                flipped.push(pos);
            }
        }
        self.components.update(LinkIndex::empty(), &flipped, &|pos| self.graph.map.is_open(pos));
        Ok(())
    }

    fn shortest(&self, from: Point, to: Point) -> Result<Option<Line>, Error> {
        let Some([start, goal]) = self.connected_ends(from, to)? else { return Ok(None) };
        Ok(shortest_line(&self.graph, &start, &goal).map(|points| Line::through(&points)))
    }

    fn shortest_toward(&self, from: Point, target: Point) -> Result<Option<Line>, Error> {
        let start = self.endpoint(from)?;
        self.endpoint(target)?;
        let Some(start) = start else { return Ok(None) };
        let is_in_region = |pos| self.components.connects(start.open_cell(), pos);
        let mut best: Option<Line> = None;
        for goal in self.graph.map.nearest_points(target, from, &is_in_region) {
            let beats_best = |length: f64| {
                best.as_ref().is_none_or(|best| Precision::F64.upper_bound(length) < best.length())
            };
            if beats_best(from.distance_to(goal.point)) {
                let line =
                    shortest_line(&self.graph, &start, &goal).map(|points| Line::through(&points));
                best = line.filter(|line| beats_best(line.length())).or(best);
            }
        }
        Ok(best)
    }

    /// Returns `None` unless both points are on open ground and connected.
    fn connected_ends(&self, from: Point, to: Point) -> Result<Option<[Endpoint; 2]>, Error> {
        let ends = self.endpoint(from)?.zip(self.endpoint(to)?);
        Ok(ends
            .filter(|(start, goal)| self.components.connects(start.open_cell(), goal.open_cell()))
            .map(Into::into))
    }

    fn endpoint(&self, point: Point) -> Result<Option<Endpoint>, Error> {
        let dim @ (rows, cols) = self.dim();
        if (0.0..=rows as f64).contains(&point.row) && (0.0..=cols as f64).contains(&point.col) {
            Ok(self.graph.map.endpoint(point))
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
