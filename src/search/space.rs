//! The graph interface of the search loops. The FIFO and best-first loops see a problem only as a
//! [`Space`].

use super::Parent;
use crate::grid::Pos;

/// A directed graph. A node's number is also the index of its label.
pub(crate) trait Space {
    /// [`Infallible`](std::convert::Infallible), unless the costs come from a user's rule.
    type Error;

    /// Calls `visit` with each edge out of `node`. Edges with invalid costs are skipped, and the
    /// first of them is returned as the error.
    fn expand(&mut self, node: u32, visit: impl FnMut(&Self, Edge)) -> Result<(), Self::Error>;

    /// Expands each of `nodes` in turn. `visit` is also given the index in `nodes` of each edge's
    /// tail.
    #[inline(always)]
    fn expand_all(
        &mut self,
        nodes: &[u32],
        mut visit: impl FnMut(&Self, usize, Edge),
    ) -> Result<(), Self::Error> {
        for (nth, &node) in nodes.iter().enumerate() {
            self.expand(
                node,
                #[inline(always)]
                |space, edge| visit(space, nth, edge),
            )?;
        }
        Ok(())
    }

    /// Reports a node that was left out because its distance is too large for an `f64`. That cannot
    /// happen in a space whose costs are small.
    fn report_overflow(&self, _node: u32) -> Result<(), Self::Error> {
        Ok(())
    }
}

/// A space whose nodes lie on a grid's cells.
pub(crate) trait CellSpace: Space {
    /// The cell that a node is on.
    fn pos(&self, node: u32) -> Pos;
}

/// An edge out of the node that is being expanded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    /// The node that the edge leads the search to.
    pub head: u32,
    /// The parent that `head` records if it is reached by this edge.
    pub parent: Parent,
    /// The cost is 0 or more, and is infinite only if it has overflowed.
    pub cost: f64,
    /// Whether the edge's rate is exactly the minimum that the heuristic assumes.
    pub is_at_min_rate: bool,
}

impl Edge {
    /// An edge that is not one of the board's moves.
    #[inline]
    pub fn elsewhere(head: u32, cost: f64) -> Self {
        Self { head, parent: Parent::ELSEWHERE, cost, is_at_min_rate: false }
    }
}
