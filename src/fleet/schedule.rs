//! Every agent's cell at every tick.

use super::{Agent, Problem};
use crate::grid::Pos;

/// Moves that bring a whole [`Fleet`](super::Fleet) to its goals. Tick 0 is where the agents start.
///
/// An agent's *cost* is the tick of its last arrival, after which it stays at its goal.
///
/// ```
/// use brushfire::{Fleet, Grid, Moves};
///
/// let corridor: Grid<char> = "...\n#.#".parse()?;
/// let mut fleet = Fleet::new(&corridor, |cell| *cell != '#', Moves::FOUR)?;
/// fleet.add((0, 0), (0, 2))?;
/// fleet.add((0, 2), (0, 0))?;
/// let schedule = fleet.plan(100)?.unwrap();
/// assert_eq!((schedule.makespan(), schedule.sum_of_costs(), schedule.lower_bound()), (4, 7, 4));
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Schedule {
    /// The agents, sorted.
    pub(super) agents: Vec<Agent>,
    /// For each agent, its cells up to its last arrival at its goal.
    pub(super) paths: Vec<Vec<Pos>>,
    pub(super) lower_bound: usize,
    /// The random seed for the next call of `improve`, so that it does not repeat earlier rounds.
    /// Equality and the stored form ignore it.
    pub(super) rounds_spent: u64,
}

impl PartialEq for Schedule {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.agents == other.agents
            && self.paths == other.paths
            && self.lower_bound == other.lower_bound
    }
}

impl Eq for Schedule {}

impl Schedule {
    #[inline(never)]
    pub(super) fn new(problem: &Problem<'_>, agents: Vec<Agent>, paths: &[Vec<u32>]) -> Self {
        let mut schedule = Self {
            agents,
            paths: Vec::with_capacity(paths.len()),
            lower_bound: 0,
            rounds_spent: 0,
        };
        for (member, path) in (0..).zip(paths) {
            schedule.lower_bound += problem.remoteness(member, path[0]) as usize;
            schedule.paths.push(path.iter().map(|&cell| problem.roadmap.pos(cell)).collect());
        }
        schedule
    }

    /// The agents, in the order in which they were added.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// let schedule = fleet.plan(100)?.unwrap();
    /// assert_eq!(Vec::from_iter(schedule.agents()), [agent]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn agents(&self) -> impl Iterator<Item = Agent> + Clone {
        self.agents.iter().copied()
    }

    /// An agent's cell at each tick, from its start to its last arrival at its goal. Returns `None`
    /// if the agent is not in the schedule.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// let schedule = fleet.plan(100)?.unwrap();
    /// assert_eq!(schedule.cells(agent).unwrap().len(), 4);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn cells(&self, agent: Agent) -> Option<&[Pos]> {
        Some(&self.paths[self.agents.binary_search(&agent).ok()?])
    }

    /// Where an agent is at `tick`. After its last arrival, the agent stays at its goal. Returns
    /// `None` if the agent is not in the schedule.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// let schedule = fleet.plan(100)?.unwrap();
    /// assert_eq!(schedule.position(agent, 2), Some(Pos::new(0, 2)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn position(&self, agent: Agent, tick: usize) -> Option<Pos> {
        self.cells(agent).map(|cells| cells[tick.min(cells.len() - 1)])
    }

    /// The tick at which the last agent arrives.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// let schedule = fleet.plan(100)?.unwrap();
    /// assert_eq!(schedule.makespan(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn makespan(&self) -> usize {
        self.paths.iter().map(|path| path.len() - 1).max().unwrap_or(0)
    }

    /// The sum, over all agents, of the tick at which each last arrives at its goal.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// fleet.add((1, 0), (1, 2))?;
    /// let schedule = fleet.plan(100)?.unwrap();
    /// assert_eq!(schedule.sum_of_costs(), 5);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "flowtime")]
    pub fn sum_of_costs(&self) -> usize {
        self.paths.iter().map(|path| path.len() - 1).sum()
    }

    /// What the sum of costs would be if each agent were alone on the map. No schedule can have a
    /// lower sum.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// let schedule = fleet.plan(100)?.unwrap();
    /// assert_eq!(schedule.lower_bound(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn lower_bound(&self) -> usize {
        self.lower_bound
    }
}
