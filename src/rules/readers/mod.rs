//! The waist of the hourglass: the only code below the engines' methods that knows a user's types.
//!
//! Each reader here is a few short loops, which are compiled in the user's crate. Everything else
//! sees it as a trait object, and is compiled once. A reader is asked only about steps that exist and
//! stay inside the grid: borders, the corner rule and hexes are its callers' business.

mod cells;
mod interface;
mod rule;

pub(crate) use cells::{CellReader, CellSet};
pub(crate) use interface::{CostModel, FourHeadings, IndexedStep, ParallelSteps, Probe, Reader};
pub(crate) use rule::RuleReader;
