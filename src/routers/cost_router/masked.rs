//! [`MaskedRouter`], a view of a [`CostRouter`] in which some cells are shut or cost more.
//!
//! A mask never lowers a cost, so the router's bounds still hold in the view.

use std::fmt;

use super::CostRouter;
use super::masked_reader::{Mask, MaskedReader};
use super::query::CostQueries;
use crate::Error;
use crate::engines::Path;
use crate::grid::Pos;

/// A view of a [`CostRouter`] in which a closure shuts some cells, or adds to their costs. Made by
/// [`CostRouter::masked`], which has an example.
///
/// Its paths cost the same as those of a router whose map had those walls and costs. Its queries
/// return the same errors, and also [`Error::InvalidCost`] if a search tries a move into an open
/// cell for which the closure returns a negative number or NaN.
#[derive(Clone, Copy)]
pub struct MaskedRouter<'a, F> {
    router: &'a CostRouter,
    mask: F,
}

impl CostRouter {
    /// Returns a view in which `mask` changes what cells cost. For each position, it returns `None`
    /// to shut the cell, or else an amount to add to the cell's cost. The view is free to make, so
    /// one router can serve units of every size and faction.
    ///
    /// A shut cell is a wall in every way: it blocks diagonals past its corners, and no path starts
    /// or ends there. A link into a cell does not pay the added amount, just as it does not pay the
    /// cell's own cost. `mask` is called only for positions in the map, and often more than once
    /// for each. It must give the same answer each time.
    ///
    /// ```
    /// # use brushfire::*;
    /// let town: Grid<char> = ".D.\n...".parse()?;
    /// let router = CostRouter::new(&town, |_| Some(1), Moves::FOUR)?;
    /// let outsider = router.masked(|pos| (town[pos] != 'D').then_some(0.0));
    /// assert_eq!(outsider.path((0, 0), (0, 2))?.unwrap().steps(), 4);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn masked<F: Fn(Pos) -> Option<f64>>(&self, mask: F) -> MaskedRouter<'_, F> {
        MaskedRouter { router: self, mask }
    }
}

impl<F: Fn(Pos) -> Option<f64>> MaskedRouter<'_, F> {
    /// [`CostRouter::path`] in this view.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = CostRouter::new(&Grid::from_elem((1, 3), 1)?, |cost| Some(*cost), Moves::FOUR)?;
    /// assert_eq!(router.masked(|_| Some(0.5)).path((0, 0), (0, 2))?.unwrap().cost(), 3.0);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// Those that [`MaskedRouter`] describes.
    pub fn path(&self, from: impl Into<Pos>, to: impl Into<Pos>) -> Result<Option<Path>, Error> {
        self.reader().queries().path(from.into(), to.into())
    }

    /// [`CostRouter::path_to_any`] in this view.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = CostRouter::new(&Grid::from_elem((1, 5), 1)?, |cost| Some(*cost), Moves::FOUR)?;
    /// let view = router.masked(|pos| (pos.col != 0).then_some(0.0));
    /// assert_eq!(view.path_to_any((0, 1), [(0, 0), (0, 4)])?.unwrap().steps(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// Those that [`MaskedRouter`] describes.
    pub fn path_to_any(
        &self,
        from: impl Into<Pos>,
        goals: impl IntoIterator<Item = impl Into<Pos>>,
    ) -> Result<Option<Path>, Error> {
        let goals: Vec<Pos> = goals.into_iter().map(Into::into).collect();
        self.reader().queries().path_to_any(from.into(), &goals)
    }

    /// [`CostRouter::path_toward`] in this view. If the mask cuts off more than about a tenth of
    /// the map with the target, this searches all that `from` can reach.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = CostRouter::new(&Grid::from_elem((1, 5), 1)?, |cost| Some(*cost), Moves::FOUR)?;
    /// let view = router.masked(|pos| (pos.col != 2).then_some(0.0));
    /// assert_eq!(view.path_toward((0, 0), (0, 4))?.unwrap().end(), Pos::new(0, 1));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// Those that [`MaskedRouter`] describes.
    pub fn path_toward(
        &self,
        from: impl Into<Pos>,
        target: impl Into<Pos>,
    ) -> Result<Option<Path>, Error> {
        self.reader().queries().path_toward(from.into(), target.into())
    }

    /// [`CostRouter::is_open`] in this view.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = CostRouter::new(&Grid::from_elem((1, 3), 1)?, |cost| Some(*cost), Moves::FOUR)?;
    /// assert!(!router.masked(|pos| (pos.col != 1).then_some(0.0)).is_open((0, 1)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn is_open(&self, pos: impl Into<Pos>) -> bool {
        self.can_walk(&[pos.into()])
    }

    /// [`CostRouter::can_walk`] in this view.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = CostRouter::new(&Grid::from_elem((1, 3), 1)?, |cost| Some(*cost), Moves::FOUR)?;
    /// let path = router.path((0, 0), (0, 2))?.unwrap();
    /// assert!(!router.masked(|pos| (pos.col != 1).then_some(0.0)).can_walk(path.cells()));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn can_walk(&self, cells: &[Pos]) -> bool {
        self.reader().queries().can_walk(cells)
    }

    fn reader(&self) -> MaskedReader<'_> {
        MaskedReader { router: self.router, mask: &self.mask as &dyn Mask }
    }
}

impl MaskedReader<'_> {
    fn queries(&self) -> CostQueries<'_> {
        CostQueries::new(self.router, self, true)
    }
}

impl<F> fmt::Debug for MaskedRouter<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MaskedRouter").field("router", self.router).finish_non_exhaustive()
    }
}
