//! The searches that users call: each a thin type over the shared loops.

mod astar;
mod bfs;
mod dijkstra;
mod frontiers;
pub(crate) mod questions;
mod router;
mod state_questions;
mod with_state;

pub use astar::AStar;
pub use bfs::{Bfs, shortest_path};
pub use dijkstra::Dijkstra;
pub use frontiers::Frontiers;
pub use router::Router;
pub use with_state::WithState;
