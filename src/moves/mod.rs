//! Which cells are neighbours, and how long the steps between them are. All engines share this
//! description.
//!
//! [`Moves`] is the user's description, and does not depend on a grid. [`Board`] applies it to a
//! grid of a known size, and [`Frame`] measures distances on that board. `directions` numbers the
//! moves, `step_lengths` holds their lengths, and `corners` decides when a diagonal may pass a
//! corner.
//!
//! This folder may import `support`, `grid`, `error.rs` and `tuning.rs`.

mod board;
mod corners;
mod directions;
mod frame;
mod step_lengths;

use std::fmt;
use std::ops::RangeInclusive;

use crate::Error;
use crate::grid::Pos;
pub(crate) use board::*;
pub use corners::*;
pub(crate) use directions::*;
pub(crate) use frame::*;
pub(crate) use step_lengths::*;

/// The most offsets that [`Moves::offsets`] takes: a direction must fit in six bits.
pub(crate) const MAX_OFFSETS: usize = 64;

/// The sizes that [`Moves::cell_size`] takes. Their squares neither overflow nor round to 0.
pub(crate) const CELL_SIZES: RangeInclusive<f64> = 1e-100..=1e100;

/// The steps that exist on a board. A rule then says which of them are legal.
///
/// ```
/// use brushfire::{Bfs, ByTerrain, Grid, Moves, Wrap};
///
/// let floor = Grid::from_elem((3, 4), true)?;
/// let table = |moves| Bfs::new(ByTerrain).moves(moves).distances(&floor, (0, 0));
/// assert_eq!(table(Moves::FOUR)?.to_string(), "0 1 2 3\n1 2 3 4\n2 3 4 5");
/// assert_eq!(table(Moves::EIGHT)?.to_string(), "0 1 2 3\n1 1 2 3\n2 2 2 3");
/// assert_eq!(table(Moves::FOUR.wrapping(Wrap::Both))?.to_string(), "0 1 2 1\n1 2 3 2\n1 2 3 2");
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[doc(alias = "neighbourhood", alias = "neighborhood", alias = "connectivity")]
pub struct Moves {
    pub(crate) pattern: Pattern,
    pub(crate) wrap: Option<Wrap>,
    /// Whether diagonals and leaps count as 1, however far they go.
    unit_lengths: bool,
    lengths: StepLengths,
    /// The offsets of `Pattern::Leaps`, held inline so that `Moves` is `Copy`.
    leaps: [(i32, i32); MAX_OFFSETS],
}

/// Which offsets a board's moves have, whatever their lengths and whether or not it wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pattern {
    Four,
    Eight(Corners),
    /// The king's moves, without the two diagonals that the parity of a cell's row or column rules
    /// out.
    Hex(Hex),
    /// The user's own offsets. The number is how many there are.
    Leaps(u8),
}

/// How hexes are laid out in rows and columns, which count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Hex {
    /// Pointy tops; odd rows sit half a cell to the right.
    OddRows,
    /// Pointy tops; even rows sit half a cell to the right.
    EvenRows,
    /// Flat tops; odd columns sit half a cell down.
    OddCols,
    /// Flat tops; even columns sit half a cell down.
    EvenCols,
}

/// Which edges of the board are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The left edge joins the right edge, as on a world map.
    LeftRight,
    /// The top edge joins the bottom edge.
    TopBottom,
    /// Both pairs of edges are joined, as on a torus.
    Both,
}

impl Moves {
    /// Up, down, left and right: the default of every engine.
    pub const FOUR: Self = Self::of(Pattern::Four);

    /// Straight and diagonal moves, under [`Corners::Avoid`].
    pub const EIGHT: Self = Self::eight(Corners::Avoid);

    /// Straight and diagonal moves, under a corner rule.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::parse_with(".#\n..", |c| Some(c == '.'))?;
    /// let bfs = Bfs::new(ByTerrain).moves(Moves::eight(Corners::Cut));
    /// assert_eq!(bfs.distances(&floor, (0, 0))?.to_string(), "0 .\n1 1");
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "diagonal")]
    pub const fn eight(corners: Corners) -> Self {
        Self::of(Pattern::Eight(corners))
    }

    /// The six moves of a hex board, each of length 1.
    ///
    /// ```
    /// # use brushfire::*;
    /// let bfs = Bfs::new(ByTerrain).moves(Moves::hex(Hex::OddRows));
    /// assert_eq!(bfs.neighbors(&Grid::from_elem((3, 3), true)?, (1, 1))?.count(), 6);
    /// # Ok::<(), Error>(())
    /// ```
    pub const fn hex(layout: Hex) -> Self {
        Self::of(Pattern::Hex(layout))
    }

    /// Moves that leap by the given offsets of `(rows down, columns right)`, over whatever lies
    /// between. The reverse of a leap exists only if it is listed too. The order of the offsets
    /// does not matter, and duplicates are ignored.
    ///
    /// ```
    /// use brushfire::{Bfs, ByTerrain, Grid, Moves};
    ///
    /// let board = Grid::from_elem((1, 6), true)?;
    /// let hops = Bfs::new(ByTerrain).moves(Moves::offsets([(0, 2), (0, 3)])?);
    /// assert_eq!(hops.distances(&board, (0, 0))?.to_string(), "0 . 1 1 2 2");
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidOffsets`] if there are no offsets or more than 64, if one is `(0, 0)`, or if
    /// one does not fit in `i32`s.
    #[doc(alias = "knight")]
    pub fn offsets(offsets: impl IntoIterator<Item = (isize, isize)>) -> Result<Self, Error> {
        let (leaps, count) = ranked_offsets(offsets.into_iter().map(<[isize; 2]>::from))?;
        Ok(Self { leaps: leaps.map(Into::into), ..Self::of(Pattern::Leaps(count)) })
    }

    /// The same moves on a board whose edges are joined.
    ///
    /// To wrap across its staggered rows or columns, a hex board needs an even number of them. With
    /// an odd number, a search returns [`Error::OddHexWrap`].
    ///
    /// ```
    /// # use brushfire::*;
    /// let bfs = Bfs::new(ByTerrain).moves(Moves::FOUR.wrapping(Wrap::LeftRight));
    /// assert_eq!(bfs.distances(&Grid::from_elem((1, 5), true)?, (0, 0))?.to_string(), "0 1 2 2 1");
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    #[doc(alias = "torus", alias = "toroidal")]
    pub const fn wrapping(mut self, wrap: Wrap) -> Self {
        self.wrap = Some(wrap);
        self
    }

    /// The same moves, each of length 1: a diagonal costs what a straight step does. It undoes an
    /// earlier [`cell_size`](Self::cell_size).
    ///
    /// ```
    /// # use brushfire::*;
    /// let king = Dijkstra::new(Uniform(ByTerrain)).moves(Moves::EIGHT.unit_lengths());
    /// assert_eq!(king.path(&Grid::from_elem((8, 8), true)?, (0, 0), (7, 7))?.unwrap().cost(), 7.0);
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    #[doc(alias = "Chebyshev")]
    pub const fn unit_lengths(mut self) -> Self {
        // Four moves have length 1 already, so they stay equal to `Moves::FOUR`.
        self.unit_lengths = !matches!(self.pattern, Pattern::Four);
        self.lengths = if self.unit_lengths { StepLengths::UNIT } else { StepLengths::SQUARE };
        self
    }

    /// The same moves over cells whose centres are `height` apart from row to row and `width` apart
    /// from column to column.
    ///
    /// Step lengths, and therefore path costs, are then in the units of `height` and `width`. Two
    /// things are not scaled: a wait in a search with state still has length 1, and a smoothed
    /// [`Polyline`](crate::Polyline) is still measured in cells. [`CostRouter`](crate::CostRouter)
    /// supports a cell size, but [`Router`](crate::Router) does not.
    ///
    /// ```
    /// use brushfire::{ByTerrain, Dijkstra, Grid, Moves, Uniform};
    ///
    /// let dijkstra = Dijkstra::new(Uniform(ByTerrain)).moves(Moves::EIGHT.cell_size(40.0, 30.0)?);
    /// let metres = dijkstra.distances(&Grid::from_elem((2, 2), true)?, (0, 0))?;
    /// assert_eq!(metres.to_string(), " 0 30\n40 50");
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidCellSize`] on hexes, for diagonals or leaps with
    /// [`unit_lengths`](Self::unit_lengths), and for a size that is not from 10⁻¹⁰⁰ to 10¹⁰⁰.
    #[doc(alias = "sampling", alias = "resolution")]
    pub fn cell_size(mut self, height: f64, width: f64) -> Result<Self, Error> {
        let reason = if ![height, width].iter().all(|size| CELL_SIZES.contains(size)) {
            "each must be above 0, from 1e-100 to 1e100"
        } else if self.unit_lengths {
            "on hexes and under unit_lengths, every step has length 1"
        } else {
            self.lengths = StepLengths::over_cells(height, width);
            return Ok(self);
        };
        Err(Error::InvalidCellSize { height, width, reason })
    }

    /// The layout, if these are the moves of a hex board.
    ///
    /// ```
    /// # use brushfire::*;
    /// assert_eq!(Moves::hex(Hex::OddCols).hex_layout(), Some(Hex::OddCols));
    /// assert_eq!(Moves::FOUR.hex_layout(), None);
    /// ```
    pub const fn hex_layout(&self) -> Option<Hex> {
        if let Pattern::Hex(layout) = self.pattern { Some(layout) } else { None }
    }

    /// Which edges are joined, if any.
    ///
    /// ```
    /// # use brushfire::*;
    /// assert_eq!(Moves::FOUR.wrapping(Wrap::Both).wrapped_edges(), Some(Wrap::Both));
    /// assert_eq!(Moves::FOUR.wrapped_edges(), None);
    /// ```
    pub const fn wrapped_edges(&self) -> Option<Wrap> {
        self.wrap
    }

    const fn of(pattern: Pattern) -> Self {
        let unit_lengths = matches!(pattern, Pattern::Hex(_));
        let lengths = if unit_lengths { StepLengths::UNIT } else { StepLengths::SQUARE };
        Self { pattern, wrap: None, unit_lengths, lengths, leaps: [(0, 0); MAX_OFFSETS] }
    }

    /// The number of directions, which are numbered from 0. Hexes have eight, of which
    /// [`exists`](Self::exists) picks the six that a given cell has.
    #[inline]
    pub(crate) fn count(&self) -> usize {
        match self.pattern {
            Pattern::Four => 4,
            Pattern::Eight(_) | Pattern::Hex(_) => 8,
            Pattern::Leaps(count) => count.into(),
        }
    }

    /// Whether every move is to an adjacent cell, so that a direction is an index into [`KING`].
    /// This is false for any moves made by [`offsets`](Self::offsets).
    #[inline]
    pub(crate) fn are_adjacent(&self) -> bool {
        !matches!(self.pattern, Pattern::Leaps(_))
    }

    #[inline]
    pub(crate) fn offset(&self, direction: usize) -> Offset {
        if self.are_adjacent() {
            return KING[direction];
        }
        let (down, right) = self.leaps[direction];
        (down as isize, right as isize)
    }

    /// The length of the move by `offset`, by which a rule's rate is multiplied.
    #[inline(always)]
    pub(crate) fn length(&self, offset: Offset) -> f64 {
        let (down, right) = offset;
        match (down.unsigned_abs(), right.unsigned_abs()) {
            (1, 0) => self.lengths.vertical(),
            (0, 1) => self.lengths.horizontal(),
            (1, 1) => self.lengths.diagonal(),
            _ if self.unit_lengths => 1.0,
            _ => self.lengths.leap(offset),
        }
    }

    /// A lower bound on the length of any move.
    #[inline]
    pub(crate) fn shortest_step(&self) -> f64 {
        self.lengths.vertical().min(self.lengths.horizontal())
    }

    /// Whether the cell at `from` has the move by `offset`. The answer depends on the cell only on
    /// hexes.
    #[inline]
    pub(crate) fn exists(&self, from: Pos, offset: Offset) -> bool {
        let (down, right) = offset;
        match self.pattern {
            Pattern::Hex(hex) if down != 0 && right != 0 => {
                // A cell touches only the two diagonal cells on the side that it is shifted to.
                let lean = if hex.staggers_rows() { right } else { down };
                (lean > 0) == hex.is_shifted(from)
            }
            _ => true,
        }
    }

    /// The corner rule. Only the diagonals of squares have corners to pass, so other patterns get
    /// the rule that forbids nothing.
    #[inline]
    pub(crate) fn corners(&self) -> Corners {
        if let Pattern::Eight(corners) = self.pattern { corners } else { Corners::Squeeze }
    }

    /// Whether a diagonal is as short as a straight step, so that a zigzag ties with a path along a
    /// row or a column.
    pub(crate) fn do_lines_tie(&self) -> bool {
        matches!(self.pattern, Pattern::Eight(_)) && self.length((1, 1)) == self.length((1, 0))
    }

    /// Whether the top row joins the bottom one.
    #[inline]
    pub(crate) fn wraps_rows(&self) -> bool {
        matches!(self.wrap, Some(Wrap::TopBottom | Wrap::Both))
    }

    /// Whether the left column joins the right one.
    #[inline]
    pub(crate) fn wraps_cols(&self) -> bool {
        matches!(self.wrap, Some(Wrap::LeftRight | Wrap::Both))
    }
}

/// A user's offsets without duplicates, and how many there are. Short ones come first, so that ties
/// favour them.
pub(crate) fn ranked_offsets<const AXES: usize>(
    offsets: impl IntoIterator<Item = [isize; AXES]>,
) -> Result<([[i32; AXES]; MAX_OFFSETS], u8), Error> {
    let invalid = |reason| Err(Error::InvalidOffsets { reason });
    let mut ranked = [[0; AXES]; MAX_OFFSETS];
    let mut count = 0;
    let rank = |offset: [i32; AXES]| {
        (offset.map(|part| u64::from(part.unsigned_abs()).pow(2)).iter().sum::<u64>(), offset)
    };
    for offset in offsets {
        if offset == [0; AXES] {
            return invalid("the zero offset goes nowhere");
        } else if offset.iter().any(|&part| i32::try_from(part).is_err()) {
            return invalid("an offset is too long: each part must fit in an i32");
        }
        let offset = offset.map(|part| part as i32);
        if !ranked[..count].contains(&offset) {
            if count == MAX_OFFSETS {
                return invalid("there are more than 64");
            }
            let index = ranked[..count].partition_point(|&known| rank(known) < rank(offset));
            ranked.copy_within(index..count, index + 1);
            ranked[index] = offset;
            count += 1;
        }
    }
    if count == 0 { invalid("there are none") } else { Ok((ranked, count as u8)) }
}

impl Hex {
    pub(crate) fn staggers_rows(self) -> bool {
        matches!(self, Self::OddRows | Self::EvenRows)
    }

    /// Whether the cell sits half a cell to the right, or down.
    pub(crate) fn is_shifted(self, pos: Pos) -> bool {
        let row_or_col = if self.staggers_rows() { pos.row } else { pos.col };
        (row_or_col % 2 == 1) == matches!(self, Self::OddRows | Self::OddCols)
    }
}

impl Default for Moves {
    fn default() -> Self {
        Self::FOUR
    }
}

impl fmt::Debug for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut moves = f.debug_struct("Moves");
        match self.pattern {
            Pattern::Leaps(_) => moves.field("offsets", &&self.leaps[..self.count()]),
            pattern => moves.field("pattern", &pattern),
        };
        moves.field("wrap", &self.wrap).field("lengths", &self.lengths).finish()
    }
}
