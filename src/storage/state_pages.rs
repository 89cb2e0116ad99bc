//! Numbers the pairs of a state and a cell, a page of neighbouring cells at a time.
//!
//! A state with few values, such as a heading, fills its pages and gets dense layers. One with millions,
//! such as a set of keys, takes pages only where it has been.

use std::hash::{BuildHasher, Hash};

use super::hash::QuickHashing;

pub(crate) struct StatePages<S> {
    /// A page has 2 to this power of cells.
    page_bits: u32,
    /// Each page's state and first cell.
    pages: Vec<(S, u32)>,
    /// A hash table with linear probing, at most half full. An entry is a page's place plus 1, or 0.
    table: Vec<u32>,
}

impl<S: Copy + Eq + Hash> StatePages<S> {
    pub fn new(page_bits: u32) -> Self {
        Self { page_bits, pages: Vec::new(), table: vec![0; 64] }
    }

    /// One more than the highest number so far.
    pub fn len(&self) -> usize {
        self.pages.len() << self.page_bits
    }

    /// The state and the cell that have a number.
    #[inline(always)]
    pub fn get(&self, node: u32) -> (S, u32) {
        let (state, first) = self.pages[(node >> self.page_bits) as usize];
        (state, first | self.offset(node))
    }

    /// The same as `number`, but quicker for a pair on the page of the node `near`, as most steps are.
    #[inline(always)]
    pub fn number_beside(&mut self, near: u32, state: S, cell: u32) -> u32 {
        let is_on_page =
            self.pages[(near >> self.page_bits) as usize] == (state, cell - self.offset(cell));
        if is_on_page {
            near - self.offset(near) + self.offset(cell)
        } else {
            self.number(state, cell)
        }
    }

    #[inline(always)]
    pub fn number(&mut self, state: S, cell: u32) -> u32 {
        let page = (state, cell - self.offset(cell));
        let at = self.probe(&page);
        let place = match self.table[at] {
            0 => self.add(page, at),
            entry => entry - 1,
        };
        place << self.page_bits | self.offset(cell)
    }

    #[inline(always)]
    fn offset(&self, number: u32) -> u32 {
        number & ((1 << self.page_bits) - 1)
    }

    /// Where a page is in the table, or would go.
    #[inline(always)]
    fn probe(&self, page: &(S, u32)) -> usize {
        let mask = self.table.len() - 1;
        let mut at = QuickHashing::default().hash_one(page) as usize & mask;
        while self.table[at] != 0 && self.pages[self.table[at] as usize - 1] != *page {
            at = (at + 1) & mask;
        }
        at
    }

    #[inline(never)]
    fn add(&mut self, page: (S, u32), at: usize) -> u32 {
        self.pages.push(page);
        self.table[at] = self.pages.len() as u32;
        if 2 * self.pages.len() > self.table.len() {
            // The old table goes first, so that both are never held.
            let len = 2 * std::mem::take(&mut self.table).len();
            self.table = vec![0; len];
            for (entry, page) in (1..).zip(&self.pages) {
                let mut at = QuickHashing::default().hash_one(page) as usize & (len - 1);
                while self.table[at] != 0 {
                    at = (at + 1) & (len - 1);
                }
                self.table[at] = entry;
            }
        }
        self.pages.len() as u32 - 1
    }
}
