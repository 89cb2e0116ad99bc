//! Checks a user's schedule against the fleet. Any schedule that passes can be improved, whichever
//! fleet made it.

use super::{Reservations, WorkingPlan};
use crate::Error;
use crate::fleet::plan::Lineup;
use crate::fleet::random::Random;
use crate::fleet::{Problem, Schedule};
use crate::grid::Pos;

impl<'a> WorkingPlan<'a> {
    pub(super) fn checked(
        problem: &'a Problem<'a>,
        lineup: &Lineup,
        schedule: &Schedule,
    ) -> Result<Self, Error> {
        for &agent in &schedule.agents {
            if lineup.agents.binary_search(&agent).is_err() {
                return Err(Error::WrongSchedule { agent, reason: "is not in the fleet" });
            }
        }
        let reservations = Reservations::new(problem.roadmap.cell_count());
        let mut plan = Self {
            problem,
            paths: Vec::new(),
            delays: Vec::new(),
            reservations,
            random: Random(schedule.rounds_spent),
        };
        for (&agent, &start) in lineup.agents.iter().zip(&lineup.cells) {
            let positions = schedule.cells(agent).ok_or("is not in the schedule");
            let added = positions.and_then(|positions| plan.add(start, positions));
            added.map_err(|reason| Error::WrongSchedule { agent, reason })?;
        }
        Ok(plan)
    }

    /// Adds the next member's path, or returns the reason why the path is invalid.
    fn add(&mut self, start: u32, positions: &[Pos]) -> Result<(), &'static str> {
        let roadmap = self.problem.roadmap;
        let member = self.paths.len() as u32;
        if roadmap.pos(start) != positions[0] {
            return Err("starts elsewhere");
        }
        let mut path = vec![start];
        for (tick, &pos) in (1..).zip(&positions[1..]) {
            let from = path[path.len() - 1];
            let to = roadmap
                .cell(pos)
                .ok()
                .filter(|&to| roadmap.is_move(from, to, self.problem.access(member)));
            let to = to.ok_or("takes a step that the map lacks, or that is not open to it")?;
            if self.reservations.obstructs(roadmap, from, to, tick) {
                return Err("collides with another");
            }
            path.push(to);
        }
        if self.problem.remoteness(member, path[path.len() - 1]) != 0 {
            return Err("has another goal");
        } else if !self.reservations.are_free_for(&path) {
            return Err("collides with another");
        }
        self.reservations.book(member, &path);
        self.delays.push(self.delay(member, &path));
        self.paths.push(path);
        Ok(())
    }
}
