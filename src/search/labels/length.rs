//! The two types of distance: counts of steps, and costs.

use std::fmt::{Debug, Display};

use crate::support::Private;

/// The bit that marks a step count as not reached. No grid has enough cells for a real count to set
/// it.
pub(crate) const UNSEEN: u32 = 1 << 31;

/// How a field measures distance: `u32` steps from [`Bfs`](crate::Bfs), or `f64` costs from
/// [`Dijkstra`](crate::Dijkstra). This trait is sealed.
pub trait Length:
    SealedLength + Copy + PartialOrd + From<u32> + Into<f64> + Debug + Display
{
}

/// What the crate needs of a [`Length`]. It is public only in name: it cannot be reached from
/// outside the crate.
pub trait SealedLength: Send + Sync + 'static {
    /// This value, or any greater one, marks a cell that was not reached.
    #[doc(hidden)]
    const UNREACHED: Self;

    /// Converts a distance from `f64` to this type. A count of steps converts exactly.
    #[doc(hidden)]
    fn from_cost(cost: f64, _: Private) -> Self;

    /// Calls `for_steps` if this type is `u32`, and `for_costs` if it is `f64`, and passes it
    /// `self`. This lets generic code call functions that are compiled only once.
    #[doc(hidden)]
    fn select(
        self,
        for_steps: impl FnOnce(u32) -> Vec<u32>,
        for_costs: impl FnOnce(f64) -> Vec<f64>,
        _: Private,
    ) -> Vec<Self>
    where
        Self: Sized;
}

impl Length for u32 {}
impl Length for f64 {}

impl SealedLength for u32 {
    const UNREACHED: Self = UNSEEN;

    #[inline]
    fn from_cost(cost: f64, _: Private) -> Self {
        cost as Self
    }

    fn select(
        self,
        for_steps: impl FnOnce(u32) -> Vec<u32>,
        _: impl FnOnce(f64) -> Vec<f64>,
        _: Private,
    ) -> Vec<Self> {
        for_steps(self)
    }
}

impl SealedLength for f64 {
    const UNREACHED: Self = Self::INFINITY;

    #[inline]
    fn from_cost(cost: f64, _: Private) -> Self {
        cost
    }

    fn select(
        self,
        _: impl FnOnce(u32) -> Vec<u32>,
        for_costs: impl FnOnce(f64) -> Vec<f64>,
        _: Private,
    ) -> Vec<Self> {
        for_costs(self)
    }
}
