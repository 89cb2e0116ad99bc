//! The parts from which every search is built, and the two loops that expand one node at a time.
//!
//! A loop sees a problem only as a [`Space`] of numbered nodes. So the same loop can search the
//! cells of a grid, cells with a state, or any other graph.
//!
//! | Module | Holds |
//! |---|---|
//! | [`space`] | The trait for a directed graph that a loop can search |
//! | [`graph`] | A grid, a rule, moves and links, seen as a graph of cells |
//! | [`links`] | Links, indexed by the cells that they leave |
//! | [`query`], [`selection`] | What a search is asked, and a user's sources and goals as indices |
//! | [`labels`] | The distance and the parent of each reached node |
//! | [`queue`] | The priority queue |
//! | [`heuristics`] | Lower bounds on the cost to the goals |
//! | [`fifo`], [`best_first`] | The loops: breadth-first search, and A* or Dijkstra's search |
//!
//! This folder may import `support`, `grid`, `moves`, `rules`, `error.rs` and `tuning.rs`.

mod best_first;
mod fifo;
mod graph;
mod heuristics;
mod labels;
mod links;
mod query;
mod queue;
mod selection;
mod space;

pub(crate) use best_first::*;
pub(crate) use fifo::*;
pub(crate) use graph::*;
pub(crate) use heuristics::*;
pub use labels::*;
pub(crate) use links::*;
pub(crate) use query::*;
pub(crate) use queue::*;
pub(crate) use selection::*;
pub(crate) use space::*;
