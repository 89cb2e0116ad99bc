//! Mends a path that edits have blocked, with a short search around each blocked stretch.

use std::ops::Range;

use crate::Error;
use crate::grid::Pos;
use crate::kernels::{CostPlan, CostSearch, Found, TracedPath, Tracing};
use crate::rules::is_same_sum;
use crate::search::{Goals, Graph, Query};
use crate::support::QuickMap;
use crate::tuning::{FREE_CELLS_PER_DETOUR, REJOIN_WITHIN};

/// Returns a path with the same ends that is legal on `graph`, with its cost on `graph`. Both paths
/// run from the goal back to the source. Returns `None` if an end is a wall, or if the detours
/// cannot be found within `budget` cells of search.
pub(crate) fn mended(
    graph: &Graph<'_>,
    path: TracedPath,
    budget: usize,
) -> Result<Option<TracedPath>, Error> {
    let mut old = path.cells;
    old.reverse();
    if !graph.is_open(graph.board.layout.index(old[0]) as u32) {
        return Ok(None);
    }
    let mut mender = Mender { graph, cells: vec![old[0]], budget };
    let mut cost = 0.0;
    // The index in `old` of the cell that the new path has reached.
    let mut position = 0;
    let mut has_detours = false;
    while position + 1 < old.len() {
        if let Some(step_cost) = graph.step_cost(old[position], old[position + 1]) {
            mender.cells.push(old[position + 1]);
            cost += step_cost;
            position += 1;
        } else {
            let ahead = position + 1..old.len().min(position + 1 + REJOIN_WITHIN);
            let Some(rejoined) = mender.detour(&old, ahead)? else { return Ok(None) };
            position = rejoined;
            has_detours = true;
        }
    }
    let (mut cells, cost) =
        if has_detours { without_loops(graph, mender.cells) } else { (mender.cells, cost) };
    cells.reverse();
    // If nothing was edited, the two costs differ only by rounding. Keep the search's own cost
    // then, since that is what `AStar::path` returns.
    let cost = if is_same_sum(cost, path.cost) { path.cost } else { cost };
    Ok(Some(TracedPath { cells, cost }))
}

/// A detour may run back along the path before it, or cross the path ahead. Returns the cells with
/// each such loop cut out, and what their steps then cost.
fn without_loops(graph: &Graph<'_>, cells: Vec<Pos>) -> (Vec<Pos>, f64) {
    let index = |position: usize| graph.board.layout.index(cells[position]) as u32;
    let mut last_positions = QuickMap::<u32, u32>::default();
    for position in 0..cells.len() {
        last_positions.insert(index(position), position as u32);
    }
    let mut kept = Vec::new();
    let mut cost = 0.0;
    let mut position = 0;
    while position < cells.len() {
        cost += kept.last().and_then(|&last| graph.step_cost(last, cells[position])).unwrap_or(0.0);
        kept.push(cells[position]);
        position = last_positions[&index(position)] as usize + 1;
    }
    (kept, cost)
}

struct Mender<'a> {
    graph: &'a Graph<'a>,
    /// The new path so far, in the order of travel.
    cells: Vec<Pos>,
    budget: usize,
}

impl Mender<'_> {
    /// Extends the new path to whichever cell of `old[ahead]` is cheapest to reach. Returns that
    /// cell's index in `old`.
    fn detour(&mut self, old: &[Pos], ahead: Range<usize>) -> Result<Option<usize>, Error> {
        let index = |pos: &Pos| self.graph.board.layout.index(*pos) as u32;
        let mut goals: Vec<u32> = old[ahead.clone()].iter().map(index).collect();
        goals.retain(|&goal| self.graph.is_open(goal));
        goals.sort_unstable();
        let start = [index(&self.cells[self.cells.len() - 1])];
        let query = Query::path(&start, Goals::Listed(&goals), f64::MAX);
        let mut search =
            CostSearch::new(CostPlan { blocks: None, ..CostPlan::new() }, self.graph, query);
        while search.advance(self.graph, query, FREE_CELLS_PER_DETOUR)?.is_pending() {
            let Some(budget) = self.budget.checked_sub(FREE_CELLS_PER_DETOUR) else {
                return Ok(None);
            };
            self.budget = budget;
        }
        let found = search.finish(self.graph, query, Tracing::Exact);
        let Some(detour) = found.and_then(Found::into_path) else { return Ok(None) };
        self.cells.extend(detour.cells.iter().rev().skip(1));
        Ok(ahead.rev().find(|&position| old[position] == detour.cells[0]))
    }
}
