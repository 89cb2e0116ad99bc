//! The kernel's output: each cell's cost from the nearest source (its *value*), and where that
//! value came from.

use std::ops::Range;

use super::{Record, Upwind};
use crate::engines::DistanceTable;
use crate::grid::{BLOCK, Layout, Pos, Square, Tiling};
use crate::kernels::{Block, copy_blocks, spans_of_blocks};
use crate::moves::Board;
use crate::support::Sparse;

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(crate) struct SurfaceBlock {
    pub values: Square<f64>,
    pub records: Square<Record>,
}

impl Block for SurfaceBlock {
    const BLANK: Self =
        Self { values: [[f64::INFINITY; BLOCK]; BLOCK], records: [[Record::NONE; BLOCK]; BLOCK] };

    #[inline]
    fn distance(&self, pos: Pos) -> f64 {
        self.values[pos.row % BLOCK][pos.col % BLOCK]
    }
}

#[derive(Clone)]
pub(crate) struct Values {
    pub board: Board,
    pub blocks: Sparse<SurfaceBlock>,
    /// A cell whose value is above this counts as not reached. It is finite.
    pub limit: f64,
}

impl Values {
    /// A cell's value, or `None` if the cell was not reached or is outside the grid.
    pub fn get(&self, pos: Pos) -> Option<f64> {
        let value = self.board.layout.contains(pos).then(|| self.block_of(pos).distance(pos))?;
        (value <= self.limit).then_some(value)
    }

    /// Where a cell's value came from. Returns `None` at a source, and at a cell that was not
    /// reached.
    pub fn upwind(&self, pos: Pos) -> Option<Upwind> {
        self.get(pos)?;
        Upwind::of(self.block_of(pos).records[pos.row % BLOCK][pos.col % BLOCK])
    }

    /// Every cell's value, in reading order.
    pub fn to_vec(&self, unreached: f64) -> Vec<f64> {
        let limit = self.limit;
        let values = |index| &self.blocks.get(index).values;
        copy_blocks(
            self.board.layout,
            values,
            |value| if value <= limit { value } else { unreached },
        )
    }

    fn block_of(&self, pos: Pos) -> &SurfaceBlock {
        self.blocks.get(Tiling::of(self.board.layout).index(pos))
    }
}

impl DistanceTable for Values {
    fn layout(&self) -> Layout {
        self.board.layout
    }

    fn spans(&self) -> Vec<Range<usize>> {
        spans_of_blocks(self.board.layout, &self.blocks.indices())
    }

    fn read_run(&self, first: Pos, distances: &mut [f64]) {
        let first = self.board.layout.index(first);
        for (first, distances) in (first..).step_by(BLOCK).zip(distances.chunks_mut(BLOCK)) {
            self.read_span(first, distances);
        }
    }

    fn read_span(&self, first: usize, distances: &mut [f64]) {
        let pos = self.board.layout.pos(first);
        for (slot, &value) in distances.iter_mut().zip(&self.block_of(pos).values[pos.row % BLOCK])
        {
            *slot = if value <= self.limit { value } else { f64::INFINITY };
        }
    }
}
