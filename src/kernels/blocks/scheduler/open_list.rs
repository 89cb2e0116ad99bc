//! The order in which waiting blocks are settled: a binary heap, least key first.
//!
//! An entry is never changed or removed early. A block whose key falls is pushed again, and the old
//! entry is skipped when it comes up.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::search::ordered_bits;

pub(crate) type BlockHeap = BinaryHeap<Reverse<WaitingBlock>>;

/// A heap entry. The high half is the key, and the low half is the slot with its bits inverted. So
/// among blocks whose keys tie, the one that was touched last comes first, since it is likely to be
/// nearest the goal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct WaitingBlock(i128);

/// The low bits of a key that do not count in the order of the blocks.
#[derive(Clone, Copy)]
pub(crate) struct IgnoredBits(i64);

impl IgnoredBits {
    /// A search for a field compares whole keys. Beyond a very expensive cell, keys are huge and
    /// differ only in their lowest bits.
    pub const NONE: Self = Self(0);

    /// A search for goals lets keys tie if they differ only by rounding. This leaves 28 bits of the
    /// mantissa.
    pub const ROUNDING: Self = Self((1 << 24) - 1);
}

impl WaitingBlock {
    #[inline]
    pub fn new(key: f64, slot: usize, ignored: IgnoredBits) -> Self {
        Self(i128::from(ordered_bits(key) | ignored.0) << 64 | i128::from(!(slot as u64)))
    }

    /// An entry that sorts at or after every entry with this key.
    #[inline]
    pub fn last_with(key: f64, ignored: IgnoredBits) -> Self {
        Self::new(key, 0, ignored)
    }

    #[inline]
    pub fn slot(self) -> usize {
        !(self.0 as u64) as usize
    }
}
