//! Finds the cells of the ring that gain from a block that has just been settled.

use super::{
    Lanes, MAX_ROWS, Patch, PatchOffset, RING_LANES, RowSet, SPARE_ROWS, Shape, Steps, Weights,
    rows_in, start_of,
};
use crate::grid::BLOCK;
use crate::support::lesser;

/// The gains are left in the ring of the patch. They serve only to wake the neighbours, each of
/// which takes those steps again when it is settled.
///
/// Each array has a set for the lanes below the block's own, for its own, and for those above.
pub(crate) struct Spill {
    /// The rows in which a cell of the ring gains.
    pub rows: [RowSet; 3],
    /// The block's rows from which they may have gained.
    givers: [RowSet; 3],
}

impl Spill {
    /// The rows that give to the neighbour at `offset`, as its own patch numbers them.
    #[inline]
    pub fn givers_for(&self, shape: Shape, offset: PatchOffset) -> RowSet {
        shape.rows_seen_from(self.givers[(offset[2] + 1) as usize], offset)
    }
}

/// One lane of every row, with spare rows at each end.
type Column = [f64; MAX_ROWS + 2 * SPARE_ROWS];

impl<L: Lanes, W: Weights> Steps<'_, L, W> {
    #[inline(always)]
    pub(super) fn spill(self, patch: &mut Patch, changed: RowSet) -> Spill {
        let mut spill = Spill { rows: [0; 3], givers: [0; 3] };
        for row in rows_in(changed) {
            let gained = self.take_fans(patch, row, self.stencil.outward(row));
            spill.rows[1] |= gained;
            spill.givers[1] |= RowSet::from(gained != 0) << row;
        }
        for (side, last_lane, outwards) in [(0, 0, -1), (2, BLOCK as isize - 1, 1)] {
            for depth in 1..=self.stencil.reach as isize {
                let [rows, givers] = self.spill_into_lane(patch, changed, last_lane + outwards * depth);
                spill.rows[side] |= rows;
                spill.givers[side] |= givers;
            }
        }
        spill
    }

    /// Takes the steps into one lane of the ring. Returns the rows that gain, and their givers.
    ///
    /// The cells of a lane are first copied side by side, so that the compiler can vectorise the steps.
    #[inline(always)]
    fn spill_into_lane(self, patch: &mut Patch, changed: RowSet, lane: isize) -> [RowSet; 2] {
        let index = |row: usize, lane: isize| start_of(row).wrapping_add_signed(lane);
        let count = self.stencil.shape.patch_rows().min(MAX_ROWS);
        let mut head_costs = [0.0; MAX_ROWS];
        for (row, cost) in head_costs[..count].iter_mut().enumerate() {
            *cost = patch.costs.get(index(row, lane));
        }
        let mut offers = [f64::INFINITY; MAX_ROWS];
        let mut row_steps = 0_u32;
        for tail_lane in (lane - self.stencil.reach as isize..=lane + self.stencil.reach as isize).filter(|&lane| (0..BLOCK as isize).contains(&lane)) {
            let mut tails: Column = [f64::INFINITY; _];
            let mut tail_costs: Column = [0.0; _];
            for row in rows_in(changed) {
                tails[SPARE_ROWS + row] = patch.values.get(index(row, tail_lane));
                tail_costs[SPARE_ROWS + row] = patch.costs.get(index(row, tail_lane));
            }
            for step in self.stencil.moves.iter().filter(|step| tail_lane + step.offset[2] == lane) {
                row_steps |= 1 << (16 + step.row_step);
                let first = SPARE_ROWS.wrapping_add_signed(-step.row_step);
                let (tails, tail_costs) = (&tails[first..][..count], &tail_costs[first..][..count]);
                let bit = 1 << RING_LANES.wrapping_add_signed(lane);
                let always = if patch.is_masked(step) { 0 } else { bit };
                let legal = &patch.legal[usize::from(step.direction)];
                for row in 0..count {
                    let offer = tails[row] + self.weights.between(tail_costs[row], head_costs[row], step.length);
                    let is_legal = (legal[row] | always) & bit != 0;
                    offers[row] = lesser(if is_legal { offer } else { f64::INFINITY }, offers[row]);
                }
            }
        }
        let mut gained: RowSet = 0;
        for row in (0..count).rev() {
            let old = patch.values.get(index(row, lane));
            gained = gained << 1 | RowSet::from(offers[row] < old - self.slack);
            patch.values.set(index(row, lane), lesser(offers[row], old));
        }
        let givers = crate::support::ones(0, row_steps.into()).fold(0, |givers, bit| givers | gained.rotate_right((bit as u32).wrapping_sub(16)));
        [gained, givers & changed]
    }
}
