//! The best-first loop: A* (Hart, Nilsson and Raphael, 1968), which with a heuristic of 0 is
//! Dijkstra's search. It asks only about the nodes that it reaches, in any space.
//!
//! Invariant: nodes are closed in the order of their keys, each at its final distance. That needs a
//! consistent heuristic.

use std::task::Poll;

use super::heuristic::lesser;
use super::{Bounds, Heuristic, Until, forgiving, greatest_key};
use crate::space::{Edge, Space};
use crate::storage::{BucketQueue, Label, Labels, Parent, Pooled};
use crate::values::Error;

/// Bounds that differ by less than this factor differ only in their rounding.
const TIE: f64 = 1.0 + 8.0 * f64::EPSILON;

pub(crate) struct BestFirst<L> {
    pub labels: L,
    /// The nearest goals found so far.
    pub goals: Vec<u32>,
    /// How many nodes have a label.
    pub reached: usize,
    /// The heuristic's least value at a root or a closed node.
    pub least_left: f64,
    open: Pooled<BucketQueue>,
    bounds: Bounds,
    until: Until,
    /// Nodes that were offered a total too large for an `f64`.
    overflows: Vec<u32>,
}

impl<L: Labels<f64>> BestFirst<L> {
    pub fn new<S: Space>(
        labels: L,
        (space, heuristic): (&S, &impl Heuristic),
        roots: impl Iterator<Item = (u32, f64)>,
        (bounds, until): (Bounds, Until),
    ) -> Self {
        let mut search = Self {
            labels,
            goals: Vec::new(),
            reached: 0,
            least_left: f64::INFINITY,
            open: Pooled::take(),
            bounds,
            until,
            overflows: Vec::new(),
        };
        for (root, seed) in roots {
            let left = heuristic.at(|| space.pos(root));
            let key = lesser(seed + left, f64::MAX);
            if seed <= bounds.limit && key <= greatest_key(bounds.limit) {
                search.labels.set(root, Label::new(seed, Parent::ROOT), root);
                search.open.push(key, root);
                search.reached += 1;
                search.least_left = lesser(search.least_left, left);
            }
        }
        search
    }

    /// Expands up to `budget` nodes.
    pub fn advance<S: Space>(
        &mut self,
        space: &mut S,
        heuristic: &impl Heuristic,
        is_goal: impl Fn(&S, u32) -> bool,
        mut budget: usize,
    ) -> Result<Poll<()>, Error> {
        let (mut next, mut key_limit) = (None, greatest_key(self.bounds.limit));
        while let Some(node) = next.take().or_else(|| self.open.pop()) {
            let label = self.labels.get(node);
            if label.is_closed() {
                continue;
            } else if self.open.floor() > key_limit {
                break;
            } else if budget == 0 {
                self.open.push_first(node);
                return Ok(Poll::Pending);
            }
            let left = heuristic.at(|| space.pos(node));
            if left == 0.0 && label.distance <= self.bounds.limit && is_goal(space, node) {
                self.goals.push(node);
                if self.until == Until::OneGoal {
                    break;
                }
                self.bounds.limit = self.bounds.limit.min(forgiving(label.distance));
                key_limit = greatest_key(self.bounds.limit);
            }
            self.labels.close(node);
            self.least_left = lesser(self.least_left, left);
            next = self.expand(space, heuristic, node, [label.distance, left, key_limit])?;
            budget -= 1;
        }
        // An overflow does no harm if there is another way to its node, or to a goal.
        let is_lost = |node: &&u32| self.labels.get(**node).reached().is_none();
        match self.overflows.iter().find(is_lost) {
            Some(&node) if self.goals.is_empty() => {
                Err(Error::CostOverflow { pos: space.pos(node) })
            }
            _ => Ok(Poll::Ready(())),
        }
    }

    /// Relaxes a node's edges. Returns a node to expand at once, if there is one.
    #[inline(always)]
    fn expand<S: Space>(
        &mut self,
        space: &mut S,
        heuristic: &impl Heuristic,
        node: u32,
        [distance, left, key_limit]: [f64; 3],
    ) -> Result<Option<u32>, Error> {
        let Bounds { min_rate, limit } = self.bounds;
        let (open, mut next, mut fault) = (&mut *self.open, None, None);
        space.expand(
            node,
            #[inline(always)]
            |space, edge| {
                let (total, old) = (distance + edge.cost, self.labels.get(edge.far));
                if !(edge.rate >= min_rate && total < f64::INFINITY) {
                    return note_fault(space, edge, self.bounds, &mut fault, &mut self.overflows);
                }
                // Of equal routes the one that arrives by the straightest move wins, so that a
                // straight line stays straight.
                let is_better = match total == old.distance {
                    true => edge.parent < old.parent() && old.parent() != Parent::ROOT,
                    false => total < old.distance,
                };
                // A closed node could gain only a rounding error.
                if !is_better || old.is_closed() || total > limit || !space.confirm(edge) {
                    return;
                }
                let far_left = heuristic.at(|| space.pos(edge.far));
                let key = lesser(total + far_left, f64::MAX);
                if key > key_limit {
                    return;
                }
                self.labels.set(edge.far, Label::new(total, edge.parent), node);
                self.reached += usize::from(old.reached().is_none());
                // A step that goes as the heuristic foresaw keeps its key, unrounded, and is
                // followed at once. So a search on open ground runs straight to its goal.
                let is_foreseen = far_left < left
                    && edge.cost == min_rate * edge.length
                    && edge.cost + far_left <= left * TIE;
                match (is_foreseen, next) {
                    (true, None) => next = Some(edge.far),
                    (true, Some(_)) => open.push_first(edge.far),
                    (false, _) if total < old.distance => open.push(key, edge.far),
                    (false, _) => {}
                }
            },
        );
        fault.map_or(Ok(next), |edge| Err(cost_error(space, edge, min_rate)))
    }
}

/// Records an edge whose rate is too low or whose total is too high, if it is legal.
#[cold]
#[inline(never)]
fn note_fault<S: Space>(
    space: &S,
    edge: Edge,
    bounds: Bounds,
    fault: &mut Option<Edge>,
    overflows: &mut Vec<u32>,
) {
    if !space.confirm(edge) {
        return;
    }
    if edge.rate < bounds.min_rate || edge.rate.is_nan() {
        fault.get_or_insert(edge);
    } else if bounds.limit == f64::INFINITY {
        overflows.push(edge.far);
    }
}

#[cold]
pub(crate) fn cost_error<S: Space>(space: &S, edge: Edge, min_cost: f64) -> Error {
    let (near, far) = (space.pos(edge.near), space.pos(edge.far));
    let (from, to) = if S::BACKWARD { (far, near) } else { (near, far) };
    match edge.rate {
        cost @ 0.0.. => Error::CostBelowMinimum { from, to, cost, min_cost },
        cost => Error::InvalidCost { from, to, cost },
    }
}
