//! What every search is made of: a graph, labels, a queue, a heuristic, and the two loops that go node by node.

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
