//! A map of open cells and walls as a small graph. A *patch* is a maximal set of open cells that
//! are connected inside one block. Two patches are in *contact* if one step joins them. Each patch
//! also holds the number of its region, which [`Components`](super::Components) assigns.
//!
//! An edit only marks its block as *stale*. Until the block is labelled again, its recorded patches
//! may have split or merged, but each open cell's patch still gives the cell's correct region.
//!
//! | Module | Job |
//! |---|---|
//! | [`numbering`] | How cells and the graph refer to patches |
//! | [`labelling`] | Finds the patches of one block |
//! | [`contacts`] | Finds the contacts across a block's sides |
//! | [`around`] | Looks at the neighbours of one cell |
//! | [`linked`] | The graph as a space to search |
//! | [`bits`] | A row or column of a block as bits |
//!
//! This folder imports only the core.

mod around;
mod bits;
mod contacts;
mod labelling;
mod linked;
mod numbering;

pub(crate) use linked::LinkedPatches;

use self::contacts::Contact;
use self::numbering::{MAX_BLOCK_PATCHES, Numbering, WALL, index_of_label, label_of_index};
use crate::grid::{BLOCK, Pos, Tiling};
use crate::moves::Board;

/// The region of every patch until [`Patches::set_region`] assigns another.
const INITIAL_REGION: u32 = 0;

/// The graph of patches.
#[derive(Clone)]
pub(crate) struct Patches {
    pub board: Board,
    tiling: Tiling,
    /// The label of the cell at each index of the layout.
    labels: Vec<u8>,
    blocks: Vec<BlockPatches>,
    /// The indices of the stale blocks.
    stale: Vec<usize>,
}

/// The patches of one block.
#[derive(Clone)]
struct BlockPatches {
    /// The region of each patch, by its local index.
    regions: Vec<u32>,
    contacts: Vec<Contact>,
    is_stale: bool,
}

/// The cells of a block that are inside the grid.
#[derive(Clone, Copy)]
struct BlockArea {
    origin: Pos,
    height: usize,
    width: usize,
}

impl Patches {
    /// Finds the patches. The board's moves must all be to adjacent cells. `open` is 1 at each open
    /// cell's index, and 0 elsewhere.
    pub fn new(board: Board, open: Vec<u8>) -> Self {
        let tiling = Tiling::of(board.layout);
        let unlabelled = BlockPatches { regions: Vec::new(), contacts: Vec::new(), is_stale: true };
        let blocks = vec![unlabelled; tiling.len()];
        let stale = (0..tiling.len()).collect();
        // The flags serve as labels until the refresh: 0 is a wall, and 1 puts every open cell in
        // its block's first patch.
        let mut patches = Self { board, tiling, labels: open, blocks, stale };
        patches.refresh();
        patches
    }

    /// One more than the highest number that a patch can have when no block is stale.
    pub fn len(&self) -> usize {
        let (rows, cols) = self.board.layout.dim();
        // A chequerboard has the most patches.
        let most_in_a_block = (rows.min(BLOCK) * cols.min(BLOCK)).div_ceil(2);
        most_in_a_block * self.blocks.len()
    }

    /// Every patch. The iterator does not borrow the graph, so regions can be assigned on the way.
    pub fn all(&self) -> impl Iterator<Item = u32> + use<> {
        let numbering = self.numbering();
        let counts: Vec<usize> = self.blocks.iter().map(|block| block.regions.len()).collect();
        counts.into_iter().enumerate().flat_map(move |(block, count)| {
            (0..count).map(move |local_index| numbering.patch(block, local_index))
        })
    }

    /// The patch of an open cell, or `None` for a wall.
    #[inline]
    pub fn at(&self, pos: Pos) -> Option<u32> {
        let local_index = self.local_index_at(pos)?;
        Some(self.numbering().patch(self.tiling.index(pos), local_index))
    }

    /// The region of an open cell, or `None` for a wall. The answer is correct even in a stale
    /// block.
    #[inline]
    pub fn region_at(&self, pos: Pos) -> Option<u32> {
        let local_index = self.local_index_at(pos)?;
        Some(self.blocks[self.tiling.index(pos)].regions[local_index])
    }

    pub fn set_region(&mut self, patch: u32, region: u32) {
        let numbering = self.numbering();
        self.blocks[numbering.block(patch)].regions[numbering.local_index(patch)] = region;
    }

    /// Puts every patch in one region.
    pub fn reset_regions(&mut self) {
        self.blocks.iter_mut().for_each(|block| block.regions.fill(INITIAL_REGION));
    }

    /// Opens a cell, and puts it in `region`.
    pub fn set_open(&mut self, pos: Pos, region: u32) {
        // Any patch of that region will do, until the block is labelled again.
        let regions = &mut self.blocks[self.tiling.index(pos)].regions;
        let local_index =
            regions.iter().position(|&known| known == region).unwrap_or(regions.len());
        if local_index == MAX_BLOCK_PATCHES {
            // Edits have used up the block's labels. Labelling it again frees the labels that no
            // cell has.
            self.refresh();
            return self.set_open(pos, region);
        }
        if local_index == regions.len() {
            regions.push(region);
        }
        self.set_label(pos, label_of_index(local_index));
    }

    pub fn set_wall(&mut self, pos: Pos) {
        self.set_label(pos, WALL);
    }

    /// Labels the stale blocks again, which renumbers their patches.
    pub fn refresh(&mut self) {
        let stale = std::mem::take(&mut self.stale);
        for &block in &stale {
            self.label_block(block);
            self.remove_contacts(block);
        }
        // A contact needs the new labels on both of its sides, so this is a second pass.
        let mut scratch = Vec::new();
        for &block in &stale {
            self.add_contacts(block, &mut scratch);
        }
        for &block in &stale {
            self.blocks[block].is_stale = false;
        }
    }

    fn set_label(&mut self, pos: Pos, label: u8) {
        self.labels[self.board.layout.index(pos)] = label;
        let block = self.tiling.index(pos);
        if !self.blocks[block].is_stale {
            self.blocks[block].is_stale = true;
            self.stale.push(block);
        }
    }

    #[inline]
    fn local_index_at(&self, pos: Pos) -> Option<usize> {
        index_of_label(self.labels[self.board.layout.index(pos)])
    }

    #[inline]
    fn numbering(&self) -> Numbering {
        Numbering::new(self.blocks.len())
    }

    #[inline]
    fn area(&self, block: usize) -> BlockArea {
        let origin = self.tiling.origin(block);
        BlockArea {
            origin,
            height: BLOCK.min(self.board.layout.rows - origin.row),
            width: BLOCK.min(self.board.layout.cols - origin.col),
        }
    }
}
