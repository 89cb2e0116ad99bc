//! Moves applied to a grid of a known size, which determines the cell that each move leads to.
//!
//! A *direction* is the number of one of the board's moves, as a traveller makes it. A *heading* is
//! the way that the search goes when it follows that move. The two are the same in a forward
//! search, and opposite in a backward search.

use super::{Moves, Offset, opposite};
use crate::Error;
use crate::grid::{Layout, Pos};

/// The moves on one grid, as one search follows them. It knows nothing of walls or rules.
#[derive(Clone, Debug)]
pub(crate) struct Board {
    pub layout: Layout,
    pub moves: Moves,
    /// Whether the search follows moves against their direction, from the goals.
    pub backward: bool,
}

impl Board {
    /// Fails with [`Error::OddHexWrap`] if these moves cannot wrap on a grid of this size.
    #[inline]
    pub fn new(layout: Layout, moves: &Moves, backward: bool) -> Result<Self, Error> {
        if let Some(hex) = moves.hex_layout() {
            // Shifted and unshifted rows (or columns) alternate, and must also do so across the
            // joined edge.
            if hex.staggers_rows() && moves.wraps_rows() && layout.rows % 2 == 1 {
                return Err(Error::OddHexWrap { count: layout.rows, lines: "rows" });
            }
            if !hex.staggers_rows() && moves.wraps_cols() && layout.cols % 2 == 1 {
                return Err(Error::OddHexWrap { count: layout.cols, lines: "columns" });
            }
        }
        Ok(Self { layout, moves: *moves, backward })
    }

    /// The cell at `offset` from `pos`, across a joined edge if necessary. `None` past an edge that
    /// does not wrap.
    #[inline]
    pub fn shift(&self, pos: Pos, offset: Offset) -> Option<Pos> {
        let plain = pos.shifted(offset);
        if self.layout.contains(plain) {
            return Some(plain);
        }
        let (down, right) = offset;
        let row = shift_on_axis(pos.row, down, self.layout.rows, self.moves.wraps_rows())?;
        let col = shift_on_axis(pos.col, right, self.layout.cols, self.moves.wraps_cols())?;
        Some(Pos::new(row, col))
    }

    /// The offset by which the search advances when it follows a move.
    #[inline]
    pub fn heading_offset(&self, direction: usize) -> Offset {
        let (down, right) = self.moves.offset(direction);
        if self.backward { (down.wrapping_neg(), right.wrapping_neg()) } else { (down, right) }
    }

    /// Turns a direction into the search's heading along it, or a heading into a direction. This
    /// applies only to the eight moves to adjacent cells, and not to leaps.
    #[inline(always)]
    pub fn orient(&self, direction: usize) -> usize {
        if self.backward { opposite(direction) } else { direction }
    }

    /// The cell from which the search reaches `pos` by following a move.
    #[inline]
    pub fn behind(&self, pos: Pos, direction: usize) -> Option<Pos> {
        let (down, right) = self.heading_offset(direction);
        self.shift(pos, (-down, -right))
    }
}

/// The row or column that is `by` away from `at`, on an axis that has `size` of them.
#[inline]
fn shift_on_axis(at: usize, by: isize, size: usize, wraps: bool) -> Option<usize> {
    let to = at as i64 + by as i64;
    let size = size as i64;
    (wraps || (0..size).contains(&to)).then(|| to.rem_euclid(size) as usize)
}
