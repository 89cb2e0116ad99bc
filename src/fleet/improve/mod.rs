//! Improves a plan by large neighbourhood search (Li, Chen, Harabor, Stuckey and Koenig, *Anytime
//! multi-agent path finding via large neighborhood search*, IJCAI 2021).
//!
//! First, [`check`] validates the user's schedule. Each round then removes a [`group`] of members
//! from the [`reservations`], and puts them back one at a time, each on its quickest path through
//! the [`intervals`] that the other members leave free. The round is undone unless every member
//! finds a path and the group's total cost is no higher than before.
//!
//! This folder may import the core and the rest of `fleet`.

mod check;
mod group;
mod intervals;
mod reservations;

use intervals::quickest_path;
use reservations::Reservations;

use super::plan::Lineup;
use super::{Problem, Random, Schedule};
use crate::Error;

/// A plan that is being improved.
struct WorkingPlan<'a> {
    problem: &'a Problem<'a>,
    /// Each member's cells up to its last arrival at its goal.
    paths: Vec<Vec<u32>>,
    /// For each member, how many ticks later it arrives than it would alone.
    delays: Vec<usize>,
    reservations: Reservations,
    random: Random,
}

/// Runs up to `rounds` rounds on `schedule`, and returns each member's cells up to its last arrival
/// at its goal.
pub(super) fn improve(
    problem: &Problem<'_>,
    lineup: &Lineup,
    schedule: &Schedule,
    rounds: usize,
) -> Result<Vec<Vec<u32>>, Error> {
    let mut plan = WorkingPlan::checked(problem, lineup, schedule)?;
    for _ in 0..rounds {
        let Some(group) = plan.pick_group() else { break };
        plan.replan(&group);
    }
    Ok(plan.paths)
}

impl WorkingPlan<'_> {
    /// Runs one round: replans the members of `group` in order, and restores their old paths if any
    /// of them finds no path that is quick enough.
    fn replan(&mut self, group: &[u32]) {
        // The total delay that the new paths may have without being worse than the old ones.
        let mut allowance = 0;
        for &member in group {
            allowance += self.delays[member as usize];
            self.reservations.cancel(&self.paths[member as usize]);
        }
        let mut new_paths = Vec::new();
        for &member in group {
            let old = &self.paths[member as usize];
            let fewest = self.problem.remoteness(member, old[0]) as usize;
            let Some(path) =
                quickest_path(self.problem, &self.reservations, member, old, fewest + allowance)
            else {
                break;
            };
            allowance -= path.len() - 1 - fewest;
            self.reservations.book(member, &path);
            new_paths.push(path);
        }

        if new_paths.len() == group.len() {
            for (&member, path) in group.iter().zip(new_paths) {
                self.delays[member as usize] = self.delay(member, &path);
                self.paths[member as usize] = path;
            }
        } else {
            for path in &new_paths {
                self.reservations.cancel(path);
            }
            for &member in group {
                self.reservations.book(member, &self.paths[member as usize]);
            }
        }
    }

    fn delay(&self, member: u32, path: &[u32]) -> usize {
        path.len() - 1 - self.problem.remoteness(member, path[0]) as usize
    }
}
