//! A step's *weight*: what it costs, or infinity if it is forbidden. Each kind of rule has its own
//! formula.
//!
//! Every formula rounds exactly as the rule's own rate times the step's length does, so that every
//! kernel gives a path the same cost.

use std::panic::RefUnwindSafe;

use super::lanes::{Costs, Plain};
use super::{Lanes, Patch, PatchMove, STRIDE};

pub(crate) trait Weights: Copy + Sync + RefUnwindSafe {
    /// The weights of one move into the 16 cells of a row, from the index `head` on.
    fn along_row<L: Lanes>(self, lanes: L, patch: &Patch, head: usize, step: &PatchMove)
    -> L::Line;

    /// The weights of one move into one lane of 16 rows, from the index `head` down. `costs` has
    /// the cell costs of the tails and of the heads.
    fn down_lane<L: Lanes>(
        self,
        lanes: L,
        patch: &Patch,
        head: usize,
        step: &PatchMove,
        costs: [&Costs; 2],
    ) -> L::Line;
}

/// [`Weights`] of any kind, worked out in plain loops.
pub(crate) trait AnyWeights: Sync + RefUnwindSafe {
    fn row(&self, patch: &Patch, head: usize, step: &PatchMove) -> Costs;

    fn lane(&self, patch: &Patch, head: usize, step: &PatchMove, costs: [&Costs; 2]) -> Costs;
}

impl<W: Weights> AnyWeights for W {
    fn row(&self, patch: &Patch, head: usize, step: &PatchMove) -> Costs {
        self.along_row(Plain, patch, head, step)
    }

    fn lane(&self, patch: &Patch, head: usize, step: &PatchMove, costs: [&Costs; 2]) -> Costs {
        self.down_lane(Plain, patch, head, step, costs)
    }
}

impl Weights for &dyn AnyWeights {
    #[inline(always)]
    fn along_row<L: Lanes>(
        self,
        lanes: L,
        patch: &Patch,
        head: usize,
        step: &PatchMove,
    ) -> L::Line {
        lanes.load(&(*self).row(patch, head, step))
    }

    #[inline(always)]
    fn down_lane<L: Lanes>(
        self,
        lanes: L,
        patch: &Patch,
        head: usize,
        step: &PatchMove,
        costs: [&Costs; 2],
    ) -> L::Line {
        lanes.load(&(*self).lane(patch, head, step, costs))
    }
}

/// Weights that follow from the costs of a step's two cells.
trait Formula: Copy + Sync + RefUnwindSafe {
    fn of<L: Lanes>(lanes: L, tails: &Costs, heads: &Costs, length: f64) -> L::Line;
}

impl<F: Formula> Weights for F {
    #[inline(always)]
    fn along_row<L: Lanes>(
        self,
        lanes: L,
        patch: &Patch,
        head: usize,
        step: &PatchMove,
    ) -> L::Line {
        F::of(lanes, patch.costs.line(step.tail_of(head)), patch.costs.line(head), step.length)
    }

    #[inline(always)]
    fn down_lane<L: Lanes>(
        self,
        lanes: L,
        _: &Patch,
        _: usize,
        step: &PatchMove,
        [tails, heads]: [&Costs; 2],
    ) -> L::Line {
        F::of(lanes, tails, heads, step.length)
    }
}

/// A step pays for the cell that it enters.
#[derive(Clone, Copy)]
pub(crate) struct HeadCosts;

impl Formula for HeadCosts {
    #[inline(always)]
    fn of<L: Lanes>(lanes: L, _: &Costs, heads: &Costs, length: f64) -> L::Line {
        lanes.scale(lanes.load(heads), length)
    }
}

/// A step pays for the cell that it leaves, as it does in a backward search under entry costs.
#[derive(Clone, Copy)]
pub(crate) struct TailCosts;

impl Formula for TailCosts {
    #[inline(always)]
    fn of<L: Lanes>(lanes: L, tails: &Costs, heads: &Costs, length: f64) -> L::Line {
        let is_wall = lanes.at_most(lanes.splat(f64::INFINITY), lanes.load(heads));
        lanes.replace(lanes.scale(lanes.load(tails), length), is_wall, f64::INFINITY)
    }
}

/// A step pays the mean of its two cells. The patch's costs must have been
/// [halved](Patch::halve_costs).
#[derive(Clone, Copy)]
pub(crate) struct MeanCosts;

impl Formula for MeanCosts {
    #[inline(always)]
    fn of<L: Lanes>(lanes: L, tails: &Costs, heads: &Costs, length: f64) -> L::Line {
        lanes.scale(lanes.add(lanes.load(tails), lanes.load(heads)), length)
    }
}

/// Each step has a weight of its own, which the caller has [written](Patch::blank_step_costs).
#[derive(Clone, Copy)]
pub(crate) struct StepCosts;

impl Weights for StepCosts {
    #[inline(always)]
    fn along_row<L: Lanes>(
        self,
        lanes: L,
        patch: &Patch,
        head: usize,
        step: &PatchMove,
    ) -> L::Line {
        lanes.load(patch.step_costs(step)[head..].first_chunk().expect("a line of padding follows"))
    }

    #[inline(always)]
    fn down_lane<L: Lanes>(
        self,
        lanes: L,
        patch: &Patch,
        head: usize,
        step: &PatchMove,
        _: [&Costs; 2],
    ) -> L::Line {
        let mut weights = [f64::INFINITY; _];
        for (weight, &cost) in
            weights.iter_mut().zip(patch.step_costs(step)[head..].iter().step_by(STRIDE))
        {
            *weight = cost;
        }
        lanes.load(&weights)
    }
}
