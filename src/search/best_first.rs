//! The best-first loop: A* (Hart, Nilsson and Raphael, 1968), which is Dijkstra's search if the
//! heuristic is 0. The loop works in any [`Space`], and asks only about the nodes that it reaches.
//!
//! A node's *key* is its distance plus `h`, the heuristic's lower bound on the remaining cost.
//!
//! Invariant: nodes are closed in the order of their keys, each at its final distance. That needs a
//! consistent heuristic.

use std::task::Poll;

use super::{BucketQueue, Label, Labels, NodeHeuristic, OpenList, Parent, Space, Until};
use crate::rules::{greatest_key, is_as_foreseen};
use crate::support::{Pooled, lesser};
use crate::tuning::BEST_FIRST_BATCH;

/// Nodes with the same key and the same `h`, which are expanded together.
struct Batch {
    len: usize,
    nodes: [u32; BEST_FIRST_BATCH],
    distances: [f64; BEST_FIRST_BATCH],
    h: f64,
}

/// The state of a best-first search, which can pause between calls of [`advance`](Self::advance).
pub(crate) struct BestFirst<L, Q = Pooled<BucketQueue>> {
    pub labels: L,
    /// The nearest goals found so far.
    pub goals: Vec<u32>,
    /// How many nodes have a label.
    pub reached: usize,
    /// The least `h` of any root or closed node. It measures how close the search has come to the
    /// goals.
    pub least_h: f64,
    open: Q,
    until: Until,
    /// The greatest distance that counts as reached. It falls when a goal is found.
    limit: f64,
    /// The greatest key that can lead to a distance within `limit`.
    key_limit: f64,
    /// Nodes that were offered a total too large for an `f64`.
    overflows: Vec<u32>,
}

impl<L: Labels<f64>> BestFirst<L> {
    /// A search that has no roots yet.
    pub fn new(labels: L, until: Until, limit: f64) -> Self {
        Self::with_open_list(labels, Pooled::take(), until, limit)
    }
}

impl<L: Labels<f64>, Q: OpenList> BestFirst<L, Q> {
    /// Like [`new`](BestFirst::new), with an empty open list of another kind.
    pub fn with_open_list(labels: L, open: Q, until: Until, limit: f64) -> Self {
        Self {
            labels,
            goals: Vec::new(),
            reached: 0,
            least_h: f64::INFINITY,
            open,
            until,
            limit,
            key_limit: greatest_key(limit),
            overflows: Vec::new(),
        }
    }

    /// Adds a node to start from, at the distance `seed`.
    pub fn add_root(&mut self, root: u32, seed: f64, h: f64) {
        self.add(root, Label::new(seed, Parent::ROOT), root, h);
    }

    /// Labels and queues a node that was reached from the node `from`, unless it is beyond the
    /// limit.
    pub fn add(&mut self, node: u32, label: Label<f64>, from: u32, h: f64) {
        let key = key(label.distance, h);
        if label.distance <= self.limit && key <= self.key_limit {
            self.labels.set(node, label, from);
            self.open.push(key, node);
            self.reached += 1;
            self.least_h = lesser(self.least_h, h);
        }
    }

    /// Expands up to `budget` nodes. Returns `Ready` once the search has ended.
    #[inline(never)]
    pub fn advance<S: Space>(
        &mut self,
        space: &mut S,
        heuristic: &impl NodeHeuristic<S>,
        is_goal: impl Fn(&S, u32) -> bool,
        mut budget: usize,
    ) -> Result<Poll<()>, S::Error> {
        let mut batch = Batch {
            len: 0,
            nodes: [0; BEST_FIRST_BATCH],
            distances: [0.0; BEST_FIRST_BATCH],
            h: 0.0,
        };
        let mut next = None;
        while let Some(node) = next.take().or_else(|| self.open.pop()) {
            let label = self.labels.get(node);
            if label.is_closed() {
                continue;
            } else if self.open.last_key() > self.key_limit {
                break;
            } else if budget == 0 {
                self.open.push_first(node);
                return Ok(Poll::Pending);
            }
            let h = heuristic.of(space, node);
            // The heuristic is 0 at every goal, so only nodes with an `h` of 0 need the goal test.
            if h == 0.0 && label.distance <= self.limit && is_goal(space, node) {
                self.goals.push(node);
                let Until::NearestGoals(precision) = self.until else { break };
                self.limit = self.limit.min(precision.upper_bound(label.distance));
                self.key_limit = greatest_key(self.limit);
            }
            self.least_h = lesser(self.least_h, h);
            batch.len = 0;
            batch.h = h;
            self.close_into(&mut batch, node, label.distance);
            // With a heuristic, nodes are expanded singly. Expanding all the ties together would
            // widen a search that could run straight to its goal.
            next = if !heuristic.is_aimed() {
                self.add_ties(&mut batch, budget, |node| is_goal(space, node));
                self.expand::<S, false>(space, heuristic, &batch)?
            } else {
                self.expand::<S, true>(space, heuristic, &batch)?
            };
            budget -= batch.len;
        }
        // An overflow is an error only if its node was reached in no other way, and no goal was
        // found.
        let is_lost = |node: &&u32| self.labels.get(**node).reached().is_none();
        if let Some(&node) = self.overflows.iter().find(is_lost).filter(|_| self.goals.is_empty()) {
            space.report_overflow(node)?;
        }
        Ok(Poll::Ready(()))
    }

    #[inline(always)]
    fn close_into(&mut self, batch: &mut Batch, node: u32, distance: f64) {
        self.labels.close(node);
        batch.nodes[batch.len] = node;
        batch.distances[batch.len] = distance;
        batch.len += 1;
    }

    /// Fills the batch, up to `most` nodes, with nodes whose key equals the last key popped. It
    /// stops at a goal, and puts that back in the queue for the main loop to find.
    #[inline(always)]
    fn add_ties(&mut self, batch: &mut Batch, most: usize, is_goal: impl Fn(u32) -> bool) {
        // All the ties are popped before any label is read, so that the labels' cache misses
        // overlap.
        let mut end = batch.len;
        while end < most.min(BEST_FIRST_BATCH)
            && let Some(node) = self.open.pop_tie()
        {
            batch.nodes[end] = node;
            end += 1;
        }
        for nth in batch.len..end {
            let node = batch.nodes[nth];
            let label = self.labels.get(node);
            if label.is_closed() {
                continue;
            } else if is_goal(node) {
                return batch.nodes[nth..end]
                    .iter()
                    .rev()
                    .for_each(|&node| self.open.push_first(node));
            }
            self.close_into(batch, node, label.distance);
        }
    }

    /// Relaxes the edges out of a batch. Returns a node to expand next without queueing it, if
    /// there is one. If `IS_AIMED` is false, the heuristic is taken to be 0.
    #[inline(always)]
    fn expand<S: Space, const IS_AIMED: bool>(
        &mut self,
        space: &mut S,
        heuristic: &impl NodeHeuristic<S>,
        batch: &Batch,
    ) -> Result<Option<u32>, S::Error> {
        let open = &mut self.open;
        let labels = &mut self.labels;
        let mut next = None;
        let h = batch.h;
        space.expand_all(
            &batch.nodes[..batch.len],
            #[inline(always)]
            |space, nth, edge| {
                let total = batch.distances[nth] + edge.cost;
                let old = labels.get(edge.head);
                // Among routes of equal cost, the one that arrives by the straightest move wins.
                // That keeps a straight line straight.
                let is_better = match total == old.distance {
                    true => edge.parent < old.parent() && old.parent() != Parent::ROOT,
                    false => total < old.distance,
                };
                // A closed node could improve only by a rounding error.
                if !is_better || old.is_closed() || total > self.limit {
                    return;
                } else if total == f64::INFINITY {
                    return self.overflows.push(edge.head);
                }
                let head_h = if IS_AIMED { heuristic.of(space, edge.head) } else { 0.0 };
                let key = key(total, head_h);
                if key > self.key_limit {
                    return;
                }
                labels.set(edge.head, Label::new(total, edge.parent), batch.nodes[nth]);
                self.reached += usize::from(old.reached().is_none());
                // If a step lowers `h` by exactly its cost, its head has the same key as its tail.
                // The head is then expanded at once, with no new key to be rounded, so a search on
                // open ground runs straight to its goal. The step's rate must be exactly the
                // minimum: the tolerance grows with `h`, and could otherwise accept a step that
                // really is more expensive.
                let is_foreseen = IS_AIMED
                    && head_h < h
                    && edge.is_at_min_rate
                    && is_as_foreseen(h, edge.cost, head_h);
                if is_foreseen && next.is_none() {
                    next = Some(edge.head);
                } else if is_foreseen {
                    open.push_first(edge.head);
                } else if total < old.distance {
                    // A tie is not pushed: it changes only the parent, and the node is queued
                    // already.
                    open.push(key, edge.head);
                }
            },
        )?;
        Ok(next)
    }
}

/// A node's key. The sum is capped at `f64::MAX`, so that every node with a finite distance is
/// expanded.
#[inline(always)]
fn key(distance: f64, h: f64) -> f64 {
    lesser(distance + h, f64::MAX)
}
