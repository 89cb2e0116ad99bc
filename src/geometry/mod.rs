//! Boards: which cells are next to which, and how far apart they are.

mod board;
mod corners;
mod metric;
mod moves;
mod plane;
mod room;
mod sight;

pub(crate) use board::Board;
pub use corners::Corners;
pub(crate) use corners::legs;
pub(crate) use metric::Metric;
pub(crate) use moves::{EAST, KING, NORTH, Offset, Pattern, SOUTH, WEST, euclidean, opposite};
pub use moves::{Hex, Moves, Wrap};
pub(crate) use plane::{Plane, Point};
