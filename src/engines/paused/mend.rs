//! Mends a path that edits have blocked, with a short search around each blocked stretch.

use std::ops::Range;

use crate::Error;
use crate::grid::Pos;
use crate::kernels::{CostPlan, CostSearch, Found, TracedPath, Tracing};
use crate::rules::is_same_sum;
use crate::search::{Goals, Graph, Query};
use crate::support::QuickMap;
use crate::tuning::{FREE_CELLS_PER_DETOUR, REJOIN_WITHIN};

/// A path between the same ends that is legal on `graph`, with its cost there. `None` if the detours take
/// more than `budget` cells of search, or if an end is a wall.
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
    // The place on the old path that the new one has come to.
    let mut place = 0;
    let mut has_detours = false;
    while place + 1 < old.len() {
        if let Some(step_cost) = graph.step_cost(old[place], old[place + 1]) {
            mender.cells.push(old[place + 1]);
            cost += step_cost;
            place += 1;
        } else {
            let ahead = place + 1..old.len().min(place + 1 + REJOIN_WITHIN);
            let Some(rejoined) = mender.detour(&old, ahead)? else { return Ok(None) };
            place = rejoined;
            has_detours = true;
        }
    }
    let (mut cells, cost) =
        if has_detours { without_loops(graph, mender.cells) } else { (mender.cells, cost) };
    cells.reverse();
    // With no edits the two differ only by rounding, and the search's own is what `path` gives.
    let cost = if is_same_sum(cost, path.cost) { path.cost } else { cost };
    Ok(Some(TracedPath { cells, cost }))
}

/// A detour may run back along the path before it, or cross the path ahead. Returns the cells with each
/// such loop cut out, and what their steps then cost.
fn without_loops(graph: &Graph<'_>, cells: Vec<Pos>) -> (Vec<Pos>, f64) {
    let index = |place: usize| graph.board.layout.index(cells[place]) as u32;
    let mut last_places = QuickMap::<u32, u32>::default();
    for place in 0..cells.len() {
        last_places.insert(index(place), place as u32);
    }
    let mut kept = Vec::new();
    let mut cost = 0.0;
    let mut place = 0;
    while place < cells.len() {
        cost += kept.last().and_then(|&last| graph.step_cost(last, cells[place])).unwrap_or(0.0);
        kept.push(cells[place]);
        place = last_places[&index(place)] as usize + 1;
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
    /// Extends the new path to the cell of `old`, among the places `ahead`, that is cheapest to reach.
    /// Returns that cell's place.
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
        Ok(ahead.rev().find(|&place| old[place] == detour.cells[0]))
    }
}
