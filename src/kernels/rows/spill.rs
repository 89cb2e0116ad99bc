//! Finds the cells of the ring that gain from a block that has just been settled.

use super::{
    Lanes, MAX_ROWS, Patch, PatchOffset, RING_LANES, RowSet, SPARE_ROWS, Shape, Stencil, Steps, Weights,
    rows_in, start_of,
};
use crate::grid::BLOCK;
use crate::support::{lesser, ones};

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

/// Copies of some lanes of a patch. With their cells side by side, the compiler can vectorise the
/// steps between them.
pub(crate) struct Columns {
    tails: Column,
    tail_costs: Column,
    head_costs: [f64; MAX_ROWS],
    offers: [f64; MAX_ROWS],
}

impl Columns {
    pub(super) const BLANK: Self = Self {
        tails: [f64::INFINITY; _],
        tail_costs: [0.0; _],
        head_costs: [0.0; _],
        offers: [0.0; _],
    };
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
                let [rows, givers] = self.spill_into_lane(patch, changed, last_lane + outwards * depth);
                spill.rows[side] |= rows;
                spill.givers[side] |= givers & changed;
            }
        }
        spill
    }

    /// Takes the steps from the `changed` rows into one lane of the ring. Returns the rows that gain, and the
    /// rows from which they may have gained.
    #[inline(always)]
    fn spill_into_lane(self, patch: &mut Patch, changed: RowSet, lane: isize) -> [RowSet; 2] {
        let Stencil { shape, moves, reach, .. } = self.stencil;
        let index = |row: usize, lane: isize| start_of(row).wrapping_add_signed(lane);
        let count = shape.patch_rows().min(MAX_ROWS);
        let columns = &mut patch.columns;
        for row in 0..count {
            columns.head_costs[row] = patch.costs.get(index(row, lane));
            columns.offers[row] = f64::INFINITY;
        }
        // A bit for each difference of rows that a move has, in which 0 is bit number `SPARE_ROWS`.
        let mut row_steps = 0;
        for tail_lane in (lane - *reach as isize).max(0)..(lane + *reach as isize + 1).min(BLOCK as isize) {
            let columns = &mut patch.columns;
            columns.tails[SPARE_ROWS..][..count + SPARE_ROWS].fill(f64::INFINITY);
            for (word, rows) in [changed as u64, (changed >> 64) as u64].into_iter().enumerate() {
                for row in ones(word, rows) {
                    columns.tails[SPARE_ROWS + row] = patch.values.get(index(row, tail_lane));
                    columns.tail_costs[SPARE_ROWS + row] = patch.costs.get(index(row, tail_lane));
                }
            }
            for step in moves.iter().filter(|step| tail_lane + step.offset[2] == lane) {
                row_steps |= 1 << SPARE_ROWS.wrapping_add_signed(step.row_step);
                let first = SPARE_ROWS.wrapping_add_signed(-step.row_step).min(2 * SPARE_ROWS);
                let bit = 1 << RING_LANES.wrapping_add_signed(lane);
                let always = if patch.is_masked(step) { 0 } else { bit };
                let direction = usize::from(step.direction);
                for row in 0..count {
                    let costs = [patch.columns.tail_costs[first + row], patch.columns.head_costs[row]];
                    let weight = self.weights.one(patch, index(row, lane), step, costs);
                    let is_legal = (patch.legal[direction][row] | always) & bit != 0;
                    let offer = if is_legal { patch.columns.tails[first + row] + weight } else { f64::INFINITY };
                    patch.columns.offers[row] = lesser(offer, patch.columns.offers[row]);
                }
            }
        }
        let mut gained: RowSet = 0;
        for row in (0..count).rev() {
            let [offer, old] = [patch.columns.offers[row], patch.values.get(index(row, lane))];
            gained = gained << 1 | RowSet::from(offer < old - self.slack);
            patch.values.set(index(row, lane), lesser(offer, old));
        }
        let back = |bit: usize| gained.rotate_right(bit.wrapping_sub(SPARE_ROWS) as u32);
        [gained, ones(0, row_steps).map(back).fold(0, |givers, rows| givers | rows)]
    }
}
