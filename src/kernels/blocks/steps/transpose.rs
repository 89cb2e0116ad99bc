//! Turns the rows of a block of steps into its columns, without leaving the vector registers.
//!
//! A block has four quarters of 8×8 cells. The two off the main diagonal change places, and then
//! each quarter is transposed by three perfect shuffles, since 8 is 2³.

use fearless_simd::{prelude::*, u16x16};

use crate::grid::BLOCK;

/// A vector for each row of a block, or for each column.
pub(super) type StepLines<S> = [u16x16<S>; BLOCK];

/// The width and height of a quarter.
const HALF: usize = BLOCK / 2;

#[inline(always)]
pub(super) fn transpose<S: Simd>(from: &StepLines<S>, to: &mut StepLines<S>) {
    for half in 0..2 {
        // The two quarters on the left, or the two on the right, side by side.
        let mut quarters = [from[0]; HALF];
        for (at, line) in quarters.iter_mut().enumerate() {
            let (upper_left, upper_right) = from[at].split();
            let (lower_left, lower_right) = from[at + HALF].split();
            *line = if half == 0 {
                upper_left.combine(lower_left)
            } else {
                upper_right.combine(lower_right)
            };
        }
        to[HALF * half..][..HALF].copy_from_slice(&shuffle(shuffle(shuffle(quarters))));
    }
}

/// A perfect shuffle of each of two quarters that lie side by side. In each, row 0 `abcdefgh` and
/// row 4 `ABCDEFGH` become row 0 `aAbBcCdD` and row 1 `eEfFgGhH`.
#[inline(always)]
fn shuffle<S: Simd>(lines: [u16x16<S>; HALF]) -> [u16x16<S>; HALF] {
    let mut shuffled = lines;
    for at in 0..HALF / 2 {
        let (left, right) = lines[at].interleave(lines[at + HALF / 2]);
        let (left_first, left_second) = left.split();
        let (right_first, right_second) = right.split();
        // The halves are regrouped so that no lane crosses the middle of a vector. Each result then
        // takes one instruction.
        shuffled[2 * at] = left_first.combine(right_first);
        shuffled[2 * at + 1] = left_second.combine(right_second);
    }
    shuffled
}
