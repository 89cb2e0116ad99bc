//! Maps and scenarios of the Moving AI voxel benchmarks (D. Brewer and N. Sturtevant, *Benchmarks
//! for Pathfinding in 3D Voxel Space*, 2018).
//!
//! A position is `[x, y, z]`, as in the files. The published lengths assume
//! [`Moves::TWENTY_SIX`](super::Moves::TWENTY_SIX).
//!
//! ```
//! use brushfire::voxel::{AStar, Moves, movingai};
//! use brushfire::{Passable, Uniform};
//!
//! let map = movingai::parse_map("voxel 3 2 1\n1 0 0\n")?;
//! let scenario = &movingai::parse_scenarios("version 1\nslab.3dmap\n0 0 0 2 0 0 4 2\n")?[0];
//! let astar = AStar::new(Uniform(Passable(|open: &bool| *open)), 1.0).moves(Moves::TWENTY_SIX);
//! assert_eq!(astar.path(&map, scenario.start, scenario.goal)?.unwrap().cost(), scenario.length);
//! # Ok::<(), brushfire::Error>(())
//! ```

use ndarray::Array3;

use super::voxel_count;
use crate::Error;
use crate::movingai::lines::{FileLine, filled_lines, lines_after_version, malformed};

/// One query of a scenario file, with its published answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scenario {
    /// Where the path starts.
    pub start: [usize; 3],
    /// Where the path ends.
    pub goal: [usize; 3],
    /// The optimal length, rounded.
    pub length: f64,
}

/// Parses the text of a `.3dmap` file, which gives a size and then lists the walls. An open voxel
/// is `true`.
///
/// ```
/// let map = brushfire::voxel::movingai::parse_map("voxel 2 3 4\n1 2 3\n")?;
/// assert_eq!((map.dim(), map[[0, 0, 0]], map[[1, 2, 3]]), ((2, 3, 4), true, false));
/// # Ok::<(), brushfire::Error>(())
/// ```
///
/// # Errors
/// [`Error::Malformed`], with the line number, for a bad header or a bad wall.
/// [`Error::VolumeTooLarge`] for a size of over 2³¹ voxels, or one for which there is no memory.
#[inline]
pub fn parse_map(text: &str) -> Result<Array3<bool>, Error> {
    let mut lines = filled_lines(text)?;
    let header = lines.next().unwrap_or(FileLine::end_of(text));
    let [x, y, z] = fields(header, header.value_of("voxel")?, "the sizes along x, y and z")?;
    let dim = [header.size(x, "size")?, header.size(y, "size")?, header.size(z, "size")?];
    let count = voxel_count(dim)?;
    // The walls are read first, so that a bad file is refused before the volume takes any memory.
    let wall =
        |line: FileLine<'_>| position(line, fields(line, line.text, "a wall's x, y and z")?, dim);
    let walls: Vec<[usize; 3]> = lines.map(wall).collect::<Result<_, _>>()?;

    let mut voxels = Vec::new();
    voxels.try_reserve_exact(count).map_err(|_| Error::VolumeTooLarge { dim })?;
    voxels.resize(count, true);
    let mut map = Array3::from_shape_vec(dim, voxels).expect("there is one for each position");
    walls.into_iter().for_each(|wall| map[wall] = false);
    Ok(map)
}

/// Parses the text of a version 1 `.3dscen` file. It does not keep the map's name, nor the last
/// field of each query, which is the ratio of its length to the distance through open space.
///
/// ```
/// let text = "version 1\na.3dmap\n0 0 0 0 0 2 2 1\n";
/// let scenarios = brushfire::voxel::movingai::parse_scenarios(text)?;
/// assert_eq!((scenarios[0].goal, scenarios[0].length), ([0, 0, 2], 2.0));
/// # Ok::<(), brushfire::Error>(())
/// ```
///
/// # Errors
/// [`Error::Malformed`], with the line number, for a missing name, or a missing, extra or bad
/// field.
#[inline]
pub fn parse_scenarios(text: &str) -> Result<Vec<Scenario>, Error> {
    let mut lines = lines_after_version(text)?;
    let name = lines.next().unwrap_or(FileLine::end_of(text));
    // If the name were missing, the first query would be lost in its place.
    if name.text.split_whitespace().all(|word| word.parse::<f64>().is_ok()) {
        return Err(name.expected(name.text.trim(), "the map's name"));
    }
    lines.map(scenario).collect()
}

#[inline]
fn scenario(line: FileLine<'_>) -> Result<Scenario, Error> {
    let names = "the start's x, y and z, the goal's x, y and z, the length and its ratio";
    let [start_x, start_y, start_z, goal_x, goal_y, goal_z, length, ratio] =
        fields(line, line.text, names)?;
    let coordinate = |word| line.parse(word, "a coordinate of 0 or more", |_| true);
    let position = |x, y, z| Ok::<_, Error>([coordinate(x)?, coordinate(y)?, coordinate(z)?]);
    let scenario = Scenario {
        start: position(start_x, start_y, start_z)?,
        goal: position(goal_x, goal_y, goal_z)?,
        length: line.length(length)?,
    };
    line.parse::<f64>(ratio, "a ratio", |_| true)?;
    Ok(scenario)
}

/// The words of `text`, which is a part of `line`. There must be `N` of them, and `names` says what
/// they are.
#[inline]
fn fields<'a, const N: usize>(
    line: FileLine<'_>,
    text: &'a str,
    names: &str,
) -> Result<[&'a str; N], Error> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let cause =
        |words: Vec<&str>| format!("{} fields where {N} were expected: {names}", words.len());
    words.try_into().map_err(|words| malformed(line.number, 1, cause(words)))
}

#[inline]
fn position(
    line: FileLine<'_>,
    [x, y, z]: [&str; 3],
    dim: [usize; 3],
) -> Result<[usize; 3], Error> {
    Ok([
        line.coordinate(x, "an x", dim[0])?,
        line.coordinate(y, "a y", dim[1])?,
        line.coordinate(z, "a z", dim[2])?,
    ])
}
