//! Hill climbing, as in Advent of Code 2022, day 12: each step may climb only a limited height.
//!
//! ```
//! use brushfire::hill::{Elevation, Heightmap};
//! use brushfire::shortest_path;
//!
//! let map: Heightmap = "Sabqponm\nabcryxxl\naccszExk\nacctuvwj\nabdefghi".parse()?;
//! assert_eq!(shortest_path(&map.grid, map.start, map.end)?.unwrap().steps(), 31);
//!
//! let lowest = |cell: &Elevation| *cell == Elevation::LOWEST;
//! assert_eq!(shortest_path(&map.grid, lowest, map.end)?.unwrap().steps(), 29);
//! # Ok::<(), brushfire::Error>(())
//! ```

use std::fmt;
use std::str::FromStr;

use crate::grid::Pos;
use crate::{Error, Grid, MoveRule, Step, Terrain};

/// A height from `a` to `z`. As [`Terrain`], it follows [`HillClimb::PUZZLE`].
///
/// ```
/// use brushfire::hill::Elevation;
///
/// let c = Elevation::from_letter('c').unwrap();
/// assert_eq!((c.height(), c.to_string()), (2, "c".to_owned()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Elevation(u8);

impl Elevation {
    /// The height of `a`, and of the start.
    pub const LOWEST: Self = Self(0);

    /// The height of `z`, and of the end.
    pub const HIGHEST: Self = Self(25);

    /// The elevation of a letter from `a` to `z`, or `None` for any other character.
    ///
    /// ```
    /// # use brushfire::{*, hill::*};
    /// assert_eq!(Elevation::from_letter('z'), Some(Elevation::HIGHEST));
    /// assert_eq!(Elevation::from_letter('S'), None);
    /// ```
    pub fn from_letter(letter: char) -> Option<Self> {
        letter.is_ascii_lowercase().then(|| Self(letter as u8 - b'a'))
    }

    /// The height as a number, from 0 for `a` to 25 for `z`.
    ///
    /// ```
    /// # use brushfire::{*, hill::*};
    /// assert_eq!(Elevation::HIGHEST.height(), 25);
    /// ```
    pub const fn height(self) -> u8 {
        self.0
    }

    fn letter(self) -> char {
        char::from(b'a' + self.0)
    }
}

impl fmt::Display for Elevation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

/// Needs the `serde` feature. It is stored as its letter.
#[cfg(feature = "serde")]
impl serde::Serialize for Elevation {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_char(self.letter())
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Elevation {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let letter = char::deserialize(deserializer)?;
        Self::from_letter(letter).ok_or_else(|| {
            serde::de::Error::custom(format!("{letter:?} is not a letter from a to z"))
        })
    }
}

impl Terrain for Elevation {
    #[inline]
    fn can_step_to(&self, to: &Self) -> bool {
        HillClimb::PUZZLE.permits(self.0, to.0)
    }
}

/// A puzzle input: the letters `a` to `z`, with one `S` at `a`'s height and one `E` at `z`'s.
///
/// Read one with [`str::parse`]. The text follows the rules of [`Grid::parse_with`], except that
/// indentation and trailing whitespace are ignored. The [module](self) has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heightmap {
    /// The heights.
    pub grid: Grid<Elevation>,
    /// The position of `S`.
    pub start: Pos,
    /// The position of `E`.
    pub end: Pos,
}

impl FromStr for Heightmap {
    type Err = Error;

    #[inline]
    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}');
        // Blank lines are kept, so that an error's line number is that of `text`.
        let rows: Vec<&str> = text.lines().map(str::trim).collect();
        // The indices of the markers, in reading order.
        let mut start = None;
        let mut end = None;
        let mut cells_read = 0;
        let grid = Grid::parse_with(&rows.join("\n"), |letter| {
            let nth = cells_read;
            cells_read += 1;
            // A second marker is refused here, and `as_written` turns that error into
            // `RepeatedMarker`.
            match letter {
                'S' => start.replace(nth).is_none().then_some(Elevation::LOWEST),
                'E' => end.replace(nth).is_none().then_some(Elevation::HIGHEST),
                _ => Elevation::from_letter(letter),
            }
        })
        .map_err(|error| as_written(error, text))?;

        let position = |nth: Option<usize>, marker| {
            let nth = nth.ok_or(Error::MissingMarker { marker })?;
            Ok(Pos::new(nth / grid.ncols(), nth % grid.ncols()))
        };
        Ok(Self { start: position(start, 'S')?, end: position(end, 'E')?, grid })
    }
}

/// Converts an error about the trimmed rows into one about the original `text`. The indentation is
/// added back to the column, and a rejected `S` or `E` is reported as a repeated marker.
#[inline]
fn as_written(mut error: Error, text: &str) -> Error {
    if let Error::UnexpectedChar { line, column, .. } | Error::RaggedRow { line, column, .. } =
        &mut error
    {
        let row = text.lines().nth(*line - 1).unwrap_or_default();
        *column += row.chars().take_while(|c| c.is_whitespace()).count();
    }
    match error {
        Error::UnexpectedChar { line, column, found: marker @ ('S' | 'E') } => {
            Error::RepeatedMarker { line, column, marker }
        }
        other => other,
    }
}

/// A move rule that limits how far a step may climb. A step may descend any distance, unless
/// [`max_down`](Self::max_down) sets a limit.
///
/// It works on any integer or float heights, with NaN as a wall. `HillClimb<u8>` also works on
/// [`Elevation`].
///
/// ```
/// use brushfire::{Bfs, Grid, hill::HillClimb, ndarray::array};
///
/// let metres = Grid::from_array(&array![[10.0, 14.0, 2.0], [f64::NAN, 9.0, 5.0]])?;
/// let hiker = Bfs::new(HillClimb::new(5.0).max_down(6.0));
/// assert_eq!(hiker.distances(&metres, (0, 0))?.to_string(), "0 1 4\n. 2 3");
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct HillClimb<H = u8> {
    up: H,
    down: Option<H>,
}

impl HillClimb<u8> {
    /// The puzzle's rule: up at most 1, down any amount.
    pub const PUZZLE: Self = Self::new(1);
}

impl<H: Height> HillClimb<H> {
    /// Allows steps that go up by at most `max_up`.
    ///
    /// ```
    /// # use brushfire::{*, hill::*};
    /// assert!(HillClimb::new(2).allows(Step::new(&5, &7, (0, 0), (0, 1))));
    /// ```
    pub const fn new(max_up: H) -> Self {
        Self { up: max_up, down: None }
    }

    /// Forbids steps that go down by more than `max_down`.
    ///
    /// ```
    /// # use brushfire::{*, hill::*};
    /// assert!(!HillClimb::new(2).max_down(3).allows(Step::new(&9, &5, (0, 0), (0, 1))));
    /// ```
    pub const fn max_down(mut self, max_down: H) -> Self {
        self.down = Some(max_down);
        self
    }

    #[inline]
    fn permits(&self, from: H, to: H) -> bool {
        H::rises_at_most(from, to, self.up)
            & self.down.is_none_or(|down| H::rises_at_most(to, from, down))
    }
}

impl<H: Height> MoveRule<H> for HillClimb<H> {
    #[inline]
    fn allows(&self, step: Step<'_, H>) -> bool {
        self.permits(*step.from, *step.to)
    }

    #[inline]
    fn is_open(&self, cell: &H) -> bool {
        // Only NaN does not compare with itself.
        cell.partial_cmp(cell).is_some()
    }
}

impl MoveRule<Elevation> for HillClimb<u8> {
    #[inline]
    fn allows(&self, step: Step<'_, Elevation>) -> bool {
        self.permits(step.from.0, step.to.0)
    }
}

/// A type that [`HillClimb`] accepts as a height: any primitive integer or float. This trait is
/// sealed.
pub trait Height: sealed::SealedHeight + Copy + PartialOrd {}

mod sealed {
    pub trait SealedHeight {
        /// `to - from <= limit`, with no overflow.
        fn rises_at_most(from: Self, to: Self, limit: Self) -> bool;
    }
}

/// Implements [`Height`] for some numbers, with the given body for `rises_at_most`.
macro_rules! heights {
    (|$from:ident, $to:ident, $limit:ident| $test:expr; $($number:ty)+) => {$(
        impl Height for $number {}

        impl sealed::SealedHeight for $number {
            #[inline]
            fn rises_at_most($from: Self, $to: Self, $limit: Self) -> bool {
                $test
            }
        }
    )+};
}

heights!(|from, to, limit| to.saturating_sub(from) <= limit; u8 u16 u32 u64 u128 usize);
// Saturation can make either comparison pass wrongly, but never both at once.
heights!(|from, to, limit| (to <= from.saturating_add(limit)) & (to.saturating_sub(limit) <= from);
    i8 i16 i32 i64 i128 isize);
// Two equal infinities are level, though their difference is NaN.
heights!(|from, to, limit| (if to == from { 0.0 } else { to - from }) <= limit; f32 f64);
