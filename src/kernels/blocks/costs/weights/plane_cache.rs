//! Keeps the planes of the blocks that were read last.
//!
//! Planes take many times the memory of a block's costs. But a block is visited only a few times,
//! soon after each other, so a small cache saves most of the reading.

use std::ops::Range;

use super::planes::{FORBIDDEN, Plane, PlaneWeights, planes_per_block, read_planes};
use super::{BlockId, WeightSource, Weights};
use crate::kernels::blocks::costs::weights::GaveUp;
use crate::search::Graph;
use crate::support::{Pooled, Scratch};
use crate::tuning::WORK_PER_PLANE;

/// How many entries are allocated at first. A short search needs no more.
const FIRST_ENTRIES: usize = 4;

/// A ring of *entries*, each the planes of one block. The oldest is evicted first.
pub(crate) struct PlaneCache {
    buffers: Pooled<Buffers>,
    /// The most entries that the cache may hold.
    capacity: usize,
    planes_per_entry: usize,
    current_entry: usize,
    /// The entry that the next block to be read will take.
    next_entry: usize,
}

#[derive(Default)]
struct Buffers {
    planes: Vec<Plane>,
    /// By entry, its block's slot.
    owners: Vec<usize>,
    /// By slot, the entry that its block was last given. Another block may own that entry by now.
    entries: Vec<u32>,
}

impl PlaneCache {
    /// A cache of at most `bytes`, except that it always has at least one entry.
    pub fn new(graph: &Graph<'_>, bytes: usize) -> Self {
        let planes_per_entry = planes_per_block(graph);
        let capacity = (bytes / size_of::<Plane>() / planes_per_entry).max(1);
        Self {
            buffers: Pooled::take(),
            capacity,
            planes_per_entry,
            current_entry: 0,
            next_entry: 0,
        }
    }

    #[inline]
    fn entry_of(&self, slot: usize) -> Option<usize> {
        let entry = *self.buffers.entries.get(slot)? as usize;
        (self.buffers.owners.get(entry) == Some(&slot)).then_some(entry)
    }

    #[inline]
    fn planes_of(&self, entry: usize) -> Range<usize> {
        entry * self.planes_per_entry..(entry + 1) * self.planes_per_entry
    }

    /// Gives the next entry to a block, and returns it.
    fn claim(&mut self, slot: usize) -> usize {
        let entry = self.next_entry;
        self.next_entry = (entry + 1) % self.capacity;
        let planes_needed = self.planes_of(entry).end;
        let Buffers { planes, owners, entries } = &mut *self.buffers;
        owners.resize(owners.len().max(entry + 1), slot);
        owners[entry] = slot;
        entries.resize(entries.len().max(slot + 1), 0);
        entries[slot] = entry as u32;
        if planes.len() < planes_needed {
            // The buffer grows to its full size in one step, so that two large buffers are never
            // held at once.
            let room = if entry < FIRST_ENTRIES {
                self.capacity.min(FIRST_ENTRIES)
            } else {
                self.capacity
            };
            planes.reserve_exact(room * self.planes_per_entry - planes.len());
            planes.resize(planes_needed, FORBIDDEN);
        }
        entry
    }
}

impl WeightSource for PlaneCache {
    fn load(&mut self, graph: &Graph<'_>, block: BlockId) -> Result<usize, GaveUp> {
        if let Some(entry) = self.entry_of(block.slot) {
            self.current_entry = entry;
            return Ok(0);
        }
        self.current_entry = self.claim(block.slot);
        let planes = self.planes_of(self.current_entry);
        let planes = &mut self.buffers.planes[planes];
        read_planes(graph, block.origin, planes)?;
        Ok(WORK_PER_PLANE * graph.board.moves.count())
    }

    #[inline(always)]
    fn weights(&self) -> impl Weights {
        PlaneWeights::new(&self.buffers.planes[self.planes_of(self.current_entry)])
    }

    fn keeps_for_now(&self, slot: usize) -> bool {
        self.entry_of(slot).is_some()
    }

    fn evicted_by(&self, slot: usize) -> Option<usize> {
        self.buffers.owners.get(self.next_entry).copied().filter(|_| !self.keeps_for_now(slot))
    }
}

impl Scratch for Buffers {
    fn wipe(&mut self) {
        // Planes are written before they are read, so keeping them saves filling them first.
        self.owners.clear();
        self.entries.clear();
    }

    fn heap_bytes(&self) -> usize {
        self.planes.heap_bytes() + self.owners.heap_bytes() + self.entries.heap_bytes()
    }
}
