//! Finds the *contacts* across a block's sides: the pairs of patches that one step joins.
//!
//! Invariant, when no block is stale: each contact is listed by the blocks at both of its ends. A
//! list may repeat a contact. Across the joined edge of a wrapping board, a block may be in contact
//! with itself.

use super::bits::{open_bits, run_starts};
use super::numbering::WALL;
use super::{BlockArea, Patches};
use crate::grid::Pos;
use crate::moves::Offset;
use crate::support::ones;

/// A step from the patch `tail` to the patch `head`. The block that lists this contact holds
/// `tail`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Contact {
    pub tail: u32,
    pub head: u32,
}

/// The cells along one side of a block.
#[derive(Clone, Copy)]
struct SideCells {
    first: Pos,
    len: usize,
    /// Whether the cells lie in a row. Otherwise they lie in a column.
    is_row: bool,
}

impl SideCells {
    /// The top or bottom row: the one from which a step `down` leaves the block.
    #[inline(always)]
    fn row(area: BlockArea, down: isize) -> Self {
        let row = if down < 0 { area.origin.row } else { area.origin.row + area.height - 1 };
        Self { first: Pos::new(row, area.origin.col), len: area.width, is_row: true }
    }

    /// The left or right column: the one from which a step `right` leaves the block.
    #[inline(always)]
    fn col(area: BlockArea, right: isize) -> Self {
        let col = if right < 0 { area.origin.col } else { area.origin.col + area.width - 1 };
        Self { first: Pos::new(area.origin.row, col), len: area.height, is_row: false }
    }

    #[inline(always)]
    fn cell(self, nth: usize) -> Pos {
        let Pos { row, col } = self.first;
        if self.is_row { Pos::new(row, col + nth) } else { Pos::new(row + nth, col) }
    }
}

impl Patches {
    /// Removes a block's contacts from its own list and from its neighbours'.
    pub(super) fn remove_contacts(&mut self, block: usize) {
        let numbering = self.numbering();
        for contact in std::mem::take(&mut self.blocks[block].contacts) {
            let neighbor = &mut self.blocks[numbering.block(contact.head)];
            neighbor.contacts.retain(|back| numbering.block(back.head) != block);
        }
    }

    /// Adds a stale block's contacts to its own list and to its neighbours' lists. The contacts are
    /// gathered in `scratch`, so that the block's own list is allocated once.
    pub(super) fn add_contacts(&mut self, block: usize, scratch: &mut Vec<Contact>) {
        let numbering = self.numbering();
        scratch.clear();
        self.find_contacts(block, scratch);
        for contact in scratch.iter() {
            let neighbor = &mut self.blocks[numbering.block(contact.head)];
            // A stale neighbour finds the contact in its own turn.
            if !neighbor.is_stale {
                neighbor.contacts.push(Contact { tail: contact.head, head: contact.tail });
            }
        }
        self.blocks[block].contacts.clone_from(scratch);
    }

    fn find_contacts(&self, block: usize, contacts: &mut Vec<Contact>) {
        if self.blocks[block].regions.is_empty() {
            return;
        }
        let area = self.area(block);
        for &offset in self.joining_moves() {
            match offset {
                (down, 0) => self.cross_straight(SideCells::row(area, down), offset, contacts),
                (0, right) => self.cross_straight(SideCells::col(area, right), offset, contacts),
                (down, right) => {
                    self.cross_diagonally(SideCells::row(area, down), offset, contacts);
                    self.cross_diagonally(SideCells::col(area, right), offset, contacts);
                }
            }
        }
    }

    /// Adds the contacts that a straight move makes from a side.
    #[inline(always)]
    fn cross_straight(&self, side: SideCells, offset: Offset, contacts: &mut Vec<Contact>) {
        let Some(first) = self.board.shift(side.first, offset) else { return };
        let beyond = SideCells { first, ..side };
        let crossings = self.open_along(side) & self.open_along(beyond);
        // Adjacent crossings join the same two patches, so the first of each run is enough.
        let firsts = ones(0, run_starts(crossings).into());
        contacts.extend(firsts.filter_map(|nth| self.contact(side.cell(nth), beyond.cell(nth))));
    }

    /// Adds the contacts that a diagonal move makes from a side.
    #[inline(always)]
    fn cross_diagonally(&self, side: SideCells, offset: Offset, contacts: &mut Vec<Contact>) {
        let found = (0..side.len)
            .map(|nth| side.cell(nth))
            .filter(|&pos| self.board.moves.exists(pos, offset))
            .filter_map(|pos| self.contact(pos, self.board.shift(pos, offset)?));
        contacts.extend(found);
        contacts.dedup();
    }

    /// The contact between two cells, if both are open.
    #[inline(always)]
    fn contact(&self, tail: Pos, head: Pos) -> Option<Contact> {
        self.at(tail).zip(self.at(head)).map(|(tail, head)| Contact { tail, head })
    }

    /// A bit for each open cell of a side.
    #[inline(always)]
    fn open_along(&self, side: SideCells) -> u32 {
        let layout = self.board.layout;
        let labels = &self.labels[layout.index(side.first)..];
        if side.is_row {
            open_bits(&labels[..side.len])
        } else {
            (0..side.len).map(|nth| u32::from(labels[nth * layout.stride()] != WALL) << nth).sum()
        }
    }
}
