//! Links, indexed by the cells that they leave.

mod index;
mod table;

pub(crate) use index::*;
pub(crate) use table::*;
