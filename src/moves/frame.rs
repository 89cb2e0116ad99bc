//! A board's geometry, in whole-number coordinates where a straight line has a constant slope.
//!
//! On squares these are the row and the column. On hexes every other line is shifted by half a cell, so the
//! coordinate along those lines counts half cells. Axis 0 points down, and axis 1 across.

use super::{Hex, Moves};
use crate::grid::{Layout, Pos};

/// Coordinates down and across. Along a hex board's shifted lines they count half cells.
pub(crate) type Coords = [i64; 2];

/// What it takes to measure between cells. The default is squares that do not wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Frame {
    pub hex: Option<Hex>,
    /// After how many rows, and how many columns, the board repeats.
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
        // A position above or left of the grid has wrapped around, and only an `isize` unwraps it.
        let (down, right) = Pos::new(0, 0).offset_to(pos);
        let mut point = [down as i64, right as i64];
        if let Some((hex, axis)) = self.hex.zip(self.doubled_axis()) {
            point[axis] = 2 * point[axis] + i64::from(hex.is_shifted(pos));
        }
        point
    }

    /// The least and the greatest coordinates of the cells from one corner to another.
    pub fn bounds(&self, top_left: Pos, bottom_right: Pos) -> [Coords; 2] {
        let mut low = self.coords(top_left);
        let mut high = self.coords(bottom_right);
        // Some lines between the corners may be shifted, and some not.
        if let Some(axis) = self.doubled_axis().filter(|_| top_left != bottom_right) {
            low[axis] &= !1;
            high[axis] |= 1;
        }
        [low, high]
    }

    /// After how far along `axis` the board repeats.
    #[inline]
    pub fn period(&self, axis: usize) -> Option<i64> {
        let units_per_cell = if self.doubled_axis() == Some(axis) { 2 } else { 1 };
        self.wrap[axis].map(|size| i64::from(size) * units_per_cell)
    }

    /// From one cell to another, the shorter way round.
    pub fn displacement(&self, from: Pos, to: Pos) -> Coords {
        let from = self.coords(from);
        let to = self.coords(to);
        [0, 1].map(|axis| {
            let plain = to[axis] - from[axis];
            self.period(axis).map_or(plain, |size| (plain + size / 2).rem_euclid(size) - size / 2)
        })
    }

    /// The squares of the distances down and across between two cells, the shorter way round. They count
    /// cells, or on hexes half cells.
    pub fn squared_gaps(&self, from: Pos, to: Pos) -> [u64; 2] {
        let gaps = self.displacement(from, to);
        [0, 1].map(|axis| self.squared(axis, gaps[axis].unsigned_abs()))
    }

    /// The least squared gaps between two cells that are `count` rows apart for axis 0, or columns for axis 1.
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
        // Lines of hexes are √3 half cells apart.
        gap.pow(2) * if self.doubled_axis() == Some(1 - axis) { 3 } else { 1 }
    }
}
