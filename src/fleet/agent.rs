//! The public identifier of an agent.

use std::fmt;

/// Identifies one agent of a [`Fleet`](crate::Fleet). A fleet numbers its agents from 0 as they are
/// added, and never reuses a number. Agents sort in that order.
///
/// An `Agent` does not record which fleet it came from. Any other fleet treats it as its own agent
/// with the same number. With the `serde` feature, an agent is stored as its number.
///
/// ```
/// use brushfire::{Fleet, Grid, Moves};
///
/// let mut fleet = Fleet::new(&Grid::from_elem((2, 2), true)?, |open| *open, Moves::FOUR)?;
/// assert_eq!(fleet.add((0, 0), (1, 1))?.to_string(), "agent 0");
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Agent(pub(crate) u64);

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "agent {}", self.0)
    }
}
