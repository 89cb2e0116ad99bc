//! The numbers that were set by measurement. Each says what it bounds, and names the benchmark that set it.

/// A gigabyte or so for most searches, so that a state which never repeats does not take the machine.
pub(crate) const DEFAULT_MAX_STATES: usize = 1 << 26;

/// A batch of fewer nodes has too few in each layer to be worth [sorting](LazyDijkstra::sort_by_layer).
pub(crate) const LEAST_SORTED: usize = 128;

/// Few enough to stay in the processor's cache.
pub(crate) const MOST_RECENT: usize = 1 << 14;

/// An offer takes 8 bytes in the log, up to 64 in a queue that is growing, and may add a layer.
pub(crate) const NODES_ALLOWED_PER_OFFER: usize = 4;

pub(crate) const LARGEST_BATCH: usize = 1024;

/// A node on its own takes about half of this, and twice the time.
pub(crate) const BYTES_PER_NODE_REACHED: usize = 128;

/// A young search has had no time to fill its bands.
pub(crate) const BYTES_AT_FIRST: usize = 1 << 20;

/// `max_states` promises 100 bytes for each node allowed: twice this for the labels while they grow,
/// 12 for the step cache, 8 for the last expansions, and 32 for the layers.
pub(crate) const BYTES_PER_NODE_ALLOWED: usize = 24;

/// About 2 MiB. Prefetching fewer labels than this costs more than it saves.
pub(crate) const CHUNKS_IN_CACHE: usize = 160;

/// The cache is emptied when it has this many steps for each entry that it may have.
pub(crate) const STEPS_PER_ENTRY: usize = 4;

/// With their steps, these hold about 10 MiB. A cell that had to come from beyond the processor's cache
/// would save nothing.
pub(crate) const MAX_CACHE_ENTRIES: usize = 1 << 17;

/// While they grow, an entry and its steps may take 200 bytes. This makes that 12 bytes for each node allowed.
pub(crate) const NODES_PER_ENTRY: usize = 16;

/// This keeps a layer's share of the labels' index to 2 KiB, however large the grid is.
pub(crate) const MAX_BAND_BITS: u32 = 13;

/// The most nodes that are expanded between checks of the memory.
pub(crate) const MOST_EXPANSIONS_PER_CHECK: usize = 256;
