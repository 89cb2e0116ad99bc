//! A priority queue for keys that never fall, at a near-constant cost for each cell.
//!
//! Keys are dealt into a ring of buckets. Those that land in the bucket being read, or beyond the
//! ring, go to a binary heap. So any bucket width gives right answers, and a bad one only the speed
//! of a heap. The width follows the geometric mean of how far keys rise, which no outlier sways.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use crate::engines::scratch::Scratch;

const RING: usize = 1024;

/// The bits of a key, which sort as the key does, and a cell's index.
type Entry = (u64, u32);

#[derive(Clone, Copy, Default)]
struct Node {
    key: u64,
    index: u32,
    next: u32,
}

/// Without `SORTED`, a bucket's cells come in any order, before the heap's. A cell may then be
/// improved after it was read, but only once, since the heap reads it in order.
pub(super) struct Calendar<const SORTED: bool> {
    /// Cells whose key is `floor`.
    ties: VecDeque<u32>,
    /// What is left of the current bucket, to be read from the back.
    ready: Vec<Entry>,
    heap: BinaryHeap<Reverse<Entry>>,
    /// Each bucket is a list of `nodes`, and so are the `free` ones. Node 0 ends a list.
    heads: [u32; RING],
    occupied: [u64; RING / 64],
    nodes: Vec<Node>,
    free: u32,
    current: i64,
    /// Buckets for each unit of key: a power of two, or 0 until keys have risen.
    scale: f64,
    /// No key in the queue is lower.
    floor: f64,
    /// The key last read.
    key: f64,
    /// How many keys have risen since the scale was reviewed, and the sum of the rises' exponents.
    rises: u64,
    exponents: u64,
}

impl<const SORTED: bool> Calendar<SORTED> {
    /// A typical rise spans 2 to this power of buckets. Sorting wants them emptier.
    const SPREAD: u64 = if SORTED { 6 } else { 2 };

    #[inline(always)]
    pub fn push(&mut self, key: f64, index: u32) {
        if key <= self.floor {
            return self.ties.push_back(index);
        }
        self.rises += 1;
        self.exponents += (key - self.key).abs().to_bits() >> 52;
        self.file((key.to_bits(), index));
    }

    /// Adds a cell with the key last read, to be read before all others.
    #[inline]
    pub fn push_first(&mut self, index: u32) {
        self.ties.push_front(index);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<u32> {
        if let Some(index) = self.ties.pop_front() {
            return Some(index);
        }
        if self.ready.is_empty() {
            self.refill();
        }
        let is_in_heap = match self.ready.last() {
            Some(&entry) => SORTED && self.heap.peek().is_some_and(|top| top.0 < entry),
            None => true,
        };
        let (key, index) = if is_in_heap { self.heap.pop()?.0 } else { self.ready.pop()? };
        self.key = f64::from_bits(key);
        if SORTED || is_in_heap {
            self.floor = self.key;
        }
        Some(index)
    }

    /// Takes some cells that may be read along with the last one, in any order.
    #[inline]
    pub fn drain_peers(&mut self, most: usize) -> impl ExactSizeIterator<Item = u32> {
        let kept = self.ready.len().saturating_sub(most);
        self.ready.drain(kept..).map(|(_, index)| index)
    }

    /// The cast saturates, so the order of the keys holds however large they are.
    #[inline(always)]
    fn bucket(&self, key: u64) -> i64 {
        (f64::from_bits(key) * self.scale) as i64
    }

    #[inline(always)]
    fn file(&mut self, (key, index): Entry) {
        let bucket = self.bucket(key);
        if !(1..RING as i64).contains(&(bucket - self.current)) {
            return self.heap.push(Reverse((key, index)));
        }
        if self.free == 0 {
            self.free = self.nodes.len() as u32;
            self.nodes.push(Node::default());
        }
        let slot = bucket as usize % RING;
        let next = std::mem::replace(&mut self.heads[slot], self.free);
        self.free =
            std::mem::replace(&mut self.nodes[self.free as usize], Node { key, index, next }).next;
        self.occupied[slot / 64] |= 1 << (slot % 64);
    }

    /// Moves on to the lowest bucket that has an entry, in the ring or in the heap.
    fn refill(&mut self) {
        // Waiting for as many rises as the ring has held pays for filing them all again.
        if self.rises > 16 + self.nodes.len() as u64 {
            self.review_scale();
        }
        let in_heap = self.heap.peek().map(|top| self.bucket(top.0.0));
        let Some(lowest) = self.next_in_ring().into_iter().chain(in_heap).min() else { return };
        self.current = lowest;
        self.unload(lowest as usize % RING);
        if SORTED {
            self.ready.sort_by_key(|entry| Reverse(entry.0));
        }
    }

    /// The lowest bucket that is not empty.
    #[inline]
    fn next_in_ring(&self) -> Option<i64> {
        let mut ahead = 0;
        while ahead < RING {
            let slot = (self.current as usize + ahead) % RING;
            match self.occupied[slot / 64] >> (slot % 64) {
                0 => ahead += 64 - slot % 64,
                bits => {
                    return Some(self.current + ahead as i64 + i64::from(bits.trailing_zeros()));
                }
            }
        }
        None
    }

    /// Moves a bucket to `ready`.
    #[inline]
    fn unload(&mut self, slot: usize) {
        self.occupied[slot / 64] &= !(1 << (slot % 64));
        let mut at = std::mem::take(&mut self.heads[slot]);
        while at != 0 {
            let node = &mut self.nodes[at as usize];
            self.ready.push((node.key, node.index));
            (at, node.next, self.free) = (node.next, self.free, at);
        }
    }

    fn unload_all(&mut self) {
        while let Some(bucket) = self.next_in_ring() {
            self.unload(bucket as usize % RING);
        }
    }

    #[cold]
    fn review_scale(&mut self) {
        // Exponents are stored with a bias of 1023, so negating one takes it from 2046.
        let exponent = (2046 + Self::SPREAD - self.exponents / self.rises).clamp(1, 2046);
        (self.rises, self.exponents) = (0, 0);
        if exponent.abs_diff(self.scale.to_bits() >> 52) < 2 {
            return;
        }
        self.unload_all();
        self.scale = f64::from_bits(exponent << 52);
        let lowest = self.ready.iter().chain(self.heap.peek().map(|top| &top.0)).min();
        self.current = lowest.map_or(0, |entry| self.bucket(entry.0));
        while let Some(entry) = self.ready.pop() {
            self.file(entry);
        }
    }
}

impl<const SORTED: bool> Default for Calendar<SORTED> {
    fn default() -> Self {
        Self {
            ties: VecDeque::new(),
            ready: Vec::new(),
            heap: BinaryHeap::new(),
            heads: [0; RING],
            occupied: [0; RING / 64],
            nodes: vec![Node::default()],
            free: 0,
            current: 0,
            scale: 0.0,
            floor: 0.0,
            key: 0.0,
            rises: 0,
            exponents: 0,
        }
    }
}

impl<const SORTED: bool> Scratch for Calendar<SORTED> {
    fn wipe(&mut self) {
        self.unload_all();
        self.ties.clear();
        self.ready.clear();
        self.heap.clear();
        self.nodes.truncate(1);
        (self.free, self.current, self.rises, self.exponents) = (0, 0, 0, 0);
        (self.scale, self.floor, self.key) = (0.0, 0.0, 0.0);
    }

    fn heap_bytes(&self) -> usize {
        size_of::<u32>() * self.ties.capacity()
            + size_of::<Entry>() * (self.ready.capacity() + self.heap.capacity())
            + size_of::<Node>() * self.nodes.capacity()
    }
}
