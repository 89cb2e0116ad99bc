//! A search by blocks of 8×8×16 voxels. Blocks are taken best first, as they are in two dimensions,
//! and each is settled by the [row kernel](crate::kernels::rows).
//!
//! Invariant: if a step could improve a distance, then the block of its head is waiting, with a key
//! no greater than the one that the step offers. The row of its tail is among that block's pending
//! rows. Steps past the cutoff, and gains within the slack, are exempt.

use std::cmp::Reverse;

use super::graph::Graph;
use super::heuristic::OpenSpace;
use super::patching::{copy_in, copy_out, neighbor_offset, neighbor_origin, read_costs};
use super::plan::{Goals, Query};
use super::store::{Store, TouchedBlock};
use super::tiling::{Local, SHAPE, Tiling};
use super::tuning::{ROW_TURNS_PER_VISIT, ROW_TURNS_PER_VOXEL, VISITS_PER_REPORT};
use super::{Voxel, shifted};
use crate::grid::BLOCK;
use crate::kernels::blocks::GaveUp;
use crate::kernels::blocks::scheduler::{BlockHeap, IgnoredBits, WaitingBlock};
use crate::kernels::rows::{
    HeadCosts, MeanCosts, Patch, PendingRows, RowSolver, Spill, Stencil, TailCosts, rows_in,
    start_of,
};
use crate::rules::{CostModel, greatest_key, slack};
use crate::search::{Label, Labels, Parent};
use crate::support::{Pooled, QuickMap, lesser, with_simd};

/// Whether the rule has a cost for each voxel, and every move stays within a block's ring.
pub(super) fn suits(graph: &Graph<'_>) -> bool {
    graph.reader.cost_model() != CostModel::General
        && graph.moves.iter().all(|step| step.offset.iter().all(|part| part.unsigned_abs() <= 1))
}

/// A block that has been woken. It takes no room in the store until it is first settled.
struct Status {
    origin: Local,
    pending: PendingRows,
    /// The least key that the block has been woken under since it was last settled. It is infinity
    /// unless the block waits.
    key: f64,
    /// The nodes of the goals in the block. `None` until its first visit.
    goals: Option<Vec<u32>>,
}

struct Sweep<'a> {
    query: &'a Query<'a>,
    heuristic: &'a OpenSpace,
    store: &'a mut Store,
    statuses: Vec<Status>,
    /// By a block's index in the tiling, its slot in `statuses`.
    slots: QuickMap<u32, u32>,
    open: BlockHeap,
    ignored_bits: IgnoredBits,
    /// A block with this key or a greater one cannot change the answer.
    cutoff: f64,
    nearest_goal: Option<u32>,
}

/// Searches into an empty `store`, and returns the node of the nearest goal if it finds one. It
/// gives up once its work is `spare_work` more than a search by voxels would have taken.
pub(super) fn search(
    graph: &Graph<'_>,
    query: &Query<'_>,
    heuristic: &OpenSpace,
    store: &mut Store,
    spare_work: usize,
) -> Result<Option<u32>, GaveUp> {
    let tiling = store.tiling;
    let in_patch =
        |nth: usize| (nth as u8, tiling.local(graph.heading(nth)), graph.moves[nth].length);
    let stencil = &Stencil::new(SHAPE, &mut (0..graph.moves.len()).map(in_patch));
    let axes_of = |offset: [isize; 3]| offset.iter().filter(|&&part| part != 0).count();
    let most_axes = graph.moves.iter().map(|step| axes_of(step.offset)).max().unwrap_or(0);
    let solver: &dyn RowSolver = match graph.reader.cost_model() {
        CostModel::MeanCosts => &MeanCosts,
        CostModel::EntryCosts if graph.is_backward => &TailCosts,
        _ => &HeadCosts,
    };
    let patch = &mut *Pooled::<Patch>::take();
    let mut sweep = Sweep {
        query,
        heuristic,
        store,
        statuses: Vec::new(),
        slots: QuickMap::default(),
        open: BlockHeap::new(),
        ignored_bits: if heuristic.is_zero() { IgnoredBits::NONE } else { IgnoredBits::ROUNDING },
        cutoff: greatest_key(query.limit).next_up(),
        nearest_goal: None,
    };
    for &root in query.roots {
        sweep.add_root(root)?;
    }
    let mut work = 0;
    let (mut visits, mut reached_in_all) = (0, query.roots.len());
    let mut allowance = spare_work;
    while let Some((slot, key)) = sweep.pop() {
        let origin = sweep.statuses[slot].origin;
        let pending = std::mem::take(&mut sweep.statuses[slot].pending);
        read_costs(patch, graph, stencil, tiling, origin)?;
        copy_in(patch, sweep.store, origin, most_axes);
        let settled = solver.settle(patch, stencil, &pending, slack(key));
        let block = sweep.stored_block(origin)?;
        let reached = copy_out(patch, sweep.store, &block, settled.changed);
        sweep.check_goals(slot, block);
        let spill = solver.spill(patch, stencil, settled.changed, slack(key));
        sweep.wake_neighbors(origin, patch, &spill);
        reached_in_all += reached;
        visits += 1;
        if visits % VISITS_PER_REPORT == 0 {
            query.report(reached_in_all).map_err(|_| GaveUp::Losing)?;
        }
        work += ROW_TURNS_PER_VISIT + settled.turns;
        allowance = allowance.saturating_add(ROW_TURNS_PER_VOXEL * reached);
        if work > allowance {
            return Err(GaveUp::Losing);
        }
    }
    query.report(reached_in_all).map_err(|_| GaveUp::Losing)?;
    Ok(sweep.nearest_goal)
}

impl Sweep<'_> {
    fn add_root(&mut self, root: Voxel) -> Result<(), GaveUp> {
        let local = self.store.tiling.local(root);
        let block = self.stored_block(local)?;
        let node = block.node(local);
        self.store.set(node, Label::new(0.0, Parent::ROOT), node);
        let [plane, row] = [local[0] % SHAPE.planes, local[1] % SHAPE.rows];
        let pending = self.wake(block.origin, self.heuristic.at(root), [plane as u8, row as u8]);
        pending.written |= 1 << SHAPE.row_number(plane, row);
        Ok(())
    }

    /// The store's block that holds a position. It is added if need be.
    fn stored_block(&mut self, local: Local) -> Result<TouchedBlock, GaveUp> {
        self.store.grow_early().ok_or(GaveUp::OutOfMemory)?;
        let slot = self.store.touch(local);
        Ok(self.store.blocks.touched[slot])
    }

    /// Queues a block with `key`, unless it is already waiting with a lower key. Returns the
    /// block's pending rows.
    fn wake(&mut self, origin: Local, key: f64, entrance: [u8; 2]) -> &mut PendingRows {
        let slot = *self.slots.entry(self.store.tiling.block_of(origin)).or_insert_with(|| {
            let pending = PendingRows::default();
            self.statuses.push(Status { origin, pending, key: f64::INFINITY, goals: None });
            self.statuses.len() as u32 - 1
        }) as usize;
        let status = &mut self.statuses[slot];
        if key < status.key {
            status.key = key;
            status.pending.entrance = entrance;
            self.open.push(Reverse(WaitingBlock::new(key, slot, self.ignored_bits)));
        }
        &mut status.pending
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
    fn check_goals(&mut self, slot: usize, block: TouchedBlock) {
        let store = &*self.store;
        let goals = self.statuses[slot]
            .goals
            .get_or_insert_with(|| goals_in(store, block, self.query.goals));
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
        let tiling = self.store.tiling;
        let voxel = |row: usize, lane: isize| {
            let [plane, row] = SHAPE.place_of(row);
            tiling.voxel(shifted(origin, [plane, row, lane]))
        };
        // By neighbour, the least key of a voxel that gains in it, and that voxel's row.
        let mut least = [(f64::INFINITY, 0); 27];
        let mut offer = |side: usize, row: usize, key: f64| {
            let least = &mut least[usize::from(FIRST_NEIGHBORS[row]) + side];
            *least = if key < least.0 { (key, row) } else { *least };
        };
        with_simd!(_simd => for row in rows_in(spill.rows[1]) {
            let values = patch.values.line(start_of(row));
            offer(
                1,
                row,
                self.heuristic.least_key(voxel(row, 0), tiling.axes[2], values, patch.gained[row])
            );
        });
        for (side, lane) in [(0, -1), (2, BLOCK as isize)] {
            for row in rows_in(spill.rows[side]) {
                let value = patch.columns.offers(lane, row)[0];
                let h = if self.heuristic.is_zero() {
                    0.0
                } else {
                    self.heuristic.at(voxel(row, lane))
                };
                offer(side, row, lesser(value + h, f64::MAX));
            }
        }
        for (neighbor, (key, row)) in least.into_iter().enumerate() {
            if key < self.cutoff {
                let offset = neighbor_offset(neighbor);
                let [plane, row] = SHAPE.place_of(row).map(|part| part as u8);
                let entrance = [plane % SHAPE.planes as u8, row % SHAPE.rows as u8];
                self.wake(neighbor_origin(origin, offset), key, entrance).givers |=
                    spill.givers_for(SHAPE, offset);
            }
        }
    }
}

/// A patch's row crosses three blocks, whose [numbers](neighbor_offset) are consecutive. This is
/// the first of those numbers, by row.
static FIRST_NEIGHBORS: [u8; SHAPE.patch_rows()] = {
    let mut table = [0; SHAPE.patch_rows()];
    let mut number = 0;
    while number < table.len() {
        let [plane, row] = SHAPE.place_of(number);
        let sides = [plane.div_euclid(SHAPE.planes as isize), row.div_euclid(SHAPE.rows as isize)];
        table[number] = (9 * (sides[0] + 1) + 3 * (sides[1] + 1)) as u8;
        number += 1;
    }
    table
};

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
                .filter(|&goal| Tiling::share_a_block(goal, block.origin));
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
