//! Searching by blocks of 16×16 cells in place of single cells: one scheduler, and a vector kernel
//! for each kind of distance.

mod costs;
mod eikonal;
mod read;
mod ring;
mod scheduler;
mod sides;
mod steps;
mod window;

pub(crate) use costs::{CostKernel, CostSettings, WIDE_PLATEAU, cross_wide_plateaus};
pub(crate) use eikonal::{EikonalKernel, Upwind, UpwindKind};
use read::read_exits;
pub(crate) use read::{MAX_COST, fit};
pub(crate) use scheduler::{GaveUp, Sweep};
pub(crate) use steps::{StepHeuristic, StepKernel};
