//! Tests of cost surfaces.

mod api;
mod properties;
