//! Dijkstra's search with *lazy deletion*, for one route among nodes with state.
//!
//! It keeps no distances. Every edge to a node that is not closed is logged as an *offer* and queued, and
//! the first offer that comes up for a node closes it. That leaves a bit for each node and a log that is
//! written in order, where the best-first loop would miss the cache on its labels. It is a loop of its own
//! because the `kernels` benchmark shows what that gains.
//!
//! Invariant: offers come up in the order of their totals, so a node is closed at its final distance.

use std::hint::select_unpredictable;
use std::task::Poll;

use super::States;
use crate::Error;
use crate::search::{BucketQueue, Space};
use crate::state::tuning::{LEAST_SORTED, MOST_RECENT, OFFERS_PER_LOSS};
use crate::state::{ChunkedList, GrowingBits};
use crate::support::{Pooled, push_if, trace};

/// An edge that the search may take.
#[derive(Clone, Copy)]
struct Offer {
    node: u32,
    /// The place in the log of the offer that closed the node before. A root names its own place.
    before: u32,
}

/// A node and a total that it has been offered.
#[derive(Clone, Copy)]
struct Total {
    node: u32,
    /// Its bits, which sort as it does.
    total: u64,
}

/// An offer that has yet to be logged.
#[derive(Clone, Copy)]
struct Candidate {
    offer: Offer,
    total: f64,
}

pub(crate) struct LazyDijkstra {
    /// Whether a total has been too large for an `f64`. The search is then void.
    pub has_overflowed: bool,
    log: ChunkedList<Offer>,
    /// Places in the log, by their totals.
    open: Pooled<BucketQueue>,
    closed: GrowingBits,
    /// A direct-mapped cache of the latest offers, which spares the queue most of those that cannot win.
    recent: Vec<Total>,
    /// How many offers have come up after their nodes were closed.
    lost: usize,
    limit: f64,
    /// The place of the offer that reached a goal.
    goal: Option<u32>,
    /// Scratch for the nodes that are expanded together, for their offers' places, and for their edges.
    batch: Vec<u32>,
    places: Vec<u32>,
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
            places: Vec::new(),
            candidates: Vec::new(),
        };
        for (place, &node) in (0..).zip(roots) {
            search.log.push_if(Offer { node, before: place }, true);
            search.open.push(0.0, place);
        }
        search
    }

    /// How many offers it has logged. No more nodes than that have been reached.
    pub fn offers(&self) -> usize {
        self.log.len()
    }

    /// Takes up to `budget` offers from the queue. It is ready at a goal, or when none is left.
    #[inline(never)]
    pub fn advance(
        &mut self,
        space: &mut States<'_>,
        is_goal: impl Fn(&States<'_>, u32) -> bool,
        mut budget: usize,
    ) -> Result<Poll<()>, Error> {
        // The cache of recent offers pays only where most offers lose. Once on it stays on, since it hides the
        // losses that justify it.
        let is_wasteful = !self.recent.is_empty() || self.lost > self.log.len() / OFFERS_PER_LOSS;
        while budget > 0 {
            let Some(first) = self.open.pop().filter(|_| self.open.last_key() <= self.limit) else {
                return Ok(Poll::Ready(()));
            };
            budget -= self.close_ties(first, budget);
            if let Some(nth) = self.batch.iter().position(|&node| is_goal(space, node)) {
                self.goal = Some(self.places[nth]);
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

    /// The nodes from the goal back to a root, and their cost, if it has found a goal.
    pub fn route(&self) -> Option<(Vec<u32>, f64)> {
        let before =
            |place: u32| Some(self.log.get(place).before).filter(|&before| before != place);
        let mut route = trace(self.goal?, 0, before);
        for stop in &mut route {
            *stop = self.log.get(*stop).node;
        }
        Some((route, self.open.last_key()))
    }

    /// Makes a batch of the nodes that are closed by the offer at `first` and by those that tie with it.
    /// Returns how many offers it took, which is at most `most`.
    #[inline(always)]
    fn close_ties(&mut self, first: u32, most: usize) -> usize {
        self.batch.clear();
        self.places.clear();
        let mut taken = 0;
        let mut next = Some(first);
        while let Some(place) = next {
            let node = self.log.get(place).node;
            let is_new = self.closed.insert(node);
            push_if(&mut self.batch, node, is_new);
            push_if(&mut self.places, place, is_new);
            taken += 1;
            next = if taken < most { self.open.pop_tie() } else { None };
        }
        self.lost += taken - self.batch.len();
        taken
    }

    /// Puts the batch's nodes that share a state side by side, so that the branches in the user's closure
    /// can be predicted. It is a counting sort on the layer's low byte.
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
        for (node, place) in self.batch.clone().into_iter().zip(self.places.clone()) {
            let start: &mut u32 = &mut starts[digit(node)];
            self.batch[*start as usize] = node;
            self.places[*start as usize] = place;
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
            &mut self.candidates,
            #[inline(always)]
            |candidates, _, nth, edge| {
                let offer = Offer { node: edge.head, before: self.places[nth] };
                let candidate = Candidate { offer, total: distance + edge.cost };
                push_if(candidates, candidate, !self.closed.contains(edge.head));
            },
        )
    }

    /// Drops the candidates whose nodes are known to have had as good an offer.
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
            // None of these tests can be predicted, so none is a branch.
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

/// Fibonacci hashing, so that one cell's nodes, whose numbers differ only in their high bits, spread out.
#[inline(always)]
fn scattered(node: u32) -> usize {
    (node.wrapping_mul(0x9e37_79b9) >> (u32::BITS - MOST_RECENT.ilog2())) as usize
}
