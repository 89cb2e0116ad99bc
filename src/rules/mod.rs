//! How users describe a search: which steps are legal, what they cost, and where to start and stop.
//!
//! A [`MoveRule`] or a [`CostRule`] answers questions about a [`Step`]. [`Cells`] names sources and
//! goals, and a [`Link`] adds a step between any two cells. `readers` hides the user's types behind
//! trait objects, so that the searches are not generic. `rounding` holds the tolerances for
//! comparing costs.
//!
//! This folder may import `support`, `grid`, `moves`, `error.rs` and `tuning.rs`.

mod by_ref;
mod cells;
mod cost_rule;
mod link;
mod move_rule;
mod readers;
mod rounding;
mod step;

pub use by_ref::ByRef;
pub use cells::Cells;
pub use cost_rule::{CellCost, CostRule, MeanCost, Uniform};
pub(crate) use cost_rule::{CostModel, mean_rate};
pub use link::Link;
pub use move_rule::{And, ByStep, ByTerrain, MoveRule, Passable, Terrain};
pub(crate) use readers::*;
pub(crate) use rounding::*;
pub use step::Step;
