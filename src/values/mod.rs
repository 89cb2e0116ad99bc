//! Positions, grids and errors: the values that every other layer builds on.

mod error;
mod grid;
mod layout;
mod pos;
mod text;

pub use error::Error;
pub use grid::{Grid, GridIter};
pub(crate) use layout::Layout;
pub use pos::Pos;
pub(crate) use text::write_table;
