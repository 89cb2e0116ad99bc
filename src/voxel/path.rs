//! A path through a volume.

use std::iter::FusedIterator;
use std::{slice, vec};

/// An optimal route through a volume: every voxel from its source to its goal, both included.
///
/// The same call gives the same path on every run and platform, whatever the array's order in
/// memory.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    cells: Vec<[usize; 3]>,
    cost: f64,
}

impl Path {
    pub(super) fn new(cells: Vec<[usize; 3]>, cost: f64) -> Self {
        Self { cells, cost }
    }

    /// The positions in the order of travel. There is at least one.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// # let path = Bfs::new(Passable(|_: &()| true))
    /// #     .path(&Array3::from_elem((1, 1, 3), ()), [0, 0, 0], [0, 0, 2])?.unwrap();
    /// assert_eq!(path.cells(), [[0, 0, 0], [0, 0, 1], [0, 0, 2]]);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub fn cells(&self) -> &[[usize; 3]] {
        &self.cells
    }

    /// The positions, without the cost.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// # let path = Bfs::new(Passable(|_: &()| true))
    /// #     .path(&Array3::from_elem((1, 1, 3), ()), [0, 0, 0], [0, 0, 2])?.unwrap();
    /// assert_eq!(path.into_cells().len(), 3);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub fn into_cells(self) -> Vec<[usize; 3]> {
        self.cells
    }

    /// An iterator over [`cells`](Self::cells).
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// # let path = Bfs::new(Passable(|_: &()| true))
    /// #     .path(&Array3::from_elem((1, 1, 3), ()), [0, 0, 0], [0, 0, 2])?.unwrap();
    /// assert!(path.iter().all(|pos| pos[0] == 0));
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub fn iter(&self) -> slice::Iter<'_, [usize; 3]> {
        self.cells.iter()
    }

    /// The number of steps, which is one fewer than the voxels.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// # let path = Bfs::new(Passable(|_: &()| true))
    /// #     .path(&Array3::from_elem((1, 1, 3), ()), [0, 0, 0], [0, 0, 2])?.unwrap();
    /// assert_eq!(path.steps(), 2);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub fn steps(&self) -> usize {
        self.cells.len() - 1
    }

    /// The total that the engine minimised. For [`Bfs`](super::Bfs) it is the number of steps.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// # let path = Bfs::new(Passable(|_: &()| true))
    /// #     .path(&Array3::from_elem((1, 1, 3), ()), [0, 0, 0], [0, 0, 2])?.unwrap();
    /// assert_eq!(path.cost(), 2.0);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The source that the path starts from.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// # let path = Bfs::new(Passable(|_: &()| true))
    /// #     .path(&Array3::from_elem((1, 1, 3), ()), [0, 0, 0], [0, 0, 2])?.unwrap();
    /// assert_eq!(path.start(), [0, 0, 0]);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub fn start(&self) -> [usize; 3] {
        self.cells[0]
    }

    /// The goal that the path ends at.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// # let path = Bfs::new(Passable(|_: &()| true))
    /// #     .path(&Array3::from_elem((1, 1, 3), ()), [0, 0, 0], [0, 0, 2])?.unwrap();
    /// assert_eq!(path.end(), [0, 0, 2]);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub fn end(&self) -> [usize; 3] {
        self.cells[self.steps()]
    }

    /// The two ends of the path and the voxels where it turns.
    ///
    /// ```
    /// # use brushfire::{Passable, ndarray::Array3, voxel::Bfs};
    /// let shaft = Array3::from_elem((9, 1, 1), true);
    /// let path = Bfs::new(Passable(|open: &bool| *open)).path(&shaft, [0, 0, 0], [8, 0, 0])?;
    /// assert!(path.unwrap().waypoints().eq([[0, 0, 0], [8, 0, 0]]));
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub fn waypoints(&self) -> impl DoubleEndedIterator<Item = [usize; 3]> + FusedIterator + Clone {
        let offset = |step: usize| {
            [0, 1, 2].map(|axis| self.cells[step + 1][axis].wrapping_sub(self.cells[step][axis]))
        };
        (0..self.cells.len())
            .filter(move |&at| at == 0 || at == self.steps() || offset(at - 1) != offset(at))
            .map(|at| self.cells[at])
    }
}

impl IntoIterator for Path {
    type Item = [usize; 3];
    type IntoIter = vec::IntoIter<[usize; 3]>;

    fn into_iter(self) -> Self::IntoIter {
        self.cells.into_iter()
    }
}

impl<'a> IntoIterator for &'a Path {
    type Item = &'a [usize; 3];
    type IntoIter = slice::Iter<'a, [usize; 3]>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
