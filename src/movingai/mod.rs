//! Maps and scenarios of the Moving AI grid benchmarks (N. Sturtevant, *Benchmarks for Grid-Based
//! Pathfinding*, 2012).
//!
//! Their published lengths assume [`Moves::EIGHT`](crate::Moves::EIGHT), and are rounded: compare
//! within [`TOLERANCE`].
//!
//! ```
//! use brushfire::{AStar, ByTerrain, Moves, Uniform, movingai};
//!
//! let map = movingai::parse_map("type octile\nheight 2\nwidth 3\nmap\n...\nT..\n")?;
//! let scenarios = movingai::parse_scenarios("version 1\n0 small.map 3 2 0 0 2 1 2.41\n")?;
//! let astar = AStar::new(Uniform(ByTerrain), 1.0).moves(Moves::EIGHT);
//! for scenario in scenarios {
//!     match (astar.path(&map, scenario.start, scenario.goal)?, scenario.expected_length()) {
//!         (Some(path), Some(length)) => assert!((path.cost() - length).abs() < movingai::TOLERANCE),
//!         (path, length) => assert!(path.is_none() && length.is_none()),
//!     }
//! }
//! # Ok::<(), brushfire::Error>(())
//! ```

// This folder imports only the core. `voxel` uses `lines` too, to read the 3-D formats.
pub(crate) mod lines;

use std::fmt;

use lines::{FileLine, filled_lines, lines_after_version, malformed};

use crate::grid::Pos;
use crate::{Error, Grid, Terrain};

/// How far a published length may be from the true one. Some files keep only two decimals.
pub const TOLERANCE: f64 = 0.006;

/// One cell of a map. As [`Terrain`], land connects only to land, and water only to water. A tile
/// is parsed from any of its letters, in upper or lower case, and prints as the first letter listed
/// for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tile {
    /// `.`, `G`, or the `E` of warehouse maps.
    Ground,
    /// `S`, which is land.
    Swamp,
    /// `W`, which is open but connects only to water.
    Water,
    /// `T`, a wall.
    Trees,
    /// `@` or `O`, a wall.
    OutOfBounds,
}

impl Tile {
    /// Whether this is ground or swamp.
    ///
    /// ```
    /// use brushfire::movingai::Tile;
    ///
    /// assert!(Tile::Swamp.is_land() && !Tile::Water.is_land());
    /// ```
    #[inline]
    pub const fn is_land(&self) -> bool {
        matches!(self, Self::Ground | Self::Swamp)
    }

    fn letter(self) -> char {
        match self {
            Self::Ground => '.',
            Self::Swamp => 'S',
            Self::Water => 'W',
            Self::Trees => 'T',
            Self::OutOfBounds => '@',
        }
    }

    fn from_letter(letter: char) -> Option<Self> {
        match letter.to_ascii_uppercase() {
            '.' | 'G' | 'E' => Some(Self::Ground),
            'S' => Some(Self::Swamp),
            'W' => Some(Self::Water),
            'T' => Some(Self::Trees),
            '@' | 'O' => Some(Self::OutOfBounds),
            _ => None,
        }
    }
}

impl Terrain for Tile {
    #[inline]
    fn is_open(&self) -> bool {
        !matches!(self, Self::Trees | Self::OutOfBounds)
    }

    #[inline]
    fn can_step_to(&self, to: &Self) -> bool {
        (*self == Self::Water) == (*to == Self::Water)
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

/// Needs the `serde` feature. It is stored as its letter.
#[cfg(feature = "serde")]
impl serde::Serialize for Tile {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_char(self.letter())
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Tile {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let letter = char::deserialize(deserializer)?;
        Self::from_letter(letter)
            .ok_or_else(|| serde::de::Error::custom(format!("{letter:?} is not a Moving AI tile")))
    }
}

/// One query of a scenario file, with its published answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scenario {
    /// The number of the query's bucket: a group of queries whose paths have about the same length.
    pub bucket: u32,
    /// The map's name as written in the file. It may name a folder that does not exist.
    pub map: String,
    /// The map's rows and columns.
    pub dim: (usize, usize),
    /// Where the path starts.
    pub start: Pos,
    /// Where the path ends.
    pub goal: Pos,
    /// The path's length as written in the file. [`expected_length`](Self::expected_length)
    /// interprets it.
    pub length: f64,
}

impl Scenario {
    /// The optimal length, rounded, or `None` if there is no path. A file marks a query that has no
    /// path with a length of 0 between two different cells.
    ///
    /// ```
    /// let text = "version 1\n0 a.map 9 9 0 0 2 0 2\n0 a.map 9 9 0 0 8 8 0";
    /// let scenarios = brushfire::movingai::parse_scenarios(text)?;
    /// assert_eq!(scenarios[0].expected_length(), Some(2.0));
    /// assert_eq!(scenarios[1].expected_length(), None);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub fn expected_length(&self) -> Option<f64> {
        (self.length > 0.0 || self.start == self.goal).then_some(self.length)
    }
}

/// Parses the text of a `.map` file. Memory use is proportional to the text, whatever size the
/// header claims.
///
/// ```
/// let map = brushfire::movingai::parse_map("type octile\nheight 1\nwidth 3\nmap\n.Gt\n")?;
/// assert_eq!(map.to_string(), "..T");
/// # Ok::<(), brushfire::Error>(())
/// ```
///
/// # Errors
/// [`Error::Malformed`] for a bad header, the type `octile-corner` or the wrong number of rows, and
/// the errors of [`Grid::parse_with`] for a bad row. Each of those gives the line number.
/// [`Error::TooLarge`] if the map does not fit in a [`Grid`] or in memory.
#[inline]
pub fn parse_map(text: &str) -> Result<Grid<Tile>, Error> {
    let mut lines = filled_lines(text)?;
    let header = parse_header(&mut lines, FileLine::end_of(text))?;
    let cells = parse_rows(lines, &header)?;
    Grid::from_vec((header.height, header.width), cells)
}

/// What the four lines before a map's rows say.
struct MapHeader {
    height: usize,
    width: usize,
    /// The number of the line that says `map`.
    last_line: usize,
}

/// Parses the header. `end` stands in for any line that is missing.
#[inline]
fn parse_header<'a>(
    lines: &mut impl Iterator<Item = FileLine<'a>>,
    end: FileLine<'a>,
) -> Result<MapHeader, Error> {
    let mut next_line = || lines.next().unwrap_or(end);

    let line = next_line();
    let kind = line.value_of("type")?;
    if kind.eq_ignore_ascii_case("octile-corner") {
        return Err(line.fault(kind, "`octile-corner` is another format: only `octile` is read"));
    }
    let line = next_line();
    let height = line.size(line.value_of("height")?, "height")?;
    let line = next_line();
    let width = line.size(line.value_of("width")?, "width")?;
    let line = next_line();
    line.value_of("map")?;
    Ok(MapHeader { height, width, last_line: line.number })
}

/// The tiles in reading order.
#[inline]
fn parse_rows<'a>(
    lines: impl Iterator<Item = FileLine<'a>>,
    header: &MapHeader,
) -> Result<Vec<Tile>, Error> {
    let MapHeader { height, width, mut last_line } = *header;
    let mut cells = Vec::new();
    let mut rows = 0;
    for FileLine { number: line, text } in lines {
        if rows == height {
            return Err(malformed(line, 1, format!("a row too many: the height is {height}")));
        }
        if rows > 0 && line > last_line + 1 {
            return Err(Error::BlankLine { line: last_line + 1 });
        }
        let row = text.trim_end();
        for (column, found) in (1..).zip(row.chars()) {
            let tile = Tile::from_letter(found);
            cells
                .try_reserve(1)
                .map_err(|_| Error::TooLarge { dim: (header.height, header.width) })?;
            cells.push(tile.ok_or(Error::UnexpectedChar { line, column, found })?);
        }
        // Every tile is ASCII, so bytes count cells.
        let found = row.len();
        if found != width {
            let column = found.min(width) + 1;
            return Err(Error::RaggedRow { line, column, found, expected: width });
        }
        last_line = line;
        rows += 1;
    }
    if rows < height {
        let cause = format!("the map ends after {rows} rows, but its height is {height}");
        return Err(malformed(last_line + 1, 1, cause));
    }
    Ok(cells)
}

/// Parses the text of a version 1 `.scen` file, whose fields are separated by tabs or spaces. A
/// map's name may contain spaces, but must have tabs around it if its last word is a number.
///
/// ```
/// use brushfire::{Pos, movingai};
///
/// let scenarios = movingai::parse_scenarios("version 1\n0 my cave.map 9 5 8 0 6 0 2\n")?;
/// assert_eq!((&*scenarios[0].map, scenarios[0].start), ("my cave.map", Pos::new(0, 8)));
/// # Ok::<(), brushfire::Error>(())
/// ```
///
/// # Errors
/// [`Error::Malformed`], with the line number, if the first line is not `version 1`, if a field is
/// missing, extra or bad, or if a position is outside the size that its line states.
/// [`Error::UnexpectedChar`] for a carriage return within a line.
#[inline]
pub fn parse_scenarios(text: &str) -> Result<Vec<Scenario>, Error> {
    lines_after_version(text)?.map(scenario).collect()
}

/// Reads one query's line.
#[inline]
fn scenario(line: FileLine<'_>) -> Result<Scenario, Error> {
    let words: Vec<&str> = line.text.split_whitespace().collect();
    // The map's name may have spaces in it, so the other fields are counted from both ends.
    let [bucket, name, .., width, height, start_x, start_y, goal_x, goal_y, length] = words[..]
    else {
        let fields = "bucket, map, width, height, start x and y, goal x and y, length";
        let cause = format!("{} fields where 9 were expected: {fields}", words.len());
        return Err(malformed(line.number, 1, cause));
    };
    let map = line.text[line.offset(name)..line.offset(width)].trim_end();
    // An extra field would be mistaken for the end of the name, and would shift every number. So a
    // name that could hide an extra field is rejected.
    let is_between_tabs = line.text.split('\t').any(|field| field.trim() == map);
    let ends_in_a_number =
        map.rsplit_once(char::is_whitespace).is_some_and(|(_, last)| last.parse::<f64>().is_ok());
    if map.contains('\t') || (ends_in_a_number && !is_between_tabs) {
        let cause = "more than the 9 fields expected, or a map's name that needs tabs around it";
        return Err(line.fault(bucket, cause));
    }
    let rows = line.size(height, "height")?;
    let cols = line.size(width, "width")?;
    let pos = |x, y| {
        Ok(Pos::from_xy(line.coordinate(x, "an x", cols)?, line.coordinate(y, "a y", rows)?))
    };
    Ok(Scenario {
        bucket: line.parse(bucket, "a bucket number", |_| true)?,
        map: map.to_owned(),
        dim: (rows, cols),
        start: pos(start_x, start_y)?,
        goal: pos(goal_x, goal_y)?,
        length: line.length(length)?,
    })
}
