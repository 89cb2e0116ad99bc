//! Tests of line of sight, field of view, clearance and smoothing.

mod field_of_view;
mod properties;
