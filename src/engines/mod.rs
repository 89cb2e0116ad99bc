//! The searches: each a thin public type over private kernels.

mod bfs;
mod graph;
mod huge;
mod labels;
#[cfg(test)]
mod questions;
mod router;
mod scratch;
#[cfg(test)]
mod testing;
mod toward;
mod weighted;

pub use bfs::{Bfs, Frontiers, shortest_path};
pub use router::Router;
pub use weighted::{AStar, Dijkstra};
