//! A step's *weight*: what it costs, or infinity if a wall forbids it. Each kind of rule has its own
//! formula.
//!
//! Every formula rounds exactly as the rule's own rate times the step's length does, so that every
//! kernel gives a path the same cost.

use super::{Lanes, Patch, PatchMove};

pub(crate) trait Weights: Copy {
    /// The weights of one move into the 16 cells from the index `head` on.
    fn line<L: Lanes>(self, lanes: L, patch: &Patch, head: usize, step: &PatchMove) -> L::Line;

    /// The weight of one step between cells that have these costs.
    fn between(self, tail_cost: f64, head_cost: f64, length: f64) -> f64;
}

/// A step pays for the cell that it enters.
#[derive(Clone, Copy)]
pub(crate) struct HeadCosts;

impl Weights for HeadCosts {
    #[inline(always)]
    fn line<L: Lanes>(self, lanes: L, patch: &Patch, head: usize, step: &PatchMove) -> L::Line {
        lanes.scale(lanes.load(patch.costs.line(head)), step.length)
    }

    #[inline(always)]
    fn between(self, _: f64, head_cost: f64, length: f64) -> f64 {
        head_cost * length
    }
}

/// A step pays for the cell that it leaves, as it does in a backward search under entry costs.
#[derive(Clone, Copy)]
pub(crate) struct TailCosts;

impl Weights for TailCosts {
    #[inline(always)]
    fn line<L: Lanes>(self, lanes: L, patch: &Patch, head: usize, step: &PatchMove) -> L::Line {
        let is_wall = lanes.at_most(lanes.splat(f64::INFINITY), lanes.load(patch.costs.line(head)));
        let weights = lanes.scale(lanes.load(patch.costs.line(step.tail_of(head))), step.length);
        lanes.replace(weights, is_wall, f64::INFINITY)
    }

    #[inline(always)]
    fn between(self, tail_cost: f64, head_cost: f64, length: f64) -> f64 {
        if head_cost < f64::INFINITY { tail_cost * length } else { head_cost }
    }
}

/// A step pays the mean of its two cells. The patch's costs must have been
/// [halved](Patch::halve_costs).
#[derive(Clone, Copy)]
pub(crate) struct MeanCosts;

impl Weights for MeanCosts {
    #[inline(always)]
    fn line<L: Lanes>(self, lanes: L, patch: &Patch, head: usize, step: &PatchMove) -> L::Line {
        let tails = lanes.load(patch.costs.line(step.tail_of(head)));
        lanes.scale(lanes.add(tails, lanes.load(patch.costs.line(head))), step.length)
    }

    #[inline(always)]
    fn between(self, tail_cost: f64, head_cost: f64, length: f64) -> f64 {
        (tail_cost + head_cost) * length
    }
}
