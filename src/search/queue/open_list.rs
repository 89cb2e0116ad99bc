//! What the best-first loop needs of its queue.

use super::BucketQueue;
use crate::support::Pooled;

/// A priority queue of nodes. A node may be pushed again with a lower key. The list may then keep
/// the old entry too, since the loop skips a node that it has closed.
pub(crate) trait OpenList {
    fn push(&mut self, key: f64, node: u32);

    /// Removes a node with the least key.
    fn pop(&mut self) -> Option<u32>;

    /// The last key popped.
    fn last_key(&self) -> f64;

    /// Adds a node whose key equals the last key popped.
    #[inline]
    fn push_first(&mut self, node: u32) {
        self.push(self.last_key(), node);
    }

    /// Removes the next node, if its key is already known to equal the last key popped.
    #[inline]
    fn pop_tie(&mut self) -> Option<u32> {
        None
    }
}

impl OpenList for Pooled<BucketQueue> {
    #[inline(always)]
    fn push(&mut self, key: f64, node: u32) {
        BucketQueue::push(self, key, node);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<u32> {
        BucketQueue::pop(self)
    }

    #[inline(always)]
    fn last_key(&self) -> f64 {
        BucketQueue::last_key(self)
    }

    #[inline(always)]
    fn push_first(&mut self, node: u32) {
        BucketQueue::push_first(self, node);
    }

    #[inline(always)]
    fn pop_tie(&mut self) -> Option<u32> {
        BucketQueue::pop_tie(self)
    }
}
