//! A list and a set that grow with a search whose size is not known beforehand.

use crate::support::push_if;

/// Memory grows by this many items at a time.
const CHUNK: usize = 1024;

/// A list that is never copied as it grows.
pub(crate) struct ChunkedList<T> {
    full: Vec<Vec<T>>,
    last: Vec<T>,
}

impl<T: Copy> ChunkedList<T> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        CHUNK * self.full.len() + self.last.len()
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> T {
        self.full.get(index as usize / CHUNK).unwrap_or(&self.last)[index as usize % CHUNK]
    }

    /// Appends `item` if it `is_wanted`, without branching on that flag. See [`push_if`].
    #[inline(always)]
    pub fn push_if(&mut self, item: T, is_wanted: bool) {
        if self.last.len() == CHUNK {
            self.start_chunk();
        }
        push_if(&mut self.last, item, is_wanted);
    }

    #[cold]
    fn start_chunk(&mut self) {
        self.full.push(std::mem::replace(&mut self.last, Vec::with_capacity(CHUNK)));
    }

    /// From the last item to the first.
    pub fn backwards(&self) -> impl Iterator<Item = &T> {
        self.full.iter().chain([&self.last]).flatten().rev()
    }
}

impl<T> Default for ChunkedList<T> {
    fn default() -> Self {
        Self { full: Vec::new(), last: Vec::new() }
    }
}

/// A bit set of nodes, which grows to hold the highest node inserted.
#[derive(Default)]
pub(crate) struct GrowingBits(Vec<u64>);

impl GrowingBits {
    #[inline(always)]
    pub fn contains(&self, node: u32) -> bool {
        self.0.get(node as usize / 64).is_some_and(|word| word >> (node % 64) & 1 == 1)
    }

    /// Returns whether the node is new.
    #[inline(always)]
    pub fn insert(&mut self, node: u32) -> bool {
        let index = node as usize / 64;
        if index >= self.0.len() {
            self.cover(index);
        }
        let old = self.0[index];
        self.0[index] = old | 1 << (node % 64);
        old >> (node % 64) & 1 == 0
    }

    #[cold]
    fn cover(&mut self, index: usize) {
        // Grow by multiples of 1,024 bits.
        self.0.resize((index + 1).next_multiple_of(16), 0);
    }

    pub fn bytes(&self) -> usize {
        size_of::<u64>() * self.0.capacity()
    }
}
