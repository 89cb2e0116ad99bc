//! Property tests that force each kernel and compare it with a naive search.

pub(crate) mod costs;
pub(crate) mod steps;
