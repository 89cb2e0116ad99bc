//! A growable list of large items, whose capacity tracks its length and never exceeds a known
//! maximum.
//!
//! A `Vec` holds both its old buffer and its new one while it grows, which would break the
//! documented memory bounds. So a large list's first buffer stops growing at half of the maximum
//! length, and further items go in a second buffer.

use std::ops::{Index, IndexMut};

use super::{Scratch, huge};
use crate::tuning::{
    DOUBLING_DIVISOR, LONG_LIST, MIDDLE_STEP_DIVISOR, SMALL_LIST_BYTES, SPARE_ROOM_DIVISOR,
};

/// A list of items. An item's index is called its *slot*. Slot 0 always holds a blank item, of
/// which new items are copies.
#[derive(Clone)]
pub(crate) struct Slots<B> {
    front: Vec<B>,
    /// Empty unless `front` is full.
    back: Vec<B>,
}

impl<B: Copy> Slots<B> {
    /// Empties the list except for `blank` in slot 0, and reserves room for `count` more items.
    #[inline]
    pub fn reset(&mut self, blank: &B, count: usize) {
        self.front.clear();
        self.back.clear();
        self.front.reserve(1 + count);
        self.front.push(*blank);
    }

    /// Adds a blank item and returns its slot. `most` is the maximum number of items that will be
    /// added.
    #[inline]
    pub fn push_blank(&mut self, most: usize) -> u32 {
        if self.front.len() < self.front.capacity() {
            self.front.extend_from_within(..1);
        } else {
            self.push_past_front(most);
        }
        self.len() as u32 - 1
    }

    /// Grows a long list shortly before it is full, and returns `None` if there is no memory.
    /// Without this call, [`push_blank`](Self::push_blank) grows the list, and aborts the process
    /// if the allocation fails.
    #[inline]
    pub fn grow_early(&mut self, most: usize) -> Option<()> {
        let room = self.room();
        if room >= LONG_LIST && room <= most && self.len() > room - room / SPARE_ROOM_DIVISOR {
            self.grow(most, huge::try_with_capacity)?;
        }
        Some(())
    }

    /// Makes room for `most` items at once, so that the list is never copied later. Returns `None`
    /// if there is no memory.
    pub fn grow_fully(&mut self, most: usize) -> Option<()> {
        if self.room() <= most {
            let mut whole = huge::try_with_capacity(1 + most)?;
            whole.extend(self.iter());
            *self = Self { front: whole, back: Vec::new() };
        }
        Some(())
    }

    #[inline(never)]
    fn push_past_front(&mut self, most: usize) {
        // A second buffer that was kept from a search on a smaller grid may be too short.
        if self.back.is_empty() && self.room() <= most {
            self.grow(most, |capacity| Some(huge::with_capacity(capacity)));
        }
        let has_room = self.front.len() < self.front.capacity();
        let blank = self.front[0];
        if has_room { &mut self.front } else { &mut self.back }.push(blank);
    }

    /// Grows the capacity by one stage towards `most` items. Returns `None` if `allocate` fails.
    #[cold]
    fn grow(&mut self, most: usize, allocate: fn(usize) -> Option<Vec<B>>) -> Option<()> {
        let full = self.front.capacity();
        let (list, capacity) = match full {
            _ if full > most / 2 => (&mut self.back, 1 + most - full),
            // Up to this size, holding the old buffer adds at most 6% to the peak memory.
            _ if full < most / DOUBLING_DIVISOR => {
                (&mut self.front, (2 * full).min(most / DOUBLING_DIVISOR))
            }
            _ if most <= SMALL_LIST_BYTES / size_of::<B>() => (&mut self.front, 1 + most),
            // Large steps keep the copying to a small share of the whole.
            _ if full < most / MIDDLE_STEP_DIVISOR => (&mut self.front, most / MIDDLE_STEP_DIVISOR),
            _ => (&mut self.front, 1 + most / 2),
        };
        let mut grown = allocate(capacity)?;
        grown.extend_from_slice(list);
        *list = grown;
        Some(())
    }
}

impl<B> Slots<B> {
    #[inline]
    pub fn len(&self) -> usize {
        self.front.len() + self.back.len()
    }

    /// How long the list can get before it next allocates.
    pub fn room(&self) -> usize {
        self.front.capacity() + self.back.capacity()
    }

    pub fn iter(&self) -> impl Iterator<Item = &B> {
        self.front.iter().chain(&self.back)
    }
}

impl<B> Index<usize> for Slots<B> {
    type Output = B;

    #[inline(always)]
    fn index(&self, slot: usize) -> &B {
        if slot < self.front.len() {
            &self.front[slot]
        } else {
            &self.back[slot - self.front.len()]
        }
    }
}

impl<B> IndexMut<usize> for Slots<B> {
    #[inline(always)]
    fn index_mut(&mut self, slot: usize) -> &mut B {
        let in_front = self.front.len();
        if slot < in_front { &mut self.front[slot] } else { &mut self.back[slot - in_front] }
    }
}

impl<B> Default for Slots<B> {
    fn default() -> Self {
        Self { front: Vec::new(), back: Vec::new() }
    }
}

impl<B: 'static> Scratch for Slots<B> {
    fn wipe(&mut self) {
        self.front.clear();
        self.back.clear();
    }

    fn heap_bytes(&self) -> usize {
        size_of::<B>() * self.room()
    }
}
