//! Tests of lines at any angle.

mod api;
