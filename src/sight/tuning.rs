//! The numbers that were set by measurement. Each says what it bounds, and names the benchmark that set it.

/// Trying every pair would be quadratic in a maze.
pub(crate) const LOOK_AHEAD: usize = 8;
