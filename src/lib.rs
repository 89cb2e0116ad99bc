//! Fast, exact shortest paths on grids, with the rules written as a closure.

#![deny(unsafe_code)]

mod engines;
pub mod hill;
pub mod movingai;
mod results;
mod rules;
mod values;

pub use engines::{AStar, Bfs, Dijkstra, Frontiers, Router, shortest_path};
pub use ndarray;
pub use results::{AllShortest, Distances, FlowField, Length, Path, Regions};
pub use rules::{And, ByStep, ByTerrain, Cells, MoveRule, Passable, Step, Terrain};
pub use rules::{CellCost, Corners, CostRule, Hex, Moves, Uniform, Wrap};
pub use values::{Error, Grid, GridIter, Pos};
