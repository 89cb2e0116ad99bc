//! Searching by blocks of 16×16 cells in place of single cells: one scheduler, and a vector kernel
//! for each kind of distance.

pub(crate) mod costs;
pub(crate) mod read;
pub(crate) mod ring;
pub(crate) mod scheduler;
pub(crate) mod sides;
mod steps;
pub(crate) mod window;

pub(crate) use costs::{CostKernel, CostSettings, cross_wide_plateaus};
use read::read_exits;
pub(crate) use read::{MAX_COST, fit};
pub(crate) use scheduler::{GaveUp, Sweep};
pub(crate) use steps::{StepHeuristic, StepKernel};
