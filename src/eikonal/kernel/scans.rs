//! Settles a block a line at a time: the fast sweeping method (H. Zhao, Math. Comp. 74, 2005).
//!
//! Scans towards each side take turns. Each takes offers only from the lines that have changed since the last.

use fearless_simd::{f64x4, mask64x4, prelude::*, u64x4};

use super::offer::{Spacing, WITHIN_SLACK};
use super::patch::{CellBits, Lines, Patch};
use super::upwind;
use crate::grid::BLOCK;
use crate::kernels::blocks::ring::RINGED;
use crate::kernels::blocks::sides::{Slant, crosses_rows, heading_towards};
use crate::moves::{EAST, NORTH, SOUTH, WEST, opposite};
use crate::support::{ones, with_simd};

/// Takes in the cells that have `changed`, and adds to them those that it lowers.
#[inline(never)]
pub(super) fn settle(patch: &mut Patch, spacings: &[Spacing; 2], changed: &mut CellBits) {
    patch.transpose();
    let changed_rows = (0..RINGED).fold(0, |rows, row| rows | u32::from(changed[row] != 0) << row);
    let changed_cols = changed.iter().fold(0, |cols, bits| cols | bits);
    // By side, the lines that have yet to make their offers towards it.
    let mut pending = [changed_rows, changed_rows, changed_cols, changed_cols];

    // It is best to start away from the side by which the changes have come in.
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
        let (lines, across) = match crosses_rows(side) {
            true => (&mut patch.rows, &mut patch.cols),
            false => (&mut patch.cols, &mut patch.rows),
        };
        let spacing = &spacings[usize::from(!crosses_rows(side))];
        let codes = Codes::towards(side);
        let is_ascending = side == SOUTH || side == EAST;
        let mut offering = std::mem::take(&mut pending[side]);
        for nth in 1..=BLOCK {
            let line = if is_ascending { nth } else { BLOCK + 1 - nth };
            let behind = if is_ascending { line - 1 } else { line + 1 };
            if offering >> behind & 1 == 0 {
                continue;
            }
            if !may_gain(simd, lines, line, behind, spacing) {
                continue;
            }
            let mut records = [0; BLOCK];
            let gains = lower_line(simd, lines, line, behind, spacing, &codes, &mut records);
            if gains == 0 {
                continue;
            }
            offering |= 1 << line;
            pending[opposite(side)] |= 1 << line;
            // The two sides that lie across this one differ from it in their second bit.
            pending[side ^ 2] |= gains;
            pending[side ^ 3] |= gains;
            for lane in ones(0, gains.into()) {
                across.values[lane][line] = lines.values[line][lane];
                let (row, col) = if crosses_rows(side) { (line, lane) } else { (lane, line) };
                patch.records[row][col] = records[(lane - 1) % BLOCK] as u8;
                changed[row] |= 1 << col;
            }
        }
    });
}

/// The records of the offers towards one side, each in the low bits of a lane so that a comparison can select it.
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

/// False if no offer from the line `behind` can lower `line`. That is so of most, and is quick to tell.
#[inline(always)]
fn may_gain<S: Simd>(
    simd: S,
    lines: &Lines,
    line: usize,
    behind: usize,
    spacing: &Spacing,
) -> bool {
    let mut may_gain = mask64x4::splat(simd, false);
    for quarter in 0..4 {
        let stencils = lines.stencils(simd, line, behind, quarter);
        let diagonal = stencils
            .step_offer(stencils.lower, spacing.diagonal)
            .min(stencils.step_offer(stencils.higher, spacing.diagonal));
        let least = diagonal.min(stencils.step_offer(stencils.straight, spacing.least));
        may_gain |= least.simd_lt(stencils.cell.value);
    }
    may_gain.to_bitmask() != 0
}

/// Takes the offers to one line from the line `behind`, and writes the `records` of the best. Returns a bit for
/// each lane that gains.
#[inline(always)]
fn lower_line<S: Simd>(
    simd: S,
    lines: &mut Lines,
    line: usize,
    behind: usize,
    spacing: &Spacing,
    codes: &Codes,
    records: &mut [u64; BLOCK],
) -> u32 {
    let mut gains = 0;
    for quarter in 0..4 {
        let stencils = lines.stencils(simd, line, behind, quarter);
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
        // Nothing comes from behind a wall.
        let has_gained = stencils.straight.half.simd_lt(f64::INFINITY)
            & best.simd_lt(stencils.cell.value * WITHIN_SLACK);
        has_gained
            .select(best, stencils.cell.value)
            .store_slice(&mut lines.values[line][1 + 4 * quarter..][..4]);
        code.bitcast::<u64x4<S>>().store_slice(&mut records[4 * quarter..][..4]);
        gains |= has_gained.to_bitmask() << (1 + 4 * quarter);
    }
    gains as u32
}
