//! General utilities that know nothing of grids or searches.
//!
//! | Module | Holds |
//! |---|---|
//! | `ancestors` | The walk from a node up its chain of parents |
//! | `bits` | A bit set |
//! | `hash` | A fast hasher for small keys |
//! | `heap` | A binary heap of packed entries |
//! | `lossless` | Serde adapters that preserve infinity and NaN in text formats |
//! | `memory` | Sparse arrays, huge pages, and each thread's pool of scratch buffers |
//! | `order` | One stable sort that many types can share |
//! | `progress` | Reports on a long search, and its cancellation |
//! | `simd` | The choice of vector instructions at run time |
//! | `union_find` | Disjoint sets |
//!
//! From the rest of the crate, this folder may import only `error.rs` and `tuning.rs`.

mod ancestors;
mod bits;
mod hash;
mod heap;
#[cfg(feature = "serde")]
mod lossless;
mod memory;
mod order;
mod progress;
mod simd;
mod union_find;

pub(crate) use ancestors::*;
pub(crate) use bits::*;
pub(crate) use hash::*;
pub(crate) use heap::*;
#[cfg(feature = "serde")]
pub(crate) use lossless::Lossless;
pub(crate) use memory::*;
pub(crate) use order::*;
pub(crate) use progress::*;
pub(crate) use simd::*;
pub(crate) use union_find::*;

/// A token that other crates cannot name or construct, so they cannot call or override a method
/// that takes one.
#[derive(Clone, Copy, Debug)]
pub struct Private;

/// Asserts a kernel's invariant in this crate's own tests. Such checks take longer than the kernels
/// do, so a user's debug build has none.
macro_rules! check_invariant {
    ($($assertion:tt)+) => {
        if cfg!(test) {
            debug_assert!($($assertion)+);
        }
    };
}
pub(crate) use check_invariant;

/// The minimum of two floats, or `b` if either is NaN. This takes one instruction, whereas
/// `f64::min` takes several to handle NaN.
#[inline(always)]
pub(crate) fn lesser<F: PartialOrd>(a: F, b: F) -> F {
    if a < b { a } else { b }
}

/// The maximum of two floats, or `b` if either is NaN. See [`lesser`].
#[inline(always)]
pub(crate) fn greater<F: PartialOrd>(a: F, b: F) -> F {
    if a > b { a } else { b }
}

/// Logs which kernel a search runs, or why the search changed kernels. It does nothing without the
/// `log` feature.
macro_rules! event {
    ($($message:tt)+) => {{
        #[cfg(feature = "log")]
        log::debug!(target: "brushfire", $($message)+);
        // The message is still checked, and its variables still count as used.
        #[cfg(not(feature = "log"))]
        if false {
            drop(format!($($message)+));
        }
    }};
}
pub(crate) use event;

/// Pushes `item` if `is_wanted`. The item is always written and then removed if unwanted, which is
/// faster than an unpredictable branch.
#[inline(always)]
pub(crate) fn push_if<T: Copy>(list: &mut Vec<T>, item: T, is_wanted: bool) {
    let len = list.len();
    list.push(item);
    list.truncate(len + usize::from(is_wanted));
}
