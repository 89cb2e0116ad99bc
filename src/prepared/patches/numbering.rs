//! The three ways to refer to a patch.
//!
//! Its *place* counts the patches of its block from 0. Its *label* is the byte that each of its floors
//! holds: an `Option` of the place, packed so that a row can be compared as one vector. Its *number*
//! names it in the whole graph.

/// The label of a wall, and of the fringe around the grid.
pub(super) const WALL: u8 = 0;

/// How many places have a label: one for each byte but [`WALL`].
pub(super) const MAX_PLACES: usize = u8::MAX as usize;

#[inline(always)]
pub(super) fn label_of_place(place: usize) -> u8 {
    place as u8 + 1
}

/// `None` for a wall.
#[inline(always)]
pub(super) fn place_of_label(label: u8) -> Option<usize> {
    usize::from(label).checked_sub(1)
}

/// Numbers the first patch of every block, then the second of every block, and so on. So the numbers in
/// use lie close together when blocks have few patches, and do not depend on other blocks' patches.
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
    pub fn patch(self, block: usize, place: usize) -> u32 {
        (place * self.blocks as usize + block) as u32
    }

    #[inline(always)]
    pub fn block(self, patch: u32) -> usize {
        (patch % self.blocks) as usize
    }

    #[inline(always)]
    pub fn place(self, patch: u32) -> usize {
        (patch / self.blocks) as usize
    }
}
