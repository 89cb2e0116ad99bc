//! Lines at any angle.

use super::Polyline;
use crate::grid::Point;

/// A path of straight segments, or *legs*, between arbitrary points. Made by
/// [`AnyAngleRouter::path`](crate::AnyAngleRouter::path) and
/// [`CostSurface::line_from`](crate::CostSurface::line_from), and from a [`Polyline`].
///
/// ```
/// use brushfire::{AnyAngleRouter, Grid};
///
/// let router = AnyAngleRouter::new(&Grid::from_elem((4, 5), true)?, |open| *open)?;
/// assert_eq!(router.path((0, 0), (3, 4))?.unwrap().length(), 5.0);
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub(super) points: Vec<Point>,
}

impl Line {
    /// The line through `all`, which must not be empty. Repeated points, and points at which the
    /// line does not bend, are dropped.
    pub(crate) fn through(all: &[Point]) -> Self {
        let mut points: Vec<Point> = Vec::with_capacity(all.len());
        for &next in all {
            match points[..] {
                [.., last] if last == next => {}
                [.., before, ref mut last] if goes_straight(before, *last, next) => *last = next,
                _ => points.push(next),
            }
        }
        Self { points }
    }

    /// The two ends and the bends, in the order of travel. There is always at least one point.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = AnyAngleRouter::new(&Grid::from_elem((1, 9), true)?, |open| *open)?;
    /// let line = router.path((0, 0), (0, 8))?.unwrap();
    /// assert_eq!(line.points(), [Point::new(0.5, 0.5), Point::new(0.5, 8.5)]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// The total length of the legs, in cells.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = AnyAngleRouter::new(&Grid::from_elem((1, 9), true)?, |open| *open)?;
    /// assert_eq!(router.path((0, 0), (0, 8))?.unwrap().length(), 8.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn length(&self) -> f64 {
        self.points.windows(2).fold(0.0, |sum, leg| sum + leg[0].distance_to(leg[1]))
    }

    /// The total length of the legs on the ground, if rows are `height` apart and columns are
    /// `width` apart.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = AnyAngleRouter::new(&Grid::from_elem((2, 5), true)?, |open| *open)?;
    /// assert_eq!(router.path((0, 0), (1, 4))?.unwrap().length_on_ground(30.0, 10.0), 50.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn length_on_ground(&self, height: f64, width: f64) -> f64 {
        self.points.windows(2).fold(0.0, |sum, leg| {
            let on_ground =
                Point::new((leg[1].row - leg[0].row) * height, (leg[1].col - leg[0].col) * width);
            sum + Point::default().distance_to(on_ground)
        })
    }

    /// The point that is `distance` cells along the line. A distance past the end gives the end,
    /// and a negative or NaN distance gives the start.
    ///
    /// ```
    /// # use brushfire::*;
    /// let router = AnyAngleRouter::new(&Grid::from_elem((1, 9), true)?, |open| *open)?;
    /// assert_eq!(router.path((0, 0), (0, 8))?.unwrap().point_at(2.0), Point::new(0.5, 2.5));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn point_at(&self, distance: f64) -> Point {
        let distance = distance.max(0.0);
        // The legs are summed in the same order as in `length`, so that the full length gives
        // exactly the end.
        let mut behind = 0.0;
        for leg in self.points.windows(2) {
            let length = leg[0].distance_to(leg[1]);
            if distance < behind + length {
                let between =
                    |from: f64, to: f64| from + (to - from) * (distance - behind) / length;
                return Point::new(
                    between(leg[0].row, leg[1].row),
                    between(leg[0].col, leg[1].col),
                );
            }
            behind += length;
        }
        self.points[self.points.len() - 1]
    }
}

/// The line through the centres of a polyline's cells.
///
/// ```
/// # use brushfire::*;
/// let floor = Grid::from_elem((1, 9), true)?;
/// let smooth = shortest_path(&floor, (0, 0), (0, 8))?.unwrap().smooth(&floor, |open| *open)?;
/// assert_eq!(Line::from(&smooth).point_at(2.0), Point::new(0.5, 2.5));
/// # Ok::<(), Error>(())
/// ```
impl From<&Polyline> for Line {
    fn from(polyline: &Polyline) -> Self {
        Self::through(&Vec::from_iter(polyline.points().iter().map(|&pos| Point::from(pos))))
    }
}

impl From<Polyline> for Line {
    fn from(polyline: Polyline) -> Self {
        Self::from(&polyline)
    }
}

impl<'a> IntoIterator for &'a Line {
    type Item = &'a Point;
    type IntoIter = std::slice::Iter<'a, Point>;

    fn into_iter(self) -> Self::IntoIter {
        self.points.iter()
    }
}

/// Whether the leg out of `middle` keeps the direction of the leg into it.
fn goes_straight(before: Point, middle: Point, after: Point) -> bool {
    let first = Point::new(middle.row - before.row, middle.col - before.col);
    let second = Point::new(after.row - middle.row, after.col - middle.col);
    let is_parallel = first.row * second.col == first.col * second.row;
    is_parallel && first.row * second.row + first.col * second.col > 0.0
}
