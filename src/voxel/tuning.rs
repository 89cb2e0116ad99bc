//! The numbers that were set by measurement. Each says what it bounds, and names the benchmark that set it.

pub(super) const MOST_PADDING: f64 = 1.125;
pub(super) const MOST_GOAL_BOXES: usize = 4;
pub(super) const EXPANSIONS_PER_ROUND: usize = 32;
pub(super) const STEPS_NEARER_PER_ROUND: f64 = 8.0;
pub(super) const IDLE_ROUNDS: usize = 12;
pub(super) const SPARE_ROW_TURNS: usize = 10_000;
pub(super) const ROW_TURNS_PER_VISIT: usize = 30;
pub(super) const ROW_TURNS_PER_VOXEL: usize = 4;
