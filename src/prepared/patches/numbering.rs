//! The three ways to refer to a patch.
//!
//! - Its *local index* counts the patches of its block from 0.
//! - Its *label* is the byte that each of its cells holds. A label is an `Option` of the local
//!   index, packed so that a row of labels can be compared as one vector.
//! - Its *number* identifies it in the whole graph.

/// The label of a wall, and of the fringe around the grid.
pub(super) const WALL: u8 = 0;

/// How many patches a block can have: one for each label except [`WALL`].
pub(super) const MAX_BLOCK_PATCHES: usize = u8::MAX as usize;

#[inline(always)]
pub(super) fn label_of_index(local_index: usize) -> u8 {
    local_index as u8 + 1
}

/// `None` for a wall.
#[inline(always)]
pub(super) fn index_of_label(label: u8) -> Option<usize> {
    usize::from(label).checked_sub(1)
}

/// Numbers the first patch of every block, then the second of every block, and so on. So the
/// numbers in use lie close together when blocks have few patches, and do not depend on other
/// blocks' patches.
#[derive(Clone, Copy)]
pub(super) struct Numbering {
    blocks: u32,
}

impl Numbering {
    #[inline(always)]
    pub fn new(blocks: usize) -> Self {
        Self { blocks: blocks as u32 }
    }

    #[inline(always)]
    pub fn patch(self, block: usize, local_index: usize) -> u32 {
        (local_index * self.blocks as usize + block) as u32
    }

    #[inline(always)]
    pub fn block(self, patch: u32) -> usize {
        (patch % self.blocks) as usize
    }

    #[inline(always)]
    pub fn local_index(self, patch: u32) -> usize {
        (patch / self.blocks) as usize
    }
}
