//! Dijkstra's search with *lazy deletion*, for one route among nodes with state.
//!
//! The search stores no distances. Every edge to a node that is not closed is logged and queued as
//! an *offer*, and the first offer popped for a node closes that node. So the search needs only a
//! bit for each node and a log that is written sequentially, whereas the best-first loop would miss
//! the cache on its labels. On the cart of the `kernels` benchmark, the best-first loop takes 2.0×
//! as long.
//!
//! Invariant: offers are popped in order of total cost, so a node is closed at its final distance.

use std::hint::select_unpredictable;
use std::task::Poll;

use super::tuning::{LEAST_SORTED, MOST_RECENT, OFFERS_PER_LOSS};
use super::{ChunkedList, GrowingBits, States};
use crate::Error;
use crate::search::{BucketQueue, Space};
use crate::support::{Pooled, push_if, trace};

/// An edge that the search may take.
#[derive(Clone, Copy)]
struct Offer {
    node: u32,
    /// The log index of the offer that closed the edge's tail. A root's offer holds its own index.
    before: u32,
}

/// A node, and a total cost at which it has been offered.
#[derive(Clone, Copy)]
struct Total {
    node: u32,
    /// The bits of the `f64` total, which sort in the same order as the totals.
    total: u64,
}

/// An offer that has yet to be logged.
#[derive(Clone, Copy)]
struct Candidate {
    offer: Offer,
    total: f64,
}

pub(crate) struct LazyDijkstra {
    /// Whether a total has been too large for an `f64`. The search's result is then invalid.
    pub has_overflowed: bool,
    log: ChunkedList<Offer>,
    /// The log indices of the waiting offers, keyed by total cost.
    open: Pooled<BucketQueue>,
    closed: GrowingBits,
    /// A direct-mapped cache of the latest offers. It keeps most offers that cannot win out of the
    /// queue.
    recent: Vec<Total>,
    /// How many offers were popped after their nodes had been closed.
    lost: usize,
    limit: f64,
    /// The log index of the offer that reached a goal.
    goal: Option<u32>,
    /// Scratch for the nodes that are expanded together, for their offers' log indices, and for
    /// their edges.
    batch: Vec<u32>,
    log_indices: Vec<u32>,
    candidates: Vec<Candidate>,
}

impl LazyDijkstra {
    pub fn new(roots: &[u32], limit: f64) -> Self {
        let mut search = Self {
            has_overflowed: false,
            log: ChunkedList::default(),
            open: Pooled::take(),
            closed: GrowingBits::default(),
            recent: Vec::new(),
            lost: 0,
            limit,
            goal: None,
            batch: Vec::new(),
            log_indices: Vec::new(),
            candidates: Vec::new(),
        };
        for (index, &node) in (0..).zip(roots) {
            search.log.push_if(Offer { node, before: index }, true);
            search.open.push(0.0, index);
        }
        search
    }

    /// The number of offers logged, which is an upper bound on the number of nodes reached.
    pub fn offers(&self) -> usize {
        self.log.len()
    }

    /// Pops up to `budget` offers. Returns `Ready` at a goal, or when no offer within the limit is
    /// left.
    #[inline(never)]
    pub fn advance(
        &mut self,
        space: &mut States<'_>,
        is_goal: impl Fn(&States<'_>, u32) -> bool,
        mut budget: usize,
    ) -> Result<Poll<()>, Error> {
        // The cache of recent offers pays off only where most offers lose. Once enabled it stays
        // enabled, because the offers that it drops are not counted as lost.
        let is_wasteful = !self.recent.is_empty() || self.lost > self.log.len() / OFFERS_PER_LOSS;
        while budget > 0 {
            let Some(first) = self.open.pop().filter(|_| self.open.last_key() <= self.limit) else {
                return Ok(Poll::Ready(()));
            };
            budget -= self.close_ties(first, budget);
            if let Some(nth) = self.batch.iter().position(|&node| is_goal(space, node)) {
                self.goal = Some(self.log_indices[nth]);
                return Ok(Poll::Ready(()));
            }
            if self.batch.len() >= LEAST_SORTED {
                self.sort_by_layer(space);
            }
            if !self.batch.is_empty() {
                self.list_candidates(space)?;
                if is_wasteful {
                    self.drop_beaten_candidates();
                }
                self.queue_candidates();
            }
        }
        Ok(Poll::Pending)
    }

    /// If a goal was found, returns the nodes from that goal back to a root, and the route's cost.
    pub fn route(&self) -> Option<(Vec<u32>, f64)> {
        let before =
            |index: u32| Some(self.log.get(index).before).filter(|&before| before != index);
        let mut route = trace(self.goal?, 0, before);
        for stop in &mut route {
            *stop = self.log.get(*stop).node;
        }
        Some((route, self.open.last_key()))
    }

    /// Fills the batch with the nodes closed by the offer at index `first` and by the offers with
    /// the same total. Returns the number of offers consumed, which is at most `most`.
    #[inline(always)]
    fn close_ties(&mut self, first: u32, most: usize) -> usize {
        self.batch.clear();
        self.log_indices.clear();
        let mut taken = 0;
        let mut next = Some(first);
        while let Some(index) = next {
            let node = self.log.get(index).node;
            let is_new = self.closed.insert(node);
            push_if(&mut self.batch, node, is_new);
            push_if(&mut self.log_indices, index, is_new);
            taken += 1;
            next = if taken < most { self.open.pop_tie() } else { None };
        }
        self.lost += taken - self.batch.len();
        taken
    }

    /// Groups the batch's nodes by [layer](super::layers), and so by state, which makes the
    /// branches in the user's closure predictable. This is a counting sort on the layer's low byte.
    #[inline(never)]
    fn sort_by_layer(&mut self, space: &States<'_>) {
        let digit = |node: u32| usize::from(space.layer(node) as u8);
        let mut starts = [0; 257];
        for &node in &self.batch {
            starts[digit(node) + 1] += 1;
        }
        for nth in 1..starts.len() {
            starts[nth] += starts[nth - 1];
        }
        for (node, index) in self.batch.clone().into_iter().zip(self.log_indices.clone()) {
            let start: &mut u32 = &mut starts[digit(node)];
            self.batch[*start as usize] = node;
            self.log_indices[*start as usize] = index;
            *start += 1;
        }
    }

    /// Lists the edges from the batch to nodes that are not closed.
    #[inline(always)]
    fn list_candidates(&mut self, space: &mut States<'_>) -> Result<(), Error> {
        let distance = self.open.last_key();
        self.candidates.clear();
        space.expand_all(
            &self.batch,
            #[inline(always)]
            |_, nth, edge| {
                let offer = Offer { node: edge.head, before: self.log_indices[nth] };
                let candidate = Candidate { offer, total: distance + edge.cost };
                push_if(&mut self.candidates, candidate, !self.closed.contains(edge.head));
            },
        )
    }

    /// Drops each candidate whose node has a cached offer that is at least as cheap.
    #[inline(never)]
    fn drop_beaten_candidates(&mut self) {
        let wanted = self.log.len().next_power_of_two().min(MOST_RECENT);
        if self.recent.len() < wanted {
            self.recent = vec![Total { node: 0, total: u64::MAX }; wanted];
        }
        let mut kept = 0;
        for nth in 0..self.candidates.len() {
            let candidate = self.candidates[nth];
            let node = candidate.offer.node;
            let total = candidate.total.to_bits();
            // These comparisons are unpredictable, so they are written without branches.
            let recent = &mut self.recent[scattered(node) & (wanted - 1)];
            let least = select_unpredictable(recent.node == node, recent.total, u64::MAX);
            *recent = Total { node, total: least.min(total) };
            self.candidates[kept] = candidate;
            kept += usize::from(total < least);
        }
        self.candidates.truncate(kept);
    }

    #[inline(always)]
    fn queue_candidates(&mut self) {
        let open = &mut *self.open;
        for &Candidate { offer, total } in &self.candidates {
            self.has_overflowed |= total == f64::INFINITY;
            open.push(total, self.log.len() as u32);
            self.log.push_if(offer, true);
        }
    }
}

/// Fibonacci hashing. It spreads out the nodes of one cell, whose numbers differ only in their high
/// bits.
#[inline(always)]
fn scattered(node: u32) -> usize {
    (node.wrapping_mul(0x9e37_79b9) >> (u32::BITS - MOST_RECENT.ilog2())) as usize
}
