//! A map of floors and walls as a small graph. A *patch* is a set of floors that reach each other
//! inside one block, and two patches are in *contact* if one step joins them. Each patch also holds
//! the number of its region, which the owner of the graph assigns.
//!
//! An edit only marks its block as stale. Until the block is labelled again its patches may have come
//! apart or grown together, but each floor's patch still names the floor's region.
//!
//! | Module | Job |
//! |---|---|
//! | [`numbering`] | How cells and the graph refer to patches |
//! | [`labelling`] | Finds the patches of one block |
//! | [`contacts`] | Finds the contacts across a block's sides |
//! | [`around`] | What lies around one cell |
//! | [`linked`] | The graph as a space to search |
//! | [`line_bits`] | A line of a block as bits |

mod around;
mod contacts;
mod labelling;
mod line_bits;
mod linked;
mod numbering;

pub(crate) use linked::LinkedPatches;

use self::contacts::Contact;
use self::numbering::{MAX_PLACES, Numbering, WALL, label_of_place, place_of_label};
use crate::grid::{BLOCK, Pos, Tiling};
use crate::moves::Board;

/// The region of every patch until the owner assigns another.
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
    /// The region of each patch, by its place.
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
    /// For a board of adjacent moves. `floors` is 1 at each floor's index and otherwise 0.
    pub fn new(board: Board, floors: Vec<u8>) -> Self {
        let tiling = Tiling::of(board.layout);
        let unlabelled = BlockPatches { regions: Vec::new(), contacts: Vec::new(), is_stale: true };
        let blocks = vec![unlabelled; tiling.len()];
        let stale = (0..tiling.len()).collect();
        // The flags serve as labels until the refresh: 0 is a wall, and 1 puts every floor in place 0.
        let mut patches = Self { board, tiling, labels: floors, blocks, stale };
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
            (0..count).map(move |place| numbering.patch(block, place))
        })
    }

    /// The patch of a floor, or `None` for a wall.
    #[inline]
    pub fn at(&self, pos: Pos) -> Option<u32> {
        let place = self.place_at(pos)?;
        Some(self.numbering().patch(self.tiling.index(pos), place))
    }

    /// The region of a floor, or `None` for a wall. It is right even in a stale block.
    #[inline]
    pub fn region_at(&self, pos: Pos) -> Option<u32> {
        let place = self.place_at(pos)?;
        Some(self.blocks[self.tiling.index(pos)].regions[place])
    }

    pub fn set_region(&mut self, patch: u32, region: u32) {
        let numbering = self.numbering();
        self.blocks[numbering.block(patch)].regions[numbering.place(patch)] = region;
    }

    /// Puts every patch in one region.
    pub fn reset_regions(&mut self) {
        self.blocks.iter_mut().for_each(|block| block.regions.fill(INITIAL_REGION));
    }

    /// Makes a cell a floor in a region.
    pub fn set_floor(&mut self, pos: Pos, region: u32) {
        // Any patch of that region will do, until the block is labelled again.
        let regions = &mut self.blocks[self.tiling.index(pos)].regions;
        let place = regions.iter().position(|&known| known == region).unwrap_or(regions.len());
        if place == MAX_PLACES {
            // Edits have used up the labels. Labelling again frees those that no floor has.
            self.refresh();
            return self.set_floor(pos, region);
        }
        if place == regions.len() {
            regions.push(region);
        }
        self.set_label(pos, label_of_place(place));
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
    fn place_at(&self, pos: Pos) -> Option<usize> {
        place_of_label(self.labels[self.board.layout.index(pos)])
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
