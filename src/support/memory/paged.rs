//! Huge arrays that cost time and memory only for the parts that a search writes to.

use super::{Scratch, Slots};
use crate::tuning::OVERSIZE_FACTOR;

/// The number of consecutive values in a page. A page of labels fills a few cache lines, and its
/// entry in the page table takes 4 bytes.
pub(crate) const PAGE: usize = 64;

/// An array of default values, of which only the pages that are written take time or memory.
#[derive(Clone, Default)]
pub(crate) struct Paged<V> {
    /// The page table: each page's slot in `pages`. Unwritten pages share slot 0, which stays
    /// blank, so a read need not test for them.
    slots: Vec<u32>,
    pages: Slots<[V; PAGE]>,
    /// The number of the page in each slot, starting from slot 1.
    written: Vec<u32>,
    page_count: usize,
}

impl<V: Copy + Default> Paged<V> {
    /// Prepares a new or wiped array to hold at least `len` values.
    pub fn cover(&mut self, len: usize) {
        self.page_count = len.div_ceil(PAGE);
        if self.slots.len() < self.page_count {
            // Fresh zeroed memory costs nothing until it is touched; growing would touch it all.
            self.slots = vec![0; self.page_count];
        }
        self.pages.reset(&[V::default(); PAGE], 0);
    }

    #[inline]
    pub fn get(&self, index: usize) -> V {
        self.pages[self.slots[index / PAGE] as usize][index % PAGE]
    }

    #[inline]
    pub fn get_mut(&mut self, index: usize) -> &mut V {
        let mut slot = self.slots[index / PAGE];
        if slot == 0 {
            slot = self.add_page(index / PAGE);
        }
        &mut self.pages[slot as usize][index % PAGE]
    }

    #[cold]
    fn add_page(&mut self, page: usize) -> u32 {
        self.slots[page] = self.pages.push_blank(self.page_count);
        self.written.push(page as u32);
        self.slots[page]
    }

    /// Makes room for the next pages to be written. `None` if there is no memory for them.
    #[inline]
    pub fn grow_early(&mut self) -> Option<()> {
        self.pages.grow_early(self.page_count)
    }

    /// Moves the written pages into a sparse array, whose page table is far smaller than this
    /// array's.
    pub fn detach(&mut self) -> Sparse<[V; PAGE]> {
        let mut slots = Paged::default();
        slots.cover(self.page_count);
        for (slot, &page) in (1..).zip(&self.written) {
            *slots.get_mut(page as usize) = slot;
        }
        // If earlier searches left the buffer much larger than needed, copy the pages out. The
        // buffer is worth keeping for reuse, and would waste memory in the result.
        let is_oversized = self.pages.room() > OVERSIZE_FACTOR * self.pages.len();
        let items = if is_oversized { self.pages.clone() } else { std::mem::take(&mut self.pages) };
        Sparse { slots, items, len: self.page_count }
    }
}

impl<V: Copy + Default + 'static> Scratch for Paged<V> {
    fn wipe(&mut self) {
        for &page in &self.written {
            self.slots[page as usize] = 0;
        }
        self.written.clear();
        self.pages.wipe();
    }

    fn heap_bytes(&self) -> usize {
        self.slots.heap_bytes() + self.written.heap_bytes() + self.pages.heap_bytes()
    }
}

/// Room for this many items is enough for a short search.
const FIRST_ITEMS: usize = 15;

/// An array of large items, such as blocks, that are blank until they are added.
#[derive(Clone)]
pub(crate) struct Sparse<B> {
    slots: Paged<u32>,
    pub items: Slots<B>,
    /// The maximum number of items.
    len: usize,
}

impl<B: Copy> Sparse<B> {
    /// Prepares a new or wiped array to hold `len` items, each of which reads as `blank` until it
    /// is added.
    pub fn cover(&mut self, len: usize, blank: &B) {
        self.len = len;
        self.slots.cover(len);
        self.items.reset(blank, FIRST_ITEMS.min(len));
    }

    #[inline]
    pub fn get(&self, index: usize) -> &B {
        &self.items[self.slots.get(index) as usize]
    }

    /// The slot of the item at `index`. The item is added if it is missing.
    #[inline]
    pub fn slot(&mut self, index: usize) -> usize {
        let slot = self.slots.get_mut(index);
        if *slot == 0 {
            *slot = self.items.push_blank(self.len);
        }
        *slot as usize
    }

    /// The item at `index`, which is added if it is missing.
    #[inline]
    pub fn get_mut(&mut self, index: usize) -> &mut B {
        let slot = self.slot(index);
        &mut self.items[slot]
    }

    #[inline]
    pub fn get_mut_if_added(&mut self, index: usize) -> Option<&mut B> {
        let slot = self.slots.get(index) as usize;
        (slot != 0).then(|| &mut self.items[slot])
    }

    #[inline]
    pub fn is_added(&self, index: usize) -> bool {
        self.slots.get(index) != 0
    }

    /// Makes room for the next items to be added. `None` if there is no memory for them.
    #[inline]
    pub fn grow_early(&mut self) -> Option<()> {
        self.items.grow_early(self.len)
    }

    /// The indices of the items that were added, ascending.
    pub fn indices(&self) -> Vec<usize> {
        self.slots.nonzero_indices()
    }
}

impl Paged<u32> {
    /// The indices whose values are not 0, ascending.
    #[inline(never)]
    fn nonzero_indices(&self) -> Vec<usize> {
        let mut pages = self.written.clone();
        pages.sort_unstable();
        let mut indices = Vec::new();
        for page in pages {
            let first = page as usize * PAGE;
            for index in first..first + PAGE {
                if self.get(index) != 0 {
                    indices.push(index);
                }
            }
        }
        indices
    }
}

impl<B> Default for Sparse<B> {
    fn default() -> Self {
        Self { slots: Paged::default(), items: Slots::default(), len: 0 }
    }
}

impl<B: 'static> Scratch for Sparse<B> {
    fn wipe(&mut self) {
        self.slots.wipe();
        self.items.wipe();
    }

    fn heap_bytes(&self) -> usize {
        self.slots.heap_bytes() + self.items.heap_bytes()
    }
}
