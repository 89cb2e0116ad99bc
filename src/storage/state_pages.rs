//! Numbers the pairs of a state and a cell, a page of consecutive cells at a time.
//!
//! A *layer* is one state over one band of the grid. It is found by hashing, and has a directory of
//! its pages. A state with few values, such as a heading, fills its pages. One with many, such as a
//! set of keys, takes pages only where it has been.

use std::hash::{BuildHasher, Hash};

use super::hash::QuickHashing;

/// Four straight directions and the step that goes nowhere each have their own.
const HINTS: usize = 5;

/// How many cells a page and a band have, as powers of two.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Grain {
    page_bits: u32,
    band_bits: u32,
}

impl Grain {
    /// For states that are too scattered to fill pages: each pair is hashed on its own.
    pub const CELLS: Self = Self { page_bits: 0, band_bits: 0 };

    pub fn pages(cells: usize) -> Self {
        Self { page_bits: 4, band_bits: cells.next_power_of_two().ilog2().clamp(4, 13) }
    }
}

/// A node's place in the pages.
#[derive(Clone, Copy)]
pub(crate) struct Located<S> {
    pub state: S,
    pub cell: u32,
    layer: u32,
}

pub(crate) struct StatePages<S> {
    grain: Grain,
    /// Each layer's state and band.
    layers: Vec<(S, u32)>,
    /// A hash table with linear probing, at most half full. An entry is a layer plus 1, or 0.
    table: Vec<u32>,
    /// By layer and direction, the layer that a step last led to. Layers of one cell have none.
    hints: Vec<[u32; HINTS]>,
    /// By layer and place in its band, the number of a page's first node, or [`ABSENT`].
    directory: Vec<u32>,
    /// Each page's layer and first cell.
    pages: Vec<(u32, u32)>,
}

const ABSENT: u32 = u32::MAX;

impl<S: Copy + Eq + Hash> StatePages<S> {
    pub fn new(grain: Grain) -> Self {
        let (layers, hints, directory, pages) = Default::default();
        Self { grain, layers, table: vec![0; 64], hints, directory, pages }
    }

    /// One more than the highest number so far.
    pub fn len(&self) -> usize {
        self.pages.len() << self.grain.page_bits
    }

    /// The numbers and the entries in directories, which take about the same room.
    pub fn slots(&self) -> usize {
        self.len() + self.directory.len()
    }

    #[inline(always)]
    pub fn get(&self, node: u32) -> Located<S> {
        let (layer, first) = self.pages[(node >> self.grain.page_bits) as usize];
        let cell = first | low_bits(node, self.grain.page_bits);
        Located { state: self.layers[layer as usize].0, cell, layer }
    }

    /// The number of a state on a cell.
    pub fn intern(&mut self, state: S, cell: u32) -> u32 {
        let layer = self.layer((state, cell >> self.grain.band_bits));
        self.node(layer, cell)
    }

    /// The same for a pair that is reached from `near` in a direction. The last such step from that
    /// node's layer has most often found the right layer, which saves hashing.
    #[inline(always)]
    pub fn intern_beside(
        &mut self,
        (near, direction): (Located<S>, usize),
        state: S,
        cell: u32,
    ) -> u32 {
        let (key, nth) = ((state, cell >> self.grain.band_bits), direction % HINTS);
        let layer = match self.hints.get(near.layer as usize) {
            Some(hints) if self.layers[hints[nth] as usize] == key => hints[nth],
            _ => self.layer_for_hint(key, near.layer, nth),
        };
        self.node(layer, cell)
    }

    #[inline(always)]
    fn node(&mut self, layer: u32, cell: u32) -> u32 {
        let Grain { page_bits, band_bits } = self.grain;
        let at = ((layer as usize) << band_bits | low_bits(cell, band_bits) as usize) >> page_bits;
        let offset = low_bits(cell, page_bits);
        if self.directory[at] == ABSENT {
            self.directory[at] = self.len() as u32;
            self.pages.push((layer, cell - offset));
        }
        self.directory[at] | offset
    }

    #[inline(never)]
    fn layer_for_hint(&mut self, key: (S, u32), near: u32, nth: usize) -> u32 {
        let layer = self.layer(key);
        if let Some(hints) = self.hints.get_mut(near as usize) {
            hints[nth] = layer;
        }
        layer
    }

    #[inline(always)]
    fn layer(&mut self, key: (S, u32)) -> u32 {
        let at = probe(&self.table, &key, |layer| self.layers[layer] == key);
        match self.table[at] {
            0 => self.add(key, at),
            entry => entry - 1,
        }
    }

    #[inline(never)]
    fn add(&mut self, key: (S, u32), at: usize) -> u32 {
        let layer = self.layers.len() as u32;
        self.layers.push(key);
        self.table[at] = layer + 1;
        self.hints.extend((self.grain != Grain::CELLS).then_some([layer; HINTS]));
        let entries = self.layers.len() << (self.grain.band_bits - self.grain.page_bits);
        self.directory.resize(entries, ABSENT);
        if 2 * self.layers.len() > self.table.len() {
            // The old table goes first, so that both are never held.
            let len = 2 * std::mem::take(&mut self.table).len();
            self.table = vec![0; len];
            for (entry, key) in (1..).zip(&self.layers) {
                let at = probe(&self.table, key, |_| false);
                self.table[at] = entry;
            }
        }
        layer
    }
}

/// Where a key's layer is in the table, or would go.
#[inline(always)]
fn probe(table: &[u32], key: &impl Hash, is_its_layer: impl Fn(usize) -> bool) -> usize {
    let mask = table.len() - 1;
    let mut at = QuickHashing::default().hash_one(key) as usize & mask;
    while table[at] != 0 && !is_its_layer(table[at] as usize - 1) {
        at = (at + 1) & mask;
    }
    at
}

#[inline(always)]
fn low_bits(value: u32, bits: u32) -> u32 {
    value & ((1 << bits) - 1)
}
