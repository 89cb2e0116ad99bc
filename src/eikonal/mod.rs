//! Cost surfaces.

mod descent;
mod kernel;
mod search;
mod surface;
#[cfg(test)]
mod tests;
mod tuning;
mod values;

use std::borrow::Cow;
use std::fmt;

use crate::Error;
use crate::engines::{Bounds, Engine, Links, Travel};
use crate::grid::Grid;
use crate::moves::{Corners, Moves};
use crate::rules::{CellReader, CellSet, Cells, MeanCost, Reader, RuleReader};
use crate::search::Query;
pub(crate) use descent::*;
pub(crate) use kernel::*;
pub(crate) use search::*;
pub use surface::*;
pub(crate) use values::*;

/// Finds the costs of ways at any angle, from a cost for each cell. Its isochrones are circles, where those of
/// [`Dijkstra`](crate::Dijkstra) are octagons.
///
/// It is approximate, and of the first order. On open ground it is at most 1.5% too
/// high beyond 20 cells, and 0.5% beyond 100. Cells that are not square need more of them: at 3 to 1, it is 4.1% at 20
/// cells and 1.5% at 100. It is never above [`MeanCost`] with [`Moves::EIGHT`]. It comes nearer to that the more
/// the costs differ from one cell to the next, and equals it for costs below 10⁻¹⁵⁴ or above 10¹⁵⁴. Nothing leaks
/// through a wall, or between two that touch at a corner.
///
/// ```
/// use brushfire::{Eikonal, Grid};
///
/// let plain = Grid::from_elem((31, 41), 1.0)?;
/// let surface = Eikonal::new(|cost: &f64| Some(*cost)).distances(&plain, (0, 0))?;
/// // It is 50 as the crow flies, and 52.4 eight ways.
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
    /// The steps that bound the surface from above. They also hold the size of a cell.
    moves: Moves,
    bounds: Bounds,
}

impl<F> Eikonal<F> {
    /// An engine for which `cost` gives what a cell costs for each unit of length, or `None` or infinity for a
    /// wall. From one centre to the next costs the mean of the two cells. The closure must be pure.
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

    /// Sets how far it is on the ground from one row to the next, and from one column to the next.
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
    /// [`Error::InvalidCellSize`] for a size that is not from 10⁻¹⁰⁰ to 10¹⁰⁰.
    #[doc(alias = "sampling", alias = "resolution")]
    pub fn cell_size(mut self, height: f64, width: f64) -> Result<Self, Error> {
        self.moves = self.moves.cell_size(height, width)?;
        Ok(self)
    }

    /// Reaches only cells that cost at most `cost`, as [`Dijkstra::max_cost`](crate::Dijkstra::max_cost) does.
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

    /// The cost from the nearest of `sources` to every cell. Costs are the same both ways, so it is also the cost to
    /// the nearest.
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
    /// - [`Error::InvalidCost`] for a negative or NaN cost at either end of a step out of a reached cell;
    /// - [`Error::CostOverflow`] for a total that is too large for an `f64`;
    /// - [`Error::InvalidMaxCost`] for a limit of NaN.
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
        surface(&self.moves, self.bounds, &RuleReader::new(grid, &rule), &sources)
    }
}

fn surface(
    moves: &Moves,
    bounds: Bounds,
    reader: &dyn Reader,
    sources: &dyn CellSet,
) -> Result<CostSurface, Error> {
    let engine = Engine::for_costs(moves, Cow::Owned(Links::default()), bounds);
    let graph = &engine.graph(reader, Travel::FromRoots)?;
    let sources = graph.open_among(sources)?;
    cost_surface(graph, Query::field(&sources, engine.limit(graph))).map(CostSurface::of)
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
