//! The numbers that were set by measurement. Each says what it bounds, and names the benchmark that set it.

/// About how many cells are sampled to guess the largest region, so that the guess takes no longer on a
/// large map.
pub(crate) const SAMPLED_CELLS: usize = 4096;

/// In its turn, a racing search expands one patch more than this share of those that it has reached.
/// Turns grow so that there are few, and stay a small share so that neither search gets far ahead.
pub(crate) const TURN_DIVISOR: usize = 8;

/// Setting up a race takes about as long as expanding this many patches.
pub(crate) const WORK_PER_RACE: usize = 16;
