//! A line as an array. The loops use `while` and indices, which cost least in a debug build.
//!
//! A release build needs them only on x86-64 without AVX2. There the loops are not inlined, since
//! their copies would lengthen every user's build for the sake of few processors.

use super::{Costs, Lanes};
use crate::grid::BLOCK;

#[derive(Clone, Copy)]
pub(crate) struct Plain;

/// The array of `$value` for each `$lane`.
macro_rules! for_each_lane {
    ($blank:expr, $lane:ident => $value:expr) => {{
        let mut values = [$blank; BLOCK];
        let mut $lane = 0;
        while $lane < BLOCK {
            values[$lane] = $value;
            $lane += 1;
        }
        values
    }};
}

/// The mask of the lanes where `$test` holds.
macro_rules! lanes_where {
    ($lane:ident => $test:expr) => {{
        let mut mask = 0;
        let mut $lane = 0;
        while $lane < BLOCK {
            mask |= ($test as u16) << $lane;
            $lane += 1;
        }
        mask
    }};
}

impl Lanes for Plain {
    type Line = Costs;
    type Mask = u16;

    #[inline]
    fn load(self, costs: &Costs) -> Costs {
        *costs
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(never))]
    fn load_quarters(self, quarters: [&[f64; 4]; 4]) -> Costs {
        for_each_lane!(0.0, lane => quarters[lane / 4][lane % 4])
    }

    #[inline]
    fn splat(self, value: f64) -> Costs {
        [value; BLOCK]
    }

    #[inline]
    fn store(self, line: Costs, costs: &mut Costs) {
        *costs = line;
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(never))]
    fn add(self, a: Costs, b: Costs) -> Costs {
        for_each_lane!(0.0, lane => a[lane] + b[lane])
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(never))]
    fn scale(self, line: Costs, factor: f64) -> Costs {
        for_each_lane!(0.0, lane => line[lane] * factor)
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(never))]
    fn min(self, a: Costs, b: Costs) -> Costs {
        for_each_lane!(0.0, lane => if a[lane] < b[lane] { a[lane] } else { b[lane] })
    }

    #[inline]
    fn shift_lower(self, line: Costs) -> Costs {
        let mut shifted = [f64::INFINITY; BLOCK];
        shifted[..BLOCK - 1].copy_from_slice(&line[1..]);
        shifted
    }

    #[inline]
    fn shift_higher(self, line: Costs) -> Costs {
        let mut shifted = [f64::INFINITY; BLOCK];
        shifted[1..].copy_from_slice(&line[..BLOCK - 1]);
        shifted
    }

    #[inline]
    fn no_lanes(self) -> u16 {
        0
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(never))]
    fn less(self, a: Costs, b: Costs) -> u16 {
        lanes_where!(lane => a[lane] < b[lane])
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(never))]
    fn at_most(self, a: Costs, b: Costs) -> u16 {
        lanes_where!(lane => a[lane] <= b[lane])
    }

    #[inline]
    fn and(self, a: u16, b: u16) -> u16 {
        a & b
    }

    #[inline]
    fn or(self, a: u16, b: u16) -> u16 {
        a | b
    }

    #[inline]
    fn any(self, mask: u16) -> bool {
        mask != 0
    }

    #[inline]
    fn bits(self, mask: u16) -> u16 {
        mask
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(never))]
    fn replace(self, line: Costs, mask: u16, value: f64) -> Costs {
        for_each_lane!(0.0, lane => if mask >> lane & 1 == 1 { value } else { line[lane] })
    }

    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(never))]
    fn select(self, mask: u16, chosen: Costs, other: Costs) -> Costs {
        for_each_lane!(0.0, lane => if mask >> lane & 1 == 1 { chosen[lane] } else { other[lane] })
    }

    #[inline(never)]
    fn specialise<O>(self, job: impl FnOnce() -> O) -> O {
        job()
    }

    #[inline(never)]
    fn transpose(self, from: &[Costs], to: &mut [Costs]) {
        for (line, costs) in to[..BLOCK].iter_mut().enumerate() {
            *costs = for_each_lane!(0.0, lane => from[lane][line]);
        }
    }
}
