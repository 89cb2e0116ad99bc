//! How much room there is around each cell, for units that are larger than one cell.

use crate::grid::{Grid, Pos};

impl<T> Grid<T> {
    /// Finds where a rectangular unit fits. `dim` is the unit's size as `(rows, cols)`.
    ///
    /// A cell of the result is `true` if the unit, with its top left corner on that cell, covers
    /// only cells for which `is_open` is true. To move the unit, search the resulting grid. The
    /// time taken does not depend on the unit's size.
    ///
    /// ```
    /// use brushfire::Grid;
    ///
    /// let yard: Grid<char> = "...#\n....".parse()?;
    /// let places = yard.fits((2, 2), |cell| *cell != '#');
    /// assert_eq!(places.map(|fits| u8::from(*fits)).to_string(), "1100\n0000");
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Panics
    /// If there is no memory for the new grid.
    #[doc(alias = "erode", alias = "large units")]
    pub fn fits(&self, dim: (usize, usize), is_open: impl FnMut(&T) -> bool) -> Grid<bool> {
        let (rows, cols) = dim;
        let mut fits = self.map(is_open);
        // For each column, the number of consecutive rows, from this one down, that have at least
        // `cols` open cells starting at that column.
        let mut heights = vec![0; self.ncols()];
        for row in (0..self.nrows()).rev() {
            // How many open cells there are from here to the right.
            let mut width = 0;
            for (cell, height) in fits.row_mut(row).iter_mut().zip(&mut heights).rev() {
                width = if *cell { width + 1 } else { 0 };
                *height = if width >= cols { *height + 1 } else { 0 };
                // A unit with no columns covers nothing, so it fits even where the rows run out.
                *cell = *height >= rows || cols == 0;
            }
        }
        fits
    }

    /// The Euclidean distance from each cell's centre to the centre of the nearest wall. Everything
    /// outside the grid counts as wall. The result is exact, and the time is linear in the number
    /// of cells (Meijster, Roerdink and Hesselink, 2000).
    ///
    /// Cells are treated as squares of side 1. A wall's side is 0.5 nearer than its centre, and its
    /// corner is 0.71 nearer. So a round unit needs a clearance of its radius plus that margin.
    ///
    /// ```
    /// use brushfire::Grid;
    ///
    /// let yard: Grid<char> = "#...\n....\n....".parse()?;
    /// let room = yard.clearance(|cell| *cell != '#');
    /// assert_eq!(format!("{room:.1}"), "0.0 1.0 1.0 1.0\n1.0 1.4 2.0 1.0\n1.0 1.0 1.0 1.0");
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Panics
    /// If there is no memory for the new grid.
    #[doc(alias = "Euclidean distance transform", alias = "radius", alias = "inflate")]
    pub fn clearance(&self, mut is_open: impl FnMut(&T) -> bool) -> Grid<f64> {
        // Going down, each cell gets its distance to the nearest wall above it.
        let mut gaps = vec![0; self.ncols()];
        let mut room = Grid::over(self.layout(), |pos: Pos| {
            gaps[pos.col] = if is_open(&self[pos]) { gaps[pos.col] + 1 } else { 0 };
            gaps[pos.col] as f64
        });
        // Going up, `gaps` holds each column's distance to its nearest wall, above or below.
        gaps.fill(0);
        let mut envelope = Vec::new();
        for row in (0..self.nrows()).rev() {
            let cells = room.row_mut(row);
            for (gap, &above) in gaps.iter_mut().zip(&*cells) {
                *gap = i64::min(*gap + 1, above as i64);
            }
            nearest_walls(&gaps, &mut envelope, cells);
        }
        room
    }
}

/// The squared distance from the cells of a row to the nearest wall in column `col`, as a function
/// of their column.
#[derive(Clone, Copy)]
struct Parabola {
    col: i64,
    /// How many rows away that wall is.
    gap: i64,
    /// The first column at which this parabola is the lowest of those seen so far.
    start: i64,
}

impl Parabola {
    fn at(self, col: i64) -> i64 {
        (col - self.col).pow(2) + self.gap.pow(2)
    }

    /// The first column where a parabola from farther right is below this one.
    fn overtaken_by(self, later: Self) -> i64 {
        // The quadratic terms cancel, so the difference between the two is linear. Take the first
        // column past its zero.
        1 + (later.at(0) - self.at(0)).div_euclid(2 * (later.col - self.col))
    }
}

/// Fills a row's `distances` from the lower envelope of its columns' parabolas.
fn nearest_walls(gaps: &[i64], envelope: &mut Vec<Parabola>, distances: &mut [f64]) {
    envelope.clear();
    // The columns beyond both edges are all wall.
    for (col, &gap) in (-1..).zip([0].iter().chain(gaps).chain(&[0])) {
        let new = Parabola { col, gap, start: -1 };
        // Drop the parabolas that are no longer the lowest anywhere.
        while envelope.pop_if(|last| last.overtaken_by(new) <= last.start).is_some() {}
        envelope.push(Parabola {
            start: envelope.last().map_or(-1, |last| last.overtaken_by(new)),
            ..new
        });
    }
    // From right to left, so that the lowest parabola at each column is the last that is left.
    for (col, distance) in distances.iter_mut().enumerate().rev() {
        while envelope.pop_if(|last| last.start > col as i64).is_some() {}
        *distance = envelope.last().map_or(0.0, |lowest| (lowest.at(col as i64) as f64).sqrt());
    }
}
