//! Jump point search, over tables that are repaired after each edit.
//!
//! A shortest path needs to turn only at the corners of walls. The tables give each cell's distance
//! to the next such turning point in each straight direction, so the search skips the cells
//! between. An edit repairs those distances along the rows and columns through the edited cell and
//! its neighbours.
//!
//! | Module | Holds |
//! |---|---|
//! | [`tables`] | The tables, and their repair |
//! | [`search`] | The search |
//! | [`queue`] | Its open list |
//! | [`metric`] | Lengths as whole numbers, and the cells between two jump points |
//!
//! This folder imports only the core, [`prepared`](crate::prepared), [`Trip`](super::Trip) and the
//! routers' [`tuning`](super::tuning).

mod metric;
mod queue;
mod search;
mod tables;

pub(crate) use metric::*;
pub(crate) use queue::*;
pub(crate) use search::*;
pub(crate) use tables::*;
