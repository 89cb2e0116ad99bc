//! Readers, which hide a user's types behind trait objects. Below the engines' public methods, no
//! other code in the core is generic over those types.
//!
//! Each reader is a few short loops, which are compiled in the user's crate. The rest of this crate
//! sees a reader as a trait object, and so is compiled only once. A reader is asked only about
//! steps that exist and stay inside the grid: its callers handle borders, the corner rule and
//! hexes.
//!
//! `interface` defines [`Reader`], `rule` implements it for a grid and a rule, and `cells` reads
//! sources and goals.

mod cells;
mod interface;
mod rule;

pub(crate) use cells::{CellReader, CellSet};
pub(crate) use interface::{FourHeadings, IndexedStep, ParallelSteps, Probe, Reader};
pub(crate) use rule::RuleReader;
