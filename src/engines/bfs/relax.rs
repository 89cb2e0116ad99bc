//! Shortest distances inside one block of the [sweep](super::sweep), in vector registers.
//!
//! `row = min(row, row above + weight)` carries sixteen columns of distances at once; a forbidden
//! step weighs so much that the sum saturates. A pass goes down the rows and up again. Passes over
//! the block alternate with passes over its transpose until one changes nothing, which on open
//! ground is the second. The arithmetic is the same at any vector width, and so are the results.

use fearless_simd::{prelude::*, u16x16};

use crate::results::{BLOCK, Block};

/// Not reached.
pub(super) const FAR: u16 = u16::MAX;

pub(super) type Line = [u16; BLOCK];
type Square<S> = [u16x16<S>; BLOCK];

/// Settles a block, given the best steps known along its top, bottom, left and right `sides`, and
/// returns the steps that it offers the cells beyond each.
/// `None` if a distance may have passed 16 bits.
#[inline(always)]
pub(super) fn relax<S: Simd>(
    simd: S,
    block: &mut Block,
    sides: &mut [Line; 4],
    backward: bool,
    passes: &mut usize,
) -> Option<[u16x16<S>; 4]> {
    let far = u16x16::splat(simd, FAR);
    let (mut rows, mut cols, mut exits) = ([far; BLOCK], [far; BLOCK], [[far; BLOCK]; 2]);
    for row in 0..BLOCK {
        rows[row] = u16x16::load_array_ref(simd, &block.steps[row]);
        exits[0][row] = u16x16::from_fn(simd, |col| block.exits[row][col].into());
    }
    let [upright, turned] = &mut exits;
    transpose(upright, turned);
    let mut weights = [[far; BLOCK]; 4];
    for (side, weights) in weights.iter_mut().enumerate() {
        for (weight, &exits) in weights.iter_mut().zip(&exits[side / 2]) {
            // Backwards, a side is crossed by the opposite move. The weight is 1, or 0 less 1.
            let is_legal = (exits >> (side ^ usize::from(backward)) as u32) & 1;
            *weight = is_legal + is_legal - 1;
        }
    }

    let [up, down, left, right] = &weights;
    let [top_side, bottom_side, left_side, right_side] = sides;
    pass(simd, &mut rows, [top_side, bottom_side], [up, down]);
    loop {
        *passes += 2;
        transpose(&rows, &mut cols);
        if !pass(simd, &mut cols, [left_side, right_side], [left, right]) {
            break;
        }
        transpose(&cols, &mut rows);
        if !pass(simd, &mut rows, [top_side, bottom_side], [up, down]) {
            break;
        }
    }

    // A sum can saturate only from the largest distance that fits.
    let mut is_at_edge = far.simd_eq(0);
    for (row, stored) in rows.iter().zip(&mut block.steps) {
        row.store_array(stored);
        is_at_edge |= row.simd_eq(FAR - 1);
    }
    const LAST: usize = BLOCK - 1;
    is_at_edge.all_false().then_some([
        rows[0].saturating_add(up[0]),
        rows[LAST].saturating_add(down[LAST]),
        cols[0].saturating_add(left[0]),
        cols[LAST].saturating_add(right[LAST]),
    ])
}

/// Carries distances from the first line to the last and back. Returns whether any changed.
#[inline(always)]
fn pass<S: Simd>(
    simd: S,
    lines: &mut Square<S>,
    [first, last]: [&mut Line; 2],
    [back, forth]: [&Square<S>; 2],
) -> bool {
    let mut forward = *lines;
    let mut carried = u16x16::load_array_ref(simd, first);
    for line in 0..BLOCK {
        forward[line] = carried.min(lines[line]);
        carried = forward[line].saturating_add(forth[line]);
    }
    let mut changes = u16x16::splat(simd, 0);
    carried = u16x16::load_array_ref(simd, last);
    for line in (0..BLOCK).rev() {
        let best = carried.min(forward[line]);
        changes |= best ^ lines[line];
        lines[line] = best;
        carried = best.saturating_add(back[line]);
    }
    lines[0].store_array(first);
    lines[BLOCK - 1].store_array(last);
    changes.simd_eq(0).any_false()
}

/// Swaps the two off-diagonal quarters, then transposes each quarter by three perfect shuffles.
#[inline(always)]
fn transpose<S: Simd>(from: &Square<S>, to: &mut Square<S>) {
    for half in 0..2 {
        let mut lines = [from[0]; 8];
        for (at, line) in lines.iter_mut().enumerate() {
            let (upper, lower) = (from[at].split(), from[at + 8].split());
            *line = if half == 0 { upper.0.combine(lower.0) } else { upper.1.combine(lower.1) };
        }
        to[8 * half..][..8].copy_from_slice(&shuffle(shuffle(shuffle(lines))));
    }
}

#[inline(always)]
fn shuffle<S: Simd>(lines: [u16x16<S>; 8]) -> [u16x16<S>; 8] {
    let mut shuffled = lines;
    for at in 0..4 {
        // Regrouped so that no lane crosses the middle, this is one instruction for each result.
        let (low, high) = lines[at].interleave(lines[at + 4]);
        let (low, high) = (low.split(), high.split());
        (shuffled[2 * at], shuffled[2 * at + 1]) = (low.0.combine(high.0), low.1.combine(high.1));
    }
    shuffled
}
