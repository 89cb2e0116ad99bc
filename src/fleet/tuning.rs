//! The numbers that tune `Fleet`. The core's `tuning.rs` explains how to read the measurements.
//!
//! These mostly affect whether agents arrive and how good a plan is, which no benchmark times. All
//! are unmeasured estimates. After a change, run the tests in `fleet/tests` and the `warehouse`
//! example, which prints a plan's quality.

// One tick

/// When a member checks whom it would obstruct or must let pass, it looks at no more than this many
/// neighbouring cells, however many links its cell has.
pub(crate) const CELLS_AROUND: usize = 8;

/// When a member ranks its moves, obstructing its own pusher counts this many times as much as
/// obstructing any other member.
pub(crate) const PUSHER_HINDRANCE: u8 = 4;

// Jams

/// The leader (the member with the highest priority) is in a jam once it has stalled or turned back
/// this many times without getting nearer to its goal than before. Each such event is a *setback*.
/// Backing out of a corridor to let one member by is a single setback.
pub(crate) const SETBACKS_IN_A_JAM: u32 = 3;

/// The script that solves a jam moves at most this many members.
pub(crate) const MEMBERS_IN_A_JAM: usize = 8;

/// Those members are taken from this many of the cells nearest the leader.
pub(crate) const CELLS_IN_A_JAM: usize = 64;

/// The search for a script makes at most this many tries. A try takes about as long as a tick for
/// those members.
pub(crate) const TRIES_FOR_A_JAM: usize = 1000;

/// A script ends when the leader is at its goal, or this many steps nearer to it than ever before.
pub(crate) const HEADWAY: u32 = 16;

// Planning

/// A plan starts afresh after this many wasted ticks. Plans that succeed in crowded mazes seldom
/// waste as many.
pub(crate) const FIRST_LIMIT: u32 = 100;

/// Each fresh start raises that limit by one part in this many, so that a jam which must be solved
/// gets enough time.
pub(crate) const LIMIT_GROWTH_DIVISOR: u32 = 4;

// Improving a plan

/// At most this many members are replanned together. Small groups fail less often in a crowd, and
/// large ones can undo more.
pub(crate) const LARGEST_GROUP: usize = 8;

/// To fill a group, at most this many random shortest paths are checked for members in the way.
pub(crate) const WALKS: usize = 8;
