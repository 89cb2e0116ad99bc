//! Offsets, and the numbers of the eight moves to adjacent cells.
//!
//! ```text
//! 4 0 5
//! 2 . 3
//! 6 1 7
//! ```

/// Rows down and columns right.
pub(crate) type Offset = (isize, isize);

/// The moves to adjacent cells, which are a chess king's, indexed by direction. Straight ones come
/// first, so that ties favour them.
pub(crate) const KING: [Offset; 8] =
    [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)];
pub(crate) const NORTH: usize = 0;
pub(crate) const SOUTH: usize = 1;
pub(crate) const WEST: usize = 2;
pub(crate) const EAST: usize = 3;
pub(crate) const SOUTH_WEST: usize = 6;
pub(crate) const SOUTH_EAST: usize = 7;

/// The direction in [`KING`] that undoes another: it swaps 0 with 1, 2 with 3, 4 with 7, and 5
/// with 6.
#[inline(always)]
pub(crate) const fn opposite(direction: usize) -> usize {
    direction ^ if direction < 4 { 0b01 } else { 0b11 }
}
