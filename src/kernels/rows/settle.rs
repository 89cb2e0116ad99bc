//! Lowers the values of one block, a row at a time.
//!
//! Invariant: a step can improve on a value by more than the slack only if it enters a row whose bit is set.

use super::{Lanes, Patch, Pull, Steps, Weights, start_of};
use crate::grid::BLOCK;
use crate::support::{check_invariant, lesser, ones};

/// The most planes that a block has.
pub(crate) const MAX_PLANES: usize = 16;

/// By plane, a bit for each of some rows of a block.
pub(crate) type RowSet = [u16; MAX_PLANES];

/// What has happened to a block since it was last settled.
#[derive(Clone, Copy, Default)]
pub(crate) struct PendingRows {
    /// The rows that may gain from another block.
    pub may_gain: RowSet,
    /// The rows in which a value has been written from outside, such as a root's.
    pub written: RowSet,
    /// The plane and the row where the search most likely comes in. The passes spread from there.
    pub entrance: [u8; 2],
}

impl PendingRows {
    /// Notes that some more rows may gain from another block.
    #[inline]
    pub fn add(&mut self, rows: &RowSet) {
        self.may_gain.iter_mut().zip(rows).for_each(|(known, rows)| *known |= rows);
    }
}

pub(crate) struct Settled {
    /// The rows that have gained or were written.
    pub changed: RowSet,
    /// How many times a row pulled.
    pub pulls: usize,
}

/// Takes the bits of a set in passes, upwards and downwards in turn, until none is left. Bits may be set meanwhile.
struct Passes {
    /// The bits that the current pass has yet to come to.
    ahead: u32,
    is_ascending: bool,
}

impl Passes {
    /// The first pass starts at `first`, and goes the way that has more of the `count` bits ahead of it.
    #[inline(always)]
    fn from(first: u8, count: usize) -> Self {
        let is_ascending = 2 * usize::from(first) < count;
        Self {
            ahead: if is_ascending { u32::MAX << first } else { (2 << first) - 1 },
            is_ascending,
        }
    }

    #[inline(always)]
    fn take(&mut self, set: &mut u32) -> Option<usize> {
        if *set & self.ahead == 0 {
            if *set == 0 {
                return None;
            }
            self.ahead = u32::MAX;
            self.is_ascending ^= true;
        }
        let left = *set & self.ahead;
        let bit = if self.is_ascending { left.trailing_zeros() } else { 31 - left.leading_zeros() };
        self.ahead = if self.is_ascending { !1 << bit } else { (1 << bit) - 1 };
        *set ^= 1 << bit;
        Some(bit as usize)
    }
}

impl<L: Lanes, W: Weights> Steps<'_, L, W> {
    #[inline(always)]
    pub(super) fn settle(self, patch: &mut Patch, pending: &PendingRows, slack: f64) -> Settled {
        let shape = self.stencil.shape;
        let all_rows = (1 << shape.rows) - 1;
        let pulling_from = |row: usize, nth_plane: usize| {
            self.stencil.pulling_rows[nth_plane] << row >> 2 & all_rows
        };
        // It has a spare plane at each end, for the bits that fall outside the block.
        let mut may_gain = [0; MAX_PLANES + 2];
        for plane in 0..shape.planes {
            may_gain[plane + 1] |=
                u32::from(pending.may_gain[plane] | pending.written[plane]) & all_rows;
            for row in ones(0, pending.written[plane].into()) {
                (0..3).for_each(|nth| may_gain[plane + nth] |= pulling_from(row, nth));
            }
        }
        let mut planes = (0..shape.planes)
            .fold(0, |planes, plane| planes | u32::from(may_gain[plane + 1] != 0) << plane);

        let mut settled = Settled { changed: pending.written, pulls: 0 };
        let mut plane_passes = Passes::from(pending.entrance[0], shape.planes);
        while let Some(plane) = plane_passes.take(&mut planes) {
            let plane = plane % MAX_PLANES;
            let first_row = shape.row_number(plane, 0);
            let mut rows = std::mem::take(&mut may_gain[plane + 1]);
            let mut changed = 0_u32;
            let mut row_passes = Passes::from(pending.entrance[1], shape.rows);
            while let Some(row) = row_passes.take(&mut rows) {
                settled.pulls += 1;
                if self.lower_row(patch, first_row + row, slack) {
                    changed |= 1 << row;
                    rows |= pulling_from(row, 1);
                }
            }
            settled.changed[plane] |= changed as u16;
            if shape.planes > 1 && changed != 0 {
                for row in ones(0, changed.into()) {
                    may_gain[plane] |= pulling_from(row, 0);
                    may_gain[plane + 2] |= pulling_from(row, 2);
                }
                planes |= 0b101 << plane >> 1 & ((1 << shape.planes) - 1);
            }
        }
        check_invariant!(self.is_settled(patch, &settled.changed, slack));
        settled
    }

    /// Returns whether any cell of the row has gained.
    #[inline(always)]
    fn lower_row(self, patch: &mut Patch, row: usize, slack: f64) -> bool {
        let lanes = self.lanes;
        let head = start_of(row);
        let old = lanes.load(patch.values.line(head));
        let offers = self.least_offers(patch, row);
        if !lanes.any(lanes.gains(offers, old, slack)) {
            return false;
        }
        let new = lanes.min(offers, old);
        lanes.store(new, patch.values.line_mut(head));
        if let Some(pull) = &self.stencil.along_row[0] {
            self.carry::<true>(patch, row, pull, new, slack);
        }
        if let Some(pull) = &self.stencil.along_row[1] {
            self.carry::<false>(patch, row, pull, new, slack);
        }
        true
    }

    /// For each cell of a row, the least of a neighbour's value plus the step from it.
    #[inline(always)]
    fn least_offers(self, patch: &Patch, row: usize) -> L::Line {
        let lanes = self.lanes;
        let head = start_of(row);
        let mut least = lanes.splat(f64::INFINITY);
        for group in &self.stencil.groups {
            let pulls = &self.stencil.pulls[group.clone()];
            let is_masked = patch.is_masked(&pulls[0]);
            // Where all the moves of a group weigh the same, that weight is added only once.
            let mut of_group = if W::IGNORES_TAIL { lanes.splat(f64::INFINITY) } else { least };
            for pull in pulls {
                let mut offers = lanes.load(patch.values.line(pull.tail_of(head)));
                if !W::IGNORES_TAIL {
                    offers = lanes.add(offers, self.weights.line(lanes, patch, head, pull));
                }
                if is_masked {
                    offers = lanes.add(offers, patch.bans(lanes, row, pull));
                }
                of_group = lanes.min(of_group, offers);
            }
            least = match W::IGNORES_TAIL {
                true => lanes.min(
                    least,
                    lanes.add(of_group, self.weights.line(lanes, patch, head, &pulls[0])),
                ),
                false => of_group,
            };
        }
        least
    }

    /// Carries the row's `new` values along it, one cell at a time, from the first cell that can improve on the next.
    #[inline(always)]
    fn carry<const IS_ASCENDING: bool>(
        self,
        patch: &mut Patch,
        row: usize,
        pull: &Pull,
        new: L::Line,
        slack: f64,
    ) {
        let lanes = self.lanes;
        let weights = self.weights_into(patch, row, pull);
        let tails = if IS_ASCENDING { lanes.shift_higher(new) } else { lanes.shift_lower(new) };
        let gains = lanes.gains(lanes.add(tails, weights), new, slack);
        if !lanes.any(gains) {
            return;
        }
        let gains = lanes.bits(gains);
        let mut by_lane = [0.0; BLOCK];
        lanes.store(weights, &mut by_lane);
        let values = patch.values.line_mut(start_of(row));
        let lane = |nth: usize| (if IS_ASCENDING { nth } else { BLOCK - 1 - nth }) % BLOCK;
        let mut nth =
            if IS_ASCENDING { gains.trailing_zeros() } else { gains.leading_zeros() } as usize;
        let mut value = values[lane(nth - 1)];
        while nth < BLOCK {
            value = lesser(value + by_lane[lane(nth)], values[lane(nth)]);
            values[lane(nth)] = value;
            nth += 1;
        }
    }

    /// The invariant, for the rows that have changed. A value may have missed a few gains that were each within the slack.
    fn is_settled(self, patch: &Patch, changed: &RowSet, slack: f64) -> bool {
        let shape = self.stencil.shape;
        let mut rows = (0..shape.planes).flat_map(|plane| {
            ones(0, changed[plane].into()).map(move |row| shape.row_number(plane, row))
        });
        rows.all(|row| {
            let values = self.lanes.load(patch.values.line(start_of(row)));
            !self.lanes.any(self.lanes.gains(self.least_offers(patch, row), values, 3.0 * slack))
        })
    }
}
