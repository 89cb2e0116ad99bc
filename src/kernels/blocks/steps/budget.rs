//! Decides when the block kernel for steps should give up.
//!
//! Work is counted in [scans](super::scan). A winding path through a block takes many scans, and a
//! map that is full of winding paths is quicker to flood.

use crate::grid::Layout;
use crate::kernels::blocks::GaveUp;
use crate::tuning::GRID_CELLS_PER_SCAN;

/// The work budget of the step kernel.
pub(super) struct ScanBudget {
    spent: usize,
    /// How many scans a block may take on average.
    per_block: usize,
}

impl ScanBudget {
    pub fn new(per_block: usize) -> Self {
        Self { spent: 0, per_block }
    }

    #[inline(always)]
    pub fn spend(&mut self, scans: usize) {
        self.spent += scans;
    }

    /// Fails if a search that holds this many blocks should give up.
    #[inline(always)]
    pub fn check(&self, block_count: usize, layout: Layout) -> Result<(), GaveUp> {
        let is_slow = self.spent > self.per_block.saturating_mul(block_count);
        let is_worth_a_flood = self.spent > layout.len() / GRID_CELLS_PER_SCAN;
        if is_slow && is_worth_a_flood { Err(GaveUp::Losing) } else { Ok(()) }
    }
}
