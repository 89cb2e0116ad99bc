//! A hash map for small keys, several times as fast as the standard one.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

pub(crate) type QuickHashing = BuildHasherDefault<QuickHasher>;
pub(crate) type QuickMap<K, V> = HashMap<K, V, QuickHashing>;

/// 2⁶⁴ divided by the golden ratio. Multiplying by it spreads out keys that are close together
/// (Fibonacci hashing).
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// A product's high bits are its best mixed. Rotating brings them down, where the next
/// multiplication spreads them again.
const ROTATION: u32 = 26;

/// Takes one multiplication for each word of a key, and one more to finish.
#[derive(Clone, Copy, Default)]
pub(crate) struct QuickHasher(u64);

impl Hasher for QuickHasher {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            let mixed = self.0.rotate_left(ROTATION) ^ u64::from_le_bytes(word);
            self.0 = mixed.wrapping_mul(MULTIPLIER);
        }
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        folded_multiply(self.0, MULTIPLIER)
    }
}

/// The two halves of the full product, combined by exclusive or, so that high bits reach low ones
/// too: `1 << 63` times 6 gives 3.
#[inline(always)]
fn folded_multiply(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}
