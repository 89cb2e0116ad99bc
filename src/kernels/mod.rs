//! The fast searches of a grid, and the choice among them.

pub(crate) mod blocks;
mod flood;
mod plan;
#[cfg(feature = "kernel-races")]
pub mod races;
mod results;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use flood::*;
pub(crate) use plan::*;
pub(crate) use results::*;
