//! One corner, and the order of its edges.
//!
//! The tangent directions fill the two quadrants beside the wall's. With the wall at the bottom
//! right:
//!
//! ```text
//!          |  second
//!   -------+########
//!   first  |########
//! ```
//!
//! Each quadrant's edges are sorted by their angle from the wall. A path through the corner is
//! *taut* if it continues into the quadrant that it was heading for, and either goes straight on or
//! bends towards the wall. Only a taut path can be shortest, so a search reads only the start of
//! one quadrant's list.

use super::runs::RunMap;
use crate::grid::{Point, Pos};
use crate::moves::Offset;

#[derive(Clone, Copy)]
pub(super) struct Corner {
    row: u32,
    col: u32,
    /// The direction of the wall from the corner. Each of these two is 1 or -1.
    wall_down: i8,
    wall_right: i8,
}

/// A direction in a quadrant: how far it goes `along` the wall's side, and `away` from it.
#[derive(Clone, Copy)]
pub(super) struct Bearing {
    pub along: f64,
    pub away: f64,
}

impl Bearing {
    /// Whether this direction is further from the wall than `other`.
    #[inline(always)]
    pub fn is_wider_than(self, other: Self) -> bool {
        self.away * other.along > other.away * self.along
    }
}

impl Corner {
    /// Returns the corner at a vertex, or `None` if the vertex is not a corner.
    #[inline]
    pub fn at(map: &RunMap, vertex: Pos) -> Option<Self> {
        // The fringe counts as wall, and gives every vertex four cells to read.
        let bottom_right = map.layout.index(vertex);
        let top_right = bottom_right - map.layout.stride();
        let open =
            [top_right - 1, top_right, bottom_right - 1, bottom_right].map(|at| map.open[at]);
        let (wall_down, wall_right) = match open {
            _ if open[0] + open[1] + open[2] + open[3] != 3 => return None,
            [0, ..] => (-1, -1),
            [_, 0, ..] => (-1, 1),
            [.., 0, _] => (1, -1),
            _ => (1, 1),
        };
        Some(Self { row: vertex.row as u32, col: vertex.col as u32, wall_down, wall_right })
    }

    #[inline(always)]
    pub fn point(self) -> Point {
        Point::new(self.row.into(), self.col.into())
    }

    #[inline(always)]
    pub fn vertex(self) -> Pos {
        Pos::new(self.row as usize, self.col as usize)
    }

    /// The diagonal that leads into a quadrant.
    pub fn diagonal_into(self, quadrant: usize) -> Offset {
        let down = isize::from(self.wall_down);
        let right = isize::from(self.wall_right);
        if quadrant == 0 { (down, -right) } else { (-down, right) }
    }

    /// Whether the line from a point to the corner is tangent: if it were extended, it would not
    /// enter the wall.
    #[inline(always)]
    pub fn is_tangent_from(self, from: Point) -> bool {
        let (down, right) = self.towards_wall(from, self.point());
        !(down > 0.0 && right > 0.0 || down < 0.0 && right < 0.0)
    }

    /// The quadrant that a tangent line from a point heads into.
    #[inline(always)]
    pub fn quadrant_ahead(self, from: Point) -> usize {
        let (down, right) = self.towards_wall(from, self.point());
        usize::from(down < right)
    }

    /// The direction from one point to another, which lies in `quadrant`.
    #[inline(always)]
    pub fn bearing(quadrant: usize, from: Point, to: Point) -> Bearing {
        let down = (to.row - from.row).abs();
        let right = (to.col - from.col).abs();
        if quadrant == 0 {
            Bearing { along: down, away: right }
        } else {
            Bearing { along: right, away: down }
        }
    }

    /// The offset from one point to another, mirrored so that the wall lies down and to the right.
    #[inline(always)]
    fn towards_wall(self, from: Point, to: Point) -> (f64, f64) {
        let down = (to.row - from.row) * f64::from(self.wall_down);
        let right = (to.col - from.col) * f64::from(self.wall_right);
        (down, right)
    }
}
