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

    /// This open cell with new diagonals and corners, and the next of `ids` if it needs one.
    #[inline]
    fn shaped(self, shape: u8, ids: &mut u32) -> Self {
        let needs_id = u32::from((shape >= 16) & (self.id == 0));
        let id = self.id + *ids * needs_id;
        *ids += needs_id;
        Self { bits: self.bits & !0xff0 | u32::from(shape) << 4, id }
    }

    /// This open cell with its hop worked out from the `next` one that way.
    #[inline]
    fn before(self, next: Self, link: usize) -> Self {
        let farther = (next.hop(link) + u32::from(next.hop(link) > 0)).min(MAX_HOP);
        let hop = if next.is_jump_point(link) { 1 } else { farther };
        let kept = self.bits & !(MAX_HOP << (12 + 5 * link) | 1 << link);
        Self { bits: kept | hop << (12 + 5 * link) | u32::from(hop > 0) << link, ..self }
    }
}

/// Fills `shapes` with the diagonals and corners of the open cells from index `first` on.
fn read_shapes(layout: Layout, open: &[bool], first: usize, shapes: &mut [u8]) {
    let count = shapes.len();
    let cells = |by| &open[first.wrapping_add_signed(layout.delta(by))..][..count];
    shapes.fill(0);
    for (corner, &(down, right)) in KING[4..].iter().enumerate() {
        let (vertical, level, across) = (cells((down, 0)), cells((0, right)), cells((down, right)));
        let (is_legal, is_corner) = (1 << corner, 16 << corner);
        for at in 0..count {
            let bit = if across[at] { is_legal } else { is_corner };
            shapes[at] |= if vertical[at] & level[at] { bit } else { 0 };
        }
    }
}

#[derive(Clone)]
pub(super) struct Tables {
    pub cells: Vec<Cell>,
    /// One more than the highest id.
    pub ids: u32,
    /// How many cells are at a corner.
    pub corners: u32,
}

impl Tables {
    /// `open` is laid out with a closed fringe.
    pub fn new(layout: Layout, open: &[bool]) -> Self {
        let mut tables = Self { cells: vec![Cell::default(); layout.len()], ids: 1, corners: 0 };
        let (mut shapes, stride) = (vec![0; layout.cols], layout.stride());
        for row in (0..layout.rows).map(|row| layout.row(row)) {
            read_shapes(layout, open, row.start, &mut shapes);
            let (above, cells) = tables.cells[row.start - stride..row.end].split_at_mut(stride);
            let mut west = Cell::default();
            for ((cell, &north), (&is_open, &shape)) in
                cells.iter_mut().zip(&*above).zip(open[row].iter().zip(&shapes))
            {
                if is_open {
                    *cell = Cell::default()
                        .shaped(shape, &mut tables.ids)
                        .before(north, NORTH)
                        .before(west, WEST);
                }
                west = *cell;
            }
        }
        for row in (0..layout.rows).rev().map(|row| layout.row(row)) {
            let (cells, below) = tables.cells[row.start..row.end + stride].split_at_mut(stride);
            let mut east = Cell::default();
            for ((cell, &south), &is_open) in cells.iter_mut().zip(&*below).zip(&open[row]).rev() {
                if is_open {
                    *cell = cell.before(south, SOUTH).before(east, EAST);
                }
                east = *cell;
            }
        }
        tables.corners = tables.ids - 1;
        tables
    }

    /// Brings the tables up to date after the cell at `index` has opened or closed.
    pub fn mend(&mut self, layout: Layout, open: &[bool], index: usize) {
        self.corners -= u32::from(self.cells[index].corners() != 0);
        self.cells[index].bits = 0;
        let around =
            KING.iter().chain(&[(0, 0)]).map(|&by| index.wrapping_add_signed(layout.delta(by)));
        for near in around.clone().filter(|&near| open[near]) {
            let (old, mut shape) = (self.cells[near], [0]);
            read_shapes(layout, open, near, &mut shape);
            self.cells[near] = old.shaped(shape[0], &mut self.ids);
            self.corners += u32::from(self.cells[near].corners() != 0);
            self.corners -= u32::from(old.corners() != 0);
        }
        for (link, &ahead) in KING[..4].iter().enumerate() {
            if open[index] {
                self.aim(layout, index, link);
            }
            // Only the cells that look towards a change can change in turn.
            let back = -layout.delta(ahead);
            for near in around.clone().filter(|&near| open[near] || near == index) {
                let mut behind = near.wrapping_add_signed(back);
                while open[behind] && self.aim(layout, behind, link) {
                    behind = behind.wrapping_add_signed(back);
                }
            }
        }
    }

    /// Works out one hop of an open cell. Returns whether it changed.
    #[inline]
    fn aim(&mut self, layout: Layout, index: usize, link: usize) -> bool {
        let next = self.cells[index.wrapping_add_signed(layout.delta(KING[link]))];
        let cell = self.cells[index].before(next, link);
        std::mem::replace(&mut self.cells[index], cell) != cell
    }
}
