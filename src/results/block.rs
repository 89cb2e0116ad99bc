//! What the sweep records about a square of cells.

use std::ops::Range;

use super::{PAGE, Paged};
use crate::rules::KING;
use crate::values::{Layout, Pos};

/// A block's width and height in cells: a row of steps fills one 256-bit vector.
pub(crate) const BLOCK: usize = 16;

/// For each cell of a block, bit `n` is set if the search may leave it by move `n`.
pub(crate) type BlockExits = [[u8; BLOCK]; BLOCK];

#[derive(Clone)]
#[repr(C, align(32))]
pub(crate) struct Block {
    /// `u16::MAX` where the cell was not reached.
    pub steps: [[u16; BLOCK]; BLOCK],
    pub exits: BlockExits,
}

/// The blocks that a search touched.
#[derive(Clone, Default)]
pub(crate) struct Blocks {
    /// By [`Blocks::number`], where each block is in `blocks`. Slot 0 is blank.
    pub slots: Paged<u32>,
    pub blocks: Vec<Block>,
    /// Steps above this were not reached, or not settled.
    pub limit: u16,
}

impl Blocks {
    /// The number, in reading order, of the block that holds `pos`.
    #[inline]
    pub fn number(layout: Layout, pos: Pos) -> usize {
        pos.row / BLOCK * layout.cols.div_ceil(BLOCK) + pos.col / BLOCK
    }

    #[inline]
    pub fn at(&self, layout: Layout, pos: Pos) -> &Block {
        &self.blocks[self.slots.get(Self::number(layout, pos)) as usize]
    }

    #[inline]
    pub fn steps(&self, layout: Layout, pos: Pos) -> u16 {
        self.at(layout, pos).steps[pos.row % BLOCK][pos.col % BLOCK]
    }

    /// The indices of the cells in the touched blocks, in reading order.
    pub fn spans(&self, layout: Layout) -> Vec<Range<usize>> {
        let per_row = layout.cols.div_ceil(BLOCK);
        let (pages, _) = self.slots.to_sorted_pages();
        let numbers = pages.iter().flat_map(|&page| (page as usize * PAGE..).take(PAGE));
        let numbers: Vec<usize> = numbers.filter(|&number| self.slots.get(number) != 0).collect();
        let mut spans = Vec::new();
        for band in numbers.chunk_by(|a, b| a / per_row == b / per_row) {
            for row in (band[0] / per_row * BLOCK..layout.rows).take(BLOCK) {
                let Range { start, end } = layout.row(row);
                let starts = band.iter().map(|number| start + number % per_row * BLOCK);
                spans.extend(starts.map(|start| start..end.min(start + BLOCK)));
            }
        }
        spans
    }

    /// A cell that leads the search to `pos` and is nearer the roots, if there is one.
    #[inline]
    pub fn parent(&self, layout: Layout, pos: Pos, backward: bool) -> Option<Pos> {
        let block = self.at(layout, pos);
        let steps = block.steps[pos.row % BLOCK][pos.col % BLOCK];
        // Opposite moves differ in their lowest bit.
        let behind = |link: usize| pos.shifted(KING[link ^ usize::from(!backward)]);
        let leads_here = |link: usize| {
            let from = behind(link);
            let block = match ((from.row ^ pos.row) | (from.col ^ pos.col)) < BLOCK {
                true => block,
                false if layout.contains(from) => self.at(layout, from),
                false => return false,
            };
            let (row, col) = (from.row % BLOCK, from.col % BLOCK);
            (block.steps[row][col] < steps) & (block.exits[row][col] & 1 << link != 0)
        };
        (0..4).find(|&link| leads_here(link)).map(behind)
    }
}
