//! Finds out early that no goal can be reached, by searching from the goals' end.
//!
//! The goals' *pocket* is the set of cells from which one of them can be reached. A forward search
//! pauses now and then to *look back*: it floods a little more of that pocket, following steps in
//! reverse. If the pocket is completed and holds no root, there is no path. A forward search alone
//! would cover the whole map to learn that.
//!
//! The first look is long enough to complete a small room. Later looks get one part in
//! [`LOOK_BACK_SHARE`] of the forward work, so a larger room costs that many times its own flood.
//! Goals that a closure picks get no looks.
//!
//! The flood ignores costs and limits, and takes a step with a bad cost to be legal. Its pocket can
//! therefore only be too large, and it reports no errors. It runs in blocks of steps or in the FIFO
//! loop, never in the [kernel that floods the whole grid](mod@super::flood).
//!
//! *Work* is counted in the cells that a search cell by cell would expand in the same time.

use std::task::Poll;

use super::blocks::{self, StepKernel, Sweep};
use super::{Block, StepBlock, StepPlan, UNREACHED_STEPS};
use crate::Error;
use crate::grid::{BLOCK, Layout, Pos, Tiling};
use crate::moves::Board;
use crate::search::{CellLabels, Fifo, Goals, Graph, OpenGround, Query, Unweighted, Visited};
use crate::support::{Pooled, Scratch, Sparse, event};
use crate::tuning::{
    FIRST_LOOK_BACK, LATEST_FIRST_LOOK, LOOK_BACK_SHARE, MOST_SMALL_POCKETS, SCANS_PER_BLOCK,
    SMALL_POCKET, WORK_PER_STEP_MOVE,
};

/// A flood back from some goals, which can pause. Every call must give it the same goals.
pub(crate) struct Pocket {
    stage: Stage,
    /// The work done so far.
    work: usize,
    is_complete: bool,
}

enum Stage {
    Blocks(Sweep<StepKernel>),
    Cells(Fifo<CellLabels<u32>>),
}

/// A pocket's blocks. The pool finds buffers by type, so this wrapper keeps them apart from those
/// of the forward search.
#[derive(Default)]
struct PocketBlocks(Sparse<StepBlock>);

impl Pocket {
    pub fn new(graph: &Graph<'_>, goals: &[u32]) -> Box<Self> {
        let board = &graph.board;
        let stage = if blocks::fit(board) {
            let kernel = StepKernel::new(&board.moves, None, SCANS_PER_BLOCK);
            let store = std::mem::take(&mut Pooled::<PocketBlocks>::take().0);
            Stage::Blocks(Sweep::in_store(kernel, board.layout, flood_from(goals), store))
        } else {
            Stage::cells(board.layout, goals)
        };
        Box::new(Self { stage, work: goals.len(), is_complete: false })
    }

    /// Floods on for about `work`, which in blocks is rounded up to whole visits. `graph` is the
    /// forward graph. Returns whether the pocket is complete.
    pub fn flood(&mut self, graph: &Graph<'_>, goals: &[u32], work: usize) -> bool {
        self.flood_reversed(&steps_reversed(graph), goals, work)
    }

    fn flood_reversed(&mut self, reverse: &Graph<'_>, goals: &[u32], work: usize) -> bool {
        let progress = match &mut self.stage {
            _ if self.is_complete => Poll::Ready(()),
            Stage::Blocks(sweep) => {
                let visits = work.div_ceil(work_per_visit(&reverse.board));
                sweep.advance(reverse, flood_from(goals), &OpenGround::NONE, visits).unwrap_or_else(
                    |_| {
                        self.stage = Stage::cells(reverse.board.layout, goals);
                        Poll::Pending
                    },
                )
            }
            Stage::Cells(search) => {
                let Ok(progress) =
                    search.advance(&mut Unweighted(reverse), |_, _| false, u32::MAX, work);
                progress
            }
        };
        self.work = self.work.saturating_add(work);
        self.is_complete = progress.is_ready();
        self.is_complete
    }

    /// Floods until the pocket is complete, or has more cells than a small room for each goal would
    /// hold. For one goal on open ground, that takes one block. Returns whether the pocket is
    /// complete.
    pub fn flood_if_small(&mut self, graph: &Graph<'_>, goals: &[u32]) -> bool {
        let reverse = &steps_reversed(graph);
        let most_cells = SMALL_POCKET * goals.len().min(MOST_SMALL_POCKETS);
        let mut work = work_per_visit(&graph.board);
        while self.cells() <= most_cells && !self.flood_reversed(reverse, goals, work) {
            work *= 2;
        }
        self.is_complete
    }

    /// How many cells the flood has reached.
    fn cells(&self) -> usize {
        let count = |block: &StepBlock| {
            block
                .steps
                .as_flattened()
                .iter()
                .map(|&steps| u16::from(steps < UNREACHED_STEPS))
                .sum::<u16>()
        };
        match &self.stage {
            Stage::Blocks(sweep) => {
                let is_visited = |&slot: &usize| sweep.blocks.status(slot).is_visited;
                let items = &sweep.blocks.store.items;
                (1..items.len())
                    .filter(is_visited)
                    .map(|slot| usize::from(count(&items[slot])))
                    .sum()
            }
            Stage::Cells(search) => search.reached(),
        }
    }

    /// Whether the flood has reached the cell at `pos`.
    #[inline]
    pub fn contains(&self, layout: Layout, pos: Pos) -> bool {
        match &self.stage {
            Stage::Blocks(sweep) => {
                sweep.blocks.store.get(Tiling::of(layout).index(pos)).distance(pos) < f64::INFINITY
            }
            Stage::Cells(search) => search.visited.contains(layout.index(pos) as u32),
        }
    }

    /// Whether the pocket is complete, and holds none of `roots`.
    pub fn shuts_out(&self, layout: Layout, roots: &[u32]) -> bool {
        self.is_complete
            && !roots.iter().any(|&root| self.contains(layout, layout.pos(root as usize)))
    }
}

impl Stage {
    fn cells(layout: Layout, goals: &[u32]) -> Self {
        Self::Cells(Fifo::new(CellLabels::new(layout), goals.to_vec()))
    }
}

/// The work of one visit to a block of steps.
#[inline]
pub(crate) fn work_per_visit(board: &Board) -> usize {
    WORK_PER_STEP_MOVE * board.moves.count()
}

fn flood_from(goals: &[u32]) -> Query<'_> {
    Query::field(goals, u32::MAX.into())
}

/// Whether any path leads from a source to a goal, at whatever cost. A step with a bad cost counts
/// as legal. The search starts from the goals if `is_backward` is set.
pub(crate) fn are_joined(
    graph: &Graph<'_>,
    sources: &[u32],
    goals: &[u32],
    is_backward: bool,
) -> Result<bool, Error> {
    let reverse = steps_reversed(graph);
    let (graph, roots, ends) =
        if is_backward { (reverse, goals, sources) } else { (reverse.reversed(), sources, goals) };
    let query = Query::path(roots, Goals::Listed(ends), u32::MAX.into());
    Ok(StepPlan::new().run(&graph, query)?.into_path().is_some())
}

/// The graph with every edge reversed, in which every step costs 1.
fn steps_reversed<'a>(graph: &Graph<'a>) -> Graph<'a> {
    let mut reverse = graph.reversed();
    reverse.count_steps();
    reverse.set_min_cost(0.0);
    reverse
}

impl Drop for Pocket {
    fn drop(&mut self) {
        if let Stage::Blocks(sweep) = &mut self.stage {
            Pooled::<PocketBlocks>::take().0 = std::mem::take(&mut sweep.blocks.store);
        }
    }
}

impl Scratch for PocketBlocks {
    fn wipe(&mut self) {
        self.0.wipe();
    }

    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }
}

/// Says whether the forward search has come near the goal at this position.
pub(crate) type IsNear<'a> = &'a dyn Fn(Pos) -> bool;

/// Decides when a forward search looks back from its goals, and for how long.
pub(crate) struct Lookout {
    /// The forward search's work so far.
    work: usize,
    /// The value of `work` at which the next look is due, or `usize::MAX` if there will be none.
    next_look: usize,
    /// The most work in one look. It does not bound the first look's [`Pocket::flood_if_small`].
    pub longest_look: usize,
    pocket: Option<Box<Pocket>>,
    is_shut_out: bool,
}

impl Lookout {
    #[inline]
    pub fn new(query: Query<'_>) -> Self {
        let looks_back = query.looks_back && query.goals.listed().is_some();
        let next_look = if looks_back { FIRST_LOOK_BACK } else { usize::MAX };
        Self { work: 0, next_look, longest_look: usize::MAX, pocket: None, is_shut_out: false }
    }

    /// The work that the forward search may do before it must [report](Self::after) again. It is at
    /// least 1.
    #[inline]
    pub fn allowance(&self) -> usize {
        self.next_look.saturating_sub(self.work).max(1)
    }

    /// Records some forward work, and looks back if that is due. Returns true if there is no path.
    #[inline]
    pub fn after(
        &mut self,
        work: usize,
        graph: &Graph<'_>,
        query: Query<'_>,
        is_near: IsNear<'_>,
    ) -> bool {
        self.work = self.work.saturating_add(work);
        self.work >= self.next_look && self.look(graph, query, is_near)
    }

    /// Looks back now, unless looks have stopped or it is too early for the first. Then sets when
    /// the next look is due. Returns true if there is no path.
    #[inline(never)]
    pub fn look(&mut self, graph: &Graph<'_>, query: Query<'_>, is_near: IsNear<'_>) -> bool {
        let Some(goals) = query.goals.listed().filter(|_| self.next_look < usize::MAX) else {
            return self.is_shut_out;
        };
        let share = self.work / LOOK_BACK_SHARE;
        // With few goals, the first look waits until the search has come near one, since until then
        // nothing suggests that they are shut in. With many, it waits until `share` pays for adding
        // them all to the flood.
        let is_due = || match goals.len() {
            ..=MOST_SMALL_POCKETS => {
                self.work >= LATEST_FIRST_LOOK
                    || goals.iter().any(|&goal| is_near(graph.board.layout.pos(goal as usize)))
            }
            count => count <= share,
        };
        if self.pocket.is_none() && is_due() {
            self.pocket.insert(Pocket::new(graph, goals)).flood_if_small(graph, goals);
        }
        let until_next = if self.pocket.is_some() { self.work } else { self.work / 2 };
        let until_next = until_next
            .max(FIRST_LOOK_BACK / 2)
            .min(self.longest_look.saturating_mul(LOOK_BACK_SHARE));
        self.next_look = self.work.saturating_add(until_next);
        if let Some(pocket) = &mut self.pocket {
            let work = share.saturating_sub(pocket.work).min(self.longest_look);
            if pocket.is_complete || work > 0 && pocket.flood(graph, goals, work) {
                self.is_shut_out = pocket.shuts_out(graph.board.layout, query.roots);
                self.next_look = usize::MAX;
                event!(
                    "the goals' pocket is complete, and shuts out the roots: {}",
                    self.is_shut_out
                );
            }
        }
        self.is_shut_out
    }

    /// Stops looking back, since a goal has been reached.
    #[inline]
    pub fn stop(&mut self) {
        self.next_look = usize::MAX;
    }

    /// Estimates whether the pocket is smaller than the `cells_reached` by a forward search that
    /// found no path. Each call floods for about `work`. The answer is true once the pocket is
    /// complete, and false once the flood has done the work that `cells_reached` cells would take.
    pub fn is_pocket_smaller(
        &mut self,
        graph: &Graph<'_>,
        goals: &[u32],
        cells_reached: usize,
        work: usize,
    ) -> Poll<bool> {
        let pocket = self.pocket.get_or_insert_with(|| Pocket::new(graph, goals));
        let as_large = match pocket.stage {
            Stage::Blocks(_) => cells_reached / (BLOCK * BLOCK) * work_per_visit(&graph.board),
            Stage::Cells(_) => cells_reached,
        };
        let left = as_large.saturating_sub(pocket.work);
        if pocket.is_complete || left > 0 && pocket.flood(graph, goals, work.clamp(1, left)) {
            Poll::Ready(true)
        } else if left == 0 {
            Poll::Ready(false)
        } else {
            Poll::Pending
        }
    }

    /// The pocket, if it has shown that there is no path.
    #[inline]
    pub fn into_proof(self) -> Option<Box<Pocket>> {
        self.pocket.filter(|_| self.is_shut_out)
    }
}
