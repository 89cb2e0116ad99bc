//! Chooses how a [`Router`] searches: by jump points, or by blocks if the map has too many jump
//! points.
//!
//! The choice never depends on the landmarks, and no search lets them affect its path. So a path
//! depends only on the map and the query.

use super::{Router, with_graph};
use crate::Error;
use crate::engines::Path;
use crate::grid::{Layout, Pos};
use crate::kernels::StepPlan;
use crate::moves::Frame;
use crate::routers::tuning::{
    CELLS_PER_EXPANSION, CLUTTER_FOR_COSTS, CLUTTER_FOR_STEPS, MOST_JUMP_GOALS, NEAR_STEPS,
};
use crate::routers::{LandmarkBound, Metric, Trip, TripSearch, WithBorderBound, jump_points};
use crate::rules::Precision;
use crate::search::{Goals, OpenGround, Query};
use crate::support::event;

/// A path, if there is one within the trip's limit, and the work of the search. The unit of work is
/// what a search of the whole map spends on one cell.
pub(super) struct Answer {
    pub path: Option<Path>,
    pub work: usize,
}

impl TripSearch for Router {
    fn layout(&self) -> Layout {
        self.layout
    }

    fn knows_regions(&self) -> bool {
        true
    }

    fn search(&self, trip: Trip<'_>) -> Result<Option<Path>, Error> {
        let Self { layout, metric, .. } = *self;
        let share = |cells: usize| cells as f64 / layout.len() as f64;
        let clutter = share(self.tables.cells_at_corners as usize);
        let has_many_goals = trip.goals.len() > MOST_JUMP_GOALS;
        if metric == Metric::FOUR
            && (clutter > CLUTTER_FOR_STEPS || has_many_goals)
            && let Some(answer) = self.by_step_blocks(trip)
        {
            return Ok(answer);
        }

        let open_ground = metric.to_nearest(layout, trip.from, trip.goals).0;
        let bound = self.landmarks.as_ref().and_then(|landmarks| landmarks.towards(trip.goals));
        let at_start = bound.map_or(0.0, |bound| bound.at(layout.index(trip.from)));
        // The landmarks are used only if they beat the open-ground heuristic at the start.
        let bound = bound.filter(|_| metric.scale_bound(at_start) > open_ground);
        let is_cluttered = metric == Metric::EIGHT
            && clutter * share(self.open_count) > CLUTTER_FOR_COSTS
            && open_ground > NEAR_STEPS * metric.straight;
        let suits_blocks = is_cluttered || has_many_goals;
        event!(
            "router: searching by {}",
            if suits_blocks { "blocks of costs" } else { "jump points" }
        );
        let Answer { path, work } = match suits_blocks {
            true => self.by_cost_blocks(trip, bound)?,
            false => self.by_jumps(trip, bound),
        };
        if let Some((landmarks, path)) = self.landmarks.as_ref().zip(path.as_ref()) {
            landmarks.note_query(work, at_start, path.cost());
        }
        Ok(path)
    }
}

impl Router {
    /// Searches with the block kernel that counts steps. The outer `None` means that the map is too
    /// small or too cramped for blocks.
    #[inline(never)]
    pub(super) fn by_step_blocks(&self, trip: Trip<'_>) -> Option<Option<Path>> {
        let start = [self.layout.index(trip.from) as u32];
        let limit = trip.limit.min(u32::MAX.into()).floor();
        with_graph(&self.tables, self.metric, |graph| {
            let run = |query| StepPlan::new().run_in_blocks(graph, query).ok();
            if let [_] = trip.goals {
                let traced =
                    run(Query::path(&start, Goals::Listed(trip.goals), limit))?.into_path();
                return Some(traced.map(|traced| Path::along(&graph.board, traced)));
            }
            // The kernel's heuristic aims at only one cell, so this search runs from the goals to
            // the start. Its trace is then in the order of travel.
            let mut best = None;
            let mut query = Query::path(trip.goals, Goals::Listed(&start), limit);
            while let Some(traced) = run(query)?.into_path() {
                let path = best.insert(Path::new(traced.cells, traced.cost, Frame::default()));
                let end = self.layout.index(path.end()) as u32;
                query.roots = &query.roots[..query.roots.partition_point(|&goal| goal < end)];
                query.limit = path.cost();
                if !trip.needs_first || query.roots.is_empty() {
                    break;
                }
            }
            Some(best)
        })
    }

    /// Searches with the block kernel that adds up costs.
    #[inline(never)]
    pub(super) fn by_cost_blocks(
        &self,
        trip: Trip<'_>,
        bound: Option<LandmarkBound<'_>>,
    ) -> Result<Answer, Error> {
        let layout = self.layout;
        let roots = [layout.index(trip.from) as u32];
        // A canonical search revisits a block even for a gain from rounding. Between two powers of
        // two, adding √2 always rounds alike, so there are no such gains. The totals therefore
        // start at a power of two above the path's likely length.
        let steps = self.metric.to_nearest(layout, trip.from, trip.goals).0 / self.metric.straight;
        let seeds = [(2 * steps).next_power_of_two() as f64];
        let limit = Precision::F64.upper_bound(seeds[0] + trip.limit);
        let query =
            Query { seeds: &seeds, ..Query::path(&roots, Goals::Listed(trip.goals), limit) };
        with_graph(&self.tables, self.metric, |graph| {
            let heuristic = WithBorderBound {
                open_ground: OpenGround::towards(graph, query.goals),
                border_bound: move |pos| bound.map_or(0.0, |bound| bound.at(layout.index(pos))),
            };
            let found = graph.canonical_search(query, &heuristic)?;
            let work = found.cells_held();
            let path = found.into_path().map(|traced| self.path_through(&traced.cells));
            Ok(Answer { path: path.filter(|path| path.cost() <= trip.limit), work })
        })
    }

    #[inline(never)]
    pub(super) fn by_jumps(&self, trip: Trip<'_>, bound: Option<LandmarkBound<'_>>) -> Answer {
        let Self { layout, metric, ref tables, .. } = *self;
        // The search is compiled twice, so that a router without landmarks pays nothing for them.
        let found = match bound {
            None => jump_points(tables, metric, trip, |_| 0),
            Some(bound) => {
                let extra_bound = |pos| metric.scale_bound(bound.at(layout.index(pos)));
                jump_points(tables, metric, trip, extra_bound)
            }
        };
        let path = found.points.map(|points| self.path_through(&points));
        Answer { path, work: CELLS_PER_EXPANSION * found.expansions }
    }

    /// The path through `points`, which run from the goal back to the start.
    #[inline]
    fn path_through(&self, points: &[Pos]) -> Path {
        let (cells, length) = self.metric.join(points);
        Path::new(cells, length, Frame::default())
    }
}
