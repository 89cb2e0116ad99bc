//! The first-in-first-out loop: breadth-first search (E. F. Moore, *The shortest path through a
//! maze*, 1959). The loop works in any [`Space`], and asks only about the nodes that it reaches.
//!
//! Invariant: `front` is exactly the nodes that are `steps` from the roots.

use std::convert::Infallible;
use std::task::Poll;

use super::{Parent, Space, Visited};
use crate::support::push_if;

/// The state of a breadth-first search, which can pause between calls of
/// [`advance`](Self::advance).
pub(crate) struct Fifo<V> {
    pub visited: V,
    pub front: Vec<u32>,
    pub steps: u32,
    /// How many nodes of the front have been expanded.
    expanded: usize,
    /// The new nodes that the expanded ones led to. They will be the next front.
    next: Vec<u32>,
    /// How many nodes were in the fronts before this one.
    passed: usize,
}

impl<V: Visited> Fifo<V> {
    pub fn new(mut visited: V, roots: Vec<u32>) -> Self {
        for &root in &roots {
            visited.insert(root, 0, Parent::ROOT, root);
        }
        Self { visited, front: roots, steps: 0, expanded: 0, next: Vec::new(), passed: 0 }
    }

    /// How many nodes have been visited.
    pub fn reached(&self) -> usize {
        self.passed + self.front.len() + self.next.len()
    }

    /// Visits every node that can be reached.
    pub fn exhaust<S: Space<Error = Infallible>>(&mut self, space: &mut S) {
        while let Ok(Poll::Pending) = self.advance(space, |_, _| false, u32::MAX, usize::MAX) {}
    }

    /// Expands up to `budget` nodes. Returns `Ready` when the front holds a goal, is `limit` steps
    /// from the roots, or is empty.
    pub fn advance<S: Space>(
        &mut self,
        space: &mut S,
        is_goal: impl Fn(&S, u32) -> bool,
        limit: u32,
        mut budget: usize,
    ) -> Result<Poll<()>, S::Error> {
        loop {
            let is_new_front = self.expanded == 0;
            let has_goal = || self.front.iter().any(|&node| is_goal(space, node));
            if is_new_front && (self.front.is_empty() || self.steps == limit || has_goal()) {
                return Ok(Poll::Ready(()));
            }
            let count = budget.min(self.front.len() - self.expanded);
            self.expand(space, count)?;
            budget -= count;
            if self.expanded < self.front.len() {
                return Ok(Poll::Pending);
            }
            self.passed += self.front.len();
            self.steps += 1;
            self.expanded = 0;
            std::mem::swap(&mut self.front, &mut self.next);
            self.next.clear();
        }
    }

    /// Expands the next `count` nodes of the front.
    #[inline(always)]
    fn expand<S: Space>(&mut self, space: &mut S, count: usize) -> Result<(), S::Error> {
        let nodes = &self.front[self.expanded..][..count];
        let steps = self.steps + 1;
        space.expand_all(
            nodes,
            #[inline(always)]
            |_, nth, edge| {
                let is_new = self.visited.insert_if_new(edge.head, steps, edge.parent, nodes[nth]);
                push_if(&mut self.next, edge.head, is_new);
            },
        )?;
        self.expanded += count;
        Ok(())
    }
}
