//! What a cell sees, by shadow casting.
//!
//! The diagonals through the viewer, or *eye*, cut the view into four quadrants. In each quadrant,
//! intervals of slopes are carried outwards one row or column at a time, and each wall removes the
//! slopes of the rays that touch its square. Each slope is computed by a single division of two
//! small numbers, so equal fractions give equal floats. The diagonals are walked separately, since
//! a wall in either adjoining quadrant can block a diagonal.

use std::iter::FusedIterator;

use crate::Error;
use crate::grid::{Grid, Layout, Pos};
use crate::moves::{KING, Offset, euclidean};

impl<T> Grid<T> {
    /// The cells within `radius` that a viewer at `from` can see, in reading order.
    ///
    /// The viewer sees each open cell to which it has a [line of sight](Self::line_of_sight). It
    /// also sees the walls next to those cells, including diagonally, except on the sides that face
    /// back towards `from`. So a viewer inside a room sees all of the room's walls, including the
    /// corners. The viewer's own cell never blocks the view, so a unit in a doorway or in smoke can
    /// see out.
    ///
    /// Cells are treated as squares, and `radius` is measured between their centres. The time taken
    /// depends on the number of cells seen.
    ///
    /// ```
    /// use brushfire::Grid;
    ///
    /// let hall: Grid<char> = "...#..".parse()?;
    /// let seen = hall.field_of_view((0, 1), 10.0, |cell| *cell != '#')?;
    /// assert_eq!(Vec::from_iter(seen.map(|pos| pos.col)), [0, 1, 2, 3]);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfBounds`] for a position outside the grid, and [`Error::InvalidRadius`] for a
    /// radius that is negative or NaN.
    #[doc(alias = "fov", alias = "shadowcasting", alias = "viewshed")]
    pub fn field_of_view<P: Into<Pos>, F: FnMut(&T) -> bool>(
        &self,
        from: P,
        radius: f64,
        mut is_open: F,
    ) -> Result<impl FusedIterator<Item = Pos> + use<T, P, F>, Error> {
        let layout = self.layout();
        let cells = self.padded();
        let seen = seen_from(layout, from.into(), radius, &mut |index| is_open(&cells[index]))?;
        Ok(seen.into_iter().map(move |index| layout.pos(index as usize)))
    }
}

/// The indices of the cells that are seen, in ascending order.
fn seen_from(
    layout: Layout,
    eye: Pos,
    radius: f64,
    is_open: &mut dyn FnMut(usize) -> bool,
) -> Result<Vec<u32>, Error> {
    layout.checked_index(eye)?;
    if !(0.0..).contains(&radius) {
        return Err(Error::InvalidRadius { radius });
    }
    let is_open = &mut |index| index == layout.index(eye) || is_open(index);
    let mut view = View { layout, eye, radius, is_open, seen: Vec::new() };
    view.see_open_cell((0, 0));
    KING[..4].iter().for_each(|&ahead| view.cast_quadrant(ahead));
    KING[4..].iter().for_each(|&diagonal| view.walk_diagonal(diagonal));
    view.seen.sort_unstable();
    view.seen.dedup();
    Ok(view.seen)
}

/// The rays whose slopes are above `low` and below `high`, as they reach the row or column that is
/// `depth` cells from the eye.
#[derive(Clone, Copy)]
struct Light {
    depth: isize,
    low: f64,
    high: f64,
}

/// A field of view that is being computed. Its methods take cells as offsets from the eye.
struct View<'a> {
    layout: Layout,
    eye: Pos,
    radius: f64,
    is_open: &'a mut dyn FnMut(usize) -> bool,
    seen: Vec<u32>,
}

impl View<'_> {
    /// The index of a cell that is in the grid and within the radius.
    fn index(&self, offset: Offset) -> Option<usize> {
        let pos = self.eye.shifted(offset);
        (self.layout.contains(pos) && euclidean(offset) <= self.radius)
            .then(|| self.layout.index(pos))
    }

    /// Whether light passes through a cell. A cell outside the grid or the radius counts as a wall,
    /// which is harmless because it shades only cells that are also outside.
    fn is_transparent(&mut self, offset: Offset) -> bool {
        self.index(offset).is_some_and(&mut self.is_open)
    }

    /// Adds an open cell and the walls around it. A wall is left out if it is nearer than that cell
    /// to the eye's row, or to the eye's column.
    fn see_open_cell(&mut self, cell: Offset) {
        self.seen.extend(self.index(cell).map(|index| index as u32));
        for (down, right) in KING {
            if down * cell.0.signum() >= 0
                && right * cell.1.signum() >= 0
                && let Some(index) = self.index((cell.0 + down, cell.1 + right))
                && !(self.is_open)(index)
            {
                self.seen.push(index as u32);
            }
        }
    }

    /// Adds the cells that are seen along a diagonal. The diagonal touches the cells on both sides
    /// of each vertex that it passes, so those must be open too.
    fn walk_diagonal(&mut self, diagonal: Offset) {
        let (down, right) = diagonal;
        for depth in 1.. {
            let (row, col) = (down * depth, right * depth);
            if ![(row, col), (row - down, col), (row, col - right)]
                .into_iter()
                .all(|cell| self.is_transparent(cell))
            {
                return;
            }
            self.see_open_cell((row, col));
        }
    }

    fn cast_quadrant(&mut self, ahead: Offset) {
        let cell = |depth: isize, aside: isize| match ahead {
            (0, right) => (aside, right * depth),
            (down, _) => (down * depth, aside),
        };
        let mut lights = vec![Light { depth: 1, low: -1.0, high: 1.0 }];
        while let Some(Light { depth, mut low, high }) = lights.pop() {
            let near = depth as f64 - 0.5;
            let far = depth as f64 + 0.5;
            // These are all the cells that the light can touch, and perhaps one more at each end.
            let first = ((low * depth as f64).floor() as isize - 1).max(-depth);
            let last = ((high * depth as f64).ceil() as isize + 1).min(depth);
            for aside in first..=last {
                if self.is_transparent(cell(depth, aside)) {
                    let slope = aside as f64 / depth as f64;
                    if low < slope && slope < high {
                        self.see_open_cell(cell(depth, aside));
                    }
                    continue;
                }
                let left = aside as f64 - 0.5;
                let right = aside as f64 + 0.5;
                let shadow_starts = (left / near).min(left / far).min(high);
                if low < shadow_starts {
                    lights.push(Light { depth: depth + 1, low, high: shadow_starts });
                }
                low = low.max(right / near).max(right / far);
            }
            if low < high {
                lights.push(Light { depth: depth + 1, low, high });
            }
        }
    }
}
