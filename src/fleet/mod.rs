//! Multi-agent pathfinding: moves many agents to their goals without collisions.
//!
//! Each goal has a *field*: a bare table of the steps from every cell to that goal. The core's
//! engines compute the fields, and repair them after edits. One *tick* moves every agent by at most
//! one step, and is chosen by priority inheritance with backtracking (PIBT) and its swap rule.
//! [`Fleet::plan`] is LaCAM, a depth-first search over such ticks. [`Fleet::step`] makes one tick,
//! and runs a short LaCAM search when the agent with the highest priority is jammed.
//! [`Fleet::improve`] is a large neighbourhood search, which replans agents with the core's
//! best-first loop.
//!
//! In the private code, a *cell* is an index in reading order, with no fringe. A *member* is an
//! agent's index in the lists of a [`Roster`]. A *configuration* lists every member's cell at one
//! tick.
//!
//! | Module | Holds |
//! |---|---|
//! | this one, [`edits`] | [`Fleet`], and the methods that change it between ticks |
//! | [`agent`], [`schedule`], `stored` | [`Agent`], [`Schedule`], and a schedule's stored form |
//! | [`roadmap`] | The graph of cells that are one step apart |
//! | [`fields`], [`step_table`] | The field of each goal, and its storage |
//! | [`roster`] | The members' cells, goals and priorities |
//! | [`tick`] | PIBT |
//! | [`passing`] | The swap rule, by which two members back out of a corridor to pass each other |
//! | [`plan`] | LaCAM |
//! | [`constraints`] | The moves that LaCAM forces, so that it tries every possible tick |
//! | [`progress`] | The test for when LaCAM should restart |
//! | [`jams`] | The short LaCAM search for a few members that are stuck |
//! | [`improve`] | Large neighbourhood search |
//! | [`random`], [`tuning`] | Reproducible random numbers, and measured constants |
//!
//! This folder may import the core, but no other feature.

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

/// Stands for "no cell", "no member" or "no node".
const NONE: u32 = u32::MAX;

/// The bytes for each cell in a fleet's own tables: 2 for its exits, 4 for its occupant and 1 for
/// its claim. `plan` and `improve` check for the same amount again before they allocate their
/// scratch tables.
const BYTES_PER_CELL: usize = 7;

/// A group of agents, each with a goal, that move without collisions on one map of open cells and
/// walls.
///
/// In each tick, every agent takes one step or waits. Two agents never share a cell, swap cells or
/// cross on diagonals, but an agent may enter a cell that another is leaving. [`step`](Self::step)
/// moves the agents by one tick, and [`plan`](Self::plan) finds all their moves in advance. Neither
/// guarantees the fewest moves. The same calls give the same moves on every platform.
///
/// A fleet owns its data. Each distinct goal takes 2 bytes for each cell of the map, or 4 bytes if
/// any cell is more than 65,534 steps from that goal.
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

/// The map, and the goals of some members.
struct Problem<'a> {
    roadmap: &'a Roadmap,
    /// For each member, the steps from each cell to its goal. Every table is borrowed from the same
    /// [`Fields`].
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

    /// Whether two members have the same goal. [`Fields`] keeps exactly one table for each distinct
    /// goal, and lends it to every member with that goal. A `StepTable` is not zero-sized, so
    /// different tables have different addresses. Comparing addresses is therefore the same as
    /// comparing goals, and reads neither table.
    fn share_a_goal(&self, a: u32, b: u32) -> bool {
        std::ptr::eq(self.tables[a as usize], self.tables[b as usize])
    }

    /// Whether a member on `cell` is *idle*: either it is at its goal, or it cannot reach its goal.
    #[inline]
    fn is_idle(&self, member: u32, cell: u32) -> bool {
        matches!(self.steps_left(member, cell), 0 | StepTable::UNREACHED)
    }

    /// Moves the idle members behind the others, and otherwise keeps the order. Each member that is
    /// still travelling therefore gets the highest priority eventually, unless it arrives first.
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
    /// Makes a fleet with no agents. The cells of `grid` for which `is_open` returns true are open,
    /// and the rest are walls. Every step takes one tick, whatever its length.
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
    /// - [`Error::UnsupportedMoves`] for moves that leap, or for a board that wraps;
    /// - [`Error::TooLarge`] if there is not enough memory for the fleet.
    pub fn new<T>(
        grid: &Grid<T>,
        is_open: impl FnMut(&T) -> bool,
        moves: Moves,
    ) -> Result<Self, Error> {
        Self::on_open_cells(grid.try_map(is_open)?, &moves)
    }

    fn on_open_cells(open_cells: Grid<bool>, moves: &Moves) -> Result<Self, Error> {
        open_cells.layout().check_memory_per_cell(BYTES_PER_CELL)?;
        let roadmap = Roadmap::new(open_cells, moves)?;
        let roster = Roster::new(roadmap.cell_count());
        let tick = Tick::new(roadmap.cell_count());
        Ok(Self { roadmap, fields: Fields::default(), roster, tick, jams: Jams::default() })
    }

    /// The numbers of rows and columns in the map.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// assert_eq!(fleet.dim(), (2, 4));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn dim(&self) -> (usize, usize) {
        self.roadmap.open_cells.dim()
    }

    /// Whether `pos` is an open cell. Returns false for a wall, and outside the map.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// assert!(fleet.is_open((1, 3)) && !fleet.is_open((2, 3)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn is_open(&self, pos: impl Into<Pos>) -> bool {
        self.roadmap.open_cells.get(pos) == Some(&true)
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

    /// Advances the fleet by one tick. The agent that has been travelling longest chooses first,
    /// and pushes others aside. Agents that meet in a corridor back out to a junction, and pass
    /// each other there. An agent that is at its goal, or cannot reach it, waits and makes way for
    /// the others.
    ///
    /// Each agent therefore gets a turn to reach its goal, but the agents may never all be at their
    /// goals at once. If the agent that chooses first is jammed, a short search plans moves for it
    /// and its nearest neighbours, up to eight agents in all. Dead ends that are nearly full can
    /// need more foresight than that; use [`plan`](Self::plan) for those.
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

    /// Finds a schedule that ends with every agent at its goal, or returns `None` if no such
    /// schedule exists. The fleet does not move.
    ///
    /// The search is complete: with enough tries and memory, it finds a schedule whenever one
    /// exists. A *try* is one attempt to choose a tick, and the search makes at most `tries` of
    /// them. A schedule needs at least one try for each of its ticks, and several in a crowd.
    ///
    /// If two agents share a goal, or an agent cannot reach its goal, this returns `None` at once.
    /// Otherwise, proving that there is no schedule may take very many tries.
    ///
    /// Each try keeps at most `8 × agents + 200` bytes, and the search stops when it has kept 1
    /// GiB.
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
    /// - [`Error::OutOfTries`] if the search runs out of tries, or reaches 1 GiB;
    /// - [`Error::TooLarge`] if there is not enough memory to start the search.
    pub fn plan(&self, tries: usize) -> Result<Option<Schedule>, Error> {
        if self.fields.is_any_shared() {
            return Ok(None);
        }
        self.roadmap.open_cells.layout().check_memory_per_cell(BYTES_PER_CELL)?;
        let lineup = self.roster.lineup();
        let problem =
            Problem { roadmap: &self.roadmap, tables: self.fields.tables(&lineup.fields) };
        let paths = plan::plan(&problem, &lineup.cells, tries)?;
        Ok(paths.map(|paths| Schedule::new(&problem, lineup.agents, &paths)))
    }

    /// Returns a schedule whose [sum of costs](Schedule::sum_of_costs) is no greater than that of
    /// `schedule`.
    ///
    /// Each round replans up to eight agents around the paths of the rest. Twice as many `rounds`
    /// as agents is a good start, and the result can be improved again. Besides its rounds, each
    /// call takes time in proportion to the total length of the schedule's paths.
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
    /// - [`Error::WrongSchedule`] unless `schedule` has exactly this fleet's agents, and leads each
    ///   from its current cell to its goal by legal moves;
    /// - [`Error::TooLarge`] if there is not enough memory to start the search.
    #[doc(alias = "LNS")]
    pub fn improve(&self, schedule: &Schedule, rounds: usize) -> Result<Schedule, Error> {
        self.roadmap.open_cells.layout().check_memory_per_cell(BYTES_PER_CELL)?;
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
