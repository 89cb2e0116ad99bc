//! The best-first loop: A* (Hart, Nilsson and Raphael, 1968), which with a heuristic of 0 is
//! Dijkstra's search. It asks only about the nodes that it reaches, in any space.
//!
//! A node's *key* is its distance plus `h`, the heuristic's bound on what is left.
//!
//! Invariant: nodes are closed in the order of their keys, each at its final distance. That needs a
//! consistent heuristic.

use std::task::Poll;

use super::{BucketQueue, Label, Labels, NodeHeuristic, Parent, Space, Until};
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

pub(crate) struct BestFirst<L> {
    pub labels: L,
    /// The nearest goals found so far.
    pub goals: Vec<u32>,
    /// How many nodes have a label.
    pub reached: usize,
    /// The least `h` of a root or a closed node: how near the goals the search has come.
    pub least_h: f64,
    open: Pooled<BucketQueue>,
    until: Until,
    /// The greatest distance that counts as reached. It falls when a goal is found.
    limit: f64,
    /// The greatest key that can lead to such a distance.
    key_limit: f64,
    /// Nodes that were offered a total too large for an `f64`.
    overflows: Vec<u32>,
}

impl<L: Labels<f64>> BestFirst<L> {
    /// A search that has no roots yet.
    pub fn new(labels: L, until: Until, limit: f64) -> Self {
        Self {
            labels,
            goals: Vec::new(),
            reached: 0,
            least_h: f64::INFINITY,
            open: Pooled::take(),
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

    /// The same for a node that the search has come to `from` another.
    pub fn add(&mut self, node: u32, label: Label<f64>, from: u32, h: f64) {
        let key = key(label.distance, h);
        if label.distance <= self.limit && key <= self.key_limit {
            self.labels.set(node, label, from);
            self.open.push(key, node);
            self.reached += 1;
            self.least_h = lesser(self.least_h, h);
        }
    }

    /// Expands up to `budget` nodes.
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
            // The heuristic is 0 at every goal, so most nodes are spared the goal test.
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
            // With a heuristic, a batch would spread a search that could run straight to its goal.
            next = if !heuristic.is_aimed() {
                self.add_ties(&mut batch, budget, |node| is_goal(space, node));
                self.expand::<S, false>(space, heuristic, &batch)?
            } else {
                self.expand::<S, true>(space, heuristic, &batch)?
            };
            budget -= batch.len;
        }
        // An overflow does no harm if there is another way to its node, or to a goal.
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

    /// Adds nodes with the key last read until the batch has `most`. It stops at a goal, which is left for
    /// its own turn.
    #[inline(always)]
    fn add_ties(&mut self, batch: &mut Batch, most: usize, is_goal: impl Fn(u32) -> bool) {
        // All the ties are popped before any label is read, so that the labels' cache misses overlap.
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

    /// Relaxes a batch's edges. Returns a node to expand at once, if there is one. Without `IS_AIMED`,
    /// the heuristic is taken to be 0.
    #[inline(always)]
    fn expand<S: Space, const IS_AIMED: bool>(
        &mut self,
        space: &mut S,
        heuristic: &impl NodeHeuristic<S>,
        batch: &Batch,
    ) -> Result<Option<u32>, S::Error> {
        let open = &mut *self.open;
        let mut next = None;
        let h = batch.h;
        space.expand_all(
            &batch.nodes[..batch.len],
            &mut self.labels,
            #[inline(always)]
            |labels, space, nth, edge| {
                let total = batch.distances[nth] + edge.cost;
                let old = labels.get(edge.head);
                // Of equal routes the one that arrives by the straightest move wins, so that a
                // straight line stays straight.
                let is_better = match total == old.distance {
                    true => edge.parent < old.parent() && old.parent() != Parent::ROOT,
                    false => total < old.distance,
                };
                // A closed node could gain only a rounding error.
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
                // A step that goes as the heuristic foresaw keeps its key, unrounded, and is
                // followed at once. So a search on open ground runs straight to its goal.
                // The rate must be the least exactly: the tolerance grows with `h`, and could
                // otherwise forgive a step that really is dearer.
                let is_foreseen = IS_AIMED
                    && head_h < h
                    && edge.is_at_min_rate
                    && is_as_foreseen(h, edge.cost, head_h);
                if is_foreseen && next.is_none() {
                    next = Some(edge.head);
                } else if is_foreseen {
                    open.push_first(edge.head);
                } else if total < old.distance {
                    // A tie has changed only the parent, and its node is queued already.
                    open.push(key, edge.head);
                }
            },
        )?;
        Ok(next)
    }
}

/// It stays finite, so that a node whose distance is finite has its turn.
#[inline(always)]
fn key(distance: f64, h: f64) -> f64 {
    lesser(distance + h, f64::MAX)
}
