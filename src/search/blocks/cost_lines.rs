//! The lowest costs inside one block, in vector registers: the fast sweeping method (H. Zhao, Math.
//! Comp. 74, 2005) on a graph.
//!
//! `row = min(row, row above + weight)` carries sixteen columns at once, and a diagonal is the same
//! sum moved one lane. A forbidden step weighs infinity. Scans down and up the block alternate with
//! scans down and up its transpose, and each covers only the lines that have changed since the last.
//! The arithmetic is the same at any vector width, and so are the results.
//!
//! Invariant, on return: no step inside the block improves on a cost by more than the slack.

use fearless_simd::{f64x4, mask64x4, prelude::*};

use super::step_lines::CROSSING;
use crate::geometry::{EAST, NORTH, SOUTH, WEST, opposite};
use crate::storage::{BLOCK, CostBlock, CostPlane, Parent, Square};

/// A row or a column of a block.
pub(super) type Line<S> = [f64x4<S>; 4];

const LAST: usize = BLOCK - 1;

/// A block's weights. There is a plane for each heading, and then the diagonals' again. Those that
/// scans along the rows use are transposed: west, east, and the diagonals' second planes.
#[derive(Clone, Copy)]
pub(super) struct Weights<'a, const DIAGONAL: bool>(pub &'a [CostPlane]);

impl<'a, const DIAGONAL: bool> Weights<'a, DIAGONAL> {
    pub const PLANES: usize = if DIAGONAL { 12 } else { 4 };

    /// Completes planes that were read upright, one for each heading.
    #[inline(always)]
    pub fn prepare<S: Simd>(simd: S, planes: &mut [CostPlane]) {
        for heading in [WEST, EAST] {
            let upright = planes[heading];
            transpose(simd, &upright.0, &mut planes[heading].0);
        }
        if DIAGONAL {
            let (upright, transposed) = planes[4..].split_at_mut(4);
            for (upright, transposed) in upright.iter().zip(transposed) {
                transpose(simd, &upright.0, &mut transposed.0);
            }
        }
    }

    /// The planes of the steps towards a side, in the order of [`CROSSING`].
    #[inline(always)]
    fn towards(self, side: usize) -> [&'a Square<f64>; 3] {
        let [straight, to_lower, to_higher] = CROSSING[side];
        let second = if side < WEST { 0 } else { 4 };
        let diagonal = |heading: usize| if DIAGONAL { heading + second } else { straight };
        [&self.0[straight].0, &self.0[diagonal(to_lower)].0, &self.0[diagonal(to_higher)].0]
    }

    /// What the cells of the line nearest a side offer to those beyond it.
    #[inline(always)]
    pub fn outflow<S: Simd>(self, simd: S, lines: &Square<f64>, side: usize) -> Line<S> {
        let line = border(side);
        flow::<S, DIAGONAL>(simd, load(simd, &lines[line]), self.towards(side), line)
    }
}

/// The row or column that lies along a side.
#[inline(always)]
pub(super) const fn border(side: usize) -> usize {
    if side == NORTH || side == WEST { 0 } else { LAST }
}

/// A bit for each row, and for each column, that has a changed cell.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Changes {
    pub rows: u16,
    pub cols: u16,
}

/// Settles `rows` after some cells have `gained`, and leaves their transpose in `cols`. Gains within
/// `slack` are ignored. Returns all that changed, and how many transposes it took.
#[inline(always)]
pub(super) fn relax<S: Simd, const DIAGONAL: bool>(
    simd: S,
    (rows, cols): (&mut Square<f64>, &mut Square<f64>),
    weights: Weights<'_, DIAGONAL>,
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
            let (lines, lanes) = scan_both_ways(simd, rows, weights, NORTH, &mut pending, slack);
            changed = Changes { rows: changed.rows | lines, cols: changed.cols | lanes };
            is_transposed &= lines == 0;
        }
        if !is_transposed {
            transpose(simd, rows, cols);
            (is_transposed, transposes) = (true, transposes + 1);
        }
        let (lines, lanes) = scan_both_ways(simd, cols, weights, WEST, &mut pending, slack);
        changed = Changes { rows: changed.rows | lanes, cols: changed.cols | lines };
        if lines != 0 {
            transpose(simd, cols, rows);
            transposes += 1;
        }
    }
    (changed, transposes)
}

/// Scans the pending lines away from the side `first` and then back towards it. Returns the lines
/// and the lanes that changed.
#[inline(always)]
fn scan_both_ways<S: Simd, const DIAGONAL: bool>(
    simd: S,
    lines: &mut Square<f64>,
    weights: Weights<'_, DIAGONAL>,
    first: usize,
    pending: &mut [u16; 4],
    slack: f64,
) -> (u16, u16) {
    let (last, across) = (opposite(first), first ^ WEST);
    let forth = scan::<S, DIAGONAL, true>(simd, lines, weights.towards(last), pending[last], slack);
    // A cell that a straight step has reached has nothing to give back, but a diagonal's may.
    let to_scan = pending[first] | if DIAGONAL { forth.0 } else { 0 };
    let back = scan::<S, DIAGONAL, false>(simd, lines, weights.towards(first), to_scan, slack);
    (pending[first], pending[last]) = (0, if DIAGONAL { back.0 } else { 0 });
    let lanes = forth.1 | back.1;
    pending[across] |= lanes;
    pending[opposite(across)] |= lanes;
    (forth.0 | back.0, lanes)
}

/// Carries costs on from the `pending` lines, to higher lines if `FORTH` and else to lower. Returns
/// the lines and the lanes that changed.
#[inline(always)]
fn scan<S: Simd, const DIAGONAL: bool, const FORTH: bool>(
    simd: S,
    lines: &mut Square<f64>,
    weights: [&Square<f64>; 3],
    pending: u16,
    slack: f64,
) -> (u16, u16) {
    if pending == 0 {
        return (0, 0);
    }
    // Lines are counted in the order of the scan.
    let line = |nth: usize| (if FORTH { nth } else { LAST - nth }) % BLOCK;
    let (before, after) = (pending.trailing_zeros() as usize, pending.leading_zeros() as usize);
    let (start, last_pending) = if FORTH { (before, LAST - after) } else { (after, LAST - before) };

    let (mut changed_lines, mut changed_lanes) = (0, [mask64x4::splat(simd, false); 4]);
    let mut costs = load(simd, &lines[line(start)]);
    for nth in start..LAST {
        let offers = flow::<S, DIAGONAL>(simd, costs, weights, line(nth));
        costs = load(simd, &lines[line(nth + 1)]);
        let gains = take_gains(&mut costs, offers, slack);
        store(costs, &mut lines[line(nth + 1)]);
        for part in 0..4 {
            changed_lanes[part] |= gains[part];
        }
        let has_changed = ((gains[0] | gains[1]) | (gains[2] | gains[3])).to_bitmask() != 0;
        changed_lines |= u16::from(has_changed) << line(nth + 1);
        if !has_changed & (nth >= last_pending) {
            break;
        }
    }
    (changed_lines, bits(changed_lanes))
}

/// Takes each offer that gains more than `slack`, and returns where they are.
#[inline(always)]
pub(super) fn take_gains<S: Simd>(
    costs: &mut Line<S>,
    offers: Line<S>,
    slack: f64,
) -> [mask64x4<S>; 4] {
    let mut gains = [offers[0].simd_lt(costs[0]); 4];
    for part in 0..4 {
        gains[part] = offers[part].simd_lt(costs[part] - slack);
        costs[part] = gains[part].select(offers[part], costs[part]);
    }
    gains
}

/// What the cells of a line offer to those of the next.
#[inline(always)]
fn flow<S: Simd, const DIAGONAL: bool>(
    simd: S,
    costs: Line<S>,
    [straight, to_lower, to_higher]: [&Square<f64>; 3],
    line: usize,
) -> Line<S> {
    let mut offers = sum(costs, load(simd, &straight[line]));
    if DIAGONAL {
        let from_higher = shift_down(simd, sum(costs, load(simd, &to_lower[line])));
        let from_lower = shift_up(simd, sum(costs, load(simd, &to_higher[line])));
        for part in 0..4 {
            offers[part] = offers[part].min(from_higher[part]).min(from_lower[part]);
        }
    }
    offers
}

/// Gives each cell of a settled block the straightest parent in the block that has a lower cost and
/// leads to it at no loss. A reached cell with none is left [`Parent::UNKNOWN`]. `directions` has the
/// direction of the move on each heading.
#[inline(always)]
pub(super) fn name_parents<S: Simd, const DIAGONAL: bool>(
    simd: S,
    block: &mut CostBlock,
    weights: Weights<'_, DIAGONAL>,
    directions: [u8; 8],
) {
    // Parents are held in the lanes' low bits, so that the comparisons of costs can pick among them.
    let code = |parent: u8| f64x4::splat(simd, f64::from_bits(parent.into()));
    let (mut cols, mut parents, mut transposed) =
        (CostPlane::FORBIDDEN, CostPlane::FORBIDDEN, CostPlane::FORBIDDEN);
    let rows = &block.costs;
    for row in 0..BLOCK {
        let (costs, mut codes) = (load(simd, &rows[row]), [code(Parent::UNKNOWN.0); 4]);
        for (side, from) in [(SOUTH, row.wrapping_sub(1)), (NORTH, row + 1)] {
            if DIAGONAL && from < BLOCK {
                let ([_, to_lower, to_higher], [_, lower, higher]) =
                    (weights.towards(side), CROSSING[side]);
                let offers = shift_down(simd, rising_sum(simd, &rows[from], &to_lower[from]));
                claim(&mut codes, code(directions[lower]), offers, costs);
                let offers = shift_up(simd, rising_sum(simd, &rows[from], &to_higher[from]));
                claim(&mut codes, code(directions[higher]), offers, costs);
            }
        }
        store(codes, &mut parents.0[row]);
    }
    transpose(simd, rows, &mut cols.0);
    transpose(simd, &parents.0, &mut transposed.0);
    let straight = |side: usize| (&weights.0[side].0, code(directions[side]));
    claim_straight(simd, &cols.0, &mut transposed.0, [straight(EAST), straight(WEST)]);
    transpose(simd, &transposed.0, &mut parents.0);
    claim_straight(simd, rows, &mut parents.0, [straight(SOUTH), straight(NORTH)]);
    for (parent, code) in block.parents.as_flattened_mut().iter_mut().zip(parents.0.as_flattened())
    {
        *parent = Parent(code.to_bits() as u8);
    }
}

/// Claims cells for the straight steps to higher lines and to lower, each with its weights and code.
#[inline(always)]
fn claim_straight<S: Simd>(
    simd: S,
    lines: &Square<f64>,
    parents: &mut Square<f64>,
    [forth, back]: [(&Square<f64>, f64x4<S>); 2],
) {
    for line in 0..BLOCK {
        let (costs, mut codes) = (load(simd, &lines[line]), load(simd, &parents[line]));
        for ((weights, code), from) in [(forth, line.wrapping_sub(1)), (back, line + 1)] {
            if from < BLOCK {
                claim(&mut codes, code, rising_sum(simd, &lines[from], &weights[from]), costs);
            }
        }
        store(codes, &mut parents[line]);
    }
}

#[inline(always)]
fn claim<S: Simd>(codes: &mut Line<S>, code: f64x4<S>, offers: Line<S>, costs: Line<S>) {
    for part in 0..4 {
        codes[part] = offers[part].simd_le(costs[part]).select(code, codes[part]);
    }
}

/// The sums, but infinity where a weight adds nothing: parents that tie could make a cycle.
#[inline(always)]
fn rising_sum<S: Simd>(simd: S, costs: &[f64; BLOCK], weights: &[f64; BLOCK]) -> Line<S> {
    let costs = load(simd, costs);
    let mut sums = sum(costs, load(simd, weights));
    for part in 0..4 {
        let rises = costs[part].simd_lt(sums[part]);
        sums[part] = rises.select(sums[part], f64x4::splat(simd, f64::INFINITY));
    }
    sums
}

#[inline(always)]
fn sum<S: Simd>(a: Line<S>, b: Line<S>) -> Line<S> {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]]
}

/// Moves each value to the next lower lane.
#[inline(always)]
fn shift_down<S: Simd>(simd: S, [a, b, c, d]: Line<S>) -> Line<S> {
    let outside = f64x4::splat(simd, f64::INFINITY);
    [a.slide::<1>(b), b.slide::<1>(c), c.slide::<1>(d), d.slide::<1>(outside)]
}

/// Moves each value to the next higher lane.
#[inline(always)]
fn shift_up<S: Simd>(simd: S, [a, b, c, d]: Line<S>) -> Line<S> {
    let outside = f64x4::splat(simd, f64::INFINITY);
    [outside.slide::<3>(a), a.slide::<3>(b), b.slide::<3>(c), c.slide::<3>(d)]
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, values: &[f64; BLOCK]) -> Line<S> {
    let parts = values.as_chunks().0;
    [
        f64x4::load_array_ref(simd, &parts[0]),
        f64x4::load_array_ref(simd, &parts[1]),
        f64x4::load_array_ref(simd, &parts[2]),
        f64x4::load_array_ref(simd, &parts[3]),
    ]
}

#[inline(always)]
pub(super) fn store<S: Simd>(line: Line<S>, values: &mut [f64; BLOCK]) {
    for (part, values) in line.into_iter().zip(values.as_chunks_mut().0) {
        part.store_array(values);
    }
}

/// A bit for each lane that is set.
#[inline(always)]
pub(super) fn bits<S: Simd>([a, b, c, d]: [mask64x4<S>; 4]) -> u16 {
    (a.to_bitmask() | b.to_bitmask() << 4 | c.to_bitmask() << 8 | d.to_bitmask() << 12) as u16
}

/// Transposes each tile of 4×4 into its mirror image's place.
#[inline(always)]
fn transpose<S: Simd>(simd: S, from: &Square<f64>, to: &mut Square<f64>) {
    for (band, from) in from.as_chunks::<4>().0.iter().enumerate() {
        for (part, to) in to.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            for half in 0..2 {
                // Two rows' halves are loaded side by side, so that no shuffle crosses the middle.
                let pair = |row: usize| {
                    let (upper, lower) = (&from[row], &from[row + 2]);
                    let at = 4 * part + 2 * half;
                    f64x4::load_array(simd, [upper[at], upper[at + 1], lower[at], lower[at + 1]])
                };
                let (even, odd) = (pair(0).to_array(), pair(1).to_array());
                for nth in 0..2 {
                    let column = [even[nth], odd[nth], even[nth + 2], odd[nth + 2]];
                    let column = f64x4::load_array(simd, column);
                    column.store_array(&mut to[2 * half + nth].as_chunks_mut().0[band]);
                }
            }
        }
    }
}
