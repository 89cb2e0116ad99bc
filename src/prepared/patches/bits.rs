//! A row or column of a block as bits, with the first cell in bit 0. A *run* is a stretch of set
//! bits with none directly before or after it.

use fearless_simd::{prelude::*, u8x16};

use super::numbering::WALL;
use crate::support::with_baseline;

pub(super) const EVEN_COLS: u32 = 0b0101_0101_0101_0101;
pub(super) const ODD_COLS: u32 = 0b1010_1010_1010_1010;

/// A bit for each open cell among up to 16 labels: `[3, WALL, 1, 1]` gives `0b1101`.
#[inline]
pub(super) fn open_bits(labels: &[u8]) -> u32 {
    let Some(labels) = labels.first_chunk() else {
        return labels.iter().rev().fold(0, |bits, &label| 2 * bits + u32::from(label != WALL));
    };
    with_baseline!(simd => u8x16::load_array_ref(simd, labels).simd_ne(WALL).to_bitmask() as u32)
}

/// The lowest run: `0b110110` gives `0b000110`. Adding the lowest bit carries through that run and
/// clears it.
#[inline(always)]
pub(super) fn lowest_run(bits: u32) -> u32 {
    bits & !(bits + lowest_bit(bits))
}

/// `0b110110` gives `0b000010`.
#[inline(always)]
fn lowest_bit(bits: u32) -> u32 {
    bits & bits.wrapping_neg()
}

/// The first bit of each run: `0b110110` gives `0b010010`.
#[inline(always)]
pub(super) fn run_starts(bits: u32) -> u32 {
    bits & !(bits << 1)
}
