//! The numbers that choose how a volume is searched. Each says what it bounds, and names the
//! benchmark or test that shows its effect.

/// Rows run along the last axis unless rounding it up to 16 voxels multiplies the memory by more
/// than this. The bound of 11 bytes a voxel, which tests/memory.rs checks, leaves about this much
/// room.
pub(super) const MOST_PADDING: f64 = 1.125;

/// The heuristic measures to at most this many boxes around the goals. The value is an unmeasured
/// estimate.
pub(super) const MOST_GOAL_BOXES: usize = 4;

/// A trial expands this many voxels in each *round*.
pub(super) const EXPANSIONS_PER_ROUND: usize = 32;

/// A round is *idle* unless it brings the search more than this many steps nearer to the goals. The
/// value is an unmeasured estimate.
pub(super) const STEPS_NEARER_PER_ROUND: f64 = 8.0;

/// A trial ends after this many idle rounds in all, which take about as long as a short search by
/// blocks. In `crates: voxel A*`, 2 rounds make the usual query on Simple 1.7× as slow, and 30 make
/// the total on Complex 1.2× as slow.
pub(super) const IDLE_ROUNDS: usize = 12;

// A unit of work is one turn of one row in the row kernel. The next three numbers are estimates.
// With them, blocks give up on none of the volumes in the benchmark `voxel field`.

/// Blocks may do this much work, plus [`ROW_TURNS_PER_VOXEL`] for each voxel that they reach.
pub(super) const SPARE_ROW_TURNS: usize = 10_000;

/// The work charged for copying a block in and out, and for waking its neighbours.
pub(super) const ROW_TURNS_PER_VISIT: usize = 30;

/// The work that takes as long as expanding one voxel on its own.
pub(super) const ROW_TURNS_PER_VOXEL: usize = 4;

/// A search voxel by voxel reports its progress after this many rounds, in which it asks a rule
/// fewer than 2¹⁸ times.
pub(super) const ROUNDS_PER_REPORT: usize = 64;

/// A search by blocks reports its progress after this many visits, for the same reason.
pub(super) const VISITS_PER_REPORT: usize = 32;
