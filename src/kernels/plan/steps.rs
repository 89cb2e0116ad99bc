//! Chooses the kernel for steps.
//!
//! A search starts in a kernel whose time is proportional to the area that it covers: blocks, after
//! a trial in the FIFO loop if the search may end within a few steps. The flood reads the whole
//! grid, so it takes over only once the search has done about that much work. The choice depends on
//! counts of work, never on time, so every machine finds the same path.

use std::cell::LazyCell;

use crate::Error;
use crate::kernels::blocks::{GaveUp, StepHeuristic, StepKernel, Sweep};
use crate::kernels::{
    Found, Lookout, Store, Tree, UNREACHED_STEPS, blocks, can_flood, entries, flood, parent_step,
    work_per_visit,
};
use crate::moves::Board;
use crate::search::{CellLabels, Fifo, Graph, OpenGround, Output, Query, Until, Unweighted};
use crate::support::event;
use crate::tuning::{
    EXPANSIONS_PER_GROWTH, FLOOD_SHARE, HEURISTIC_BUDGET_FACTOR, NEAR_A_POCKET, SCANS_PER_BLOCK,
    SMALL_GRID, STEP_TRIAL_CELLS, TINY_STEPS,
};

/// How much work each kernel may do before the next takes over. Tests set these fields to force a
/// kernel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepPlan {
    /// The most cells that a trial may expand before the search starts again in blocks.
    pub trial_cells: usize,
    /// The work budget of blocks: the scans that a block may take on average. `None` disables
    /// blocks.
    pub scans_per_block: Option<usize>,
    /// The flood takes over once the FIFO loop has expanded `1 / flood_share` of the grid. `None`
    /// disables the flood.
    pub flood_share: Option<usize>,
}

impl StepPlan {
    pub fn new() -> Self {
        Self {
            trial_cells: STEP_TRIAL_CELLS,
            scans_per_block: Some(SCANS_PER_BLOCK),
            flood_share: Some(FLOOD_SHARE),
        }
    }

    /// Tries a short trial, blocks, the FIFO loop and the flood in turn. Each starts afresh.
    pub fn run(self, graph: &Graph<'_>, query: Query<'_>) -> Result<Found, Error> {
        let board = &graph.board;
        let share = self.flood_share.filter(|_| can_flood(board));
        let mut cells_before_flood = share.map(|share| board.layout.len() / share);
        if self.scans_per_block.is_some() && blocks::fit(board) {
            if may_be_tiny(board, query)
                && let Some(found) = Self::run_within(graph, query, self.trial_cells)?
            {
                return Ok(found);
            }
            cells_before_flood = match self.run_in_blocks(graph, query) {
                Ok(found) => return Ok(found),
                Err(GaveUp::OutOfMemory) => return Err(board.layout.too_large()),
                // Blocks were too slow, so the map is cramped here. A small grid is flooded at
                // once. On a large grid the FIFO loop runs first, since the search may cover only a
                // small part of it.
                Err(GaveUp::Losing) => {
                    share.map(|share| board.layout.len().saturating_sub(SMALL_GRID) / share)
                }
                Err(GaveUp::OutOfRange | GaveUp::Unsuited) => cells_before_flood,
            };
        }
        if let Some(found) =
            Self::run_within(graph, query, cells_before_flood.unwrap_or(usize::MAX))?
        {
            return Ok(found);
        }
        // The flood of the whole grid cannot pause to look back, so look for a small room first.
        let mut lookout = Lookout::new(query);
        if lookout.look(graph, query, &|_| true) {
            let no_labels = CellLabels::new(board.layout);
            let found = Found::in_labels(board, query, no_labels, Store::StepLabels, Vec::new());
            return Ok(found.with_proof_from(lookout));
        }
        run_flood(graph, query)
    }

    /// Searches by blocks alone. Gives up at once if the plan disables blocks, or if they do not
    /// fit the board.
    pub fn run_in_blocks(self, graph: &Graph<'_>, query: Query<'_>) -> Result<Found, GaveUp> {
        let Some(scans_per_block) = self.scans_per_block.filter(|_| blocks::fit(&graph.board))
        else {
            return Err(GaveUp::Unsuited);
        };
        event!("steps: searching in blocks");
        run_sweep(graph, query, scans_per_block)
            .inspect_err(|reason| event!("steps: blocks gave up: {reason:?}"))
    }

    /// Searches cell by cell. Returns `None` if that takes more than `budget` cells.
    pub fn run_within(
        graph: &Graph<'_>,
        query: Query<'_>,
        mut budget: usize,
    ) -> Result<Option<Found>, Error> {
        if query.roots.len() > budget {
            return Ok(None);
        }
        event!("steps: searching cell by cell, for up to {budget} cells");
        let mut search = Fifo::new(CellLabels::new(graph.board.layout), query.roots.to_vec());
        let is_goal = |node| query.until != Until::Exhausted && query.goals.contains(node);
        let limit = query.limit as u32;
        let mut lookout = Lookout::new(query);
        loop {
            let cells = budget.min(EXPANSIONS_PER_GROWTH).min(lookout.allowance());
            search.visited.grow_early().ok_or_else(|| graph.board.layout.too_large())?;
            let Ok(progress) =
                search.advance(&mut Unweighted(graph), |_, node| is_goal(node), limit, cells);
            if progress.is_ready() || lookout.after(cells, graph, query, &|_| true) {
                break;
            }
            budget -= cells;
            if budget == 0 {
                return Ok(None);
            }
        }
        search.front.retain(|&node| is_goal(node));
        let found =
            Found::in_labels(&graph.board, query, search.visited, Store::StepLabels, search.front);
        Ok(Some(found.with_proof_from(lookout)))
    }
}

/// Whether a search may end within a few steps, and so is worth a trial cell by cell.
fn may_be_tiny(board: &Board, query: Query<'_>) -> bool {
    let is_near = |root: u32, goal: u32| {
        let root = board.layout.pos(root as usize);
        let goal = board.layout.pos(goal as usize);
        root.row.abs_diff(goal.row).max(root.col.abs_diff(goal.col)) <= TINY_STEPS
    };
    match (query.roots, query.goals.listed()) {
        _ if query.limit <= TINY_STEPS as f64 => true,
        ([], _) => true,
        // A closure may pick a goal anywhere.
        (_, None) => true,
        (&[root], Some(goals)) => goals.iter().any(|&goal| is_near(root, goal)),
        _ => false,
    }
}

#[inline(never)]
fn run_sweep(graph: &Graph<'_>, query: Query<'_>, scans_per_block: usize) -> Result<Found, GaveUp> {
    let board = &graph.board;
    let heuristic = heuristic_for(graph, query);
    let factor = if heuristic.is_some() { HEURISTIC_BUDGET_FACTOR } else { 1 };
    let kernel = StepKernel::new(&board.moves, heuristic, scans_per_block.saturating_mul(factor));
    // The kernel has its own heuristic, so the scheduler needs none.
    let mut sweep = Sweep::new(kernel, board.layout, query);
    let mut lookout = Lookout::new(query);
    loop {
        let visits = lookout.allowance().div_ceil(work_per_visit(board));
        if sweep.advance(graph, query, &OpenGround::NONE, visits)?.is_ready() {
            break;
        } else if sweep.limit < query.limit {
            lookout.stop();
        } else if lookout.after(
            visits.saturating_mul(work_per_visit(board)),
            graph,
            query,
            &|goal| sweep.has_come_near(goal, NEAR_A_POCKET),
        ) {
            break;
        }
    }

    let goals = sweep.goals();
    let heads = if query.output == Output::Path { Vec::new() } else { sweep.heads().collect() };
    // The limit must leave out the cells that were not reached.
    let limit = (sweep.limit as u16).min(UNREACHED_STEPS - 1);
    let store = Store::StepBlocks { blocks: sweep.blocks.store, limit };
    Ok(finish(graph, store, heads, goals).with_proof_from(lookout))
}

/// There is a heuristic only for a path to a single goal.
fn heuristic_for(graph: &Graph<'_>, query: Query<'_>) -> Option<StepHeuristic> {
    let board = &graph.board;
    let Some(goals @ &[goal]) = query.goals.listed().filter(|_| query.until == Until::OneGoal)
    else {
        return None;
    };
    let goal = board.layout.pos(goal as usize);
    if graph.links().is_empty() {
        return Some(StepHeuristic::new(board, goal, u16::MAX));
    }
    let unit_steps = Board { moves: board.moves.unit_lengths(), ..*board };
    // The link itself is one step. The cast rounds down, and saturates.
    let ceiling = (1.0 + OpenGround::new(&unit_steps, goals, 1.0).after_last_link(graph)) as u16;
    let capped = StepHeuristic::new(board, goal, ceiling);
    // Both the capped bound and the folded bound allow for links. Use whichever is greater at the
    // first root.
    let root = board.layout.pos(*query.roots.first()? as usize);
    let folded = graph.links().folded_periods(board).map(|periods| capped.folded(periods));
    Some(folded.filter(|folded| folded.at(root) > capped.at(root)).unwrap_or(capped))
}

#[inline(never)]
fn run_flood(graph: &Graph<'_>, query: Query<'_>) -> Result<Found, Error> {
    event!("steps: flooding the whole grid");
    // Each cell has a byte of entries, and its steps.
    graph.board.layout.check_memory_per_cell(1 + size_of::<u32>())?;
    let (store, goals) = flood(graph, entries(graph), query);
    let layout = graph.board.layout;
    let heads = graph.links().all().iter().map(|link| layout.index(link.head) as u32);
    Ok(finish(graph, store, heads.collect(), goals))
}

/// Makes a tree of the steps in `store`, and traces the path to the first goal. `heads` are the
/// heads of the non-local edges. They may be left out if only the path is wanted.
#[inline(never)]
fn finish(graph: &Graph<'_>, store: Store, heads: Vec<u32>, goals: Vec<u32>) -> Found {
    let mut tree = Tree::new(&graph.board, store);
    assign_nonlocal_parents(graph, &mut tree, heads);
    let layout = tree.board.layout;
    let reverse = LazyCell::new(|| graph.reversed());
    let by_nonlocal_edge = |pos| {
        let steps = |at| tree.get(at).unwrap_or(f64::INFINITY);
        let edge = (steps(pos) > 0.0).then(|| parent_step(&reverse, steps, pos))??;
        Some(layout.pos(edge.head as usize))
    };
    let traced =
        goals.first().and_then(|&goal| tree.trace_or(layout.pos(goal as usize), &by_nonlocal_edge));
    Found::in_tree(tree, goals, traced)
}

/// Records the parent of each of `cells` that was reached only by a non-local edge. The tree finds
/// every other parent by itself, among a cell's neighbours.
fn assign_nonlocal_parents(graph: &Graph<'_>, tree: &mut Tree, cells: Vec<u32>) {
    if cells.is_empty() {
        return;
    }
    let reverse = &graph.reversed();
    let layout = tree.board.layout;
    for cell in cells {
        let pos = layout.pos(cell as usize);
        let steps = |at| tree.get(at).unwrap_or(f64::INFINITY);
        // Roots are skipped. A root never gets a parent, so the search for one would be repeated
        // for every link into it.
        if tree.get(pos).is_some_and(|steps| steps > 0.0)
            && tree.parent(pos).is_none()
            && let Some(edge) = parent_step(reverse, steps, pos)
        {
            tree.nonlocal_parents.insert(cell, edge.head);
        }
    }
}
