//! A step's *weight*: what it costs, or infinity if a wall forbids it. Each kind of rule has its own formula.
//!
//! Every formula rounds exactly as the rule's own rate times the step's length does, so that a path can be traced by
//! asking the rule again.

use super::{Lanes, Patch, Pull};

pub(crate) trait Weights: Copy {
    /// Whether a step's weight depends only on its length and on the cell that it enters.
    const IGNORES_TAIL: bool = false;

    /// The weights of one move into the 16 cells from the index `head` on, which are a row of the block.
    fn line<L: Lanes>(self, lanes: L, patch: &Patch, head: usize, pull: &Pull) -> L::Line;

    /// Lower bounds on the same weights, for cells that may be in the ring.
    #[inline(always)]
    fn least_line<L: Lanes>(self, lanes: L, patch: &Patch, head: usize, pull: &Pull) -> L::Line {
        self.line(lanes, patch, head, pull)
    }

    /// A lower bound on the weight of a step between cells that have these costs.
    fn least(self, tail_cost: f64, head_cost: f64, length: f64) -> f64;
}

/// A step pays for the cell that it enters.
#[derive(Clone, Copy)]
pub(crate) struct HeadCosts;

impl Weights for HeadCosts {
    const IGNORES_TAIL: bool = true;

    #[inline(always)]
    fn line<L: Lanes>(self, lanes: L, patch: &Patch, head: usize, pull: &Pull) -> L::Line {
        lanes.scale(lanes.load(patch.costs.line(head)), pull.length)
    }

    #[inline(always)]
    fn least(self, _: f64, head_cost: f64, length: f64) -> f64 {
        head_cost * length
    }
}

/// A step pays for the cell that it leaves, as it does in a backward search under entry costs.
#[derive(Clone, Copy)]
pub(crate) struct TailCosts;

impl Weights for TailCosts {
    #[inline(always)]
    fn line<L: Lanes>(self, lanes: L, patch: &Patch, head: usize, pull: &Pull) -> L::Line {
        let is_wall = lanes.at_most(lanes.splat(f64::INFINITY), lanes.load(patch.costs.line(head)));
        let weights = lanes.scale(lanes.load(patch.costs.line(pull.tail_of(head))), pull.length);
        lanes.add(weights, lanes.replace(lanes.splat(0.0), is_wall, f64::INFINITY))
    }

    #[inline(always)]
    fn least(self, tail_cost: f64, head_cost: f64, length: f64) -> f64 {
        if head_cost < f64::INFINITY { tail_cost * length } else { head_cost }
    }
}

/// A step pays the mean of its two cells. The patch's costs must have been [halved](Patch::halve_costs).
#[derive(Clone, Copy)]
pub(crate) struct MeanCosts;

impl Weights for MeanCosts {
    #[inline(always)]
    fn line<L: Lanes>(self, lanes: L, patch: &Patch, head: usize, pull: &Pull) -> L::Line {
        let tails = lanes.load(patch.costs.line(pull.tail_of(head)));
        lanes.scale(lanes.add(tails, lanes.load(patch.costs.line(head))), pull.length)
    }

    #[inline(always)]
    fn least(self, tail_cost: f64, head_cost: f64, length: f64) -> f64 {
        (tail_cost + head_cost) * length
    }
}

impl Pull {
    /// The index of the cell that the move leaves, if it enters the cell at `head`.
    #[inline(always)]
    pub fn tail_of(&self, head: usize) -> usize {
        head.wrapping_add_signed(-self.step)
    }
}
