//! The numbers that tune searches with state. The core's `tuning.rs` explains how to read the
//! measurements.
//!
//! A *node allowed* is one of the `max_states` nodes that a search may reach. `space` defines bands
//! and layers, and `lazy` defines offers.

// Lazy deletion

/// At most this many offers are taken from the queue between checks of the memory, which also
/// bounds a batch. With 32, `state/cart` takes 1.2×.
pub(crate) const LARGEST_BATCH: usize = 1024;

/// A batch of at least this many nodes is sorted by layer, so that the branches in the user's
/// closure can be predicted. If no batch is sorted, `state/cart` takes 1.2×. If every batch is,
/// `state/turns` takes 1.4×.
pub(crate) const LEAST_SORTED: usize = 128;

/// The cache of recent offers is turned on once more than one in this many offers was popped after
/// its node had been closed. If it is never on, `eight headings/141²/path` takes 1.5×. If it is
/// always on, `state/turns` takes 1.06×, which is small but repeats.
pub(crate) const OFFERS_PER_LOSS: usize = 2;

/// That cache has at most this many entries, so that it stays in the processor's cache. The size is
/// not sensitive: half or double changes `eight headings/141²/path` by at most 7%.
pub(crate) const MOST_RECENT: usize = 1 << 14;

// The cache of steps between cells

/// The cache holds at most this many cells, which take about 10 MiB with their steps. With only 16
/// entries, `state/cart` takes 1.2×. The exact value is an estimate.
pub(crate) const MAX_CACHE_ENTRIES: usize = 1 << 17;

/// The cache is emptied when it holds more than this many steps for each entry that it may have.
/// The value is an unmeasured estimate.
pub(crate) const STEPS_PER_ENTRY: usize = 4;

/// The cache may have one entry for this many nodes allowed. An entry and its steps may take 200
/// bytes while they grow, which makes 12 bytes for each node. With 1, the test
/// `counting_steps_with_state_ends_within_its_bound_on_open_grids` fails.
pub(crate) const NODES_PER_ENTRY: usize = 16;

// The bound on memory

/// This is the default of `max_states`. It lets most searches take about a gigabyte, so that a
/// state which never repeats does not exhaust the machine. It is a policy, and no benchmark set it.
pub(crate) const DEFAULT_MAX_STATES: usize = 1 << 26;

/// Labels that are kept in bands may take this many bytes for each node allowed. `max_states`
/// promises 100: twice this for the labels while they grow, 12 for the step cache, 8 for the last
/// expansions, and 32 for the layers. Without this limit and the next, the test
/// `a_state_that_never_repeats_ends_within_its_bound` fails.
pub(crate) const BYTES_PER_NODE_ALLOWED: usize = 24;

/// Labels that are kept in bands may also take only this many bytes for each node reached. A node
/// that is stored on its own takes about half as many, but is slower. The value is an unmeasured
/// estimate.
pub(crate) const BYTES_PER_NODE_REACHED: usize = 128;

/// The bands may take this many bytes however few nodes are reached, because a search that has just
/// begun has had no time to fill them. The value is an unmeasured estimate.
pub(crate) const BYTES_AT_FIRST: usize = 1 << 20;

/// A band has at most 2 to this power of cells, which keeps a layer's share of the labels' index to
/// 2 KiB on any grid. The value follows from that size, and was not measured.
pub(crate) const MAX_BAND_BITS: u32 = 13;

/// Between checks of the memory, one node may be expanded for this many nodes allowed. Each of its
/// 8 edges may add a layer of 2 KiB, which makes 8 bytes for each node allowed. The value follows
/// from that sum, and was not measured.
pub(crate) const NODES_ALLOWED_PER_EXPANSION: usize = 2048;

/// At most this many nodes are expanded between checks of the memory, however many are allowed. The
/// value is an unmeasured estimate.
pub(crate) const MOST_EXPANSIONS_PER_CHECK: usize = 256;

/// Lazy deletion gives up when it has logged one offer for this many nodes allowed. An offer takes
/// 8 bytes in the log and up to 64 in a growing queue, and may add a layer. The value is an
/// estimate from those sizes: the tests in tests/memory.rs also pass with 1.
pub(crate) const NODES_ALLOWED_PER_OFFER: usize = 4;
