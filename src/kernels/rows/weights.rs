//! A step's *weight*: what it costs, or infinity if a wall forbids it. Each kind of rule has its own
//! formula.
//!
//! Every formula rounds exactly as the rule's own rate times the step's length does, so that every
//! kernel gives a path the same cost.

use std::panic::RefUnwindSafe;

use super::{Lanes, Patch, PatchMove};

pub(crate) trait Weights: Copy + Sync + RefUnwindSafe {
    /// The weights of one move into the 16 cells from the index `head` on.
    fn line<L: Lanes>(self, lanes: L, patch: &Patch, head: usize, step: &PatchMove) -> L::Line;

    /// The weight of one move into the cell at `head`. `costs` has those of its tail and its head.
    fn one(self, patch: &Patch, head: usize, step: &PatchMove, costs: [f64; 2]) -> f64;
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
    fn one(self, _: &Patch, _: usize, step: &PatchMove, [_, head_cost]: [f64; 2]) -> f64 {
        head_cost * step.length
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
    fn one(self, _: &Patch, _: usize, step: &PatchMove, [tail_cost, head_cost]: [f64; 2]) -> f64 {
        if head_cost < f64::INFINITY { tail_cost * step.length } else { head_cost }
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
    fn one(self, _: &Patch, _: usize, step: &PatchMove, [tail_cost, head_cost]: [f64; 2]) -> f64 {
        (tail_cost + head_cost) * step.length
    }
}

/// Each step has a weight of its own, in the patch's [`step_costs`](Patch::step_costs).
#[derive(Clone, Copy)]
pub(crate) struct StepCosts;

impl Weights for StepCosts {
    #[inline(always)]
    fn line<L: Lanes>(self, lanes: L, patch: &Patch, head: usize, step: &PatchMove) -> L::Line {
        lanes.load(patch.step_costs(step)[head..].first_chunk().expect("a line of padding follows"))
    }

    #[inline(always)]
    fn one(self, patch: &Patch, head: usize, step: &PatchMove, _: [f64; 2]) -> f64 {
        patch.step_costs(step)[head]
    }
}
