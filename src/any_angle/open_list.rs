//! The open list of a search over corners: a binary heap in which no two corners tie.
//!
//! Of equal keys, the corner that comes first in reading order is popped first. So the order of a
//! search does not depend on the corners' numbers, which edits change, or on which edges are
//! cached.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::VisibilityGraph;
use crate::search::OpenList;
use crate::support::{Pooled, Scratch};

/// From the most significant end, an entry has the 64 bits of a key, 32 of the node's
/// [rank](VisibilityGraph::rank_of), and 32 of the node.
#[derive(Default)]
struct Entries(BinaryHeap<Reverse<u128>>);

impl Scratch for Entries {
    fn wipe(&mut self) {
        self.0.clear();
    }

    fn heap_bytes(&self) -> usize {
        size_of::<u128>() * self.0.capacity()
    }
}

pub(super) struct CornerHeap<'a> {
    graph: &'a VisibilityGraph,
    entries: Pooled<Entries>,
    /// The least entry that has been pushed since the last pop. It is often the next to be popped,
    /// and then never enters the heap.
    held: Option<u128>,
    last_key: f64,
}

impl<'a> CornerHeap<'a> {
    pub fn new(graph: &'a VisibilityGraph) -> Self {
        Self { graph, entries: Pooled::take(), held: None, last_key: 0.0 }
    }
}

impl OpenList for CornerHeap<'_> {
    #[inline]
    fn push(&mut self, key: f64, node: u32) {
        let low_half = u64::from(self.graph.rank_of(node)) << 32 | u64::from(node);
        let new = u128::from(key.to_bits()) << 64 | u128::from(low_half);
        if let Some(held) = self.held {
            self.entries.0.push(Reverse(held.max(new)));
        }
        self.held = Some(self.held.map_or(new, |held| held.min(new)));
    }

    #[inline]
    fn pop(&mut self) -> Option<u32> {
        let entry = match self.held.take() {
            Some(held) => match self.entries.0.peek_mut() {
                Some(mut top) if top.0 < held => std::mem::replace(&mut top.0, held),
                _ => held,
            },
            None => self.entries.0.pop()?.0,
        };
        self.last_key = f64::from_bits((entry >> 64) as u64);
        Some(entry as u32)
    }

    #[inline]
    fn last_key(&self) -> f64 {
        self.last_key
    }
}
