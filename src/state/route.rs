//! A path together with the state at each of its cells.

use std::ops::Deref;
use std::{slice, vec};

use crate::engines::Path;
use crate::grid::Pos;

/// A shortest route found by a search [with state](crate::WithState). It dereferences to a
/// [`Path`], and also holds the state at each of the path's cells. A route may pass through a cell
/// more than once.
///
/// ```
/// use brushfire::{Bfs, ByTerrain, Grid};
///
/// let hall = Grid::from_elem((1, 3), true)?;
/// let walker = Bfs::new(ByTerrain).with_state(0, |_, steps| Some(steps + 1));
/// let route = walker.path(&hall, (0, 0), (0, 2))?.unwrap();
/// assert_eq!((route.steps(), route.states()), (2, &[0, 1, 2][..]));
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Route<S> {
    pub(crate) path: Path,
    pub(crate) states: Vec<S>,
}

impl<S> Route<S> {
    /// The state at each cell of the route. The first is the starting state.
    ///
    /// ```
    /// use brushfire::{Bfs, ByTerrain, Grid};
    ///
    /// let walker = Bfs::new(ByTerrain).with_state(None, |step, _| Some(Some(step.offset)));
    /// let route = walker.path(&Grid::from_elem((1, 2), true)?, (0, 0), (0, 1))?.unwrap();
    /// assert_eq!(route.states(), [None, Some((0, 1))]);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// Returns the route's cells, including both ends, and discards its states and cost.
    ///
    /// ```
    /// use brushfire::{Bfs, ByTerrain, Grid, Pos};
    ///
    /// let walker = Bfs::new(ByTerrain).with_state((), |_, _| Some(()));
    /// let route = walker.path(&Grid::from_elem((1, 2), true)?, (0, 0), (0, 1))?.unwrap();
    /// assert_eq!(route.into_cells(), [Pos::new(0, 0), Pos::new(0, 1)]);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub fn into_cells(self) -> Vec<Pos> {
        self.path.into_cells()
    }
}

impl<S> Deref for Route<S> {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}

impl<S> From<Route<S>> for Path {
    fn from(route: Route<S>) -> Self {
        route.path
    }
}

impl<S> IntoIterator for Route<S> {
    type Item = Pos;
    type IntoIter = vec::IntoIter<Pos>;

    fn into_iter(self) -> Self::IntoIter {
        self.path.into_iter()
    }
}

impl<'a, S> IntoIterator for &'a Route<S> {
    type Item = &'a Pos;
    type IntoIter = slice::Iter<'a, Pos>;

    fn into_iter(self) -> Self::IntoIter {
        self.path.iter()
    }
}
