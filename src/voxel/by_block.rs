//! A search by blocks of 8×8×16 voxels. Blocks are taken best first, as they are in two dimensions, and each is settled by
//! the [row kernel](crate::kernels::rows).
//!
//! Invariant: a step can improve on a distance only if it enters a row that is pending, in a block that waits under a key
//! no greater than that of the step's tail. Steps past the cutoff, and gains within the slack, are exempt.

use std::cmp::Reverse;

use super::graph::Graph;
use super::heuristic::OpenSpace;
use super::plan::{Goals, Query};
use super::store::{Store, TouchedBlock};
use super::tiling::{EXTENT, Local, SHAPE};
use super::tuning::{ROW_PULLS_PER_VISIT, ROW_PULLS_PER_VOXEL};
use super::{Voxel, shifted};
use crate::grid::BLOCK;
use crate::kernels::blocks::GaveUp;
use crate::kernels::blocks::scheduler::{BlockHeap, IgnoredBits, WaitingBlock};
use crate::kernels::rows::{
    HeadCosts, MeanCosts, Patch, PendingRows, RING_LANES, RowSolver, STRIDE, Spill, Stencil,
    TailCosts, start_of,
};
use crate::rules::{CostModel, greatest_key, slack};
use crate::search::{Label, Labels, Parent};
use crate::support::{Pooled, lesser, ones};

/// The row kernel, set up for one graph.
pub(super) struct Kernel<'a> {
    graph: &'a Graph<'a>,
    stencil: Stencil,
    solver: &'static dyn RowSolver,
    patch: Pooled<Patch>,
}

impl<'a> Kernel<'a> {
    /// Whether the rule has a cost for each voxel, and every move stays within a block's ring.
    pub fn suits(graph: &Graph<'_>) -> bool {
        matches!(graph.reader.cost_model(), CostModel::EntryCosts | CostModel::MeanCosts)
            && graph
                .moves
                .iter()
                .all(|step| step.offset.iter().all(|part| part.unsigned_abs() <= 1))
    }

    pub fn new(graph: &'a Graph<'a>, store: &Store) -> Self {
        let moves = (0..graph.moves.len())
            .map(|nth| (store.tiling.local(graph.heading(nth)), graph.moves[nth].length));
        let solver: &dyn RowSolver = match graph.reader.cost_model() {
            CostModel::MeanCosts => &MeanCosts,
            _ if graph.is_backward => &TailCosts,
            _ => &HeadCosts,
        };
        Self { graph, stencil: Stencil::new(SHAPE, moves), solver, patch: Pooled::take() }
    }

    /// Fills the patch with a block and its ring.
    fn load(&mut self, store: &Store, block: &TouchedBlock) -> Result<(), GaveUp> {
        let patch = &mut *self.patch;
        gather_values(store, block.origin, patch.values.rows_mut(SHAPE.patch_rows()));
        let [_, row_axis, lane_axis] = store.tiling.axes;
        for (plane, rows) in
            (-1..).zip(patch.costs.rows_mut(SHAPE.patch_rows()).chunks_mut(SHAPE.rows_per_plane()))
        {
            let first =
                store.tiling.voxel(shifted(block.origin, [plane, -1, -(RING_LANES as isize)]));
            self.graph.reader.voxel_costs(first, row_axis, lane_axis, rows);
        }
        let has_walls = patch.check_costs(&self.stencil, self.graph.least_rate.valid)?;
        patch.masked = 0;
        if has_walls && self.graph.avoids_corners() {
            patch.forbid_corners(&self.stencil, false);
        }
        if self.graph.reader.cost_model() == CostModel::MeanCosts {
            patch.halve_costs(&self.stencil);
        }
        Ok(())
    }

    /// Gives each voxel of a block the straightest parent that is nearer to the roots, if it has one. Roots keep their tag.
    pub fn name_parents(&mut self, store: &mut Store, block: TouchedBlock) -> Result<(), GaveUp> {
        self.load(store, &block)?;
        for (plane, row, slot) in block.all_rows() {
            let parents =
                self.solver.parents(&self.patch, &self.stencil, SHAPE.row_number(plane, row));
            for (tag, parent) in store.blocks.rows[slot].tags.iter_mut().zip(parents) {
                *tag = if *tag == Parent::ROOT.0 { *tag } else { parent.0 };
            }
        }
        Ok(())
    }
}

/// Copies the values of the block at `origin`, and of its ring, into a patch's `rows`.
fn gather_values(store: &Store, origin: Local, rows: &mut [[f64; STRIDE]]) {
    // Along planes or rows: the first row of the block before, of this block and of the next that the patch takes.
    let parts = |count: usize| [(-1, count - 1, 1), (0, 0, count), (1, 0, 1)];
    let mut first_plane = 0;
    for (plane_side, from_plane, planes) in parts(SHAPE.planes) {
        let mut first_row = 0;
        for (row_side, from_row, row_count) in parts(SHAPE.rows) {
            let block = |lane_side| {
                store.block_at(neighbor_origin(origin, [plane_side, row_side, lane_side]))
            };
            let side_by_side = [block(-1), block(0), block(1)];
            for plane in 0..planes {
                for row in 0..row_count {
                    let values = |block: Option<&TouchedBlock>| {
                        let has_row = |block: &&TouchedBlock| {
                            from_plane + plane < block.planes.into()
                                && from_row + row < block.rows.into()
                        };
                        &store.blocks.rows[block
                            .filter(has_row)
                            .map_or(0, |block| block.row(from_plane + plane, from_row + row))]
                        .values
                    };
                    let copy =
                        &mut rows[(first_plane + plane) * SHAPE.rows_per_plane() + first_row + row];
                    copy[RING_LANES - 1] = values(side_by_side[0])[BLOCK - 1];
                    copy[RING_LANES..][..BLOCK].copy_from_slice(values(side_by_side[1]));
                    copy[RING_LANES + BLOCK] = values(side_by_side[2])[0];
                }
            }
            first_row += row_count;
        }
        first_plane += planes;
    }
}

#[inline(always)]
fn neighbor_origin(origin: Local, blocks: [isize; 3]) -> Local {
    shifted(origin, [0, 1, 2].map(|nth| blocks[nth] * EXTENT[nth] as isize))
}

/// What is known about a touched block besides its distances.
#[derive(Clone)]
struct Status {
    pending: PendingRows,
    /// The least key that the block has been woken under since it was last settled. It is infinity unless the block waits.
    key: f64,
    /// The nodes of the goals in the block. `None` until its first visit.
    goals: Option<Vec<u32>>,
}

struct Sweep<'a> {
    query: &'a Query<'a>,
    heuristic: &'a OpenSpace,
    store: &'a mut Store,
    /// By slot.
    statuses: Vec<Status>,
    open: BlockHeap,
    ignored_bits: IgnoredBits,
    /// A block with this key or a greater one cannot change the answer.
    cutoff: f64,
    nearest_goal: Option<u32>,
}

/// Searches into an empty `store`, and returns the node of the nearest goal if it finds one. It names no parents. It gives
/// up once its work is `spare_work` more than a search by voxels would have taken.
pub(super) fn search(
    kernel: &mut Kernel<'_>,
    query: &Query<'_>,
    heuristic: &OpenSpace,
    store: &mut Store,
    spare_work: usize,
) -> Result<Option<u32>, GaveUp> {
    let ignored_bits = if heuristic.is_zero() { IgnoredBits::NONE } else { IgnoredBits::ROUNDING };
    let cutoff = greatest_key(query.limit).next_up();
    let mut sweep = Sweep {
        query,
        heuristic,
        store,
        statuses: Vec::new(),
        open: BlockHeap::new(),
        ignored_bits,
        cutoff,
        nearest_goal: None,
    };
    for &root in query.roots {
        sweep.add_root(root)?;
    }
    let spill = &mut *Pooled::<Spill>::take();
    let mut work = 0;
    let mut allowance = spare_work;
    while let Some((slot, key)) = sweep.pop() {
        sweep.store.grow_early().ok_or(GaveUp::OutOfMemory)?;
        let block = sweep.store.blocks.touched[slot];
        kernel.load(sweep.store, &block)?;
        let pending = std::mem::take(&mut sweep.statuses[slot].pending);
        let settled =
            kernel.solver.settle(&mut kernel.patch, &kernel.stencil, &pending, slack(key), spill);
        let mut reached = 0;
        for plane in 0..block.planes.into() {
            for row in ones(0, settled.changed[plane].into()) {
                let values = &mut sweep.store.blocks.rows[block.row(plane, row)].values;
                let new = kernel.patch.values.line(start_of(SHAPE.row_number(plane, row)));
                reached += values
                    .iter()
                    .zip(new)
                    .filter(|&(&old, &new)| (old == f64::INFINITY) & (new < old))
                    .count();
                *values = *new;
            }
        }
        sweep.check_goals(slot);
        sweep.wake_neighbors(block.origin, &kernel.patch, spill);
        work += ROW_PULLS_PER_VISIT + settled.pulls;
        allowance = allowance.saturating_add(ROW_PULLS_PER_VOXEL * reached);
        if work > allowance {
            return Err(GaveUp::Losing);
        }
    }
    Ok(sweep.nearest_goal)
}

impl Sweep<'_> {
    fn add_root(&mut self, root: Voxel) -> Result<(), GaveUp> {
        self.store.grow_early().ok_or(GaveUp::OutOfMemory)?;
        let local = self.store.tiling.local(root);
        let slot = self.touch(local);
        let node = self.store.blocks.touched[slot].node(local);
        self.store.set(node, Label::new(0.0, Parent::ROOT), node);
        let place = [local[0] % SHAPE.planes, local[1] % SHAPE.rows];
        self.statuses[slot].pending.written[place[0]] |= 1 << place[1];
        self.wake(slot, self.heuristic.at(root), place.map(|part| part as u8));
        Ok(())
    }

    fn touch(&mut self, local: Local) -> usize {
        let slot = self.store.touch(local);
        if slot == self.statuses.len() {
            self.statuses.push(Status {
                pending: PendingRows::default(),
                key: f64::INFINITY,
                goals: None,
            });
        }
        slot
    }

    /// Makes a block wait under `key`, unless it has a lower one or the key is past the cutoff.
    fn wake(&mut self, slot: usize, key: f64, entrance: [u8; 2]) {
        let status = &mut self.statuses[slot];
        if key < status.key && key < self.cutoff {
            status.key = key;
            status.pending.entrance = entrance;
            self.open.push(Reverse(WaitingBlock::new(key, slot, self.ignored_bits)));
        }
    }

    /// The slot and the key of the next block to settle, which stops waiting.
    fn pop(&mut self) -> Option<(usize, f64)> {
        while let Some(Reverse(entry)) = self.open.pop() {
            let key = self.statuses[entry.slot()].key;
            // An entry is stale if its block has since been settled, or woken under a lower key.
            if key < self.cutoff && entry == WaitingBlock::new(key, entry.slot(), self.ignored_bits)
            {
                self.statuses[entry.slot()].key = f64::INFINITY;
                return Some((entry.slot(), key));
            }
        }
        None
    }

    /// Lowers the cutoff to suit the nearest goal that has been reached in a block.
    fn check_goals(&mut self, slot: usize) {
        let store = &*self.store;
        let goals = self.statuses[slot]
            .goals
            .get_or_insert_with(|| goals_in(store, store.blocks.touched[slot], self.query.goals));
        for &goal in &*goals {
            let distance = store.get(goal).distance;
            let is_nearest =
                self.nearest_goal.is_none_or(|known| distance <= store.get(known).distance);
            if is_nearest && distance <= self.query.limit.min(f64::MAX) {
                self.nearest_goal = Some(goal);
                // A block that could gain only the slack is not worth settling.
                self.cutoff = distance - slack(distance);
            }
        }
    }

    fn wake_neighbors(&mut self, origin: Local, patch: &Patch, spill: &Spill) {
        // By neighbour, the least key of a voxel that gives to it, and that voxel's plane and row.
        let mut least = [(f64::MAX, [0; 2]); 27];
        for giver in &spill.givers {
            let [plane, row] = [giver.plane, giver.row].map(usize::from);
            let values = patch.values.line(start_of(SHAPE.row_number(plane, row)));
            let h = |lane| {
                self.heuristic.at(self.store.tiling.voxel([
                    origin[0] + plane,
                    origin[1] + row,
                    origin[2] + lane,
                ]))
            };
            let key = ones(0, giver.lanes.into())
                .map(|lane| values[lane % BLOCK] + h(lane))
                .fold(f64::MAX, lesser);
            let least = &mut least[usize::from(giver.neighbor)];
            if key < least.0 {
                *least = (key, [giver.plane, giver.row]);
            }
        }
        for neighbor in ones(0, spill.neighbors.into()) {
            let (key, giver) = least[neighbor];
            if key < self.cutoff {
                let offset = Spill::offset_of(neighbor);
                let slot = self.touch(neighbor_origin(origin, offset));
                self.statuses[slot].pending.add(&spill.rows[neighbor]);
                self.wake(slot, key, SHAPE.entrance_from(giver, offset));
            }
        }
    }
}

/// The nodes of the goals in a block.
fn goals_in(store: &Store, block: TouchedBlock, goals: Goals<'_>) -> Vec<u32> {
    let tiling = store.tiling;
    let extent = tiling.extent_at(block.origin);
    match goals {
        Goals::None => Vec::new(),
        Goals::Listed(goals) if goals.len() < extent.iter().product() => {
            let in_block = goals
                .iter()
                .map(|&goal| tiling.local(goal))
                .filter(|&goal| super::tiling::Tiling::share_a_block(goal, block.origin));
            in_block.map(|goal| block.node(goal)).collect()
        }
        _ => {
            let nodes = block.all_rows().flat_map(|(_, _, slot)| {
                (0..extent[2]).map(move |lane| (slot * BLOCK + lane) as u32)
            });
            nodes.filter(|&node| goals.contains(store.pos(node))).collect()
        }
    }
}
