//! A binary heap for open lists that need their own order among ties, or keys that may fall.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Scratch;

/// A min-heap of entries that are packed into numbers. A* often pops what it has just pushed, so
/// the least new entry is held outside the heap, and often never enters it.
#[derive(Default)]
pub(crate) struct PackedHeap {
    /// The least entry that has been pushed since the last pop.
    held: Option<u128>,
    heap: BinaryHeap<Reverse<u128>>,
}

impl PackedHeap {
    #[inline(always)]
    pub fn push(&mut self, new: u128) {
        if let Some(held) = self.held {
            self.held = Some(held.min(new));
            self.heap.push(Reverse(held.max(new)));
        } else {
            self.held = Some(new);
        }
    }

    /// Removes the lesser of the held entry and the heap's top. If that is the top, the held entry
    /// replaces it in the heap.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<u128> {
        let Some(held) = self.held.take() else { return Some(self.heap.pop()?.0) };
        match self.heap.peek_mut() {
            Some(mut top) if top.0 < held => Some(std::mem::replace(&mut top.0, held)),
            _ => Some(held),
        }
    }
}

impl Scratch for PackedHeap {
    fn wipe(&mut self) {
        self.held = None;
        self.heap.clear();
    }

    fn heap_bytes(&self) -> usize {
        size_of::<u128>() * self.heap.capacity()
    }
}
