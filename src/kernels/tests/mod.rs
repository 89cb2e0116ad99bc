//! Property tests that force each kernel and hold it against a naive search.

pub(crate) mod costs;
pub(crate) mod steps;
