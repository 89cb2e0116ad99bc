//! Lowers the values of one block, a row at a time.
//!
//! Invariant: a step into the block can improve on a value by more than the slack only if it leaves
//! a row that is waiting.

use super::{
    Fan, FanSet, Lanes, MAX_ROWS, Patch, PatchMove, RowSet, SPARE_ROWS, Steps, Weights, in_lane,
    rows_in, start_of,
};
use crate::grid::BLOCK;
use crate::support::{check_invariant, lesser, ones};

/// What has happened around a block since it was last settled.
#[derive(Clone, Copy, Default)]
pub(crate) struct PendingRows {
    /// The patch's rows in which a cell of the ring has gained, and may now improve a cell of the
    /// block.
    pub givers: RowSet,
    /// The block's rows in which the caller has written a value, such as a root's.
    pub written: RowSet,
    /// The plane and the row where the search most likely comes in. The first passes over the
    /// planes and the rows start there.
    pub entrance: [u8; 2],
}

pub(crate) struct Settled {
    /// The rows that have gained or were written.
    pub changed: RowSet,
    /// The total number of turns that the rows took.
    pub turns: usize,
}

/// Takes the bits of a set in passes, upwards and downwards in turn, until none is left. Bits may
/// be set meanwhile.
#[derive(Clone, Copy)]
struct Passes {
    /// The bits that are still ahead of the current pass.
    ahead: u32,
    is_ascending: bool,
}

impl Passes {
    /// The first pass starts at `first`, and goes the way that has more of the `count` bits ahead.
    #[inline(always)]
    fn from(first: usize, count: usize) -> Self {
        let is_ascending = 2 * first < count;
        Self {
            ahead: if is_ascending { u32::MAX << first } else { (2 << first) - 1 },
            is_ascending,
        }
    }

    /// The next bit to take from `set`, which must not be empty.
    #[inline(always)]
    fn next_in(&mut self, set: u32) -> usize {
        if set & self.ahead == 0 {
            self.ahead = u32::MAX;
            self.is_ascending ^= true;
        }
        let left = set & self.ahead;
        let bit = if self.is_ascending { left.trailing_zeros() } else { 31 - left.leading_zeros() };
        self.ahead = if self.is_ascending { !1 << bit } else { (1 << bit) - 1 };
        bit as usize
    }
}

impl<L: Lanes, W: Weights> Steps<'_, L, W> {
    #[inline(always)]
    pub(super) fn settle(self, patch: &mut Patch, pending: &PendingRows) -> Settled {
        let shape = self.stencil.shape;
        let mut waiting = pending.givers | pending.written;
        let mut settled = Settled { changed: pending.written, turns: 0 };
        patch.gained = [0; MAX_ROWS];
        let [plane, row] = pending.entrance.map(usize::from);
        let mut plane_passes =
            Passes::from(plane + shape.ring_planes, shape.planes + 2 * shape.ring_planes);
        let first_row_pass = Passes::from(row + shape.ring_rows, shape.rows_per_plane());
        while waiting != 0 {
            // The ring's rows go first, since they never wait again.
            let in_ring = waiting & !self.stencil.home;
            let (plane, due) = match in_ring {
                0 => (plane_passes.next_in(shape.planes_with(waiting)), self.stencil.home),
                _ => (in_ring.trailing_zeros() as usize / shape.rows_per_plane(), in_ring),
            };
            let first = plane * shape.rows_per_plane();
            let due = (due >> first) as u32 & ((1 << shape.rows_per_plane()) - 1);
            // A `u64` is quicker to work on than a `RowSet`. This window holds the rows in and
            // around one plane, and the plane's first row is bit number `SPARE_ROWS`.
            let to_window = (first as u32).wrapping_sub(SPARE_ROWS as u32);
            let was_waiting = waiting.rotate_right(to_window) as u64;
            let mut window = was_waiting;
            let mut changed = 0;
            let mut row_passes = first_row_pass;
            while let rows @ 1.. = (window >> SPARE_ROWS) as u32 & due {
                let row = row_passes.next_in(rows);
                settled.turns += 1;
                if in_ring == 0 {
                    changed |= u64::from(self.carry(patch, first + row)) << SPARE_ROWS << row;
                }
                let fans = self.stencil.inward[(first + row) % MAX_ROWS];
                let gained = u64::from(self.take_fans(patch, first + row, fans)) << row;
                window = window & !(1 << SPARE_ROWS << row) | gained;
                changed |= gained;
            }
            waiting ^= RowSet::from(was_waiting ^ window).rotate_left(to_window);
            settled.changed |= RowSet::from(changed).rotate_left(to_window);
        }
        check_invariant!(self.is_settled(patch, settled.changed));
        settled
    }

    /// Relaxes the moves of some fans out of `tail_row`, and returns a bit for each row that gains.
    /// The bits are relative: `tail_row` itself is bit number `SPARE_ROWS`.
    #[inline(always)]
    pub(super) fn take_fans(self, patch: &mut Patch, tail_row: usize, fans: FanSet) -> u32 {
        let lanes = self.lanes;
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
                let other =
                    lanes.replace(other, lanes.less(by_third, by_second), in_lane(third.direction));
                parents = lanes.select(lanes.less(least, by_first), other, parents);
            } else if !lanes.any(lanes.gains(least, old, self.slack)) {
                continue;
            }
            lanes.store(lanes.min(least, old), patch.values.line_mut(start_of(row)));
            patch.set_parents(lanes, row, lanes.less(least, old), parents);
            gained |= 1 << SPARE_ROWS.wrapping_add_signed(first.row_step);
        }
        gained
    }

    /// What one move offers to each cell of a row: the value of its tail plus its weight.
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
                let is_tight = lanes.at_most(
                    self.offers(patch, row, step),
                    lanes.min(values, lanes.splat(f64::MAX)),
                );
                // A parent that is no nearer than its child could close a cycle.
                let tails = lanes.load(patch.values.line(step.tail_of(start_of(row))));
                let ties = lanes.and(is_tight, lanes.less(tails, values));
                patch.set_parents(lanes, row, ties, lanes.splat(in_lane(step.direction)));
            }
        }
    }

    /// Relaxes the steps along a row in both directions, one cell at a time. Returns whether any
    /// cell gains.
    #[inline(always)]
    fn carry(self, patch: &mut Patch, row: usize) -> bool {
        let lanes = self.lanes;
        let head = start_of(row);
        let old = lanes.load(patch.values.line(head));
        let mut weights = [[f64::INFINITY; BLOCK]; 2];
        let mut directions = [0; 2];
        let mut least = old;
        for way in 0..2 {
            if let Some(step) = &self.stencil.along_row[way] {
                let line = self.weights_into(patch, row, step);
                least = lanes
                    .min(least, lanes.add(lanes.load(patch.values.line(step.tail_of(head))), line));
                lanes.store(line, &mut weights[way]);
                directions[way] = step.direction;
            }
        }
        if !lanes.any(lanes.gains(least, old, self.slack)) {
            return false;
        }
        // A shortest way along a row never turns back, so the two chains are independent, and the
        // processor overlaps them.
        let values = patch.values.line(head);
        let mut carried = [[0.0; BLOCK]; 2];
        let mut up = patch.values.get(head - 1);
        let mut down = patch.values.get(head + BLOCK);
        for (low, high) in (0..BLOCK).zip((0..BLOCK).rev()) {
            up = lesser(up + weights[0][low], values[low]);
            down = lesser(down + weights[1][high], values[high]);
            (carried[0][low], carried[1][high]) = (up, down);
        }
        let [up, down] = [lanes.load(&carried[0]), lanes.load(&carried[1])];
        let new = lanes.min(up, down);
        let parents = lanes.replace(
            lanes.splat(in_lane(directions[0])),
            lanes.less(down, up),
            in_lane(directions[1]),
        );
        lanes.store(new, patch.values.line_mut(head));
        patch.set_parents(lanes, row, lanes.less(new, old), parents);
        true
    }

    /// Checks the invariant for the steps from the rows that have changed. A value may have missed
    /// a few gains that were each within the slack.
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
