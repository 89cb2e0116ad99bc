//! Tests of fleets.

mod api;
