//! Converts between positions and indices in an array that has a fringe of one cell on every side.
//!
//! A grid and all the per-cell state of a search share one layout, so a cell has the same index in
//! each array. Because of the fringe, an adjacent cell is always at a fixed offset from that index,
//! even at the grid's edge.
//!
//! Converting an index to a position needs a division by the stride. The code multiplies by the
//! stride's reciprocal instead, in fixed point with 64 fractional bits. The product's high half is
//! the quotient, and its low half is the remainder as a fraction of the stride.

use std::ops::Range;

use super::Pos;
use crate::Error;

/// Indices and step counts fit in 31 bits, which leaves the top bit of a `u32` free for kernels to
/// use.
const MAX_CELLS: usize = 1 << 31;

/// A grid's size, and the arithmetic between its positions and its indices. `rows` and `cols` leave
/// out the fringe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub rows: usize,
    pub cols: usize,
    /// 2⁶⁴ divided by the stride, rounded up. With it, one multiplication divides any 32-bit index
    /// by the stride.
    reciprocal: u64,
}

impl Layout {
    /// The layout for `(rows, cols)`. Fails with [`Error::Empty`] or [`Error::TooLarge`].
    pub fn new(dim: (usize, usize)) -> Result<Self, Error> {
        let (rows, cols) = dim;
        if rows == 0 || cols == 0 {
            return Err(Error::Empty);
        }
        if rows.saturating_add(2).saturating_mul(cols.saturating_add(2)) > MAX_CELLS {
            return Err(Error::TooLarge { dim });
        }
        Ok(Self { rows, cols, reciprocal: u64::MAX / (cols as u64 + 2) + 1 })
    }

    #[inline]
    pub fn dim(self) -> (usize, usize) {
        (self.rows, self.cols)
    }

    /// The difference in index from one row to the next: the columns, plus the fringe on both
    /// sides.
    #[inline]
    pub fn stride(self) -> usize {
        self.cols + 2
    }

    /// The number of cells, the fringe included.
    #[inline]
    pub fn len(self) -> usize {
        (self.rows + 2) * self.stride()
    }

    #[inline]
    pub fn contains(self, pos: Pos) -> bool {
        pos.row < self.rows && pos.col < self.cols
    }

    /// The error for a table of this grid's cells that does not fit in memory.
    pub fn too_large(self) -> Error {
        Error::TooLarge { dim: self.dim() }
    }

    /// Returns an error unless `bytes` bytes can be allocated now. Code that makes many allocations
    /// calls this first with their total size, because the failure of any one of them would abort
    /// the process.
    pub fn check_memory(self, bytes: usize) -> Result<(), Error> {
        let mut buffer = Vec::<u8>::new();
        let outcome = buffer.try_reserve_exact(bytes).map_err(|_| self.too_large());
        // The compiler may remove an allocation that is never used, and assume that it succeeded.
        std::hint::black_box(buffer);
        outcome
    }

    /// [`check_memory`](Self::check_memory) for tables that take this many bytes for each cell.
    pub fn check_memory_per_cell(self, bytes: usize) -> Result<(), Error> {
        self.check_memory(bytes.saturating_mul(self.len()))
    }

    /// Whether all eight cells around `pos` are in the grid.
    #[inline]
    pub fn surrounds(self, pos: Pos) -> bool {
        pos.row > 0 && pos.row + 1 < self.rows && pos.col > 0 && pos.col + 1 < self.cols
    }

    /// The index of `pos`, with no check that it is inside the grid.
    #[inline]
    pub fn index(self, pos: Pos) -> usize {
        (pos.row + 1) * self.stride() + pos.col + 1
    }

    /// The index of a user's position, or an error if the position is outside the grid.
    #[inline]
    pub fn checked_index(self, pos: Pos) -> Result<usize, Error> {
        if self.contains(pos) {
            Ok(self.index(pos))
        } else {
            Err(Error::OutOfBounds { pos, dim: self.dim() })
        }
    }

    /// Fails for the first of a user's positions that is outside the grid.
    #[inline]
    pub fn check(self, positions: &[Pos]) -> Result<(), Error> {
        positions.iter().try_for_each(|&pos| self.checked_index(pos).map(drop))
    }

    /// The position at `index`. An index in the fringe gives a position outside the grid.
    #[inline]
    pub fn pos(self, index: usize) -> Pos {
        let row = self.div_stride(index);
        Pos::new(row, index - row * self.stride()).shifted((-1, -1))
    }

    /// The same as `!contains(pos(index))`, in fewer instructions.
    #[inline]
    pub fn is_fringe(self, index: usize) -> bool {
        self.is_side_fringe(index) || self.is_top_or_bottom_fringe(index)
    }

    /// `index / stride`. With a stride of 5, index 13 times the reciprocal is 2.6, which gives 2.
    #[inline(always)]
    fn div_stride(self, index: usize) -> usize {
        ((index as u128 * u128::from(self.reciprocal)) >> 64) as usize
    }

    /// `(index + 1) % stride < 2`. With a stride of 5 it holds for 4 and 5, which end one row and
    /// start the next.
    #[inline(always)]
    fn is_side_fringe(self, index: usize) -> bool {
        // Wrapping keeps the product's low half, which is about the remainder times `reciprocal`.
        let remainder_over_stride = (index as u64 + 1).wrapping_mul(self.reciprocal);
        remainder_over_stride < 2 * self.reciprocal
    }

    /// One comparison tests both fringe rows, because the top row's indices wrap around to huge
    /// values when the stride is subtracted.
    #[inline(always)]
    fn is_top_or_bottom_fringe(self, index: usize) -> bool {
        index.wrapping_sub(self.stride()) >= self.rows * self.stride()
    }

    /// What moving by `offset` adds to an index.
    #[inline]
    pub fn delta(self, offset: (isize, isize)) -> isize {
        let (down, right) = offset;
        down * self.stride() as isize + right
    }

    /// The indices of one row's cells.
    #[inline]
    pub fn row(self, row: usize) -> Range<usize> {
        let start = self.index(Pos::new(row, 0));
        start..start + self.cols
    }

    /// The indices of the grid's outermost cells, just inside the fringe.
    pub fn border(self) -> impl Iterator<Item = usize> {
        (0..self.rows).flat_map(move |row| {
            // An inner row gives only its first cell and its last.
            let is_inner = row > 0 && row + 1 < self.rows;
            self.row(row).step_by(if is_inner { (self.cols - 1).max(1) } else { 1 })
        })
    }

    /// A cell's number in reading order. Unlike its index, the number does not count the fringe.
    #[inline]
    pub fn number(self, pos: Pos) -> u32 {
        (pos.row * self.cols + pos.col) as u32
    }

    /// Every position, in reading order.
    pub fn positions(self) -> impl Iterator<Item = Pos> + Clone {
        (0..self.rows * self.cols).map(move |nth| Pos::new(nth / self.cols, nth % self.cols))
    }
}
