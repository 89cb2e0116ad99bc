//! Per-cell state whose cost follows the cells that a search touches.

/// The number of consecutive values in a page.
pub(crate) const PAGE: usize = 64;

/// A huge array of default values, of which only the pages that are written take time or memory.
#[derive(Clone, Default)]
pub(crate) struct Paged<V> {
    /// Each page's slot. Unwritten pages share slot 0, which stays blank, so a read has no branch.
    slots: Vec<u32>,
    values: Vec<[V; PAGE]>,
    written: Vec<u32>,
}

impl<V: Copy + Default> Paged<V> {
    /// Makes an empty array at least `len` long.
    pub fn cover(&mut self, len: usize) {
        if self.slots.len() < len.div_ceil(PAGE) {
            // Fresh zeroed memory costs nothing until it is touched; growing would touch it all.
            self.slots = vec![0; len.div_ceil(PAGE)];
        }
        self.values.resize(1, [V::default(); PAGE]);
    }

    #[inline]
    pub fn get(&self, index: usize) -> V {
        self.values[self.slots[index / PAGE] as usize][index % PAGE]
    }

    #[inline]
    pub fn get_mut(&mut self, index: usize) -> &mut V {
        let mut slot = self.slots[index / PAGE];
        if slot == 0 {
            slot = self.add_page(index / PAGE);
        }
        &mut self.values[slot as usize][index % PAGE]
    }

    #[cold]
    fn add_page(&mut self, page: usize) -> u32 {
        self.slots[page] = self.values.len() as u32;
        self.values.extend_from_within(..1);
        self.written.push(page as u32);
        self.slots[page]
    }

    /// The numbers of the written pages, ascending, and their values.
    pub fn to_sorted_pages(&self) -> (Vec<u32>, Vec<V>) {
        let mut pages = self.written.clone();
        pages.sort_unstable();
        let values = pages.iter().map(|&page| self.values[self.slots[page as usize] as usize]);
        let values = values.collect::<Vec<_>>().into_flattened();
        (pages, values)
    }

    /// Resets every value, in time proportional to the written pages.
    pub fn clear(&mut self) {
        for page in self.written.drain(..) {
            self.slots[page as usize] = 0;
        }
        self.values.truncate(1);
    }

    pub fn capacity_bytes(&self) -> usize {
        size_of::<u32>() * (self.slots.capacity() + self.written.capacity())
            + size_of::<[V; PAGE]>() * self.values.capacity()
    }
}
