//! The serialized form of a grid. docs/guide.md describes it, and the files in tests/fixtures keep
//! it from changing.

use serde::de::{Deserialize, Deserializer, Error as _};
use serde::ser::{Serialize, Serializer};

use super::Grid;
use crate::support::Lossless;

/// The version number of the serialized form. It is the first field, so that a future form can be
/// recognised.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
#[serde(into = "u32", try_from = "u32")]
pub(crate) struct Version;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        1
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(found: u32) -> Result<Self, String> {
        let unknown = || format!("stored in version {found}, but this brushfire reads version 1");
        (found == u32::from(Self)).then_some(Self).ok_or_else(unknown)
    }
}

/// A grid as it is serialized. `C` borrows the cells for writing, and is a `Vec` for reading.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Grid", deny_unknown_fields)]
struct StoredGrid<C> {
    version: Version,
    rows: usize,
    cols: usize,
    cells: C,
}

/// Writes a grid's cells as one flat list, without the fringe and without copying them.
struct InReadingOrder<'a, T>(&'a Grid<T>);

impl<T: Serialize> Serialize for InReadingOrder<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|(_, cell)| cell))
    }
}

/// Needs the `serde` feature. The form is `{"version": 1, "rows": 1, "cols": 2, "cells": [7, 8]}`.
impl<T: Serialize> Serialize for Grid<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (rows, cols) = self.dim();
        Lossless(StoredGrid { version: Version, rows, cols, cells: InReadingOrder(self) })
            .serialize(serializer)
    }
}

/// Needs the `serde` feature. Sizes are checked as by [`Grid::from_vec`].
impl<'de, T: Deserialize<'de> + Clone> Deserialize<'de> for Grid<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Lossless(StoredGrid { rows, cols, cells, .. }) = Lossless::deserialize(deserializer)?;
        Self::from_vec((rows, cols), cells).map_err(D::Error::custom)
    }
}
