//! The lengths of steps, which depend on the size of a cell.

use std::f64::consts::SQRT_2;
use std::fmt;

use super::Offset;

/// The lengths of the steps to adjacent cells. Each `f64` is stored as its bits, so that the type
/// is `Eq` and `Hash`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct StepLengths {
    vertical: u64,
    horizontal: u64,
    diagonal: u64,
}

impl StepLengths {
    /// The lengths over square cells of side 1.
    pub const SQUARE: Self = Self::new(1.0, 1.0, SQRT_2);

    /// A diagonal is as long as a straight step.
    pub const UNIT: Self = Self::new(1.0, 1.0, 1.0);

    const fn new(vertical: f64, horizontal: f64, diagonal: f64) -> Self {
        Self {
            vertical: vertical.to_bits(),
            horizontal: horizontal.to_bits(),
            diagonal: diagonal.to_bits(),
        }
    }

    pub fn over_cells(height: f64, width: f64) -> Self {
        Self::new(height, width, hypotenuse(height, width))
    }

    #[inline(always)]
    pub fn vertical(&self) -> f64 {
        f64::from_bits(self.vertical)
    }

    #[inline(always)]
    pub fn horizontal(&self) -> f64 {
        f64::from_bits(self.horizontal)
    }

    #[inline(always)]
    pub fn diagonal(&self) -> f64 {
        f64::from_bits(self.diagonal)
    }

    /// The Euclidean length of any offset.
    #[inline(always)]
    pub fn leap(&self, offset: Offset) -> f64 {
        let (down, right) = offset;
        hypotenuse(down as f64 * self.vertical(), right as f64 * self.horizontal())
    }
}

impl fmt::Debug for StepLengths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        [self.vertical(), self.horizontal(), self.diagonal()].fmt(f)
    }
}

/// The length of an offset over square cells of side 1.
#[inline]
pub(crate) fn euclidean(offset: Offset) -> f64 {
    let (down, right) = offset;
    hypotenuse(down as f64, right as f64)
}

/// This uses `sqrt`, which, unlike `hypot`, rounds the same way on every platform.
#[inline]
fn hypotenuse(down: f64, right: f64) -> f64 {
    (down * down + right * right).sqrt()
}
