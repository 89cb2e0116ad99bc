//! The searches that users call: each a thin type over the shared loops.

mod astar;
mod bfs;
mod dijkstra;
mod frontiers;
pub(crate) mod questions;
mod router;

pub use astar::AStar;
pub use bfs::{Bfs, shortest_path};
pub use dijkstra::Dijkstra;
pub use frontiers::Frontiers;
pub use router::Router;
