//! A list of large items, whose room follows its length and never passes the most that it can need.
//!
//! A `Vec` holds both its old buffer and its new one while it grows, which would break the stated bounds
//! on memory. So a large list's first buffer stops at half of the most, and the rest go in a second.

use std::ops::{Index, IndexMut};

use crate::support::{Scratch, huge};
use crate::tuning::{
    DOUBLING_DIVISOR, LONG_LIST, MIDDLE_STEP_DIVISOR, SMALL_LIST_BYTES, SPARE_ROOM_DIVISOR,
};

/// Items by their *slots*. The one in slot 0 stays blank.
#[derive(Clone)]
pub(crate) struct Slots<B> {
    head: Vec<B>,
    /// Empty unless `head` is full.
    tail: Vec<B>,
}

impl<B: Copy> Slots<B> {
    /// Leaves only the `blank`, with room for `count` more.
    #[inline]
    pub fn reset(&mut self, blank: &B, count: usize) {
        self.head.clear();
        self.tail.clear();
        self.head.reserve(1 + count);
        self.head.push(*blank);
    }

    /// Adds a blank item, of which there will be at most `most`, and returns its slot.
    #[inline]
    pub fn push_blank(&mut self, most: usize) -> u32 {
        if self.head.len() < self.head.capacity() {
            self.head.extend_from_within(..1);
        } else {
            self.push_past_head(most);
        }
        self.len() as u32 - 1
    }

    /// Grows a long list shortly before it is full, so that a lack of memory can be reported. Otherwise
    /// [`push_blank`](Self::push_blank) grows it, and aborts the process if that fails.
    #[inline]
    pub fn grow_early(&mut self, most: usize) -> Option<()> {
        let room = self.room();
        if room >= LONG_LIST && room <= most && self.len() > room - room / SPARE_ROOM_DIVISOR {
            self.grow(most, huge::try_with_capacity)?;
        }
        Some(())
    }

    #[inline(never)]
    fn push_past_head(&mut self, most: usize) {
        // A tail that was kept from a smaller grid may be too short.
        if self.tail.is_empty() && self.room() <= most {
            self.grow(most, |capacity| Some(huge::with_capacity(capacity)));
        }
        let has_room = self.head.len() < self.head.capacity();
        let blank = self.head[0];
        if has_room { &mut self.head } else { &mut self.tail }.push(blank);
    }

    /// Takes the next step towards room for `most` items, unless `allocate` fails.
    #[cold]
    fn grow(&mut self, most: usize, allocate: fn(usize) -> Option<Vec<B>>) -> Option<()> {
        let full = self.head.capacity();
        let (list, capacity) = match full {
            _ if full > most / 2 => (&mut self.tail, 1 + most - full),
            // Up to here, the old buffer adds at most 6% to the peak.
            _ if full < most / DOUBLING_DIVISOR => {
                (&mut self.head, (2 * full).min(most / DOUBLING_DIVISOR))
            }
            _ if most <= SMALL_LIST_BYTES / size_of::<B>() => (&mut self.head, 1 + most),
            // Large steps keep the copying to a small share of the whole.
            _ if full < most / MIDDLE_STEP_DIVISOR => (&mut self.head, most / MIDDLE_STEP_DIVISOR),
            _ => (&mut self.head, 1 + most / 2),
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
        self.head.len() + self.tail.len()
    }

    /// How long the list can get before it next allocates.
    pub fn room(&self) -> usize {
        self.head.capacity() + self.tail.capacity()
    }

    pub fn iter(&self) -> impl Iterator<Item = &B> {
        self.head.iter().chain(&self.tail)
    }
}

impl<B> Index<usize> for Slots<B> {
    type Output = B;

    #[inline(always)]
    fn index(&self, slot: usize) -> &B {
        if slot < self.head.len() { &self.head[slot] } else { &self.tail[slot - self.head.len()] }
    }
}

impl<B> IndexMut<usize> for Slots<B> {
    #[inline(always)]
    fn index_mut(&mut self, slot: usize) -> &mut B {
        let in_head = self.head.len();
        if slot < in_head { &mut self.head[slot] } else { &mut self.tail[slot - in_head] }
    }
}

impl<B> Default for Slots<B> {
    fn default() -> Self {
        Self { head: Vec::new(), tail: Vec::new() }
    }
}

impl<B: 'static> Scratch for Slots<B> {
    fn wipe(&mut self) {
        self.head.clear();
        self.tail.clear();
    }

    fn heap_bytes(&self) -> usize {
        size_of::<B>() * self.room()
    }
}
