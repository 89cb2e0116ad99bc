//! The numbers that were set by measurement. Each says what it bounds, and names the benchmark that set it.

/// A block is narrow if it has fewer open squares of 2×2 cells than this. Scans would need many rounds there.
pub(crate) const FEW_OPEN_SQUARES: u32 = 64;

/// Four cells are *even* if the most expensive costs at most this many times what the cheapest does.
pub(crate) const EVEN_RATIO: f64 = 1.5;
