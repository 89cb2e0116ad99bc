//! Chooses how a [`Router`] searches: by jump points, or by blocks if the map has too many jump
//! points.

use super::{Router, with_graph};
use crate::Error;
use crate::engines::Path;
use crate::grid::Pos;
use crate::kernels::{CostPlan, StepPlan};
use crate::moves::Frame;
use crate::routers::tuning::{
    CELLS_PER_EXPANSION, CLUTTER_FOR_COSTS, CLUTTER_FOR_STEPS, NEAR_STEPS,
};
use crate::routers::{LandmarkBound, Metric, WithBorderBound, jump_points};
use crate::search::{Goals, OpenGround, Query};
use crate::support::event;

/// A path, and the work that it took to find. The unit of work is what a search of the whole map
/// spends on one cell.
pub(super) struct Answer {
    pub path: Path,
    pub work: usize,
}

impl Router {
    /// Returns a shortest path between two connected cells.
    pub(super) fn search(&self, from: Pos, to: Pos) -> Result<Path, Error> {
        let Self { layout, metric, .. } = *self;
        let share = |cells: usize| cells as f64 / layout.len() as f64;
        let clutter = share(self.tables.cells_at_corners as usize);
        if metric == Metric::FOUR
            && clutter > CLUTTER_FOR_STEPS
            && let Some(path) = self.by_step_blocks(from, to)
        {
            return Ok(path);
        }

        let open_ground = metric.between(from, to);
        let bound = self.landmarks.as_ref().and_then(|landmarks| landmarks.towards(to));
        let at_start = bound.map_or(0.0, |bound| bound.at(layout.index(from)));
        // The landmarks are used only if they beat the open-ground heuristic at the start.
        let bound = bound.filter(|_| metric.scale_bound(at_start) > open_ground);
        let suits_blocks = metric == Metric::EIGHT
            && clutter * share(self.open_count) > CLUTTER_FOR_COSTS
            && open_ground > NEAR_STEPS * metric.straight;
        event!(
            "router: searching by {}",
            if suits_blocks { "blocks of costs" } else { "jump points" }
        );
        let Answer { path, work } = match suits_blocks {
            true => self.by_cost_blocks(from, to, bound)?,
            false => self.by_jumps(from, to, bound),
        };
        if let Some(landmarks) = &self.landmarks {
            landmarks.note_query(work, at_start, path.cost());
        }
        Ok(path)
    }

    /// Searches with the block kernel that counts steps. Returns `None` if the map is too small or
    /// too cramped for blocks.
    #[inline(never)]
    pub(super) fn by_step_blocks(&self, from: Pos, to: Pos) -> Option<Path> {
        let roots = [self.layout.index(from) as u32];
        let goals = [self.layout.index(to) as u32];
        let query = Query::path(&roots, Goals::Listed(&goals), u32::MAX.into());
        with_graph(&self.tables, self.metric, |graph| {
            let traced = StepPlan::new().run_in_blocks(graph, query).ok()?.into_path()?;
            Some(Path::along(&graph.board, traced))
        })
    }

    /// Searches with the block kernel that adds up costs.
    #[inline(never)]
    pub(super) fn by_cost_blocks(
        &self,
        from: Pos,
        to: Pos,
        bound: Option<LandmarkBound<'_>>,
    ) -> Result<Answer, Error> {
        let layout = self.layout;
        let roots = [layout.index(from) as u32];
        let goals = [layout.index(to) as u32];
        let query = Query::path(&roots, Goals::Listed(&goals), f64::INFINITY);
        with_graph(&self.tables, self.metric, |graph| {
            let heuristic = bound.map(|bound| WithBorderBound {
                open_ground: OpenGround::towards(graph, query.goals),
                border_bound: move |pos| bound.at(layout.index(pos)),
            });
            let block_heuristic = heuristic.as_ref().map(|heuristic| heuristic as _);
            // Among so many walls a trial would not reach a distant goal, so it is skipped.
            let plan = CostPlan { trial_cells: 0, ..CostPlan::new() };
            let found = plan.run(graph, Query { block_heuristic, ..query })?;
            let work = found.cells_held();
            let traced = found.into_path().expect("the two are connected");
            Ok(Answer { path: Path::along(&graph.board, traced), work })
        })
    }

    #[inline(never)]
    pub(super) fn by_jumps(&self, from: Pos, to: Pos, bound: Option<LandmarkBound<'_>>) -> Answer {
        let Self { layout, metric, ref tables, .. } = *self;
        // The search is compiled twice, so that a router without landmarks pays nothing for them.
        let found = match bound {
            None => jump_points(tables, metric, from, to, |_| 0),
            Some(bound) => {
                let extra_bound = |pos| metric.scale_bound(bound.at(layout.index(pos)));
                jump_points(tables, metric, from, to, extra_bound)
            }
        };
        let (cells, length) = metric.join(&found.points);
        let work = CELLS_PER_EXPANSION * found.expansions;
        Answer { path: Path::new(cells, length, Frame::default()), work }
    }
}
