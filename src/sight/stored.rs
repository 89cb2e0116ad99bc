//! The serialized forms of a point and a line. docs/guide.md describes them, and the files in
//! tests/fixtures keep them from changing.

use serde::de::{Deserialize, Deserializer, Error as _};
use serde::ser::{Serialize, Serializer};

use super::Line;
use crate::grid::{Point, Version};
use crate::support::Lossless;

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Point", deny_unknown_fields)]
struct StoredPoint {
    version: Version,
    row: f64,
    col: f64,
}

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Line", deny_unknown_fields)]
struct StoredLine {
    version: Version,
    points: Vec<Coordinates>,
}

/// A point of a line. It needs no version number, because the line has one.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Coordinates {
    row: f64,
    col: f64,
}

/// Needs the `serde` feature. The form is `{"version": 1, "row": 2.0, "col": 5.25}`.
impl Serialize for Point {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Lossless(StoredPoint { version: Version, row: self.row, col: self.col })
            .serialize(serializer)
    }
}

/// Needs the `serde` feature.
impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Lossless(StoredPoint { row, col, .. }) = Lossless::deserialize(deserializer)?;
        Ok(Self { row, col })
    }
}

/// Needs the `serde` feature. The form is `{"version": 1, "points": [{"row": 2.0, "col": 5.25}]}`.
impl Serialize for Line {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let points =
            self.points.iter().map(|&Point { row, col }| Coordinates { row, col }).collect();
        StoredLine { version: Version, points }.serialize(serializer)
    }
}

/// Needs the `serde` feature. It rejects a line that has no points, or a point that no grid could
/// contain.
impl<'de> Deserialize<'de> for Line {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredLine::deserialize(deserializer)?.points;
        let points: Vec<Point> = stored.iter().map(|at| Point::new(at.row, at.col)).collect();
        match points.iter().find(|point| point.cell().is_none()) {
            _ if points.is_empty() => Err(D::Error::custom("a damaged line: it has no points")),
            Some(point) => {
                Err(D::Error::custom(format_args!("a damaged line: no grid holds {point}")))
            }
            None => Ok(Self { points }),
        }
    }
}
