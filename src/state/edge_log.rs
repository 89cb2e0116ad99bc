//! Minimal storage for a breadth-first search with state that needs only one route.

use super::{ChunkedList, GrowingBits, RouteLabels};
use crate::search::{Parent, Visited};

/// A visited bit for each node, and a log of the edge by which each node was first reached. The
/// bits are small enough to stay in the processor's cache, and the log is written sequentially.
#[derive(Default)]
pub(crate) struct EdgeLog {
    reached: GrowingBits,
    log: ChunkedList<TakenEdge>,
}

#[derive(Clone, Copy)]
struct TakenEdge {
    /// A root is logged as an edge from itself.
    from: u32,
    to: u32,
}

impl Visited for EdgeLog {
    #[inline(always)]
    fn contains(&self, node: u32) -> bool {
        self.reached.contains(node)
    }

    fn insert(&mut self, node: u32, steps: u32, parent: Parent, from: u32) {
        self.insert_if_new(node, steps, parent, from);
    }

    #[inline(always)]
    fn insert_if_new(&mut self, node: u32, _: u32, _: Parent, from: u32) -> bool {
        let is_new = self.reached.insert(node);
        self.log.push_if(TakenEdge { from, to: node }, is_new);
        is_new
    }
}

impl RouteLabels for EdgeLog {
    /// A node is logged after its parent, so one backward pass through the log finds all of a
    /// node's ancestors.
    fn parents(&self) -> impl FnMut(u32) -> Option<u32> {
        let mut backwards = self.log.backwards();
        move |node| Some(backwards.find(|edge| edge.to == node)?.from).filter(|&from| from != node)
    }

    fn cost(&self, _: u32) -> Option<f64> {
        None
    }

    fn bytes(&self) -> usize {
        self.reached.bytes() + size_of::<TakenEdge>() * self.log.len()
    }
}
