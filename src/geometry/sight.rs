//! Lines of sight.

use crate::values::{Error, Grid, Pos};

impl<T> Grid<T> {
    /// Whether the straight line between two cells' centres touches only cells that `is_open` picks.
    /// Both ends count, and so does a touch at a corner. The answer is exact, and the same both ways.
    ///
    /// ```
    /// use brushfire::Grid;
    ///
    /// let yard: Grid<char> = "....\n.#..\n....".parse()?;
    /// assert!(yard.line_of_sight((0, 2), (2, 3), |cell| *cell != '#')?);
    /// assert!(!yard.line_of_sight((0, 0), (1, 3), |cell| *cell != '#')?);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfBounds`] for a position outside the grid.
    #[doc(alias = "supercover", alias = "raycast", alias = "visible")]
    pub fn line_of_sight(
        &self,
        from: impl Into<Pos>,
        to: impl Into<Pos>,
        mut is_open: impl FnMut(&T) -> bool,
    ) -> Result<bool, Error> {
        let (from, to, layout) = (from.into(), to.into(), self.layout());
        let (mut here, end) = (layout.checked_index(from)?, layout.checked_index(to)?);
        let (cells, (down, right)) = (self.padded(), from.offset_to(to));
        let (next_row, next_col) = (layout.delta((down.signum(), 0)), right.signum());
        let (rows, cols) = (down.unsigned_abs() as i64, right.unsigned_abs() as i64);
        let mut is_open = |index: usize, by: isize| is_open(&cells[index.wrapping_add_signed(by)]);

        // Above 0 if the line leaves this cell for the next row, and below if for the next column.
        let mut lean = rows - cols;
        while is_open(here, 0) {
            if here == end {
                return Ok(true);
            } else if lean == 0 && !(is_open(here, next_row) && is_open(here, next_col)) {
                break;
            }
            let (changes_row, changes_col) = (lean >= 0, lean <= 0);
            if changes_row {
                (here, lean) = (here.wrapping_add_signed(next_row), lean - 2 * cols);
            }
            if changes_col {
                (here, lean) = (here.wrapping_add_signed(next_col), lean + 2 * rows);
            }
        }
        Ok(false)
    }
}
