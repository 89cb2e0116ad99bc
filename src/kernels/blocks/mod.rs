//! Searches that work on blocks of 16×16 cells in place of single cells.
//!
//! The [`scheduler`] picks the next block, and a vector kernel computes the distances inside it.
//! There is one kernel for [`steps`], and there are two for costs: [`costs`] scans a block in
//! place, and [`patches`] copies it out. The other modules serve the kernels:
//!
//! | Module | Holds |
//! |---|---|
//! | [`budget`] | When a kernel for costs should give up |
//! | [`read`] | Asking the rule about a block |
//! | [`window`] | A block's exits, from its open cells and the corner rule |
//! | [`ring`] | A block's values together with those of the cells around it |
//! | [`sides`] | The geometry of steps from one row or column to the next |

mod budget;
pub(crate) mod costs;
mod patches;
pub(crate) mod read;
pub(crate) mod ring;
pub(crate) mod scheduler;
pub(crate) mod sides;
mod steps;
pub(crate) mod window;

pub(crate) use costs::{CostKernel, CostSettings, cross_wide_plateaus};
pub(crate) use patches::PatchKernel;
use read::read_exits;
pub(crate) use read::{MAX_COST, fit};
pub(crate) use scheduler::{GaveUp, Sweep};
pub(crate) use steps::{StepHeuristic, StepKernel};
