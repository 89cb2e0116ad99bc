//! The numbers that tune `AnyAngleRouter`. The core's `tuning.rs` explains how to read the
//! measurements.

// Edits

/// A batch of edits rebuilds the router if it changes more than
/// `corners / CORNERS_PER_REPAIR + cells / CELLS_PER_REPAIR` cells. A smaller batch is repaired
/// cell by cell. If every batch rebuilds, `batches/22²/AnyAngleRouter` takes 1.7×, and if none
/// does, `batches/124²/AnyAngleRouter` takes 11×. The exact value is an estimate.
pub(crate) const CORNERS_PER_REPAIR: usize = 8;

/// The second term of the limit that [`CORNERS_PER_REPAIR`] describes. It allows for a rebuild
/// having to read every cell. The two were only measured together.
pub(crate) const CELLS_PER_REPAIR: usize = 256;

// Searches in aisles

/// A plain search gives up once it has found a shorter way this many times for each corner that it
/// has reached. The value is an estimate: a lower one would start again on maps that have no
/// aisles.
pub(crate) const MOST_GAINS_PER_CORNER: usize = 5;

/// A search checks [`MOST_GAINS_PER_CORNER`] each time that it has made this many expansions. The
/// value is an unmeasured estimate.
pub(crate) const EXPANSIONS_PER_CHECK: usize = 128;

/// In a rough pass, the first this many corners that a scan asks about may be at any distance. The
/// value is an unmeasured estimate.
pub(crate) const ROUGH_EXEMPT_CORNERS: usize = 16;

// Memory

/// The cache has room for this many edges, of 4 bytes each, for each cell of the map. Scattered
/// walls over a tenth of a map need about 9. The value follows from the promise of 100 bytes a
/// cell, which the test
/// `an_any_angle_router_keeps_to_its_bound_however_many_corners_see_each_other` checks.
pub(crate) const EDGES_PER_CELL: usize = 10;

/// The corners and their edges together may take this many bytes for each cell. The rest of the
/// router takes less than the remaining 12 of its promised 100.
pub(crate) const BYTES_FOR_CORNERS: usize = 88;

/// A corner takes this many bytes, in the graph and in one query's labels and open list.
pub(crate) const BYTES_PER_CORNER: usize = 80;

/// A new router finds all its edges only if a corner has at most this many on average, or if there
/// are fewer edges than cells. Where corners see further, the number of edges grows faster than the
/// map, as in `AnyAngleRouter::new, scaling`.
pub(crate) const EAGER_EDGES_PER_CORNER: usize = 64;

/// About this many corners are sampled to guess whether all the edges fit in the cache. The value
/// is an unmeasured estimate.
pub(crate) const SAMPLED_CORNERS: usize = 64;

/// A full list of corners grows by one part in this many, because doubling would break the promise
/// on memory. The value is an unmeasured estimate.
pub(crate) const LIST_GROWTH_DIVISOR: usize = 8;
