//! The numbers that were set by measurement. Each says what it bounds, and names the benchmark that set it.

/// Repairing one cell takes about as long as preparing this many.
pub(crate) const CELLS_PER_REPAIR: usize = 16;

/// Four ways, a map is cluttered if more than this share of its cells are at a corner. A block then holds so
/// many jump points that sweeping it is quicker than visiting them.
pub(crate) const CLUTTER_FOR_STEPS: f64 = 1.0 / 24.0;

/// Eight ways, it is cluttered if the share of cells at corners times the share of floors is more than this. The
/// floors count since blocks of costs slow down where the ways wind. Walls scattered over 7% to 32% of a map do it.
pub(crate) const CLUTTER_FOR_COSTS: f64 = 0.195;

/// Nearer than this many steps, there are too few jump points for blocks of costs to win.
pub(crate) const NEAR_STEPS: u64 = 32;

/// Landmarks that add less than this share to the open ground between a query's ends see nothing in the way.
/// Looking them up would then cost more than it saves.
pub(crate) const LEAST_DETOUR: f64 = 0.01;

/// Expanding a jump point takes about as long as this many cells of a landmark's search.
pub(crate) const CELLS_PER_EXPANSION: usize = 8;

/// A short trial covers the cells within about this many steps.
pub(crate) const TRIAL_STEPS: usize = 3;

/// A cell is a soft wall if it costs this many times what a cheap cell does.
pub(crate) const SOFT_WALL: f64 = 64.0;

/// No cell is seen as dearer than this many soft walls. A detour across a large map costs about that
/// much, so a higher cost would change few routes.
pub(crate) const COST_CAP_IN_SOFT_WALLS: f64 = 64.0;

/// One open cell in this many is cheap. A map may be nearly all soft walls.
pub(crate) const CELLS_PER_CHEAP_CELL: usize = 20;

/// About how many cells are sampled to find what a cheap one costs.
pub(crate) const SAMPLED_CELLS: usize = 1024;

/// With fewer directed links than this, their extents leave the bounds strong enough.
pub(crate) const MANY_DIRECTED_LINKS: usize = 64;

/// A diagonal is followed this far at a time, so that a short query does not cross an open map.
pub(crate) const DIAGONAL_STRETCH: u32 = 32;

/// A corridor is followed round this many bends at a time, so that a short query does not go to its end.
pub(crate) const CORRIDOR_BENDS: u32 = 32;

/// A cell's potentials then take 56 bytes, so that a bound is one or two cache misses.
pub(crate) const LANDMARKS: usize = 14;

/// The rounding errors of this many fits come to 3% of a potential's span.
pub(crate) const MAX_FITS: usize = 1 << 15;

/// A bound's *weakness* is the share of a path's cost that it leaves out. Fresh landmarks have about this
/// much, which is therefore no loss.
pub(crate) const FRESH_WEAKNESS: f64 = 0.05;

/// The share of a query's work that is lost grows about this many times as fast as the weakness.
pub(crate) const LOSS_PER_WEAKNESS: f64 = 2.0;

/// Fresh landmarks save a query a little over half of its work.
pub(crate) const MOST_LOSS: f64 = 0.5;

/// Edits that lower no cost leave the bounds as they were, so they renew at most once in this many.
pub(crate) const RAISES_PER_RENEWAL: usize = 100;

/// A map that keeps voiding its landmarks multiplies the price of a fresh start by up to this.
pub(crate) const MOST_BACKOFF: usize = 16;

/// [`Landmarks::between`] allows for the extents up to this many times the start's gap from the goal, so
/// that a near goal is quick. Any value gives an admissible bound.
pub(crate) const EXTENT_REACH: f32 = 1.25;

/// About this many gaps are worked out in the time that a search takes for one cell.
pub(crate) const GAPS_PER_CELL: usize = 8;
