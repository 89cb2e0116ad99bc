//! A *window* holds the cost from each cell of a small square to one *waypoint*. That is all that
//! PIBT needs to know of a member's way.
//!
//! A window depends only on the member's guide, its layers and the map. So it is a cache, which can
//! be dropped and filled again without changing any move.

use super::frame::{Frame, STRIDE};
use crate::fleet::StepTable;
use crate::fleet::roadmap::{Access, Roadmap, directions};
use crate::fleet::tuning::BARRIER_COST;
use crate::moves::KING;

/// The cost of a step and then of what is left. The rest grows by a tiny share as well, so costs
/// fall strictly towards the waypoint even where a step's cost is too small to show in the sum.
#[inline(always)]
pub(in crate::fleet) fn cost_via(step: f32, rest: f32) -> f32 {
    rest * (1.0 + 2.0 * f32::EPSILON) + step
}

#[derive(Clone)]
pub(in crate::fleet) struct Window {
    pub frame: Frame,
    /// Indexed by [`Frame::index`].
    pub(super) costs: Box<[f32; STRIDE * STRIDE]>,
}

impl Window {
    /// The cost from a cell to the waypoint, or infinity if there is no way inside the square.
    #[inline]
    pub fn cost_left(&self, roadmap: &Roadmap, cell: u32) -> f32 {
        match self.frame.index(roadmap.pos(cell)) {
            Some(index) => self.costs[index],
            None if cell == self.frame.waypoint => 0.0,
            None => f32::INFINITY,
        }
    }

    /// A whole number that sorts as [`cost_left`](Self::cost_left) does, with the same values as a
    /// [`StepTable`] for the waypoint and for a cell that has no way there.
    #[inline(never)]
    pub fn order_of(&self, roadmap: &Roadmap, cell: u32) -> u32 {
        match self.cost_left(roadmap, cell) {
            f32::INFINITY => StepTable::UNREACHED,
            cost => cost.to_bits(),
        }
    }

    /// The costs left from `cell`, and from the adjacent cell in each direction. They are all
    /// infinite if `cell` is outside the square.
    #[inline(always)]
    pub fn costs_around(&self, roadmap: &Roadmap, cell: u32) -> (f32, [f32; 8]) {
        let mut around = [f32::INFINITY; 8];
        let Some(index) = self.frame.index(roadmap.pos(cell)) else {
            return (f32::INFINITY, around);
        };
        let square = &self.costs[index - STRIDE - 1..][..2 * STRIDE + 3];
        for (cost, (down, right)) in around.iter_mut().zip(KING) {
            *cost = square[(1 + down) as usize * STRIDE + (1 + right) as usize];
        }
        (square[STRIDE + 1], around)
    }

    /// Reads the memory that holds the costs around a cell, and returns a number that depends on
    /// it.
    #[inline(always)]
    pub fn touch(&self, roadmap: &Roadmap, cell: u32) -> u32 {
        let Some(index) = self.frame.index(roadmap.pos(cell)) else { return 0 };
        let bits = |index: usize| self.costs[index].to_bits();
        bits(index - STRIDE) ^ bits(index - 1) ^ bits(index + 1) ^ bits(index + STRIDE)
    }

    /// A bit for each direction in which the cost left is lower than on `cell`.
    #[inline(always)]
    pub fn gaining_directions(&self, roadmap: &Roadmap, cell: u32) -> u8 {
        let (here, around) = self.costs_around(roadmap, cell);
        (0..around.len()).fold(0, |gains, nth| gains | u8::from(around[nth] < here) << nth)
    }

    /// The cost to the waypoint if the first step takes a link to `head`.
    #[inline(never)]
    pub fn cost_by_link(&self, roadmap: &Roadmap, head: u32) -> f32 {
        cost_via(roadmap.least_cost() + barrier_cost(roadmap, head), self.cost_left(roadmap, head))
    }

    /// The cell after `cell` on a cheapest way to the waypoint, or `None` if `cell` is the waypoint
    /// or has no way there.
    #[inline(never)]
    pub fn next(&self, roadmap: &Roadmap, cell: u32, layers: u32) -> Option<u32> {
        let access = Access::through_holds(layers);
        let (cost_here, around) =
            (self.cost_left(roadmap, cell), self.costs_around(roadmap, cell).1);
        let mut best = (f32::INFINITY, None);
        let mut offer = |head, cost_left, cost| {
            if cost_left < cost_here && cost < best.0 {
                best = (cost, Some(head));
            }
        };
        for direction in directions(roadmap.exits(cell, access)) {
            let head = roadmap.beside(cell, direction);
            let step = roadmap.cost(cell, direction) + barrier_cost(roadmap, head);
            offer(head, around[direction], cost_via(step, around[direction]));
        }
        for head in roadmap.neighbors_by_link(cell, access) {
            offer(head, self.cost_left(roadmap, head), self.cost_by_link(roadmap, head));
        }
        best.1
    }
}

#[inline]
fn barrier_cost(roadmap: &Roadmap, cell: u32) -> f32 {
    if roadmap.is_barrier(cell) { BARRIER_COST } else { 0.0 }
}
