//! What a settled block offers to its neighbours.

use super::CostKernel;
use super::scan::{Changes, offers};
use super::weights::Weights;
use crate::grid::{BLOCK, Square};
use crate::kernels::blocks::scheduler::TouchedBlocks;
use crate::kernels::blocks::sides::{border_line, crosses_rows, diagonal_exit};
use crate::kernels::rows::lanes::{Costs, Lanes, with_lanes};
use crate::moves::{EAST, KING, NORTH, SOUTH, WEST, opposite};
use crate::search::BorderHeuristic;

/// The distances that the most recently settled block offers to the cells around it. A side or
/// corner that has not changed makes no offers, since they would repeat its earlier ones.
#[repr(C, align(64))]
pub(crate) struct Outflow {
    /// By side, the offers to the line beyond it. A side's offers are stale unless its `has_side`
    /// is true.
    sides: [Costs; 4],
    has_side: [bool; 4],
    /// In the order of the diagonals, the offer to the cell diagonally beyond the block, or
    /// infinity.
    pub diagonals: [f64; 4],
}

impl Outflow {
    pub const NONE: Self = Self {
        sides: [[f64::INFINITY; BLOCK]; 4],
        has_side: [false; 4],
        diagonals: [f64::INFINITY; 4],
    };

    /// Works out the offers of a block that has just been settled.
    #[inline(always)]
    pub fn set<L: Lanes>(
        &mut self,
        lanes: L,
        weights: impl Weights,
        costs: &Square<f64>,
        changed: Changes,
    ) {
        // One call for each side, so that each is compiled with its side as a constant.
        self.set_side(lanes, weights, costs, NORTH, changed.rows);
        self.set_side(lanes, weights, costs, SOUTH, changed.rows);
        self.set_side(lanes, weights, costs, WEST, changed.cols);
        self.set_side(lanes, weights, costs, EAST, changed.cols);
        self.diagonals = [f64::INFINITY; 4];
        if weights.has_diagonals() {
            for heading in 4..8 {
                let cell = diagonal_exit(heading);
                if changed.rows >> cell.row & changed.cols >> cell.col & 1 == 1 {
                    self.diagonals[heading - 4] =
                        costs[cell.row][cell.col] + weights.out_diagonally(heading);
                }
            }
        }
    }

    #[inline(always)]
    fn set_side<L: Lanes>(
        &mut self,
        lanes: L,
        weights: impl Weights,
        costs: &Square<f64>,
        side: usize,
        changed_lines: u16,
    ) {
        let line = border_line(side);
        self.has_side[side] = changed_lines >> line & 1 == 1;
        if self.has_side[side] {
            lanes.specialise(
                #[inline(always)]
                || {
                    let border = lanes.load(&read_line(costs, side, line));
                    let offers =
                        offers(lanes, weights, border, side, line, weights.has_diagonals());
                    lanes.store(offers, &mut self.sides[side]);
                },
            );
        }
    }

    /// Makes the offers beyond each side of the block in `slot`. Returns the slots of the blocks
    /// that gain.
    pub fn offer_sides(
        &self,
        blocks: &mut TouchedBlocks<CostKernel>,
        slot: usize,
        slack: f64,
        heuristic: &dyn BorderHeuristic,
    ) -> [Option<usize>; 4] {
        let mut woken = [None; 4];
        with_lanes!(lanes => for (side, woken) in woken.iter_mut().enumerate() {
            if self.has_side[side] {
                *woken = self.offer_side(lanes, blocks, slot, side, slack, heuristic);
            }
        });
        woken
    }

    /// Lowers the costs in the line beyond one side, and wakes that block. Returns its slot if it
    /// gains.
    #[inline(always)]
    fn offer_side<L: Lanes>(
        &self,
        lanes: L,
        blocks: &mut TouchedBlocks<CostKernel>,
        slot: usize,
        side: usize,
        slack: f64,
        heuristic: &dyn BorderHeuristic,
    ) -> Option<usize> {
        let offers = lanes.load(&self.sides[side]);
        // This test also keeps `beyond` on the grid, since every offer across the grid's border is
        // infinite.
        if !lanes.any(lanes.less(offers, lanes.splat(blocks.cutoff))) {
            return None;
        }
        let (neighbor, first) = blocks.beyond(slot, side);
        let (block, pending) = blocks.get_mut(neighbor);
        let line = border_line(opposite(side));
        let mut costs = read_line(&block.costs, side, line);
        let known = lanes.load(&costs);
        let gains = lanes.bits(lanes.gains(offers, known, slack));
        if gains == 0 {
            return None;
        }
        lanes.store(lanes.min(offers, known), &mut costs);
        let along = if crosses_rows(side) {
            block.costs[line] = costs;
            pending.gained.rows |= 1 << line;
            pending.gained.cols |= gains;
            KING[EAST]
        } else {
            (0..BLOCK).for_each(|row| block.costs[row][line] = costs[row]);
            pending.gained.rows |= gains;
            pending.gained.cols |= 1 << line;
            KING[SOUTH]
        };
        blocks.wake(neighbor, heuristic.least_key(first, along, &costs, gains));
        Some(neighbor)
    }
}

/// The row numbered `line` for north and south, and that column for west and east.
#[inline(always)]
fn read_line(rows: &Square<f64>, side: usize, line: usize) -> Costs {
    if crosses_rows(side) { rows[line] } else { std::array::from_fn(|row| rows[row][line]) }
}
