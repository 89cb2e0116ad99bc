//! Records where each cell's value came from, in one byte.
//!
//! A cell's record describes the offer that last lowered its value. Records therefore form no
//! cycles, even among cells with equal values.

use std::hint::select_unpredictable;

use super::patch::{DELTAS, PatchArrays};
use crate::eikonal::tuning::EVEN_RATIO;
use crate::kernels::blocks::ring::RINGED;
use crate::kernels::blocks::sides::crosses_rows;
use crate::moves::{KING, Offset, opposite};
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

/// Completes a provisional record with the flags that depend on the cells around `cell`, which is
/// an index into the flattened `rows`.
#[inline(always)]
pub(super) fn completed(record: Record, rows: &PatchArrays, cell: usize) -> Record {
    /// For each heading, the sides that a step leads towards: two for a diagonal, and otherwise the
    /// same side twice.
    const SIDES: [[usize; 2]; 8] = [[0, 0], [1, 1], [2, 2], [3, 3], [0, 2], [0, 3], [1, 2], [1, 3]];
    let values = rows.values.as_flattened();
    let halves = rows.halves.as_flattened();
    let behind = |side: usize| cell.wrapping_add_signed(-DELTAS[side]);

    // A side has the same number as its straight heading, so this works for both kinds of
    // provisional record.
    let heading = usize::from(record.0 % 8);
    let is_diagonal = heading >= 4;
    let sides = SIDES[heading];
    let side = sides[usize::from(halves[behind(sides[1])] < halves[behind(sides[0])])];
    let straight = behind(side);
    let lane = if crosses_rows(side) { 1 } else { RINGED };
    let is_from_higher = select_unpredictable(
        is_diagonal,
        behind(heading) > straight,
        values[straight + lane] < values[straight - lane],
    );
    let aside = |at: usize| select_unpredictable(is_from_higher, at + lane, at - lane);

    let [a, b, c, d] = [cell, straight, aside(cell), aside(straight)].map(|at| halves[at]);
    let is_even =
        greater(greater(a, b), greater(c, d)) <= EVEN_RATIO * lesser(lesser(a, b), lesser(c, d));
    let flag = |flag: u8, is_set: bool| flag * u8::from(is_set);
    Record(
        (record.0 & IS_BETWEEN)
            | side as u8
            | flag(IS_FROM_HIGHER_LANE, is_from_higher)
            | flag(IS_DIAGONAL, is_diagonal)
            | flag(IS_EVEN, is_even),
    )
}
