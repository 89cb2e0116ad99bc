//! A line as four vectors of four lanes.

use fearless_simd::{f64x2, f64x4, mask64x4, prelude::*};

use super::{Costs, Lanes};
use crate::grid::BLOCK;

#[derive(Clone, Copy)]
pub(crate) struct Vectors<S>(pub S);

/// The array of `$value` for each `$quarter` of a line. A closure here might not be inlined, and
/// would then be compiled without the vector instructions.
macro_rules! for_each_quarter {
    ($quarter:ident => $value:expr) => {
        for_each_quarter!($quarter => $value; 0 1 2 3)
    };
    ($quarter:ident => $value:expr; $($number:literal)+) => {
        [$({
            let $quarter = $number;
            $value
        }),+]
    };
}

impl<S: Simd> Lanes for Vectors<S> {
    type Line = [f64x4<S>; 4];
    type Mask = [mask64x4<S>; 4];

    #[inline(always)]
    fn load(self, costs: &Costs) -> Self::Line {
        let quarters = costs.as_chunks().0;
        for_each_quarter!(nth => f64x4::load_array_ref(self.0, &quarters[nth]))
    }

    #[inline(always)]
    fn load_quarters(self, quarters: [&[f64; 4]; 4]) -> Self::Line {
        for_each_quarter!(nth => f64x4::load_array_ref(self.0, quarters[nth]))
    }

    #[inline(always)]
    fn splat(self, value: f64) -> Self::Line {
        [f64x4::splat(self.0, value); 4]
    }

    #[inline(always)]
    fn store(self, line: Self::Line, costs: &mut Costs) {
        let quarters = costs.as_chunks_mut().0;
        for nth in 0..4 {
            line[nth].store_array(&mut quarters[nth]);
        }
    }

    #[inline(always)]
    fn add(self, a: Self::Line, b: Self::Line) -> Self::Line {
        for_each_quarter!(nth => a[nth] + b[nth])
    }

    #[inline(always)]
    fn scale(self, line: Self::Line, factor: f64) -> Self::Line {
        let factor = f64x4::splat(self.0, factor);
        for_each_quarter!(nth => line[nth] * factor)
    }

    #[inline(always)]
    fn min(self, a: Self::Line, b: Self::Line) -> Self::Line {
        for_each_quarter!(nth => a[nth].min(b[nth]))
    }

    #[inline(always)]
    fn shift_lower(self, line: Self::Line) -> Self::Line {
        let next = [line[1], line[2], line[3], f64x4::splat(self.0, f64::INFINITY)];
        for_each_quarter!(nth => line[nth].slide::<1>(next[nth]))
    }

    #[inline(always)]
    fn shift_higher(self, line: Self::Line) -> Self::Line {
        let before = [f64x4::splat(self.0, f64::INFINITY), line[0], line[1], line[2]];
        for_each_quarter!(nth => before[nth].slide::<3>(line[nth]))
    }

    #[inline(always)]
    fn no_lanes(self) -> Self::Mask {
        [mask64x4::splat(self.0, false); 4]
    }

    #[inline(always)]
    fn less(self, a: Self::Line, b: Self::Line) -> Self::Mask {
        for_each_quarter!(nth => a[nth].simd_lt(b[nth]))
    }

    #[inline(always)]
    fn at_most(self, a: Self::Line, b: Self::Line) -> Self::Mask {
        for_each_quarter!(nth => a[nth].simd_le(b[nth]))
    }

    #[inline(always)]
    fn and(self, a: Self::Mask, b: Self::Mask) -> Self::Mask {
        for_each_quarter!(nth => a[nth] & b[nth])
    }

    #[inline(always)]
    fn or(self, a: Self::Mask, b: Self::Mask) -> Self::Mask {
        for_each_quarter!(nth => a[nth] | b[nth])
    }

    #[inline(always)]
    fn any(self, mask: Self::Mask) -> bool {
        ((mask[0] | mask[1]) | (mask[2] | mask[3])).to_bitmask() != 0
    }

    #[inline(always)]
    fn bits(self, mask: Self::Mask) -> u16 {
        let bits = for_each_quarter!(nth => mask[nth].to_bitmask() << (4 * nth));
        (bits[0] | bits[1] | bits[2] | bits[3]) as u16
    }

    #[inline(always)]
    fn replace(self, line: Self::Line, mask: Self::Mask, value: f64) -> Self::Line {
        let value = f64x4::splat(self.0, value);
        for_each_quarter!(nth => mask[nth].select(value, line[nth]))
    }

    #[inline(always)]
    fn select(self, mask: Self::Mask, chosen: Self::Line, other: Self::Line) -> Self::Line {
        for_each_quarter!(nth => mask[nth].select(chosen[nth], other[nth]))
    }

    #[inline(always)]
    fn specialise<O>(self, job: impl FnOnce() -> O) -> O {
        job()
    }

    /// It is called from many places, and is long enough not to need a copy in each.
    #[inline(never)]
    fn transpose(self, from: &[Costs], to: &mut [Costs]) {
        self.0.vectorize(
            #[inline(always)]
            || transpose_by_tiles(self.0, &from[..BLOCK], &mut to[..BLOCK]),
        );
    }
}

/// Turns each tile of four lines by two lanes into one of two lines by four.
#[inline(always)]
fn transpose_by_tiles<S: Simd>(simd: S, from: &[Costs], to: &mut [Costs]) {
    for (quarter, four_lines) in from.as_chunks::<4>().0.iter().enumerate() {
        for pair in 0..BLOCK / 2 {
            let pairs = for_each_quarter!(line => {
                f64x2::load_array_ref(simd, &four_lines[line].as_chunks().0[pair])
            });
            // With lines 0 and 2 side by side, and 1 and 3, no shuffle has to cross a vector's
            // middle.
            let (low, high) = pairs[0].combine(pairs[2]).interleave(pairs[1].combine(pairs[3]));
            let (first_of_upper, second_of_upper) = low.split();
            let (first_of_lower, second_of_lower) = high.split();
            let firsts = first_of_upper.combine(first_of_lower);
            let seconds = second_of_upper.combine(second_of_lower);
            firsts.store_array(&mut to[2 * pair].as_chunks_mut().0[quarter]);
            seconds.store_array(&mut to[2 * pair + 1].as_chunks_mut().0[quarter]);
        }
    }
}
