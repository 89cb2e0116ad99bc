//! The name of one member of a fleet.

use std::fmt;

/// One member of a [`Fleet`](crate::Fleet). A fleet numbers its agents from 0 as they are added, and never gives a
/// number again. They sort in that order. It does not say whose it is, so another fleet would take it for its own
/// agent with that number.
///
/// ```
/// use brushfire::{Fleet, Grid, Moves};
///
/// let mut fleet = Fleet::new(&Grid::from_elem((2, 2), true)?, |open| *open, Moves::FOUR)?;
/// assert_eq!(fleet.add((0, 0), (1, 1))?.to_string(), "agent 0");
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Agent(pub(crate) u64);

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "agent {}", self.0)
    }
}
