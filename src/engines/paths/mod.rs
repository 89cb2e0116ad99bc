//! The public types for paths.
//!
//! [`path`] has a single [`Path`], and `stored` has its serde form. [`all_shortest`] has
//! [`AllShortest`], which keeps every shortest path in the graph that [`shortest_dag`] builds.

mod all_shortest;
mod path;
mod shortest_dag;
#[cfg(feature = "serde")]
mod stored;

pub use all_shortest::*;
pub use path::*;
pub(crate) use shortest_dag::*;
