//! Cost surfaces: approximate least costs for travel at any angle, found by solving the eikonal
//! equation.
//!
//! The solver is a block kernel, run by the core's scheduler. It keeps an `f64` *value* for each
//! cell, which is the cost from the nearest source. It reads the cells' own costs, for one block
//! and the ring of cells around it, rather than a weight for each edge. In place of a parent, each
//! cell records the *offer* (the candidate value) that last lowered it, which may come from a point
//! between two cells. Directions and lines follow those records back to a source.
//!
//! | Module | Holds |
//! |---|---|
//! | this one | [`Eikonal`], the public engine |
//! | [`surface`](mod@surface) | [`CostSurface`], the public result |
//! | [`search`] | The driver, which runs the kernel and reports invalid costs |
//! | [`kernel`] | The numerical scheme |
//! | [`values`] | Each cell's value and record |
//! | [`descent`] | Steering directions, and lines back to a source |
//! | [`zones`] | Each cell's nearest source |
//! | [`tuning`] | Measured constants |
//!
//! This folder may import the core and `sight`, whose `Line` it returns.

mod descent;
mod kernel;
mod search;
mod surface;
#[cfg(test)]
mod tests;
mod tuning;
mod values;
mod zones;

use std::borrow::Cow;
use std::fmt;
use std::ops::ControlFlow;

use crate::Error;
use crate::engines::{Bounds, Engine, Links, Travel};
use crate::grid::Grid;
use crate::moves::{Corners, Moves};
use crate::rules::{CellReader, CellSet, Cells, MeanCost, Reader, RuleReader};
use crate::search::Query;
use crate::support::{Progress, with_progress};
pub(crate) use descent::*;
pub(crate) use kernel::*;
pub(crate) use search::*;
pub use surface::*;
pub(crate) use values::*;

/// Finds the cost of travel at any angle, given a cost for each cell. On open ground its contours
/// of equal cost are circles, whereas those of [`Dijkstra`](crate::Dijkstra) are octagons.
///
/// The result is a first-order approximation:
/// - On open ground, costs are at most 1.5% too high beyond 20 cells from the source, and 0.5%
///   beyond 100 cells.
/// - Cells that are not square need a longer distance for the same accuracy. With sides of 3 to 1,
///   the error is 4.1% at 20 cells and 1.5% at 100.
/// - A cost is never above what [`MeanCost`] gives with [`Moves::EIGHT`]. The more that
///   neighbouring cells' costs differ, the closer the two results are. They are equal where cells
///   cost below 10⁻¹⁵⁴ or above 10¹⁵⁴, since an `f64` cannot hold the squares of such costs.
/// - No route passes through a wall, or between two walls that touch at a corner.
///
/// ```
/// use brushfire::{Eikonal, Grid};
///
/// let plain = Grid::from_elem((31, 41), 1.0)?;
/// let surface = Eikonal::new(|cost: &f64| Some(*cost)).distances(&plain, (0, 0))?;
/// // The straight line is 50 long, and the best path with eight moves is 52.4.
/// assert_eq!(format!("{:.1}", surface.get((30, 40)).unwrap()), "50.2");
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
#[doc(
    alias = "fast marching",
    alias = "fast sweeping",
    alias = "isochrone",
    alias = "cost distance"
)]
pub struct Eikonal<F> {
    cost: F,
    /// The eight moves, whose path costs bound the surface from above. They also hold the size of a
    /// cell.
    moves: Moves,
    bounds: Bounds,
}

impl<F> Eikonal<F> {
    /// Makes an engine from a closure that gives a cell's cost for each unit of length, or `None`
    /// or infinity for a wall. A step between two cells' centres is charged at the mean of their
    /// costs. The closure must be pure.
    ///
    /// ```
    /// # use brushfire::*;
    /// let strip = Grid::from_vec((1, 3), vec![1.0, 3.0, 5.0])?;
    /// let walker = Eikonal::new(|cost: &f64| Some(*cost));
    /// assert_eq!(walker.distances(&strip, (0, 0))?.to_string(), "0 2 6");
    /// # Ok::<(), Error>(())
    /// ```
    pub const fn new(cost: F) -> Self {
        Self { cost, moves: Moves::eight(Corners::Cut), bounds: Bounds::NONE }
    }

    /// Sets the distance on the ground between adjacent rows (`height`) and between adjacent
    /// columns (`width`).
    ///
    /// ```
    /// # use brushfire::*;
    /// let strip = Grid::from_vec((1, 3), vec![1.0, 3.0, 5.0])?;
    /// let walker = Eikonal::new(|cost: &f64| Some(*cost));
    /// assert_eq!(walker.cell_size(30.0, 10.0)?.distances(&strip, (0, 0))?.to_string(), " 0 20 60");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidCellSize`] unless both sizes are between 10⁻¹⁰⁰ and 10¹⁰⁰.
    #[doc(alias = "sampling", alias = "resolution")]
    pub fn cell_size(mut self, height: f64, width: f64) -> Result<Self, Error> {
        self.moves = self.moves.cell_size(height, width)?;
        Ok(self)
    }

    /// Limits the search to cells whose total cost is at most `cost`, as
    /// [`Dijkstra::max_cost`](crate::Dijkstra::max_cost) does.
    ///
    /// ```
    /// # use brushfire::*;
    /// let strip = Grid::from_vec((1, 3), vec![1.0, 3.0, 5.0])?;
    /// let walker = Eikonal::new(|cost: &f64| Some(*cost));
    /// assert_eq!(walker.max_cost(2.0).distances(&strip, (0, 0))?.to_string(), "0 2 .");
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "range", alias = "budget")]
    pub const fn max_cost(mut self, cost: f64) -> Self {
        self.bounds.limit = cost;
        self
    }

    /// Finds the cost from the nearest of `sources` to every cell. Costs are symmetric, so this is
    /// also each cell's cost to its nearest source.
    ///
    /// ```
    /// # use brushfire::*;
    /// let strip = Grid::from_vec((1, 3), vec![1.0, 3.0, 5.0])?;
    /// let walker = Eikonal::new(|cost: &f64| Some(*cost));
    /// assert_eq!(walker.distances(&strip, [(0, 0), (0, 2)])?.to_string(), "0 2 0");
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// - [`Error::OutOfBounds`] for a source outside the grid;
    /// - [`Error::InvalidCost`] for a negative or NaN cost at either end of a step out of a reached
    ///   cell;
    /// - [`Error::CostOverflow`] for a total that is too large for an `f64`;
    /// - [`Error::InvalidMaxCost`] for a limit of NaN;
    /// - [`Error::TooLarge`] if there is not enough memory for the search.
    pub fn distances<T, C>(
        &self,
        grid: &Grid<T>,
        sources: impl Cells<T>,
    ) -> Result<CostSurface, Error>
    where
        F: Fn(&T) -> Option<C>,
        C: Into<f64>,
    {
        let rule = MeanCost(&self.cost);
        let sources = CellReader::new(grid, sources);
        surface(&self.moves, self.bounds, &RuleReader::new(grid, &rule), &sources, None)
    }

    /// Like [`distances`](Self::distances), but calls `progress` with about how many cells have
    /// been reached, at least once in every 2¹⁸ cells of work. The count never falls. Return
    /// [`ControlFlow::Break`] to stop the search.
    ///
    /// ```
    /// # use brushfire::*;
    /// use std::ops::ControlFlow;
    ///
    /// let walker = Eikonal::new(|cost: &f64| Some(*cost));
    /// let plain = Grid::from_elem((100, 100), 1.0)?;
    /// let stopped = walker.distances_with_progress(&plain, (0, 0), |_| ControlFlow::Break(()));
    /// assert_eq!(stopped, Err(Error::Cancelled));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Cancelled`] if `progress` returns `Break`, and otherwise the same as `distances`.
    #[doc(alias = "cancel")]
    pub fn distances_with_progress<T, C>(
        &self,
        grid: &Grid<T>,
        sources: impl Cells<T>,
        mut progress: impl FnMut(usize) -> ControlFlow<()>,
    ) -> Result<CostSurface, Error>
    where
        F: Fn(&T) -> Option<C>,
        C: Into<f64>,
    {
        let rule = MeanCost(&self.cost);
        let (reader, sources) = (RuleReader::new(grid, &rule), CellReader::new(grid, sources));
        with_progress(grid.nrows() * grid.ncols(), &mut progress, |progress| {
            surface(&self.moves, self.bounds, &reader, &sources, Some(progress))
        })
    }
}

fn surface(
    moves: &Moves,
    bounds: Bounds,
    reader: &dyn Reader,
    sources: &dyn CellSet,
    progress: Option<Progress<'_>>,
) -> Result<CostSurface, Error> {
    let engine = Engine::for_costs(moves, Cow::Owned(Links::default()), bounds);
    let graph = &engine.graph(reader, Travel::FromRoots)?;
    let sources = graph.open_among(sources)?;
    cost_surface(graph, Query { progress, ..Query::field(&sources, engine.limit(graph)) })
        .map(CostSurface::of)
}

/// The closure is left out, since it has no `Debug`.
impl<F> fmt::Debug for Eikonal<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Eikonal")
            .field("cell_size", &(self.moves.length((1, 0)), self.moves.length((0, 1))))
            .field("max_cost", &self.bounds.limit)
            .finish_non_exhaustive()
    }
}
