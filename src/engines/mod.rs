//! The searches: each a thin public type over private kernels.

mod bfs;
mod graph;
mod labels;
mod scratch;
#[cfg(test)]
mod testing;

pub use bfs::{Bfs, Frontiers, shortest_path};
