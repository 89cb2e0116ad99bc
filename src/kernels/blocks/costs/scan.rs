//! The lowest costs inside one block: the fast sweeping method (H. Zhao, Math. Comp. 74, 2005) on a
//! graph.
//!
//! `row = min(row, row above + weight)` carries sixteen columns at once, and a diagonal is the same
//! sum moved one lane. Scans down and up the block alternate with scans down and up its transpose,
//! which leave the diagonals out. A *line* is a row of the block or of its transpose. Each scan
//! covers only the lines that have changed since the last scan.
//!
//! Invariant, on return: no step inside the block improves on a cost by more than a few times the
//! slack. Gains within the slack are not followed up, and one cell may have several.

use super::weights::{Crossing, Weights};
use crate::grid::Square;
use crate::kernels::blocks::sides::{LAST, Slant, border_line};
use crate::kernels::rows::lanes::Lanes;
use crate::moves::{EAST, NORTH, SOUTH, WEST, opposite};

/// A bit for each row, and for each column, that has a changed cell.
#[derive(Clone, Copy, Default)]
pub(crate) struct Changes {
    pub rows: u16,
    pub cols: u16,
}

/// [`Changes`] as a scan sees them. Its lines are rows and its lanes are columns, or in the
/// transpose the other way round.
#[derive(Clone, Copy, Default)]
struct ScanChanges {
    line_bits: u16,
    lane_bits: u16,
}

/// What the cells of a line offer to those of the next, towards a side.
#[inline(always)]
pub(crate) fn offers<L: Lanes>(
    lanes: L,
    weights: impl Weights,
    costs: L::Line,
    side: usize,
    line: usize,
    with_diagonals: bool,
) -> L::Line {
    let straight = Crossing { side, line, slant: Slant::Straight };
    let by_straight = weights.enter(lanes, weights.leave(lanes, costs, straight), straight);
    if !with_diagonals {
        return by_straight;
    }
    let to_lower = Crossing { slant: Slant::ToLowerLane, ..straight };
    let to_higher = Crossing { slant: Slant::ToHigherLane, ..straight };
    let from_higher = lanes.shift_lower(weights.leave(lanes, costs, to_lower));
    let from_lower = lanes.shift_higher(weights.leave(lanes, costs, to_higher));
    // Both slants pay the same on entering, so the better of the two is entered once.
    lanes.min(by_straight, weights.enter(lanes, lanes.min(from_higher, from_lower), to_lower))
}

/// The state of the scans that settle one block.
pub(crate) struct Relaxation<L, W> {
    lanes: L,
    weights: W,
    /// A gain no greater than this is stored, but causes no further scan.
    slack: f64,
    /// By side, the lines that have yet to be scanned towards it.
    pending: [u16; 4],
    /// The rows and columns that have changed, including those that had gained before the scans.
    pub changed: Changes,
    pub transposes: usize,
}

impl<L: Lanes, W: Weights> Relaxation<L, W> {
    /// `gained` has the rows and columns that have improved since the block was last settled.
    #[inline(always)]
    pub fn new(lanes: L, weights: W, gained: Changes, slack: f64) -> Self {
        let pending = [gained.rows, gained.rows, gained.cols, gained.cols];
        Self { lanes, weights, slack, pending, changed: gained, transposes: 0 }
    }

    /// Settles `rows`. `cols` is scratch for their transpose.
    #[inline(always)]
    pub fn settle(&mut self, rows: &mut Square<f64>, cols: &mut Square<f64>) {
        // Gains that came in by the left or right side should spread horizontally first, so the
        // first scan of the rows is then skipped.
        let mut skips_rows = self.changed.cols.count_ones() < self.changed.rows.count_ones();
        let mut are_cols_current = false;
        while self.pending != [0; 4] {
            if !skips_rows {
                let changes = self.scan_both_ways(rows, SOUTH, self.weights.has_diagonals());
                self.note(Changes { rows: changes.line_bits, cols: changes.lane_bits });
                self.pending[WEST] |= changes.lane_bits;
                self.pending[EAST] |= changes.lane_bits;
                are_cols_current &= changes.line_bits == 0;
            }
            skips_rows = false;
            if !are_cols_current {
                self.transpose(rows, cols);
                are_cols_current = true;
            }
            let changes = self.scan_both_ways(cols, EAST, false);
            self.note(Changes { rows: changes.lane_bits, cols: changes.line_bits });
            self.pending[NORTH] |= changes.lane_bits;
            self.pending[SOUTH] |= changes.lane_bits;
            if changes.line_bits != 0 {
                self.transpose(cols, rows);
            }
        }
    }

    #[inline(always)]
    fn note(&mut self, changes: Changes) {
        self.changed.rows |= changes.rows;
        self.changed.cols |= changes.cols;
    }

    #[inline(always)]
    fn transpose(&mut self, from: &Square<f64>, to: &mut Square<f64>) {
        self.lanes.transpose(from, to);
        self.transposes += 1;
    }

    /// Scans the pending lines towards a side, and then back.
    #[inline(always)]
    fn scan_both_ways(
        &mut self,
        lines: &mut Square<f64>,
        side: usize,
        with_diagonals: bool,
    ) -> ScanChanges {
        // A cell that gained by a straight step cannot improve the line that the step came from. A
        // cell that gained by a diagonal can.
        let forth = self.scan(lines, side, with_diagonals);
        if with_diagonals {
            self.pending[opposite(side)] |= forth.line_bits;
        }
        let back = self.scan(lines, opposite(side), with_diagonals);
        if with_diagonals {
            self.pending[side] |= back.line_bits;
        }
        ScanChanges {
            line_bits: forth.line_bits | back.line_bits,
            lane_bits: forth.lane_bits | back.lane_bits,
        }
    }

    /// Carries costs towards a side, from the lines that are pending for it.
    #[inline(always)]
    fn scan(&mut self, lines: &mut Square<f64>, side: usize, with_diagonals: bool) -> ScanChanges {
        let pending = std::mem::take(&mut self.pending[side]);
        if pending == 0 {
            return ScanChanges::default();
        }
        self.lanes.specialise(
            #[inline(always)]
            || self.scan_from(pending, lines, side, with_diagonals),
        )
    }

    /// Starts at the first pending line, and stops at the first line after the last pending one
    /// that gains nothing.
    #[inline(always)]
    fn scan_from(
        &self,
        pending: u16,
        lines: &mut Square<f64>,
        side: usize,
        with_diagonals: bool,
    ) -> ScanChanges {
        // `nth` counts lines in the order of the scan.
        let is_ascending = border_line(side) == LAST;
        let line = |nth: usize| if is_ascending { nth } else { LAST - nth };
        let below_pending = pending.trailing_zeros() as usize;
        let above_pending = pending.leading_zeros() as usize;
        let first_pending = if is_ascending { below_pending } else { above_pending };
        let last_pending = LAST - if is_ascending { above_pending } else { below_pending };

        let lanes = self.lanes;
        let mut changed_lines = 0;
        let mut changed_lanes = lanes.no_lanes();
        let mut costs = lanes.load(&lines[line(first_pending)]);
        for nth in first_pending..LAST {
            let next = &mut lines[line(nth + 1)];
            let old = lanes.load(next);
            costs =
                lanes.min(offers(lanes, self.weights, costs, side, line(nth), with_diagonals), old);
            lanes.store(costs, next);
            let gains = lanes.gains(costs, old, self.slack);
            changed_lanes = lanes.or(changed_lanes, gains);
            let has_changed = lanes.any(gains);
            changed_lines |= u16::from(has_changed) << line(nth + 1);
            // With `&&`, a branch on `has_changed` would be mispredicted all through the scan.
            if !has_changed & (nth >= last_pending) {
                break;
            }
        }
        ScanChanges { line_bits: changed_lines, lane_bits: lanes.bits(changed_lanes) }
    }
}

/// Whether no step inside a block improves on a cost by more than `tolerance` gives for that cost.
#[cfg(test)]
pub(crate) fn is_settled(
    rows: &Square<f64>,
    weights: impl Weights,
    tolerance: impl Fn(f64) -> f64,
) -> bool {
    use crate::kernels::blocks::sides::crosses_rows;
    use crate::kernels::rows::lanes::Plain;

    let mut cols = *rows;
    Plain.transpose(rows, &mut cols);
    [NORTH, SOUTH, WEST, EAST].into_iter().all(|side| {
        let lines = if crosses_rows(side) { rows } else { &cols };
        let with_diagonals = crosses_rows(side) && weights.has_diagonals();
        (0..LAST).all(|low| {
            let from = if border_line(side) == 0 { low + 1 } else { low };
            let to = if border_line(side) == 0 { low } else { low + 1 };
            let offers = offers(Plain, weights, lines[from], side, from, with_diagonals);
            offers.into_iter().zip(lines[to]).all(|(offer, cost)| cost <= offer + tolerance(offer))
        })
    })
}
