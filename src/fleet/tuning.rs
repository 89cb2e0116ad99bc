//! The numbers that tune `Fleet`. The core's `tuning.rs` explains how to read the measurements.
//!
//! The tolls were chosen by the arrivals in each tick on seven crowded maps, two of which are in
//! the benchmark "fleet: a tick". The other numbers are estimates unless their comments say
//! otherwise. They mostly affect whether agents arrive, so run the tests in `fleet/tests` after a
//! change.

use std::ops::RangeInclusive;

// The map

/// Rates are limited to this range, so that no sum in a window comes near [`BARRIER_COST`]. The
/// lower limit also makes a member take the fewest steps where they all cost 0.
pub(crate) const STEP_COSTS: RangeInclusive<f32> = 1e-9..=1e12;

/// What a window charges for entering a barrier. Any way round the barrier is cheaper.
pub(crate) const BARRIER_COST: f32 = 1e30;

/// A travelling member becomes a barrier once it has been held for this many ticks.
pub(crate) const HOLD_PATIENCE: u32 = 2;

/// A search for a small pocket or trap looks at no more than this many cells.
pub(crate) const POCKET_CELLS: usize = 128;

// One tick

/// When a member checks whom it would obstruct or must let pass, it looks at no more than this many
/// neighbours, however many links its cell has.
pub(crate) const MEMBERS_AROUND: usize = 8;

/// When a member ranks its moves, obstructing its own pusher counts this many times as much as
/// obstructing any other member.
pub(crate) const PUSHER_HINDRANCE: u32 = 4;

/// In one tick, the swap rule may walk this many cells of corridors, and [`WALKING_PER_MEMBER`]
/// more for each member. After that, each walk stops after [`SHORT_WALK`] cells.
pub(crate) const LEAST_WALKING: usize = 1024;
pub(crate) const WALKING_PER_MEMBER: usize = 16;
pub(crate) const SHORT_WALK: usize = 4;

/// Costs are prefetched for this many members at a time. Without prefetching, cache misses took two
/// thirds of the time of choosing for 5,000 members.
pub(crate) const PREFETCHED_MEMBERS: usize = 64;

/// The costs of fewer members than this stay in the cache, so prefetching them would waste time.
pub(crate) const MEMBERS_IN_CACHE: usize = 450;

// Windows

/// The number of cells along a window's side.
pub(crate) const WINDOW_SIDE: usize = 16;

/// A new window extends this many cells around the member, so that a push seldom takes it outside.
pub(crate) const ROOM_AROUND_START: usize = 2;

/// A window extends this many cells around the part of the guide that it covers.
pub(crate) const ROOM_AROUND_GUIDE: usize = 1;

/// A window moves on when its member is this many rows and columns in all from its waypoint. Any
/// nearer, and the member would have no choice of ways.
pub(crate) const NEAR_WAYPOINT: usize = 3;

/// In a window, a step from a cell that is off the guide costs this share more. That keeps members
/// in the lanes that their guides form, which brought 1.3× the arrivals on a map with narrow doors.
/// With much more, members lose the freedom to step round each other.
pub(crate) const OFF_GUIDE_TOLL: f32 = 0.08;

// Tolls. A *flow* is the number of members in each tick that the guides predict for a step or a
// cell. A toll is a share of a step's cost.

/// The toll for each unit of flow in the opposite direction.
pub(crate) const ONCOMING_TOLL: f32 = 16.0;

/// The toll for each unit of flow into a cell, beyond [`FREE_SHARE`] times the mean flow.
pub(crate) const CROWDING_TOLL: f32 = 6.0;
pub(crate) const FREE_SHARE: f32 = 1.5;

/// Guides are taken to be this many steps longer than they are, so that a few short ones do not
/// count as a heavy flow.
pub(crate) const SHORT_GUIDE: f32 = 8.0;

/// A search expects this toll on each step for each unit of the mean flow, and inflates its
/// heuristic to match. A higher number makes the search quicker, and its guide worse.
pub(crate) const TYPICAL_TOLL: f32 = 4.0;

/// A search that needs a table expects this many times as much, since such maps have bottlenecks.
/// That nearly halves its work on den520d, and loses about 1% of the arrivals.
pub(crate) const INFLATION_WITH_A_TABLE: f32 = 3.0;

// Searching for guides

/// A table of steps takes about as long for this many cells as A* takes to expand one.
pub(crate) const CELLS_PER_EXPANSION: usize = 64;

/// A trial may expand this many cells besides, for the fixed cost of a table.
pub(crate) const LEAST_TRIAL: usize = 256;

/// Under a table, a search is too wide once it has expanded this many cells for each step of its
/// trip. It starts again with the next of the [`EXTRA_INFLATIONS`] added to its inflation. At
/// 12, a tick of the example `crowd` takes 0.75× as long, but 5% fewer agents arrive on a city map.
pub(crate) const EXPANSIONS_PER_STEP: usize = 30;
pub(crate) const EXTRA_INFLATIONS: [f32; 3] = [0.0, 0.7, 4.0];

/// Where more than walls may stop a member, a search under the table of walls may expand this many
/// times as many cells as a trial. An exact table takes about as long as that.
pub(crate) const TRIALS_PER_EXACT_TABLE: usize = 6;

/// In one tick, a review may reach this many cells, and [`REVIEW_WORK_PER_MEMBER`] more for each
/// member. That is about a third of the time of a plain tick.
pub(crate) const LEAST_REVIEW_WORK: usize = 500;
pub(crate) const REVIEW_WORK_PER_MEMBER: usize = 2;

/// Checking this many steps of a guide counts as reaching one cell.
pub(crate) const STEPS_CHECKED_PER_EXPANSION: usize = 8;

// Dead ends

/// A dead end gives right of way only if it has at most this many cells.
pub(crate) const DEAD_END_CELLS: usize = 48;

/// Right of way lasts this many ticks beyond the dead end's mouth.
pub(crate) const TICKS_TO_GET_CLEAR: u32 = 3;

// Gatherings

/// An area's core has this many cells for each member. The free ones let a late member push in.
pub(crate) const CORE_CELLS_PER_MEMBER: f64 = 1.25;

/// A member rests outside the core once it has failed this many times in a row to move.
pub(crate) const STALLED_TICKS: u32 = 8;

// Jams

/// The leader is in a jam once it has stalled or turned back this many times without getting nearer
/// to its goal than before. Each such event is a *setback*. Backing out of a corridor to let one
/// member by is a single setback.
pub(crate) const SETBACKS_IN_A_JAM: u32 = 3;

/// A setback counts 1 while the leader is waiting for its turn, and otherwise this much.
pub(crate) const SETBACK_WEIGHT: u32 = 16;

/// The leader is also in a jam once it has been pushed off its goal this many times.
pub(crate) const EVICTIONS_IN_A_JAM: u32 = 3;

/// A script ends when the leader is at its goal, or this many steps nearer to it than ever before.
pub(crate) const HEADWAY: usize = 16;

/// A rescue brings at most this many other members to their goals by exchanges. It takes only
/// members whose guides have at most [`STEPS_IN_A_SORT`] steps.
pub(crate) const MEMBERS_IN_A_SORT: usize = 15;
pub(crate) const STEPS_IN_A_SORT: usize = 64;

/// A member acts in a script only if its pace is at most about this many times the leader's.
pub(crate) const SLOWEST_ACTOR: u32 = 16;

/// A rescue's LaCAM search moves at most this many members.
pub(crate) const MEMBERS_IN_A_JAM: usize = 8;

/// Rescues may do this much work for each tick that passes. A unit of work is a cell that an
/// exchange visits, or one member's choice in LaCAM.
pub(crate) const RESCUE_WORK_PER_TICK: usize = 1000;

/// Work that is not spent is saved, up to this much. This bounds the time of one rescue.
pub(crate) const MOST_RESCUE_WORK: usize = 64_000;

/// A rescue waits until this much work has been saved.
pub(crate) const LEAST_RESCUE_WORK: usize = 8000;

// Exchanges

/// A pair tries this many junctions in each direction. The nearest nearly always serves if any
/// does.
pub(crate) const JUNCTIONS_TRIED: usize = 4;

/// A pair takes at most this many steps before it tries the junctions again. Two steps take both
/// members off a junction.
pub(crate) const SHIFTS_BEFORE_A_JUNCTION: usize = 2;

// Planning

/// A plan starts afresh after this many wasted ticks. Plans that succeed in crowded mazes seldom
/// waste as many.
pub(crate) const FIRST_LIMIT: u32 = 100;

/// Each fresh start raises that limit by one part in this many, so that a jam which must be solved
/// gets enough time.
pub(crate) const LIMIT_GROWTH_DIVISOR: u32 = 4;

/// After this many fresh starts, a plan that runs into a jam is finished by exchanges if it can be.
pub(crate) const PLAIN_RESTARTS: u32 = 2;

/// Those exchanges may visit this many cells for each choice that LaCAM has made since they were
/// last tried.
pub(crate) const SORT_WORK_PER_CHOICE: usize = 8;

// Improving a plan

/// At most this many members are replanned together. Small groups fail less often in a crowd, and
/// large ones can undo more.
pub(crate) const LARGEST_GROUP: usize = 8;

/// To fill a group, at most this many random shortest paths are checked for members in the way.
pub(crate) const WALKS: usize = 8;
