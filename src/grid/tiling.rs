//! How a grid is cut into square blocks.
//!
//! Blocks start at the grid's top left cell, so those along the bottom and the right may overhang
//! it.

use super::{Layout, Pos};

/// A block's width and height in cells. A row of 16-bit step counts fills one 256-bit vector.
pub(crate) const BLOCK: usize = 16;

/// A value for each cell of a block, by row and column.
pub(crate) type Square<V> = [[V; BLOCK]; BLOCK];

/// A byte for each cell of a block, with a bit for each heading (a move, in the direction of the
/// search) on which the search may leave that cell.
pub(crate) type Exits = Square<u8>;

/// How a grid is cut into blocks, which are indexed in reading order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tiling {
    /// The rows of blocks.
    pub rows: usize,
    /// The columns of blocks.
    pub cols: usize,
}

impl Tiling {
    #[inline]
    pub fn of(layout: Layout) -> Self {
        Self { rows: layout.rows.div_ceil(BLOCK), cols: layout.cols.div_ceil(BLOCK) }
    }

    /// The number of blocks.
    #[inline]
    pub fn len(self) -> usize {
        self.rows * self.cols
    }

    /// The index of the block that holds `pos`.
    #[inline]
    pub fn index(self, pos: Pos) -> usize {
        pos.row / BLOCK * self.cols + pos.col / BLOCK
    }

    /// Whether two cells are in the same block. They are if their rows and their columns differ
    /// only in the lowest four bits. Rows 16 and 31 share a block, as `16 ^ 31` is 15. Rows 15 and
    /// 16 do not, as `15 ^ 16` is 31.
    #[inline(always)]
    pub fn share_a_block(a: Pos, b: Pos) -> bool {
        ((a.row ^ b.row) | (a.col ^ b.col)) < BLOCK
    }

    /// The top left cell of the block at `index`.
    pub fn origin(self, index: usize) -> Pos {
        Pos::new(index / self.cols * BLOCK, index % self.cols * BLOCK)
    }

    /// The cells of the block at `origin` that are on the grid's border. The grid must be wider
    /// than a block, so that no block touches both the left edge and the right edge.
    pub fn border_cells(layout: Layout, origin: Pos) -> impl Iterator<Item = Pos> {
        let cols = origin.col..layout.cols.min(origin.col + BLOCK);
        let touches_left = cols.start == 0;
        let touches_right = cols.end == layout.cols;
        (origin.row..layout.rows.min(origin.row + BLOCK)).flat_map(move |row| {
            let cols = if row == 0 || row + 1 == layout.rows {
                cols.clone()
            } else if touches_left {
                0..1
            } else if touches_right {
                cols.end - 1..cols.end
            } else {
                0..0
            };
            cols.map(move |col| Pos::new(row, col))
        })
    }
}
