//! The grid, and the ways to refer to its cells.
//!
//! A [`Grid`] stores a user's cells with a *fringe*: one extra cell on every side. [`Layout`]
//! converts between a [`Pos`] and an index into that padded array, and [`Tiling`] divides the grid
//! into blocks. A [`Point`] has fractional coordinates. `text` parses and prints grids, and
//! `stored` serializes them.
//!
//! This folder may import `support`, `error.rs` and `tuning.rs`.

mod layout;
mod point;
mod pos;
#[cfg(feature = "serde")]
mod stored;
mod text;
mod tiling;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::iter::FusedIterator;
use std::ops::{Index, IndexMut};

use ndarray::{Array2, ArrayRef2, ArrayView2, ArrayViewMut2, s};

use crate::Error;
pub(crate) use layout::*;
pub use point::*;
pub use pos::*;
#[cfg(feature = "serde")]
pub(crate) use stored::Version;
pub(crate) use text::*;
pub(crate) use tiling::*;

/// A rectangle of cells of any type, indexed by `(row, col)`.
///
/// The cells are stored in an ndarray array with a hidden fringe of one cell on every side. The
/// fringe is filled with clones, which is why constructors need `T: Clone`; no value of `T` is
/// special. A grid has at least one cell, and at most 2³¹ cells including the fringe.
///
/// ```
/// use brushfire::{Grid, Pos};
///
/// let mut grid: Grid<char> = "..#\n...".parse()?;
/// grid[(1, 0)] = '#';
/// assert_eq!(grid.dim(), (2, 3));
/// assert_eq!(grid.find(|cell| *cell == '#'), Some(Pos::new(0, 2)));
/// assert_eq!(grid.to_string(), "..#\n#..");
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone)]
pub struct Grid<T> {
    padded: Array2<T>,
    layout: Layout,
}

impl<T: Clone> Grid<T> {
    /// A grid of `(rows, cols)` cells, made by calling `cell` once for each position, in reading
    /// order (row by row).
    ///
    /// ```
    /// # use brushfire::*;
    /// assert_eq!(Grid::from_fn((2, 3), |pos| pos.row + pos.col)?.to_string(), "012\n123");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Empty`] or [`Error::TooLarge`], before anything is allocated.
    pub fn from_fn(dim: (usize, usize), mut cell: impl FnMut(Pos) -> T) -> Result<Self, Error> {
        let layout = Layout::new(dim)?;
        let mut padded = Vec::new();
        padded.try_reserve_exact(layout.len()).map_err(|_| Error::TooLarge { dim })?;
        for row in 0..layout.rows {
            let first = cell(Pos::new(row, 0));
            // Clones of the row's first cell fill the fringe that lies before it.
            padded.resize(layout.row(row).start + 1, first);
            padded.extend((1..layout.cols).map(|col| cell(Pos::new(row, col))));
        }
        // The rest of the fringe: the cell after the last row, and the row below it.
        padded.resize(layout.len(), padded[0].clone());
        Self::from_padded(layout, padded)
    }

    fn from_padded(layout: Layout, padded: Vec<T>) -> Result<Self, Error> {
        let padded = Array2::from_shape_vec((layout.rows + 2, layout.stride()), padded);
        Ok(Self { padded: padded.map_err(|_| layout.too_large())?, layout })
    }

    /// Like [`from_fn`](Self::from_fn), for a size that is known to be valid. Panics if there is no
    /// memory.
    pub(crate) fn over(layout: Layout, cell: impl FnMut(Pos) -> T) -> Self {
        Self::from_fn(layout.dim(), cell).expect("out of memory")
    }

    /// A grid of `(rows, cols)` clones of `cell`.
    ///
    /// ```
    /// # use brushfire::*;
    /// assert_eq!(Grid::from_elem((2, 3), '.')?.to_string(), "...\n...");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Empty`] or [`Error::TooLarge`].
    pub fn from_elem(dim: (usize, usize), cell: T) -> Result<Self, Error> {
        Self::from_fn(dim, |_| cell.clone())
    }

    /// A grid of `(rows, cols)` from its cells in reading order. The vector grows in place to make
    /// room for the fringe, so no second copy of the cells is made.
    ///
    /// ```
    /// # use brushfire::*;
    /// assert_eq!(Grid::from_vec((2, 2), vec![1, 2, 3, 4])?.to_string(), "12\n34");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Empty`], [`Error::TooLarge`] or [`Error::WrongCellCount`].
    pub fn from_vec(dim: (usize, usize), mut cells: Vec<T>) -> Result<Self, Error> {
        let layout = Layout::new(dim)?;
        if cells.len() != layout.rows * layout.cols {
            return Err(Error::WrongCellCount { dim, found: cells.len() });
        }
        cells.try_reserve_exact(layout.len() - cells.len()).map_err(|_| layout.too_large())?;
        cells.resize(layout.len(), cells[0].clone());
        // From the last row up, each row changes places with cells that are to be fringe.
        for row in (0..layout.rows).rev() {
            let (before, after) = cells.split_at_mut(layout.row(row).start);
            before[row * layout.cols..][..layout.cols].swap_with_slice(&mut after[..layout.cols]);
        }
        Self::from_padded(layout, cells)
    }

    /// A copy of any two-dimensional array or view, including a transposed or strided one.
    ///
    /// ```
    /// use brushfire::{Grid, ndarray::array};
    ///
    /// let grid = Grid::from_array(&array![[1, 20], [3, 4]].t())?;
    /// assert_eq!(grid.to_string(), " 1  3\n20  4");
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Empty`] or [`Error::TooLarge`].
    pub fn from_array(array: &ArrayRef2<T>) -> Result<Self, Error> {
        Self::from_fn(array.dim(), |pos| array[(pos.row, pos.col)].clone())
    }
}

impl<T> Grid<T> {
    /// The number of rows and of columns.
    ///
    /// ```
    /// # use brushfire::*;
    /// let grid: Grid<char> = "abc\ndef".parse()?;
    /// assert_eq!(grid.dim(), (2, 3));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn dim(&self) -> (usize, usize) {
        self.layout.dim()
    }

    /// The number of rows.
    ///
    /// ```
    /// # use brushfire::*;
    /// let grid: Grid<char> = "abc\ndef".parse()?;
    /// assert_eq!(grid.nrows(), 2);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "height")]
    pub fn nrows(&self) -> usize {
        self.layout.rows
    }

    /// The number of columns.
    ///
    /// ```
    /// # use brushfire::*;
    /// let grid: Grid<char> = "abc\ndef".parse()?;
    /// assert_eq!(grid.ncols(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "width")]
    pub fn ncols(&self) -> usize {
        self.layout.cols
    }

    /// The cell at `pos`, or `None` outside the grid.
    ///
    /// ```
    /// # use brushfire::*;
    /// let grid: Grid<char> = "abc\ndef".parse()?;
    /// assert_eq!((grid.get((1, 0)), grid.get((2, 0))), (Some(&'d'), None));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn get(&self, pos: impl Into<Pos>) -> Option<&T> {
        let pos = pos.into();
        self.layout.contains(pos).then(|| &self[pos])
    }

    /// A mutable reference to the cell at `pos`, or `None` outside the grid.
    ///
    /// ```
    /// # use brushfire::*;
    /// let mut grid: Grid<char> = "abc\ndef".parse()?;
    /// *grid.get_mut((1, 0)).unwrap() = '#';
    /// assert_eq!(grid.to_string(), "abc\n#ef");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn get_mut(&mut self, pos: impl Into<Pos>) -> Option<&mut T> {
        let pos = pos.into();
        self.layout.contains(pos).then(|| &mut self[pos])
    }

    /// The cells as an ndarray view.
    ///
    /// ```
    /// # use brushfire::*;
    /// let grid: Grid<char> = "abc\ndef".parse()?;
    /// assert_eq!(grid.view().column(1).to_vec(), ['b', 'e']);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn view(&self) -> ArrayView2<'_, T> {
        self.padded.slice(s![1..=self.nrows(), 1..=self.ncols()])
    }

    /// The cells as a mutable ndarray view.
    ///
    /// ```
    /// # use brushfire::*;
    /// let mut grid: Grid<char> = "abc\ndef".parse()?;
    /// grid.view_mut().column_mut(1).fill('#');
    /// assert_eq!(grid.to_string(), "a#c\nd#f");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn view_mut(&mut self) -> ArrayViewMut2<'_, T> {
        self.padded.slice_mut(s![1..=self.layout.rows, 1..=self.layout.cols])
    }

    /// Every cell with its position, in reading order.
    ///
    /// ```
    /// # use brushfire::*;
    /// let grid: Grid<char> = "abc\ndef".parse()?;
    /// assert_eq!(grid.iter().nth(3), Some((Pos::new(1, 0), &'d')));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn iter(&self) -> GridIter<'_, T> {
        GridIter { grid: self, next: Pos::new(0, 0) }
    }

    /// The first position, in reading order, whose cell satisfies `matches`, or `None` if there is
    /// no such cell.
    ///
    /// ```
    /// # use brushfire::*;
    /// let grid: Grid<char> = "abc\ndef".parse()?;
    /// assert_eq!(grid.find(|cell| *cell > 'd'), Some(Pos::new(1, 1)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn find(&self, mut matches: impl FnMut(&T) -> bool) -> Option<Pos> {
        self.iter().find(|(_, cell)| matches(cell)).map(|(pos, _)| pos)
    }

    /// A grid of the same size, made by calling `convert` on each cell once, in reading order.
    ///
    /// ```
    /// # use brushfire::*;
    /// let grid: Grid<char> = "abc\ndef".parse()?;
    /// assert_eq!(grid.map(char::to_ascii_uppercase).to_string(), "ABC\nDEF");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Panics
    /// If there is no memory for the new grid.
    pub fn map<U: Clone>(&self, convert: impl FnMut(&T) -> U) -> Grid<U> {
        self.try_map(convert).expect("out of memory")
    }

    /// [`map`](Self::map), with an error if there is no memory for the new grid.
    pub(crate) fn try_map<U: Clone>(
        &self,
        mut convert: impl FnMut(&T) -> U,
    ) -> Result<Grid<U>, Error> {
        let cells = self.padded();
        let layout = self.layout;
        Grid::from_fn(layout.dim(), |pos| convert(&cells[layout.index(pos)]))
    }

    pub(crate) fn layout(&self) -> Layout {
        self.layout
    }

    /// The cells and the fringe, as the layout indexes them.
    pub(crate) fn padded(&self) -> &[T] {
        self.padded.as_slice().expect("the array is built in standard order")
    }

    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [T] {
        let cells = self.padded.as_slice_mut().expect("the array is built in standard order");
        &mut cells[self.layout.row(row)]
    }

    /// The row and column of `pos` in the padded array. This checks the bounds itself, since
    /// ndarray's check would accept a position in the fringe.
    #[track_caller]
    #[inline]
    fn padded_pos(&self, pos: Pos) -> (usize, usize) {
        if !self.layout.contains(pos) {
            out_of_bounds(pos.row, pos.col, &self.layout);
        }
        (pos.row + 1, pos.col + 1)
    }
}

#[cold]
#[track_caller]
fn out_of_bounds(row: usize, col: usize, layout: &Layout) -> ! {
    panic!("{}", Error::OutOfBounds { pos: Pos::new(row, col), dim: layout.dim() })
}

/// # Panics
/// If the position is outside the grid. [`Grid::get`] returns `None` instead.
impl<T, P: Into<Pos>> Index<P> for Grid<T> {
    type Output = T;

    #[inline]
    #[track_caller]
    fn index(&self, pos: P) -> &T {
        &self.padded[self.padded_pos(pos.into())]
    }
}

impl<T, P: Into<Pos>> IndexMut<P> for Grid<T> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, pos: P) -> &mut T {
        let pos = self.padded_pos(pos.into());
        &mut self.padded[pos]
    }
}

impl<T: PartialEq> PartialEq for Grid<T> {
    fn eq(&self, other: &Self) -> bool {
        self.view() == other.view()
    }
}

impl<T: Eq> Eq for Grid<T> {}

impl<T: Hash> Hash for Grid<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.dim().hash(state);
        self.iter().for_each(|(_, cell)| cell.hash(state));
    }
}

impl<T: fmt::Debug> fmt::Debug for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = (0..self.nrows()).map(|row| &self.padded()[self.layout.row(row)]);
        f.write_str("Grid ")?;
        f.debug_list().entries(rows).finish()
    }
}

/// Prints one line for each row. If every cell prints as one character, there are no gaps between
/// cells; otherwise the cells are aligned in columns. A precision, as in `{:.1}`, is passed on to
/// the cells.
impl<T: fmt::Display> fmt::Display for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_table(f, self.layout, "", |pos| Some(&self[pos]))
    }
}

/// A grid's cells with their positions, in reading order. Made by [`Grid::iter`].
#[derive(Debug)]
pub struct GridIter<'a, T> {
    grid: &'a Grid<T>,
    next: Pos,
}

impl<T> Clone for GridIter<'_, T> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<'a, T> Iterator for GridIter<'a, T> {
    type Item = (Pos, &'a T);

    fn next(&mut self) -> Option<Self::Item> {
        let pos = self.next;
        let cell = self.grid.get(pos)?;
        let ends_row = pos.col + 1 == self.grid.ncols();
        self.next = if ends_row { Pos::new(pos.row + 1, 0) } else { pos.shifted((0, 1)) };
        Some((pos, cell))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let remaining = (self.grid.nrows() - self.next.row) * self.grid.ncols() - self.next.col;
        (remaining, Some(remaining))
    }
}

impl<T> ExactSizeIterator for GridIter<'_, T> {}

impl<T> FusedIterator for GridIter<'_, T> {}

impl<'a, T> IntoIterator for &'a Grid<T> {
    type Item = (Pos, &'a T);
    type IntoIter = GridIter<'a, T>;

    fn into_iter(self) -> GridIter<'a, T> {
        self.iter()
    }
}
