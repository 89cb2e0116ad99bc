//! Fast, exact shortest paths on grids, with the rules written as a closure.

#![deny(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

mod engines;
pub mod hill;
pub mod movingai;
#[cfg(feature = "image")]
mod picture;
mod results;
mod rules;
mod values;

pub use engines::{AStar, Bfs, Dijkstra, Frontiers, Router, shortest_path};
#[cfg(feature = "image")]
pub use image;
pub use ndarray;
#[cfg(feature = "image")]
pub use picture::Picture;
pub use results::{AllShortest, Distances, FlowField, Length, Path, Regions};
pub use rules::{And, ByStep, ByTerrain, Cells, MoveRule, Passable, Step, Terrain};
pub use rules::{CellCost, Corners, CostRule, Hex, Moves, Uniform, Wrap};
pub use values::{Error, Grid, GridIter, Pos};
