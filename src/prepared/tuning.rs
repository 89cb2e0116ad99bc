//! The numbers that tune how regions are sampled, and kept up to date through edits. The core's
//! `tuning.rs` explains how to read the measurements.

/// About this many cells are sampled to guess the largest region, so that the guess takes no longer
/// on a large map. At four times the value, the guess is the longest step in `edits, the slowest`.
pub(crate) const SAMPLED_CELLS: usize = 1024;

/// In each turn of a race, a search expands `1 + reached / TURN_DIVISOR` patches, where `reached`
/// is how many it has reached. So the turns are few, and neither search gets far ahead. With one
/// patch to a turn, `a door on a long loop/Router` takes 1.45×. The exact value is not sensitive:
/// 1, 4 and 16 do as well.
pub(crate) const TURN_DIVISOR: usize = 8;

/// Setting up a race is charged to the work budget as this many expanded patches. The value is an
/// unmeasured estimate.
pub(crate) const WORK_PER_RACE: usize = 16;
