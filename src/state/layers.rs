//! Numbers a user's states, so that the search need not know their type.
//!
//! A *layer* is one state over one band of the grid. Layers are numbered from 0 as they are met.

use std::hash::{BuildHasher, Hash};

use crate::support::QuickHashing;

/// Each of the king's moves has a hint of its own. Other steps share them.
const HINTS_PER_LAYER: usize = 8;

/// A power of two, as the table's size always is.
const FIRST_TABLE_SIZE: usize = 64;

/// Marks a free place in the table.
const VACANT: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct LayerKey<S> {
    pub state: S,
    pub band: u32,
}

/// Numbers the keys. The table holds only numbers, so that a state is stored once, in `keys`.
pub(super) struct Layers<S> {
    /// By layer.
    keys: Vec<LayerKey<S>>,
    /// A hash table of layers, with linear probing. It is at most half full.
    table: Vec<u32>,
    /// By layer and shape of step, the layer that such a step last led to. The next one most often leads
    /// there too, and then one comparison replaces the hashing.
    hints: Vec<[u32; HINTS_PER_LAYER]>,
    keeps_hints: bool,
}

impl<S: Copy + Eq + Hash> Layers<S> {
    pub fn new(keeps_hints: bool) -> Self {
        let table = vec![VACANT; FIRST_TABLE_SIZE];
        Self { keys: Vec::new(), table, hints: Vec::new(), keeps_hints }
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    #[inline(always)]
    pub fn state(&self, layer: u32) -> S {
        self.keys[layer as usize].state
    }

    /// The layer with this key, which is added if it is new.
    #[inline(never)]
    pub fn intern(&mut self, key: LayerKey<S>) -> u32 {
        let place = self.place_of(key);
        if self.table[place] != VACANT {
            return self.table[place];
        }
        let layer = self.keys.len() as u32;
        self.keys.push(key);
        self.table[place] = layer;
        if self.keeps_hints {
            // A hint is checked before it is trusted, so any layer will do. This one suits a step that
            // changes nothing.
            self.hints.push([layer; HINTS_PER_LAYER]);
        }
        if 2 * self.keys.len() > self.table.len() {
            self.double_table();
        }
        layer
    }

    /// The same for a key that a step of this `shape` leads to from the layer `tail`.
    #[inline(always)]
    pub fn intern_after(&mut self, tail: u32, shape: usize, key: LayerKey<S>) -> u32 {
        // The list is empty if hints are not kept.
        let Some(hints) = self.hints.get(tail as usize) else { return self.intern(key) };
        let hint = hints[shape % HINTS_PER_LAYER];
        if self.keys[hint as usize] == key {
            return hint;
        }
        let layer = self.intern(key);
        self.hints[tail as usize][shape % HINTS_PER_LAYER] = layer;
        layer
    }

    /// Where a key's layer is in the table, or would go.
    #[inline(always)]
    fn place_of(&self, key: LayerKey<S>) -> usize {
        let mask = self.table.len() - 1;
        let mut place = QuickHashing::default().hash_one(key) as usize & mask;
        while self.table[place] != VACANT && self.keys[self.table[place] as usize] != key {
            place = (place + 1) & mask;
        }
        place
    }

    #[cold]
    fn double_table(&mut self) {
        // The old table goes first, so that both are never held.
        let size = 2 * std::mem::take(&mut self.table).len();
        self.table = vec![VACANT; size];
        for layer in 0..self.keys.len() {
            let place = self.place_of(self.keys[layer]);
            self.table[place] = layer as u32;
        }
    }
}
