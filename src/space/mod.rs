//! What a node is, and what follows it. The cell-by-cell loops see a problem only as a [`Space`].

mod graph;
mod jump_tables;

pub(crate) use graph::{Forward, Graph};
pub(crate) use jump_tables::JumpTables;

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
    /// The rule's answer, which is never infinity but may be negative or NaN.
    pub rate: f64,
    pub length: f64,
    pub cost: f64,
    /// For a diagonal, the index of the cell that it passes in `far`'s row and `near`'s column.
    via: u32,
}
