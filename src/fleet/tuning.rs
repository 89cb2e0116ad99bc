//! The numbers that were set by measurement. Each says what it bounds, and names the benchmark that set it.

/// Backing out of a corridor to let one member by is a single setback.
pub(crate) const SETBACKS_IN_A_JAM: u32 = 3;

/// A script has at most this many members, from among this many of the nearest cells.
pub(crate) const MEMBERS_IN_A_JAM: usize = 8;

pub(crate) const CELLS_IN_A_JAM: usize = 64;

/// A try takes about as long as a tick for that many members.
pub(crate) const TRIES_FOR_A_JAM: usize = 1000;

/// A script ends when the leader is this many steps nearer than it has ever been, or at its goal.
pub(crate) const HEADWAY: u32 = 16;

/// A member allows for at most this many cells around it, however many links it has.
pub(crate) const CELLS_AROUND: usize = 8;

pub(crate) const LARGEST_GROUP: usize = 8;

/// How many walks may look for members to fill a group.
pub(crate) const WALKS: usize = 8;

/// The wasted ticks before the first fresh start. Plans that succeed in crowded mazes seldom have as many.
pub(crate) const FIRST_LIMIT: u32 = 100;
