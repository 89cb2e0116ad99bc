//! Straight lines over squares: line of sight, field of view, clearance and smoothing.

mod clearance;
mod field_of_view;
mod line;
mod line_of_sight;
mod smoothing;
#[cfg(feature = "serde")]
mod stored;
mod tuning;

pub use line::*;
pub use smoothing::*;
