//! Changes to a fleet between ticks. Each is checked in full before anything is changed.
//!
//! A generic public method converts its arguments and calls a private one, which is compiled only
//! once.

use super::fields::check_memory_for_a_search;
use super::{Agent, Fleet};
use crate::Error;
use crate::grid::Pos;
use crate::rules::Link;

impl Fleet {
    /// Adds an agent at `start`. Its goal may be shared with another agent, unreachable, or a wall.
    /// If no other agent has the same goal, this searches the whole map once.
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
    /// - [`Error::Occupied`] if another agent is at `start`;
    /// - [`Error::TooLarge`] if there is not enough memory for the search.
    pub fn add(&mut self, start: impl Into<Pos>, goal: impl Into<Pos>) -> Result<Agent, Error> {
        self.add_agent(start.into(), goal.into())
    }

    fn add_agent(&mut self, start: Pos, goal: Pos) -> Result<Agent, Error> {
        let cell = self.vacant_cell(start)?;
        let goal = self.roadmap.cell(goal)?;
        if !self.is_open(start) {
            return Err(Error::StartOnWall { pos: start });
        }
        Ok(self.roster.add(cell, self.fields.acquire(&self.roadmap, goal)?))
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
        let member = self.roster.member(agent).ok_or(Error::UnknownAgent { agent })?;
        self.fields.release(self.roster.fields[member]);
        self.roster.remove(member);
        Ok(())
    }

    /// Gives an agent another goal. The agent normally keeps its priority. But if it has the
    /// highest priority and the goal is a different one, it drops to the lowest priority at the
    /// next [`step`](Self::step).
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
    /// - [`Error::OutOfBounds`] if `goal` is outside the map;
    /// - [`Error::TooLarge`] if there is not enough memory to search the map for a new goal.
    pub fn set_goal(&mut self, agent: Agent, goal: impl Into<Pos>) -> Result<(), Error> {
        self.redirect(agent, goal.into())
    }

    fn redirect(&mut self, agent: Agent, goal: Pos) -> Result<(), Error> {
        let member = self.roster.member(agent).ok_or(Error::UnknownAgent { agent })?;
        // Acquire the new field before releasing the old, so that an unchanged goal needs no new
        // search.
        let field = self.fields.acquire(&self.roadmap, self.roadmap.cell(goal)?)?;
        let old = std::mem::replace(&mut self.roster.fields[member], field);
        self.fields.release(old);
        self.jams.is_leader_redirected |= field != old && self.roster.order[0] == member as u32;
        Ok(())
    }

    /// Makes a cell open or a wall, and repairs the stored distances to every goal.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// fleet.set_open((0, 1), false)?;
    /// fleet.step();
    /// assert_eq!(fleet.position(agent), Some(Pos::new(1, 0)));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// - [`Error::OutOfBounds`] if `pos` is outside the map;
    /// - [`Error::Occupied`] if the new wall would be on an agent;
    /// - [`Error::TooLarge`] if there is not enough memory to search the map.
    pub fn set_open(&mut self, pos: impl Into<Pos>, open: bool) -> Result<(), Error> {
        self.set_cell_open(pos.into(), open)
    }

    fn set_cell_open(&mut self, pos: Pos, open: bool) -> Result<(), Error> {
        let cell = if open { self.roadmap.cell(pos)? } else { self.vacant_cell(pos)? };
        if self.is_open(pos) != open {
            check_memory_for_a_search(&self.roadmap)?;
            self.roadmap.flip(pos);
            self.fields.repair(&self.roadmap, &[cell]);
        }
        Ok(())
    }

    /// Adds links, which must go [both ways](Link::both_ways). Crossing a link takes one tick
    /// whatever its cost, but a link with an infinite cost is ignored. Each call processes all of
    /// the fleet's links, so add many in one call where you can.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// fleet.add_links([Link::new((0, 0), (0, 3)).both_ways()])?;
    /// assert_eq!(fleet.plan(100)?.unwrap().makespan(), 1);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfBounds`], [`Error::InvalidCost`] or [`Error::OneWayLink`] for a bad link, or
    /// [`Error::TooLarge`] if there is not enough memory to search the map. After an error, no link
    /// has been added.
    pub fn add_links(&mut self, links: impl IntoIterator<Item = Link>) -> Result<(), Error> {
        self.link(links.into_iter().collect())
    }

    fn link(&mut self, links: Vec<Link>) -> Result<(), Error> {
        let mut pairs = Vec::new();
        for link in links {
            link.check_two_way(self.roadmap.open_cells.layout())?;
            if link.from != link.to && link.cost < f64::INFINITY {
                pairs.push([self.roadmap.cell(link.from)?, self.roadmap.cell(link.to)?]);
            }
        }
        self.relink(&pairs, true)
    }

    /// Removes the link between each pair of cells, which may be given in either order. A pair with
    /// no link is ignored.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// fleet.add_links([Link::new((0, 0), (0, 3)).both_ways()])?;
    /// fleet.remove_links([((0, 3), (0, 0))])?;
    /// assert_eq!(fleet.plan(100)?.unwrap().makespan(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfBounds`] for a cell outside the map, or [`Error::TooLarge`] if there is not
    /// enough memory to search the map. After an error, no link has been removed.
    pub fn remove_links(
        &mut self,
        ends: impl IntoIterator<Item = (impl Into<Pos>, impl Into<Pos>)>,
    ) -> Result<(), Error> {
        let mut pairs = Vec::new();
        for (a, b) in ends {
            pairs.push([self.roadmap.cell(a.into())?, self.roadmap.cell(b.into())?]);
        }
        self.relink(&pairs, false)
    }

    fn relink(&mut self, pairs: &[[u32; 2]], is_linked: bool) -> Result<(), Error> {
        check_memory_for_a_search(&self.roadmap)?;
        self.roadmap.set_linked(pairs, is_linked);
        self.fields.repair(&self.roadmap, pairs.as_flattened());
        Ok(())
    }

    fn vacant_cell(&self, pos: Pos) -> Result<u32, Error> {
        let cell = self.roadmap.cell(pos)?;
        match self.roster.agent_at(cell) {
            Some(agent) => Err(Error::Occupied { pos, agent }),
            None => Ok(cell),
        }
    }
}
