//! Chooses the kernel for costs.
//!
//! A search that may prove short starts with a trial in the best-first loop, which asks the rule
//! the fewest questions. If the trial runs out, the search starts again in blocks. If blocks give
//! up, it starts once more cell by cell. The choice depends on counts of work, never on time, so
//! every machine finds the same path.

use std::task::Poll;

use crate::Error;
use crate::grid::{BLOCK, Pos, Tiling};
use crate::kernels::blocks::{CostKernel, CostSettings, GaveUp, MAX_COST, PatchKernel, Sweep};
use crate::kernels::{
    Found, Lookout, Store, Tracing, Tree, assign_remaining_parents, blocks, trace_in_blocks,
};
use crate::rules::CostModel;
use crate::search::{BestFirst, CellLabels, Graph, Heuristic, OpenGround, Output, Query, Until};
use crate::support::{QuickMap, event};
use crate::tuning::{
    COST_TRIAL_CELLS, EXPANSIONS_PER_GROWTH, LEAST_CACHE_BYTES, MAX_CACHE_BYTES, NEAR_A_POCKET,
    NEAR_STEPS, PATH_CACHE_FACTOR, SPARE_WORK, TRIAL_EXTENSION, WORK_PER_COST_BLOCK,
};

/// How much work each kernel may do before the next takes over. Tests set these fields to force a
/// kernel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CostPlan {
    /// The cells that a search which may prove short expands before it turns to blocks.
    pub trial_cells: usize,
    /// `None` to use only the best-first loop.
    pub blocks: Option<CostSettings>,
}

impl CostPlan {
    pub const DEFAULT_BLOCKS: CostSettings = CostSettings {
        spare_work: SPARE_WORK,
        cache_bytes: LEAST_CACHE_BYTES,
        is_grid_fixed: true,
        // The patch kernel is quicker where its recorded parents save a pass, and for mean costs,
        // which the other kernel reads step by step. In the benchmark `kernels`, the other kernel
        // takes this many times as long:
        // - a field under `CellCost`: 1.17× four ways, and 1.39× eight ways;
        // - under `MeanCost`: 3.0× for a field, and 2.2× for A*;
        // - a field under a closure over two cells: 0.74×;
        // - A* under `CellCost`: 0.84×.
        prefers_patches: |graph, is_field| match graph.cost_model {
            CostModel::MeanCosts => true,
            CostModel::EntryCosts => is_field,
            CostModel::Uniform | CostModel::General => false,
        },
        solver: blocks::costs::solver::solver_for,
    };

    pub fn new() -> Self {
        Self { trial_cells: COST_TRIAL_CELLS, blocks: Some(Self::DEFAULT_BLOCKS) }
    }

    /// For a search that pauses while the grid may be edited.
    pub fn for_a_changing_grid() -> Self {
        Self {
            blocks: Some(CostSettings { is_grid_fixed: false, ..Self::DEFAULT_BLOCKS }),
            ..Self::new()
        }
    }

    pub fn run(self, graph: &Graph<'_>, query: Query<'_>) -> Result<Found, Error> {
        let mut search = CostSearch::new(self, graph, query);
        while search.advance(graph, query, query.cells_per_report())?.is_pending() {
            query.report(search.cells_reached())?;
        }
        query.report(search.cells_reached())?;
        match search.finish(graph, query, Tracing::Exact) {
            Some(found) => Ok(found),
            // The best-first loop records parents as it goes, and so never asks the rule about a
            // step again.
            None => {
                // Naming the parents also stops if the search is cancelled.
                query.check_cancelled()?;
                event!(
                    "costs: starting again cell by cell, since the rule has changed its answers"
                );
                Self { blocks: None, ..self }.run(graph, query)
            }
        }
    }

    /// Searches cell by cell. Returns `None` if that takes more than `budget` cells.
    pub fn run_within(
        self,
        graph: &Graph<'_>,
        query: Query<'_>,
        budget: usize,
    ) -> Result<Option<Found>, Error> {
        let mut search = CostSearch::new(Self { blocks: None, ..self }, graph, query);
        let is_done = search.advance(graph, query, budget)?.is_ready();
        Ok(if is_done { search.finish(graph, query, Tracing::Exact) } else { None })
    }

    /// How many cells a search may expand before it turns to blocks.
    fn trial_length(self, graph: &Graph<'_>, query: Query<'_>) -> usize {
        let board = &graph.board;
        let is_near = |goals| {
            // At this rate the shortest step costs 1, so the bound counts steps.
            let steps = OpenGround::new(board, goals, 1.0 / board.moves.shortest_step());
            query
                .roots
                .iter()
                .any(|&root| steps.at(|| board.layout.pos(root as usize)) <= NEAR_STEPS)
        };
        // With entry costs, a block asks the rule only once for each cell. With a uniform rule, a
        // limited field has a known size. Blocks waste little in those cases, so the long trial is
        // cut to the length of the short one.
        let suits_blocks = match graph.cost_model {
            CostModel::EntryCosts => !board.backward,
            CostModel::Uniform => query.until == Until::Exhausted,
            CostModel::General | CostModel::MeanCosts => graph.has_only_walls,
        };
        let short = self.trial_cells.min(TRIAL_EXTENSION);
        let long = if suits_blocks { short } else { self.trial_cells };
        match query.goals.listed() {
            _ if query.roots.len() > long || query.is_canonical => 0,
            // A closure may pick a goal anywhere.
            None => long,
            Some(goals @ [_, ..]) if is_near(goals) => long,
            // The goals are distant, but the heuristic may lead straight to them.
            Some([_, ..]) if graph.least_rate.for_heuristics > 0.0 => short,
            // There is no heuristic, so the search is likely to be short only if it has a limit or
            // has no roots.
            _ if query.limit < f64::INFINITY || query.roots.is_empty() => long,
            _ => 0,
        }
    }
}

/// A search for costs. It borrows nothing, so it can pause; every call must give it the same query.
pub(crate) struct CostSearch {
    heuristic: OpenGround,
    stage: Stage,
    pub lookout: Lookout,
}

enum Stage {
    Cells { search: BestFirst<CellLabels<f64>>, trial: Option<Trial> },
    Blocks(Box<Sweep<CostKernel>>),
    Patches(Box<Sweep<PatchKernel>>),
}

/// What is left of a search's trial in the best-first loop.
struct Trial {
    cells_left: usize,
    /// The least `h` that the search had reached when the trial began or was last extended.
    least_h: f64,
    /// The settings for the search in blocks that follows the trial.
    settings: CostSettings,
}

impl CostSearch {
    pub fn new(plan: CostPlan, graph: &Graph<'_>, query: Query<'_>) -> Self {
        // With a heuristic, the best-first loop may close a cell that rounding would still improve.
        let heuristic = match query.is_canonical {
            true => OpenGround::NONE,
            false => OpenGround::towards(graph, query.goals),
        };
        let are_seeds_in_range = query.seeds.iter().all(|seed| seed.abs() < MAX_COST);
        let suits_blocks = blocks::fit(&graph.board) || PatchKernel::suits(graph);
        let settings = plan.blocks.filter(|_| suits_blocks && are_seeds_in_range);
        let trial = settings.map(|settings| Trial {
            cells_left: plan.trial_length(graph, query),
            least_h: f64::INFINITY,
            settings,
        });
        let stage = match trial {
            Some(Trial { cells_left: 0, settings, .. }) => Stage::blocks(graph, query, settings),
            trial => Stage::cells(graph, query, &heuristic, trial),
        };
        Self { heuristic, stage, lookout: Lookout::new(query) }
    }

    /// Does about `budget` cells of work, and makes some progress even if `budget` is 0.
    pub fn advance(
        &mut self,
        graph: &Graph<'_>,
        query: Query<'_>,
        budget: usize,
    ) -> Result<Poll<()>, Error> {
        let Self { ref heuristic, ref mut stage, ref mut lookout } = *self;
        let mut budget = budget.max(1);
        let block_heuristic = query.block_heuristic.unwrap_or(heuristic);
        while budget > 0 {
            let visits = budget
                .div_ceil(BLOCK * BLOCK)
                .min(lookout.allowance().div_ceil(WORK_PER_COST_BLOCK));
            let in_blocks = match stage {
                Stage::Cells { search, trial } => {
                    // A trial looks back only when it ends, since most of them succeed.
                    let cells =
                        trial.as_ref().map_or(lookout.allowance(), |trial| trial.cells_left);
                    let cells = cells.min(budget).min(EXPANSIONS_PER_GROWTH);
                    search.labels.grow_early().ok_or_else(|| graph.board.layout.too_large())?;
                    let is_goal = |_: &_, node| query.goals.contains(node);
                    if search.advance(&mut &*graph, heuristic, is_goal, cells)?.is_ready() {
                        return Ok(Poll::Ready(()));
                    }
                    budget -= cells;
                    let Some(trial) = trial else {
                        if lookout.after(cells, graph, query, &|_| true) {
                            return Ok(Poll::Ready(()));
                        }
                        continue;
                    };
                    if !trial.goes_on(graph, cells, search.least_h) {
                        let least_step =
                            graph.least_rate.for_heuristics * graph.board.moves.shortest_step();
                        let is_near = search.least_h <= 2.0 * NEAR_A_POCKET as f64 * least_step;
                        if lookout.look(graph, query, &|_| is_near) {
                            return Ok(Poll::Ready(()));
                        }
                        event!(
                            "costs: the trial has stopped making headway, after reaching {} cells",
                            search.reached
                        );
                        *stage = Stage::blocks(graph, query, trial.settings);
                    }
                    continue;
                }
                Stage::Blocks(sweep) => sweep.advance(graph, query, block_heuristic, visits),
                Stage::Patches(sweep) => sweep.advance(graph, query, block_heuristic, visits),
            };
            match in_blocks {
                Ok(Poll::Ready(())) => return Ok(Poll::Ready(())),
                Ok(Poll::Pending) => {
                    if lookout.after(visits * WORK_PER_COST_BLOCK, graph, query, &|goal| {
                        stage.has_come_near(goal)
                    }) {
                        return Ok(Poll::Ready(()));
                    }
                    budget = budget.saturating_sub(visits.saturating_mul(BLOCK * BLOCK));
                }
                Err(GaveUp::OutOfMemory) => return Err(graph.board.layout.too_large()),
                // With no trial, the best-first loop runs to the end. It reports any bad cost.
                Err(reason) => {
                    event!("costs: blocks gave up: {reason:?}");
                    *stage = Stage::cells(graph, query, heuristic, None);
                    break;
                }
            }
        }
        Ok(Poll::Pending)
    }

    /// Makes room for every block now, so that no later call of `advance` stalls to copy them.
    /// Without the memory for that, the search grows as usual.
    pub fn reserve_all_blocks(&mut self, graph: &Graph<'_>) {
        let store = match &mut self.stage {
            Stage::Cells { .. } => return,
            Stage::Blocks(sweep) => &mut sweep.blocks.store,
            Stage::Patches(sweep) => &mut sweep.blocks.store,
        };
        store.items.grow_fully(Tiling::of(graph.board.layout).len());
    }

    /// About how many cells the search has reached. Every cell of a touched block counts.
    fn cells_reached(&self) -> usize {
        match &self.stage {
            Stage::Cells { search, .. } => search.reached,
            Stage::Blocks(sweep) => sweep.cells_touched(),
            Stage::Patches(sweep) => sweep.cells_touched(),
        }
    }

    /// [`cells_reached`](Self::cells_reached), or `None` if a goal is among them.
    pub fn cells_reached_in_vain(&self) -> Option<usize> {
        let has_no_goal = match &self.stage {
            Stage::Cells { search, .. } => search.goals.is_empty(),
            Stage::Blocks(sweep) => sweep.goals().is_empty(),
            Stage::Patches(sweep) => sweep.goals().is_empty(),
        };
        has_no_goal.then(|| self.cells_reached())
    }

    /// The result, once `advance` has returned `Ready`. Blocks record parents only for a field, so
    /// a path is traced by asking the rule again. Returns `None` if the trace fails, which happens
    /// if the rule's answers have changed or if a loose trace exceeds its budget.
    pub fn finish(self, graph: &Graph<'_>, query: Query<'_>, tracing: Tracing) -> Option<Found> {
        let is_field = query.output == Output::Tree;
        let mut nonlocal_parents = QuickMap::default();
        let (goals, limit, blocks) = match self.stage {
            // The parents that this loop recorded may differ from those that a trace finds.
            Stage::Cells { mut search, .. } if query.is_canonical => {
                search.goals.sort_unstable();
                let blocks =
                    Store::CostLabels(search.labels.detach()).to_cost_blocks(graph.board.layout);
                (search.goals, query.limit, blocks)
            }
            Stage::Cells { search, .. } => {
                let found = Found::in_labels(
                    &graph.board,
                    query,
                    search.labels,
                    Store::CostLabels,
                    search.goals,
                );
                return Some(found.with_proof_from(self.lookout));
            }
            Stage::Blocks(sweep) => {
                let (goals, limit) = (sweep.goals(), sweep.limit);
                let mut blocks = sweep.into_blocks(graph);
                if is_field {
                    nonlocal_parents = assign_remaining_parents(graph, &mut blocks, query)?;
                }
                (goals, limit, blocks)
            }
            Stage::Patches(mut sweep) => {
                if is_field {
                    nonlocal_parents = sweep.name_other_parents(query);
                }
                (sweep.goals(), sweep.limit, sweep.blocks.store)
            }
        };
        let traced = match goals.first().map(|&goal| graph.board.layout.pos(goal as usize)) {
            Some(goal) => Some(trace_in_blocks(&graph.reversed(), &blocks, query, goal, tracing)?),
            None => None,
        };
        let store = Store::CostBlocks { blocks, limit: limit.min(f64::MAX) };
        let mut tree = Tree::new(&graph.board, store);
        tree.nonlocal_parents = nonlocal_parents;
        Some(Found::in_tree(tree, goals, traced).with_proof_from(self.lookout))
    }
}

impl Stage {
    fn has_come_near(&self, goal: Pos) -> bool {
        match self {
            Self::Cells { .. } => true,
            Self::Blocks(sweep) => sweep.has_come_near(goal, NEAR_A_POCKET),
            Self::Patches(sweep) => sweep.has_come_near(goal, NEAR_A_POCKET),
        }
    }

    fn cells(
        graph: &Graph<'_>,
        query: Query<'_>,
        heuristic: &OpenGround,
        trial: Option<Trial>,
    ) -> Self {
        let layout = graph.board.layout;
        event!(
            "costs: searching cell by cell{}",
            if trial.is_some() { ", as a trial" } else { "" }
        );
        let mut search = BestFirst::new(CellLabels::new(layout), query.until, query.limit);
        for (root, seed) in query.seeded_roots() {
            search.add_root(root, seed, heuristic.at(|| layout.pos(root as usize)));
        }
        let trial = trial.map(|trial| Trial { least_h: search.least_h, ..trial });
        Self::Cells { search, trial }
    }

    fn blocks(graph: &Graph<'_>, query: Query<'_>, settings: CostSettings) -> Self {
        let layout = graph.board.layout;
        let is_field = query.output == Output::Tree;
        if PatchKernel::suits(graph)
            && !query.is_canonical
            && (!blocks::fit(&graph.board) || (settings.prefers_patches)(graph, is_field))
        {
            event!("costs: searching in blocks, by patches");
            let kernel = PatchKernel::new(graph, settings.spare_work, is_field);
            return Self::Patches(Box::new(Sweep::new(kernel, layout, query)));
        }
        event!("costs: searching in blocks");
        let least_bytes = settings.cache_bytes * if is_field { 1 } else { PATH_CACHE_FACTOR };
        let cache_bytes = least_bytes.max(layout.len()).min(MAX_CACHE_BYTES);
        let kernel = CostKernel::new(graph, CostSettings { cache_bytes, ..settings }, query);
        Self::Blocks(Box::new(Sweep::new(kernel, layout, query)))
    }
}

impl Trial {
    /// Charges the trial for `cells` expansions, after which the search's least `h` is `least_h`. A
    /// trial that runs out is extended if it has come enough nearer the goals. Returns whether the
    /// trial has cells left.
    fn goes_on(&mut self, graph: &Graph<'_>, cells: usize, least_h: f64) -> bool {
        self.cells_left -= cells;
        let least_step = graph.least_rate.for_heuristics * graph.board.moves.shortest_step();
        let has_come_nearer = least_h < self.least_h - least_step * (TRIAL_EXTENSION / 2) as f64;
        if self.cells_left == 0 && has_come_nearer {
            self.cells_left = TRIAL_EXTENSION;
            self.least_h = least_h;
        }
        self.cells_left > 0
    }
}
