//! Plumbing that knows nothing of grids or searches.

mod ancestors;
mod bits;
mod hash;
#[cfg(feature = "serde")]
mod lossless;
mod memory;
mod order;
mod simd;
mod union_find;

pub(crate) use ancestors::*;
pub(crate) use bits::*;
pub(crate) use hash::*;
#[cfg(feature = "serde")]
pub(crate) use lossless::Lossless;
pub(crate) use memory::*;
pub(crate) use order::*;
pub(crate) use simd::*;
pub(crate) use union_find::*;

/// An argument that no other crate can name or make, so none can call or override a method that takes it.
#[derive(Clone, Copy, Debug)]
pub struct Private;

/// Asserts a kernel's invariant in this crate's own tests. Such checks take longer than the kernels do,
/// so a user's debug build has none.
macro_rules! check_invariant {
    ($($assertion:tt)+) => {
        if cfg!(test) {
            debug_assert!($($assertion)+);
        }
    };
}
pub(crate) use check_invariant;

/// One instruction, where `f64::min` takes several to allow for NaN. It returns `b` if either is NaN.
#[inline(always)]
pub(crate) fn lesser<F: PartialOrd>(a: F, b: F) -> F {
    if a < b { a } else { b }
}

/// The same for `f64::max`.
#[inline(always)]
pub(crate) fn greater<F: PartialOrd>(a: F, b: F) -> F {
    if a > b { a } else { b }
}

/// Tells a maintainer which kernel runs, and why it changed. It does nothing without the `log` feature.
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

/// Adds `item` if it `is_wanted`. It is written either way, since that is quicker than a branch which
/// cannot be predicted.
#[inline(always)]
pub(crate) fn push_if<T: Copy>(list: &mut Vec<T>, item: T, is_wanted: bool) {
    let len = list.len();
    list.push(item);
    list.truncate(len + usize::from(is_wanted));
}
