//! Positions of cells, as a row and a column.

use std::fmt;

/// A cell's position: its row and column from the top left, counted from 0 as in ndarray.
///
/// Wherever a call takes a position, a `(row, col)` tuple works too. Positions sort in reading
/// order (row by row).
///
/// ```
/// use brushfire::Pos;
///
/// assert_eq!(Pos::new(2, 5), Pos::from_xy(5, 2));
/// assert_eq!(Pos::from((2, 5)).col, 5);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pos {
    /// Rows down from the top: y.
    pub row: usize,
    /// Columns from the left: x.
    pub col: usize,
}

impl Pos {
    /// The position at `row` and `col`.
    ///
    /// ```
    /// assert_eq!(brushfire::Pos::new(2, 5).row, 2);
    /// ```
    pub const fn new(row: usize, col: usize) -> Self {
        Self { row, col }
    }

    /// The position `x` cells from the left and `y` from the top.
    ///
    /// ```
    /// assert_eq!(brushfire::Pos::from_xy(5, 2).row, 2);
    /// ```
    pub const fn from_xy(x: usize, y: usize) -> Self {
        Self::new(y, x)
    }

    /// Like [`from_xy`](Self::from_xy), but for any integer type, such as a game engine's signed
    /// coordinates. Returns `None` if either coordinate is negative or does not fit in a `usize`.
    ///
    /// ```
    /// use brushfire::Pos;
    ///
    /// assert_eq!(Pos::try_from_xy(5_i32, 2), Some(Pos::new(2, 5)));
    /// assert_eq!(Pos::try_from_xy(-1_i32, 2), None);
    /// ```
    pub fn try_from_xy<I: TryInto<usize>>(x: I, y: I) -> Option<Self> {
        Some(Self::from_xy(x.try_into().ok()?, y.try_into().ok()?))
    }

    /// The position as `(x, y)`, which is `(col, row)`.
    ///
    /// ```
    /// assert_eq!(brushfire::Pos::new(2, 5).xy(), (5, 2));
    /// ```
    pub const fn xy(self) -> (usize, usize) {
        (self.col, self.row)
    }

    /// This position moved by an `offset` of `(rows down, columns right)`, or `None` if the row or
    /// the column would be negative or overflow.
    ///
    /// ```
    /// use brushfire::Pos;
    ///
    /// assert_eq!(Pos::new(0, 5).offset((1, -1)), Some(Pos::new(1, 4)));
    /// assert_eq!(Pos::new(0, 5).offset((-1, 0)), None);
    /// ```
    pub fn offset(self, offset: (isize, isize)) -> Option<Self> {
        let (down, right) = offset;
        Some(Self::new(self.row.checked_add_signed(down)?, self.col.checked_add_signed(right)?))
    }

    /// Rows down and columns right from here to `other`.
    #[inline]
    pub(crate) fn offset_to(self, other: Self) -> (isize, isize) {
        (other.row.wrapping_sub(self.row) as isize, other.col.wrapping_sub(self.col) as isize)
    }

    /// This position moved by `offset`. Past the top or left edge, a coordinate wraps around to a
    /// huge value, so one comparison with the grid's size tests both edges.
    #[inline(always)]
    pub(crate) fn shifted(self, offset: (isize, isize)) -> Self {
        let (down, right) = offset;
        Self {
            row: self.row.wrapping_add(down as usize),
            col: self.col.wrapping_add(right as usize),
        }
    }
}

// A second tuple type here would make every `(0, 0)` literal ambiguous.
impl From<(usize, usize)> for Pos {
    #[inline]
    fn from(pos: (usize, usize)) -> Self {
        let (row, col) = pos;
        Self { row, col }
    }
}

impl From<&Pos> for Pos {
    #[inline]
    fn from(pos: &Pos) -> Self {
        *pos
    }
}

impl From<Pos> for (usize, usize) {
    #[inline]
    fn from(pos: Pos) -> Self {
        (pos.row, pos.col)
    }
}

impl fmt::Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("({}, {})", self.row, self.col))
    }
}
