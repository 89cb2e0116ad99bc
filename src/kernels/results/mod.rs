//! Parents, and the paths that they make.

mod blocks;
mod field_parents;
mod found;
mod own_costs;
mod store;
mod tight;
mod tree;

use crate::grid::Pos;
pub(crate) use blocks::*;
pub(crate) use field_parents::*;
pub(crate) use found::*;
pub(crate) use own_costs::*;
pub(crate) use store::*;
pub(crate) use tight::*;
pub(crate) use tree::*;

/// A path as it is traced: from its far end to the search's root.
pub(crate) struct TracedPath {
    pub cells: Vec<Pos>,
    pub cost: f64,
}
