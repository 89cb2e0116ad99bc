//! What a search records about one cell.

use std::fmt::{Debug, Display};

/// The bit that marks a step count as not reached. No grid has so many cells.
pub(crate) const UNSEEN: u32 = 1 << 31;

/// How a field measures distance: `u32` steps from [`Bfs`](crate::Bfs), or `f64` costs from
/// [`Dijkstra`](crate::Dijkstra). This trait is sealed.
pub trait Length: Sealed + Copy + PartialOrd + From<u32> + Into<f64> + Debug + Display {}

/// Public only in name: it cannot be reached from outside the crate.
pub trait Sealed: Send + Sync + 'static {
    /// This and everything above it marks a cell that was not reached.
    const UNREACHED: Self;
}

impl Length for u32 {}
impl Length for f64 {}

impl Sealed for u32 {
    const UNREACHED: Self = UNSEEN;
}

impl Sealed for f64 {
    const UNREACHED: Self = Self::INFINITY;
}

/// Packed, so that a cell costs 5 or 9 bytes and one cache miss.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub(crate) struct Label<D> {
    pub length: D,
    /// The number of the move that the search followed into this cell, or `SOURCE`. The top bit
    /// is set once the cell's own moves have been tried.
    pub link: u8,
}

impl<D: Length> Label<D> {
    const SOURCE: u8 = 64;
    const SETTLED: u8 = 128;

    #[inline]
    pub fn reached(self) -> Option<D> {
        Some(self.length).filter(|&length| length < D::UNREACHED)
    }

    /// The move that the search followed into this cell.
    #[inline]
    pub fn arrival(self) -> Option<usize> {
        (self.link & Self::SOURCE == 0).then_some((self.link % Self::SOURCE).into())
    }

    #[inline]
    pub fn is_settled(self) -> bool {
        self.link & Self::SETTLED != 0
    }

    #[inline]
    pub fn settled(self) -> Self {
        Self { link: self.link | Self::SETTLED, ..self }
    }
}

impl<D: Length> Default for Label<D> {
    #[inline]
    fn default() -> Self {
        Self { length: D::UNREACHED, link: Self::SOURCE }
    }
}
