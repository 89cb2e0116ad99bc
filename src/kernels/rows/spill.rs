//! Finds the rows of the neighbouring blocks that may gain from a block that has just been settled.

use super::{Lanes, Patch, Pull, RING_LANES, RowSet, Steps, Weights, start_of};
use crate::grid::BLOCK;
use crate::support::{Scratch, ones, push_if};

/// Some cells of one of the block's rows, from which a step may improve on a value in a neighbouring block.
#[derive(Clone, Copy)]
pub(crate) struct Giver {
    pub plane: u8,
    pub row: u8,
    /// A bit for each of the cells.
    pub lanes: u16,
    /// The neighbour's number.
    pub neighbor: u8,
}

/// A block and its neighbours are numbered from 0 to 26, in reading order.
#[derive(Default)]
pub(crate) struct Spill {
    pub givers: Vec<Giver>,
    /// By neighbour, its rows that may gain.
    pub rows: [RowSet; 27],
    /// A bit for each neighbour that has any such row.
    pub neighbors: u32,
}

impl Spill {
    /// How many blocks a neighbour lies from the block, along planes, rows and lanes.
    #[inline]
    pub fn offset_of(neighbor: usize) -> [isize; 3] {
        [neighbor / 9, neighbor / 3 % 3, neighbor % 3].map(|side| side as isize - 1)
    }
}

/// Where a move from one of the block's rows leads.
struct Landing {
    /// The number of the block that has the row, or of the block itself.
    neighbor: usize,
    plane: usize,
    row: usize,
}

/// The number of the block itself.
const HOME: usize = 13;

impl<L: Lanes, W: Weights> Steps<'_, L, W> {
    #[inline(always)]
    pub(super) fn spill(self, patch: &Patch, changed: &RowSet, slack: f64, spill: &mut Spill) {
        spill.wipe();
        let shape = self.stencil.shape;
        let reach = self.stencil.reach;
        for plane in 0..shape.planes {
            let is_outer_plane = shape.ring_planes > 0 && (plane == 0 || plane + 1 == shape.planes);
            for row in ones(0, changed[plane].into()) {
                if is_outer_plane || row < reach || row + reach >= shape.rows {
                    self.spill_from_outer_row(patch, plane, row, slack, spill);
                } else {
                    self.spill_from_ends(patch, plane, row, slack, spill);
                }
            }
        }
    }

    /// For a row whose steps leave the block only from the cells at its two ends.
    #[inline(always)]
    fn spill_from_ends(
        self,
        patch: &Patch,
        plane: usize,
        row: usize,
        slack: f64,
        spill: &mut Spill,
    ) {
        let number = self.stencil.shape.row_number(plane, row);
        for (side, neighbor) in [HOME + 1, HOME - 1].into_iter().enumerate() {
            let mut givers = 0;
            for pull in &self.stencil.across_lanes[side] {
                let head_row = number.wrapping_add_signed(pull.row_step);
                let legal =
                    if patch.is_masked(pull) { patch.legal_into(head_row, pull) } else { u32::MAX };
                let mut gives = 0_u16;
                for nth in 0..pull.offset[2].unsigned_abs() {
                    let lane = if side == 0 { BLOCK - 1 - nth } else { nth };
                    let tail = start_of(number) + lane;
                    let head = tail.wrapping_add_signed(pull.step);
                    let weight = self.weights.least(
                        patch.costs.get(tail),
                        patch.costs.get(head),
                        pull.length,
                    );
                    let is_legal =
                        legal >> (lane + RING_LANES).wrapping_add_signed(pull.offset[2]) & 1 == 1;
                    gives |= u16::from(
                        is_legal
                            & (patch.values.get(tail) + weight < patch.values.get(head) - slack),
                    ) << lane;
                }
                let head_plane = plane.wrapping_add_signed(pull.offset[0]) % super::MAX_PLANES;
                spill.rows[neighbor][head_plane] |=
                    u16::from(gives != 0) << row.wrapping_add_signed(pull.offset[1]);
                givers |= gives;
            }
            spill.add(plane, row, givers, neighbor);
        }
    }

    /// For a row that has other blocks' rows beside it.
    #[inline(always)]
    fn spill_from_outer_row(
        self,
        patch: &Patch,
        plane: usize,
        row: usize,
        slack: f64,
        spill: &mut Spill,
    ) {
        let lanes = self.lanes;
        let number = self.stencil.shape.row_number(plane, row);
        let tail = start_of(number);
        let values = lanes.load(patch.values.line(tail));
        // By neighbour, the cells of this row that give to it.
        let mut givers = [0_u16; 27];
        let mut neighbors = 0_u32;
        for pull in &self.stencil.pulls {
            let landing = self.landing(plane, row, pull);
            let shift = pull.offset[2];
            if landing.neighbor == HOME && shift == 0 {
                continue;
            }
            let head = tail.wrapping_add_signed(pull.step);
            let offers = lanes.add(values, self.weights.least_line(lanes, patch, head, pull));
            let mut gives =
                lanes.bits(lanes.gains(offers, lanes.load(patch.values.line(head)), slack));
            if patch.is_masked(pull) {
                let legal = patch.legal_into(number.wrapping_add_signed(pull.row_step), pull);
                gives &= (legal >> RING_LANES.wrapping_add_signed(shift)) as u16;
            }
            let staying = if shift < 0 { u16::MAX << -shift } else { u16::MAX >> shift };
            let beyond = landing.neighbor.wrapping_add_signed(shift.signum());
            for (neighbor, gives) in
                [(landing.neighbor, gives & staying), (beyond, gives & !staying)]
            {
                spill.rows[neighbor][landing.plane % super::MAX_PLANES] |=
                    u16::from(gives != 0) << landing.row;
                givers[neighbor] |= gives;
                neighbors |= u32::from(gives != 0) << neighbor;
            }
        }
        for neighbor in ones(0, (neighbors & !(1 << HOME)).into()) {
            spill.add(plane, row, givers[neighbor], neighbor);
        }
    }

    #[inline(always)]
    fn landing(self, plane: usize, row: usize, pull: &Pull) -> Landing {
        let shape = self.stencil.shape;
        // The counts are powers of two. The result is 0, 1 or 2 for the side, and the position in that block.
        let along = |at: usize, by: isize, count: usize| {
            let to = (at + count).wrapping_add_signed(by);
            (to >> count.trailing_zeros(), to & (count - 1))
        };
        let (plane_side, plane) = along(plane, pull.offset[0], shape.planes);
        let (row_side, row) = along(row, pull.offset[1], shape.rows);
        Landing { neighbor: 9 * plane_side + 3 * row_side + 1, plane, row }
    }
}

impl Spill {
    #[inline(always)]
    fn add(&mut self, plane: usize, row: usize, lanes: u16, neighbor: usize) {
        let giver = Giver { plane: plane as u8, row: row as u8, lanes, neighbor: neighbor as u8 };
        push_if(&mut self.givers, giver, lanes != 0);
        self.neighbors |= u32::from(lanes != 0) << neighbor;
    }
}

impl Scratch for Spill {
    #[inline]
    fn wipe(&mut self) {
        self.givers.clear();
        for neighbor in ones(0, std::mem::take(&mut self.neighbors).into()) {
            self.rows[neighbor] = RowSet::default();
        }
    }

    fn heap_bytes(&self) -> usize {
        self.givers.heap_bytes()
    }
}
