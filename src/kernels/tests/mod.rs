//! Property tests that force each kernel and compare it with a naive search.

pub(crate) mod costs;
mod patches;
pub(crate) mod steps;
