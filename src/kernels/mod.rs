//! The fast searches of a grid, called *kernels*, and the choice among them.
//!
//! The loops in `search` expand one node at a time. The kernels here use the grid's regular shape
//! to handle many cells at once. A plan starts each query in whichever loop or kernel is likely to
//! be quickest, and moves to another if that one exceeds its work budget.
//!
//! | Module | Holds |
//! |---|---|
//! | [`plan`] | The choice of kernel, for steps and for costs |
//! | [`blocks`] | Searches by blocks of 16×16 cells, in vector registers |
//! | [`rows`] | The arithmetic for a block of costs that has been copied out, in two dimensions or three |
//! | [`flood`](mod@flood) | A branch-free breadth-first search for cramped maps |
//! | [`pocket`] | A flood back from the goals, which finds out early that there is no path |
//! | [`results`] | The distances that each kernel leaves, and the parents and paths found from them |
//! | `races` | Searches with a forced kernel, for the benchmark `kernels` |
//!
//! This folder may import `support`, `grid`, `moves`, `rules`, `search`, `error.rs` and
//! `tuning.rs`.

pub(crate) mod blocks;
mod flood;
mod plan;
mod pocket;
#[cfg(feature = "kernel-races")]
pub mod races;
mod results;
pub(crate) mod rows;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use flood::*;
pub(crate) use plan::*;
pub(crate) use pocket::*;
pub(crate) use results::*;
