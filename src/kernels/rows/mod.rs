//! The arithmetic that settles one block of costs, in two dimensions or in three.
//!
//! It is a fast sweeping method (H. Zhao, Math. Comp. 74, 2005) in which rows *pull*. A block and the ring of cells
//! around it are copied into a [`Patch`]. Each row of 16 cells has a bit that says whether it may gain. Such a row takes
//! the least of its neighbours' values plus the step from each, by unaligned vector loads from the rows around it. If
//! any cell gains, the row carries that gain along itself, and sets the bits of the rows that pull from it.
//!
//! Nothing is written into another block. Instead, a settled block works out which rows of its neighbours may gain.
//!
//! | Module | Job |
//! |---|---|
//! | [`patch`] | The block's values, costs and legal steps |
//! | [`stencil`] | The shape of a block, and the moves as offsets in a patch |
//! | [`weights`] | What the steps into a row cost, for each kind of rule |
//! | [`settle`] | Lowers the values until no step improves on one |
//! | [`spill`] | Finds the rows of other blocks that may gain |
//! | [`parents`] | Names each cell's parent |
//!
//! This folder knows no grid and no scheduler. Its callers fill the patch, and choose which block comes next.

pub(crate) mod lanes;
mod parents;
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

use crate::grid::BLOCK;
use crate::search::Parent;
pub(crate) use lanes::{Lanes, with_lanes};

/// The kernel, compiled for one kind of weights.
pub(crate) trait RowSolver {
    /// Lowers the block's values until no step into it improves on one by more than `slack`, and then fills `spill`.
    fn settle(
        &self,
        patch: &mut Patch,
        stencil: &Stencil,
        pending: &PendingRows,
        slack: f64,
        spill: &mut Spill,
    ) -> Settled;

    /// For each cell of a row, the first of the stencil's moves that enters it at no loss from a cell with a lower
    /// value. It is [`Parent::UNKNOWN`] if there is none.
    fn parents(&self, patch: &Patch, stencil: &Stencil, row: usize) -> [Parent; BLOCK];
}

impl<W: Weights> RowSolver for W {
    fn settle(
        &self,
        patch: &mut Patch,
        stencil: &Stencil,
        pending: &PendingRows,
        slack: f64,
        spill: &mut Spill,
    ) -> Settled {
        with_lanes!(lanes => {
            let steps = Steps { lanes, weights: *self, stencil };
            let settled = steps.settle(patch, pending, slack);
            steps.spill(patch, &settled.changed, slack, spill);
            settled
        })
    }

    fn parents(&self, patch: &Patch, stencil: &Stencil, row: usize) -> [Parent; BLOCK] {
        with_lanes!(lanes => Steps { lanes, weights: *self, stencil }.parents(patch, row))
    }
}

/// The steps of a block: their offsets, their weights, and the vector instructions that handle them.
#[derive(Clone, Copy)]
struct Steps<'a, L, W> {
    lanes: L,
    weights: W,
    stencil: &'a Stencil,
}

impl<L: Lanes, W: Weights> Steps<'_, L, W> {
    /// What one move costs into each cell of a row, or infinity where it is forbidden.
    #[inline(always)]
    fn weights_into(self, patch: &Patch, row: usize, pull: &Pull) -> L::Line {
        let weights = self.weights.line(self.lanes, patch, start_of(row), pull);
        if patch.is_masked(pull) {
            self.lanes.add(weights, patch.bans(self.lanes, row, pull))
        } else {
            weights
        }
    }
}
