//! From a node back to its root.

use crate::storage::{Store, Tree};
use crate::values::{Length, Pos};

/// A path as it is traced: from its far end to the search's root.
pub(crate) struct Trail {
    pub cells: Vec<Pos>,
    pub cost: f64,
}

/// `end` and its ancestors, in that order. `steps` is a guess at how many ancestors there are.
#[inline(always)]
pub(crate) fn trace<N: Copy>(
    end: N,
    steps: usize,
    mut parent: impl FnMut(N) -> Option<N>,
) -> Vec<N> {
    let (mut nodes, mut next) = (Vec::with_capacity(steps.max(7) + 1), Some(end));
    while let Some(node) = next {
        nodes.push(node);
        next = parent(node);
    }
    nodes
}

impl<D: Length> Tree<D> {
    /// The path between `end` and its root, if it was reached. Its cost leaves the root's seed out.
    pub fn trail(&self, end: Pos) -> Option<Trail> {
        let distance: f64 = self.get(end)?.into();
        let cells = match self.store {
            // The same call, but compiled for this store alone: tracing is much of such a search.
            Store::Steps { .. } => trace(end, distance as usize, |pos| self.parent(pos)),
            _ => trace(end, 0, |pos| self.parent(pos)),
        };
        let seed: f64 = self.get(*cells.last()?)?.into();
        Some(Trail { cells, cost: distance - seed })
    }
}
