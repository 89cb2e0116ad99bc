//! What all the benchmarks share: the maps, the hand-written rivals and the timing.

pub mod by_hand;
pub mod contest;
pub mod maps;
// Some of it serves only the rivals' package.
#[allow(dead_code)]
pub mod puzzles;
pub mod terrain;

pub mod volumes;
