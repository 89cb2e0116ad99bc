//! How users describe a search: which steps exist, which are legal, what they cost, and where
//! to start and stop.

mod board;
mod cells;
mod cost_rule;
mod move_rule;
mod moves;
mod plane;
mod step;

pub(crate) use board::Board;
pub use cells::Cells;
pub(crate) use cells::Selection;
pub use cost_rule::{CellCost, CostRule, Uniform};
pub use move_rule::{And, ByStep, ByTerrain, MoveRule, Passable, Terrain};
pub use moves::{Corners, Hex, Moves, Wrap};
pub(crate) use moves::{EAST, KING, NORTH, Offset, Pattern, SOUTH, WEST};
pub(crate) use plane::{Plane, Point};
pub use step::Step;
