//! Settles a block a cell at a time, from a FIFO queue. In narrow, winding passages this is faster
//! than scans.

use super::offer::{Spacing, WITHIN_SLACK, between_offer};
use super::patch::{CellBits, DELTAS, Patch, PatchArrays, inner_cells};
use super::{Record, upwind};
use crate::kernels::blocks::ring::RINGED;
use crate::kernels::blocks::sides::crosses_rows;
use crate::moves::legs;
use crate::support::ones;

/// The queue's size: a power of two above the number of cells in a patch. A cell is never in the
/// queue twice at once.
const CAPACITY: usize = 512;

/// Maps a 3×3 square of bits, in reading order, to the headings from its centre to the bits that
/// are set.
const HEADINGS: [u8; 512] = {
    const BIT_BY_HEADING: [usize; 8] = [1, 7, 3, 5, 0, 2, 6, 8];
    let mut headings = [0; 512];
    let mut nth = 0;
    while nth < 512 * 8 {
        headings[nth / 8] |= (((nth / 8) >> BIT_BY_HEADING[nth % 8] & 1) << (nth % 8)) as u8;
        nth += 1;
    }
    headings
};

/// Propagates the values of the `changed` cells through the block, and adds every cell that it
/// lowers to `changed`.
#[inline(never)]
pub(super) fn settle(patch: &mut Patch, spacings: &[Spacing; 2], changed: &mut CellBits) {
    // A ring buffer of indices into the patch.
    let mut queue = [0_u16; CAPACITY];
    let mut taken = 0;
    let mut added = 0;
    let mut waiting = *changed;
    // The block's open cells, padded with an empty row above and below the patch and an empty
    // column to its left.
    let mut open_cells = [0; RINGED + 2];
    for row in 0..RINGED {
        open_cells[row + 1] = (patch.open[row] & inner_cells(row)) << 1;
        for col in ones(0, changed[row].into()) {
            queue[added] = (RINGED * row + col) as u16;
            added += 1;
        }
    }

    while taken < added {
        let tail = usize::from(queue[taken % CAPACITY]);
        taken += 1;
        let row = tail / RINGED;
        let col = tail % RINGED;
        waiting[row] &= !(1 << col);
        let around = |nth: usize| (open_cells[row + nth] as usize >> col & 0b111) << (3 * nth);
        let values = patch.rows.values.as_flattened();
        let mut higher = 0;
        for heading in ones(0, HEADINGS[around(0) | around(1) | around(2)].into()) {
            higher |=
                u64::from(values[tail.wrapping_add_signed(DELTAS[heading % 8])] > values[tail])
                    << heading;
        }
        for heading in ones(0, higher) {
            let head = tail.wrapping_add_signed(DELTAS[heading % 8]);
            let (offer, record) = best_offer(&patch.rows, spacings, tail, heading % 8);
            let value = &mut patch.rows.values.as_flattened_mut()[head];
            if offer < *value * WITHIN_SLACK {
                *value = offer;
                patch.records.as_flattened_mut()[head] = record.0;
                let bit = 1 << (head % RINGED);
                queue[added % CAPACITY] = head as u16;
                added += usize::from(waiting[head / RINGED] & bit == 0);
                waiting[head / RINGED] |= bit;
                changed[head / RINGED] |= bit;
            }
        }
    }
}

/// Returns the best offer to the neighbour of `tail` on `heading`, among the offers that involve
/// `tail`, and that offer's provisional record.
#[inline(always)]
fn best_offer(
    rows: &PatchArrays,
    spacings: &[Spacing; 2],
    tail: usize,
    heading: usize,
) -> (f64, Record) {
    let values = rows.values.as_flattened();
    let halves = rows.halves.as_flattened();
    let head = tail.wrapping_add_signed(DELTAS[heading]);
    let mut best = (f64::INFINITY, Record(heading as u8));
    let sides: &[usize] = if heading < 4 { &[heading] } else { &legs(heading) };
    for &side in sides {
        let straight = head.wrapping_add_signed(-DELTAS[side]);
        if halves[straight] == f64::INFINITY {
            continue;
        }
        let spacing = &spacings[usize::from(!crosses_rows(side))];
        let length = if heading < 4 { spacing.along } else { spacing.diagonal };
        let step = values[tail] + (halves[tail] + halves[head]) * length;
        if step < best.0 {
            best = (step, Record(heading as u8));
        }
        let lane = if crosses_rows(side) { 1 } else { RINGED };
        let behind = [straight - lane, straight, straight + lane];
        let between = between_offer(
            halves[head],
            behind.map(|at| values[at]),
            behind.map(|at| halves[at]),
            spacing,
        );
        if between < best.0 {
            best = (between, upwind::between(side));
        }
    }
    best
}
