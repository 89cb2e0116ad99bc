//! A monotone priority queue with nearly constant time for each node: a calendar queue (R. Brown,
//! *Calendar queues*, CACM 31(10), 1988).
//!
//! Keys are distributed over a ring of buckets, and a bucket is sorted when its turn comes. Keys
//! that land in the current bucket, or beyond the ring, go to a binary heap. So every bucket width
//! gives correct answers, and a bad width only slows the queue to the speed of a heap.
//!
//! A key's *rise* is how far it lies above the last key popped. The bucket width follows the
//! geometric mean of the rises, which outliers barely affect.
//!
//! Invariant: nodes come out in the order of their keys.

mod open_list;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

pub(crate) use open_list::OpenList;

use crate::support::{Scratch, check_invariant};
use crate::tuning::{BUCKETS_PER_RISE_LOG2, LEAST_RISES, QUEUE_BUCKETS};

const MANTISSA_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const EXPONENT_BIAS: u64 = 1023;

/// The bits of a key, changed so that they sort as the key does.
#[inline(always)]
pub(crate) fn ordered_bits(key: f64) -> i64 {
    flip_negative(key.to_bits() as i64)
}

/// The biased binary exponent of a positive number: 1023 for 1.5, and 1025 for 4.
#[inline(always)]
fn exponent_of(value: f64) -> u64 {
    value.to_bits() >> MANTISSA_BITS
}

/// Negative floats sort backwards by their bits, so all their bits but the sign are inverted. That
/// puts -2 below -1, and leaves 1 and 2 alone. It is its own inverse.
#[inline(always)]
fn flip_negative(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct QueueEntry {
    ordered_key: i64,
    node: u32,
    /// The next entry in the same list of the ring, or 0.
    next: u32,
}

impl QueueEntry {
    #[inline(always)]
    fn key(self) -> f64 {
        f64::from_bits(flip_negative(self.ordered_key) as u64)
    }
}

pub(crate) struct BucketQueue {
    /// The last key popped. No key in the queue is lower.
    last_key: f64,
    /// Nodes whose key is `last_key`.
    ties: VecDeque<u32>,
    /// What is left of the current bucket, with the least key last.
    ready: Vec<QueueEntry>,
    heap: BinaryHeap<Reverse<QueueEntry>>,
    ring: Ring,
    /// The bucket being read. The ring holds those after it.
    current: i64,
    /// The number of buckets for each unit of key: a power of two, or 0 until the scale is first
    /// set.
    scale: f64,
    /// How many rises have been counted since [`review_scale`](Self::review_scale) last ran.
    rises: u64,
    /// The sum of the binary exponents of those rises.
    exponents: u64,
}

impl BucketQueue {
    /// Adds a node. A key that rounding has put below the last key popped counts as equal to that
    /// key.
    #[inline(always)]
    pub fn push(&mut self, key: f64, node: u32) {
        if key <= self.last_key {
            return self.ties.push_back(node);
        }
        if self.last_key > f64::NEG_INFINITY {
            self.rises += 1;
            self.exponents += exponent_of(key - self.last_key);
        }
        self.insert(QueueEntry { ordered_key: ordered_bits(key), node, next: 0 });
    }

    /// Adds a node whose key equals the last key popped. It will be popped before all others.
    #[inline]
    pub fn push_first(&mut self, node: u32) {
        self.ties.push_front(node);
    }

    /// Removes a node with the least key. That is a tie if there is one, and otherwise the lesser
    /// of the current bucket's next entry and the top of the heap.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<u32> {
        if let Some(node) = self.ties.pop_front() {
            return Some(node);
        }
        if self.ready.is_empty() {
            self.refill();
        }
        let is_in_heap = match (self.ready.last(), self.heap.peek()) {
            (Some(ready), Some(Reverse(top))) => top.ordered_key < ready.ordered_key,
            (ready, _) => ready.is_none(),
        };
        let entry = if is_in_heap { self.heap.pop()?.0 } else { self.ready.pop()? };
        check_invariant!(entry.key() >= self.last_key, "keys come out in order");
        self.last_key = entry.key();
        Some(entry.node)
    }

    /// Removes the next node, if its key is already known to equal the last key popped.
    #[inline(always)]
    pub fn pop_tie(&mut self) -> Option<u32> {
        let is_tie = |entry: &mut QueueEntry| entry.key() == self.last_key;
        self.ties.pop_front().or_else(|| Some(self.ready.pop_if(is_tie)?.node))
    }

    /// The last key popped.
    #[inline]
    pub fn last_key(&self) -> f64 {
        self.last_key
    }

    /// The number of an entry's bucket. The cast saturates, so buckets are in key order however
    /// large the keys are.
    #[inline(always)]
    fn bucket(&self, entry: QueueEntry) -> i64 {
        (entry.key() * self.scale) as i64
    }

    /// Puts an entry in the ring if its bucket is there, and otherwise in the heap.
    #[inline(always)]
    fn insert(&mut self, entry: QueueEntry) {
        let bucket = self.bucket(entry);
        if (1..QUEUE_BUCKETS as i64).contains(&bucket.saturating_sub(self.current)) {
            self.ring.push(bucket, entry);
        } else {
            self.heap.push(Reverse(entry));
        }
    }

    /// Moves on to the lowest bucket that has an entry, in the ring or in the heap.
    fn refill(&mut self) {
        // A review may insert every entry again. Waiting for as many rises as the ring has held
        // amortises that.
        if self.rises > LEAST_RISES + self.ring.entries.len() as u64 {
            self.review_scale();
        }
        let in_heap = self.heap.peek().map(|top| self.bucket(top.0));
        let in_ring = self.ring.first_from(self.current);
        let Some(lowest) = in_ring.into_iter().chain(in_heap).min() else { return };
        self.current = lowest;
        self.ring.unload(lowest, &mut self.ready);
        if self.ready.len() > 1 {
            self.ready.sort_by_key(|entry| Reverse(entry.ordered_key));
        }
    }

    /// Fits the buckets' width to the rises since the last review, and inserts the ring's entries
    /// again.
    #[cold]
    fn review_scale(&mut self) {
        // This is a biased exponent. The mean of the exponents stands for the geometric mean of the
        // rises.
        let typical_rise = std::mem::take(&mut self.exponents) / std::mem::take(&mut self.rises);
        // The scale is the buckets per rise divided by the typical rise. Dividing powers of two
        // subtracts their exponents.
        let wanted = 2 * EXPONENT_BIAS + BUCKETS_PER_RISE_LOG2 - typical_rise;
        let exponent = wanted.clamp(1, 2 * EXPONENT_BIAS);
        // A change by a factor of 2 is not worth moving the entries.
        if exponent.abs_diff(exponent_of(self.scale)) < 2 {
            return;
        }
        // `ready` is empty during a refill, so it can hold the ring's entries. The heap's entries
        // stay where they are.
        self.ring.unload_all(&mut self.ready);
        self.scale = f64::from_bits(exponent << MANTISSA_BITS);
        let lowest = self.ready.iter().chain(self.heap.peek().map(|top| &top.0)).min();
        self.current = lowest.map_or(0, |&entry| self.bucket(entry));
        while let Some(entry) = self.ready.pop() {
            self.insert(entry);
        }
    }
}

/// Buckets as linked lists in one buffer, so that memory is proportional to the number of entries.
struct Ring {
    /// The first entry of each bucket's list, indexed by the bucket's number modulo the size of the
    /// ring.
    heads: [u32; QUEUE_BUCKETS],
    /// A bit for each list that is not empty.
    occupied: [u64; QUEUE_BUCKETS / 64],
    /// The entry at 0 is never used, so that 0 can end a list.
    entries: Vec<QueueEntry>,
    /// The list of entries that can be used again.
    free: u32,
}

impl Ring {
    #[inline(always)]
    fn push(&mut self, bucket: i64, entry: QueueEntry) {
        if self.free == 0 {
            self.free = self.entries.len() as u32;
            self.entries.push(QueueEntry::default());
        }
        let slot = bucket as usize % QUEUE_BUCKETS;
        let at = self.free;
        self.free = self.entries[at as usize].next;
        self.entries[at as usize] = QueueEntry { next: self.heads[slot], ..entry };
        self.heads[slot] = at;
        self.occupied[slot / 64] |= 1 << (slot % 64);
    }

    /// The first bucket that is not empty, from `bucket` on.
    #[inline]
    fn first_from(&self, bucket: i64) -> Option<i64> {
        // A short search never uses the ring, and so skips the scan.
        if self.entries.len() == 1 {
            return None;
        }
        let mut ahead = 0;
        while ahead < QUEUE_BUCKETS {
            let slot = (bucket as usize).wrapping_add(ahead) % QUEUE_BUCKETS;
            match self.occupied[slot / 64] >> (slot % 64) {
                0 => ahead += 64 - slot % 64,
                bits => return Some(bucket + ahead as i64 + i64::from(bits.trailing_zeros())),
            }
        }
        None
    }

    /// Moves a bucket's entries out, and adds their indices to the free list.
    #[inline]
    fn unload(&mut self, bucket: i64, into: &mut Vec<QueueEntry>) {
        let slot = bucket as usize % QUEUE_BUCKETS;
        self.occupied[slot / 64] &= !(1 << (slot % 64));
        let mut at = std::mem::take(&mut self.heads[slot]);
        while at != 0 {
            let entry = &mut self.entries[at as usize];
            into.push(*entry);
            let next = std::mem::replace(&mut entry.next, self.free);
            self.free = at;
            at = next;
        }
    }

    fn unload_all(&mut self, into: &mut Vec<QueueEntry>) {
        let mut lowest = 0;
        while let Some(bucket) = self.first_from(lowest) {
            self.unload(bucket, into);
            lowest = bucket;
        }
    }
}

impl Default for BucketQueue {
    fn default() -> Self {
        let entries = vec![QueueEntry::default()];
        Self {
            last_key: f64::NEG_INFINITY,
            ties: VecDeque::new(),
            ready: Vec::new(),
            heap: BinaryHeap::new(),
            ring: Ring {
                heads: [0; QUEUE_BUCKETS],
                occupied: [0; QUEUE_BUCKETS / 64],
                entries,
                free: 0,
            },
            current: 0,
            scale: 0.0,
            rises: 0,
            exponents: 0,
        }
    }
}

impl Scratch for BucketQueue {
    fn wipe(&mut self) {
        self.ring.unload_all(&mut self.ready);
        self.ring.entries.truncate(1);
        self.ring.free = 0;
        self.ties.clear();
        self.ready.clear();
        self.heap.clear();
        self.last_key = f64::NEG_INFINITY;
        self.scale = 0.0;
        self.current = 0;
        self.rises = 0;
        self.exponents = 0;
    }

    fn heap_bytes(&self) -> usize {
        let entries = self.ready.capacity() + self.heap.capacity() + self.ring.entries.capacity();
        size_of::<u32>() * self.ties.capacity() + size_of::<QueueEntry>() * entries
    }
}
