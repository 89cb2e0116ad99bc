//! The numbers that were set by measurement. Each says what it bounds, and names the benchmark that set it.

/// Repairing one cell takes about as long as finding the edges of this many corners.
pub(crate) const CORNERS_PER_REPAIR: usize = 8;

/// Or as long as reading this many cells of the map.
pub(crate) const CELLS_PER_REPAIR: usize = 256;

/// The room for edges, at 4 bytes each. Scattered walls over a tenth of a map need about 9.
pub(crate) const EDGES_PER_CELL: usize = 10;

/// How many corners are sampled to guess whether all the edges fit.
pub(crate) const SAMPLED_CORNERS: usize = 64;
