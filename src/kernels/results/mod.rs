//! What a search leaves behind: distances, parents, and the paths that the parents make.
//!
//! Each kernel leaves its distances in its own form, and they are read from there without being
//! converted. Kernels that do not record parents have them worked out afterwards.
//!
//! | Module | Holds |
//! |---|---|
//! | [`found`] | The result of any search |
//! | [`tree`] | A shortest-path tree over any store |
//! | [`store`], [`blocks`] | The forms in which distances are stored |
//! | [`tight`] | Finding parents and tracing paths by asking the rule again |
//! | [`field_parents`] | Completing the parents of a field in blocks of costs |
//! | [`zones`](mod@zones) | The root that each cell belongs to |
//! | [`own_costs`](mod@own_costs) | The costs of paths from huge seeds |

mod blocks;
mod field_parents;
mod found;
mod own_costs;
mod store;
mod tight;
mod tree;
mod zones;

use crate::grid::Pos;
pub(crate) use blocks::*;
pub(crate) use field_parents::*;
pub(crate) use found::*;
pub(crate) use own_costs::*;
pub(crate) use store::*;
pub(crate) use tight::*;
pub(crate) use tree::*;
pub(crate) use zones::*;

/// A path in the order in which it is traced: from its last cell back to the search's root.
pub(crate) struct TracedPath {
    pub cells: Vec<Pos>,
    pub cost: f64,
}
