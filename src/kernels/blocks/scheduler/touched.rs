//! The blocks that a search has touched, and which of them are waiting to be settled.
//!
//! A block has two parts, which share a slot. Its distances are in the store, which becomes the
//! search's result. Its [`BlockStatus`] is in scratch memory, which goes back to the thread's pool
//! afterwards.

use std::cmp::Reverse;
use std::num::NonZeroU32;

use super::open_list::{BlockHeap, IgnoredBits, WaitingBlock};
use super::survey::{Survey, SurveyRanges};
use super::{BlockKernel, BlockVisit};
use crate::grid::{BLOCK, Layout, Pos, Tiling};
use crate::kernels::Block;
use crate::moves::{KING, opposite};
use crate::search::{BorderHeuristic, Query};
use crate::support::{Pooled, Scratch, Sparse};

pub(crate) struct TouchedBlocks<K: BlockKernel> {
    pub layout: Layout,
    pub store: Sparse<K::Block>,
    /// A block with this key or a greater one cannot change the answer, so it is not settled.
    pub cutoff: f64,
    ignored_bits: IgnoredBits,
    pub(super) scratch: Pooled<SweepScratch<K::Pending>>,
}

/// All of a sweep's scratch memory, so that the pool is asked only once.
#[derive(Default)]
pub(super) struct SweepScratch<P> {
    /// Indexed by slot.
    pub statuses: Vec<BlockStatus<P>>,
    open: BlockHeap,
    /// Slots to settle ahead of their turn, if they are still waiting.
    urgent: Vec<usize>,
    pub survey: Survey,
}

/// What is known about a block besides its distances.
#[derive(Default)]
pub(crate) struct BlockStatus<P> {
    /// The kernel's own part.
    pub pending: P,
    pub origin: Pos,
    /// False until the block's first visit is over.
    pub is_visited: bool,
    /// The least key among the cells that have improved since the block was last settled. It is
    /// infinite unless the block is waiting.
    key: f64,
    /// The slot of the block beyond each side, once it has been needed.
    neighbors: [Option<NonZeroU32>; 4],
    pub(super) surveyed: SurveyRanges,
}

impl<K: BlockKernel> TouchedBlocks<K> {
    pub(super) fn new(layout: Layout, query: Query<'_>, mut store: Sparse<K::Block>) -> Self {
        store.cover(Tiling::of(layout).len(), &K::Block::BLANK);
        let mut scratch = Pooled::<SweepScratch<K::Pending>>::take();
        // The store keeps slot 0 for the blank block.
        scratch.statuses.push(BlockStatus::default());
        let has_goals = query.goals.listed().is_none_or(|goals| !goals.is_empty());
        let ignored_bits = if has_goals { IgnoredBits::ROUNDING } else { IgnoredBits::NONE };
        Self { layout, store, cutoff: K::cutoff(query.limit, true), ignored_bits, scratch }
    }

    /// The slot of the block that holds `pos`, which is added if need be.
    #[inline(always)]
    pub fn slot(&mut self, pos: Pos) -> usize {
        let slot = self.store.slot(Tiling::of(self.layout).index(pos));
        let statuses = &mut self.scratch.statuses;
        if slot == statuses.len() {
            let origin = Pos::new(pos.row / BLOCK * BLOCK, pos.col / BLOCK * BLOCK);
            // The statuses grow as the store does, which never leaves a large buffer half empty.
            statuses.reserve_exact(self.store.items.room() - slot);
            statuses.push(BlockStatus { origin, key: f64::INFINITY, ..BlockStatus::default() });
        }
        slot
    }

    /// Returns the slot of the neighbouring block on one `side`, and that neighbour's first cell
    /// along the shared side. The neighbour must be on the grid, and is added if it is new.
    #[inline(always)]
    pub fn beyond(&mut self, slot: usize, side: usize) -> (usize, Pos) {
        let status = &self.scratch.statuses[slot];
        let first = first_cell_beyond(status.origin, side);
        if let Some(neighbor) = status.neighbors[side] {
            return (neighbor.get() as usize, first);
        }
        let neighbor = self.slot(first);
        let statuses = &mut self.scratch.statuses;
        statuses[slot].neighbors[side] = NonZeroU32::new(neighbor as u32);
        statuses[neighbor].neighbors[opposite(side)] = NonZeroU32::new(slot as u32);
        (neighbor, first)
    }

    #[inline(always)]
    pub fn status(&self, slot: usize) -> &BlockStatus<K::Pending> {
        &self.scratch.statuses[slot]
    }

    #[inline(always)]
    pub fn pending_mut(&mut self, slot: usize) -> &mut K::Pending {
        &mut self.scratch.statuses[slot].pending
    }

    #[inline(always)]
    pub fn get_mut(&mut self, slot: usize) -> (&mut K::Block, &mut K::Pending) {
        (&mut self.store.items[slot], &mut self.scratch.statuses[slot].pending)
    }

    /// Queues a block with `key`, unless it is already waiting with a lower key or `key` is past
    /// the cutoff.
    #[inline]
    pub fn wake(&mut self, slot: usize, key: f64) {
        let SweepScratch { statuses, open, .. } = &mut *self.scratch;
        if key < statuses[slot].key && key < self.cutoff {
            statuses[slot].key = key;
            open.push(Reverse(WaitingBlock::new(key, slot, self.ignored_bits)));
        }
    }

    /// Marks a waiting block to be settled ahead of its turn. The final distances are exact
    /// whatever the order.
    #[inline]
    pub fn mark_urgent(&mut self, slot: usize) {
        self.scratch.urgent.push(slot);
    }

    /// Offers a distance to one cell. If that is an improvement, it wakes the cell's block and
    /// returns true.
    #[inline]
    pub fn offer(
        &mut self,
        kernel: &K,
        pos: Pos,
        distance: f64,
        heuristic: &dyn BorderHeuristic,
    ) -> bool {
        distance < self.cutoff && {
            let slot = self.slot(pos);
            let col = pos.col % BLOCK;
            let first = Pos::new(pos.row, pos.col - col);
            let (block, pending) = self.get_mut(slot);
            let key = kernel.lower(block, pending, first, [(col, distance)].into_iter(), heuristic);
            self.wake(slot, key);
            key < f64::INFINITY
        }
    }

    /// Whether the open list is empty. It may hold stale entries, so false does not mean that a
    /// block is waiting.
    #[inline]
    pub(super) fn is_idle(&self) -> bool {
        self.scratch.open.is_empty()
    }

    /// Removes and returns the next block to settle.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<BlockVisit> {
        let SweepScratch { statuses, open, urgent, .. } = &mut *self.scratch;
        while let Some(slot) = urgent.pop() {
            let key = std::mem::replace(&mut statuses[slot].key, f64::INFINITY);
            if key < self.cutoff {
                return Some(BlockVisit { slot, key });
            }
        }
        while let Some(Reverse(entry)) = open.pop() {
            let slot = entry.slot();
            let key = statuses[slot].key;
            if entry > WaitingBlock::last_with(self.cutoff, self.ignored_bits) {
                break;
            }
            // An entry is stale if its block has since been settled, or woken under a lower key.
            let is_current = entry == WaitingBlock::new(key, slot, self.ignored_bits);
            // Entries round their keys, so one may pass the test above and still be past the
            // cutoff.
            if is_current && key < self.cutoff {
                statuses[slot].key = f64::INFINITY;
                return Some(BlockVisit { slot, key });
            }
        }
        None
    }
}

/// The first cell of the row or column just outside one side of the block at `origin`.
#[inline(always)]
fn first_cell_beyond(origin: Pos, side: usize) -> Pos {
    let (down, right) = KING[side];
    // The origin is next to the row above and the column to the left, and a whole block away from
    // the other two.
    let reach = |by: isize| if by > 0 { BLOCK as isize } else { by };
    origin.shifted((reach(down), reach(right)))
}

impl<P: Default + 'static> Scratch for SweepScratch<P> {
    fn wipe(&mut self) {
        self.statuses.clear();
        self.open.clear();
        self.urgent.clear();
        self.survey.wipe();
    }

    fn heap_bytes(&self) -> usize {
        let open = size_of::<WaitingBlock>() * self.open.capacity();
        self.statuses.heap_bytes() + open + self.urgent.heap_bytes() + self.survey.heap_bytes()
    }
}
