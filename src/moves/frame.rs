//! A board's geometry, in integer coordinates in which a straight line has a constant slope.
//!
//! On squares the coordinates are the row and the column. On hexes every other row (or column) is
//! shifted by half a cell, so the coordinate in the direction of that shift counts half cells. Axis
//! 0 points down, and axis 1 across.

use super::{Hex, Moves};
use crate::grid::{Layout, Pos};

/// Coordinates down and across. On hexes, the coordinate in the direction of the shift counts half
/// cells.
pub(crate) type Coords = [i64; 2];

/// The facts about a board that are needed to measure distances on it. The default is squares that
/// do not wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Frame {
    pub hex: Option<Hex>,
    /// The number of rows, and of columns, after which the board repeats. `None` on an axis that
    /// does not wrap.
    pub wrap: [Option<u32>; 2],
}

impl Frame {
    pub fn new(layout: Layout, moves: &Moves) -> Self {
        let rows = moves.wraps_rows().then_some(layout.rows as u32);
        let cols = moves.wraps_cols().then_some(layout.cols as u32);
        Self { hex: moves.hex_layout(), wrap: [rows, cols] }
    }

    /// The axis that counts half cells: 1 if rows are shifted, and 0 if columns are.
    #[inline]
    fn doubled_axis(&self) -> Option<usize> {
        self.hex.map(|hex| usize::from(hex.staggers_rows()))
    }

    #[inline]
    pub fn coords(&self, pos: Pos) -> Coords {
        // A position above or left of the grid has wrapped around, and reading it as `isize` makes
        // it negative.
        let (down, right) = Pos::new(0, 0).offset_to(pos);
        let mut point = [down as i64, right as i64];
        if let Some((hex, axis)) = self.hex.zip(self.doubled_axis()) {
            point[axis] = 2 * point[axis] + i64::from(hex.is_shifted(pos));
        }
        point
    }

    /// The least and the greatest coordinates of the cells in the rectangle with these corners.
    pub fn bounds(&self, top_left: Pos, bottom_right: Pos) -> [Coords; 2] {
        let mut low = self.coords(top_left);
        let mut high = self.coords(bottom_right);
        // The rectangle may have both shifted and unshifted rows (or columns).
        if let Some(axis) = self.doubled_axis().filter(|_| top_left != bottom_right) {
            low[axis] &= !1;
            high[axis] |= 1;
        }
        [low, high]
    }

    /// The distance along `axis` after which the board repeats, if it wraps on that axis.
    #[inline]
    pub fn period(&self, axis: usize) -> Option<i64> {
        let units_per_cell = if self.doubled_axis() == Some(axis) { 2 } else { 1 };
        self.wrap[axis].map(|size| i64::from(size) * units_per_cell)
    }

    /// The vector from one cell to another. On a board that wraps, it goes the shorter way round.
    pub fn displacement(&self, from: Pos, to: Pos) -> Coords {
        let from = self.coords(from);
        let to = self.coords(to);
        [0, 1].map(|axis| {
            let plain = to[axis] - from[axis];
            self.period(axis).map_or(plain, |size| (plain + size / 2).rem_euclid(size) - size / 2)
        })
    }

    /// The squares of the vertical and horizontal distances between two cells, the shorter way
    /// round. The distances are in cells, or on hexes in half cells.
    pub fn squared_gaps(&self, from: Pos, to: Pos) -> [u64; 2] {
        let gaps = self.displacement(from, to);
        [0, 1].map(|axis| self.squared(axis, gaps[axis].unsigned_abs()))
    }

    /// A lower bound on [`squared_gaps`](Self::squared_gaps) for two cells that are `count` rows
    /// apart (axis 0) or `count` columns apart (axis 1).
    pub fn least_squared_gaps(&self, axis: usize, count: usize) -> [u64; 2] {
        let count = count as u64;
        // One of the two hexes may be shifted towards the other.
        let is_doubled = self.doubled_axis() == Some(axis);
        let gap = if is_doubled { (2 * count).saturating_sub(1) } else { count };
        let mut gaps = [0; 2];
        gaps[axis] = self.squared(axis, gap);
        gaps
    }

    fn squared(&self, axis: usize, gap: u64) -> u64 {
        // The staggered rows (or columns) of hexes are √3 half cells apart.
        gap.pow(2) * if self.doubled_axis() == Some(1 - axis) { 3 } else { 1 }
    }
}
