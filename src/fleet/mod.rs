//! Multi-agent pathfinding: moves many agents to their goals without collisions.
//!
//! One *tick* moves every agent by at most one step, and is chosen by priority inheritance with
//! backtracking (PIBT) and its swap rule. [`Fleet::step`] makes one tick, in which each agent
//! steers by a *guide*: a path to its goal that avoids the other agents' paths. [`Fleet::plan`] is
//! LaCAM, a depth-first search over ticks, in which each agent steers by a table of the steps from
//! every cell to its goal. Both solve a jam by exchanging agents in pairs. [`Fleet::improve`] is a
//! large neighbourhood search, which replans agents with the core's best-first loop.
//!
//! In the private code, a *cell* is an index in the grid's layout. A *member* is an agent's index
//! in the lists of a [`Roster`]. A *configuration* lists every member's cell at one tick. A
//! *barrier* is a cell whose agent has been held for long enough that the others route round it.
//!
//! | Module | Holds |
//! |---|---|
//! | this one | [`Fleet`], its constructors and its queries |
//! | [`orders`], [`edits`] | The methods that change the agents, and the map |
//! | [`step`], [`plan`], [`improve`] | The three ways to move the agents |
//! | [`agent`], [`schedule`], `stored` | [`Agent`], [`Schedule`], and the stored forms |
//! | [`roadmap`] | The graph of cells that are one step apart |
//! | [`roster`] | The members' cells, goals and priorities |
//! | [`problem`] | What a tick knows of each member's way |
//! | [`tick`], [`choices`] | PIBT, and how a member ranks its moves |
//! | [`passing`] | The swap rule, by which two members back out of a corridor to pass each other |
//! | [`exchange`] | Sorting members into place by exchanging them in pairs |
//! | [`step_table`], [`flood`] | Breadth-first searches of the whole map, and of a small part |
//! | [`random`], [`tuning`] | Reproducible random numbers, and constants |
//!
//! This folder may import the core, but no other feature.

mod agent;
mod choices;
mod edits;
mod exchange;
mod flood;
mod improve;
mod orders;
mod passing;
mod plan;
mod problem;
mod random;
mod roadmap;
mod roster;
mod schedule;
mod step;
mod step_table;
#[cfg(feature = "serde")]
mod stored;
#[cfg(test)]
mod tests;
mod tick;
mod tuning;

use std::fmt;

pub use agent::Agent;
use plan::Tables;
use problem::Problem;
use random::Random;
use roadmap::{Access, Roadmap, check_moves, checked_rate};
use roster::Roster;
pub use schedule::Schedule;
use step::{Edits, Jams, Traffic};
use step_table::StepTable;
use tick::Tick;

use crate::Error;
use crate::grid::{Grid, Pos};
use crate::moves::{KING, Moves};
use crate::rules::{CostRule, IndexedStep, Reader, RuleReader};

/// Stands for "no cell", "no member" or "no node".
const NONE: u32 = u32::MAX;

/// The bytes for each cell in a fleet's own tables: 2 for its flags, 4 for its occupant, 1 for its
/// claim, and its counts of traffic.
const BYTES_PER_CELL: usize = 7 + Traffic::BYTES_PER_CELL;

/// A group of agents, each with a goal, that move without collisions on one map.
///
/// In each tick, every agent takes one step or waits. Two agents never share a cell, swap cells or
/// cross on diagonals, but an agent may enter a cell that another is leaving. [`step`](Self::step)
/// moves the agents by one tick, and [`plan`](Self::plan) finds all their moves in advance. Neither
/// guarantees the fewest moves. The same calls give the same moves on every platform.
///
/// Every agent fills exactly one cell, and can step in any direction at once. A fleet cannot move
/// units that are larger than a cell, or robots that take time to turn.
///
/// A fleet owns its data. Its map takes 18 bytes for each cell, or 26 with diagonals or hexes.
/// Costs add 4 bytes for each step, and layers 4 for each cell. A travelling agent takes about 1.5
/// KB, and up to 8 bytes for each step of its way. `plan` needs much more.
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
    roster: Roster,
    traffic: Traffic,
    edits: Edits,
    /// The work of searches that found agents to be still lost, less what each tick since then has
    /// paid off. Such a search can take far longer than a tick should.
    review_debt: usize,
    jams: Jams,
    tick: Tick,
    tables: Tables,
}

impl Fleet {
    /// Makes a fleet with no agents. The cells of `grid` for which `is_open` returns true are open,
    /// and the rest are walls. Every step takes one tick and costs 1, whatever its length.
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
        // Every step takes a tick, so the quickest way is the one with the fewest steps.
        Self::on_map(grid.try_map(is_open)?, &moves.unit_lengths(), Vec::new(), Vec::new())
    }

    /// Makes a fleet with no agents, whose walls and steps come from a [`CostRule`]. A step that
    /// the rule forbids is never taken, so a rule can make one-way aisles. Costs say which way
    /// agents prefer, but every step still takes one tick. As for the engines, a step costs the
    /// rule's answer times its length.
    ///
    /// The rule is asked once about each step between open cells, and is not kept. Only a rule such
    /// as [`CellCost`](crate::CellCost) or [`Passable`](crate::Passable) has walls, which
    /// [`set_open`](Self::set_open) can open later. The steps to and from such a cell then cost 1.
    ///
    /// ```
    /// # use brushfire::*;
    /// let hall = Grid::from_elem((2, 2), ())?;
    /// let no_way_west = ByStep(|step: Step<()>| (step.offset != (0, -1)).then_some(1));
    /// let mut fleet = Fleet::with_rule(&hall, no_way_west, Moves::FOUR)?;
    /// fleet.add((0, 1), (0, 0))?;
    /// assert!(fleet.plan(100)?.is_none());
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidCost`] if any step has a negative or NaN cost, and otherwise the same as
    /// [`new`](Self::new).
    #[doc(alias = "lanes", alias = "one-way")]
    pub fn with_rule<T>(
        grid: &Grid<T>,
        rule: impl CostRule<T>,
        moves: Moves,
    ) -> Result<Self, Error> {
        Self::read(grid.try_map(|cell| rule.is_open(cell))?, &RuleReader::new(grid, &rule), &moves)
    }

    fn read(open_cells: Grid<bool>, reader: &dyn Reader, moves: &Moves) -> Result<Self, Error> {
        check_moves(moves)?;
        let layout = open_cells.layout();
        let directions = moves.count();
        layout.check_memory_per_cell(directions * size_of::<f32>())?;
        let mut rates = vec![1.0; directions * layout.len()];
        for (from_pos, _) in open_cells.iter().filter(|(_, is_open)| **is_open) {
            for (direction, &offset) in KING[..directions].iter().enumerate() {
                let to_pos = from_pos.shifted(offset);
                if open_cells.get(to_pos) == Some(&true) && moves.exists(from_pos, offset) {
                    let (from, to) = (layout.index(from_pos), layout.index(to_pos));
                    let cost = reader.rate(&IndexedStep {
                        from,
                        to,
                        offset,
                        length: moves.length(offset),
                    });
                    rates[from * directions + direction] = checked_rate(from_pos, to_pos, cost)?;
                }
            }
        }
        Self::on_map(open_cells, moves, rates, Vec::new())
    }

    fn on_map(
        open_cells: Grid<bool>,
        moves: &Moves,
        rates: Vec<f32>,
        layers: Vec<u32>,
    ) -> Result<Self, Error> {
        check_moves(moves)?;
        open_cells.layout().check_memory_per_cell(BYTES_PER_CELL)?;
        let roadmap = Roadmap::new(open_cells, moves, rates, layers);
        Ok(Self {
            roster: Roster::new(roadmap.cell_count()),
            traffic: Traffic::new(&roadmap),
            edits: Edits::default(),
            review_debt: 0,
            jams: Jams::default(),
            tick: Tick::new(roadmap.cell_count()),
            tables: Tables::default(),
            roadmap,
        })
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
        self.roster.present().map(|member| self.roster.agents[member])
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
        Some(self.roadmap.pos(self.roster.members[self.roster.member(agent)?].goal))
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
        Some(self.roster.agents[self.roster.occupant(self.roadmap.cell(pos.into()).ok()?)?])
    }

    /// Whether an agent has arrived. That is so while it is at its goal, and also once it has had
    /// its turn at a shared goal or has come to rest in a [gathering](Self::gather). Returns false
    /// if the agent has been removed.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 1))?;
    /// assert!(!fleet.has_arrived(agent));
    /// fleet.step();
    /// assert!(fleet.has_arrived(agent));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn has_arrived(&self, agent: Agent) -> bool {
        self.roster.member(agent).is_some_and(|member| self.roster.has_arrived(member))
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
