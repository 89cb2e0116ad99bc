//! The block kernel for steps. It holds counts of steps in 16 bits, so that a row or column of a
//! block is one vector.
//!
//! To settle a block, the kernel reads the block's exits, [`scan`]s until nothing changes, and
//! offers distances to the cells just beyond the block. An offer across a side waits in the
//! neighbour's [`PendingSteps`]. Each side is contiguous there, so even a column loads as a single
//! vector, which it cannot in the block itself.
//!
//! [`transpose`] lets the scans run along columns, [`heuristic`] computes keys, and [`budget`]
//! decides when to give up.

mod budget;
mod heuristic;
mod scan;
mod transpose;

use std::ops::Range;

use budget::ScanBudget;
use fearless_simd::{Simd, prelude::*, u16x16};
pub(crate) use heuristic::StepHeuristic;
use scan::{SideSteps, has_exit, relax};

use super::scheduler::{BlockKernel, BlockVisit, TouchedBlocks};
use super::sides::diagonal_exit;
use super::{GaveUp, read_exits};
use crate::grid::{BLOCK, Pos};
use crate::kernels::{StepBlock, UNREACHED_STEPS};
use crate::moves::{KING, Moves, opposite};
use crate::search::{BorderHeuristic, Graph};
use crate::support::with_simd;

/// The diagonal headings, which follow the four straight ones in [`KING`].
const DIAGONAL_HEADINGS: Range<usize> = 4..KING.len();

pub(crate) struct StepKernel {
    /// True for eight ways and hexes, which differ only in their exits.
    has_diagonals: bool,
    /// This heuristic works on whole vectors, so the kernel uses it in place of the scheduler's
    /// [`BorderHeuristic`].
    heuristic: Option<StepHeuristic>,
    budget: ScanBudget,
}

pub(crate) struct PendingSteps {
    /// The fewest steps known for the cells along each side of a block, whether settled or only
    /// offered.
    sides: [SideSteps; 4],
}

impl Default for PendingSteps {
    #[inline]
    fn default() -> Self {
        Self { sides: [[UNREACHED_STEPS; BLOCK]; 4] }
    }
}

impl StepKernel {
    pub fn new(moves: &Moves, heuristic: Option<StepHeuristic>, scans_per_block: usize) -> Self {
        Self {
            has_diagonals: moves.count() > 4,
            heuristic,
            budget: ScanBudget::new(scans_per_block),
        }
    }

    #[inline(always)]
    fn settle_with<S: Simd>(
        &mut self,
        simd: S,
        graph: &Graph<'_>,
        blocks: &mut TouchedBlocks<Self>,
        visit: BlockVisit,
        heuristic: &dyn BorderHeuristic,
    ) -> Result<(), GaveUp> {
        let BlockVisit { slot, key } = visit;
        // Keys saturate in 16 bits, so from here on they would not order the blocks.
        if key >= UNREACHED_STEPS.into() {
            return Err(GaveUp::OutOfRange);
        }
        let origin = blocks.status(slot).origin;
        let is_visited = blocks.status(slot).is_visited;
        let (block, pending) = blocks.get_mut(slot);
        if !is_visited {
            read_exits(graph, origin, &mut block.exits);
        }
        let offers = match self.has_diagonals {
            true => relax::<S, true>(simd, block, &mut pending.sides, &mut self.budget)?,
            false => relax::<S, false>(simd, block, &mut pending.sides, &mut self.budget)?,
        };
        for (side, steps) in offers.into_iter().enumerate() {
            self.offer_side(simd, blocks, slot, side, steps);
        }
        if self.has_diagonals {
            self.offer_diagonals(blocks, slot, origin, heuristic);
        }
        self.budget.check(blocks.store.items.len(), blocks.layout)
    }

    /// Offers `steps` to the cells beyond one side of the block in `slot`.
    #[inline(always)]
    fn offer_side<S: Simd>(
        &self,
        simd: S,
        blocks: &mut TouchedBlocks<Self>,
        slot: usize,
        side: usize,
        steps: u16x16<S>,
    ) {
        // This test also keeps `beyond` on the grid, since no exit crosses the grid's border.
        if steps.simd_eq(UNREACHED_STEPS).all_true() {
            return;
        }
        let (neighbor, first) = blocks.beyond(slot, side);
        let known = &mut blocks.pending_mut(neighbor).sides[opposite(side)];
        let old = u16x16::load_array_ref(simd, known);
        let is_no_better = steps.simd_ge(old);
        if is_no_better.all_true() {
            return;
        }
        steps.min(old).store_array(known);
        let gains = is_no_better.select(u16x16::splat(simd, UNREACHED_STEPS), steps);
        let key = match &self.heuristic {
            Some(heuristic) => heuristic.side_key(simd, first, side, gains),
            None => gains.reduce_min().into(),
        };
        blocks.wake(neighbor, key);
    }

    /// Makes an offer to each of the four blocks that lie diagonally beyond the one in `slot`.
    #[inline(never)]
    fn offer_diagonals(
        &self,
        blocks: &mut TouchedBlocks<Self>,
        slot: usize,
        origin: Pos,
        heuristic: &dyn BorderHeuristic,
    ) {
        for heading in DIAGONAL_HEADINGS {
            let block = &blocks.store.items[slot];
            let Pos { row, col } = diagonal_exit(heading);
            if has_exit(block.exits[row][col], heading) && block.steps[row][col] < UNREACHED_STEPS {
                let head = Pos::new(origin.row + row, origin.col + col).shifted(KING[heading]);
                blocks.offer(self, head, f64::from(block.steps[row][col] + 1), heuristic);
            }
        }
    }
}

impl BlockKernel for StepKernel {
    type Block = StepBlock;
    type Pending = PendingSteps;

    #[inline]
    fn lower(
        &self,
        block: &mut StepBlock,
        _: &mut PendingSteps,
        first: Pos,
        offers: impl Iterator<Item = (usize, f64)>,
        _: &dyn BorderHeuristic,
    ) -> f64 {
        let row = &mut block.steps[first.row % BLOCK];
        // The key uses the least steps and the least gap. They may come from different cells, which
        // can only make the key lower.
        let mut least_steps = UNREACHED_STEPS;
        let mut least_col_gap = usize::MAX;
        for (col, steps) in offers {
            let col = col % BLOCK;
            let steps = steps as u16;
            if steps < row[col] {
                row[col] = steps;
                least_steps = least_steps.min(steps);
                if let Some(heuristic) = &self.heuristic {
                    least_col_gap = least_col_gap.min(heuristic.col_gap(first.col + col));
                }
            }
        }
        match &self.heuristic {
            _ if least_steps == UNREACHED_STEPS => f64::INFINITY,
            Some(heuristic) => heuristic.row_key(first, least_col_gap, least_steps),
            None => least_steps.into(),
        }
    }

    #[inline(never)]
    fn settle(
        &mut self,
        graph: &Graph<'_>,
        blocks: &mut TouchedBlocks<Self>,
        visit: BlockVisit,
        heuristic: &dyn BorderHeuristic,
    ) -> Result<(), GaveUp> {
        with_simd!(simd => self.settle_with(simd, graph, blocks, visit, heuristic))
    }

    /// Counts of steps are whole numbers, and the fraction of a key only breaks ties.
    #[inline]
    fn cutoff(steps: f64, or_equal: bool) -> f64 {
        steps.floor() + f64::from(or_equal)
    }
}
