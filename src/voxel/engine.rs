//! What every engine does once its rule is behind a reader: it checks the input, runs a plan, and
//! makes a result.

use super::fields::Field;
use super::graph::Graph;
use super::plan::{Found, Goals, Plan, Query};
use super::reader::{Reader, VoxelSet};
use super::store::Store;
use super::tiling::Tiling;
use super::{Moves, Path, Voxel, is_inside, voxel_count};
use crate::Error;
use crate::engines::{Bounds, Travel};
use crate::search::Labels;
use crate::support::Progress;

/// An engine's options, without its rule.
#[derive(Clone, Copy)]
pub(super) struct Engine {
    pub plan: Plan,
    pub moves: Moves,
    pub bounds: Bounds,
}

impl Engine {
    pub const DEFAULT: Self = Self { plan: Plan::DEFAULT, moves: Moves::SIX, bounds: Bounds::NONE };

    pub fn path(
        &self,
        reader: &dyn Reader,
        sources: &dyn VoxelSet,
        goals: &dyn VoxelSet,
    ) -> Result<Option<Path>, Error> {
        let Found { store, path, .. } = self.search(reader, sources, goals)?;
        let path = path.map(|mut voxels| {
            let cost = store.get(store.node(voxels[0])).distance;
            voxels.reverse();
            Path::new(voxels, cost)
        });
        store.recycle();
        Ok(path)
    }

    pub fn search(
        &self,
        reader: &dyn Reader,
        sources: &dyn VoxelSet,
        goals: &dyn VoxelSet,
    ) -> Result<Found, Error> {
        let graph = &self.graph(reader, Travel::FromRoots)?;
        let mut roots = open_among(graph, sources)?;
        let listed = goals.listed().map(|goals| checked(graph, goals)).transpose()?;
        if listed.as_ref().is_some_and(Vec::is_empty) {
            // With nothing to find, nothing need be searched.
            roots.clear();
        }
        let goals = listed.as_deref().map_or(Goals::Picked(goals), Goals::Listed);
        self.plan.run(
            graph,
            &Query { roots: &roots, goals, limit: self.limit(reader), progress: None },
            Store::pooled(Tiling::of(graph.dim)),
        )
    }

    pub fn field(
        &self,
        reader: &dyn Reader,
        travel: Travel,
        roots: &dyn VoxelSet,
        progress: Option<Progress<'_>>,
    ) -> Result<Field, Error> {
        let graph = &self.graph(reader, travel)?;
        Ok(Field::new(graph, self.search_all(graph, roots, progress)?.store, self.limit(reader)))
    }

    pub fn search_all(
        &self,
        graph: &Graph<'_>,
        roots: &dyn VoxelSet,
        progress: Option<Progress<'_>>,
    ) -> Result<Found, Error> {
        let query = Query {
            roots: &open_among(graph, roots)?,
            goals: Goals::None,
            limit: self.limit(graph.reader),
            progress,
        };
        self.plan.run(graph, &query, Store::new(Tiling::of(graph.dim)))
    }

    fn limit(&self, reader: &dyn Reader) -> f64 {
        reader.precision().upper_bound(self.bounds.limit)
    }

    pub fn graph<'a>(&self, reader: &'a dyn Reader, travel: Travel) -> Result<Graph<'a>, Error> {
        self.bounds.check()?;
        voxel_count(reader.dim())?;
        Ok(Graph::new(reader, &self.moves, travel == Travel::ToRoots, self.bounds.min_cost))
    }
}

/// The open voxels of a set, in ascending order.
fn open_among(graph: &Graph<'_>, set: &dyn VoxelSet) -> Result<Vec<Voxel>, Error> {
    if let Some(listed) = set.listed() {
        return checked(graph, listed);
    }
    let mut picked = Vec::new();
    set.for_each_picked(&mut |pos| picked.extend(graph.reader.is_open(pos).then_some(pos)));
    Ok(picked)
}

/// The open voxels of a user's list, in ascending order. It fails for the first that is outside the
/// volume.
fn checked(graph: &Graph<'_>, mut voxels: Vec<Voxel>) -> Result<Vec<Voxel>, Error> {
    if let Some(&pos) = voxels.iter().find(|&&pos| !is_inside(pos, graph.dim)) {
        return Err(Error::VoxelOutOfBounds { pos, dim: graph.dim });
    }
    voxels.retain(|&pos| graph.reader.is_open(pos));
    let [_, rows, lanes] = graph.dim;
    voxels = crate::support::sorted_by(&voxels, |pos| {
        ((pos[0] * rows + pos[1]) * lanes + pos[2]) as u64
    });
    voxels.dedup();
    Ok(voxels)
}
