//! The crate's only error type.

#[cfg(feature = "fleet")]
use crate::fleet::Agent;
use crate::grid::{Point, Pos};

/// An error caused by bad input, or a search that was cancelled. An unreachable goal is not an
/// error: a search returns `Ok(None)` for that.
///
/// Lines and columns of text count from 1, as an editor shows them.
///
/// ```
/// use brushfire::{Error, Grid};
///
/// let error = "abc\nab".parse::<Grid<char>>().unwrap_err();
/// assert!(matches!(error, Error::RaggedRow { line: 2, .. }));
/// assert_eq!(error.to_string(), "line 2, column 3: the row has 2 cells where 3 were expected");
/// ```
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A grid needs at least one cell.
    #[error("the grid is empty: there are no rows, or no columns")]
    Empty,

    /// The grid has more than 2³¹ cells, counting its one-cell fringe, or there is not enough
    /// memory. The grid must fit in memory, and so must the whole-grid tables that a field, a
    /// router or a fleet builds.
    #[error(
        "a grid of {} rows and {} columns is too large: with its fringe it must be at most 2^31 \
         cells, and it and its tables must fit in memory", dim.0, dim.1
    )]
    #[non_exhaustive]
    TooLarge {
        /// The rows and columns asked for.
        dim: (usize, usize),
    },

    /// The number of cells is not rows times columns.
    #[error("{found} cells do not make a grid of {} rows and {} columns", dim.0, dim.1)]
    #[non_exhaustive]
    WrongCellCount {
        /// The rows and columns asked for.
        dim: (usize, usize),
        /// The number of cells given.
        found: usize,
    },

    /// A position lies outside the grid.
    #[error(
        "row {}, column {} is outside the grid of {} rows and {} columns",
        pos.row, pos.col, dim.0, dim.1
    )]
    #[non_exhaustive]
    OutOfBounds {
        /// The position given.
        pos: Pos,
        /// The grid's rows and columns.
        dim: (usize, usize),
    },

    /// A point lies outside the grid, or has a NaN coordinate.
    #[error("the point {point} is not within the grid of {} rows and {} columns", dim.0, dim.1)]
    #[non_exhaustive]
    PointOutOfBounds {
        /// The point given.
        point: Point,
        /// The grid's rows and columns.
        dim: (usize, usize),
    },

    /// The radius given to [`Grid::field_of_view`](crate::Grid::field_of_view) is negative or NaN.
    #[error("the radius is {radius}, but it must be 0 or more")]
    #[non_exhaustive]
    InvalidRadius {
        /// The radius given.
        radius: f64,
    },

    /// The text has a character that does not represent a cell.
    #[error("line {line}, column {column}: unexpected character {found:?}")]
    #[non_exhaustive]
    UnexpectedChar {
        /// The character's line.
        line: usize,
        /// The character's column.
        column: usize,
        /// The character.
        found: char,
    },

    /// A row of text is longer or shorter than the grid is wide.
    #[error(
        "line {line}, column {column}: the row has {found} cells where {expected} were expected"
    )]
    #[non_exhaustive]
    RaggedRow {
        /// The row's line.
        line: usize,
        /// The column of the first cell that is missing or extra.
        column: usize,
        /// The number of cells in this row.
        found: usize,
        /// The grid's width.
        expected: usize,
    },

    /// There is an empty line between two rows.
    #[error("line {line}, column 1: a blank line between rows")]
    #[non_exhaustive]
    BlankLine {
        /// The empty line.
        line: usize,
    },

    /// A [`Heightmap`](crate::hill::Heightmap) lacks its `S` or its `E`.
    #[error("{marker} is missing: a heightmap needs one S and one E")]
    #[non_exhaustive]
    MissingMarker {
        /// `S` or `E`.
        marker: char,
    },

    /// A heightmap has a second `S` or `E`.
    #[error("line {line}, column {column}: a second {marker}")]
    #[non_exhaustive]
    RepeatedMarker {
        /// The second marker's line.
        line: usize,
        /// The second marker's column.
        column: usize,
        /// `S` or `E`.
        marker: char,
    },

    /// A rule, a link or the closure of a search with state gave a negative or NaN cost.
    #[error("the step from {from} to {to} costs {cost}, but a cost must be 0 or more")]
    #[non_exhaustive]
    InvalidCost {
        /// Where the step starts.
        from: Pos,
        /// Where the step ends.
        to: Pos,
        /// The cost given.
        cost: f64,
    },

    /// A rule returned a cost below the `min_cost` given to [`AStar`](crate::AStar).
    #[error(
        "the step from {from} to {to} costs {cost} for each unit of length, which is below the \
         min_cost of {min_cost} given to AStar"
    )]
    #[non_exhaustive]
    CostBelowMinimum {
        /// Where the step starts.
        from: Pos,
        /// Where the step ends.
        to: Pos,
        /// The cost given.
        cost: f64,
        /// The `min_cost` given to `AStar`.
        min_cost: f64,
    },

    /// A total cost is too large for an `f64`.
    #[error("the total cost overflows to infinity at {pos}")]
    #[non_exhaustive]
    CostOverflow {
        /// The cell whose cost overflows.
        pos: Pos,
    },

    /// The `min_cost` of [`AStar`](crate::AStar) is negative, infinite or NaN.
    #[error("min_cost is {min_cost}, but it must be finite and 0 or more")]
    #[non_exhaustive]
    InvalidMinCost {
        /// The bound given.
        min_cost: f64,
    },

    /// A `max_cost` is NaN.
    #[error("max_cost is NaN")]
    InvalidMaxCost,

    /// A search with state reached more pairs of a cell and a state than
    /// [`max_states`](crate::WithState::max_states) allows.
    #[error(
        "the search reached more than {max_states} states: make the state repeat, set a limit, or \
         raise max_states"
    )]
    #[non_exhaustive]
    TooManyStates {
        /// The limit that was exceeded.
        max_states: usize,
    },

    /// The callback of a search such as
    /// [`Dijkstra::distances_with_progress`](crate::Dijkstra::distances_with_progress) returned
    /// `Break`.
    #[error("the search was cancelled")]
    Cancelled,

    /// A starting value for a seeded search, such as
    /// [`Dijkstra::seeded_distances`](crate::Dijkstra::seeded_distances), is NaN or infinite.
    #[error("the seed at {pos} is {value}, but a seed must be finite")]
    #[non_exhaustive]
    InvalidSeed {
        /// Where the seed is.
        pos: Pos,
        /// The seed's value.
        value: f64,
    },

    /// [`Moves::cell_size`](crate::Moves::cell_size) was given a size that is out of range, or was
    /// called on moves that all have length 1.
    #[error("cells cannot be {height} high and {width} wide: {reason}")]
    #[non_exhaustive]
    InvalidCellSize {
        /// The height given.
        height: f64,
        /// The width given.
        width: f64,
        /// Why the size was refused.
        reason: &'static str,
    },

    /// [`Path::smooth`](crate::Path::smooth) found a step that is not a clear, straight line.
    #[error("the path cannot be smoothed: its step from {from} to {to} {reason}")]
    #[non_exhaustive]
    CannotSmooth {
        /// Where the step starts.
        from: Pos,
        /// Where the step ends.
        to: Pos,
        /// What is wrong with the step.
        reason: &'static str,
    },

    /// A [`PendingPath`](crate::PendingPath) or a repair was given a grid whose size differs from
    /// that of the grid on which the search began.
    #[error(
        "the search began on a grid of {} rows and {} columns, but this one has {} and {}",
        expected.0, expected.1, found.0, found.1
    )]
    #[non_exhaustive]
    WrongGrid {
        /// The rows and columns of the original grid.
        expected: (usize, usize),
        /// The rows and columns of the grid given to this call.
        found: (usize, usize),
    },

    /// A field was given to an engine that cannot repair it.
    #[error("the field cannot be repaired: {reason}")]
    #[non_exhaustive]
    CannotRepair {
        /// Why the field cannot be repaired.
        reason: &'static str,
    },

    /// The offsets given to [`Moves::offsets`](crate::Moves::offsets) are not a valid set of moves.
    #[error("invalid offsets: {reason}")]
    #[non_exhaustive]
    InvalidOffsets {
        /// What is wrong with the offsets.
        reason: &'static str,
    },

    /// A hex board wraps across its staggered rows or columns, but has an odd number of them. The
    /// number must be even.
    #[error("a hex board cannot wrap around an odd number of {lines}, and this one has {count}")]
    #[non_exhaustive]
    OddHexWrap {
        /// The number of staggered rows or columns.
        count: usize,
        /// `"rows"` or `"columns"`.
        lines: &'static str,
    },

    /// A [`Router`](crate::Router) or a [`Fleet`](crate::Fleet) was given moves or a cell size that
    /// it does not support.
    #[error(
        "unsupported cell size or moves: a Router takes only plain Moves::FOUR or Moves::EIGHT, so use \
         CostRouter or AStar for a cell_size or for other moves. A Fleet takes no leaps or wrapping"
    )]
    UnsupportedMoves,

    /// A [`CostRouter`](crate::CostRouter) or a [`Fleet`](crate::Fleet) was given a link that goes
    /// only one way.
    #[error(
        "the link from {from} to {to} goes one way, but those of a router or a fleet must be \
         both_ways: use AStar for one-way links"
    )]
    #[non_exhaustive]
    OneWayLink {
        /// Where the link starts.
        from: Pos,
        /// Where the link leads.
        to: Pos,
    },

    /// An agent would be put on a wall.
    #[cfg(feature = "fleet")]
    #[error("an agent cannot stand at {pos}, which is a wall")]
    #[non_exhaustive]
    StartOnWall {
        /// The wall.
        pos: Pos,
    },

    /// An agent stands where another would be put, or where a wall would go.
    #[cfg(feature = "fleet")]
    #[error("the cell at {pos} is occupied by {agent}")]
    #[non_exhaustive]
    Occupied {
        /// The cell.
        pos: Pos,
        /// The agent that occupies the cell.
        agent: Agent,
    },

    /// An agent is not in the fleet.
    #[cfg(feature = "fleet")]
    #[error("{agent} is not in the fleet: it has been removed, or was never added")]
    #[non_exhaustive]
    UnknownAgent {
        /// The agent given.
        agent: Agent,
    },

    /// [`Fleet::set_pace`](crate::Fleet::set_pace) was given a pace of 0.
    #[cfg(feature = "fleet")]
    #[error("{agent} cannot have a pace of 0: a step takes at least 1 tick")]
    #[non_exhaustive]
    ZeroPace {
        /// The agent given.
        agent: Agent,
    },

    /// [`Fleet::plan`](crate::Fleet::plan) or [`Fleet::improve`](crate::Fleet::improve) was called
    /// while an agent has a pace over 1.
    #[cfg(feature = "fleet")]
    #[error(
        "{agent} has a pace of {pace}, but a schedule needs every pace to be 1: use step instead"
    )]
    #[non_exhaustive]
    SlowAgent {
        /// The first such agent.
        agent: Agent,
        /// Its pace.
        pace: u32,
    },

    /// [`Fleet::set_step_cost`](crate::Fleet::set_step_cost) was given two cells that no move
    /// joins.
    #[cfg(feature = "fleet")]
    #[error("{from} and {to} are not neighbours: no move leads from one to the other")]
    #[non_exhaustive]
    NotNeighbors {
        /// Where the step would start.
        from: Pos,
        /// Where the step would end.
        to: Pos,
    },

    /// [`Fleet::plan`](crate::Fleet::plan) found neither a schedule nor a proof that there is none.
    #[cfg(feature = "fleet")]
    #[error("no plan was found in {tries} tries, though there may be one: {reason}")]
    #[non_exhaustive]
    OutOfTries {
        /// The number of tries made.
        tries: usize,
        /// Why the search stopped.
        reason: &'static str,
    },

    /// A [`Schedule`](crate::Schedule) does not match the fleet's current state.
    #[cfg(feature = "fleet")]
    #[error("the schedule is from another fleet, or this one has changed: {agent} {reason}")]
    #[non_exhaustive]
    WrongSchedule {
        /// The first agent for which the schedule is wrong.
        agent: Agent,
        /// What is wrong with that agent's part of the schedule.
        reason: &'static str,
    },

    /// A position lies outside the volume.
    #[cfg(feature = "voxel")]
    #[error("the position {pos:?} is outside the volume, whose size is {dim:?}")]
    #[non_exhaustive]
    VoxelOutOfBounds {
        /// The position given.
        pos: [usize; 3],
        /// The volume's size along each axis.
        dim: [usize; 3],
    },

    /// The volume has more than 2³¹ voxels, or there is not enough memory to search it.
    #[cfg(feature = "voxel")]
    #[error(
        "a volume of size {dim:?} is too large: it must have at most 2^31 voxels, and the search must fit in memory"
    )]
    #[non_exhaustive]
    VolumeTooLarge {
        /// The volume's size along each axis.
        dim: [usize; 3],
    },

    /// A rule gave a negative or NaN cost in a volume.
    #[cfg(feature = "voxel")]
    #[error("the step from {from:?} to {to:?} costs {cost}, but a cost must be 0 or more")]
    #[non_exhaustive]
    InvalidVoxelCost {
        /// Where the step starts.
        from: [usize; 3],
        /// Where the step ends.
        to: [usize; 3],
        /// The cost given.
        cost: f64,
    },

    /// A rule returned a cost below the `min_cost` given to [`voxel::AStar`](crate::voxel::AStar).
    #[cfg(feature = "voxel")]
    #[error(
        "the step from {from:?} to {to:?} costs {cost} for each unit of length, which is below the \
         min_cost of {min_cost} given to AStar"
    )]
    #[non_exhaustive]
    VoxelCostBelowMinimum {
        /// Where the step starts.
        from: [usize; 3],
        /// Where the step ends.
        to: [usize; 3],
        /// The cost given.
        cost: f64,
        /// The `min_cost` given to `AStar`.
        min_cost: f64,
    },

    /// A total cost in a volume is too large for an `f64`.
    #[cfg(feature = "voxel")]
    #[error("the total cost overflows to infinity at {pos:?}")]
    #[non_exhaustive]
    VoxelCostOverflow {
        /// The voxel whose cost overflows.
        pos: [usize; 3],
    },

    /// [`Moves::voxel_size`](crate::voxel::Moves::voxel_size) was given a size that is out of
    /// range, or was called on moves that all have length 1.
    #[cfg(feature = "voxel")]
    #[error("voxels cannot have the size {size:?}: {reason}")]
    #[non_exhaustive]
    InvalidVoxelSize {
        /// The size given.
        size: [f64; 3],
        /// Why the size was refused.
        reason: &'static str,
    },

    /// A picture would have no pixels, or more than 2²⁶.
    #[error("a picture of {width} by {height} pixels cannot be drawn: it must have from 1 to 2^26")]
    #[non_exhaustive]
    PictureSize {
        /// The picture's width in pixels.
        width: u64,
        /// The picture's height in pixels.
        height: u64,
    },

    /// A Moving AI file does not follow the format.
    #[error("line {line}, column {column}: {cause}")]
    #[non_exhaustive]
    Malformed {
        /// The line at fault.
        line: usize,
        /// The column at fault.
        column: usize,
        /// What is wrong there.
        cause: String,
    },
}
