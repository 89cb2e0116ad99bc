//! The block kernel for cost surfaces: a first-order upwind scheme for the eikonal equation, on the
//! eight triangles around each cell (J. N. Tsitsiklis, *Efficient algorithms for globally optimal
//! trajectories*, IEEE TAC 40(9), 1995).
//!
//! A cell's *value* is its cost from the nearest source, and an [`offer`] is a candidate for that
//! value. An offer depends on three cells, which may lie in different blocks. So neighbouring
//! blocks do not pass values to a block; they only tell it which cells have changed. The block then
//! reads their values into a [`patch`], which is a copy of the block and the ring of cells around
//! it.
//!
//! A block is settled by [`scans`], or from a [`worklist`] if its passages are narrow. Each cell
//! records its [`upwind`] direction, from which its value came.
//!
//! Invariant: in a settled block, no offer improves on a value by more than the tolerance that
//! [`offer::WITHIN_SLACK`] sets.
//!
//! Besides the core, this folder imports only the parent folder's `SurfaceBlock` and tuning.

mod offer;
mod patch;
mod scans;
mod upwind;
mod worklist;

use offer::Spacing;
use patch::{CellBits, Patch};
pub(crate) use upwind::{Record, Upwind, UpwindKind};

use crate::eikonal::SurfaceBlock;
use crate::grid::{BLOCK, Pos};
use crate::kernels::blocks::GaveUp;
use crate::kernels::blocks::ring::RINGED;
use crate::kernels::blocks::scheduler::{BlockKernel, BlockVisit, TouchedBlocks};
use crate::moves::{KING, Moves};
use crate::rules::greatest_key;
use crate::search::{BorderHeuristic, Graph};
use crate::support::{Pooled, lesser, ones, with_simd};

pub(crate) struct EikonalKernel {
    /// For offers from row to row, and from column to column.
    spacings: [Spacing; 2],
    patch: Pooled<Patch>,
    /// The cells whose costs are invalid, or so large that a total could overflow. The kernel
    /// treats a cell with an invalid cost as a wall.
    pub suspects: Vec<u32>,
}

impl EikonalKernel {
    pub fn new(moves: &Moves) -> Self {
        let height = moves.length((1, 0));
        let width = moves.length((0, 1));
        let diagonal = moves.length((1, 1));
        let spacings =
            [Spacing::new(height, width, diagonal), Spacing::new(width, height, diagonal)];
        Self { spacings, patch: Pooled::take(), suspects: Vec::new() }
    }

    /// Wakes each neighbouring block that the `changed` cells may improve, and marks those cells as
    /// pending there.
    fn wake_neighbors(&self, blocks: &mut TouchedBlocks<Self>, origin: Pos, changed: &CellBits) {
        let mut changed_in_cols = [0; 2];
        for (row, bits) in changed.iter().enumerate() {
            changed_in_cols[0] |= (bits >> 1 & 1) << row;
            changed_in_cols[1] |= (bits >> BLOCK & 1) << row;
        }
        let least_length = lesser(self.spacings[0].least, self.spacings[1].least);
        let border = |by: isize| if by < 0 { 1 } else { BLOCK };
        for (down, right) in KING {
            // The changed cells along the side that faces this neighbour, or the single cell at
            // that corner.
            let lanes = match (down, right) {
                (0, _) => changed_in_cols[usize::from(right > 0)],
                (_, 0) => changed[border(down)],
                _ => changed[border(down)] & 1 << border(right),
            };
            for lane in ones(0, lanes.into()) {
                let cell = if down == 0 {
                    Pos::new(lane, border(right))
                } else {
                    Pos::new(border(down), lane)
                };
                if !self.patch.may_lower_ring(cell, (down, right), least_length) {
                    continue;
                }
                let across = (down * BLOCK as isize, right * BLOCK as isize);
                let slot = blocks.slot(origin.shifted(across));
                let as_seen = cell.shifted((-across.0, -across.1));
                blocks.pending_mut(slot)[as_seen.row] |= 1 << as_seen.col;
                blocks.wake(slot, self.patch.rows.values[cell.row][cell.col]);
            }
        }
    }
}

impl BlockKernel for EikonalKernel {
    type Block = SurfaceBlock;
    /// The cells of the block and its ring whose new values the block has not yet propagated.
    type Pending = CellBits;

    /// This is called only for sources, so every offer is accepted without a comparison.
    fn lower(
        &self,
        block: &mut SurfaceBlock,
        pending: &mut CellBits,
        first: Pos,
        offers: impl Iterator<Item = (usize, f64)>,
        _: &dyn BorderHeuristic,
    ) -> f64 {
        let row = first.row % BLOCK;
        let mut key = f64::INFINITY;
        for (col, value) in offers {
            block.values[row][col] = value;
            block.records[row][col] = Record::NONE;
            pending[1 + row] |= 1 << (1 + col);
            key = lesser(key, value);
        }
        key
    }

    #[inline(never)]
    fn settle(
        &mut self,
        graph: &Graph<'_>,
        blocks: &mut TouchedBlocks<Self>,
        visit: BlockVisit,
        _: &dyn BorderHeuristic,
    ) -> Result<(), GaveUp> {
        let status = blocks.status(visit.slot);
        let origin = status.origin;
        let patch = &mut *self.patch;
        patch.read(
            graph,
            &blocks.store,
            origin,
            (!status.is_visited).then_some(&mut self.suspects),
        );

        let (block, pending) = blocks.get_mut(visit.slot);
        let mut changed = std::mem::take(pending);
        let pending_at_entry = changed;
        if patch.is_narrow() {
            worklist::settle(patch, &self.spacings, &mut changed);
        } else {
            scans::settle(patch, &self.spacings, &mut changed);
        }
        with_simd!(_simd => for row in 0..RINGED {
            // The ring's cells belong to other blocks, so they are not written back.
            changed[row] &= patch::inner_cells(row);
            let improved = (changed[row] & !pending_at_entry[row]) >> 1;
            if improved != 0 {
                let records = upwind::completed(&patch.records[row], &patch.rows, row);
                for col in ones(0, improved.into()).map(|col| col % BLOCK) {
                    block.values[row - 1][col] = patch.rows.values[row][1 + col];
                    block.records[row - 1][col] = records[col];
                }
            }
        });
        self.wake_neighbors(blocks, origin, &changed);
        Ok(())
    }

    #[inline]
    fn cutoff(cost: f64, _: bool) -> f64 {
        greatest_key(cost).next_up()
    }
}
