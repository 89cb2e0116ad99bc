//! What all the benchmarks share: the maps, the hand-written rivals and the timing.

pub mod by_hand;
pub mod contest;
pub mod maps;
pub mod terrain;
