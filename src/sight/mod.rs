//! Geometry on a grid of square cells: what a straight line touches, and how much room there is
//! between walls.
//!
//! | Module | Holds |
//! |---|---|
//! | `line_of_sight` | `Grid::line_of_sight`, which walks over every cell that a line touches |
//! | `field_of_view` | `Grid::field_of_view`, by shadow casting |
//! | `clearance` | `Grid::fits` and `Grid::clearance`, for units that are larger than a cell |
//! | `smoothing` | `Path::smooth`, and the [`Polyline`] that it returns |
//! | `by_cost` | `Path::smooth_by_cost` |
//! | `line` | [`Line`], the path type that `any_angle` and `eikonal` return |
//! | `stored` | The serialized forms of `Point` and `Line` |
//! | `tuning` | The number that tunes smoothing |
//!
//! This folder may import the core, but no other feature.

mod by_cost;
mod clearance;
mod field_of_view;
mod line;
mod line_of_sight;
mod smoothing;
#[cfg(feature = "serde")]
mod stored;
#[cfg(test)]
mod tests;
mod tuning;

pub use line::*;
pub use smoothing::*;
