//! Parents, and the paths that they make.

mod descent;
mod field_parents;
mod found;
mod own_costs;
mod routes;
mod shortest_dag;
mod tight;
mod tree;

pub(crate) use descent::Slopes;
pub(crate) use field_parents::assign_remaining_parents;
pub(crate) use found::{Found, Record};
pub(crate) use own_costs::own_costs;
pub(crate) use routes::Routes;
pub(crate) use shortest_dag::{Incoming, Searched, ShortestDag};
pub(crate) use tight::{Tracing, is_tight, parent_step, trace_in_blocks};
pub(crate) use tree::{Tree, recorded_parent};

use crate::values::Pos;

/// A path as it is traced: from its far end to the search's root.
pub(crate) struct TracedPath {
    pub cells: Vec<Pos>,
    pub cost: f64,
}
