//! Lower bounds on the remaining cost to the goals.
//!
//! A [`Heuristic`] gives a bound for a cell. The best-first loop sees it as a [`NodeHeuristic`],
//! and the block scheduler as a [`BorderHeuristic`]. [`open_ground`] derives the usual heuristic
//! from the moves, and [`goal_boxes`] keeps it quick when there are many goals.

mod goal_boxes;
mod open_ground;

pub(crate) use open_ground::OpenGround;

use crate::grid::{BLOCK, Pos};
use crate::moves::Offset;
use crate::search::CellSpace;
use crate::support::{lesser, ones};

/// A lower bound on the cost from a cell to the nearest goal. It must be consistent: it is 0 at a
/// goal, and falls along a step by no more than the step's cost.
pub(crate) trait Heuristic {
    /// The bound at a cell. The position comes from a closure, so that a heuristic of 0 need not
    /// compute it.
    fn at(&self, pos: impl FnOnce() -> Pos) -> f64;

    /// Whether the bound is known to be 0 everywhere.
    fn is_zero(&self) -> bool {
        false
    }

    /// The bound at a cell on a block's border. A block can be settled more than once, so this
    /// bound need only be admissible.
    #[inline(always)]
    fn at_border(&self, pos: Pos) -> f64 {
        self.at(|| pos)
    }
}

/// A heuristic as the best-first loop uses it.
pub(crate) trait NodeHeuristic<S> {
    fn of(&self, space: &S, node: u32) -> f64;

    /// False if the bound is known to be 0 everywhere.
    fn is_aimed(&self) -> bool;
}

impl<H: Heuristic, S: CellSpace> NodeHeuristic<S> for H {
    #[inline(always)]
    fn of(&self, space: &S, node: u32) -> f64 {
        self.at(|| space.pos(node))
    }

    #[inline(always)]
    fn is_aimed(&self) -> bool {
        !self.is_zero()
    }
}

/// The heuristic that is 0 everywhere. A loop that uses it is compiled without its code for
/// heuristics.
pub(crate) struct NoHeuristic;

impl Heuristic for NoHeuristic {
    #[inline(always)]
    fn at(&self, _: impl FnOnce() -> Pos) -> f64 {
        0.0
    }

    #[inline(always)]
    fn is_zero(&self) -> bool {
        true
    }
}

/// A heuristic as the block scheduler uses it.
pub(crate) trait BorderHeuristic {
    /// The least key among some cells of a block's row or column, which starts at `first` and runs
    /// in the direction `along`. `lanes` has a bit for each cell to include.
    fn least_key(&self, first: Pos, along: Offset, distances: &[f64; BLOCK], lanes: u16) -> f64;
}

impl<H: Heuristic> BorderHeuristic for H {
    fn least_key(&self, first: Pos, along: Offset, distances: &[f64; BLOCK], lanes: u16) -> f64 {
        let pos = |lane: isize| first.shifted((along.0 * lane, along.1 * lane));
        let key = |lane: usize| distances[lane % BLOCK] + self.at_border(pos(lane as isize));
        // The key stays finite even if the sum overflows, since an infinite key means that no cell
        // improved.
        ones(0, lanes.into()).map(key).fold(f64::MAX, lesser)
    }
}
