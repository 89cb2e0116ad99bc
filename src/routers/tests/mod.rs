//! Tests of the routers.

mod api;
