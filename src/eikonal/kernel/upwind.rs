//! Records where each cell's value came from, in one byte.
//!
//! A cell's record describes the offer that last lowered its value. Records therefore form no
//! cycles, even among cells with equal values.

use std::hint::select_unpredictable as pick;

use super::patch::PatchArrays;
use crate::eikonal::tuning::EVEN_RATIO;
use crate::grid::BLOCK;
use crate::kernels::blocks::ring::RINGED;
use crate::kernels::blocks::sides::crosses_rows;
use crate::moves::{EAST, KING, NORTH, Offset, SOUTH, WEST, opposite};
use crate::support::{greater, lesser};

// The lowest two bits of a completed record give the side that the offer led towards. These flags
// follow. A *lane* is an index along the row or column that the offer came from.
const IS_FROM_HIGHER_LANE: u8 = 1 << 2;
const IS_DIAGONAL: u8 = 1 << 3;
const IS_EVEN: u8 = 1 << 4;
const IS_BETWEEN: u8 = 1 << 5;

/// An [`Upwind`] in one byte.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Record(pub u8);

impl Record {
    /// For a source, and for a cell that has not been reached.
    pub const NONE: Self = Self(u8::MAX);
}

/// Where a cell's value came from. The offsets point back towards the source, which is the way that
/// a descent goes. So the cell `ahead` is the straight cell of the row or column that
/// [`offer`](super::offer) calls "behind".
#[derive(Clone, Copy)]
pub(crate) struct Upwind {
    pub kind: UpwindKind,
    /// The offset to an open cell that shares a side with this one. For a diagonal step, it is the
    /// cheaper of the two cells beside the step.
    pub ahead: Offset,
    /// The offset from the cell `ahead` to the diagonal cell. It is meaningless for a straight
    /// step.
    pub aside: Offset,
    /// Whether this cell, the diagonal one and the two between them are all open and cost about the
    /// same.
    pub is_even: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum UpwindKind {
    /// A step from the cell ahead.
    Straight,
    /// A step from the diagonal cell.
    Diagonal,
    /// An interpolation from a point between the centres of those two cells.
    Between,
}

impl Upwind {
    /// Decodes a completed record. Returns `None` for [`Record::NONE`].
    pub fn of(record: Record) -> Option<Self> {
        let record = (record != Record::NONE).then_some(record.0)?;
        let has = |flag: u8| record & flag != 0;
        let side = usize::from(record % 4);
        let lanes = if has(IS_FROM_HIGHER_LANE) { 1 } else { -1 };
        let kind = match () {
            () if has(IS_BETWEEN) => UpwindKind::Between,
            () if has(IS_DIAGONAL) => UpwindKind::Diagonal,
            () => UpwindKind::Straight,
        };
        let aside = if crosses_rows(side) { (0, lanes) } else { (lanes, 0) };
        Some(Self { kind, ahead: KING[opposite(side)], aside, is_even: has(IS_EVEN) })
    }

    pub fn diagonal(self) -> Offset {
        (self.ahead.0 + self.aside.0, self.ahead.1 + self.aside.1)
    }
}

/// The provisional record of an interpolated offer towards `side`. A step's provisional record is
/// just its heading. Both kinds must be [`completed`].
#[inline(always)]
pub(super) fn between(side: usize) -> Record {
    Record(IS_BETWEEN | side as u8)
}

/// Completes the provisional `records` of one row of a patch, with the flags that depend on the
/// cells around each. It has no branches, so that the compiler can vectorise it.
#[inline(always)]
pub(super) fn completed(records: &[u8; RINGED], rows: &PatchArrays, row: usize) -> [Record; BLOCK] {
    let [values, halves]: [&[[f64; RINGED]; 3]; 2] = [&rows.values, &rows.halves]
        .map(|rows| rows[row - 1..].first_chunk().expect("the ring has a row on each side"));
    let mut completed = [Record::NONE; BLOCK];
    for (left, completed) in completed.iter_mut().enumerate() {
        let [col, right] = [left + 1, left + 2];
        // A side has the same number as its straight heading, so this works for both kinds of
        // provisional record.
        let heading = u64::from(records[col] % 8);
        let is_diagonal = heading >= 4;
        let is_from_below = (heading == 0) | (heading == 4) | (heading == 5);
        let is_from_right = (heading == 2) | (heading == 4) | (heading == 6);
        // The cost above or below a cell, and that to its left or right.
        let vertical = |is_below, col: usize| pick(is_below, halves[2][col], halves[0][col]);
        let horizontal = |is_right| pick(is_right, halves[1][right], halves[1][left]);

        let is_cheaper_sideways = horizontal(is_from_right) < vertical(is_from_below, col);
        let is_sideways = pick(is_diagonal, is_cheaper_sideways, heading >= 2);
        let is_lower_below = |col: usize| values[2][col] < values[0][col];
        let is_lower_right = |row: usize| values[row][right] < values[row][left];
        let leans_down = pick(is_from_right, is_lower_below(right), is_lower_below(left));
        let leans_right = pick(is_from_below, is_lower_right(2), is_lower_right(0));
        // Where the diagonal cell lies.
        let is_below = pick(is_sideways & !is_diagonal, leans_down, is_from_below);
        let is_right = pick(is_sideways | is_diagonal, is_from_right, leans_right);

        let diagonal = pick(is_right, vertical(is_below, right), vertical(is_below, left));
        let [a, b, c, d] =
            [halves[1][col], vertical(is_below, col), horizontal(is_right), diagonal];
        let most = greater(greater(a, b), greater(c, d));
        let is_even = most <= EVEN_RATIO * lesser(lesser(a, b), lesser(c, d));

        let side =
            pick(is_sideways, pick(is_from_right, WEST, EAST), pick(is_from_below, NORTH, SOUTH));
        let flag = |flag: u8, is_set: bool| flag * u8::from(is_set);
        *completed = Record(
            (records[col] & IS_BETWEEN)
                | side as u8
                | flag(IS_FROM_HIGHER_LANE, pick(is_sideways, is_below, is_right))
                | flag(IS_DIAGONAL, is_diagonal)
                | flag(IS_EVEN, is_even),
        );
    }
    completed
}
