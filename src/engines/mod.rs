//! The searches that users call, and their results.
//!
//! [`Bfs`], [`Dijkstra`] and [`AStar`] are thin generic wrappers. Each method wraps the user's grid
//! and rule in a reader, and calls an [`Engine`], which is not generic and so is compiled once. The
//! `Engine` checks the settings, builds a graph and a query, and has a plan from `kernels` run the
//! search.
//!
//! | Module | Holds |
//! |---|---|
//! | [`bfs`], [`dijkstra`], [`astar`] | The public engines |
//! | [`engine`] | The code that they share |
//! | [`links`] | The forms in which an engine takes links |
//! | [`paths`] | [`Path`] and [`AllShortest`] |
//! | [`fields`] | [`Distances`] and [`FlowField`] |
//! | [`repair`](mod@repair) | Updating a field after the grid is edited |
//! | [`paused`] | [`PendingPath`], a search that runs a little at a time |
//! | [`frontiers`] | Breadth-first search as an iterator |
//! | [`toward`](mod@toward) | Paths to targets that may be unreachable |
//! | [`regions`](mod@regions) | Strongly connected components |
//!
//! This folder may import every other core folder, but no feature.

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
