//! Working memory for searches.
//!
//! `paged` has arrays that cost time and memory only where a search writes to them, and `slots` has
//! the list that stores their pages. `scratch` keeps buffers on each thread between searches.
//! `huge` asks the operating system for huge pages.

pub(crate) mod huge;
mod paged;
mod scratch;
mod slots;

pub(crate) use paged::{PAGE, Paged, Sparse};
pub(crate) use scratch::{Pooled, Scratch};
pub(crate) use slots::Slots;

/// A value aligned to 64 bytes, so that no vector in it straddles a cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Aligned<V>(pub V);
