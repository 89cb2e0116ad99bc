//! What a node is, and what follows it. The cell-by-cell loops see a problem only as a [`Space`].

mod graph;
mod jump_tables;
mod links;
mod patches;
mod states;

pub(crate) use graph::{Forward, Graph};
pub(crate) use jump_tables::JumpTables;
pub(crate) use links::Links;
pub(crate) use patches::Patches;
pub(crate) use states::{States, Transition};

use crate::storage::Parent;
use crate::values::Pos;

/// A directed graph whose nodes are numbered by their slots in a store of labels.
pub(crate) trait Space {
    /// Whether edges are followed against the direction of travel.
    const BACKWARD: bool;

    /// Calls `visit` with each edge out of `node`. It has yet to pass [`Self::confirm`].
    fn expand(&mut self, node: u32, visit: impl FnMut(&Self, Edge));

    /// The dear part of the test of an edge, which a search can skip if it would gain nothing.
    fn confirm(&self, edge: Edge) -> bool;

    /// The cell that a node is on.
    fn pos(&self, node: u32) -> Pos;
}

/// A step as the search follows it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    /// The node being expanded.
    pub near: u32,
    /// The node that it leads the search to.
    pub far: u32,
    /// What `far` records if it takes this edge.
    pub parent: Parent,
    /// The rule's answer, which may be negative or NaN. It is infinity only if the rule is not asked.
    pub rate: f64,
    pub length: f64,
    pub cost: f64,
    /// For a diagonal, the index of the cell that it passes in `far`'s row and `near`'s column.
    /// For a link, its place in the user's list.
    via: u32,
}

impl Edge {
    /// The `via` of a step that is neither a move nor a link.
    const NO_LINK: u32 = u32::MAX;

    /// A step that is not one of the board's moves, and that the rule is not asked about.
    #[inline]
    pub fn elsewhere(near: u32, far: u32, cost: f64) -> Self {
        let (parent, rate) = (Parent::ELSEWHERE, f64::INFINITY);
        Self { near, far, parent, rate, length: 1.0, cost, via: Self::NO_LINK }
    }

    fn reversed(self) -> Self {
        Self { near: self.far, far: self.near, ..self }
    }
}
