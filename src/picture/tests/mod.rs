//! Tests of pictures.

mod api;
