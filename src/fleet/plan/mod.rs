//! [`Fleet::plan`] and [`Fleet::improve`], which work out every move in advance.
//!
//! | Module | Holds |
//! |---|---|
//! | [`lineup`] | The members' cells, goals and tables of steps |
//! | [`lacam`] | The search for a plan |
//! | [`constraints`] | The moves that LaCAM forces, so that it tries every possible tick |
//! | [`progress`] | The test for when LaCAM should restart |
//!
//! This folder may import the core and the rest of `fleet`.

mod constraints;
mod lacam;
mod lineup;
mod progress;

pub(super) use lacam::Search;
pub(super) use lineup::{Lineup, Tables};

use super::exchange::{Sorter, Target};
use super::tuning::SORT_WORK_PER_CHOICE;
use super::{Fleet, NONE, Problem, Schedule, Tick, improve};
use crate::Error;
use crate::support::sorted_by;

impl Fleet {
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
    /// The schedule keeps to holds, layers and one-way steps, but counts ticks and ignores costs. A
    /// held agent never moves, so there is no schedule unless it is at its goal.
    ///
    /// The search needs a table for each agent, of 2 bytes for each cell of the map, or 4 if any
    /// cell is more than 65,534 steps from the goal. The fleet keeps these tables for later calls
    /// of `plan` and `improve`, until the next [`step`](Self::step) or change to the map. Each try
    /// keeps at most `8 × agents + 200` bytes, and the search stops when it has kept 1 GiB.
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
    /// - [`Error::SlowAgent`] if an agent's [pace](Self::set_pace) is over 1;
    /// - [`Error::OutOfTries`] if the search runs out of tries, or reaches 1 GiB;
    /// - [`Error::TooLarge`] if there is not enough memory to start the search.
    pub fn plan(&self, tries: usize) -> Result<Option<Schedule>, Error> {
        self.check_paces()?;
        let roster = &self.roster;
        if roster.present().any(|member| roster.is_shared(roster.members[member].goal)) {
            return Ok(None);
        }
        let lineup = Lineup::of(self)?;
        let problem = &lineup.problem(&self.roadmap);
        let starts = &lineup.cells;
        let members: Vec<u32> = (0..starts.len() as u32).collect();
        let first_steps = |member: u32| problem.remoteness(member, starts[member as usize]);
        if members.iter().any(|&member| problem.is_astray(member, starts[member as usize])) {
            return Ok(None);
        }
        let farthest_first = sorted_by(&members, |&member| (!first_steps(member)).into());
        let tick = &mut Tick::new(self.roadmap.cell_count());
        let occupants = &mut vec![NONE; self.roadmap.cell_count()];
        let have_arrived =
            |cells: &[u32]| problem.travellers.iter().zip(cells).all(|(it, &cell)| it.goal == cell);
        let finisher = |cells: &_, occupants: &mut _, tries| sort(problem, cells, occupants, tries);
        let mut search = Search::new(problem, tick, occupants, starts, &farthest_first);
        let paths = search.run(&have_arrived, tries, Some(&finisher))?;
        Ok(paths.map(|paths| Schedule::new(problem, lineup.agents.clone(), &paths)))
    }

    /// Returns a schedule whose [sum of costs](Schedule::sum_of_costs) is no greater than that of
    /// `schedule`.
    ///
    /// Each round replans up to eight agents around the paths of the rest. Twice as many `rounds`
    /// as agents is a good start, and the result can be improved again. Besides its rounds, each
    /// call takes time in proportion to the total length of the schedule's paths. It needs the same
    /// tables as [`plan`](Self::plan), and keeps to the same rules.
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
    /// - [`Error::SlowAgent`] if an agent's [pace](Self::set_pace) is over 1;
    /// - [`Error::WrongSchedule`] unless `schedule` has exactly this fleet's agents, and leads each
    ///   from its current cell to its goal by legal moves;
    /// - [`Error::TooLarge`] if there is not enough memory to start the search.
    #[doc(alias = "LNS")]
    pub fn improve(&self, schedule: &Schedule, rounds: usize) -> Result<Schedule, Error> {
        self.check_paces()?;
        let lineup = Lineup::of(self)?;
        let problem = &lineup.problem(&self.roadmap);
        let paths = improve::improve(problem, &lineup, schedule, rounds)?;
        let rounds_spent = schedule.rounds_spent.wrapping_add(rounds as u64);
        Ok(Schedule { rounds_spent, ..Schedule::new(problem, lineup.agents.clone(), &paths) })
    }

    fn check_paces(&self) -> Result<(), Error> {
        let roster = &self.roster;
        match roster.present().find(|&member| roster.members[member].pace > 1) {
            Some(slow) => Err(Error::SlowAgent {
                agent: roster.agents[slow],
                pace: roster.members[slow].pace,
            }),
            None => Ok(()),
        }
    }
}

/// Brings every member from `cells` to its goal by exchanges. It may work in proportion to the
/// `tries` that LaCAM has made since the last such attempt.
fn sort(
    problem: &Problem<'_>,
    cells: &[u32],
    occupants: &mut [u32],
    tries: usize,
) -> Option<Vec<Vec<u32>>> {
    let mut targets = Vec::new();
    let mut homes = Vec::new();
    let mut accesses = Vec::new();
    for ((member, traveller), &cell) in (0..).zip(&problem.travellers).zip(cells) {
        if cell != traveller.goal {
            targets.push(Target { member, cell: traveller.goal });
        }
        homes.push(traveller.goal);
        accesses.push(traveller.access);
    }
    let work = tries.saturating_mul(cells.len()).saturating_mul(SORT_WORK_PER_CHOICE);
    Sorter::new(problem.roadmap, cells, occupants, work).sort(&targets, homes, &accesses)
}
