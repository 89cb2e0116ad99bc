//! Numbers the pairs of a state and a cell, a page of cells along a row at a time.
//!
//! A state with few values, such as a heading, fills its pages and gets dense layers. One with millions,
//! such as a set of keys, takes pages only where it has been.

use std::hash::{BuildHasher, Hash};

use super::hash::QuickHashing;

/// Four straight directions and the step that goes nowhere each have their own.
const HINTS: usize = 5;

pub(crate) struct StatePages<S> {
    /// A page has 2 to this power of cells.
    page_bits: u32,
    /// Each page's state and first cell.
    pages: Vec<(S, u32)>,
    /// A hash table with linear probing, at most half full. An entry is a page's place plus 1, or 0.
    table: Vec<u32>,
    /// By page and direction, the page that a step last led to. Pages of one cell have none.
    hints: Vec<u32>,
}

impl<S: Copy + Eq + Hash> StatePages<S> {
    pub fn new(page_bits: u32) -> Self {
        Self { page_bits, pages: Vec::new(), table: vec![0; 64], hints: Vec::new() }
    }

    /// One more than the highest number so far.
    pub fn len(&self) -> usize {
        self.pages.len() << self.page_bits
    }

    /// The state and the cell that have a number.
    #[inline(always)]
    pub fn get(&self, node: u32) -> (S, u32) {
        let (state, first) = self.pages[(node >> self.page_bits) as usize];
        (state, first + self.offset(node))
    }

    /// The number of a state on the cell with this index and column.
    #[inline(always)]
    pub fn intern(&mut self, state: S, (cell, col): (u32, u32)) -> u32 {
        self.place((state, cell - self.offset(col))) << self.page_bits | self.offset(col)
    }

    /// The same for a pair that is reached from the node `near` in a direction. The last such step from
    /// that node's page has most often found the right page, which saves hashing.
    #[inline(always)]
    pub fn intern_beside(
        &mut self,
        (near, direction): (u32, usize),
        state: S,
        (cell, col): (u32, u32),
    ) -> u32 {
        let (page, hint) = (
            (state, cell - self.offset(col)),
            (near >> self.page_bits) as usize * HINTS + direction % HINTS,
        );
        let place = match self.hints.get(hint) {
            Some(&place) if self.pages[place as usize] == page => place,
            _ => self.place_for_hint(page, hint),
        };
        place << self.page_bits | self.offset(col)
    }

    #[inline(never)]
    fn place_for_hint(&mut self, page: (S, u32), hint: usize) -> u32 {
        let place = self.place(page);
        if let Some(hint) = self.hints.get_mut(hint) {
            *hint = place;
        }
        place
    }

    #[inline(always)]
    fn place(&mut self, page: (S, u32)) -> u32 {
        let at = self.probe(&page);
        match self.table[at] {
            0 => self.add(page, at),
            entry => entry - 1,
        }
    }

    #[inline(always)]
    fn offset(&self, within: u32) -> u32 {
        within & ((1 << self.page_bits) - 1)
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
        if self.page_bits > 0 {
            self.hints.extend([self.pages.len() as u32; HINTS]);
        }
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
