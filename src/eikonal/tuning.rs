//! The numbers that tune `Eikonal`. The core's `tuning.rs` explains how to read the measurements.

/// A block with fewer open 2×2 squares than this is settled cell by cell, because scans would need
/// many rounds there. If every block is scanned, `cost surface/maze512-1-0` takes 1.8×. If none is,
/// `cost surface/den520d` takes 3.1×, and at twice the value 1.2×. Half the value makes no
/// difference.
pub(crate) const FEW_OPEN_SQUARES: u32 = 64;

/// Four cells are *even* if the most expensive costs at most this many times what the cheapest
/// does. This affects the results, so no timing can set it. The value is an unmeasured estimate.
pub(crate) const EVEN_RATIO: f64 = 1.5;
