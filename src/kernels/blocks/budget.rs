//! Decides when a block kernel for costs should give up.
//!
//! *Work* is counted in the cells that the best-first loop would expand in the same time. Blocks
//! give up when their work would have settled all the reached cells one by one. So on a map that
//! defeats blocks, a search takes at most about twice as long as the best-first loop alone.
//!
//! The `kernels` benchmark has spirals and winding roads that are made to defeat blocks. A search
//! there takes 0.16 to 0.43× as long as the best-first loop alone.

use crate::kernels::CostBlock;
use crate::kernels::blocks::GaveUp;
use crate::kernels::rows::lanes::{Lanes, with_lanes};
use crate::support::Slots;

pub(super) struct WorkBudget {
    spent: usize,
    /// The work that may be done beyond one unit for each cell reached.
    spare_work: usize,
    /// The spare work, plus the cells that had been reached when they were last counted.
    allowance: usize,
}

impl WorkBudget {
    pub fn new(spare_work: usize) -> Self {
        Self { spent: 0, spare_work, allowance: spare_work }
    }

    /// Adds `work`, and gives up if the total nears what the cells reached in `blocks` allow.
    #[inline]
    pub fn spend(&mut self, work: usize, blocks: &Slots<CostBlock>) -> Result<(), GaveUp> {
        self.spent += work;
        if self.spent <= self.allowance {
            return Ok(());
        }
        self.allowance = self.spare_work + reached_cells(blocks);
        // Counting reads every block, so it must be rare. The search goes on only if its work can
        // grow by an eighth before the next count.
        if self.spent + self.spent / 8 > self.allowance { Err(GaveUp::Losing) } else { Ok(()) }
    }
}

fn reached_cells(blocks: &Slots<CostBlock>) -> usize {
    let mut count = 0;
    with_lanes!(lanes => for row in blocks.iter().flat_map(|block| &block.costs) {
        count += lanes.finite(row).count_ones() as usize;
    });
    count
}
