//! Copies a block between the store and the row kernel's patch.

use super::graph::Graph;
use super::shifted;
use super::store::{Store, TouchedBlock};
use super::tiling::{EXTENT, Local, SHAPE, Tiling};
use crate::grid::BLOCK;
use crate::kernels::blocks::GaveUp;
use crate::kernels::rows::{Patch, RING_LANES, RowSet, Stencil, rows_in, with_lanes};
use crate::rules::CostModel;
use crate::support::with_simd;

/// Asks the rule for the costs of the block at `origin` and of its ring.
pub(super) fn read_costs(
    patch: &mut Patch,
    graph: &Graph<'_>,
    stencil: &Stencil,
    tiling: Tiling,
    origin: Local,
) -> Result<(), GaveUp> {
    let [_, row_axis, lane_axis] = tiling.axes;
    let planes = patch.costs.rows_mut(SHAPE.patch_rows()).chunks_mut(SHAPE.rows_per_plane());
    for (plane, rows) in (-1..).zip(planes) {
        let first = tiling.voxel(shifted(origin, [plane, -1, -(RING_LANES as isize)]));
        graph.reader.voxel_costs(first, row_axis, lane_axis, rows);
    }
    patch.masked = 0;
    let is_valid = graph.reader.cost_model() == CostModel::Uniform && graph.least_rate.valid <= 1.0;
    if is_valid && !graph.avoids_corners() {
        return Ok(());
    }
    let has_walls = patch.check_costs(stencil, graph.least_rate.valid)?;
    if has_walls && graph.avoids_corners() {
        patch.find_open_cells(stencil);
        patch.forbid_corners(stencil, false);
    }
    if graph.reader.cost_model() == CostModel::MeanCosts {
        patch.halve_costs(stencil);
    }
    Ok(())
}

/// Copies in the values of the block at `origin` and of its ring. No move goes along more than
/// `most_axes` axes, so a neighbour whose offset has more axes than that is skipped.
pub(super) fn copy_in(patch: &mut Patch, store: &Store, origin: Local, most_axes: usize) {
    let copies = patch.values.rows_mut(SHAPE.patch_rows());
    with_simd!(_simd => {
        copies.as_flattened_mut().fill(f64::INFINITY);
        for offset in (0..27).map(neighbor_offset) {
            if offset.iter().filter(|&&side| side != 0).count() > most_axes {
                continue;
            }
            let Some(block) = store.block_at(neighbor_origin(origin, offset)) else { continue };
            // The part of the neighbour that the patch holds.
            let part = |axis: usize, count: u8| match offset[axis] {
                0 => 0..usize::from(count),
                1 => 0..1,
                _ => EXTENT[axis] - 1..EXTENT[axis],
            };
            let shift = offset[0] * (SHAPE.planes * SHAPE.rows_per_plane()) as isize
                + offset[1] * SHAPE.rows as isize;
            for plane in part(0, block.planes) {
                for row in part(1, block.rows) {
                    let stored = &store.blocks.rows[block.row(plane, row)];
                    let number = SHAPE.row_number(plane, row).wrapping_add_signed(shift);
                    let copy = &mut copies[number];
                    match offset[2] {
                        0 => copy[RING_LANES..][..BLOCK].copy_from_slice(&stored.values),
                        1 => copy[RING_LANES + BLOCK] = stored.values[0],
                        _ => copy[RING_LANES - 1] = stored.values[BLOCK - 1],
                    }
                }
            }
        }
    });
}

/// Copies some of a block's rows back. Returns how many voxels are reached for the first time.
pub(super) fn copy_out(
    patch: &Patch,
    store: &mut Store,
    block: &TouchedBlock,
    rows: RowSet,
) -> usize {
    let mut reached = 0;
    with_lanes!(lanes => for number in rows_in(rows) {
        let [plane, row] = SHAPE.place_of(number);
        let stored = &mut store.blocks.rows[block.row(plane as usize, row as usize)];
        reached += patch.copy_out(lanes, number, &mut stored.values, &mut stored.tags);
    });
    reached
}

/// A block and its neighbours are numbered from 0 to 26, in reading order.
#[inline(always)]
pub(super) fn neighbor_offset(number: usize) -> [isize; 3] {
    [number / 9, number / 3 % 3, number % 3].map(|side| side as isize - 1)
}

#[inline(always)]
pub(super) fn neighbor_origin(origin: Local, blocks: [isize; 3]) -> Local {
    shifted(origin, [0, 1, 2].map(|nth| blocks[nth] * EXTENT[nth] as isize))
}
