//! Queries with several goals, on top of a router's search for one *group* of goals.
//!
//! A heuristic is strong only if the goals lie close together. So goals that are spread out are
//! split into a few groups, nearest first. The best path so far limits the search for each later
//! group, which then usually ends at once.

use crate::Error;
use crate::engines::{Path, toward_by};
use crate::grid::{Layout, Pos};
use crate::kernels::{CostPlan, Plan, Pocket};
use crate::routers::tuning::{CELLS_PER_POCKET_WORK, GROUP_REACH, MOST_GROUPS};
use crate::rules::Precision;
use crate::search::{Graph, Query};

/// A request for a cheapest path from one open cell to any of some others.
#[derive(Clone, Copy)]
pub(crate) struct Trip<'a> {
    pub from: Pos,
    /// Indices in ascending order. There is at least one. If the router knows its regions, they are
    /// all in that of `from`.
    pub goals: &'a [u32],
    /// The greatest cost that counts.
    pub limit: f64,
    /// Whether the path must end at the first in reading order of the goals that tie for cheapest.
    /// Most searches do that anyway.
    pub needs_first: bool,
}

impl<'a> Trip<'a> {
    #[inline]
    pub fn new(from: Pos, goals: &'a [u32]) -> Self {
        Self { from, goals, limit: f64::INFINITY, needs_first: false }
    }
}

/// A router, or a view of one.
pub(crate) trait TripSearch {
    fn layout(&self) -> Layout;

    /// Whether the router's regions are exact, so that every goal of a trip can be reached.
    fn knows_regions(&self) -> bool;

    /// Searches for all of a trip's goals at once.
    fn search(&self, trip: Trip<'_>) -> Result<Option<Path>, Error>;
}

impl dyn TripSearch + '_ {
    /// `may_reach` is true of every cell that `from` reaches, and false of every wall. It is `None`
    /// if `from` is a wall. `from` must be in the map.
    pub fn path_to_any(
        &self,
        from: Pos,
        goals: &[Pos],
        may_reach: Option<&dyn Fn(Pos) -> bool>,
    ) -> Result<Option<Path>, Error> {
        let layout = self.layout();
        layout.check(goals)?;
        let Some(may_reach) = may_reach else { return Ok(None) };
        let reachable = goals.iter().filter(|&&goal| may_reach(goal));
        let mut goals: Vec<u32> = reachable.map(|&goal| layout.index(goal) as u32).collect();
        goals.sort_unstable();
        goals.dedup();
        self.search_by_groups(Trip::new(from, &goals))
    }

    /// `may_reach` is as for [`path_to_any`](Self::path_to_any), and `graph` has the same steps as
    /// the router.
    pub fn path_toward(
        &self,
        graph: &Graph<'_>,
        from: Pos,
        target: Pos,
        may_reach: Option<&dyn Fn(Pos) -> bool>,
    ) -> Result<Option<Path>, Error> {
        let layout = self.layout();
        layout.check(&[target])?;
        let Some(may_reach) = may_reach else { return Ok(None) };
        // A cell whose total overflows counts as unreachable here, and is not an error.
        let limit = f64::MAX;
        let roots = [layout.index(from) as u32];
        let best_of = |goals: &[u32]| {
            let path = self.search_by_groups(Trip { from, goals, limit, needs_first: true })?;
            // A failed search may have found the goals' pocket, but that depends on the landmarks,
            // and the path must not. So the pocket is flooded afresh.
            Ok(path.ok_or_else(|| {
                Pocket::shutting_out(graph, &roots, goals, layout.len() / CELLS_PER_POCKET_WORK)
            }))
        };
        let plan = Plan::Costs(CostPlan::new());
        toward_by(plan, graph, Query::field(&roots, limit), target, may_reach, &best_of)
    }

    /// Unlike [`search`](TripSearch::search), this accepts a trip with no goals.
    fn search_by_groups(&self, trip: Trip<'_>) -> Result<Option<Path>, Error> {
        if trip.goals.is_empty() {
            return Ok(None);
        }
        // A search for a group that is cut off could cover the whole map.
        let groups = self.knows_regions().then(|| groups(self.layout(), trip)).flatten();
        let mut best: Option<Path> = None;
        // A group whose totals overflow is no error, as long as another can be reached.
        let mut limit = trip.limit.min(f64::MAX);
        for goals in groups.iter().flatten() {
            let Some(path) = self.search(Trip { goals, limit, ..trip })? else { continue };
            let most = Precision::F64.upper_bound(path.cost());
            limit = limit.min(most);
            if best.as_ref().is_none_or(|best| most < best.cost() || path.end() < best.end()) {
                best = Some(path);
            }
        }
        if best.is_some() { Ok(best) } else { self.search(trip) }
    }
}

/// Splits a trip's goals into groups, nearest first. Returns `None` if one search is better,
/// because they would make only one group or too many.
fn groups(layout: Layout, trip: Trip<'_>) -> Option<Vec<Vec<u32>>> {
    let gap = |from: Pos, goal: u32| steps_apart(layout, from, goal);
    let first = layout.pos(trip.goals[0] as usize);
    if trip.goals.iter().all(|&goal| gap(first, goal) <= GROUP_REACH) {
        return None;
    }
    let mut groups = Vec::new();
    let mut left = trip.goals.to_vec();
    while let Some(&nearest) = left.iter().min_by_key(|&&goal| gap(trip.from, goal)) {
        if groups.len() == MOST_GROUPS {
            return None;
        }
        let nearest = layout.pos(nearest as usize);
        groups.push(left.extract_if(.., |goal| gap(nearest, *goal) <= GROUP_REACH).collect());
    }
    Some(groups)
}

/// How many rows or columns lie between a cell and a goal, whichever is more.
pub(crate) fn steps_apart(layout: Layout, from: Pos, goal: u32) -> usize {
    let goal = layout.pos(goal as usize);
    from.row.abs_diff(goal.row).max(from.col.abs_diff(goal.col))
}
