//! Links, indexed by the cells that they leave.
//!
//! [`index`] finds the links out of a cell or a block for one direction of search. [`table`] holds
//! a user's list of links, and builds an index for each direction.

mod index;
mod table;

pub(crate) use index::*;
pub(crate) use table::*;
