//! Chooses how a [`CostRouter`] searches.
//!
//! A path must depend only on the map and the query, though the landmarks depend on earlier edits
//! and queries. So a search has two stages:
//!
//! 1. A *trial* goes cell by cell, without landmarks. It finds a goal that is very near, or one
//!    that has a *direct* path: a path across open ground at the least entry cost. The landmarks
//!    may skip a trial only where they prove that it would fail.
//! 2. A search by blocks uses the landmarks to find the [canonical](Query::canonical) path.

use super::CostRouter;
use super::landmarks::CostLandmarks;
use crate::Error;
use crate::engines::Path;
use crate::grid::{Layout, Pos};
use crate::kernels::{CostPlan, Found, TracedPath};
use crate::routers::tuning::{DIRECT_CELLS_PER_STEP, MOST_DIRECT_GOALS, TRIAL_STEPS};
use crate::routers::{Trip, TripSearch, WithBorderBound, steps_apart};
use crate::rules::{Precision, Reader, greatest_key};
use crate::search::{Goals, Graph, Heuristic, OpenGround, Query};
use crate::tuning::TRIAL_EXTENSION;

/// A router, with the graph of its map or of a masked view.
pub(super) struct CostQueries<'a> {
    router: &'a CostRouter,
    graph: Graph<'a>,
    is_masked: bool,
}

impl<'a> CostQueries<'a> {
    /// `reader` gives the router's entry costs, or higher ones if `is_masked` is set.
    #[inline]
    pub fn new(router: &'a CostRouter, reader: &'a dyn Reader, is_masked: bool) -> Self {
        let mut graph = router.map.graph(reader);
        graph.set_min_cost(router.least_costs.overall());
        Self { router, graph, is_masked }
    }

    pub fn path(&self, from: Pos, to: Pos) -> Result<Option<Path>, Error> {
        self.layout().check(&[from, to])?;
        if !(self.is_open(from) && self.may_reach(from, to)) {
            return Ok(None);
        }
        self.search(Trip::new(from, &[self.layout().index(to) as u32]))
    }

    pub fn path_to_any(&self, from: Pos, goals: &[Pos]) -> Result<Option<Path>, Error> {
        self.layout().check(&[from])?;
        let may_reach: &dyn Fn(Pos) -> bool = &|pos| self.may_reach(from, pos);
        <dyn TripSearch>::path_to_any(self, from, goals, self.is_open(from).then_some(may_reach))
    }

    pub fn path_toward(&self, from: Pos, target: Pos) -> Result<Option<Path>, Error> {
        self.layout().check(&[from])?;
        let may_reach: &dyn Fn(Pos) -> bool = &|pos| self.may_reach(from, pos);
        let may_reach = self.is_open(from).then_some(may_reach);
        <dyn TripSearch>::path_toward(self, &self.graph, from, target, may_reach)
    }

    pub fn can_walk(&self, cells: &[Pos]) -> bool {
        self.graph.can_walk(cells)
    }

    fn is_open(&self, pos: Pos) -> bool {
        self.graph.is_open(self.layout().index(pos) as u32)
    }

    /// False if `to` is a wall, or the router's regions show that it is cut off from `from`.
    fn may_reach(&self, from: Pos, to: Pos) -> bool {
        let components = self.router.components.as_ref();
        components.is_none_or(|components| components.connects(from, to)) && self.is_open(to)
    }

    /// Runs the trial that suits a query, if any does. No path costs less than `lower_bound`.
    fn trial(
        &self,
        from: Pos,
        query: Query<'_>,
        lower_bound: f64,
    ) -> Result<Option<TracedPath>, Error> {
        let graph = &self.graph;
        let goals = query.goals.listed().unwrap_or_default();
        let plan = CostPlan::new();
        let steps_to = |goal: u32| steps_apart(self.layout(), from, goal);
        if goals.iter().any(|&goal| steps_to(goal) <= TRIAL_STEPS) {
            let query = if goals.len() > 1 { query.with_ties(Precision::F64) } else { query };
            return Ok(plan.run_within(graph, query, TRIAL_EXTENSION)?.and_then(Found::into_path));
        } else if goals.len() > MOST_DIRECT_GOALS {
            return Ok(None);
        }
        // No path can beat a direct one to the goal that looks nearest.
        let only = |goal| Goals::Listed(std::slice::from_ref(goal));
        let mut nearest = (f64::INFINITY, &goals[0]);
        for goal in goals {
            let direct_cost = OpenGround::towards(graph, only(goal)).at(|| from);
            if Precision::F64.upper_bound(direct_cost) < nearest.0 {
                nearest = (direct_cost, goal);
            }
        }
        let (direct_cost, goal) = nearest;
        let limit = Precision::F64.upper_bound(direct_cost).min(query.limit);
        if lower_bound > greatest_key(limit) {
            return Ok(None);
        }
        let budget = TRIAL_EXTENSION + (DIRECT_CELLS_PER_STEP * steps_to(*goal) as f64) as usize;
        let query = Query { goals: only(goal), limit, ..query };
        Ok(plan.run_within(graph, query, budget)?.and_then(Found::into_path))
    }
}

impl TripSearch for CostQueries<'_> {
    fn layout(&self) -> Layout {
        self.graph.board.layout
    }

    fn knows_regions(&self) -> bool {
        !self.is_masked && self.router.components.is_some()
    }

    /// The path always ends at the first of the goals that tie.
    fn search(&self, trip: Trip<'_>) -> Result<Option<Path>, Error> {
        let Self { router, ref graph, is_masked } = *self;
        let from = trip.from;
        let roots = [self.layout().index(from) as u32];
        let query = Query::path(&roots, Goals::Listed(trip.goals), trip.limit);
        let landmarks = router.landmarks.as_ref();
        let bound = landmarks.map(|landmarks| landmarks.bound(&router.map, from, trip.goals));
        let border_bound = |pos| bound.as_ref().map_or(0.0, |bound| bound(pos));
        if let Some(traced) = self.trial(from, query, border_bound(from))? {
            return Ok(Some(Path::along(&graph.board, traced)));
        }

        let heuristic =
            WithBorderBound { open_ground: OpenGround::towards(graph, query.goals), border_bound };
        let looks_back = !self.knows_regions();
        let found = graph.canonical_search(Query { looks_back, ..query }, &heuristic)?;
        let work = found.cells_held();
        let Some(traced) = found.into_path() else { return Ok(None) };
        // A mask weakens the bound in a way that no renewal can undo.
        if let Some(CostLandmarks { landmarks, .. }) = landmarks.filter(|_| !is_masked) {
            landmarks.note_query(work, heuristic.at_border(from), traced.cost);
        }
        Ok(Some(Path::along(&graph.board, traced)))
    }
}
