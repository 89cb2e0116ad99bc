//! Chooses how a search runs.
//!
//! A search that may prove short starts voxel by voxel. If it outgrows that trial, it starts again
//! in blocks; and if they give up, once more voxel by voxel. The choice depends on counts of work,
//! so every machine finds the same path.

use std::task::Poll;

use super::by_block;
use super::graph::Graph;
use super::heuristic::OpenSpace;
use super::reader::VoxelSet;
use super::store::Store;
use super::tuning::{IDLE_ROUNDS, SPARE_ROW_TURNS};
use super::{Voxel, by_voxel, shifted};
use crate::Error;
use crate::kernels::blocks::GaveUp;
use crate::search::Labels;
use crate::support::{Progress, event, trace};

pub(super) struct Query<'a> {
    /// Open voxels, in ascending order.
    pub roots: &'a [Voxel],
    pub goals: Goals<'a>,
    /// The greatest distance that counts as reached.
    pub limit: f64,
    pub progress: Option<Progress<'a>>,
}

impl Query<'_> {
    /// Reports about how many voxels have been reached. Fails if the user has cancelled the search.
    #[inline]
    pub fn report(&self, reached: usize) -> Result<(), Error> {
        self.progress.map_or(Ok(()), |progress| progress(reached))
    }
}

#[derive(Clone, Copy)]
pub(super) enum Goals<'a> {
    /// The search makes a field.
    None,
    /// In ascending order.
    Listed(&'a [Voxel]),
    Picked(&'a dyn VoxelSet),
}

impl Goals<'_> {
    #[inline]
    pub fn contains(self, pos: Voxel) -> bool {
        match self {
            Self::None => false,
            Self::Listed(goals) => goals.binary_search(&pos).is_ok(),
            Self::Picked(set) => set.picks(pos),
        }
    }
}

/// How much work each method may do before the next takes over. Tests set these fields to force a
/// method.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    /// A trial ends after this many rounds in which it makes little or no progress towards the
    /// goals. With 0 there is no trial.
    pub idle_rounds: usize,
    /// The work that blocks may do beyond what a search by voxels would. `None` to use no blocks.
    pub spare_work: Option<usize>,
}

/// A finished search.
pub(super) struct Found {
    /// After a search for a field, every voxel within the limit has its parent.
    pub store: Store,
    /// The voxels from the nearest goal back to a root, if there is a path.
    pub path: Option<Vec<Voxel>>,
    #[cfg(test)]
    pub is_by_blocks: bool,
}

impl Plan {
    pub const DEFAULT: Self = Self { idle_rounds: IDLE_ROUNDS, spare_work: Some(SPARE_ROW_TURNS) };

    pub fn run(
        self,
        graph: &Graph<'_>,
        query: &Query<'_>,
        mut store: Store,
    ) -> Result<Found, Error> {
        let heuristic = &OpenSpace::new(
            graph,
            if let Goals::Listed(goals) = query.goals { goals } else { &[] },
        );
        let mut spare_work = self.spare_work.filter(|_| by_block::suits(graph));
        let is_whole_field = matches!(query.goals, Goals::None) && query.limit == f64::INFINITY;
        let mut skips_trial = self.idle_rounds == 0 || is_whole_field;
        let (goal, _is_by_blocks) = loop {
            if let Some(spare_work) = spare_work.take_if(|_| skips_trial) {
                event!("voxels: searching in blocks");
                match by_block::search(graph, query, heuristic, &mut store, spare_work) {
                    Ok(goal) => break (goal, true),
                    Err(GaveUp::OutOfMemory) => return Err(graph.too_large()),

                    Err(reason) => {
                        // Blocks also stop if the search is cancelled, and every later report then
                        // fails.
                        query.report(0)?;
                        event!("voxels: blocks gave up: {reason:?}");
                    }
                }
            } else {
                event!(
                    "voxels: searching voxel by voxel{}",
                    if spare_work.is_some() { ", as a trial" } else { "" }
                );
                let idle_rounds = spare_work.map(|_| self.idle_rounds);
                match by_voxel::search(graph, query, heuristic, &mut store, idle_rounds)? {
                    Poll::Ready(goal) => break (goal, false),
                    Poll::Pending => skips_trial = true,
                }
            }

            store.clear();
        };
        let parent = |pos| {
            let direction = store.get(store.node(pos)).parent().direction()?;
            Some(shifted(pos, graph.heading(direction).map(isize::wrapping_neg)))
        };
        let path = goal.map(|goal| trace(store.pos(goal), 0, parent));
        Ok(Found {
            store,
            path,
            #[cfg(test)]
            is_by_blocks: _is_by_blocks,
        })
    }
}
