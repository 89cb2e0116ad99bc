//! Lower bounds on the cost that is left to the goals.

mod goal_boxes;
mod open_ground;

pub(crate) use open_ground::OpenGround;

use crate::grid::{BLOCK, Pos};
use crate::moves::Offset;
use crate::search::CellSpace;
use crate::support::{lesser, ones};

/// It must be consistent: 0 at a goal, and falling by no more than a step costs.
pub(crate) trait Heuristic {
    /// The bound from a cell. A heuristic that is 0 everywhere need not ask where that is.
    fn at(&self, pos: impl FnOnce() -> Pos) -> f64;

    /// Whether it is known to be 0 everywhere.
    fn is_zero(&self) -> bool {
        false
    }

    /// The bound at a cell on a block's border. A block is settled again if need be, so this need only
    /// be admissible.
    #[inline(always)]
    fn at_border(&self, pos: Pos) -> f64 {
        self.at(|| pos)
    }
}

/// A heuristic as the best-first loop uses it.
pub(crate) trait NodeHeuristic<S> {
    fn of(&self, space: &S, node: u32) -> f64;

    /// False if it is known to be 0 everywhere.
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

/// 0 everywhere. A loop is compiled without its parts that aim.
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
    /// The least of distance plus bound over some `lanes` of a line of cells, which runs from `first`
    /// along a row or a column.
    fn least_key(&self, first: Pos, along: Offset, distances: &[f64; BLOCK], lanes: u16) -> f64;
}

impl<H: Heuristic> BorderHeuristic for H {
    fn least_key(&self, first: Pos, along: Offset, distances: &[f64; BLOCK], lanes: u16) -> f64 {
        let pos = |lane: isize| first.shifted((along.0 * lane, along.1 * lane));
        let key = |lane: usize| distances[lane % BLOCK] + self.at_border(pos(lane as isize));
        // The key stays finite even if the sum overflows, since an infinite one means that nothing gained.
        ones(0, lanes.into()).map(key).fold(f64::MAX, lesser)
    }
}
