//! Fields: the distance and the parent of every reached cell.
//!
//! [`distances`] has the public types [`Distances`] and [`FlowField`], which both wrap a [`Field`].
//! [`reached`] has the iterator over their cells.

mod distances;
mod reached;

pub use distances::*;
pub use reached::*;

use std::panic::RefUnwindSafe;

use super::Recipe;
use crate::kernels::Tree;

/// What [`Distances`] and [`FlowField`] both hold.
#[derive(Clone)]
pub(crate) struct Field {
    pub tree: Tree,
    /// How the field was made. `None` if it cannot be repaired.
    pub recipe: Option<Recipe>,
}

/// The best route to each cell of a field, for a search in which one parent for each cell cannot
/// describe the routes. Cells are given by their indices.
pub(crate) trait Routes: Send + Sync + RefUnwindSafe {
    /// The cells of the best route to a cell, from there back to its source.
    fn cells_to(&self, end: u32) -> Option<Vec<u32>>;

    /// The cell before `end` on the best route to `end`. `None` unless the route up to that cell is
    /// also that cell's own best route.
    fn cell_before(&self, end: u32) -> Option<u32>;

    /// The cell where the best route to a cell starts.
    fn source_of(&self, end: u32) -> Option<u32>;
}
