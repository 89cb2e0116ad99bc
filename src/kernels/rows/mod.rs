//! The arithmetic that settles one block of costs, in two dimensions or in three.
//!
//! It is a fast sweeping method (H. Zhao, Math. Comp. 74, 2005) on rows of 16 cells. A block and
//! the ring of cells around it are copied into a [`Patch`]. A cell's *value* is its distance so
//! far, and the cell *gains* when that value falls. A row *waits* if a step out of it may make a
//! cell gain. On its *turn*, a row first relaxes the steps along itself, and then the steps into
//! the rows around it, by unaligned vector loads. Each cell that gains records the move as its
//! parent, and the cell's row then waits. So parents need no pass of their own, and they form no
//! cycle even where steps cost 0.
//!
//! Nothing is written into another block. Once a block is settled, the kernel only works out which
//! neighbours would gain, so that the caller can wake them.
//!
//! | Module | Job |
//! |---|---|
//! | [`lanes`] | Arithmetic on 16 numbers at once |
//! | [`patch`] | The block's values, parents, costs and legal steps |
//! | [`stencil`] | The shape of a block, and the moves as offsets in a patch |
//! | [`weights`] | What the steps into a row cost, for each kind of rule |
//! | [`settle`] | Lowers the values until no step improves on one |
//! | [`spill`] | Finds the cells of other blocks that gain |
//!
//! This folder never reads a rule and never schedules a block. Its callers fill the patch, and
//! choose which block comes next.

pub(crate) mod lanes;
mod patch;
mod settle;
mod spill;
mod stencil;
mod weights;

pub(crate) use patch::*;
pub(crate) use settle::*;
pub(crate) use spill::*;
pub(crate) use stencil::*;
pub(crate) use weights::*;

use std::panic::RefUnwindSafe;

use lanes::Plain;
pub(crate) use lanes::{Lanes, with_lanes};

/// The kernel, compiled for one kind of weights.
pub(crate) trait RowSolver: Sync + RefUnwindSafe {
    /// Lowers the block's values until no step into it improves on one by more than `slack`.
    fn settle(
        &self,
        patch: &mut Patch,
        stencil: &Stencil,
        pending: &PendingRows,
        slack: f64,
    ) -> Settled;

    /// Finds the cells of the ring that would gain by a step from the `changed` rows.
    fn spill(&self, patch: &mut Patch, stencil: &Stencil, changed: RowSet, slack: f64) -> Spill;
}

impl<W: Weights> RowSolver for W {
    fn settle(
        &self,
        patch: &mut Patch,
        stencil: &Stencil,
        pending: &PendingRows,
        slack: f64,
    ) -> Settled {
        with_lanes!(
            lanes => Steps { lanes, weights: *self, stencil, slack }.settle_straight(patch, pending),
            else settle_plainly(Steps { lanes: Plain, weights: self, stencil, slack }, patch, pending)
        )
    }

    fn spill(&self, patch: &mut Patch, stencil: &Stencil, changed: RowSet, slack: f64) -> Spill {
        with_lanes!(
            lanes => Steps { lanes, weights: *self, stencil, slack }.spill(patch, changed),
            else spill_plainly(Steps { lanes: Plain, weights: self, stencil, slack }, patch, changed)
        )
    }
}

/// The plain loops are compiled once for all kinds of weights, which shortens the crate's build.
type PlainSteps<'a> = Steps<'a, Plain, &'a dyn AnyWeights>;

#[inline(never)]
fn settle_plainly(steps: PlainSteps<'_>, patch: &mut Patch, pending: &PendingRows) -> Settled {
    steps.settle_straight(patch, pending)
}

#[inline(never)]
fn spill_plainly(steps: PlainSteps<'_>, patch: &mut Patch, changed: RowSet) -> Spill {
    steps.spill(patch, changed)
}

/// The steps of a block: their offsets, their weights, and the vector instructions that handle
/// them.
#[derive(Clone, Copy)]
struct Steps<'a, L, W> {
    lanes: L,
    weights: W,
    stencil: &'a Stencil,
    /// A row is updated only if one of its cells gains more than this.
    slack: f64,
}

impl<L: Lanes, W: Weights> Steps<'_, L, W> {
    /// Settles the block, and then straightens any zigzags among its parents.
    #[inline(always)]
    fn settle_straight(self, patch: &mut Patch, pending: &PendingRows) -> Settled {
        let settled = self.settle(patch, pending);
        if self.stencil.has_zigzags {
            self.straighten(patch, settled.changed);
        }
        settled
    }

    /// What one move costs into each cell of a row, or infinity where it is forbidden.
    #[inline(always)]
    fn weights_into(self, patch: &Patch, row: usize, step: &PatchMove) -> L::Line {
        let weights = self.weights.along_row(self.lanes, patch, start_of(row), step);
        if patch.is_masked(step) {
            self.lanes.add(weights, patch.bans(self.lanes, row, step))
        } else {
            weights
        }
    }
}

/// The numbers of a set's rows, in ascending order.
#[inline(always)]
pub(crate) fn rows_in(mut set: RowSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let row = (set != 0).then_some(set.trailing_zeros() as usize)?;
            set &= set - 1;
            Some(row)
        },
    )
}
