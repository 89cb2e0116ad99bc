//! The distances of every reached cell, as users hold them.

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

/// The best routes to a field's cells, where one parent for each cell cannot describe them. Cells are given by their
/// indices.
pub(crate) trait Routes: Send + Sync + RefUnwindSafe {
    /// The cells of the best route to a cell, from there back to its source.
    fn cells_to(&self, end: u32) -> Option<Vec<u32>>;

    /// The last cell but one of the best route to a cell, if the rest of that route is the best route to it.
    fn cell_before(&self, end: u32) -> Option<u32>;

    /// The cell where the best route to a cell starts.
    fn source_of(&self, end: u32) -> Option<u32>;
}
