//! Tests of searches with state.

mod api;
mod properties;
