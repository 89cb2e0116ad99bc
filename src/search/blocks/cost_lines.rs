//! The lowest costs inside one block, in vector registers: the fast sweeping method (H. Zhao, Math.
//! Comp. 74, 2005) on a graph.
//!
//! `row = min(row, row above + weight)` carries sixteen columns at once, and a diagonal is the same
//! sum moved one lane. A forbidden step weighs infinity. Scans down and up the block alternate with
//! scans down and up its transpose, which leave the diagonals out. Each covers only the lines that
//! have changed since the last.
//! The arithmetic is the same at any vector width, and so are the results.
//!
//! Invariant, on return: no step inside the block improves on a cost by more than the slack.

use fearless_simd::{f64x4, mask64x4, prelude::*};

use super::lanes::{Line, below, bits, least, load, shift_down, shift_up, store, transpose};
use super::step_lines::CROSSING;
use crate::geometry::{NORTH, SOUTH, WEST, opposite};
use crate::storage::{BLOCK, CostPlane, Parent, Square, with_baseline};

const LAST: usize = BLOCK - 1;

/// A block's weights, in one of the forms that suit different rules. A *line* is a row for the sides
/// north and south, and a column for west and east.
pub(super) trait Weights: Copy {
    /// `costs` plus the weights of leaving their line towards a side, on its `nth` heading in
    /// [`CROSSING`]. Of the columns, only the one along that side need have its diagonals.
    fn leave<S: Simd>(self, simd: S, costs: Line<S>, step: [usize; 3]) -> Line<S>;

    /// `offers` plus what is paid on arriving in the next line by such a step.
    #[inline(always)]
    fn enter<S: Simd>(self, _: S, offers: Line<S>, _: [usize; 3]) -> Line<S> {
        offers
    }

    /// The weight of the diagonal that leaves the block by its corner.
    fn out_of_corner(self, heading: usize) -> f64;
}

/// What the cells of a line offer to those of the next, towards a side.
#[inline(always)]
pub(super) fn flow<S: Simd, const DIAGONAL: bool>(
    simd: S,
    weights: impl Weights,
    costs: Line<S>,
    [side, line]: [usize; 2],
) -> Line<S> {
    let straight =
        weights.enter(simd, weights.leave(simd, costs, [side, line, 0]), [side, line, 0]);
    if !DIAGONAL {
        return straight;
    }
    let from_higher = shift_down(simd, weights.leave(simd, costs, [side, line, 1]));
    let from_lower = shift_up(simd, weights.leave(simd, costs, [side, line, 2]));
    least(straight, weights.enter(simd, least(from_higher, from_lower), [side, line, 1]))
}

/// A bit for each row, and for each column, that has a changed cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Changes {
    pub rows: u16,
    pub cols: u16,
}

/// Settles `rows` after some cells have `gained`, with `cols` as room for their transpose. Gains
/// within `slack` are not followed up. Returns all that changed, and how many transposes it took.
#[inline(always)]
pub(super) fn relax<S: Simd, const DIAGONAL: bool>(
    simd: S,
    (rows, cols): (&mut Square<f64>, &mut Square<f64>),
    weights: impl Weights,
    (gained, slack): (Changes, f64),
) -> (Changes, usize) {
    let (mut changed, mut transposes) = (gained, 0);
    // By side, the lines that have yet to be scanned towards it.
    let mut pending = [gained.rows, gained.rows, gained.cols, gained.cols];
    // What has come in by the left or right side is best scanned along the rows first.
    let mut skips_rows = gained.cols.count_ones() < gained.rows.count_ones();
    let mut is_transposed = false;
    while pending != [0; 4] {
        if !std::mem::take(&mut skips_rows) {
            let (lines, lanes) =
                scan_both_ways::<S, DIAGONAL, NORTH>(simd, rows, weights, &mut pending, slack);
            changed = Changes { rows: changed.rows | lines, cols: changed.cols | lanes };
            is_transposed &= lines == 0;
        }
        if !is_transposed {
            transpose(simd, rows, cols);
            (is_transposed, transposes) = (true, transposes + 1);
        }
        let (lines, lanes) =
            scan_both_ways::<S, false, WEST>(simd, cols, weights, &mut pending, slack);
        changed = Changes { rows: changed.rows | lanes, cols: changed.cols | lines };
        if lines != 0 {
            transpose(simd, cols, rows);
            transposes += 1;
        }
    }
    (changed, transposes)
}

/// Scans the pending lines away from the side `FIRST` and then back towards it. Returns the lines
/// and the lanes that changed.
#[inline(always)]
fn scan_both_ways<S: Simd, const DIAGONAL: bool, const FIRST: usize>(
    simd: S,
    lines: &mut Square<f64>,
    weights: impl Weights,
    pending: &mut [u16; 4],
    slack: f64,
) -> (u16, u16) {
    let (last, across) = (opposite(FIRST), if FIRST == NORTH { WEST } else { NORTH });
    let forth = scan::<S, DIAGONAL>(simd, lines, (weights, last), pending[last], slack);
    // A cell that a straight step has reached has nothing to give back, but a diagonal's may.
    let to_scan = pending[FIRST] | if DIAGONAL { forth.0 } else { 0 };
    let back = scan::<S, DIAGONAL>(simd, lines, (weights, FIRST), to_scan, slack);
    (pending[FIRST], pending[last]) = (0, if DIAGONAL { back.0 } else { 0 });
    let lanes = forth.1 | back.1;
    pending[across] |= lanes;
    pending[opposite(across)] |= lanes;
    (forth.0 | back.0, lanes)
}

/// Carries costs towards a side from the `pending` lines. Returns the lines and the lanes that changed.
#[inline(always)]
fn scan<S: Simd, const DIAGONAL: bool>(
    simd: S,
    lines: &mut Square<f64>,
    (weights, side): (impl Weights, usize),
    pending: u16,
    slack: f64,
) -> (u16, u16) {
    if pending == 0 {
        return (0, 0);
    }
    // Lines are counted in the order of the scan.
    let is_forth = border(side) == LAST;
    let line = |nth: usize| if is_forth { nth } else { LAST - nth };
    let (before, after) = (pending.trailing_zeros() as usize, pending.leading_zeros() as usize);
    let [start, last_pending] =
        if is_forth { [before, LAST - after] } else { [after, LAST - before] };

    let (mut changed_lines, mut changed_lanes) = (0, [mask64x4::splat(simd, false); 4]);
    let mut costs = load(simd, &lines[line(start)]);
    for nth in start..LAST {
        let old = load(simd, &lines[line(nth + 1)]);
        costs = least(flow::<S, DIAGONAL>(simd, weights, costs, [side, line(nth)]), old);
        store(costs, &mut lines[line(nth + 1)]);
        let gains = below(costs, old, slack);
        for part in 0..4 {
            changed_lanes[part] |= gains[part];
        }
        let has_changed = ((gains[0] | gains[1]) | (gains[2] | gains[3])).to_bitmask() != 0;
        changed_lines |= u16::from(has_changed) << line(nth + 1);
        if usize::from(has_changed) * BLOCK + last_pending <= nth {
            break;
        }
    }
    (changed_lines, bits(changed_lanes))
}

/// The line that lies along a side.
#[inline(always)]
pub(super) const fn border(side: usize) -> usize {
    if side == NORTH || side == WEST { 0 } else { LAST }
}

/// The costs in a line.
#[inline(always)]
pub(super) fn line_of(rows: &Square<f64>, side: usize, line: usize) -> [f64; BLOCK] {
    if side < WEST { rows[line] } else { std::array::from_fn(|row| rows[row][line]) }
}

/// Whether the invariant holds, for any slack.
#[inline(never)]
pub(super) fn is_settled<const DIAGONAL: bool>(rows: &Square<f64>, weights: impl Weights) -> bool {
    with_baseline!(simd => {
        let (mut cols, mut gains) = (*rows, 0);
        transpose(simd, rows, &mut cols);
        for nth in 0..4 * LAST {
            let (side, low) = (nth % 4, nth / 4);
            let [from, to] = if border(side) == 0 { [low + 1, low] } else { [low, low + 1] };
            let lines = if side < WEST { rows } else { &cols };
            let costs = load(simd, &lines[from]);
            let offers = match side {
                NORTH | SOUTH => flow::<_, DIAGONAL>(simd, weights, costs, [side, from]),
                _ => flow::<_, false>(simd, weights, costs, [side, from]),
            };
            gains |= bits(below(offers, load(simd, &lines[to]), 1.0));
        }
        gains == 0
    })
}

/// For each cell of a settled block, the straightest parent in the block that has a lower cost and
/// leads to it at no loss, or else [`Parent::UNKNOWN`]. `directions` has the move on each heading.
#[inline(always)]
pub(super) fn parents<S: Simd, const DIAGONAL: bool>(
    simd: S,
    (rows, cols): (&Square<f64>, &mut Square<f64>),
    weights: impl Weights,
    directions: [u8; 8],
) -> Square<u8> {
    // Parents are held in the lanes' low bits, so that comparisons of costs can pick among them.
    let unknown = CostPlane([[f64::from_bits(Parent::UNKNOWN.0.into()); BLOCK]; BLOCK]);
    let (mut upright, mut transposed) = (unknown, unknown);
    // A later claim overrules an earlier one.
    if DIAGONAL {
        claim::<S, NORTH>(simd, (rows, &mut upright.0), (weights, directions), [2, 1]);
        transpose(simd, &upright.0, &mut transposed.0);
    }
    transpose(simd, rows, cols);
    claim::<S, WEST>(simd, (cols, &mut transposed.0), (weights, directions), [0]);
    transpose(simd, &transposed.0, &mut upright.0);
    claim::<S, NORTH>(simd, (rows, &mut upright.0), (weights, directions), [0]);
    let mut parents = [[0; BLOCK]; BLOCK];
    for (parent, code) in parents.as_flattened_mut().iter_mut().zip(upright.0.as_flattened()) {
        *parent = code.to_bits() as u8;
    }
    parents
}

/// Claims cells for the steps away from the side `FIRST` and towards it, on some of their headings.
#[inline(always)]
fn claim<S: Simd, const FIRST: usize>(
    simd: S,
    (lines, parents): (&Square<f64>, &mut Square<f64>),
    (weights, directions): (impl Weights, [u8; 8]),
    headings: impl IntoIterator<Item = usize> + Copy,
) {
    for line in 0..BLOCK {
        let (costs, mut codes) = (load(simd, &lines[line]), load(simd, &parents[line]));
        for (side, from) in [(opposite(FIRST), line.wrapping_sub(1)), (FIRST, line + 1)] {
            for nth in headings.into_iter().filter(|_| from < BLOCK) {
                let sources = load(simd, &lines[from]);
                let offers = weights.leave(simd, sources, [side, from, nth]);
                let (sources, offers) = match nth {
                    0 => (sources, offers),
                    1 => (shift_down(simd, sources), shift_down(simd, offers)),
                    _ => (shift_up(simd, sources), shift_up(simd, offers)),
                };
                let offers = weights.enter(simd, offers, [side, from, nth]);
                let code = f64::from_bits(directions[CROSSING[side][nth]].into());
                for part in 0..4 {
                    // Parents that tie with their cells could make a cycle.
                    let is_tight =
                        offers[part].simd_le(costs[part]) & sources[part].simd_lt(costs[part]);
                    codes[part] = is_tight.select(f64x4::splat(simd, code), codes[part]);
                }
            }
        }
        store(codes, &mut parents[line]);
    }
}
