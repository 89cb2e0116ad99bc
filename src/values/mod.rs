//! Positions, grids and errors: the values that every other layer builds on.

mod agent;
mod ancestors;
mod error;
mod grid;
mod layout;
mod length;
#[cfg(feature = "serde")]
mod lossless;
mod point;
mod pos;
#[cfg(feature = "serde")]
mod stored;
mod text;
mod tolerance;

pub use agent::Agent;
pub(crate) use ancestors::{trace, trace_into};
pub use error::Error;
pub use grid::{Grid, GridIter};
pub(crate) use layout::Layout;
pub use length::Length;
pub(crate) use length::UNSEEN;
#[cfg(feature = "serde")]
pub(crate) use lossless::Lossless;
pub use point::Point;
pub use pos::Pos;
#[cfg(feature = "serde")]
pub(crate) use stored::Version;
pub(crate) use text::write_table;
pub(crate) use tolerance::{
    Precision, greatest_key, is_as_foreseen, is_same_sum, rounding_noise, slack,
};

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
