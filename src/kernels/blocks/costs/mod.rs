//! The block kernel for costs that scans a block in place. The other is in
//! [`patches`](super::patches).
//!
//! To settle a block it loads its [`weights`], [`scan`]s until nothing changes, and offers the
//! [`outflow`] to its neighbours. In a field it also names [`parents`].

mod outflow;
mod parents;
mod plateaus;
mod scan;
pub(crate) mod solver;
pub(crate) mod weights;

pub(crate) use plateaus::cross_wide_plateaus;
use scan::Changes;
use solver::{Solver, Workspace};
use weights::BlockId;

use super::budget::WorkBudget;
use super::scheduler::{BlockKernel, BlockVisit, TouchedBlocks};
use super::sides::diagonal_exit;
use super::{GaveUp, Sweep};
use crate::grid::{BLOCK, Pos};
use crate::kernels::CostBlock;
use crate::moves::{EAST, KING};
use crate::rules::{greatest_key, slack};
use crate::search::{BorderHeuristic, Graph, Output, Parent, Query};
use crate::support::{Pooled, Sparse};
use crate::tuning::{WORK_PER_TRANSPOSE, WORK_PER_VISIT};

#[derive(Clone, Copy, Debug)]
pub(crate) struct CostSettings {
    /// The [work](super::budget) that blocks may do beyond one unit for each cell that they reach.
    pub spare_work: usize,
    /// The size of the cache of blocks' weights.
    pub cache_bytes: usize,
    /// False if the grid may be edited while the search is paused.
    pub is_grid_fixed: bool,
    /// Whether the [patch kernel](super::patches) should search a graph that suits both kernels.
    /// The second argument is true if the search is for a field.
    pub prefers_patches: fn(&Graph<'_>, bool) -> bool,
    /// Chooses the form of the weights.
    pub solver: fn(&Graph<'_>, Self) -> Box<dyn Solver>,
}

pub(crate) struct CostKernel {
    solver: Box<dyn Solver>,
    workspace: Pooled<Workspace>,
    budget: WorkBudget,
    /// Whether to check that each block ends up settled, which holds only while the grid stays as
    /// it is.
    #[cfg(test)]
    is_grid_fixed: bool,
    /// Whether the kernel names parents. It is cheaper to trace a single path by asking the rule.
    is_field: bool,
    /// 1 to ignore gains within the [`slack`], or 0 to follow up every gain.
    slack_factor: f64,
}

#[derive(Default)]
pub(crate) struct PendingCosts {
    /// The cells that have gained since the block was last settled.
    gained: Changes,
    /// Whether the block has been settled since its parents were last named.
    needs_parents: bool,
}

impl CostKernel {
    pub fn new(graph: &Graph<'_>, settings: CostSettings, query: Query<'_>) -> Self {
        Self {
            solver: (settings.solver)(graph, settings),
            workspace: Pooled::take(),
            budget: WorkBudget::new(settings.spare_work),
            #[cfg(test)]
            is_grid_fixed: settings.is_grid_fixed,
            is_field: query.output == Output::Tree,
            slack_factor: if query.is_canonical { 0.0 } else { 1.0 },
        }
    }

    /// Makes the block in `slot` the solver's current one, and returns the work of loading it.
    fn load(
        &mut self,
        graph: &Graph<'_>,
        blocks: &TouchedBlocks<Self>,
        slot: usize,
    ) -> Result<usize, GaveUp> {
        let status = blocks.status(slot);
        self.solver.load(graph, BlockId { slot, origin: status.origin, is_new: !status.is_visited })
    }

    /// Names the parents inside a block, if it has been settled since they were last named. A block
    /// may be settled again, so this is put off until its weights are about to be evicted, or the
    /// search ends.
    fn name_parents(&mut self, graph: &Graph<'_>, blocks: &mut TouchedBlocks<Self>, slot: usize) {
        if blocks.get_mut(slot).1.needs_parents && self.load(graph, blocks, slot).is_ok() {
            let parent_by_heading =
                std::array::from_fn(|heading| Parent(graph.board.orient(heading) as u8));
            let (block, pending) = blocks.get_mut(slot);
            block.parents = self.solver.parents(&block.costs, parent_by_heading);
            pending.needs_parents = false;
        }
    }

    /// Offers the outflow of the block in `slot` to all eight of its neighbours.
    fn wake_neighbors(
        &self,
        blocks: &mut TouchedBlocks<Self>,
        slot: usize,
        slack: f64,
        heuristic: &dyn BorderHeuristic,
    ) {
        let outflow = &self.workspace.outflow;
        for woken in outflow.offer_sides(blocks, slot, slack, heuristic).into_iter().flatten() {
            // A field must come back to a block that gains, which is cheapest while its weights are
            // still in the cache.
            if self.is_field && self.solver.keeps_for_now(woken) {
                blocks.mark_urgent(woken);
            }
        }
        let origin = blocks.status(slot).origin;
        // `head` may be off the grid, but then its cost is infinite and `offer` ignores it.
        for (heading, cost) in (4..).zip(outflow.diagonals) {
            let cell = diagonal_exit(heading);
            let head =
                Pos::new(origin.row + cell.row, origin.col + cell.col).shifted(KING[heading]);
            blocks.offer(self, head, cost, heuristic);
        }
    }
}

impl BlockKernel for CostKernel {
    type Block = CostBlock;
    type Pending = PendingCosts;

    #[inline]
    fn lower(
        &self,
        block: &mut CostBlock,
        pending: &mut PendingCosts,
        first: Pos,
        offers: impl Iterator<Item = (usize, f64)>,
        heuristic: &dyn BorderHeuristic,
    ) -> f64 {
        let costs = &mut block.costs[first.row % BLOCK];
        let mut gains = 0;
        for (col, cost) in offers {
            if cost < costs[col] - self.slack_factor * slack(cost) {
                costs[col] = cost;
                gains |= 1 << col;
            }
        }
        if gains == 0 {
            return f64::INFINITY;
        }
        pending.gained.rows |= 1 << (first.row % BLOCK);
        pending.gained.cols |= gains;
        heuristic.least_key(first, KING[EAST], costs, gains)
    }

    fn settle(
        &mut self,
        graph: &Graph<'_>,
        blocks: &mut TouchedBlocks<Self>,
        visit: BlockVisit,
        heuristic: &dyn BorderHeuristic,
    ) -> Result<(), GaveUp> {
        let BlockVisit { slot, key } = visit;
        if self.is_field
            && let Some(evicted) = self.solver.evicted_by(slot)
        {
            self.name_parents(graph, blocks, evicted);
        }
        let reading = self.load(graph, blocks, slot)?;

        // Rounding errors scale with the key. A negative key gets no slack, since it says nothing
        // about costs near 0.
        let slack = self.slack_factor * slack(key.max(0.0));
        let (block, pending) = blocks.get_mut(slot);
        let gained = std::mem::take(&mut pending.gained);
        pending.needs_parents = self.is_field;
        let transposes = self.solver.settle(&mut block.costs, gained, slack, &mut self.workspace);
        #[cfg(test)]
        debug_assert!(!self.is_grid_fixed || self.solver.is_settled(&block.costs, key));

        self.wake_neighbors(blocks, slot, slack, heuristic);
        let work = reading + WORK_PER_VISIT + WORK_PER_TRANSPOSE * transposes;
        self.budget.spend(work, &blocks.store.items)
    }

    /// Keys are rounded sums, so ties need a margin above `cost`. Without ties, a block that could
    /// gain only the slack is not worth settling.
    #[inline]
    fn cutoff(cost: f64, or_equal: bool) -> f64 {
        if or_equal { greatest_key(cost).next_up() } else { cost - slack(cost) }
    }
}

impl Sweep<CostKernel> {
    /// Returns the blocks. For a field, it first names each parent that is in the same block as its
    /// child.
    pub fn into_blocks(self, graph: &Graph<'_>) -> Sparse<CostBlock> {
        let Self { mut kernel, mut blocks, .. } = self;
        if kernel.is_field {
            (0..blocks.store.items.len())
                .for_each(|slot| kernel.name_parents(graph, &mut blocks, slot));
        }
        blocks.store
    }
}
