//! Points with fractional coordinates.

use std::fmt;

use super::Pos;

/// A point on the plane, measured in cells from the grid's top left corner.
///
/// The cell `(r, c)` is the square from `(r, c)` to `(r + 1, c + 1)`. Wherever a call takes a
/// point, a [`Pos`] or a `(row, col)` tuple works too, and stands for that cell's centre.
///
/// ```
/// use brushfire::{Point, Pos};
///
/// assert_eq!(Point::from(Pos::new(2, 5)), Point::new(2.5, 5.5));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// Rows down from the top: y.
    pub row: f64,
    /// Columns from the left: x.
    pub col: f64,
}

impl Point {
    /// The point at `row` and `col`.
    ///
    /// ```
    /// assert_eq!(brushfire::Point::new(2.0, 5.25).col, 5.25);
    /// ```
    pub const fn new(row: f64, col: f64) -> Self {
        Self { row, col }
    }

    /// The point `x` cells from the left and `y` from the top.
    ///
    /// ```
    /// assert_eq!(brushfire::Point::from_xy(5.25, 2.0).row, 2.0);
    /// ```
    pub const fn from_xy(x: f64, y: f64) -> Self {
        Self::new(y, x)
    }

    /// The point as `(x, y)`, which is `(col, row)`.
    ///
    /// ```
    /// assert_eq!(brushfire::Point::new(2.0, 5.25).xy(), (5.25, 2.0));
    /// ```
    pub const fn xy(self) -> (f64, f64) {
        (self.col, self.row)
    }

    /// The cell that contains the point. A point on the boundary between cells belongs to the cell
    /// below or to the right, which may be a wall or lie outside the grid. Returns `None` if a
    /// coordinate is negative, NaN or too large for any grid.
    ///
    /// ```
    /// use brushfire::{Point, Pos};
    ///
    /// assert_eq!(Point::new(2.0, 5.25).cell(), Some(Pos::new(2, 5)));
    /// assert_eq!(Point::new(-0.5, 1.0).cell(), None);
    /// ```
    pub fn cell(self) -> Option<Pos> {
        let whole = |at: f64| (0.0..f64::from(i32::MAX)).contains(&at).then_some(at as usize);
        Some(Pos::new(whole(self.row)?, whole(self.col)?))
    }

    /// The Euclidean distance. This uses `sqrt`, which, unlike `hypot`, rounds the same way on
    /// every platform.
    #[inline]
    pub(crate) fn distance_to(self, other: Self) -> f64 {
        let down = other.row - self.row;
        let right = other.col - self.col;
        (down * down + right * right).sqrt()
    }
}

impl From<Pos> for Point {
    #[inline]
    fn from(pos: Pos) -> Self {
        Self::new(pos.row as f64 + 0.5, pos.col as f64 + 0.5)
    }
}

impl From<&Pos> for Point {
    #[inline]
    fn from(pos: &Pos) -> Self {
        (*pos).into()
    }
}

// As with `Pos`, a second tuple type would make every `(0, 0)` literal ambiguous.
impl From<(usize, usize)> for Point {
    #[inline]
    fn from(pos: (usize, usize)) -> Self {
        Pos::from(pos).into()
    }
}

impl From<&Point> for Point {
    #[inline]
    fn from(point: &Point) -> Self {
        *point
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("({}, {})", self.row, self.col))
    }
}
