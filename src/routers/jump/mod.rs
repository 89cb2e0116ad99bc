//! Jump point search, over tables that edits keep up to date.

mod metric;
mod queue;
mod search;
mod tables;

pub(crate) use metric::*;
pub(crate) use queue::*;
pub(crate) use search::*;
pub(crate) use tables::*;
