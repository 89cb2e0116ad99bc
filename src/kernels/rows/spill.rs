//! Finds the cells of the ring that gain from a block that has just been settled.

use super::{
    Lanes, MAX_ROWS, Patch, PatchOffset, RING_LANES, RowSet, SPARE_ROWS, Shape, Stencil, Steps,
    Weights, rows_in, start_of,
};
use crate::grid::BLOCK;
use crate::support::ones;

/// Which cells of the ring gain. Their new values are left in the ring's rows, or for the ring's
/// lanes in the patch's [`Columns`]. Those values serve only as keys for waking the neighbours.
/// Each neighbour relaxes the same steps again when it is settled.
///
/// Each array has three sets: for gains in the lanes below 0, in lanes 0 to 15, and above 15.
pub(crate) struct Spill {
    /// The rows in which a cell of the ring gains.
    pub rows: [RowSet; 3],
    /// The block's rows from which those gains may have come.
    givers: [RowSet; 3],
}

impl Spill {
    /// The rows from which the neighbour at `offset` may gain, numbered for the neighbour's patch.
    #[inline]
    pub fn givers_for(&self, shape: Shape, offset: PatchOffset) -> RowSet {
        shape.rows_seen_from(self.givers[(offset[2] + 1) as usize], offset)
    }
}

/// One lane of every row of a patch, with spare rows at each end.
type Column = [f64; MAX_ROWS + 2 * SPARE_ROWS];

/// Copies of some lanes of a patch. With their cells side by side, the steps between them can be
/// taken 16 at a time.
pub(crate) struct Columns {
    tails: Column,
    tail_costs: Column,
    heads: Column,
    head_costs: Column,
    /// For each lane of the ring, from the lowest, the least offer to each of its cells.
    offers: [Column; 2 * RING_LANES],
}

impl Columns {
    pub(super) const BLANK: Self = Self {
        tails: [f64::INFINITY; _],
        tail_costs: [0.0; _],
        heads: [0.0; _],
        head_costs: [0.0; _],
        offers: [[0.0; _]; _],
    };

    /// The least offers to the cells in one lane of the ring, from the row `first` on.
    #[inline(always)]
    pub fn offers(&self, lane: isize, first: usize) -> &[f64; BLOCK] {
        line_of(&self.offers[ring_number(lane)], first)
    }
}

/// The lanes -2, -1, 16 and 17 are numbered from 0 to 3.
#[inline(always)]
fn ring_number(lane: isize) -> usize {
    RING_LANES.wrapping_add_signed(lane) % (2 * RING_LANES)
}

#[inline(always)]
fn line_of(column: &Column, first: usize) -> &[f64; BLOCK] {
    column[first..].first_chunk().expect("spare rows follow")
}

impl<L: Lanes, W: Weights> Steps<'_, L, W> {
    #[inline(always)]
    pub(super) fn spill(self, patch: &mut Patch, changed: RowSet) -> Spill {
        let mut spill = Spill { rows: [0; 3], givers: [0; 3] };
        for row in rows_in(changed & self.stencil.outermost) {
            let gained = self.take_fans(patch, row, self.stencil.outward(row));
            spill.rows[1] |= RowSet::from(gained).rotate_left(row.wrapping_sub(SPARE_ROWS) as u32);
            spill.givers[1] |= RowSet::from(gained != 0) << row;
        }
        for (side, last_lane, outwards) in [(0, 0, -1), (2, BLOCK as isize - 1, 1)] {
            for depth in 1..self.stencil.reach as isize + 1 {
                let [rows, givers] =
                    self.spill_into_lane(patch, changed, last_lane + outwards * depth);
                spill.rows[side] |= rows;
                spill.givers[side] |= givers & changed;
            }
        }
        spill
    }

    /// Takes the steps from the `changed` rows into one lane of the ring. Returns the rows that
    /// gain, and the rows from which they may have gained.
    #[inline(always)]
    fn spill_into_lane(self, patch: &mut Patch, changed: RowSet, lane: isize) -> [RowSet; 2] {
        let Stencil { shape, moves, reach, .. } = self.stencil;
        let index = |row: usize, lane: isize| start_of(row).wrapping_add_signed(lane);
        let count = shape.patch_rows().min(MAX_ROWS);
        let lanes = self.lanes;
        let columns = &mut patch.columns;
        columns.offers[ring_number(lane)][..count.next_multiple_of(BLOCK)].fill(f64::INFINITY);
        for row in 0..count {
            columns.heads[row] = patch.values.get(index(row, lane));
            columns.head_costs[row] = patch.costs.get(index(row, lane));
        }
        // A bit for the `row_step` of each move into the lane. A `row_step` of 0 is bit number
        // `SPARE_ROWS`.
        let mut row_steps = 0;
        for tail_lane in
            (lane - *reach as isize).max(0)..(lane + *reach as isize + 1).min(BLOCK as isize)
        {
            let columns = &mut patch.columns;
            let in_use = SPARE_ROWS..count.next_multiple_of(BLOCK) + 2 * SPARE_ROWS;
            columns.tails[in_use.clone()].fill(f64::INFINITY);
            // A NaN that an earlier search left here would spread, on processors whose `min` keeps
            // it.
            columns.tail_costs[in_use].fill(0.0);
            for (word, rows) in [changed as u64, (changed >> 64) as u64].into_iter().enumerate() {
                for row in ones(word, rows) {
                    columns.tails[SPARE_ROWS + row] = patch.values.get(index(row, tail_lane));
                    columns.tail_costs[SPARE_ROWS + row] = patch.costs.get(index(row, tail_lane));
                }
            }
            for step in moves.iter().filter(|step| tail_lane + step.offset[2] == lane) {
                let tail_row = SPARE_ROWS.wrapping_add_signed(-step.row_step);
                row_steps |= 1 << SPARE_ROWS.wrapping_add_signed(step.row_step);
                for first in (0..count).step_by(BLOCK) {
                    let columns = &patch.columns;
                    let costs = [
                        line_of(&columns.tail_costs, first + tail_row),
                        line_of(&columns.head_costs, first),
                    ];
                    let mut weights =
                        self.weights.down_lane(lanes, patch, index(first, lane), step, costs);
                    if patch.is_masked(step) {
                        weights =
                            lanes.add(weights, patch.bans_down_lane(lanes, first, lane, step));
                    }
                    let offers =
                        lanes.add(lanes.load(line_of(&columns.tails, first + tail_row)), weights);
                    let least = patch.columns.offers[ring_number(lane)][first..]
                        .first_chunk_mut()
                        .expect("spare rows follow");
                    lanes.store(lanes.min(offers, lanes.load(least)), least);
                }
            }
        }
        let mut gained: RowSet = 0;
        for first in (0..count).step_by(BLOCK) {
            let [offers, old] =
                [patch.columns.offers(lane, first), line_of(&patch.columns.heads, first)];
            gained |= RowSet::from(lanes.bits(lanes.gains(
                lanes.load(offers),
                lanes.load(old),
                self.slack,
            ))) << first;
        }
        let back = |bit: usize| gained.rotate_right(bit.wrapping_sub(SPARE_ROWS) as u32);
        [gained, ones(0, row_steps).map(back).fold(0, |givers, rows| givers | rows)]
    }
}
