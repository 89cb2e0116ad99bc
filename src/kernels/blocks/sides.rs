//! How steps cross from one row or column of a block to the next.
//!
//! A *side* is one of the four straight headings. Steps towards north or south go from row to row,
//! and steps towards west or east go from column to column. A cell's index within such a row or
//! column is its *lane*, since the row or column is held in one vector.

use crate::grid::{BLOCK, Pos};
use crate::moves::{EAST, KING, NORTH, SOUTH, WEST};

/// The last row or column of a block.
pub(crate) const LAST: usize = BLOCK - 1;

/// How a step towards a side changes the lane.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Slant {
    Straight,
    ToLowerLane,
    ToHigherLane,
}

/// The heading of a step towards a side.
#[inline(always)]
pub(crate) const fn heading_towards(side: usize, slant: Slant) -> usize {
    // 4 to 7 are north-west, north-east, south-west and south-east.
    const HEADINGS: [[usize; 3]; 4] = [[NORTH, 4, 5], [SOUTH, 6, 7], [WEST, 4, 6], [EAST, 5, 7]];
    HEADINGS[side][slant as usize]
}

/// Whether steps towards a side go from row to row. Otherwise they go from column to column.
#[inline(always)]
pub(crate) const fn crosses_rows(side: usize) -> bool {
    side == NORTH || side == SOUTH
}

/// The index of the row or column that lies along a side.
#[inline(always)]
pub(crate) const fn border_line(side: usize) -> usize {
    if side == NORTH || side == WEST { 0 } else { LAST }
}

/// The one cell of a block from which a diagonal heading leads into the block diagonally beyond.
#[inline(always)]
pub(crate) const fn diagonal_exit(heading: usize) -> Pos {
    let (down, right) = KING[heading];
    Pos::new(if down > 0 { LAST } else { 0 }, if right > 0 { LAST } else { 0 })
}
