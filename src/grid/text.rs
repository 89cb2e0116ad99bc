//! Parses grids from text, and prints tables of values.

use std::fmt;
use std::str::FromStr;

use super::{Grid, Layout, Pos};
use crate::Error;

impl<T: Clone> Grid<T> {
    /// Parses text in which each line is a row and each character is a cell. `cell` converts a
    /// character, or returns `None` to reject it.
    ///
    /// Lines may end in LF or CRLF. A byte-order mark, and empty lines before or after the rows,
    /// are ignored. A space is a cell like any other.
    ///
    /// ```
    /// use brushfire::Grid;
    ///
    /// let digits = Grid::parse_with("12\n34\n", |c| c.to_digit(10))?;
    /// assert_eq!(digits[(1, 0)], 3);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::UnexpectedChar`], [`Error::RaggedRow`], [`Error::BlankLine`], [`Error::Empty`] or
    /// [`Error::TooLarge`].
    pub fn parse_with(text: &str, mut cell: impl FnMut(char) -> Option<T>) -> Result<Self, Error> {
        let rows = rows(text);
        let width = rows.clone().next().map_or(0, |(_, row)| row.chars().count());
        let height = rows.clone().count();
        let dim = (height, width);
        // Reject a bad size before reading any cells. But if the text is too short to fill the
        // grid, it must have a ragged row, and the loop below reports that more useful error.
        let mut cells = Vec::new();
        if text.len() >= height.saturating_mul(width) {
            let layout = Layout::new(dim)?;
            cells.try_reserve_exact(height * width).map_err(|_| layout.too_large())?;
        }
        for (line, row) in rows {
            let before = cells.len();
            for (column, found) in (1..).zip(row.chars()) {
                // Read as a cell, a lone carriage return would silently join two rows.
                let parsed = if found == '\r' { None } else { cell(found) };
                cells.push(parsed.ok_or(Error::UnexpectedChar { line, column, found })?);
            }
            match cells.len() - before {
                0 => return Err(Error::BlankLine { line }),
                found if found != width => {
                    let column = found.min(width) + 1;
                    return Err(Error::RaggedRow { line, column, found, expected: width });
                }
                _ => {}
            }
        }
        Self::from_vec(dim, cells)
    }
}

impl Grid<char> {
    /// Reads each character as a cell, and pads short and empty lines with `fill` to the length of
    /// the longest. This suits mazes whose trailing spaces an editor has removed.
    ///
    /// ```
    /// use brushfire::Grid;
    ///
    /// assert_eq!(Grid::parse_padded("  #\n#\n....", '-')?.to_string(), "  #-\n#---\n....");
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::UnexpectedChar`] for a lone carriage return, [`Error::Empty`] or
    /// [`Error::TooLarge`].
    #[inline]
    pub fn parse_padded(text: &str, fill: char) -> Result<Self, Error> {
        let mut rows = rows(text);
        for (line, row) in rows.clone() {
            if let Some(before) = row.chars().position(|found| found == '\r') {
                return Err(Error::UnexpectedChar { line, column: before + 1, found: '\r' });
            }
        }
        let width = rows.clone().map(|(_, row)| row.chars().count()).max().unwrap_or(0);
        // What is left of the current line. This relies on `from_fn` asking in reading order.
        let mut rest = "".chars();
        Self::from_fn((rows.clone().count(), width), |pos| {
            if pos.col == 0 {
                rest = rows.next().map_or("", |(_, row)| row).chars();
            }
            rest.next().unwrap_or(fill)
        })
    }
}

/// The lines of `text` with their line numbers, without the empty lines at the start and the end.
fn rows(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
    (1..).zip(text.lines()).skip_while(|(_, row)| row.is_empty())
}

/// Reads each character as a cell, as [`Grid::parse_with`] does.
impl FromStr for Grid<char> {
    type Err = Error;

    #[inline]
    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse_with(text, Some)
    }
}

/// Writes right-aligned columns, with `.` for `None`. The columns are separated by `narrow_gap` if
/// every value is one character wide, and otherwise by a space.
pub(crate) fn write_table<V: fmt::Display>(
    f: &mut fmt::Formatter<'_>,
    layout: Layout,
    narrow_gap: &str,
    value: impl Fn(Pos) -> Option<V>,
) -> fmt::Result {
    let precision = f.precision();
    let text = |pos| match (value(pos), precision) {
        (None, _) => ".".to_owned(),
        (Some(value), None) => value.to_string(),
        (Some(value), Some(precision)) => format!("{value:.precision$}"),
    };
    let width = layout.positions().map(|pos| text(pos).chars().count()).max().unwrap_or(0);
    let gap = if width > 1 { " " } else { narrow_gap };
    for pos in layout.positions() {
        let before = match (pos.row, pos.col) {
            (0, 0) => "",
            (_, 0) => "\n",
            _ => gap,
        };
        let text = text(pos);
        write!(f, "{before}{}{text}", " ".repeat(width - text.chars().count()))?;
    }
    Ok(())
}
