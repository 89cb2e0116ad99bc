//! What the [jump search](super::search) knows about each cell, and how an edit mends it.
//!
//! A shortest path turns only at the corners of walls. A cell beside one is a *jump point* for
//! travel that has just passed that wall. Each cell records how far off the next jump point is in
//! each straight direction, so that the search skips everything between.

use crate::rules::{EAST, KING, NORTH, SOUTH, WEST};
use crate::values::Layout;

/// A longer jump is made in several hops.
const MAX_HOP: u32 = 31;

/// For each straight move, the corners that it has just passed. Corners are numbered as the
/// diagonals of [`KING`] are, less 4.
const PASSED: [u32; 4] = [0b1100, 0b0011, 0b1010, 0b0101];

/// For each diagonal, its two straight parts.
pub(super) const PARTS: [[usize; 2]; 4] =
    [[NORTH, WEST], [NORTH, EAST], [SOUTH, WEST], [SOUTH, EAST]];

/// By the move of arrival and the cell's corners, the moves that no other route makes as well:
/// straight on, and around each corner just passed.
const ONWARD: [[u8; 16]; 4] = {
    let (mut onward, mut entry) = ([[0; 16]; 4], 0);
    while entry < 4 * 16 * 4 {
        let (link, corners, corner) = (entry / 64, entry / 4 % 16, entry % 4);
        onward[link][corners] |= 1 << link;
        if (corners & PASSED[link] as usize) >> corner & 1 == 1 {
            let (side, ahead) = if link < 2 { (1, corner ^ 2) } else { (0, corner ^ 1) };
            onward[link][corners] |= 1 << PARTS[corner][side] | 16 << ahead;
        }
        entry += 1;
    }
    onward
};

/// All zeros for a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Cell {
    /// From the lowest: 8 bits of [`ways`](Self::ways), 4 of corners, and 5 for each hop.
    bits: u32,
    /// Numbers the cells that are, or once were, at a corner. For all others it is 0.
    pub id: u32,
}

impl Cell {
    /// A bit for each straight move that leads to a jump point, and each diagonal that is legal.
    #[inline]
    pub fn ways(self) -> u8 {
        self.bits as u8
    }

    /// A bit for each diagonal that is a wall between two open cells.
    #[inline]
    fn corners(self) -> u32 {
        self.bits >> 8 & 15
    }

    #[inline]
    pub fn is_jump_point(self, link: usize) -> bool {
        self.corners() & PASSED[link % 4] != 0
    }

    /// The ways worth trying after arriving by a straight move.
    #[inline]
    pub fn onward(self, link: usize) -> u8 {
        ONWARD[link % 4][self.corners() as usize] & self.ways()
    }

    /// The steps towards the next jump point, or 0 if a wall comes first.
    #[inline]
    pub fn hop(self, link: usize) -> u32 {
        self.bits >> (12 + 5 * link) & MAX_HOP
    }

    /// This cell with its hop worked out from the `next` one that way.
    #[inline]
    fn before(self, is_open: bool, next: Self, link: usize) -> Self {
        let farther = (next.hop(link) + u32::from(next.hop(link) > 0)).min(MAX_HOP);
        let hop = u32::from(is_open) * if next.is_jump_point(link) { 1 } else { farther };
        let kept = self.bits & !(MAX_HOP << (12 + 5 * link) | 1 << link);
        Self { bits: kept | hop << (12 + 5 * link) | u32::from(hop > 0) << link, ..self }
    }

    /// This cell with its diagonals and corners worked out from the 3×3 cells around it.
    #[inline]
    fn among(self, open: [&[bool]; 3]) -> Self {
        let mut bits = self.bits & !0xff0;
        for (corner, (row, col)) in [(0, 0), (0, 2), (2, 0), (2, 2)].into_iter().enumerate() {
            let is_flanked = open[1][1] & open[row][1] & open[1][col];
            bits |= u32::from(is_flanked & open[row][col]) << (4 + corner);
            bits |= u32::from(is_flanked & !open[row][col]) << (8 + corner);
        }
        Self { bits, ..self }
    }
}

#[derive(Clone)]
pub(super) struct Tables {
    pub cells: Vec<Cell>,
    /// One more than the highest id.
    pub ids: u32,
}

impl Tables {
    /// `open` is laid out with a closed fringe.
    pub fn new(layout: Layout, open: &[bool]) -> Self {
        let mut tables = Self { cells: vec![Cell::default(); layout.len()], ids: 1 };
        let stride = layout.stride();
        let inner = stride + 1..layout.len() - stride - 1;
        for index in inner.clone().filter(|&index| open[index]) {
            tables.survey(layout, open, index);
        }
        for index in inner.clone() {
            tables.aim(layout, open, index, NORTH);
            tables.aim(layout, open, index, WEST);
        }
        for index in inner.rev() {
            tables.aim(layout, open, index, SOUTH);
            tables.aim(layout, open, index, EAST);
        }
        tables
    }

    /// Brings the tables up to date after the cell at `index` has opened or closed.
    pub fn mend(&mut self, layout: Layout, open: &[bool], index: usize) {
        self.cells[index].bits = 0;
        let around =
            KING.iter().chain(&[(0, 0)]).map(|&by| index.wrapping_add_signed(layout.delta(by)));
        for near in around.clone().filter(|&near| open[near]) {
            self.survey(layout, open, near);
        }
        for link in 0..4 {
            if open[index] {
                self.aim(layout, open, index, link);
            }
            // Only the cells that look towards a change can change in turn.
            let back = -layout.delta(KING[link]);
            for near in around.clone().filter(|&near| open[near] || near == index) {
                let mut behind = near.wrapping_add_signed(back);
                while open[behind] && self.aim(layout, open, behind, link) {
                    behind = behind.wrapping_add_signed(back);
                }
            }
        }
    }

    #[inline(always)]
    fn survey(&mut self, layout: Layout, open: &[bool], index: usize) {
        let row = |middle: usize| &open[middle - 1..][..3];
        let cell = &mut self.cells[index];
        *cell =
            cell.among([row(index - layout.stride()), row(index), row(index + layout.stride())]);
        let needs_id = (cell.corners() != 0) & (cell.id == 0);
        cell.id += self.ids * u32::from(needs_id);
        self.ids += u32::from(needs_id);
    }

    /// Works out one hop. Returns whether it changed.
    #[inline(always)]
    fn aim(&mut self, layout: Layout, open: &[bool], index: usize, link: usize) -> bool {
        let next = self.cells[index.wrapping_add_signed(layout.delta(KING[link]))];
        let cell = self.cells[index].before(open[index], next, link);
        std::mem::replace(&mut self.cells[index], cell) != cell
    }
}
