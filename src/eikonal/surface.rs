//! Costs that are free of the grid's bias.

use std::fmt;

use ndarray::Array2;

use super::Slopes;
use crate::eikonal::Values;
use crate::engines::Reached;
use crate::grid::{Pos, write_table};
use crate::sight::Line;

/// The cost from the nearest source to each cell's centre, by ways at any angle. Made by
/// [`Eikonal`](crate::Eikonal), which says how near the truth it is. It prints as [`Distances`](crate::Distances) does.
///
/// ```
/// use brushfire::{Eikonal, Grid};
///
/// let plain = Grid::from_elem((2, 3), 1.0)?;
/// let surface = Eikonal::new(|cost: &f64| Some(*cost)).distances(&plain, (0, 0))?;
/// assert_eq!(format!("{surface:.1}"), "0.0 1.0 2.0\n1.0 1.4 2.3");
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "travel time", alias = "accumulated cost")]
pub struct CostSurface {
    slopes: Slopes,
}

impl CostSurface {
    pub(crate) fn of(values: Values) -> Self {
        Self { slopes: Slopes::new(values) }
    }

    /// The rows and columns of the grid that was searched.
    ///
    /// ```
    /// # use brushfire::*;
    /// let plain = Grid::from_elem((4, 5), 2.0)?;
    /// let surface = Eikonal::new(|cost: &f64| Some(*cost)).distances(&plain, (0, 0))?;
    /// assert_eq!(surface.dim(), (4, 5));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn dim(&self) -> (usize, usize) {
        self.slopes.values.board.layout.dim()
    }

    /// The cost at `pos`, or `None` if it was not reached or is outside the grid.
    ///
    /// ```
    /// # use brushfire::*;
    /// let plain = Grid::from_elem((4, 5), 2.0)?;
    /// let surface = Eikonal::new(|cost: &f64| Some(*cost)).distances(&plain, (0, 0))?;
    /// assert_eq!(surface.get((0, 3)), Some(6.0));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn get(&self, pos: impl Into<Pos>) -> Option<f64> {
        self.slopes.values.get(pos.into())
    }

    /// The reached cells with their costs, in reading order.
    ///
    /// ```
    /// # use brushfire::*;
    /// let plain = Grid::from_elem((4, 5), 2.0)?;
    /// let surface = Eikonal::new(|cost: &f64| Some(*cost)).distances(&plain, (0, 0))?;
    /// assert_eq!(surface.iter().nth(1), Some((Pos::new(0, 1), 2.0)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn iter(&self) -> Reached<'_, f64> {
        Reached::new(&self.slopes.values)
    }

    /// The costs as an array, with `unreached` where there is none.
    ///
    /// ```
    /// # use brushfire::*;
    /// let plain = Grid::from_elem((4, 5), 2.0)?;
    /// let surface = Eikonal::new(|cost: &f64| Some(*cost)).distances(&plain, (0, 0))?;
    /// assert_eq!(surface.to_array(f64::NAN)[(3, 0)], 6.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn to_array(&self, unreached: f64) -> Array2<f64> {
        let costs = self.slopes.values.to_vec(unreached);
        Array2::from_shape_vec(self.dim(), costs).expect("there is a cost for every cell")
    }

    /// The way from `pos` towards its nearest source, as a unit vector `(down, right)`. It is measured in cells,
    /// as a [`Line`] is, whatever their size on the ground. `None` at a source, and where none reaches.
    ///
    /// A unit that steers by the direction of the cell that it is in, and moves less than a cell at a time, arrives
    /// without entering a wall. Beside walls and sharp changes of cost, the direction is therefore along a row or a
    /// column. A cell just past `max_cost` has a direction too, if such a unit must cross it. Where the surface
    /// passes between two expensive cells at a corner, the unit crosses the cheaper one: [`line_from`](Self::line_from)
    /// does not.
    ///
    /// ```
    /// # use brushfire::*;
    /// let plain = Grid::from_elem((4, 5), 2.0)?;
    /// let surface = Eikonal::new(|cost: &f64| Some(*cost)).distances(&plain, (0, 0))?;
    /// assert_eq!(surface.direction((0, 3)), Some((0.0, -1.0)));
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "gradient", alias = "back direction")]
    pub fn direction(&self, pos: impl Into<Pos>) -> Option<(f64, f64)> {
        self.slopes.direction(pos.into())
    }

    /// The line from the centre of `pos` down to that of its nearest source, if it was reached. It follows the
    /// costs, and may touch a wall but never enters one. On square cells, its length in each cell times that cell's
    /// cost adds up to at most a tenth more than the cost at `pos`. On open, square cells it is at most 0.5% and 0.4 of a cell
    /// longer than a straight line.
    ///
    /// ```
    /// # use brushfire::*;
    /// let plain = Grid::from_elem((4, 5), 2.0)?;
    /// let surface = Eikonal::new(|cost: &f64| Some(*cost)).distances(&plain, (0, 0))?;
    /// assert_eq!(surface.line_from((3, 4)).unwrap().length().round(), 5.0);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "traceback", alias = "geodesic")]
    pub fn line_from(&self, pos: impl Into<Pos>) -> Option<Line> {
        Some(Line::through(&self.slopes.line(pos.into())?))
    }
}

impl<'a> IntoIterator for &'a CostSurface {
    type Item = (Pos, f64);
    type IntoIter = Reached<'a, f64>;

    fn into_iter(self) -> Reached<'a, f64> {
        self.iter()
    }
}

/// Surfaces are equal if their sizes and costs are.
impl PartialEq for CostSurface {
    fn eq(&self, other: &Self) -> bool {
        self.dim() == other.dim() && self.iter().eq(other)
    }
}

impl fmt::Debug for CostSurface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CostSurface").field(&self.iter()).finish()
    }
}

impl fmt::Display for CostSurface {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_table(f, self.slopes.values.board.layout, " ", |pos| self.get(pos))
    }
}
