//! The block kernel for costs. [`cost_lines`](super::cost_lines) has its arithmetic.
//!
//! A block's weights take many times the room of its costs, and it is visited only a few times, soon
//! after each other. So only the weights of the blocks that were read last are kept.

use fearless_simd::{Simd, prelude::*};

use super::cost_lines::{Changes, Line, Weights, bits, border, load, name_parents, relax};
use super::cost_lines::{store, take_gains};
use super::scheduler::{BlockKernel, Blocks};
use super::step_lines::inner_steps;
use super::steps::corner_cell;
use super::{GaveUp, Source, Sweep};
use crate::geometry::{EAST, KING, NORTH, SOUTH, WEST, opposite};
use crate::search::greatest_key;
use crate::search::heuristic::BorderHeuristic;
use crate::storage::{
    BLOCK, CostBlock, CostPlane, Pooled, Scratch, Sparse, Square, ones, with_simd,
};
use crate::values::Pos;

/// Work is counted in the cells that the best-first loop would expand in the same time.
const READ_WORK: usize = 16;
const VISIT_WORK: usize = 4;
const TRANSPOSE_WORK: usize = 3;

/// With `DIAGONAL` it serves eight ways and hexes, which differ only in their weights.
pub(crate) struct CostKernel<const DIAGONAL: bool> {
    cache: Pooled<WeightCache>,
    /// How many blocks' weights are kept.
    capacity: usize,
    reads: usize,
    /// For a field: the direction of the move on each heading, with which to name parents.
    directions: Option<[u8; 8]>,
    work: usize,
    /// The work that may be done beyond what the cells reached would cost one by one.
    patience: usize,
    /// When the work passes this, those cells are counted again.
    allowance: usize,
}

/// A ring of entries, each the planes of one block.
#[derive(Default)]
struct WeightCache {
    planes: Vec<CostPlane>,
    /// The slot of the block in each entry.
    owners: Vec<usize>,
}

impl Scratch for WeightCache {
    fn wipe(&mut self) {
        // Planes are overwritten whole, so keeping them saves filling them first.
        self.owners.clear();
    }

    fn heap_bytes(&self) -> usize {
        self.planes.heap_bytes() + self.owners.heap_bytes()
    }
}

#[derive(Default)]
pub(crate) struct Pending {
    /// Since the block was last settled.
    gained: Changes,
    /// Where its weights are, if it still owns that entry.
    entry: usize,
}

/// Sums of the same steps in another order differ by less than this. Ignoring such gains keeps
/// neighbours from waking each other, and costs whole numbers nothing.
#[inline]
fn slack(cost: f64) -> f64 {
    (cost.abs() * 1e-13).min(0.25)
}

impl<const DIAGONAL: bool> CostKernel<DIAGONAL> {
    const PLANES: usize = Weights::<DIAGONAL>::PLANES;

    /// For a field, `parents` says whether the search is backward.
    pub fn new(capacity: usize, patience: usize, parents: Option<bool>) -> Self {
        let direction =
            |backward, heading| (if backward { opposite(heading) } else { heading }) as u8;
        let directions = parents.map(|backward| std::array::from_fn(|at| direction(backward, at)));
        let (cache, allowance) = (Pooled::take(), patience);
        Self { cache, capacity, reads: 0, directions, work: 0, patience, allowance }
    }

    #[inline(always)]
    fn weights(&self, entry: usize) -> Weights<'_, DIAGONAL> {
        Weights(&self.cache.planes[entry * Self::PLANES..][..Self::PLANES])
    }

    /// Parents are named as late as can be, since a block may be settled again.
    #[inline(always)]
    fn retire<S: Simd>(&self, simd: S, entry: usize, blocks: &mut [CostBlock]) {
        if let Some(directions) = self.directions {
            name_parents(
                simd,
                &mut blocks[self.cache.owners[entry]],
                self.weights(entry),
                directions,
            );
        }
    }

    /// The entry that holds a block's weights, which are read if need be.
    #[inline(always)]
    fn entry<S: Simd>(
        &mut self,
        simd: S,
        blocks: &mut Blocks<Self>,
        slot: usize,
        source: &Source<'_, [CostPlane]>,
    ) -> Result<usize, GaveUp> {
        let state = &mut blocks.work.states[slot];
        if self.cache.owners.get(state.pending.entry) == Some(&slot) {
            return Ok(state.pending.entry);
        }
        let entry = self.reads % self.capacity;
        if entry < self.cache.owners.len() {
            self.retire(simd, entry, &mut blocks.store.items);
            self.cache.owners[entry] = slot;
        } else {
            self.cache.add(slot, Self::PLANES, self.capacity);
        }
        (state.pending.entry, self.reads, self.work) =
            (entry, self.reads + 1, self.work + READ_WORK);
        let planes = &mut self.cache.planes[entry * Self::PLANES..][..Self::PLANES];
        (source.read)(state.corner, planes)?;
        Weights::<DIAGONAL>::prepare(simd, planes);
        Ok(entry)
    }

    /// Offers `costs` to the cells beyond one side of a block.
    #[inline(always)]
    fn offer<S: Simd>(
        simd: S,
        blocks: &mut Blocks<Self>,
        (slot, side): (usize, usize),
        (costs, slack): (Line<S>, f64),
        heuristic: &dyn BorderHeuristic,
    ) {
        if costs[0].min(costs[1]).min(costs[2].min(costs[3])).simd_lt(blocks.cutoff).all_false() {
            return;
        }
        let (neighbor, first) = blocks.beyond(slot, side);
        let ((block, pending), line) = (blocks.get_mut(neighbor), border(opposite(side)));
        let is_row = side < WEST;
        let mut values = match is_row {
            true => block.costs[line],
            false => std::array::from_fn(|row| block.costs[row][line]),
        };
        let mut known = load(simd, &values);
        let lanes = bits(take_gains(&mut known, costs, slack));
        if lanes == 0 {
            return;
        }
        store(known, &mut values);
        let Changes { rows, cols } = &mut pending.gained;
        if is_row {
            block.costs[line] = values;
            (*rows, *cols) = (*rows | 1 << line, *cols | lanes);
        } else {
            (0..BLOCK).for_each(|row| block.costs[row][line] = values[row]);
            (*rows, *cols) = (*rows | lanes, *cols | 1 << line);
        }
        let along = KING[if is_row { EAST } else { SOUTH }];
        blocks.wake(neighbor, heuristic.least_key(first, along, &values, lanes));
    }

    /// Gives up when the work so far would have settled all the reached cells one by one. So a map
    /// that defeats blocks takes at most about twice what it would have.
    #[inline(never)]
    fn review(&mut self, blocks: &[CostBlock]) -> Result<(), GaveUp> {
        let costs = blocks.iter().map(|block| block.costs.as_flattened().iter());
        let reached: usize =
            costs.map(|costs| costs.filter(|&&cost| cost < f64::INFINITY).count()).sum();
        self.allowance = self.patience.saturating_add(reached);
        // The margin keeps reviews few.
        if self.work + self.work / 8 > self.allowance { Err(GaveUp::Losing) } else { Ok(()) }
    }
}

impl Sweep<CostKernel<false>> {
    /// See [`finish`]. Each kernel has a copy, so that neither is compiled for each rule.
    pub fn finish(self) -> Swept {
        finish(self)
    }
}

impl Sweep<CostKernel<true>> {
    pub fn finish(self) -> Swept {
        finish(self)
    }
}

/// The nearest goals, the blocks, and the greatest cost in them that counts as reached.
type Swept = (Vec<u32>, Sparse<CostBlock>, f64);

/// Names the parents in the blocks whose weights are still kept.
fn finish<const DIAGONAL: bool>(sweep: Sweep<CostKernel<DIAGONAL>>) -> Swept {
    let (goals, mut blocks) = (sweep.goals(), sweep.blocks.store);
    with_simd!(sweep.level, simd => for entry in 0..sweep.kernel.cache.owners.len() {
        sweep.kernel.retire(simd, entry, &mut blocks.items);
    });
    (goals, blocks, sweep.limit)
}

impl WeightCache {
    fn add(&mut self, owner: usize, planes: usize, capacity: usize) {
        self.owners.push(owner);
        let needed = self.owners.len() * planes;
        if self.planes.capacity() < needed {
            // One step to the full size, so that two large buffers are never held at once.
            let entries = if self.owners.len() <= 8 { 8 } else { capacity };
            self.planes.reserve_exact(entries * planes - self.planes.len());
        }
        self.planes.resize(needed.max(self.planes.len()), CostPlane::FORBIDDEN);
    }
}

impl<const DIAGONAL: bool> BlockKernel for CostKernel<DIAGONAL> {
    type Block = CostBlock;
    type Pending = Pending;
    type Weights = [CostPlane];

    #[inline]
    fn lower(
        &self,
        (block, pending): (&mut CostBlock, &mut Pending),
        first: Pos,
        offers: impl Iterator<Item = (usize, f64)>,
        heuristic: &dyn BorderHeuristic,
    ) -> f64 {
        let (costs, mut lanes) = (&mut block.costs[first.row % BLOCK], 0);
        for (col, cost) in offers {
            if cost < costs[col] - slack(cost) {
                (costs[col], lanes) = (cost, lanes | 1 << col);
            }
        }
        if lanes == 0 {
            return f64::INFINITY;
        }
        pending.gained.rows |= 1 << (first.row % BLOCK);
        pending.gained.cols |= lanes;
        heuristic.least_key(first, KING[EAST], costs, lanes)
    }

    #[inline(always)]
    fn settle<S: Simd>(
        &mut self,
        simd: S,
        blocks: &mut Blocks<Self>,
        (slot, key): (usize, f64),
        source: &Source<'_, [CostPlane]>,
    ) -> Result<(), GaveUp> {
        let entry = self.entry(simd, blocks, slot, source)?;
        let (weights, slack) = (self.weights(entry), slack(key));
        let (block, pending) = blocks.get_mut(slot);
        let (gained, mut cols) = (std::mem::take(&mut pending.gained), CostPlane::FORBIDDEN);
        let (changed, transposes) =
            relax(simd, (&mut block.costs, &mut cols.0), weights, (gained, slack));
        debug_assert!(is_settled(&block.costs, weights));

        for side in [NORTH, SOUTH, WEST, EAST] {
            let (lines, changed) = match side < WEST {
                true => (&blocks.store.items[slot].costs, changed.rows),
                false => (&cols.0, changed.cols),
            };
            if changed & 1 << border(side) != 0 {
                let costs = weights.outflow(simd, lines, side);
                Self::offer(simd, blocks, (slot, side), (costs, slack), source.heuristic);
            }
        }
        for heading in ones(0, if DIAGONAL { 0xf0 } else { 0 }) {
            let ([row, col], corner) = (corner_cell(heading), blocks.work.states[slot].corner);
            if changed.rows >> row & changed.cols >> col & 1 == 1 {
                let cost =
                    blocks.store.items[slot].costs[row][col] + weights.0[heading].0[row][col];
                let far = Pos::new(corner.row + row, corner.col + col).shifted(KING[heading]);
                blocks.offer(self, far, cost, source.heuristic);
            }
        }
        self.work += VISIT_WORK + TRANSPOSE_WORK * transposes;
        if self.work > self.allowance { self.review(&blocks.store.items) } else { Ok(()) }
    }

    #[inline]
    fn cutoff(cost: f64, or_equal: bool) -> f64 {
        if or_equal { greatest_key(cost).next_up() } else { cost - slack(cost) }
    }
}

fn is_settled<const DIAGONAL: bool>(costs: &Square<f64>, weights: Weights<'_, DIAGONAL>) -> bool {
    let steps = inner_steps().filter(|&(_, heading, _)| DIAGONAL || heading < 4);
    steps.into_iter().all(|([row, col], heading, [to_row, to_col])| {
        let plane = &weights.0[heading].0;
        let weight = if matches!(heading, WEST | EAST) { plane[col][row] } else { plane[row][col] };
        costs[to_row][to_col] - 0.25 <= costs[row][col] + weight
    })
}
