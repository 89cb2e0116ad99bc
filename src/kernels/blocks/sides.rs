//! How steps cross from one line of a block to the next.
//!
//! A *side* is one of the four straight headings. Its *lines* are the rows for north and south, and the
//! columns for west and east. A cell's place along its line is its *lane*.

use crate::grid::{BLOCK, Pos};
use crate::moves::{EAST, KING, NORTH, SOUTH, WEST};

/// The last row or column of a block.
pub(crate) const LAST: usize = BLOCK - 1;

/// What a step towards a side does to its lane.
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

/// Whether a side's lines are rows.
#[inline(always)]
pub(crate) const fn crosses_rows(side: usize) -> bool {
    side == NORTH || side == SOUTH
}

/// The line that lies along a side.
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
