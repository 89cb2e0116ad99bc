//! The distances and parents of the blocks that a search has touched.
//!
//! A block's rows follow each other in one list, plane by plane. Rows outside the volume take no
//! memory. A voxel's *node* is 16 times its row's slot in that list, plus its lane.

use super::tiling::{EXTENT, Local, Tiling};
use super::{Voxel, is_inside};
use crate::grid::BLOCK;
use crate::search::{Label, Labels, Parent};
use crate::support::{Pooled, QuickMap, Scratch, Slots};

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub values: [f64; BLOCK],
    /// Each is a [`Parent`], with the bit [`CLOSED`] once a search by voxels has expanded the
    /// voxel.
    pub tags: [u8; BLOCK],
    /// The slot of the row's block in [`Blocks::touched`].
    block: u32,
    /// The plane and the row in that block.
    place: [u8; 2],
}

const CLOSED: u8 = 128;

impl Row {
    const BLANK: Self = Self {
        values: [f64::INFINITY; BLOCK],
        tags: [Parent::UNKNOWN.0; BLOCK],
        block: 0,
        place: [0; 2],
    };
}

#[derive(Clone, Copy)]
pub(super) struct TouchedBlock {
    pub origin: Local,
    /// The slot of its first row.
    first_row: u32,
    /// How many of its planes, and of each plane's rows, are in the volume.
    pub planes: u8,
    pub rows: u8,
}

impl TouchedBlock {
    /// The slot of one of its rows.
    #[inline(always)]
    pub fn row(&self, plane: usize, row: usize) -> usize {
        self.first_row as usize + plane * usize::from(self.rows) + row
    }

    /// The node of a position in this block.
    #[inline(always)]
    pub fn node(&self, local: Local) -> u32 {
        (self.row(local[0] % EXTENT[0], local[1] % EXTENT[1]) * BLOCK + local[2] % BLOCK) as u32
    }

    /// The plane, the row and the slot of each of its rows.
    pub fn all_rows(self) -> impl Iterator<Item = (usize, usize, usize)> {
        let rows_of =
            move |plane| (0..self.rows.into()).map(move |row| (plane, row, self.row(plane, row)));
        (0..self.planes.into()).flat_map(rows_of)
    }
}

/// The part of a store that a thread keeps between searches for paths.
#[derive(Clone, Default)]
pub(super) struct Blocks {
    /// The row in slot 0 stays blank, and stands for every voxel that has no block.
    pub rows: Slots<Row>,
    pub touched: Vec<TouchedBlock>,
    /// By a block's index in the tiling, its slot in `touched`.
    slots: QuickMap<u32, u32>,
}

#[derive(Clone)]
pub(super) struct Store {
    pub tiling: Tiling,
    pub blocks: Blocks,
}

impl Store {
    /// A store that a user may keep.
    pub fn new(tiling: Tiling) -> Self {
        Self::within(tiling, Blocks::default())
    }

    /// A store in memory that an earlier search has [recycled](Self::recycle).
    pub fn pooled(tiling: Tiling) -> Self {
        Self::within(tiling, std::mem::take(&mut *Pooled::take()))
    }

    fn within(tiling: Tiling, mut blocks: Blocks) -> Self {
        blocks.rows.reset(&Row::BLANK, 0);
        Self { tiling, blocks }
    }

    /// Keeps the memory for the thread's next search.
    pub fn recycle(self) {
        *Pooled::take() = self.blocks;
    }

    /// Forgets every distance.
    pub fn clear(&mut self) {
        self.blocks.wipe();
        self.blocks.rows.reset(&Row::BLANK, 0);
    }

    /// Makes room for the next blocks. `None` if there is no memory for them.
    #[inline]
    pub fn grow_early(&mut self) -> Option<()> {
        self.blocks.rows.grow_early(self.tiling.row_count())
    }

    /// The block that holds a position, if the position is in the volume and the block has been
    /// touched.
    #[inline]
    pub fn block_at(&self, local: Local) -> Option<&TouchedBlock> {
        let slot = self
            .blocks
            .slots
            .get(&is_inside(local, self.tiling.dim).then(|| self.tiling.block_of(local))?)?;
        Some(&self.blocks.touched[*slot as usize])
    }

    /// The slot of the block that holds a position in the volume. The block is added if need be.
    #[inline]
    pub fn touch(&mut self, local: Local) -> usize {
        match self.blocks.slots.get(&self.tiling.block_of(local)) {
            Some(&slot) => slot as usize,
            None => self.add_block(Tiling::origin_of(local)),
        }
    }

    #[inline(never)]
    fn add_block(&mut self, origin: Local) -> usize {
        let Blocks { rows, touched, slots } = &mut self.blocks;
        let [planes, row_count, _] = self.tiling.extent_at(origin).map(|count| count as u8);
        let block = touched.len() as u32;
        touched.push(TouchedBlock {
            origin,
            first_row: rows.len() as u32,
            planes,
            rows: row_count,
        });
        slots.insert(self.tiling.block_of(origin), block);
        let most = self.tiling.row_count();
        for plane in 0..planes {
            for row in 0..row_count {
                let slot = rows.push_blank(most) as usize;
                rows[slot].block = block;
                rows[slot].place = [plane, row];
            }
        }
        block as usize
    }

    /// The node of a voxel in the volume. Its block is added if need be.
    pub fn touch_node(&mut self, pos: Voxel) -> u32 {
        let local = self.tiling.local(pos);
        let slot = self.touch(local);
        self.blocks.touched[slot].node(local)
    }

    /// The node of any position. A position outside the volume or in an untouched block gets node
    /// 0, which is never reached.
    #[inline]
    pub fn node(&self, pos: Voxel) -> u32 {
        let local = self.tiling.local(pos);
        self.block_at(local).map_or(0, |block| block.node(local))
    }

    /// The block that holds a node.
    #[inline(always)]
    pub fn block_of(&self, node: u32) -> &TouchedBlock {
        &self.blocks.touched[self.blocks.rows[node as usize / BLOCK].block as usize]
    }

    #[inline(always)]
    pub fn pos(&self, node: u32) -> Voxel {
        let [plane, row] = self.blocks.rows[node as usize / BLOCK].place;
        let origin = self.block_of(node).origin;
        self.tiling.voxel([
            origin[0] + usize::from(plane),
            origin[1] + usize::from(row),
            origin[2] + node as usize % BLOCK,
        ])
    }

    /// The distance at any position, or infinity.
    #[inline]
    pub fn value(&self, pos: Voxel) -> f64 {
        self.get(self.node(pos)).distance
    }
}

impl Labels<f64> for Store {
    #[inline(always)]
    fn get(&self, node: u32) -> Label<f64> {
        let row = &self.blocks.rows[node as usize / BLOCK];
        let tag = row.tags[node as usize % BLOCK];
        let mut label = Label::new(row.values[node as usize % BLOCK], Parent(tag & !CLOSED));
        if tag & CLOSED != 0 {
            label.close();
        }
        label
    }

    #[inline(always)]
    fn set(&mut self, node: u32, label: Label<f64>, _: u32) {
        let row = &mut self.blocks.rows[node as usize / BLOCK];
        row.values[node as usize % BLOCK] = label.distance;
        row.tags[node as usize % BLOCK] = label.parent().0;
    }

    #[inline(always)]
    fn close(&mut self, node: u32) {
        self.blocks.rows[node as usize / BLOCK].tags[node as usize % BLOCK] |= CLOSED;
    }
}

impl Scratch for Blocks {
    fn wipe(&mut self) {
        self.rows.wipe();
        // Clearing a map takes time for all its room, which an earlier search may have made large.
        if self.slots.capacity() > 16 * (self.touched.len() + 16) {
            self.slots = QuickMap::default();
        }
        self.slots.clear();
        self.touched.clear();
    }

    fn heap_bytes(&self) -> usize {
        self.rows.heap_bytes()
            + self.touched.heap_bytes()
            + 2 * size_of::<(u32, u32)>() * self.slots.capacity()
    }
}
