//! What a node is, and what follows it. The cell-by-cell loops see a problem only as a [`Space`].

use super::Parent;
use crate::grid::Pos;

/// A directed graph whose nodes are numbered as their labels are.
pub(crate) trait Space {
    /// [`Infallible`](std::convert::Infallible), unless the costs come from a user's rule.
    type Error;

    /// Calls `visit` with each edge out of `node`. An edge whose cost is not valid is left out, and
    /// the first such is the error.
    fn expand(&mut self, node: u32, visit: impl FnMut(&Self, Edge)) -> Result<(), Self::Error>;

    /// Expands each of `nodes` in turn. `visit` is also told the place of an edge's node among them.
    #[inline(always)]
    fn expand_all<V>(
        &mut self,
        nodes: &[u32],
        visitor: &mut V,
        mut visit: impl FnMut(&mut V, &Self, usize, Edge),
    ) -> Result<(), Self::Error> {
        for (nth, &node) in nodes.iter().enumerate() {
            self.expand(
                node,
                #[inline(always)]
                |space, edge| visit(visitor, space, nth, edge),
            )?;
        }
        Ok(())
    }

    /// Reports a node that was left out because its distance is too large for an `f64`. That cannot happen in a space
    /// whose costs are small.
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
    /// The node that it leads the search to.
    pub head: u32,
    /// What `head` records if it takes this edge.
    pub parent: Parent,
    /// 0 or more. It is infinity only if it has overflowed.
    pub cost: f64,
    /// Whether its rate is the least that the heuristic allows for.
    pub is_at_min_rate: bool,
}

impl Edge {
    /// An edge that is not one of the board's moves.
    #[inline]
    pub fn elsewhere(head: u32, cost: f64) -> Self {
        Self { head, parent: Parent::ELSEWHERE, cost, is_at_min_rate: false }
    }
}
