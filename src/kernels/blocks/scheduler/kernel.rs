//! What the scheduler asks of a kernel. The scheduler decides which block comes next, and the
//! kernel does all the arithmetic on the block's distances.

use super::TouchedBlocks;
use crate::grid::Pos;
use crate::kernels::Block;
use crate::search::{BorderHeuristic, Graph};

/// Why a kernel cannot finish a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GaveUp {
    /// Blocks are being settled so often that another kernel would be quicker.
    Losing,
    /// There is a distance or a cost that the kernel cannot hold.
    OutOfRange,
    /// The kernel is turned off, or does not suit the board.
    Unsuited,
    /// There is no memory for more blocks.
    OutOfMemory,
}

/// A block's turn to be settled.
#[derive(Clone, Copy)]
pub(crate) struct BlockVisit {
    pub slot: usize,
    /// The key with which the block was queued.
    pub key: f64,
}

pub(crate) trait BlockKernel: Sized {
    /// A block's distances, which outlive the search as its result.
    type Block: Block;
    /// What the kernel keeps for each block only while the search runs.
    type Pending: Default + Send + Sync + 'static;

    /// Whether the kernel needs the sweep to keep its [`last_gains`](super::Sweep::last_gains).
    fn needs_last_gains(&self) -> bool {
        false
    }

    /// Offers distances to some cells in one row of a block. The row starts at `first`, and each
    /// offer is a column of the block and a distance. A cell takes an offer that is lower than its
    /// own distance. Returns a key for the block, or infinity if no cell improved.
    fn lower(
        &self,
        block: &mut Self::Block,
        pending: &mut Self::Pending,
        first: Pos,
        offers: impl Iterator<Item = (usize, f64)>,
        heuristic: &dyn BorderHeuristic,
    ) -> f64;

    /// Settles a block, and wakes each neighbouring block in which a distance improves.
    fn settle(
        &mut self,
        graph: &Graph<'_>,
        blocks: &mut TouchedBlocks<Self>,
        visit: BlockVisit,
        heuristic: &dyn BorderHeuristic,
    ) -> Result<(), GaveUp>;

    /// The least key that cannot lead to a distance below `distance`. If `or_equal` is true, the
    /// least key that cannot lead to a distance below or equal to it.
    fn cutoff(distance: f64, or_equal: bool) -> f64;
}
