//! How users describe a search: which steps are legal, what they cost, and where to start and stop.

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
pub use link::Link;
pub use move_rule::{And, ByStep, ByTerrain, MoveRule, Passable, Terrain};
pub(crate) use readers::*;
pub(crate) use rounding::*;
pub use step::Step;
