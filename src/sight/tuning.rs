//! The numbers that tune smoothing. The core's `tuning.rs` explains how to read the measurements.

/// Smoothing tries shortcuts to the end of the path, and to bends that are fewer than this many
/// ahead. Trying every pair would take quadratic time in a maze. At half and double,
/// `smooth/maze512-1-0` takes 0.75× and 1.44×. What those values do to the line's length was not
/// measured.
pub(crate) const LOOK_AHEAD: usize = 8;
