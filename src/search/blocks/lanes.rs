//! A row or a column of a block's costs, in vector registers.

use fearless_simd::{f64x2, f64x4, mask64x4, prelude::*};

use super::GaveUp;
use crate::storage::BLOCK;

pub(super) type Line<S> = [f64x4<S>; 4];

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, values: &[f64; BLOCK]) -> Line<S> {
    let parts = values.as_chunks().0;
    [
        f64x4::load_array_ref(simd, &parts[0]),
        f64x4::load_array_ref(simd, &parts[1]),
        f64x4::load_array_ref(simd, &parts[2]),
        f64x4::load_array_ref(simd, &parts[3]),
    ]
}

#[inline(always)]
pub(super) fn store<S: Simd>(line: Line<S>, values: &mut [f64; BLOCK]) {
    let parts = values.as_chunks_mut().0;
    for part in 0..4 {
        line[part].store_array(&mut parts[part]);
    }
}

#[inline(always)]
pub(super) fn sum<S: Simd>(a: Line<S>, b: Line<S>) -> Line<S> {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]]
}

#[inline(always)]
pub(super) fn times<S: Simd>([a, b, c, d]: Line<S>, factor: f64) -> Line<S> {
    [a * factor, b * factor, c * factor, d * factor]
}

#[inline(always)]
pub(super) fn least<S: Simd>(a: Line<S>, b: Line<S>) -> Line<S> {
    [a[0].min(b[0]), a[1].min(b[1]), a[2].min(b[2]), a[3].min(b[3])]
}

/// Where `a` is below `b` by more than `slack`.
#[inline(always)]
pub(super) fn below<S: Simd>(a: Line<S>, b: Line<S>, slack: f64) -> [mask64x4<S>; 4] {
    [
        a[0].simd_lt(b[0] - slack),
        a[1].simd_lt(b[1] - slack),
        a[2].simd_lt(b[2] - slack),
        a[3].simd_lt(b[3] - slack),
    ]
}

/// A bit for each lane that is set.
#[inline(always)]
pub(super) fn bits<S: Simd>([a, b, c, d]: [mask64x4<S>; 4]) -> u16 {
    (a.to_bitmask() | b.to_bitmask() << 4 | c.to_bitmask() << 8 | d.to_bitmask() << 12) as u16
}

/// A bit for each value that is not infinity.
#[inline(always)]
pub(super) fn finite<S: Simd>(simd: S, values: &[f64; BLOCK]) -> u16 {
    bits(below(load(simd, values), [f64x4::splat(simd, f64::INFINITY); 4], 0.0))
}

/// Moves each value to the next lower lane.
#[inline(always)]
pub(super) fn shift_down<S: Simd>(simd: S, [a, b, c, d]: Line<S>) -> Line<S> {
    let outside = f64x4::splat(simd, f64::INFINITY);
    [a.slide::<1>(b), b.slide::<1>(c), c.slide::<1>(d), d.slide::<1>(outside)]
}

/// Moves each value to the next higher lane.
#[inline(always)]
pub(super) fn shift_up<S: Simd>(simd: S, [a, b, c, d]: Line<S>) -> Line<S> {
    let outside = f64x4::splat(simd, f64::INFINITY);
    [outside.slide::<3>(a), a.slide::<3>(b), b.slide::<3>(c), c.slide::<3>(d)]
}

/// Transposes 16 lines, a tile of 4×4 at a time.
#[inline(always)]
pub(super) fn transpose<S: Simd>(simd: S, from: &[[f64; BLOCK]], to: &mut [[f64; BLOCK]]) {
    let to = &mut to[..BLOCK];
    for (band, from) in from[..BLOCK].as_chunks::<4>().0.iter().enumerate() {
        for pair in 0..BLOCK / 2 {
            // With the rows' pairs loaded side by side, no shuffle has to cross a vector's middle.
            let mut halves = [f64x2::splat(simd, 0.0); 4];
            for row in 0..4 {
                halves[row] = f64x2::load_array_ref(simd, &from[row].as_chunks().0[pair]);
            }
            let (low, high) = halves[0].combine(halves[2]).interleave(halves[1].combine(halves[3]));
            let (low, high) = (low.split(), high.split());
            low.0.combine(high.0).store_array(&mut to[2 * pair].as_chunks_mut().0[band]);
            low.1.combine(high.1).store_array(&mut to[2 * pair + 1].as_chunks_mut().0[band]);
        }
    }
}

/// Whether all `rates` are finite. Each must be at least `least`, and either below `most` or infinite.
#[inline(always)]
pub(super) fn survey<S: Simd>(
    simd: S,
    rates: &[[f64; BLOCK]],
    least: f64,
    most: f64,
) -> Result<bool, GaveUp> {
    let [mut is_enough, mut is_below, mut is_below_or_infinite] = [mask64x4::splat(simd, true); 3];
    for rates in rates {
        for rates in load(simd, rates) {
            is_enough &= rates.simd_ge(least);
            is_below &= rates.simd_lt(most);
        }
    }
    let is_all_finite = is_below.all_true();
    for rates in rates.iter().take_while(|_| !is_all_finite) {
        for rates in load(simd, rates) {
            is_below_or_infinite &= rates.simd_lt(most) | rates.simd_eq(f64::INFINITY);
        }
    }
    (is_enough & is_below_or_infinite).all_true().then_some(is_all_finite).ok_or(GaveUp::OutOfRange)
}
