//! Searching by blocks of 16×16 cells in place of single cells: one scheduler, and a vector kernel
//! for each kind of distance.

mod cost_lines;
mod costs;
mod gates;
mod lanes;
mod planes;
mod read;
mod scheduler;
mod step_aim;
mod step_lines;
mod steps;
mod window;

pub(crate) use costs::{CostKernel, CostReader};
pub(crate) use read::{MAX_COST, fit, read_costs, read_exits, read_far_edges, read_tolls};
pub(crate) use scheduler::{GaveUp, Source, Sweep};
pub(crate) use step_aim::StepAim;
pub(crate) use steps::StepKernel;
