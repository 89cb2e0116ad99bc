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
    EXPANSIONS_PER_GROWTH, FIRST_LOOK_BACK, LATEST_FIRST_LOOK, LOOK_BACK_SHARE, MOST_SMALL_POCKETS,
    SCANS_PER_BLOCK, SMALL_POCKET, WORK_PER_STEP_MOVE,
};

/// A flood back from some goals, which can pause. Every call must give it the same goals.
pub(crate) struct Pocket {
    stage: Stage,
    /// The work done so far.
    work: usize,
    /// The most cells that a small room around each site of goals would hold. It is `None` once the
    /// flood has reached more than that.
    small_limit: Option<usize>,
    is_complete: bool,
}

enum Stage {
    Blocks(Box<Sweep<StepKernel>>),
    Cells(Fifo<CellLabels<u32>>),
}

/// A pocket's blocks. The pool finds buffers by type, so this wrapper keeps them apart from those
/// of the forward search.
#[derive(Default)]
struct PocketBlocks(Sparse<StepBlock>);

impl Pocket {
    fn new(graph: &Graph<'_>, goals: &[u32]) -> Box<Self> {
        let board = &graph.board;
        let stage = if blocks::fit(board) {
            let kernel = StepKernel::new(&board.moves, None, SCANS_PER_BLOCK);
            let store = std::mem::take(&mut Pooled::<PocketBlocks>::take().0);
            Stage::Blocks(Box::new(Sweep::in_store(kernel, board.layout, flood_from(goals), store)))
        } else {
            Stage::cells(board.layout, goals)
        };
        let rooms = sites(board.layout, goals).len().min(MOST_SMALL_POCKETS);
        let small_limit = Some(SMALL_POCKET * rooms);
        Box::new(Self { stage, work: goals.len(), small_limit, is_complete: false })
    }

    /// The pocket of `goals`, if it holds none of `roots`, and is small or can be completed with
    /// `extra_work`.
    pub fn shutting_out(
        graph: &Graph<'_>,
        roots: &[u32],
        goals: &[u32],
        extra_work: usize,
    ) -> Option<Box<Self>> {
        let mut pocket = Self::new(graph, goals);
        pocket.flood_while_small(graph, goals, usize::MAX);
        pocket.flood(graph, goals, extra_work);
        (!goals.is_empty() && pocket.shuts_out(graph.board.layout, roots)).then_some(pocket)
    }

    /// Floods on for about `work`, which in blocks is rounded up to whole visits. `graph` is the
    /// forward graph. Returns whether the pocket is complete.
    fn flood(&mut self, graph: &Graph<'_>, goals: &[u32], work: usize) -> bool {
        self.flood_reversed(&steps_reversed(graph), goals, work)
    }

    fn flood_reversed(&mut self, reverse: &Graph<'_>, goals: &[u32], mut work: usize) -> bool {
        let progress = match &mut self.stage {
            _ if self.is_complete => Poll::Ready(()),
            Stage::Blocks(sweep) => {
                let visits = work.div_ceil(work_per_visit(&reverse.board));
                work = visits.saturating_mul(work_per_visit(&reverse.board));
                sweep.advance(reverse, flood_from(goals), &OpenGround::NONE, visits).unwrap_or_else(
                    |_| {
                        self.stage = Stage::cells(reverse.board.layout, goals);
                        Poll::Pending
                    },
                )
            }
            Stage::Cells(search) => flood_cells(search, reverse, work),
        };
        self.work = self.work.saturating_add(work);
        self.is_complete = progress.is_ready();
        self.is_complete
    }

    /// Floods until the pocket is complete, or proves not to be small, or has taken about
    /// `most_work` more. For one goal on open ground, that takes one block.
    fn flood_while_small(&mut self, graph: &Graph<'_>, goals: &[u32], most_work: usize) {
        let reverse = &steps_reversed(graph);
        let end = self.work.saturating_add(most_work);
        let mut work = work_per_visit(&graph.board);
        while let Some(limit) = self.small_limit
            && self.work < end
            && !self.flood_reversed(reverse, goals, work.min(end - self.work))
        {
            self.small_limit = (self.cells() <= limit).then_some(limit);
            work = work.saturating_mul(2);
        }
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
    fn shuts_out(&self, layout: Layout, roots: &[u32]) -> bool {
        self.is_complete
            && !roots.iter().any(|&root| self.contains(layout, layout.pos(root as usize)))
    }
}

impl Stage {
    fn cells(layout: Layout, goals: &[u32]) -> Self {
        Self::Cells(Fifo::new(CellLabels::new(layout), goals.to_vec()))
    }
}

/// Expands up to `cells` cells. If memory runs out, the flood stays incomplete and so proves
/// nothing.
fn flood_cells(
    search: &mut Fifo<CellLabels<u32>>,
    graph: &Graph<'_>,
    mut cells: usize,
) -> Poll<()> {
    while cells > 0 && search.visited.grow_early().is_some() {
        let batch = cells.min(EXPANSIONS_PER_GROWTH);
        let Ok(progress) = search.advance(&mut Unweighted(graph), |_, _| false, u32::MAX, batch);
        if progress.is_ready() {
            return progress;
        }
        cells -= batch;
    }
    Poll::Pending
}

/// One goal from each block that has any. So the cells of one room make only a few *sites*. The
/// list ends once it is longer than [`MOST_SMALL_POCKETS`].
fn sites(layout: Layout, goals: &[u32]) -> Vec<Pos> {
    let block = |pos: Pos| (pos.row / BLOCK, pos.col / BLOCK);
    let mut sites = Vec::new();
    for pos in goals.iter().map(|&goal| layout.pos(goal as usize)) {
        if sites.len() > MOST_SMALL_POCKETS {
            break;
        } else if sites.iter().all(|&site| block(site) != block(pos)) {
            sites.push(pos);
        }
    }
    sites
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
    /// The most work in one look.
    pub longest_look: usize,
    /// The goals' [`sites`]. It is empty until a look is first considered.
    sites: Vec<Pos>,
    pocket: Option<Box<Pocket>>,
    is_shut_out: bool,
}

impl Lookout {
    #[inline]
    pub fn new(query: Query<'_>) -> Self {
        let looks_back = query.looks_back && query.goals.listed().is_some();
        let next_look = if looks_back { FIRST_LOOK_BACK } else { usize::MAX };
        Self {
            work: 0,
            next_look,
            longest_look: usize::MAX,
            sites: Vec::new(),
            pocket: None,
            is_shut_out: false,
        }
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
        let layout = graph.board.layout;
        if self.pocket.is_none() && self.is_first_look_due(layout, goals, is_near) {
            self.pocket = Some(Pocket::new(graph, goals));
        }
        let Some(pocket) = &mut self.pocket else {
            self.next_look = self.work + (self.work / 2).max(FIRST_LOOK_BACK / 2);
            return false;
        };
        let share = (self.work / LOOK_BACK_SHARE).saturating_sub(pocket.work);
        if pocket.small_limit.is_some() {
            pocket.flood_while_small(graph, goals, self.longest_look);
        } else if share > 0 {
            pocket.flood(graph, goals, share.min(self.longest_look));
        }
        let until_next = if pocket.is_complete {
            self.is_shut_out = pocket.shuts_out(layout, query.roots);
            event!("the goals' pocket is complete, and shuts out the roots: {}", self.is_shut_out);
            usize::MAX
        } else if pocket.small_limit.is_some() {
            // `longest_look` has cut the first look short, so it goes on soon.
            self.longest_look
        } else {
            let between_longest_looks = self.longest_look.saturating_mul(LOOK_BACK_SHARE);
            self.work.max(FIRST_LOOK_BACK / 2).min(between_longest_looks)
        };
        self.next_look = self.work.saturating_add(until_next);
        self.is_shut_out
    }

    /// If the goals have few sites, the first look waits until the search has come near one, since
    /// until then nothing suggests that they are shut in. If they have many, it waits until the
    /// pocket's share of the work pays for adding every goal to the flood.
    fn is_first_look_due(&mut self, layout: Layout, goals: &[u32], is_near: IsNear<'_>) -> bool {
        if self.sites.is_empty() {
            self.sites = sites(layout, goals);
        }
        if self.sites.len() <= MOST_SMALL_POCKETS {
            self.work >= LATEST_FIRST_LOOK || self.sites.iter().any(|&site| is_near(site))
        } else {
            goals.len() <= self.work / LOOK_BACK_SHARE
        }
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
