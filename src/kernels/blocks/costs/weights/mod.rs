//! A block's *weights*: what each step out of its cells costs, or infinity if it is forbidden.
//!
//! There are three forms, and simpler rules get smaller ones. A [`uniform`] rule needs only the
//! legal steps, [`entry_costs`] need a number for each cell, and [`planes`] hold a number for each
//! step.

mod entry_costs;
pub(crate) mod masks;
mod plane_cache;
pub(crate) mod planes;
mod uniform;

pub(crate) use entry_costs::{EntryCostSource, Neighborhood};
pub(crate) use plane_cache::PlaneCache;
pub(crate) use uniform::UniformSource;

use std::panic::{RefUnwindSafe, UnwindSafe};

use crate::grid::Pos;
use crate::kernels::blocks::costs::GaveUp;
use crate::kernels::blocks::sides::Slant;
use crate::kernels::rows::lanes::Lanes;
use crate::search::Graph;

/// The steps from all the cells of one line to the next line.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    /// The side that they lead towards.
    pub side: usize,
    /// The line that they leave.
    pub line: usize,
    pub slant: Slant,
}

/// The weights of one block. Each is paid in two parts, either of which may be nothing: on leaving
/// a line, in the lane that is left, and on entering the next, in the lane that is entered.
pub(crate) trait Weights: Copy {
    /// `costs` plus the part paid on leaving, each still in the lane that its step leaves.
    ///
    /// For a crossing to the west or east, a diagonal's weight is needed only where it leaves the
    /// block. The scans of rows take all the other diagonals.
    fn leave<L: Lanes>(self, lanes: L, costs: L::Line, crossing: Crossing) -> L::Line;

    /// `offers`, already moved to the lanes that they enter, plus the part paid on entering. Both
    /// diagonal slants must pay the same here, since a scan takes the lesser of their offers first.
    #[inline(always)]
    fn enter<L: Lanes>(self, _: L, offers: L::Line, _: Crossing) -> L::Line {
        offers
    }

    /// The weight of the step from a heading's
    /// [`diagonal_exit`](crate::kernels::blocks::sides::diagonal_exit).
    fn out_diagonally(self, heading: usize) -> f64;

    /// False if no diagonal is legal, so that the quicker scans without them will do.
    fn has_diagonals(self) -> bool;
}

/// The block whose weights are wanted.
#[derive(Clone, Copy)]
pub(crate) struct BlockId {
    pub slot: usize,
    /// Its top left cell.
    pub origin: Pos,
    /// Whether this search has yet to read it.
    pub is_new: bool,
}

/// Reads blocks' weights in one form, and may cache them. A [`PendingPath`](crate::PendingPath)
/// holds a source, and needs these auto traits.
pub(crate) trait WeightSource: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// Makes a block the current one. Returns the [work](crate::kernels::blocks::budget) that it
    /// took.
    fn load(&mut self, graph: &Graph<'_>, block: BlockId) -> Result<usize, GaveUp>;

    /// The current block's weights.
    fn weights(&self) -> impl Weights
    where
        Self: Sized;

    /// Whether a block's weights are in a cache from which they will soon be evicted. It is false
    /// for a form that is cheap to read again.
    fn keeps_for_now(&self, _slot: usize) -> bool {
        false
    }

    /// The slot of the block whose weights would be evicted to load those of the block in this
    /// slot.
    fn evicted_by(&self, _slot: usize) -> Option<usize> {
        None
    }
}
