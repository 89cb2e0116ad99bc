//! The public result of an eikonal search.

use std::fmt;

use ndarray::Array2;

use super::{Slopes, Values};
use crate::engines::{Reached, map_to_array};
use crate::grid::{Pos, write_table};
use crate::sight::Line;

/// The cost from the nearest source to each cell's centre, for travel at any angle. It is made by
/// [`Eikonal`](crate::Eikonal), whose documentation gives its accuracy. It prints as a table, like
/// [`Distances`](crate::Distances).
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

    /// The numbers of rows and columns in the grid that was searched.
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

    /// Copies the costs into an array, with `unreached` for each cell that was not reached.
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

    /// An array of what `convert` makes of each cell's cost. It gets `None` for a cell that was not
    /// reached. No array of the costs themselves is made.
    ///
    /// ```
    /// # use brushfire::*;
    /// let plain = Grid::from_elem((1, 4), 2.0)?;
    /// let surface = Eikonal::new(|cost: &f64| Some(*cost)).distances(&plain, [(0, 3), (0, 0)])?;
    /// let costs = surface.map_to_array(|cost| cost.map_or(-9999.0, |cost| cost as f32));
    /// assert_eq!(costs, ndarray::array![[0.0, 2.0, 2.0, 0.0]]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn map_to_array<U>(&self, convert: impl FnMut(Option<f64>) -> U) -> Array2<U> {
        map_to_array(&self.slopes.values, convert)
    }

    /// Assigns each cell to the source at which its [`line_from`](Self::line_from) ends. Returns
    /// the sources in reading order, and an array with each cell's index in that list. A cell that
    /// was not reached has `u32::MAX`. Where two sources are almost equally near, a cell may get
    /// the other one.
    ///
    /// ```
    /// # use brushfire::*;
    /// let plain = Grid::from_elem((1, 4), 2.0)?;
    /// let surface = Eikonal::new(|cost: &f64| Some(*cost)).distances(&plain, [(0, 3), (0, 0)])?;
    /// let (sources, zones) = surface.zones();
    /// assert_eq!((sources[1], zones), (Pos::new(0, 3), ndarray::array![[0, 0, 1, 1]]));
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "allocation", alias = "Voronoi")]
    pub fn zones(&self) -> (Vec<Pos>, Array2<u32>) {
        self.slopes.values.zones()
    }

    /// The direction to move from `pos` towards its nearest source, as a unit vector
    /// `(down, right)`. Like a [`Line`], the vector is measured in cells, whatever their size on
    /// the ground. Returns `None` at a source, at a cell that no source reaches, and outside the
    /// grid.
    ///
    /// An agent that always follows the direction of the cell it is in, and moves less than a cell
    /// at a time, reaches a source without entering a wall. To guarantee this:
    /// - Beside walls and sharp changes of cost, the direction is along a row or a column.
    /// - A cell just beyond `max_cost` also has a direction, if such an agent must cross it.
    /// - Where the cheapest route passes diagonally between two expensive cells, the agent crosses
    ///   the cheaper of the two. The line from [`line_from`](Self::line_from) crosses neither.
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

    /// Traces a line down the surface from the centre of `pos` to the centre of its nearest source.
    /// Returns `None` if `pos` was not reached. The line may touch a wall, but never enters one.
    ///
    /// On square cells, the line costs at most 10% more than the surface's cost at `pos`, if its
    /// length within each cell is charged at that cell's cost. On open ground with square cells,
    /// its length is at most `1.005 × d + 0.4` cells, where `d` is the straight distance.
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
