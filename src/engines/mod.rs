//! The searches: each a thin public type over private kernels.

mod bfs;
mod graph;
mod labels;
mod scratch;
#[cfg(test)]
mod testing;
mod weighted;

pub use bfs::{Bfs, Frontiers, shortest_path};
pub use weighted::{AStar, Dijkstra};
