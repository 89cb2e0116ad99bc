//! Searches whose choice of kernel is forced, for the benchmark `kernels`.

use crate::grid::{Grid, Pos};
use crate::kernels::blocks::CostSettings;
use crate::kernels::{CostPlan, StepPlan};
use crate::moves::{Board, Moves};
use crate::rules::{ByTerrain, CostRule, Reader, RuleReader, Uniform};
use crate::search::{Goals, Graph, Query};

/// Which kernels a search may use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kernels {
    /// Whichever the plan chooses.
    AsChosen,
    /// Only the FIFO loop or the best-first loop.
    CellByCell,
    /// For costs, blocks that are scanned in place.
    Scans,
    /// For costs, blocks that are copied into patches.
    Patches,
    /// Only the flood. This applies to searches for steps.
    Flood,
}

/// The sum of the steps from the top left cell to every other cell, with four-way moves.
pub fn total_steps(open: &Grid<bool>, kernels: Kernels) -> f64 {
    let plan = match kernels {
        Kernels::AsChosen | Kernels::Scans | Kernels::Patches => StepPlan::new(),
        Kernels::CellByCell => {
            StepPlan { scans_per_block: None, flood_share: None, ..StepPlan::new() }
        }
        Kernels::Flood => {
            StepPlan { scans_per_block: None, flood_share: Some(usize::MAX), ..StepPlan::new() }
        }
    };
    let reader = RuleReader::new(open, &Uniform(ByTerrain));
    let graph = graph_of(&reader, Moves::FOUR);
    let tree =
        plan.run(&graph, Query::field(&[top_left(open)], f64::INFINITY)).unwrap().into_tree();
    tree.store.to_steps(open.layout(), 0).into_iter().map(f64::from).sum()
}

/// The sum of the costs from `source` to every other cell.
pub fn total_cost<T>(
    grid: &Grid<T>,
    rule: &impl CostRule<T>,
    moves: Moves,
    source: Pos,
    kernels: Kernels,
) -> f64 {
    let reader = RuleReader::new(grid, rule);
    let found = cost_plan(kernels).run(
        &graph_of(&reader, moves),
        Query::field(&[grid.layout().index(source) as u32], f64::INFINITY),
    );
    found.unwrap().into_tree().store.to_costs(grid.layout(), 0.0).into_iter().sum()
}

/// The cost of the cheapest path between two `ends`, with eight-way moves.
pub fn path_cost<T>(
    grid: &Grid<T>,
    rule: &impl CostRule<T>,
    min_cost: f64,
    ends: [Pos; 2],
    kernels: Kernels,
) -> f64 {
    let reader = RuleReader::new(grid, rule);
    let mut graph = graph_of(&reader, Moves::EIGHT);
    graph.set_min_cost(min_cost);
    let [from, to] = ends.map(|pos| [grid.layout().index(pos) as u32]);
    let query = Query::path(&from, Goals::Listed(&to), f64::INFINITY);
    cost_plan(kernels).run(&graph, query).unwrap().into_path().unwrap().cost
}

fn cost_plan(kernels: Kernels) -> CostPlan {
    let settings = CostPlan::DEFAULT_BLOCKS;
    let blocks = match kernels {
        Kernels::AsChosen => Some(settings),
        Kernels::Scans => Some(CostSettings { prefers_patches: |_, _| false, ..settings }),
        Kernels::Patches => Some(CostSettings { prefers_patches: |_, _| true, ..settings }),
        Kernels::CellByCell | Kernels::Flood => None,
    };
    CostPlan { blocks, ..CostPlan::new() }
}

pub(crate) fn graph_of(reader: &dyn Reader, moves: Moves) -> Graph<'_> {
    Graph::new(Board { layout: reader.layout(), moves, backward: false }, reader)
}

pub(crate) fn top_left<T>(grid: &Grid<T>) -> u32 {
    grid.layout().index(Pos::new(0, 0)) as u32
}
