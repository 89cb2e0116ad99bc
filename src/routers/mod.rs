//! Routers answer many queries on one map that changes. A router owns a copy of the map, prepares
//! tables that speed up its queries, and repairs those tables after each edit.
//!
//! [`Router`] is for open cells and walls. It uses jump point search, or a block kernel where many
//! cells are at a wall's corner. [`CostRouter`] is for cells with entry costs. It uses the cost
//! kernel, with landmarks as the heuristic. [`Router::with_landmarks`] gives a `Router` landmarks
//! too. Both routers keep the map's connected components, so that they need no search to tell that
//! there is no path.
//!
//! | Module | Holds |
//! |---|---|
//! | [`router`] | [`Router`]: its edits, and its choice of search |
//! | [`cost_router`] | [`CostRouter`], and the symmetric rule that its landmarks are measured under |
//! | [`jump`] | Jump point search and its tables |
//! | [`landmarks`] | The landmark heuristic, and how it stays admissible through edits |
//! | [`goals`] | `path_to_any` and `path_toward`, for both routers |
//! | [`graphs`] | Methods that the routers add to the core's types |
//! | `races` | Two versions of jump point search, for the `kernels` benchmark to compare |
//! | [`tuning`] | The numbers that were set by measurement |
//!
//! This folder may import the core and [`prepared`](crate::prepared).

mod cost_router;
mod goals;
mod graphs;
mod jump;
mod landmarks;
#[cfg(feature = "kernel-races")]
pub mod races;
mod router;
#[cfg(test)]
mod tests;
mod tuning;

pub use cost_router::*;
pub(crate) use goals::*;
pub(crate) use jump::*;
pub(crate) use landmarks::*;
pub use router::*;
