//! Lines of sight: a walk, in integer arithmetic, over every cell that a straight line touches.

use crate::Error;
use crate::grid::{Grid, Pos};

impl<T> Grid<T> {
    /// Whether the straight line between two cells' centres touches only cells for which `is_open`
    /// is true. Both end cells count, and so does a cell that the line touches only at a corner.
    /// The answer is exact, and is the same in both directions.
    ///
    /// Cells are treated as squares on a board that does not wrap, so the answer is wrong for
    /// hexes.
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
        let from = from.into();
        let to = to.into();
        let layout = self.layout();
        let mut here = layout.checked_index(from)?;
        let end = layout.checked_index(to)?;
        let (down, right) = from.offset_to(to);
        let next_row = layout.delta((down.signum(), 0));
        let next_col = right.signum();
        let rows = down.unsigned_abs() as i64;
        let cols = right.unsigned_abs() as i64;
        let cells = self.padded();
        let mut is_clear = |index: usize, by: isize| is_open(&cells[index.wrapping_add_signed(by)]);

        // `lean` is positive if the line leaves this cell for the next row, and negative if it
        // leaves for the next column. At 0 the line leaves through the point where four cells meet,
        // and so touches them all.
        //
        // After `i` changes of row, the next change is (2i + 1) / (2 × rows) of the way along the
        // line, and likewise after `j` changes of column. Cross-multiplied, the two fractions
        // differ by (2j + 1) × rows − (2i + 1) × cols.
        let mut lean = rows - cols;
        while is_clear(here, 0) {
            if here == end {
                return Ok(true);
            } else if lean == 0 && !(is_clear(here, next_row) && is_clear(here, next_col)) {
                break;
            }
            let changes_row = lean >= 0;
            let changes_col = lean <= 0;
            if changes_row {
                here = here.wrapping_add_signed(next_row);
                lean -= 2 * cols;
            }
            if changes_col {
                here = here.wrapping_add_signed(next_col);
                lean += 2 * rows;
            }
        }
        Ok(false)
    }
}
