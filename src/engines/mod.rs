//! The searches that users call, and their results.

mod astar;
mod bfs;
mod dijkstra;
mod engine;
mod fields;
mod frontiers;
mod links;
mod paths;
mod paused;
mod regions;
mod repair;
#[cfg(test)]
mod tests;
mod toward;

pub use astar::*;
pub use bfs::*;
pub use dijkstra::*;
pub(crate) use engine::*;
pub use fields::*;
pub use frontiers::*;
pub use links::*;
pub use paths::*;
pub use paused::*;
pub use regions::*;
pub(crate) use repair::*;
pub(crate) use toward::*;
