//! Memory whose cost follows what a search touches, and that a thread keeps between searches.

pub(crate) mod huge;
mod paged;
mod scratch;
mod slots;

pub(crate) use paged::{PAGE, Paged, Sparse};
pub(crate) use scratch::{Pooled, Scratch};
pub(crate) use slots::Slots;

/// A value that is placed so that no vector in it straddles a cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Aligned<V>(pub V);
