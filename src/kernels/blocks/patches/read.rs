//! Asks the rule about a block and its ring, and leaves the answers in a patch.

use std::ops::Range;

use crate::grid::{BLOCK, Pos};
use crate::kernels::blocks::{GaveUp, MAX_COST};
use crate::kernels::rows::{Lanes, Patch, RING_LANES, STRIDE, Stencil, start_of, with_lanes};
use crate::moves::Corners;
use crate::rules::{CostModel, IndexedStep};
use crate::search::Graph;

/// Reads each cell's cost, and applies the corner rule. The rule must have a cost for each cell.
/// Returns false if the corner rule forbids every diagonal, as it does in a narrow maze.
pub(super) fn read_cell_costs(
    patch: &mut Patch,
    stencil: &Stencil,
    graph: &Graph<'_>,
    origin: Pos,
) -> Result<bool, GaveUp> {
    let layout = graph.board.layout;
    let ring_rows = stencil.shape.ring_rows;
    let in_grid = |first: usize, ring: usize, size: usize| {
        first.saturating_sub(ring)..size.min(first + BLOCK + ring)
    };
    let rows = in_grid(origin.row, ring_rows, layout.rows);
    let cols = in_grid(origin.col, RING_LANES, layout.cols);
    let first = layout.index(Pos::new(rows.start, cols.start));

    let costs = patch.costs.rows_mut(stencil.shape.patch_rows());
    if rows.len() < costs.len() || cols.len() < STRIDE {
        costs.as_flattened_mut().fill(f64::INFINITY);
    }
    let costs = &mut costs[rows.start + ring_rows - origin.row..][..rows.len()];
    if cols.len() == STRIDE {
        graph.reader.cell_costs_in_wide_rows(first, costs);
    } else {
        for (nth, costs) in costs.iter_mut().enumerate() {
            let costs = &mut costs[cols.start + RING_LANES - origin.col..][..cols.len()];
            graph.reader.cell_costs_in_line(first + nth * layout.stride(), 1, costs);
        }
    }

    let has_walls = patch.check_costs(stencil, graph.least_rate.valid)?;
    if graph.cost_model == CostModel::MeanCosts {
        patch.halve_costs(stencil);
    }
    let corners = graph.board.moves.corners();
    if has_walls && corners != Corners::Squeeze {
        patch.find_open_cells(stencil);
        if corners == Corners::Avoid && !patch.has_open_square(stencil) {
            return Ok(false);
        }
        patch.forbid_corners(stencil, corners == Corners::Cut);
    }
    Ok(true)
}

/// Reads the cost of each step that starts or ends in the block. The board must not have a corner
/// rule.
pub(super) fn read_step_costs(
    patch: &mut Patch,
    stencil: &Stencil,
    graph: &Graph<'_>,
    origin: Pos,
) -> Result<(), GaveUp> {
    let layout = graph.board.layout;
    for step in &stencil.moves {
        let [_, down, right] = step.offset;
        let rows = heads(origin.row, down, layout.rows);
        let cols = heads(origin.col, right, layout.cols);
        let weights = patch.blank_step_costs(step, stencil);
        if rows.is_empty() || cols.is_empty() {
            continue;
        }
        let first_tail = Pos::new(rows.start, cols.start).shifted((-down, -right));
        let steps = graph.steps_in_direction(first_tail, step.direction.into());

        // The reader takes runs of 16 cells. A row's other steps, if any, are read one by one.
        let mut runs = [[f64::INFINITY; BLOCK]; STRIDE];
        let in_runs = if cols.len() >= BLOCK { BLOCK } else { 0 };
        if in_runs > 0 {
            graph.reader.rates_in_rows(&steps, 1, &mut runs[..rows.len()]);
        }
        for (nth, row) in rows.enumerate() {
            let first =
                start_of(row + stencil.shape.ring_rows - origin.row) + cols.start - origin.col;
            weights[first..][..BLOCK].copy_from_slice(&runs[nth]);
            for col in in_runs..cols.len() {
                let from = layout.index(steps.first) + nth * layout.stride() + col;
                let to = from.wrapping_add_signed(layout.delta(steps.offset));
                weights[first + col] = graph.reader.rate(&IndexedStep {
                    from,
                    to,
                    offset: steps.offset,
                    length: steps.length,
                });
            }
        }

        let lines = weights.as_chunks_mut().0;
        with_lanes!(lanes => {
            lanes.check_range(lines, graph.least_rate.valid, MAX_COST / step.length)?;
            for line in lines {
                lanes.store(lanes.scale(lanes.load(line), step.length), line);
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Along one axis, the range of the heads of the steps with the offset `by`. It covers the steps
/// that start or end in the block at `first`, and that stay in a grid of this `size`.
fn heads(first: usize, by: isize, size: usize) -> Range<usize> {
    let [back, ahead] = [-by, by].map(|by| by.max(0) as usize);
    first.saturating_sub(back).max(ahead)..(first + BLOCK + ahead).min(size - back)
}
