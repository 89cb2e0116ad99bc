//! The parts that `Router`, `CostRouter` and `AnyAngleRouter` share: connected components that are
//! kept up to date through edits, and the handling of batches.
//!
//! A *region* is a connected component of the map's open cells. Regions are stored over a small
//! graph of *patches*, where a patch is a set of open cells that are connected inside one block. An
//! edit that may join or split regions runs two searches over that graph in turns, and relabels
//! only the smaller side.
//!
//! | Module | Holds |
//! |---|---|
//! | [`components`] | [`Components`], which tells whether two cells are in one region |
//! | [`patches`] | The graph of patches |
//! | [`races`] | How edits update the regions, by racing two searches |
//! | [`batches`] | Checks on batches of edits and queries, and queries in parallel |
//! | [`maps`] | Methods that copy and sample a grid |
//! | [`tuning`] | The numbers that tune sampling and races |
//!
//! This folder may import only the core.

mod batches;
mod components;

mod maps;
mod patches;
mod races;
mod tuning;

pub(crate) use batches::*;
pub(crate) use components::*;

pub(crate) use patches::*;
