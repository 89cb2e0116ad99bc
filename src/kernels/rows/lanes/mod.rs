//! Arithmetic on a *line* of 16 numbers, such as a row of a block. Each number is in a *lane*.
//!
//! There are two ways to do it, with the same results to the last bit: in vector registers, and in
//! plain loops.

mod plain;
mod vectors;

pub(crate) use plain::Plain;
pub(crate) use vectors::Vectors;

use crate::grid::BLOCK;
use crate::kernels::blocks::GaveUp;

/// A line's costs in memory.
pub(crate) type Costs = [f64; BLOCK];

/// A token for one way to do the arithmetic. No value may be NaN, unless it is only compared.
pub(crate) trait Lanes: Copy {
    type Line: Copy;
    /// A yes or no for each lane.
    type Mask: Copy;

    fn load(self, costs: &Costs) -> Self::Line;
    fn load_quarters(self, quarters: [&[f64; 4]; 4]) -> Self::Line;
    fn splat(self, value: f64) -> Self::Line;
    fn store(self, line: Self::Line, costs: &mut Costs);

    fn add(self, a: Self::Line, b: Self::Line) -> Self::Line;
    fn scale(self, line: Self::Line, factor: f64) -> Self::Line;
    fn min(self, a: Self::Line, b: Self::Line) -> Self::Line;
    /// Moves each value to the next lower lane. Infinity comes in at the top.
    fn shift_lower(self, line: Self::Line) -> Self::Line;
    /// Moves each value to the next higher lane. Infinity comes in at the bottom.
    fn shift_higher(self, line: Self::Line) -> Self::Line;

    fn no_lanes(self) -> Self::Mask;
    fn less(self, a: Self::Line, b: Self::Line) -> Self::Mask;
    fn at_most(self, a: Self::Line, b: Self::Line) -> Self::Mask;
    fn and(self, a: Self::Mask, b: Self::Mask) -> Self::Mask;
    fn or(self, a: Self::Mask, b: Self::Mask) -> Self::Mask;
    fn any(self, mask: Self::Mask) -> bool;
    /// A bit for each lane that is set.
    fn bits(self, mask: Self::Mask) -> u16;
    /// `value` in the lanes that are set, and `line` in the others.
    fn replace(self, line: Self::Line, mask: Self::Mask, value: f64) -> Self::Line;

    /// `chosen` in the lanes that are set, and `other` in the others.
    fn select(self, mask: Self::Mask, chosen: Self::Line, other: Self::Line) -> Self::Line;

    /// Transposes the first 16 lines.
    fn transpose(self, from: &[Costs], to: &mut [Costs]);

    /// Runs a loop that is reached from several places, each with its own constants. Vectors have a
    /// copy in each place, for speed. Plain loops share one, to keep the crate's build short.
    fn specialise<O>(self, job: impl FnOnce() -> O) -> O;

    /// The lanes where `new` is below `old` by more than `slack`.
    #[inline(always)]
    fn gains(self, new: Self::Line, old: Self::Line, slack: f64) -> Self::Mask {
        self.less(new, self.add(old, self.splat(-slack)))
    }

    /// A bit for each cost that is below infinity.
    #[inline(always)]
    fn finite(self, costs: &Costs) -> u16 {
        self.bits(self.less(self.load(costs), self.splat(f64::INFINITY)))
    }

    /// Gives up unless each rate is at least `least`, and either below `most` or infinity. Returns
    /// whether they are all finite.
    #[inline(always)]
    fn check_range(self, rates: &[Costs], least: f64, most: f64) -> Result<bool, GaveUp> {
        let least = self.splat(least);
        let most = self.splat(most);
        let infinity = self.splat(f64::INFINITY);
        // Every lane, to begin with.
        let mut is_enough = self.at_most(infinity, infinity);
        let mut is_high = self.no_lanes();
        for line in rates {
            // NaN fails this comparison too.
            is_enough = self.and(is_enough, self.at_most(least, self.load(line)));
            is_high = self.or(is_high, self.at_most(most, self.load(line)));
        }
        // Only if some rate is high does a second pass have to tell infinity from a rate that is
        // too large.
        let is_all_finite = !self.any(is_high);
        let mut is_too_high = self.no_lanes();
        if !is_all_finite {
            for line in rates {
                let line = self.load(line);
                let is_high_and_finite =
                    self.and(self.at_most(most, line), self.less(line, infinity));
                is_too_high = self.or(is_too_high, is_high_and_finite);
            }
        }
        let is_in_range = self.bits(is_enough) == u16::MAX && !self.any(is_too_high);
        if is_in_range { Ok(is_all_finite) } else { Err(GaveUp::OutOfRange) }
    }
}

/// Unoptimised, a vector operation is a stack of calls, and takes several times as long as a loop.
/// So a user's debug build has only the plain loops, and also compiles sooner. A crate cannot see
/// its own `opt-level`, so debug assertions stand for it. In an optimised build that has them, the
/// compiler vectorises the loops.
pub(crate) const USES_VECTORS: bool = cfg!(test) || !cfg!(debug_assertions);

/// Runs a job with the best [`Lanes`]. Without AVX2 that is the plain loops, which the compiler
/// vectorises well enough. A second job, after `else`, replaces the first for the plain loops.
macro_rules! with_lanes {
    ($lanes:ident => $job:expr) => {
        crate::kernels::rows::lanes::with_vectors!($lanes => $job, else {
            let $lanes = crate::kernels::rows::lanes::Plain;
            $job
        })
    };
    ($lanes:ident => $job:expr, else $plain_job:expr) => {
        crate::kernels::rows::lanes::with_vectors!($lanes => $job, else $plain_job)
    };
}

#[cfg(target_arch = "x86_64")]
macro_rules! with_vectors {
    ($lanes:ident => $job:expr, else $plain_job:expr) => {{
        use crate::kernels::rows::lanes::{USES_VECTORS, Vectors};

        if const { USES_VECTORS } && let Some(avx2) = crate::support::simd_level().as_avx2() {
            let $lanes = Vectors(avx2);
            crate::support::vectorize!(avx2, _ => $job)
        } else {
            $plain_job
        }
    }};
}

#[cfg(not(target_arch = "x86_64"))]
macro_rules! with_vectors {
    ($lanes:ident => $job:expr, else $plain_job:expr) => {{
        use crate::kernels::rows::lanes::{USES_VECTORS, Vectors};

        if const { USES_VECTORS } {
            crate::support::with_simd!(simd => {
                let $lanes = Vectors(simd);
                $job
            })
        } else {
            $plain_job
        }
    }};
}

pub(crate) use {with_lanes, with_vectors};
