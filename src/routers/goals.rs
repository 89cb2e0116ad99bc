//! Queries with several goals, on top of a router's search for one *group* of goals.
//!
//! A heuristic is strong only if the goals lie close together. So goals that are spread out are
//! split into a few groups, nearest first. The best path so far limits the search for each later
//! group, which then usually ends at once.

use crate::Error;
use crate::engines::{Path, toward_by};
use crate::grid::{Layout, Pos};
use crate::kernels::{CostPlan, Plan};
use crate::routers::tuning::{GROUP_REACH, MOST_GROUPS};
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
    /// Whether the path must end at the first of the goals that tie for cheapest.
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
        // A failed search gives no pocket, since whether it had found one depends on the landmarks.
        let best_of = |goals: &[u32]| {
            Ok(self.search_by_groups(Trip { from, goals, limit, needs_first: true })?.ok_or(None))
        };
        let roots = [layout.index(from) as u32];
        let plan = Plan::Costs(CostPlan::new());
        toward_by(plan, graph, Query::field(&roots, limit), target, may_reach, &best_of)
    }

    /// Unlike [`search`](TripSearch::search), this accepts a trip with no goals.
    fn search_by_groups(&self, mut trip: Trip<'_>) -> Result<Option<Path>, Error> {
        if trip.goals.is_empty() {
            return Ok(None);
        }
        let Some(groups) = groups(self.layout(), trip) else { return self.search(trip) };
        let mut best: Option<Path> = None;
        for goals in &groups {
            let Some(path) = self.search(Trip { goals, ..trip })? else { continue };
            let most = Precision::F64.upper_bound(path.cost());
            trip.limit = trip.limit.min(most);
            if best.as_ref().is_none_or(|best| most < best.cost() || path.end() < best.end()) {
                best = Some(path);
            }
        }
        Ok(best)
    }
}

/// Splits a trip's goals into groups, nearest first. Returns `None` if one search is better,
/// because they would make only one group or too many.
fn groups(layout: Layout, trip: Trip<'_>) -> Option<Vec<Vec<u32>>> {
    let gap = |a: Pos, b: u32| {
        let b = layout.pos(b as usize);
        a.row.abs_diff(b.row).max(a.col.abs_diff(b.col))
    };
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
