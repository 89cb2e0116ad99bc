//! The numbers that were set by measurement. Each says what it bounds, and names the benchmark that set it.

/// Up to this many links are looked at one by one, which gives a better bound than their index does.
pub(crate) const FEW_LINKS: usize = 32;

/// Cells are halved this many times, into at most 8 boxes. More would slow every expansion.
pub(crate) const GOAL_BOX_SPLITS: u32 = 3;

/// Enough nodes for their edges' cache misses to overlap.
pub(crate) const BEST_FIRST_BATCH: usize = 32;

/// The scan looks at this many cells for each one that the search may expand, which takes about
/// as long.
pub(crate) const SCANS_PER_EXPANSION: usize = 16;

/// The search's first budget, in cells. Each new try starts afresh with [`BUDGET_GROWTH`] times the last,
/// so all the earlier ones add only a third.
pub(crate) const TOWARD_FIRST_BUDGET: usize = 64;

pub(crate) const TOWARD_BUDGET_GROWTH: usize = 4;

/// A detour may rejoin the path at any of this many cells after a blocked step. That is far enough to pass
/// a few units in a row, and near enough to aim at.
pub(crate) const REJOIN_WITHIN: usize = 16;

/// Enough to pass one wall. A detour searches so many cells at a time, and is not charged for the first lot.
/// So a long path may have many.
pub(crate) const FREE_CELLS_PER_DETOUR: usize = 32;

/// A search that stays within this many steps is quicker cell by cell than one block is.
pub(crate) const TINY_STEPS: usize = 3;

/// A search with a heuristic skips whole blocks, which the flood would not. So its work budget is this
/// many times as large.
pub(crate) const HEURISTIC_BUDGET_FACTOR: usize = 2;

/// A path too long for blocks may be in a thin corridor, which would not pay for the flood. So the FIFO
/// loop gets this many times its usual share.
pub(crate) const LONG_PATH_FACTOR: usize = 8;

/// The flood takes under 3 MB for this many cells. So on a grid this small, it starts as soon as
/// blocks give up.
pub(crate) const SMALL_GRID: usize = 1 << 19;

/// The flood that takes over reads the whole grid, so a fair share of that must have been spent first:
/// one scan for this many cells of the grid.
pub(crate) const GRID_CELLS_PER_SCAN: usize = 1024;

/// The cache of weights has a byte for each cell of a large grid, up to what a processor can keep near.
pub(crate) const MAX_CACHE_BYTES: usize = 8 << 20;

/// A path's cache starts this many times as large as a field's, to hold a whole front. A field keeps to
/// the 11 bytes a cell that it promises, and needs less: it comes back to a block while its weights are
/// kept.
pub(crate) const PATH_CACHE_FACTOR: usize = 6;

/// A goal this many steps away on open ground is near enough for the whole trial. The ground
/// between it and the source then has about as many cells as the trial does.
pub(crate) const NEAR_STEPS: f64 = 32.0;

/// A trial that runs out goes on for this many cells more if it has come over half as many steps nearer
/// the goals since it began or was last extended. So a search across open ground never needs blocks. A
/// short trial is one such extension.
pub(crate) const TRIAL_EXTENSION: usize = 32;

/// Reading a block takes about as long as finding the parents of this many cells one by one.
pub(crate) const WIDE_PLATEAU: usize = 80;

/// A block is tried at most this often. What is left is crossed cell by cell.
pub(crate) const MOST_PLATEAU_VISITS: u32 = 3;

/// Asking a cheap rule about one heading of a block.
pub(crate) const WORK_PER_PLANE: usize = 2;

/// Taking a block from the open list, and offering its costs to its neighbours.
pub(crate) const WORK_PER_VISIT: usize = 4;

/// A transpose, with the scans that follow it.
pub(crate) const WORK_PER_TRANSPOSE: usize = 1;

pub(crate) const LEAST_REPAIR_BUDGET: usize = 32;

pub(crate) const STEP_BLOCK_CELLS_PER_REPAIR: usize = 96;

pub(crate) const FLOODED_CELLS_PER_REPAIR: usize = 40;

pub(crate) const COST_BLOCK_CELLS_PER_REPAIR: usize = 20;

pub(crate) const LABELS_PER_REPAIR: usize = 12;

/// The buckets in the ring. With 128 to a typical rise, it holds a key that rises 64 times as far.
pub(crate) const QUEUE_BUCKETS: usize = 8192;

/// A typical rise spans 2 to this power of buckets, so that few keys share one.
pub(crate) const BUCKETS_PER_RISE_LOG2: u64 = 7;

/// How many rises make a fair first sample for the scale.
pub(crate) const LEAST_RISES: u64 = 16;

/// The quadtree is not divided below this many links, which are as quick to scan.
pub(crate) const LEAF_LINKS: usize = 8;

/// How many cells a search expands between calls of [`CellLabels::grow_early`].
pub(crate) const EXPANSIONS_PER_GROWTH: usize = 1024;

/// A list that can never take more than this gets a single buffer, which an allocator is quick to reuse.
pub(crate) const SMALL_LIST_BYTES: usize = 4 << 20;

/// A list with room for this many items is [grown early](Slots::grow_early). A shorter one may fill up between calls.
pub(crate) const LONG_LIST: usize = 64;

/// Below this size, little of a buffer lies in whole huge pages.
pub(crate) const HUGE_BYTES: usize = 8 << 20;

/// The most that one thread keeps, in bytes: the scratch of a search of a few million cells.
pub(crate) const KEPT_BYTES: usize = 64 << 20;

/// The most buffers that one thread keeps: several searches' worth. Every loan looks through them.
pub(crate) const KEPT_BUFFERS: usize = 32;

/// The cells that a search for steps which may prove tiny expands before it turns to blocks. It is room for 7×7 cells.
pub(crate) const STEP_TRIAL_CELLS: usize = 64;

/// The scans that a block of steps may take on average. Ten take about as long as flooding a block.
pub(crate) const SCANS_PER_BLOCK: usize = 10;

/// The flood takes over from the FIFO loop after one cell in this many of the grid.
pub(crate) const FLOOD_SHARE: usize = 64;

/// The cells that a search for costs which may prove short expands before it turns to blocks. It is four blocks' worth.
pub(crate) const COST_TRIAL_CELLS: usize = 1024;

/// The work that blocks of costs may do beyond one unit for each cell that they reach.
pub(crate) const SPARE_WORK: usize = 2048;

/// The least memory for keeping blocks' weights: the planes of 16 blocks with diagonals.
pub(crate) const LEAST_CACHE_BYTES: usize = 288 << 10;
