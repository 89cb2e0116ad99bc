//! The least that a breadth-first search with state can keep.

use crate::search::{Parent, Visited};
use crate::state::{ChunkedList, GrowingBits, RouteLabels};

/// All that the FIFO loop needs to find one route: a bit for each node, and a log of the edges that it
/// took. The bits stay in the cache, and the log is written in order.
#[derive(Default)]
pub(crate) struct EdgeLog {
    reached: GrowingBits,
    log: ChunkedList<TakenEdge>,
}

#[derive(Clone, Copy)]
struct TakenEdge {
    /// For a root, itself.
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
    /// A node is logged after its parent, so one pass back through the log meets them all.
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
