//! Numbers a user's states, so that the search need not know their type.
//!
//! A *band* is a range of consecutive indices of the grid, and a *layer* is one state over one
//! band. Layers are numbered from 0 in the order in which the search meets them.

use std::hash::{BuildHasher, Hash};

use crate::support::QuickHashing;

/// A *hint* is a guess at the layer that a step leads to. Each of the eight adjacent moves has a
/// hint of its own. Any other step shares one of those hints.
const HINTS_PER_LAYER: usize = 8;

/// The table's size is always a power of two.
const FIRST_TABLE_SIZE: usize = 64;

/// Marks an empty entry in the table.
const VACANT: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct LayerKey<S> {
    pub state: S,
    pub band: u32,
}

/// Gives each distinct key a layer number. The hash table holds only numbers, so each state is
/// stored once, in `keys`.
pub(super) struct Layers<S> {
    /// The key of each layer.
    keys: Vec<LayerKey<S>>,
    /// A hash table of layers, with linear probing. It is at most half full.
    table: Vec<u32>,
    /// For each layer and shape of step, the layer that such a step last led to. The next such step
    /// usually leads to the same layer, and then one comparison replaces the hashing.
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

    /// Returns the layer with this key, adding the layer if it is new.
    #[inline(never)]
    pub fn intern(&mut self, key: LayerKey<S>) -> u32 {
        let index = self.index_of(key);
        if self.table[index] != VACANT {
            return self.table[index];
        }
        let layer = self.keys.len() as u32;
        self.keys.push(key);
        self.table[index] = layer;
        if self.keeps_hints {
            // A hint is checked before use, so any initial value is safe. The layer itself is right
            // for a step that changes neither state nor band.
            self.hints.push([layer; HINTS_PER_LAYER]);
        }
        if 2 * self.keys.len() > self.table.len() {
            self.double_table();
        }
        layer
    }

    /// Like [`intern`](Self::intern), but first tries the hint for a step of this `shape` out of
    /// the layer `tail`.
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

    /// The index in the table that holds the key's layer, or else the vacant index where that layer
    /// belongs.
    #[inline(always)]
    fn index_of(&self, key: LayerKey<S>) -> usize {
        let mask = self.table.len() - 1;
        let mut index = QuickHashing::default().hash_one(key) as usize & mask;
        while self.table[index] != VACANT && self.keys[self.table[index] as usize] != key {
            index = (index + 1) & mask;
        }
        index
    }

    #[cold]
    fn double_table(&mut self) {
        // Free the old table first, so that the two are never in memory together.
        let size = 2 * std::mem::take(&mut self.table).len();
        self.table = vec![VACANT; size];
        for layer in 0..self.keys.len() {
            let index = self.index_of(self.keys[layer]);
            self.table[index] = layer as u32;
        }
    }
}
