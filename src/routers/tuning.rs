//! The numbers that tune the routers. The core's `tuning.rs` explains how to read the measurements.

// Choosing between jump points and blocks

/// With four-way moves, a `Router` searches by blocks if more than this share of the map's cells
/// are at a corner. To derive it again:
///
/// 1. Run `Router, four ways` with this set to 0, which forces blocks, and to 1, which forces jump
///    points.
/// 2. Print each map's `clutter` in `Router::search`.
/// 3. Choose a value between the maps where jump points win and those where blocks win.
///
/// Blocks take 5.5× as long as jump points on `Berlin_0_256`, whose share is 0.035. Jump points
/// take 1.3× as long as blocks on `8room_000` (0.048), and 2.2× on `random512-10-0` (0.25). The
/// rule is wrong for `maze512-1-0` (0.14), where jump points would take 0.74×.
pub(crate) const CLUTTER_FOR_STEPS: f64 = 1.0 / 24.0;

/// With eight-way moves, a `Router` searches by blocks if the share of cells at corners, times the
/// share of open cells, is more than this. Open cells count because blocks of costs slow down where
/// paths wind.
///
/// Derive it as for [`CLUTTER_FOR_STEPS`], from that product and the jobs `Router, scattered walls`
/// and `Router, eight ways`. Blocks take 1.13× as long as jump points among 5% walls, where the
/// product is 0.150, and 1.09× among 35% (0.182). Jump points take 1.9× as long as blocks on
/// `random512-10-0` (0.226), and 1.6× among 25% walls (0.239). So any value from 0.19 to 0.22 fits.
pub(crate) const CLUTTER_FOR_COSTS: f64 = 0.195;

/// With eight-way moves, a goal within this many steps is sought by jump points on any map. Without
/// this exception, `near goals/10% walls, 10 steps/Router` takes 6.4×. At half the value, the job
/// of 30 steps takes 2.7×.
pub(crate) const NEAR_STEPS: u64 = 32;

// Jump points

/// A diagonal is followed for this many cells at a time, so that a short query does not cross an
/// open map. With no limit, `A goal 3 cells away` takes 55×. At half and double it takes 0.75× and
/// 1.45×.
pub(crate) const DIAGONAL_STRETCH: u32 = 32;

/// A corridor is followed round at most this many bends at a time. If no bend is followed,
/// `Router, eight ways/maze512-1-0` takes 1.7×. With no limit, the test
/// `a_router_does_not_follow_a_corridor_far_past_a_near_goal` fails. The exact value is an
/// estimate.
pub(crate) const CORRIDOR_BENDS: u32 = 32;

// Queries of a `CostRouter`

/// A goal within this many steps gets a trial cell by cell, even if the landmarks show an obstacle.
/// Without this exception, `near goals/10% walls, 2 steps/CostRouter` takes 3.5×. If every goal
/// gets a trial, the job of 10 steps takes 1.6×.
pub(crate) const TRIAL_STEPS: usize = 3;

/// A trial for a direct path may expand this many cells for each step of that path, beyond the
/// core's `TRIAL_EXTENSION`. The value is an unmeasured estimate.
pub(crate) const DIRECT_CELLS_PER_STEP: f64 = 2.0;

/// A query tries a direct path only if it has at most this many goals, since it makes a heuristic
/// for each. The value is an unmeasured estimate.
pub(crate) const MOST_DIRECT_GOALS: usize = 16;

// Several goals

/// Goals within this many rows and columns of the nearest one share a search. It is wide enough for
/// the cells round a small room, which `path_toward` searches for.
pub(crate) const GROUP_REACH: usize = 16;

/// Goals that fall into more groups than this share one search. The value is an unmeasured
/// estimate.
pub(crate) const MOST_GROUPS: usize = 8;

/// When a mask cuts off a target, `path_toward` floods back from it for one unit of work for each
/// this many cells of the map. That covers up to about a tenth of the map, in far less time than
/// the field that is needed otherwise.
pub(crate) const CELLS_PER_POCKET_WORK: usize = 256;

/// Jump point search tests each of its goals in turn, so more than this many are left to blocks.
/// The value is an unmeasured estimate.
pub(crate) const MOST_JUMP_GOALS: usize = 64;

// Edits

/// A batch of edits rebuilds the router if it changes more than one in this many cells. If no batch
/// rebuilds, `batches/362²/Router` takes 6.9×, and if every batch does, `batches/22²/Router` takes
/// 31×. The two ways tie at this value when the edits fill a square. For scattered edits,
/// rebuilding already wins at one cell in 128. `CostRouter` shares the value, and was not measured.
pub(crate) const CELLS_PER_REPAIR: usize = 16;

// Landmarks

/// A router has this many landmarks. A cell's potentials then take 56 bytes, so a bound costs one
/// or two cache misses. The value follows from that size, and other counts were not measured.
pub(crate) const LANDMARKS: usize = 14;

/// A cell is a *soft wall* if it costs this many times what a cheap cell does. The value is an
/// unmeasured estimate.
pub(crate) const SOFT_WALL: f64 = 64.0;

/// Landmarks treat no cell as costing more than this many soft walls. A detour across a large map
/// costs about that much, so a higher cost would change few routes. The value is an unmeasured
/// estimate.
pub(crate) const COST_CAP_IN_SOFT_WALLS: f64 = 64.0;

/// A *cheap* cell's cost is the quantile at one part in this many of the open cells' costs, so 20
/// gives the 5th percentile. The share is small because a map may be nearly all soft walls. The
/// value is an unmeasured estimate.
pub(crate) const CELLS_PER_CHEAP_CELL: usize = 20;

/// About this many cells are sampled to find what a cheap cell costs. The value is an unmeasured
/// estimate.
pub(crate) const SAMPLED_CELLS: usize = 1024;

/// `Landmarks::between` allows for the extents that lie within this many times the start's gap from
/// the goal, so that a near goal is quick. Any value gives an admissible bound. The value is an
/// unmeasured estimate.
pub(crate) const EXTENT_REACH: f32 = 1.25;

/// The landmarks are disabled once edits have refitted more than this many cells since the oldest
/// potential was measured. The rounding errors then come to 3% of its span. The value follows from
/// that share, and was not measured.
pub(crate) const MAX_FITS: usize = 1 << 15;

// Placing the landmarks afresh after links are added

/// The landmarks are placed afresh when there are this many times as many links as when they were
/// last placed. The value is an unmeasured estimate.
pub(crate) const LINK_GROWTH: usize = 2;

/// For [`LINK_GROWTH`], a map counts as having had at least this many directed links, because a few
/// leave the bounds strong enough. The value is an unmeasured estimate.
pub(crate) const MANY_DIRECTED_LINKS: usize = 64;

/// The landmarks are also placed afresh when links have grown the largest region to more than this
/// many times its size. The value is an unmeasured estimate.
pub(crate) const REGION_GROWTH: f64 = 1.5;

// Renewing a landmark once queries have lost as much work as that takes

/// A bound's *weakness* is the share of a path's cost that it leaves out. Fresh landmarks have
/// about this much, so only a greater weakness counts as a loss. The value is an unmeasured
/// estimate.
pub(crate) const FRESH_WEAKNESS: f64 = 0.05;

/// The share of a query's work that counts as lost is this many times the excess weakness. The
/// value is an unmeasured estimate.
pub(crate) const LOSS_PER_WEAKNESS: f64 = 2.0;

/// At most this share of a query's work counts as lost. Fresh landmarks save about that much, by
/// the figure for `Router, landmarks` in docs/performance.md. Other values were not compared.
pub(crate) const MOST_LOSS: f64 = 0.5;

/// The unit of work is what a search of the whole map spends on one cell. Expanding a jump point
/// counts as this many units. The value is an unmeasured estimate.
pub(crate) const CELLS_PER_EXPANSION: usize = 8;

/// Working out this many gaps between extents counts as one cell of lost work. The value is an
/// unmeasured estimate.
pub(crate) const GAPS_PER_CELL: usize = 8;

/// An edit does one *slice* of a renewal: it searches, or stores, one part in this many of the
/// map's cells. A search visits most cells more than once, so a renewal takes a few times this many
/// edits. `edits, the slowest` shows the time of a slice.
pub(crate) const SLICES_PER_MAP: usize = 96;

/// A slice has at least this many cells, which take about as long as a short query. The value is an
/// unmeasured estimate. Unit tests use small maps, and need many slices on them.
pub(crate) const LEAST_SLICE: usize = if cfg!(test) { 256 } else { 2048 };

/// If edits keep disabling the landmarks, queries must lose twice as much work each time before a
/// renewal restores them, up to this factor. With no backoff, `a changing map/CostRouter` takes
/// about 1.3×. The exact value is an estimate.
pub(crate) const MOST_BACKOFF: usize = 16;
