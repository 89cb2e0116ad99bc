//! What a search by blocks records about each square of 16×16 cells.
//!
//! Both kinds of block are aligned to 32 bytes, the size of a 256-bit vector.

use fearless_simd::{prelude::*, u8x16, u16x16};

use crate::grid::{BLOCK, Exits, Pos, Square};
use crate::search::Parent;
use crate::support::{ones, with_baseline};

/// The steps to a cell that was not reached.
pub(crate) const UNREACHED_STEPS: u16 = u16::MAX;

/// The distances of one block's cells.
pub(crate) trait Block: Copy + 'static {
    /// A block in which no cell has been reached.
    const BLANK: Self;

    /// The distance at `pos`, a position in the grid that lies in this block. Infinity if not
    /// reached.
    fn distance(&self, pos: Pos) -> f64;

    /// A bit for each reached cell in one row. `row` counts from the top of the block.
    #[inline]
    fn reached_in_row(&self, row: usize) -> u16 {
        let is_reached = |col| self.distance(Pos::new(row, col)) < f64::INFINITY;
        (0..BLOCK).fold(0, |bits, col| bits | u16::from(is_reached(col)) << col)
    }
}

/// A block of step counts. It records no parents: a cell's parent is any nearer cell with an exit
/// that leads to it. When a repair rewrites a cell, it clears every exit into that cell except the
/// parent's.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(crate) struct StepBlock {
    pub steps: Square<u16>,
    pub exits: Exits,
}

impl Block for StepBlock {
    const BLANK: Self =
        Self { steps: [[UNREACHED_STEPS; BLOCK]; BLOCK], exits: [[0; BLOCK]; BLOCK] };

    #[inline]
    fn distance(&self, pos: Pos) -> f64 {
        match self.steps[pos.row % BLOCK][pos.col % BLOCK] {
            UNREACHED_STEPS => f64::INFINITY,
            steps => steps.into(),
        }
    }

    #[inline]
    fn reached_in_row(&self, row: usize) -> u16 {
        with_baseline!(simd => {
            !u16x16::load_array_ref(simd, &self.steps[row])
                .simd_eq(UNREACHED_STEPS)
                .to_bitmask() as u16
        })
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(crate) struct CostBlock {
    pub costs: Square<f64>,
    /// Parents are filled in only for a field.
    pub parents: Square<Parent>,
}

impl Block for CostBlock {
    const BLANK: Self =
        Self { costs: [[f64::INFINITY; BLOCK]; BLOCK], parents: [[Parent::UNKNOWN; BLOCK]; BLOCK] };

    #[inline]
    fn distance(&self, pos: Pos) -> f64 {
        self.costs[pos.row % BLOCK][pos.col % BLOCK]
    }
}

impl CostBlock {
    /// Calls `visit` with the row and column of each cell that is within `limit` and has no parent.
    #[inline]
    pub fn for_each_without_parent(&self, limit: f64, mut visit: impl FnMut(usize, usize)) {
        for row in 0..BLOCK {
            for col in ones(0, self.unknown_parents(row).into()) {
                // The remainder avoids a bounds check. Making the limit finite leaves out the
                // unreached cells.
                if self.costs[row][col % BLOCK] <= limit.min(f64::MAX) {
                    visit(row, col);
                }
            }
        }
    }

    /// A bit for each cell of a row whose parent is unknown: `0b101` if they are in columns 0
    /// and 2.
    #[inline(always)]
    pub fn unknown_parents(&self, row: usize) -> u16 {
        let bytes = self.parents[row].map(|parent| parent.0);
        with_baseline!(simd => {
            u8x16::load_array_ref(simd, &bytes).simd_eq(Parent::UNKNOWN.0).to_bitmask() as u16
        })
    }
}
