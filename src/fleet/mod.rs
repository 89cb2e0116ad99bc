//! Many agents that never collide.
//!
//! Below the public methods, a *cell* is a place in reading order, and an agent is a *member*: its place in the
//! lists of a [`Roster`]. A *configuration* is each member's cell at one tick.
//!
//! | Module | Job |
//! |---|---|
//! | [`roadmap`] | Which cells are one step apart |
//! | [`fields`] | The steps to each goal, made and repaired by the engines |
//! | [`roster`] | Who is where, and whose turn comes first |
//! | [`edits`] | Changes between ticks |
//! | [`tick`] | One step for everyone, by PIBT |
//! | [`passing`] | When two members must back out of a corridor |
//! | [`plan`] | A search over ticks, by LaCAM |
//! | [`constraints`] | The moves that it forces, so as to miss no tick |
//! | [`progress`] | When it had better start again |
//! | [`jams`] | The same search for a few members that are stuck |
//! | [`improve`] | Large neighbourhood search |
//! | [`schedule`] | The result |

mod agent;
mod constraints;
mod edits;
mod fields;
mod improve;
mod jams;
mod passing;
mod plan;
mod progress;
mod random;
mod roadmap;
mod roster;
mod schedule;
mod step_table;
#[cfg(feature = "serde")]
mod stored;
#[cfg(test)]
mod tests;
mod tick;
mod tuning;

use std::fmt;

pub use agent::Agent;
use fields::Fields;
use jams::Jams;
use random::Random;
use roadmap::Roadmap;
use roster::Roster;
pub use schedule::Schedule;
use step_table::StepTable;
use tick::Tick;

use crate::Error;
use crate::grid::{Grid, Pos};
use crate::moves::Moves;

/// In place of a cell or a member.
const NONE: u32 = u32::MAX;

/// The most that a fleet's own tables take, and also those of one call of `plan` or `improve`.
const BYTES_PER_CELL: usize = 7;

/// Agents that share one map of floors and walls, each with a goal.
///
/// In a tick each agent takes one step or waits. No two share a cell, swap places, or cross on diagonals, but one
/// may follow another. [`step`](Self::step) moves them a tick at a time, and [`plan`](Self::plan) finds all their
/// moves ahead. Neither need find the fewest. The same calls give the same moves on every platform.
///
/// A fleet owns its data. Each distinct goal takes 2 bytes a cell, or 4 if a way to it has over 65,534 steps.
///
/// ```
/// use brushfire::{Fleet, Grid, Moves, Pos};
///
/// let corridor: Grid<char> = "...\n#.#".parse()?;
/// let mut fleet = Fleet::new(&corridor, |cell| *cell != '#', Moves::FOUR)?;
/// let east = fleet.add((0, 0), (0, 2))?;
/// let west = fleet.add((0, 2), (0, 0))?;
/// for _ in 0..4 {
///     fleet.step();
/// }
/// assert_eq!(fleet.position(east), Some(Pos::new(0, 2)));
/// assert_eq!(fleet.position(west), Some(Pos::new(0, 0)));
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone)]
#[doc(
    alias = "MAPF",
    alias = "multi-agent",
    alias = "PIBT",
    alias = "LaCAM",
    alias = "cooperative"
)]
pub struct Fleet {
    roadmap: Roadmap,
    fields: Fields,
    roster: Roster,
    tick: Tick,
    jams: Jams,
}

/// What some members want, and where they may go.
struct Problem<'a> {
    roadmap: &'a Roadmap,
    /// By member, the steps from each cell to its goal.
    tables: Vec<&'a StepTable>,
}

impl Problem<'_> {
    #[inline(always)]
    fn steps_left(&self, member: u32, cell: u32) -> u32 {
        self.tables[member as usize].get(cell)
    }

    /// Whether a member would get nearer to its goal by going `from` one cell `to` another.
    #[inline(always)]
    fn gains(&self, member: u32, from: u32, to: u32) -> bool {
        self.steps_left(member, to) < self.steps_left(member, from)
    }

    fn share_a_goal(&self, a: u32, b: u32) -> bool {
        std::ptr::eq(self.tables[a as usize], self.tables[b as usize])
    }

    /// Whether it is at its goal, or cannot reach it.
    #[inline]
    fn is_idle(&self, member: u32, cell: u32) -> bool {
        matches!(self.steps_left(member, cell), 0 | StepTable::UNREACHED)
    }

    /// Moves the idle members behind the others, and otherwise keeps the order. So each of the others comes to be
    /// the first, unless it arrives before.
    fn put_idle_last(&self, order: &mut Vec<u32>, cells: &[u32]) {
        let mut idle = Vec::new();
        order.retain(|&member| {
            let is_idle = self.is_idle(member, cells[member as usize]);
            idle.extend(is_idle.then_some(member));
            !is_idle
        });
        order.append(&mut idle);
    }
}

impl Fleet {
    /// A fleet with no agents, on the cells of `grid` that `is_open` picks. Every step takes one tick, whatever its
    /// length.
    ///
    /// ```
    /// # use brushfire::*;
    /// let hall: Grid<char> = "..#\n...".parse()?;
    /// let fleet = Fleet::new(&hall, |cell| *cell != '#', Moves::EIGHT)?;
    /// assert_eq!(fleet.agents().count(), 0);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::UnsupportedMoves`] for leaps, or for a board that wraps. [`Error::TooLarge`] if there is no memory
    /// for the fleet.
    pub fn new<T>(
        grid: &Grid<T>,
        is_open: impl FnMut(&T) -> bool,
        moves: Moves,
    ) -> Result<Self, Error> {
        Self::on_floors(grid.try_map(is_open)?, &moves)
    }

    fn on_floors(floors: Grid<bool>, moves: &Moves) -> Result<Self, Error> {
        floors.layout().check_memory_per_cell(BYTES_PER_CELL)?;
        let roadmap = Roadmap::new(floors, moves)?;
        let roster = Roster::new(roadmap.cell_count());
        let tick = Tick::new(roadmap.cell_count());
        Ok(Self { roadmap, fields: Fields::default(), roster, tick, jams: Jams::default() })
    }

    /// The rows and columns of the map.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// assert_eq!(fleet.dim(), (2, 4));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn dim(&self) -> (usize, usize) {
        self.roadmap.floors.dim()
    }

    /// Whether `pos` is a floor of the map.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// assert!(fleet.is_open((1, 3)) && !fleet.is_open((2, 3)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn is_open(&self, pos: impl Into<Pos>) -> bool {
        self.roadmap.floors.get(pos) == Some(&true)
    }

    /// The agents, in the order in which they were added.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// assert_eq!(Vec::from_iter(fleet.agents()), [agent]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn agents(&self) -> impl Iterator<Item = Agent> + Clone {
        self.roster.agents()
    }

    /// Where an agent is, or `None` if it has been removed.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// assert_eq!(fleet.position(agent), Some(Pos::new(0, 0)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn position(&self, agent: Agent) -> Option<Pos> {
        Some(self.roadmap.pos(self.roster.cells[self.roster.member(agent)?]))
    }

    /// Where an agent is going, or `None` if it has been removed.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// assert_eq!(fleet.goal(agent), Some(Pos::new(0, 3)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn goal(&self, agent: Agent) -> Option<Pos> {
        Some(self.roadmap.pos(self.fields.goal(self.roster.fields[self.roster.member(agent)?])))
    }

    /// The agent that is at `pos`, if any.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// assert_eq!(fleet.agent_at((0, 0)), Some(agent));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn agent_at(&self, pos: impl Into<Pos>) -> Option<Agent> {
        self.roster.agent_at(self.roadmap.cell(pos.into()).ok()?)
    }

    /// Moves every agent by one tick. The one that has been on its way longest goes first, and pushes others aside.
    /// Agents that meet in a corridor back out to a siding, and pass there. One that is at its goal, or cannot reach
    /// it, waits and makes way.
    ///
    /// So each agent gets its turn to reach its goal, though not all need be there at once. A jam is solved by a short
    /// search for the nearest eight. Dead ends that are nearly full can need more foresight, which
    /// [`plan`](Self::plan) has.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// fleet.step();
    /// assert_eq!(fleet.position(agent), Some(Pos::new(0, 1)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn step(&mut self) {
        let Self { roadmap, fields, roster, tick, jams } = self;
        roster.close_gaps();
        let problem = Problem { roadmap, tables: fields.tables(&roster.fields) };
        jams.choose(&problem, roster, tick);
        roster.move_to(&tick.next);
        problem.put_idle_last(&mut roster.order, &roster.cells);
    }

    /// Finds moves that end with every agent at its goal, or `None` if there are none. The fleet does not move.
    ///
    /// The search is complete, and makes at most `tries` attempts at a tick. A plan takes at least one for each of its
    /// ticks, and in a crowd several. The proof of `None` takes none for a goal that is shared or cannot be reached, and
    /// may otherwise take very many. A try keeps at most 8 bytes for each agent and 200 more, and all keep at most 1 GiB.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// assert_eq!(fleet.plan(100)?.unwrap().makespan(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfTries`] if it runs out of tries, or of that memory.
    pub fn plan(&self, tries: usize) -> Result<Option<Schedule>, Error> {
        if self.fields.is_any_shared() {
            return Ok(None);
        }
        self.roadmap.floors.layout().check_memory_per_cell(BYTES_PER_CELL)?;
        let lineup = self.roster.lineup();
        let problem =
            Problem { roadmap: &self.roadmap, tables: self.fields.tables(&lineup.fields) };
        let paths = plan::plan(&problem, &lineup.cells, tries)?;
        Ok(paths.map(|paths| Schedule::new(&problem, lineup.agents, &paths)))
    }

    /// A schedule whose [sum of costs](Schedule::sum_of_costs) is no greater. Each round replans up to eight agents
    /// around the rest. Twice as many rounds as agents is a good start, and the result can be improved again. Each
    /// call also takes time for each cell of the schedule.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// fleet.add((0, 0), (0, 3))?;
    /// fleet.add((0, 3), (0, 0))?;
    /// let first = fleet.plan(100)?.unwrap();
    /// assert_eq!(fleet.improve(&first, 10)?.sum_of_costs(), 8);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::WrongSchedule`] unless it has just this fleet's agents, and leads each from where it is to its goal
    /// by legal moves.
    #[doc(alias = "LNS")]
    pub fn improve(&self, schedule: &Schedule, rounds: usize) -> Result<Schedule, Error> {
        self.roadmap.floors.layout().check_memory_per_cell(BYTES_PER_CELL)?;
        let lineup = self.roster.lineup();
        let problem =
            Problem { roadmap: &self.roadmap, tables: self.fields.tables(&lineup.fields) };
        let paths = improve::improve(&problem, &lineup, schedule, rounds)?;
        let rounds_spent = schedule.rounds_spent.wrapping_add(rounds as u64);
        Ok(Schedule { rounds_spent, ..Schedule::new(&problem, lineup.agents, &paths) })
    }
}

impl fmt::Debug for Fleet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fleet")
            .field("dim", &self.dim())
            .field("agents", &self.agents().count())
            .finish_non_exhaustive()
    }
}
