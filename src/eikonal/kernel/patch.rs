//! A *patch* is a working copy of one block and the ring of cells around it. It holds their values
//! and half their costs.

use fearless_simd::{f64x4, prelude::*};

use super::offer::{Cells, Stencils, WITHIN_SLACK};
use crate::eikonal::SurfaceBlock;
use crate::eikonal::tuning::FEW_OPEN_SQUARES;
use crate::grid::{BLOCK, Pos, Tiling};
use crate::kernels::blocks::MAX_COST;
use crate::kernels::blocks::read::read_entry_costs;
use crate::kernels::blocks::ring::{RINGED, Ringed, blocks_around, gather};
use crate::moves::{Offset, SOUTH_EAST};
use crate::search::Graph;
use crate::support::{Scratch, Sparse, with_simd};

/// A set of a patch's cells, as a bit mask for each row.
pub(super) type CellBits = [u32; RINGED];

/// For each heading, what a step adds to a cell's index in the patch. Indices are in reading order.
pub(super) const DELTAS: [isize; 8] = {
    let row = RINGED as isize;
    [-row, row, -1, 1, -row - 1, -row + 1, row - 1, row + 1]
};

/// The bits of a patch's row that are in the block itself.
#[inline(always)]
pub(super) fn inner_cells(row: usize) -> u32 {
    if (1..=BLOCK).contains(&row) { 0xffff << 1 } else { 0 }
}

/// A patch's values and costs, either as they lie or transposed. A row of the transposed arrays is
/// a column of the patch.
#[derive(Clone, Copy, Default)]
pub(super) struct PatchArrays {
    pub values: Ringed<f64>,
    /// Half of each cell's cost, so that a step's mean is one sum.
    pub halves: Ringed<f64>,
}

impl PatchArrays {
    /// The stencils of the four cells in one quarter of a `row`, for offers from the row `behind`.
    #[inline(always)]
    pub fn stencils<S: Simd>(
        &self,
        simd: S,
        row: usize,
        behind: usize,
        quarter: usize,
    ) -> Stencils<S> {
        let first = 4 * quarter;
        Stencils {
            cell: self.cells(simd, row, first + 1),
            lower: self.cells(simd, behind, first),
            straight: self.cells(simd, behind, first + 1),
            higher: self.cells(simd, behind, first + 2),
        }
    }

    #[inline(always)]
    fn cells<S: Simd>(&self, simd: S, row: usize, first: usize) -> Cells<S> {
        Cells {
            value: f64x4::from_slice(simd, &self.values[row][first..first + 4]),
            half: f64x4::from_slice(simd, &self.halves[row][first..first + 4]),
        }
    }
}

#[derive(Default)]
pub(super) struct Patch {
    pub rows: PatchArrays,
    /// The transpose of `rows`. It is stale until [`transpose`](Self::transpose) is called.
    pub cols: PatchArrays,
    pub open: CellBits,
    /// The [record](super::upwind) of each cell that has been lowered in this visit, indexed by row
    /// and column.
    pub records: Ringed<u8>,
    /// Scratch for reading the costs.
    costs: [[f64; BLOCK]; RINGED],
}

impl Patch {
    /// Reads the block at `origin`, and its ring. Adds any cells whose costs are out of range to
    /// `suspects`.
    #[inline(never)]
    pub fn read(
        &mut self,
        graph: &Graph<'_>,
        blocks: &Sparse<SurfaceBlock>,
        origin: Pos,
        suspects: Option<&mut Vec<u32>>,
    ) {
        let layout = graph.board.layout;
        let home = blocks.get(Tiling::of(layout).index(origin));
        gather(
            home,
            blocks_around(blocks, layout, origin),
            |block| &block.values,
            &mut self.rows.values,
        );

        let [left, right] = read_entry_costs(graph, origin, &mut self.costs);
        let most = MAX_COST / graph.length_on(SOUTH_EAST).max(1.0);
        let mut is_in_range = true;
        with_simd!(simd => for row in 0..RINGED {
            let halves = &mut self.rows.halves[row];
            let mut open = 0;
            let mut ordinary = 0;
            for (quarter, costs) in self.costs[row].as_chunks::<4>().0.iter().enumerate() {
                let costs = f64x4::load_array_ref(simd, costs);
                (costs * 0.5).store_slice(&mut halves[1 + 4 * quarter..][..4]);
                open |= (!costs.simd_eq(f64::INFINITY)).to_bitmask() << (1 + 4 * quarter);
                ordinary |= (costs.simd_ge(0.0) & costs.simd_lt(most)).to_bitmask() << (1 + 4 * quarter);
            }
            for (col, cost) in [(0, left[row]), (BLOCK + 1, right[row])] {
                halves[col] = cost * 0.5;
                open |= u64::from(cost != f64::INFINITY) << col;
                ordinary |= u64::from((cost >= 0.0) & (cost < most)) << col;
            }
            self.open[row] = open as u32;
            is_in_range &= open == ordinary;
        });
        if !is_in_range {
            self.wall_off_bad_costs(graph, origin, most, suspects);
        }
    }

    /// Turns each cell with a negative or NaN cost into a wall. Adds those cells to `suspects`,
    /// along with the open cells that cost `most` or more.
    #[cold]
    fn wall_off_bad_costs(
        &mut self,
        graph: &Graph<'_>,
        origin: Pos,
        most: f64,
        mut suspects: Option<&mut Vec<u32>>,
    ) {
        for nth in 0..RINGED * RINGED {
            let row = nth / RINGED;
            let col = nth % RINGED;
            let half = &mut self.rows.halves[row][col];
            let is_valid = *half >= 0.0;
            if *half == f64::INFINITY || is_valid && *half < most / 2.0 {
                continue;
            }
            if let Some(suspects) = &mut suspects {
                let pos = origin.shifted((row as isize - 1, col as isize - 1));
                suspects.push(graph.board.layout.index(pos) as u32);
            }
            if !is_valid {
                *half = f64::INFINITY;
                self.open[row] &= !(1 << col);
            }
        }
    }

    #[inline(never)]
    pub fn transpose(&mut self) {
        for row in 0..RINGED {
            for col in 0..RINGED {
                self.cols.values[col][row] = self.rows.values[row][col];
                self.cols.halves[col][row] = self.rows.halves[row][col];
            }
        }
    }

    /// Whether the patch has so few open 2×2 squares that the worklist is quicker than scans.
    pub fn is_narrow(&self) -> bool {
        let squares_above = |row: usize| {
            let in_both = self.open[row - 1] & self.open[row];
            (in_both & in_both >> 1).count_ones()
        };
        (1..RINGED).map(squares_above).sum::<u32>() < FEW_OPEN_SQUARES
    }

    /// Whether a cell on the block's border may lower any ring cell of the neighbouring block in
    /// the direction `towards`. An offer is at least the cell's value plus `least_length` times the
    /// two cells' mean cost.
    #[inline(always)]
    pub fn may_lower_ring(&self, cell: Pos, towards: Offset, least_length: f64) -> bool {
        let PatchArrays { values, halves } = &self.rows;
        let value = values[cell.row][cell.col];
        let half = halves[cell.row][cell.col];
        let may_lower = |head: Pos| {
            value + (half + halves[head.row][head.col]) * least_length
                < values[head.row][head.col] * WITHIN_SLACK
        };
        let ahead = cell.shifted(towards);
        match towards {
            (0, _) => {
                may_lower(ahead)
                    | may_lower(ahead.shifted((-1, 0)))
                    | may_lower(ahead.shifted((1, 0)))
            }
            (_, 0) => {
                may_lower(ahead)
                    | may_lower(ahead.shifted((0, -1)))
                    | may_lower(ahead.shifted((0, 1)))
            }
            _ => may_lower(ahead),
        }
    }
}

impl Scratch for Patch {
    /// There is nothing to wipe, since every field is written before it is read.
    fn wipe(&mut self) {}

    fn heap_bytes(&self) -> usize {
        0
    }
}
