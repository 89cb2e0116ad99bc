//! Breadth-first search: the fewest steps.

use std::fmt;
use std::iter::FusedIterator;

use super::frontiers::Wave;
use super::{AllShortest, AsLinks, Distances, Engine, FlowField, Frontiers, Path, Regions, Travel};
use crate::Error;
use crate::grid::{Grid, Pos};
use crate::moves::Moves;
use crate::rules::{
    ByTerrain, CellReader, Cells, Link, MoveRule, Reader, RuleReader, Terrain, Uniform,
};
use crate::support::Private;

/// Returns a path with the fewest steps from any of `sources` to `goal`, or `None` if there is no
/// path. It uses four-way moves and the cells' own [`Terrain`] rule, and is short for
/// `Bfs::new(ByTerrain).path(..)`.
///
/// ```
/// use brushfire::{Grid, shortest_path};
///
/// let floor = Grid::parse_with(".#.\n...", |c| Some(c == '.'))?;
/// assert_eq!(shortest_path(&floor, (0, 0), (0, 2))?.unwrap().steps(), 4);
/// assert_eq!(shortest_path(&floor, (0, 0), (0, 1))?, None);
/// # Ok::<(), brushfire::Error>(())
/// ```
///
/// # Errors
/// [`Error::OutOfBounds`] for a position outside the grid, and [`Error::TooLarge`] if there is not
/// enough memory.
pub fn shortest_path<T: Terrain>(
    grid: &Grid<T>,
    sources: impl Cells<T>,
    goal: impl Cells<T>,
) -> Result<Option<Path>, Error> {
    Bfs::new(ByTerrain).path(grid, sources, goal)
}

/// Finds the fewest steps under a [`MoveRule`]. Every step counts as 1, even a diagonal.
///
/// An engine holds only a rule and options. It costs nothing to create, and keeps no reference to a
/// grid.
///
/// ```
/// use brushfire::{Bfs, Grid};
///
/// let heights = Grid::parse_with("012\n543", |c| c.to_digit(10))?;
/// let traced = Bfs::new(|from: &u32, to: &u32| *to == from + 1);
/// assert_eq!(traced.distances(&heights, (0, 0))?.to_string(), "0 1 2\n5 4 3");
/// # Ok::<(), brushfire::Error>(())
/// ```
///
/// # Errors
/// Every search returns [`Error::OutOfBounds`] for a position or a link outside the grid,
/// [`Error::InvalidCost`] for a link whose cost is negative or NaN, and [`Error::OddHexWrap`] for a
/// hex board that cannot wrap. It may return [`Error::TooLarge`] if there is not enough memory.
#[derive(Clone, Copy)]
#[must_use]
#[doc(alias = "breadth-first search", alias = "wavefront", alias = "Lee")]
pub struct Bfs<R, L = [Link; 0]> {
    /// Readers know only cost rules, so a move rule is held as one whose legal steps all have a
    /// rate of 1.
    rule: Uniform<R>,
    moves: Moves,
    /// The maximum number of steps. `u32::MAX` stands for no limit.
    limit: u32,
    links: L,
}

impl<R> Bfs<R> {
    /// Creates an engine that follows `rule`, with four-way moves and no limit.
    ///
    /// ```
    /// # use brushfire::*;
    /// let downhill = Bfs::new(|from: &char, to: &char| to <= from);
    /// assert_eq!(downhill.distances(&"5327".parse()?, (0, 0))?.to_string(), "0 1 2 .");
    /// # Ok::<(), Error>(())
    /// ```
    pub const fn new(rule: R) -> Self {
        Self { rule: Uniform(rule), moves: Moves::FOUR, limit: u32::MAX, links: [] }
    }
}

impl<R, L: AsLinks> Bfs<R, L> {
    /// Sets the moves that a path may make. The default is [`Moves::FOUR`].
    ///
    /// ```
    /// # use brushfire::*;
    /// let king = Bfs::new(ByTerrain).moves(Moves::EIGHT);
    /// assert_eq!(king.path(&Grid::from_elem((8, 8), true)?, (0, 0), (7, 7))?.unwrap().steps(), 7);
    /// # Ok::<(), Error>(())
    /// ```
    pub const fn moves(mut self, moves: Moves) -> Self {
        self.moves = moves;
        self
    }

    /// Limits searches to the cells that are at most `steps` away. Time and memory then depend on
    /// the size of that area, not on the size of the grid.
    ///
    /// ```
    /// use brushfire::{Bfs, ByTerrain, Grid};
    ///
    /// let floor = Grid::from_elem((2, 4), true)?;
    /// let range = Bfs::new(ByTerrain).max_steps(2).distances(&floor, (0, 0))?;
    /// assert_eq!(range.to_string(), "0 1 2 .\n1 2 . .");
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    #[doc(alias = "range")]
    pub fn max_steps(mut self, steps: usize) -> Self {
        self.limit = steps.try_into().unwrap_or(u32::MAX);
        self
    }

    /// Sets the links: extra steps between cells that need not be adjacent. They replace any links
    /// set before.
    ///
    /// An array, a `Vec` or a slice of links is sorted again by every search, whereas
    /// [`Links`](crate::Links) are sorted only once. With an array or a reference, the engine stays
    /// `Copy`.
    ///
    /// ```
    /// # use brushfire::*;
    /// let engine = Bfs::new(ByTerrain).links([Link::new((0, 1), (0, 8))]);
    /// assert_eq!(engine.path(&Grid::from_elem((1, 9), true)?, (0, 0), (0, 7))?.unwrap().steps(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn links<M: AsLinks>(self, links: M) -> Bfs<R, M> {
        Bfs { rule: self.rule, moves: self.moves, limit: self.limit, links }
    }

    /// Returns a shortest path from any of `sources` to any of `goals`, or `None` if there is no
    /// path. The search stops as soon as it has the answer.
    ///
    /// ```
    /// use brushfire::{Bfs, Grid, Passable, Pos};
    ///
    /// let cave: Grid<char> = ".#$\n..$".parse()?;
    /// let bfs = Bfs::new(Passable(|cell: &char| *cell != '#'));
    /// let path = bfs.path(&cave, (0, 0), |cell: &char| *cell == '$')?.unwrap();
    /// assert_eq!((path.steps(), path.end()), (3, Pos::new(1, 2)));
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Bfs`](Bfs#errors).
    pub fn path<T>(
        &self,
        grid: &Grid<T>,
        sources: impl Cells<T>,
        goals: impl Cells<T>,
    ) -> Result<Option<Path>, Error>
    where
        R: MoveRule<T>,
    {
        let sources = CellReader::new(grid, sources);
        self.engine().path(&self.reader(grid), &sources, &CellReader::new(grid, goals))
    }

    /// Returns a shortest path to `target` or, if that is unreachable, to the reachable cell that
    /// is nearest to `target` in a straight line.
    ///
    /// Among equally near cells it picks the one with the fewest steps, and then the first in
    /// reading order. It returns `None` only if no source is open.
    ///
    /// ```
    /// use brushfire::{Bfs, ByTerrain, Grid, Pos};
    ///
    /// let floor = Grid::parse_with("...#.", |c| Some(c == '.'))?;
    /// let path = Bfs::new(ByTerrain).path_toward(&floor, (0, 0), (0, 4))?.unwrap();
    /// assert_eq!(path.end(), Pos::new(0, 2));
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Bfs`](Bfs#errors).
    #[doc(alias = "partial path", alias = "closest")]
    pub fn path_toward<T>(
        &self,
        grid: &Grid<T>,
        sources: impl Cells<T>,
        target: impl Into<Pos>,
    ) -> Result<Option<Path>, Error>
    where
        R: MoveRule<T>,
    {
        let sources = CellReader::new(grid, sources);
        self.engine().path_toward(&self.reader(grid), &sources, target.into())
    }

    /// Returns every shortest path from any of `sources` to the nearest of `goals`, or `None` if
    /// there is no path.
    ///
    /// ```
    /// # use brushfire::*;
    /// let room = Grid::from_elem((2, 3), true)?;
    /// let all = Bfs::new(ByTerrain).all_shortest(&room, (0, 0), (1, 1))?.unwrap();
    /// assert_eq!(all.count(), Some(2));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Bfs`](Bfs#errors).
    pub fn all_shortest<T>(
        &self,
        grid: &Grid<T>,
        sources: impl Cells<T>,
        goals: impl Cells<T>,
    ) -> Result<Option<AllShortest>, Error>
    where
        R: MoveRule<T>,
    {
        let sources = CellReader::new(grid, sources);
        self.engine().all_shortest(&self.reader(grid), &sources, &CellReader::new(grid, goals))
    }

    /// Divides the open cells into regions, so that two cells share a region if each can reach the
    /// other. A drop that cannot be climbed therefore separates two regions.
    /// [`max_steps`](Self::max_steps) is ignored.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_vec((1, 4), vec![true, true, false, true])?;
    /// assert_eq!(Bfs::new(ByTerrain).regions(&floor)?.to_string(), "0 0 . 1");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Bfs`](Bfs#errors).
    #[doc(alias = "flood fill", alias = "connected components", alias = "label")]
    pub fn regions<T>(&self, grid: &Grid<T>) -> Result<Regions, Error>
    where
        R: MoveRule<T>,
    {
        self.engine().regions(&self.reader(grid))
    }

    /// Returns the number of steps from the nearest of `sources` to every cell.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_vec((1, 4), vec![true, true, false, true])?;
    /// assert_eq!(Bfs::new(ByTerrain).distances(&floor, (0, 0))?.to_string(), "0 1 . .");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Bfs`](Bfs#errors).
    #[doc(alias = "flood fill")]
    pub fn distances<T>(&self, grid: &Grid<T>, sources: impl Cells<T>) -> Result<Distances, Error>
    where
        R: MoveRule<T>,
    {
        let sources = CellReader::new(grid, sources);
        self.engine().field(&self.reader(grid), Travel::FromRoots, &sources).map(Distances::of)
    }

    /// Returns the number of steps from every cell to the nearest of `goals`, and which way to go.
    /// Write the rule for travel towards the goals, as you would for [`path`](Self::path).
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_vec((1, 4), vec![true, true, false, true])?;
    /// let flow = Bfs::new(ByTerrain).flow_field(&floor, (0, 0))?;
    /// assert_eq!(flow.next((0, 1)), Some(Pos::new(0, 0)));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Bfs`](Bfs#errors).
    pub fn flow_field<T>(&self, grid: &Grid<T>, goals: impl Cells<T>) -> Result<FlowField, Error>
    where
        R: MoveRule<T>,
    {
        let goals = CellReader::new(grid, goals);
        self.engine().field(&self.reader(grid), Travel::ToRoots, &goals).map(FlowField::of)
    }

    /// Returns an iterator over the fronts of the search: the sources, then the cells 1 step away,
    /// and so on.
    ///
    /// ```
    /// use brushfire::{Bfs, ByTerrain, Grid};
    ///
    /// let floor = Grid::from_elem((3, 3), true)?;
    /// let bfs = Bfs::new(ByTerrain);
    /// let sizes: Vec<usize> = bfs.frontiers(&floor, (1, 1))?.map(|cells| cells.len()).collect();
    /// assert_eq!(sizes, [1, 4, 4]);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Bfs`](Bfs#errors).
    pub fn frontiers<'a, T>(
        &'a self,
        grid: &'a Grid<T>,
        sources: impl Cells<T>,
    ) -> Result<Frontiers<'a, T, R>, Error>
    where
        R: MoveRule<T>,
    {
        let reader = RuleReader::new(grid, &self.rule);
        let wave = Wave::new(self.engine(), &reader, &CellReader::new(grid, sources))?;
        Ok(Frontiers { reader, wave })
    }

    /// Returns each cell that is one legal step from `pos`, in reading order. The corner rule and
    /// links apply as they do in a search. [`max_steps`](Self::max_steps) is ignored.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_vec((1, 3), vec![false, true, true])?;
    /// assert!(Bfs::new(ByTerrain).neighbors(&floor, (0, 1))?.eq([Pos::new(0, 2)]));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Bfs`](Bfs#errors).
    #[doc(alias = "neighbours", alias = "successors")]
    pub fn neighbors<T, P: Into<Pos>>(
        &self,
        grid: &Grid<T>,
        pos: P,
    ) -> Result<impl FusedIterator<Item = Pos> + use<T, P, R, L>, Error>
    where
        R: MoveRule<T>,
    {
        let steps = self.engine().neighbors(&self.reader(grid), pos.into())?;
        Ok(steps.into_iter().map(|(pos, _)| pos))
    }

    pub(crate) fn reader<'a, T>(&'a self, grid: &'a Grid<T>) -> impl Reader + 'a
    where
        R: MoveRule<T>,
    {
        RuleReader::new(grid, &self.rule)
    }

    /// The settings without the rule, for the code that is compiled once.
    pub(crate) fn engine(&self) -> Engine<'_> {
        Engine::for_steps(&self.moves, self.links.as_links(Private), self.limit)
    }
}

/// The rule is left out, since a closure has no `Debug`.
impl<R, L: AsLinks> fmt::Debug for Bfs<R, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bfs")
            .field("moves", &self.moves)
            .field("max_steps", &self.limit)
            .field("links", &self.links.as_links(Private))
            .finish_non_exhaustive()
    }
}
