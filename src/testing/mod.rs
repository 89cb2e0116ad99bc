//! Property tests that force each kernel and hold it against a naive search.

pub mod forced;
pub mod inputs;
pub mod kernels;
pub mod naive;
mod tools;
pub(crate) mod world;
