//! Routers: many queries on one map that changes.

mod cost_router;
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
pub(crate) use jump::*;
pub(crate) use landmarks::*;
pub use router::*;
