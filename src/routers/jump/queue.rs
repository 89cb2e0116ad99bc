//! The open list of jump point search, whose keys are whole numbers too large for an `f64`.
//!
//! A* often pops what it has just pushed. So a jump whose key ties with the last one popped goes on
//! a stack, and only the others go in a heap.

use crate::support::{PackedHeap, Scratch};

/// An entry of the open list: some directions to try from the jump point at `index`.
#[derive(Clone, Copy)]
pub(crate) struct Jump {
    pub key: u64,
    pub index: u32,
    /// A bit for each direction.
    pub directions: u8,
    /// How many steps have been taken in these directions already. Only a diagonal is ever paused.
    pub steps_done: u32,
}

impl Jump {
    /// A jump that starts at the jump point itself.
    #[inline(always)]
    pub fn new(key: u64, index: u32, directions: u8) -> Self {
        Self { key, index, directions, steps_done: 0 }
    }

    /// Whether this jump is the rest of a diagonal that was paused.
    #[inline(always)]
    pub fn is_resumed(self) -> bool {
        self.steps_done != 0
    }

    #[inline]
    fn pack(self) -> PackedJump {
        let progress = self.steps_done << 8 | u32::from(self.directions);
        let low_half = u64::from(self.index) << 32 | u64::from(progress);
        u128::from(self.key) << 64 | u128::from(low_half)
    }

    #[inline]
    fn unpack(bits: PackedJump) -> Self {
        Self {
            key: (bits >> 64) as u64,
            index: (bits >> 32) as u32,
            directions: bits as u8,
            steps_done: bits as u32 >> 8,
        }
    }
}

/// A [`Jump`] as one number, so that jumps compare by their keys with no branch.
///
/// From the most significant end, it has 64 bits of `key`, 32 of `index`, 24 of `steps_done` and 8
/// of `directions`. Indices fit in 32 bits, so a diagonal has fewer than 2¹⁶ steps.
type PackedJump = u128;

#[derive(Default)]
pub(crate) struct JumpQueue {
    /// The key of the last jump that was popped.
    last_key: u64,
    /// Jumps whose key is `last_key`, or lower if the heuristic is inconsistent. The newest is
    /// nearest the goal, and is popped first.
    ties: Vec<PackedJump>,
    heap: PackedHeap,
}

impl JumpQueue {
    #[inline(always)]
    pub fn push(&mut self, jump: Jump) {
        let new = jump.pack();
        if jump.key <= self.last_key {
            self.ties.push(new);
        } else {
            self.heap.push(new);
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Jump> {
        let jump = Jump::unpack(self.ties.pop().or_else(|| self.heap.pop())?);
        self.last_key = jump.key;
        Some(jump)
    }

    /// Whether the stack of ties holds any jumps. It is not sorted, so their keys may be below the
    /// last key popped.
    pub fn has_ties(&self) -> bool {
        !self.ties.is_empty()
    }
}

impl Scratch for JumpQueue {
    fn wipe(&mut self) {
        self.last_key = 0;
        self.ties.clear();
        self.heap.wipe();
    }

    fn heap_bytes(&self) -> usize {
        size_of::<PackedJump>() * self.ties.capacity() + self.heap.heap_bytes()
    }
}
