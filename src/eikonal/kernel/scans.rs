//! Settles a block a row or column at a time: the fast sweeping method (H. Zhao, Math. Comp. 74,
//! 2005).
//!
//! Scans towards the four sides take turns. Each takes offers only from the rows or columns that
//! have changed since the last scan towards the same side. Scans east and west run on the
//! transposed patch, so the code always works on rows. A *lane* is a cell's index along such a row.

use fearless_simd::{f64x4, mask64x4, prelude::*, u64x4};

use super::offer::{Spacing, WITHIN_SLACK};
use super::patch::{CellBits, Patch, PatchArrays};
use super::upwind;
use crate::grid::BLOCK;
use crate::kernels::blocks::ring::RINGED;
use crate::kernels::blocks::sides::{Slant, crosses_rows, heading_towards};
use crate::moves::{EAST, NORTH, SOUTH, WEST, opposite};
use crate::support::{ones, with_simd};

/// Propagates the values of the `changed` cells through the block, and adds every cell that it
/// lowers to `changed`.
#[inline(never)]
pub(super) fn settle(patch: &mut Patch, spacings: &[Spacing; 2], changed: &mut CellBits) {
    patch.transpose();
    let changed_rows = (0..RINGED).fold(0, |rows, row| rows | u32::from(changed[row] != 0) << row);
    let changed_cols = changed.iter().fold(0, |cols, bits| cols | bits);
    // For each side, the rows or columns that have yet to make their offers towards that side.
    let mut pending = [changed_rows, changed_rows, changed_cols, changed_cols];

    // The first scan runs away from the side through which the changes came in.
    let mut order = [SOUTH, EAST, NORTH, WEST];
    if changed_cols.count_ones() < changed_rows.count_ones() {
        order.rotate_left(if changed_cols & 1 == 1 { 1 } else { 3 });
    } else if changed_rows & 1 == 0 {
        order.rotate_left(2);
    }
    let mut turns = 0;
    with_simd!(simd => while pending != [0; 4] {
        let side = order[turns % 4];
        turns += 1;
        let (arrays, across) = match crosses_rows(side) {
            true => (&mut patch.rows, &mut patch.cols),
            false => (&mut patch.cols, &mut patch.rows),
        };
        let spacing = &spacings[usize::from(!crosses_rows(side))];
        let codes = Codes::towards(side);
        let is_ascending = side == SOUTH || side == EAST;
        let mut offering = std::mem::take(&mut pending[side]);
        for nth in 1..=BLOCK {
            let row = if is_ascending { nth } else { BLOCK + 1 - nth };
            let behind = if is_ascending { row - 1 } else { row + 1 };
            if offering >> behind & 1 == 0 {
                continue;
            }
            if !may_gain(simd, arrays, row, behind, spacing) {
                continue;
            }
            let mut records = [0; BLOCK];
            let gains = lower_row(simd, arrays, row, behind, spacing, &codes, &mut records);
            if gains == 0 {
                continue;
            }
            offering |= 1 << row;
            pending[opposite(side)] |= 1 << row;
            // The two perpendicular sides are those whose numbers differ from this side's in bit 1.
            pending[side ^ 2] |= gains;
            pending[side ^ 3] |= gains;
            for lane in ones(0, gains.into()) {
                across.values[lane][row] = arrays.values[row][lane];
                let (patch_row, patch_col) = if crosses_rows(side) { (row, lane) } else { (lane, row) };
                patch.records[patch_row][patch_col] = records[(lane - 1) % BLOCK] as u8;
                changed[patch_row] |= 1 << patch_col;
            }
        }
    });
}

/// The record for each kind of offer towards one side. Each is stored in the low bits of an `f64`,
/// so that the mask from comparing offers can select it.
struct Codes {
    straight: f64,
    from_lower: f64,
    from_higher: f64,
    between: f64,
}

impl Codes {
    #[inline(always)]
    fn towards(side: usize) -> Self {
        let step = |slant| f64::from_bits(heading_towards(side, slant) as u64);
        Self {
            straight: step(Slant::Straight),
            from_lower: step(Slant::ToHigherLane),
            from_higher: step(Slant::ToLowerLane),
            between: f64::from_bits(upwind::between(side).0.into()),
        }
    }
}

/// Returns false if no offer from the row `behind` can lower `row`. This quick test rules out most
/// rows.
#[inline(always)]
fn may_gain<S: Simd>(
    simd: S,
    arrays: &PatchArrays,
    row: usize,
    behind: usize,
    spacing: &Spacing,
) -> bool {
    let mut may_gain = mask64x4::splat(simd, false);
    for quarter in 0..4 {
        let stencils = arrays.stencils(simd, row, behind, quarter);
        let diagonal = stencils
            .step_offer(stencils.lower, spacing.diagonal)
            .min(stencils.step_offer(stencils.higher, spacing.diagonal));
        let least = diagonal.min(stencils.step_offer(stencils.straight, spacing.least));
        may_gain |= least.simd_lt(stencils.cell.value);
    }
    may_gain.to_bitmask() != 0
}

/// Lowers the cells of `row` by the offers from the row `behind`, and writes each cell's best
/// offer's record to `records`. Returns a bit for each lane that was lowered.
#[inline(always)]
fn lower_row<S: Simd>(
    simd: S,
    arrays: &mut PatchArrays,
    row: usize,
    behind: usize,
    spacing: &Spacing,
    codes: &Codes,
    records: &mut [u64; BLOCK],
) -> u32 {
    let mut gains = 0;
    for quarter in 0..4 {
        let stencils = arrays.stencils(simd, row, behind, quarter);
        let mut best = stencils.step_offer(stencils.straight, spacing.along);
        let mut code = f64x4::splat(simd, codes.straight);
        for (offer, its_code) in [
            (stencils.step_offer(stencils.lower, spacing.diagonal), codes.from_lower),
            (stencils.step_offer(stencils.higher, spacing.diagonal), codes.from_higher),
            (stencils.between_offer(spacing), codes.between),
        ] {
            code = offer.simd_lt(best).select(f64x4::splat(simd, its_code), code);
            best = best.min(offer);
        }
        // If the straight cell is a wall, every offer from this side is blocked.
        let has_gained = stencils.straight.half.simd_lt(f64::INFINITY)
            & best.simd_lt(stencils.cell.value * WITHIN_SLACK);
        has_gained
            .select(best, stencils.cell.value)
            .store_slice(&mut arrays.values[row][1 + 4 * quarter..][..4]);
        code.bitcast::<u64x4<S>>().store_slice(&mut records[4 * quarter..][..4]);
        gains |= has_gained.to_bitmask() << (1 + 4 * quarter);
    }
    gains as u32
}
