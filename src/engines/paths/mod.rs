//! Paths as users hold them.

mod all_shortest;
mod path;
mod shortest_dag;
#[cfg(feature = "serde")]
mod stored;

pub use all_shortest::*;
pub use path::*;
pub(crate) use shortest_dag::*;
