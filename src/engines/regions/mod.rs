//! The regions of a grid: its strongly connected components, stored as one label for each run of
//! open cells.
//!
//! [`labelling`] cuts the rows into [`runs`], and finds the steps between runs. [`partition`]
//! unites the runs that two-way steps join, and [`strong_components`] unites those on cycles of
//! one-way steps.

mod labelling;
mod partition;
mod runs;
mod strong_components;

use std::fmt;
use std::iter::FusedIterator;
use std::ops::Range;

use crate::grid::{Grid, Layout, Pos, write_table};
pub(crate) use labelling::*;
pub(crate) use runs::*;

/// The open cells of a grid, divided into regions. Two cells share a region if each can reach the
/// other. Made by [`Bfs::regions`](crate::Bfs::regions).
///
/// Regions are numbered from 0, in the reading order of their first cells. They print as a table of
/// those numbers, with `.` for a wall.
///
/// ```
/// use brushfire::{Bfs, ByTerrain, Grid};
///
/// let floor = Grid::parse_with("..#.\n.##.", |c| Some(c == '.'))?;
/// let regions = Bfs::new(ByTerrain).regions(&floor)?;
/// assert_eq!(regions.to_string(), "0 0 . 1\n0 . . 1");
/// assert_eq!((regions.count(), regions.sizes()), (2, &[3, 2][..]));
/// assert_eq!((regions.get((1, 3)), regions.get((1, 2))), (Some(1), None));
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "connected components", alias = "islands")]
pub struct Regions {
    layout: Layout,
    runs: Runs,
    /// The region of each run.
    labels: Vec<u32>,
    sizes: Vec<usize>,
}

impl Regions {
    pub(crate) fn new(layout: Layout, labelled: LabelledRuns) -> Self {
        let sizes = region_sizes(&labelled);
        Self { layout, runs: labelled.runs, labels: labelled.regions.labels, sizes }
    }

    /// The rows and columns of the grid that was searched.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_vec((1, 4), vec![true, true, false, true])?;
    /// let regions = Bfs::new(ByTerrain).regions(&floor)?;
    /// assert_eq!(regions.dim(), (1, 4));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn dim(&self) -> (usize, usize) {
        self.layout.dim()
    }

    /// The number of regions.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_vec((1, 4), vec![true, true, false, true])?;
    /// let regions = Bfs::new(ByTerrain).regions(&floor)?;
    /// assert_eq!(regions.count(), 2);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    /// The region at `pos`, or `None` if `pos` is a wall or is outside the grid.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_vec((1, 4), vec![true, true, false, true])?;
    /// let regions = Bfs::new(ByTerrain).regions(&floor)?;
    /// assert_eq!((regions.get((0, 3)), regions.get((0, 2))), (Some(1), None));
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn get(&self, pos: impl Into<Pos>) -> Option<usize> {
        self.at(self.layout.checked_index(pos.into()).ok()?).map(|region| region as usize)
    }

    /// The number of cells in each region.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_vec((1, 4), vec![true, true, false, true])?;
    /// let regions = Bfs::new(ByTerrain).regions(&floor)?;
    /// assert_eq!(regions.sizes(), [2, 1]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// The open cells with their regions, in reading order.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_vec((1, 4), vec![true, true, false, true])?;
    /// let regions = Bfs::new(ByTerrain).regions(&floor)?;
    /// assert_eq!(regions.iter().last(), Some((Pos::new(0, 3), 1)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn iter(&self) -> RegionsIter<'_> {
        RegionsIter { regions: self, indices: 0..self.layout.len() }
    }

    /// The region of every cell, with `None` for a wall.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_vec((1, 4), vec![true, true, false, true])?;
    /// let regions = Bfs::new(ByTerrain).regions(&floor)?;
    /// assert_eq!(regions.to_grid().find(Option::is_none), Some(Pos::new(0, 2)));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Panics
    /// If there is no memory for the new grid.
    pub fn to_grid(&self) -> Grid<Option<usize>> {
        Grid::over(self.layout, |pos| self.get(pos))
    }

    /// The region at an index. `None` for a wall, and for the fringe, so `iter` can go through
    /// every index.
    #[inline]
    fn at(&self, index: usize) -> Option<u32> {
        self.runs.open.get(index).then(|| self.labels[self.runs.at(index) as usize])
    }
}

/// The number of cells in each region.
///
/// A run's length is its last index plus 1, minus its first index. So one pass adds the ends and
/// another subtracts the starts. The sums may wrap in between.
fn region_sizes(labelled: &LabelledRuns) -> Vec<usize> {
    let LabelledRuns { runs, regions } = labelled;
    let mut sizes = vec![0_usize; regions.count];
    let mut run = 0;
    runs.ends().for_each_one(|last| {
        let size = &mut sizes[regions.labels[run] as usize];
        *size = size.wrapping_add(last + 1);
        run += 1;
    });
    run = 0;
    runs.starts.for_each_one(|first| {
        let size = &mut sizes[regions.labels[run] as usize];
        *size = size.wrapping_sub(first);
        run += 1;
    });
    sizes
}

/// The open cells with their regions, in reading order. Made by [`Regions::iter`].
#[derive(Clone, Debug)]
pub struct RegionsIter<'a> {
    regions: &'a Regions,
    indices: Range<usize>,
}

impl Iterator for RegionsIter<'_> {
    type Item = (Pos, usize);

    #[inline]
    fn next(&mut self) -> Option<(Pos, usize)> {
        self.indices.find_map(|index| {
            let region = self.regions.at(index)?;
            Some((self.regions.layout.pos(index), region as usize))
        })
    }
}

impl FusedIterator for RegionsIter<'_> {}

impl<'a> IntoIterator for &'a Regions {
    type Item = (Pos, usize);
    type IntoIter = RegionsIter<'a>;

    fn into_iter(self) -> RegionsIter<'a> {
        self.iter()
    }
}

impl PartialEq for Regions {
    fn eq(&self, other: &Self) -> bool {
        self.dim() == other.dim() && self.iter().eq(other)
    }
}

impl Eq for Regions {}

impl fmt::Display for Regions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_table(f, self.layout, " ", |pos| self.get(pos))
    }
}

impl fmt::Debug for Regions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Regions")
            .field("dim", &self.dim())
            .field("sizes", &self.sizes)
            .finish_non_exhaustive()
    }
}
