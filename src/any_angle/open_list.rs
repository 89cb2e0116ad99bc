//! The open list of a search over corners: a binary heap in which no two corners tie.
//!
//! Of equal keys, the corner that comes first in reading order is popped first. So the order of a
//! search does not depend on the corners' numbers, which edits change, or on which edges are
//! cached.

use super::VisibilityGraph;

use crate::search::OpenList;
use crate::support::{PackedHeap, Pooled};

pub(super) struct CornerHeap<'a> {
    graph: &'a VisibilityGraph,
    /// From the most significant end, an entry has the 64 bits of a key, 32 of the node's
    /// [rank](VisibilityGraph::rank_of), and 32 of the node.
    entries: Pooled<PackedHeap>,
    last_key: f64,
}

impl<'a> CornerHeap<'a> {
    pub fn new(graph: &'a VisibilityGraph) -> Self {
        Self { graph, entries: Pooled::take(), last_key: 0.0 }
    }
}

impl OpenList for CornerHeap<'_> {
    #[inline]
    fn push(&mut self, key: f64, node: u32) {
        let low_half = u64::from(self.graph.rank_of(node)) << 32 | u64::from(node);
        self.entries.push(u128::from(key.to_bits()) << 64 | u128::from(low_half));
    }

    #[inline]
    fn pop(&mut self) -> Option<u32> {
        let entry = self.entries.pop()?;
        self.last_key = f64::from_bits((entry >> 64) as u64);
        Some(entry as u32)
    }

    #[inline]
    fn last_key(&self) -> f64 {
        self.last_key
    }
}
