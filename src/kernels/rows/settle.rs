//! Lowers the values of one block, a row at a time.
//!
//! Invariant: a step into the block can improve on a value by more than the slack only if it leaves
//! a row that is waiting.

use super::{Fan, FanSet, Lanes, MAX_ROWS, Patch, in_lane, PatchMove, RowSet, Steps, Weights, rows_in, start_of};
use crate::grid::BLOCK;
use crate::support::{check_invariant, lesser, ones};

/// What has happened around a block since it was last settled.
#[derive(Clone, Copy, Default)]
pub(crate) struct PendingRows {
    /// The rows of its patch that have a cell in another block, from which a step may gain.
    pub givers: RowSet,
    /// Its rows in which a value has been written from outside, such as a root's.
    pub written: RowSet,
    /// The plane and the row where the search most likely comes in. The passes spread from there.
    pub entrance: [u8; 2],
}

pub(crate) struct Settled {
    /// The rows that have gained or were written.
    pub changed: RowSet,
    /// How many times a row took its steps.
    pub turns: usize,
}

/// Takes the bits of a set in passes, upwards and downwards in turn, until none is left. Bits may be
/// set meanwhile.
struct Passes {
    /// The bits that the current pass has yet to come to.
    ahead: u32,
    is_ascending: bool,
}

impl Passes {
    /// The first pass starts at `first`, and goes the way that has more of the `count` bits ahead.
    #[inline(always)]
    fn from(first: u8, count: usize) -> Self {
        let is_ascending = 2 * usize::from(first) < count;
        Self {
            ahead: if is_ascending { u32::MAX << first } else { (2 << first) - 1 },
            is_ascending,
        }
    }

    #[inline(always)]
    fn next_in(&mut self, set: u32) -> Option<usize> {
        if set & self.ahead == 0 {
            if set == 0 {
                return None;
            }
            self.ahead = u32::MAX;
            self.is_ascending ^= true;
        }
        let left = set & self.ahead;
        let bit = if self.is_ascending { left.trailing_zeros() } else { 31 - left.leading_zeros() };
        self.ahead = if self.is_ascending { !1 << bit } else { (1 << bit) - 1 };
        Some(bit as usize)
    }
}

impl<L: Lanes, W: Weights> Steps<'_, L, W> {
    #[inline(always)]
    pub(super) fn settle(self, patch: &mut Patch, pending: &PendingRows) -> Settled {
        let shape = self.stencil.shape;
        let mut waiting = pending.givers | pending.written;
        let mut settled = Settled { changed: pending.written, turns: 0 };
        let rows_of = |waiting: RowSet, plane: usize| {
            (waiting >> shape.row_number(plane, 0)) as u32 & ((1 << shape.rows) - 1)
        };
        let mut plane_passes = Passes::from(pending.entrance[0], shape.planes);
        let mut row_passes = Passes::from(pending.entrance[1], shape.rows);
        let mut plane = None;
        patch.gained[..shape.patch_rows()].fill(0);
        while waiting != 0 {
            let in_ring = waiting & !self.stencil.home;
            let row = if in_ring != 0 {
                in_ring.trailing_zeros() as usize
            } else if let Some(plane) = plane
                && let Some(row) = row_passes.next_in(rows_of(waiting, plane))
            {
                shape.row_number(plane, row)
            } else {
                let has_rows = |plane| u32::from(rows_of(waiting, plane) != 0) << plane;
                plane = plane_passes.next_in((0..shape.planes).map(has_rows).sum());
                row_passes = Passes::from(pending.entrance[1], shape.rows);
                continue;
            };
            settled.turns += 1;
            waiting ^= 1 << row;
            if in_ring == 0 {
                let [up, down] = &self.stencil.along_row;
                let has_gained = self.carry::<true>(patch, row, up) | self.carry::<false>(patch, row, down);
                settled.changed |= RowSet::from(has_gained) << row;
            }
            let gained = self.take_fans(patch, row, self.stencil.inward[row % MAX_ROWS]);
            waiting |= gained;
            settled.changed |= gained;
        }
        check_invariant!(self.is_settled(patch, settled.changed));
        settled
    }

    /// Takes some fans of moves from each cell of a row, and returns the rows that gain.
    #[inline(always)]
    pub(super) fn take_fans(self, patch: &mut Patch, tail_row: usize, fans: FanSet) -> RowSet {
        let lanes = self.lanes;
        // The tail's own row is bit 16.
        let mut gained = 0_u32;
        for nth in ones(0, fans.into()) {
            let Fan { moves: [first, second, third], count } = &self.stencil.fans[nth];
            let row = tail_row.wrapping_add_signed(first.row_step);
            let old = lanes.load(patch.values.line(start_of(row)));
            let by_first = self.offers(patch, row, first);
            let mut parents = lanes.splat(in_lane(first.direction));
            let mut least = by_first;
            if *count > 1 {
                let by_second = self.offers(patch, row, second);
                let by_third = self.offers(patch, row, third);
                least = lanes.min(by_first, lanes.min(by_second, by_third));
                if !lanes.any(lanes.gains(least, old, self.slack)) {
                    continue;
                }
                let other = lanes.splat(in_lane(second.direction));
                let other = lanes.replace(other, lanes.less(by_third, by_second), in_lane(third.direction));
                parents = lanes.select(lanes.less(least, by_first), other, parents);
            } else if !lanes.any(lanes.gains(least, old, self.slack)) {
                continue;
            }
            let gains = lanes.gains(least, old, self.slack);
            lanes.store(lanes.select(gains, least, old), patch.values.line_mut(start_of(row)));
            patch.set_parents(lanes, row, gains, parents);
            gained |= 1 << (16 + first.row_step);
        }
        RowSet::from(gained).rotate_left((tail_row as u32).wrapping_sub(16))
    }

    /// For each cell of a row, the value of the cell before it plus the step from there.
    #[inline(always)]
    fn offers(self, patch: &Patch, row: usize, step: &PatchMove) -> L::Line {
        let tails = self.lanes.load(patch.values.line(step.tail_of(start_of(row))));
        self.lanes.add(tails, self.weights_into(patch, row, step))
    }

    /// Gives each cell of some settled rows the straightest of the parents that tie.
    #[inline(always)]
    pub(super) fn straighten(self, patch: &mut Patch, rows: RowSet) {
        let lanes = self.lanes;
        for row in rows_in(rows) {
            let values = lanes.load(patch.values.line(start_of(row)));
            for step in self.stencil.moves.iter().rev() {
                let is_tight = lanes.at_most(self.offers(patch, row, step), values);
                // A parent that is no nearer than its child could close a cycle.
                let tails = lanes.load(patch.values.line(step.tail_of(start_of(row))));
                let ties = lanes.and(is_tight, lanes.less(tails, values));
                patch.set_parents(lanes, row, ties, lanes.splat(in_lane(step.direction)));
            }
        }
    }

    /// Carries a row's values along it, one cell at a time, from the first cell that gains. Returns
    /// whether there is such a cell.
    #[inline(always)]
    fn carry<const IS_ASCENDING: bool>(
        self,
        patch: &mut Patch,
        row: usize,
        step: &Option<PatchMove>,
    ) -> bool {
        let Some(step) = step else { return false };
        let lanes = self.lanes;
        let head = start_of(row);
        let weights = self.weights_into(patch, row, step);
        let offers = lanes.add(lanes.load(patch.values.line(step.tail_of(head))), weights);
        let gains = lanes.gains(offers, lanes.load(patch.values.line(head)), self.slack);
        if !lanes.any(gains) {
            return false;
        }
        let gains = lanes.bits(gains);
        let mut by_lane = [0.0; BLOCK];
        lanes.store(weights, &mut by_lane);
        let lane = |nth: u32| (if IS_ASCENDING { nth } else { BLOCK as u32 - 1 - nth }) as usize % BLOCK;
        let first = if IS_ASCENDING { gains.trailing_zeros() } else { gains.leading_zeros() };
        let mut value = patch.values.get(step.tail_of(head + lane(first)));
        let values = patch.values.line_mut(head);
        let old = lanes.load(values);
        for lane in (first..BLOCK as u32).map(lane) {
            value = lesser(value + by_lane[lane], values[lane]);
            values[lane] = value;
        }
        let gains = lanes.less(lanes.load(values), old);
        patch.set_parents(lanes, row, gains, lanes.splat(in_lane(step.direction)));
        true
    }

    /// The invariant, for the steps from the rows that have changed. A value may have missed a few
    /// gains that were each within the slack.
    fn is_settled(self, patch: &Patch, changed: RowSet) -> bool {
        let lanes = self.lanes;
        let may_gain = |row: usize, step: &PatchMove| {
            let values = lanes.load(patch.values.line(start_of(row)));
            lanes.any(lanes.gains(self.offers(patch, row, step), values, 3.0 * self.slack))
        };
        !rows_in(changed).any(|tail_row| {
            self.stencil.moves.iter().any(|step| {
                let row = tail_row.wrapping_add_signed(step.row_step);
                self.stencil.home >> row & 1 == 1 && may_gain(row, step)
            })
        })
    }
}
