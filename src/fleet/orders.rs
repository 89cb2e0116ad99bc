//! Changes to a fleet's agents between ticks. Each is checked in full before anything is changed.
//!
//! A generic public method converts its arguments and calls a private one, which is compiled only
//! once.

use super::roster::Member;
use super::tuning::HOLD_PATIENCE;
use super::{Agent, Fleet, NONE};
use crate::Error;
use crate::grid::Pos;

impl Fleet {
    /// Adds an agent at `start`. Its goal may be unreachable, or a wall. If several agents share a
    /// goal, each has one turn on it, and then rests wherever the others leave it.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// assert!(fleet.add((0, 0), (1, 3)).is_err());
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// - [`Error::OutOfBounds`] if `start` or `goal` is outside the map;
    /// - [`Error::StartOnWall`] if `start` is a wall;
    /// - [`Error::Occupied`] if another agent is at `start`.
    pub fn add(&mut self, start: impl Into<Pos>, goal: impl Into<Pos>) -> Result<Agent, Error> {
        self.add_agent(start.into(), goal.into())
    }

    fn add_agent(&mut self, start: Pos, goal: Pos) -> Result<Agent, Error> {
        let cell = self.standing_room(start)?;
        let agent = Agent(self.roster.added);
        self.roster.add(agent, cell, Member::new(self.roadmap.cell(goal)?));
        self.roster.added += 1;
        Ok(agent)
    }

    /// Takes an agent off the map.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// fleet.remove(agent)?;
    /// assert_eq!(fleet.position(agent), None);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::UnknownAgent`] if the agent has been removed already.
    pub fn remove(&mut self, agent: Agent) -> Result<(), Error> {
        let member = self.member(agent)?;
        self.set_hold(member, false, 0);
        self.discard_guide(member);
        self.roster.remove(member);
        Ok(())
    }

    /// Gives an agent another goal, and takes it out of any [gathering](Self::gather). The agent
    /// keeps its priority, unless it had been travelling longer than any other. Giving an agent the
    /// goal that it already has changes nothing, unless it has had its turn there. It then gets
    /// another.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// fleet.set_goal(agent, (1, 0))?;
    /// assert_eq!(fleet.goal(agent), Some(Pos::new(1, 0)));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// - [`Error::UnknownAgent`] if the agent has been removed;
    /// - [`Error::OutOfBounds`] if `goal` is outside the map.
    pub fn set_goal(&mut self, agent: Agent, goal: impl Into<Pos>) -> Result<(), Error> {
        self.send(&[agent], goal.into(), false)
    }

    /// Sends a group to one spot, which becomes the [`goal`](Self::goal) of each of its agents. If
    /// N agents are sent, they come to rest within the 2N cells that are the fewest steps from the
    /// spot, not counting cells where other agents have settled. [`has_arrived`](Self::has_arrived)
    /// says when an agent is at rest. Agents that are sent to the same spot later join the group,
    /// if they have the same layers.
    ///
    /// An agent that cannot reach the spot never arrives, so none does if the spot is a wall. Since
    /// the group shares a goal, [`plan`](Self::plan) finds no schedule for it.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let pair = [fleet.add((0, 0), (0, 0))?, fleet.add((1, 0), (1, 0))?];
    /// fleet.gather(pair, (0, 3))?;
    /// while !pair.iter().all(|&agent| fleet.has_arrived(agent)) {
    ///     fleet.step();
    /// }
    /// assert!(pair.iter().all(|&agent| fleet.position(agent).unwrap().col >= 2));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// - [`Error::UnknownAgent`] if any of the agents has been removed;
    /// - [`Error::OutOfBounds`] if `spot` is outside the map.
    #[doc(alias = "group", alias = "squad", alias = "rally")]
    pub fn gather(
        &mut self,
        agents: impl IntoIterator<Item = Agent>,
        spot: impl Into<Pos>,
    ) -> Result<(), Error> {
        self.send(&Vec::from_iter(agents), spot.into(), true)
    }

    fn send(&mut self, agents: &[Agent], goal: Pos, is_gathering: bool) -> Result<(), Error> {
        agents.iter().try_for_each(|&agent| self.member(agent).map(drop))?;
        let goal = self.roadmap.cell(goal)?;
        for &agent in agents {
            let number = self.member(agent)?;
            let member = &self.roster.members[number];
            let wants_another_turn = member.is_resting && !is_gathering;
            if (member.goal, member.is_gathering) != (goal, is_gathering) || wants_another_turn {
                self.note_new_goal(number);
                self.discard_guide(number);
                self.roster.set_goal(number, goal);
                let member = &mut self.roster.members[number];
                (member.is_gathering, member.is_resting, member.evictions) =
                    (is_gathering, false, 0);
            }
        }
        Ok(())
    }

    /// Holds an agent where it is, or releases it. A held agent keeps its goal, but never moves and
    /// is never pushed. The others go round it, or wait if there is no other way. If the agent was
    /// travelling, they take the hold for a delay, and wait for two ticks before they make a
    /// detour.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// fleet.hold(agent, true)?;
    /// fleet.step();
    /// assert_eq!(fleet.position(agent), Some(Pos::new(0, 0)));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::UnknownAgent`] if the agent has been removed.
    #[doc(alias = "pin", alias = "freeze", alias = "delay")]
    pub fn hold(&mut self, agent: Agent, is_held: bool) -> Result<(), Error> {
        let member = self.member(agent)?;
        // An agent that is held on its goal is not merely delayed.
        let is_posted = is_held && self.roster.has_arrived(member);
        let ticks = if is_posted { HOLD_PATIENCE } else { self.roster.members[member].ticks_held };
        self.set_hold(member, is_held, ticks);
        Ok(())
    }

    /// Puts an agent on another cell, for a robot that turns out to be elsewhere or a unit that
    /// teleports. The agent keeps its goal, its priority and its hold.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// fleet.set_position(agent, (1, 3))?;
    /// fleet.step();
    /// assert!(fleet.has_arrived(agent));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// - [`Error::UnknownAgent`] if the agent has been removed;
    /// - [`Error::OutOfBounds`] if `pos` is outside the map;
    /// - [`Error::StartOnWall`] if `pos` is a wall;
    /// - [`Error::Occupied`] if another agent is at `pos`.
    #[doc(alias = "teleport")]
    pub fn set_position(&mut self, agent: Agent, pos: impl Into<Pos>) -> Result<(), Error> {
        self.relocate(agent, pos.into())
    }

    fn relocate(&mut self, agent: Agent, pos: Pos) -> Result<(), Error> {
        let number = self.member(agent)?;
        let old = self.roster.cells[number];
        if self.roadmap.pos(old) == pos {
            return Ok(());
        }
        let new = self.standing_room(pos)?;
        let Member { is_held, ticks_held, .. } = self.roster.members[number];
        self.set_hold(number, false, 0);
        self.roster.occupants[old as usize] = NONE;
        self.roster.occupants[new as usize] = number as u32;
        self.roster.cells[number] = new;
        self.set_hold(number, is_held, ticks_held);
        self.discard_guide(number);
        let member = &mut self.roster.members[number];
        member.is_resting &= !member.is_gathering;
        Ok(())
    }

    /// Lets an agent take at most one step in `pace` ticks, even when it is pushed. Every agent
    /// starts with a pace of 1.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// fleet.set_pace(agent, 3)?;
    /// (0..6).for_each(|_| fleet.step());
    /// assert_eq!(fleet.position(agent), Some(Pos::new(0, 2)));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// - [`Error::UnknownAgent`] if the agent has been removed;
    /// - [`Error::ZeroPace`] if `pace` is 0.
    #[doc(alias = "speed")]
    pub fn set_pace(&mut self, agent: Agent, pace: u32) -> Result<(), Error> {
        let member = self.member(agent)?;
        if pace == 0 {
            return Err(Error::ZeroPace { agent });
        }
        let member = &mut self.roster.members[member];
        // A script was planned for its actors' paces, and a much slower one would stall them all.
        if std::mem::replace(&mut member.pace, pace) < pace && !member.script.is_empty() {
            self.roster.drop_script();
        }
        Ok(())
    }

    /// Sets an agent's layers, as a mask of 32 bits. An agent enters only the cells with which it
    /// shares a [layer](Self::set_layers). Every agent starts with all 32.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let visitor = fleet.add((0, 0), (0, 3))?;
    /// fleet.set_layers((0, 3), 0b01)?;
    /// fleet.set_agent_layers(visitor, 0b10)?;
    /// assert!(fleet.plan(100)?.is_none());
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::UnknownAgent`] if the agent has been removed.
    pub fn set_agent_layers(&mut self, agent: Agent, layers: u32) -> Result<(), Error> {
        let member = self.member(agent)?;
        if std::mem::replace(&mut self.roster.members[member].layers, layers) != layers {
            self.discard_guide(member);
        }
        Ok(())
    }

    fn member(&self, agent: Agent) -> Result<usize, Error> {
        self.roster.member(agent).ok_or(Error::UnknownAgent { agent })
    }

    #[inline(never)]
    fn discard_guide(&mut self, member: usize) {
        self.roster.members[member].guide.discard(&self.roadmap, &mut self.traffic);
    }

    /// The cell at `pos`, provided that an agent could be put on it.
    pub(super) fn standing_room(&self, pos: Pos) -> Result<u32, Error> {
        let cell = self.vacant_cell(pos)?;
        if self.roadmap.is_open(cell) { Ok(cell) } else { Err(Error::StartOnWall { pos }) }
    }

    #[inline(never)]
    pub(super) fn vacant_cell(&self, pos: Pos) -> Result<u32, Error> {
        match self.agent_at(pos) {
            Some(agent) => Err(Error::Occupied { pos, agent }),
            None => self.roadmap.cell(pos),
        }
    }
}
