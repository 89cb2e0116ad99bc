//! A set of indices as a bitmap. Index `i` is bit `i % 64` of word `i / 64`.

use fearless_simd::{prelude::*, u8x64};

use super::with_simd;

/// A set of numbers from 0 up, with one bit for each. Most often the numbers are the indices of a
/// grid's cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bits(pub Vec<u64>);

impl Bits {
    /// Gathers bit number `bit` from each byte: bit 1 of `[2, 1, 3]` gives `0b101`.
    pub fn of_bytes(bytes: &[u8], bit: usize) -> Self {
        let (whole, rest) = bytes.as_chunks::<64>();
        // The bytes that are left over are padded to one more word.
        let mut last = [0; 64];
        last[..rest.len()].copy_from_slice(rest);
        let mut words = vec![0; whole.len() + 1];
        with_simd!(simd => for (word, bytes) in words.iter_mut().zip(whole.iter().chain([&last])) {
            *word = !(u8x64::load_array_ref(simd, bytes) & (1_u8 << bit)).simd_eq(0).to_bitmask();
        });
        Self(words)
    }

    #[inline]
    pub fn get(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    #[inline]
    pub fn set(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    /// The 64 bits that start at index `64 * word + by`: with a `by` of 1, `0b110` gives `0b011`.
    /// Bits beyond either end of the bitmap are 0.
    #[inline]
    pub fn shifted(&self, word: usize, by: isize) -> u64 {
        // These divide by 64 rounding down, so that the remainder is never negative.
        let whole_words = by >> 6;
        let remainder = by & 63;
        let first = word.wrapping_add_signed(whole_words);
        let word_at = |at: usize| u128::from(self.0.get(at).copied().unwrap_or(0));
        let two_words = word_at(first.wrapping_add(1)) << 64 | word_at(first);
        (two_words >> remainder) as u64
    }

    /// Calls `visit` with the indices of the set bits, ascending.
    #[inline]
    pub fn for_each_one(&self, mut visit: impl FnMut(usize)) {
        for (word, &bits) in self.0.iter().enumerate() {
            for index in ones(word, bits) {
                visit(index);
            }
        }
    }
}

/// The indices of the set `bits` of one word, ascending: `ones(1, 0b101)` gives 64 and 66.
#[inline(always)]
pub(crate) fn ones(word: usize, bits: u64) -> Ones {
    Ones { first: 64 * word, bits }
}

pub(crate) struct Ones {
    /// The index of the lowest bit.
    first: usize,
    bits: u64,
}

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.bits == 0 {
            return None;
        }
        let lowest = self.first + self.bits.trailing_zeros() as usize;
        self.bits = without_lowest_bit(self.bits);
        Some(lowest)
    }
}

/// Clears the lowest set bit: `0b1100` gives `0b1000`, and 0 gives 0.
#[inline(always)]
fn without_lowest_bit(bits: u64) -> u64 {
    bits & bits.wrapping_sub(1)
}
