//! The fewest steps inside one block, in vector registers: a distance transform by raster scans
//! (Rosenfeld and Pfaltz, JACM 13(4), 1966), repeated until the distances have spread round every
//! wall.
//!
//! `row = min(row, row above + weight)` relaxes sixteen columns at once, and a diagonal is the same
//! sum shifted by one lane. A forbidden step has so large a weight that the sum saturates. Scans
//! down and up the block alternate with scans down and up its transpose, and the latter leave the
//! diagonals out. The arithmetic is the same at any vector width, and so are the results.
//!
//! Invariant, on return: no step inside the block improves on a distance.

use fearless_simd::{prelude::*, u16x16};

use super::budget::ScanBudget;
use super::transpose::{StepLines, transpose};
use crate::grid::{BLOCK, Pos};
use crate::kernels::blocks::GaveUp;
use crate::kernels::blocks::sides::{LAST, Slant, heading_towards};
use crate::kernels::{StepBlock, UNREACHED_STEPS};
use crate::moves::{EAST, KING, NORTH, SOUTH, WEST};
use crate::support::check_invariant;

/// The steps along one side of a block.
pub(super) type SideSteps = [u16; BLOCK];

const SLANTS: [Slant; 3] = [Slant::Straight, Slant::ToLowerLane, Slant::ToHigherLane];

/// The weights of the steps towards one side, in the order of [`SLANTS`].
type StepWeights<S> = [StepLines<S>; 3];

/// Settles a block. `sides` holds the fewest steps known along its four sides, and is updated.
/// Returns the steps that the block offers to the cells beyond each side.
#[inline(always)]
pub(super) fn relax<S: Simd, const DIAGONAL: bool>(
    simd: S,
    block: &mut StepBlock,
    sides: &mut [SideSteps; 4],
    budget: &mut ScanBudget,
) -> Result<[u16x16<S>; 4], GaveUp> {
    let [top, bottom, left, right] = sides;
    let unreached = u16x16::splat(simd, UNREACHED_STEPS);
    let mut rows = [unreached; BLOCK];
    let mut cols = [unreached; BLOCK];
    let mut exits = [[unreached; BLOCK]; 2];
    let [exits_by_row, exits_by_col] = &mut exits;
    for row in 0..BLOCK {
        rows[row] = u16x16::load_array_ref(simd, &block.steps[row]);
        exits_by_row[row] = u16x16::from_fn(simd, |col| block.exits[row][col].into());
    }
    transpose(exits_by_row, exits_by_col);
    let north = &weights::<S, DIAGONAL>(exits_by_row, NORTH);
    let south = &weights::<S, DIAGONAL>(exits_by_row, SOUTH);
    // Every diagonal step changes the row, so the scans of the rows take them all.
    let west = &weights::<S, false>(exits_by_col, WEST);
    let east = &weights::<S, false>(exits_by_col, EAST);

    // Whichever way the loop ends, `rows` and `cols` hold the same distances.
    let mut has_scanned_cols = false;
    loop {
        let row_scan = scan::<S, DIAGONAL>(simd, &mut rows, top, bottom, south, north);
        if has_scanned_cols && !row_scan.has_changed {
            break;
        }
        has_scanned_cols = true;
        // One scan of the columns and one of the rows.
        budget.spend(2);
        transpose(&rows, &mut cols);
        if scan::<S, false>(simd, &mut cols, left, right, east, west).has_changed {
            transpose(&cols, &mut rows);
        } else if !(DIAGONAL && row_scan.has_changed_on_return) {
            // Another scan of the rows could help only if a diagonal step improved a cell on the
            // way up.
            break;
        }
    }

    store_rows(simd, &rows, block)?;
    check_invariant!(is_settled(block));
    // The offers to the west and east must include the diagonals, which the scans of the columns
    // left out.
    Ok([
        flow::<S, DIAGONAL>(rows[0], north, 0),
        flow::<S, DIAGONAL>(rows[LAST], south, LAST),
        flow::<S, DIAGONAL>(cols[0], &weights::<S, DIAGONAL>(exits_by_col, WEST), 0),
        flow::<S, DIAGONAL>(cols[LAST], &weights::<S, DIAGONAL>(exits_by_col, EAST), LAST),
    ])
}

/// Writes `rows` into the block. It fails if a cell that can be reached may have been left at
/// [`UNREACHED_STEPS`].
#[inline(always)]
fn store_rows<S: Simd>(simd: S, rows: &StepLines<S>, block: &mut StepBlock) -> Result<(), GaveUp> {
    // False in every lane.
    let mut is_at_limit = u16x16::splat(simd, UNREACHED_STEPS).simd_eq(0);
    for (row, stored) in rows.iter().zip(&mut block.steps) {
        row.store_array(stored);
        // A legal step can reach `UNREACHED_STEPS` only from the largest distance that fits.
        is_at_limit |= row.simd_eq(UNREACHED_STEPS - 1);
    }
    if is_at_limit.any_true() { Err(GaveUp::OutOfRange) } else { Ok(()) }
}

/// The weights of the steps towards a side. If `DIAGONAL` is false, only the weights of the
/// straight steps are valid.
#[inline(always)]
fn weights<S: Simd, const DIAGONAL: bool>(exits: &StepLines<S>, side: usize) -> StepWeights<S> {
    let slant_count = if DIAGONAL { SLANTS.len() } else { 1 };
    let mut weights = [*exits; 3];
    for nth in 0..slant_count {
        for line in 0..BLOCK {
            weights[nth][line] = step_weight(exits[line], heading_towards(side, SLANTS[nth]));
        }
    }
    weights
}

/// 1 in each lane that has an exit on `heading`, and [`UNREACHED_STEPS`] in the others. It doubles
/// the heading's bit and takes 1 away: a set bit gives 2 − 1, and a clear one gives 0 − 1, which
/// wraps to `UNREACHED_STEPS`.
#[inline(always)]
fn step_weight<S: Simd>(exits: u16x16<S>, heading: usize) -> u16x16<S> {
    let is_legal = (exits >> heading as u32) & 1;
    is_legal + is_legal - 1
}

/// Whether one cell's exits include a heading: `0b0101` has headings 0 and 2.
#[inline(always)]
pub(super) fn has_exit(exits: u8, heading: usize) -> bool {
    exits & (1 << heading) != 0
}

/// The steps that one row offers to the next, given its own `steps`. `line` is the row's index. On
/// a transposed block, the rows are columns.
#[inline(always)]
fn flow<S: Simd, const DIAGONAL: bool>(
    steps: u16x16<S>,
    weights: &StepWeights<S>,
    line: usize,
) -> u16x16<S> {
    let [straight, to_lower, to_higher] = weights;
    let offers = steps.saturating_add(straight[line]);
    if !DIAGONAL {
        return offers;
    }
    let from_higher =
        steps.saturating_add(to_lower[line]).shift_elements_left::<1>(UNREACHED_STEPS);
    let from_lower =
        steps.saturating_add(to_higher[line]).shift_elements_right::<1>(UNREACHED_STEPS);
    offers.min(from_higher).min(from_lower)
}

struct StepScanOutcome {
    /// Whether any distance fell.
    has_changed: bool,
    /// Whether one fell on the way back to the first row or column.
    has_changed_on_return: bool,
}

/// Relaxes the rows (or columns) from first to last with the weights `forth`, and then from last to
/// first with the weights `back`. It starts from the steps known along the first and last sides,
/// and updates those afterwards.
#[inline(always)]
fn scan<S: Simd, const DIAGONAL: bool>(
    simd: S,
    lines: &mut StepLines<S>,
    first_side: &mut SideSteps,
    last_side: &mut SideSteps,
    forth: &StepWeights<S>,
    back: &StepWeights<S>,
) -> StepScanOutcome {
    let mut halfway = *lines;
    let mut offers = u16x16::load_array_ref(simd, first_side);
    for line in 0..BLOCK {
        halfway[line] = offers.min(lines[line]);
        offers = flow::<S, DIAGONAL>(halfway[line], forth, line);
    }

    let mut changed = u16x16::splat(simd, 0);
    let mut changed_on_return = u16x16::splat(simd, 0);
    offers = u16x16::load_array_ref(simd, last_side);
    for line in (0..BLOCK).rev() {
        let best = offers.min(halfway[line]);
        changed |= differing_bits(best, lines[line]);
        changed_on_return |= differing_bits(best, halfway[line]);
        lines[line] = best;
        offers = flow::<S, DIAGONAL>(best, back, line);
    }
    lines[0].store_array(first_side);
    lines[LAST].store_array(last_side);
    StepScanOutcome {
        has_changed: changed.simd_eq(0).any_false(),
        has_changed_on_return: changed_on_return.simd_eq(0).any_false(),
    }
}

/// Zero in just the lanes that are equal: `[5, 7]` and `[5, 6]` give `[0, 1]`.
#[inline(always)]
fn differing_bits<S: Simd>(a: u16x16<S>, b: u16x16<S>) -> u16x16<S> {
    a ^ b
}

/// The invariant, checked one step at a time.
fn is_settled(block: &StepBlock) -> bool {
    let improves = |from: Pos, heading: usize| {
        let (down, right) = KING[heading];
        let row = from.row.wrapping_add_signed(down);
        let col = from.col.wrapping_add_signed(right);
        let stays_inside = row < BLOCK && col < BLOCK;
        stays_inside
            && has_exit(block.exits[from.row][from.col], heading)
            && block.steps[from.row][from.col].saturating_add(1) < block.steps[row][col]
    };
    let mut cells = (0..BLOCK * BLOCK).map(|nth| Pos::new(nth / BLOCK, nth % BLOCK));
    !cells.any(|from| (0..KING.len()).any(|heading| improves(from, heading)))
}
