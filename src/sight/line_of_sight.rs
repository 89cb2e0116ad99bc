//! Lines of sight: a walk, in integer arithmetic, over every cell that a straight line touches.

use crate::Error;
use crate::grid::{Grid, Layout, Pos};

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
        self.layout().check(&[from, to])?;
        let cells = self.padded();
        Ok(walk_line(self.layout(), from, to, |index, _| is_open(&cells[index])))
    }
}

/// Calls `visit` with the index of each cell that the line between two cells' centres touches, and
/// the share of the line that lies in that cell. Stops and returns false as soon as `visit` does.
#[inline]
pub(super) fn walk_line(
    layout: Layout,
    from: Pos,
    to: Pos,
    mut visit: impl FnMut(usize, f64) -> bool,
) -> bool {
    let (down, right) = from.offset_to(to);
    let next_row = layout.delta((down.signum(), 0));
    let next_col = right.signum();
    // The line is measured in units such that it is 2 × rows × cols long, where a count of 0 is
    // taken as 1. It then changes row every 2 × cols units, and column every 2 × rows units,
    // starting half way across the first cell.
    let [rows, cols] = [down, right].map(|offset| offset.unsigned_abs().max(1) as i64);
    let length = 2 * rows * cols;
    let mut changes_row_at = if down == 0 { length } else { cols };
    let mut changes_col_at = if right == 0 { length } else { rows };
    let mut entered_at = 0;
    let mut here = layout.index(from);
    loop {
        let leaves_at = changes_row_at.min(changes_col_at).min(length);
        if !visit(here, (leaves_at - entered_at) as f64 / length as f64) {
            return false;
        } else if leaves_at == length {
            return true;
        }
        let changes_row = changes_row_at == leaves_at;
        let changes_col = changes_col_at == leaves_at;
        // If both change, the line leaves through the point where four cells meet, and touches them
        // all.
        let mut touch = |by: isize| visit(here.wrapping_add_signed(by), 0.0);
        if changes_row && changes_col && !(touch(next_row) && touch(next_col)) {
            return false;
        }
        if changes_row {
            here = here.wrapping_add_signed(next_row);
            changes_row_at += 2 * cols;
        }
        if changes_col {
            here = here.wrapping_add_signed(next_col);
            changes_col_at += 2 * rows;
        }
        entered_at = leaves_at;
    }
}
