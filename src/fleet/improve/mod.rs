//! A better plan, by large neighbourhood search (Li, Chen, Harabor, Stuckey and Koenig, *Anytime multi-agent path
//! finding via large neighborhood search*, IJCAI 2021).
//!
//! A round takes a [`group`] of members out of the [`reservations`], and puts them back one at a time, each on its
//! quickest way through the [`intervals`] that the rest leave free. It is undone if the group's costs have risen.

mod check;
mod group;
mod intervals;
mod reservations;

use intervals::quickest_path;
use reservations::Reservations;

use super::roster::Lineup;
use super::{Problem, Random, Schedule};
use crate::Error;

/// A plan that is being improved.
struct WorkingPlan<'a> {
    problem: &'a Problem<'a>,
    /// By member, its cells up to its last arrival.
    paths: Vec<Vec<u32>>,
    /// By member, how many ticks later it arrives than it would alone.
    delays: Vec<usize>,
    reservations: Reservations,
    random: Random,
}

/// Each member's cells up to its last arrival.
pub(super) fn improve(
    problem: &Problem<'_>,
    lineup: &Lineup,
    schedule: &Schedule,
    rounds: usize,
) -> Result<Vec<Vec<u32>>, Error> {
    let mut draft = WorkingPlan::checked(problem, lineup, schedule)?;
    for _ in 0..rounds {
        let Some(group) = draft.pick_group() else { break };
        draft.replan(&group);
    }
    Ok(draft.paths)
}

impl WorkingPlan<'_> {
    fn replan(&mut self, group: &[u32]) {
        // The delay that the group may still take, and be no worse than it was.
        let mut allowance = 0;
        for &member in group {
            allowance += self.delays[member as usize];
            self.reservations.cancel(&self.paths[member as usize]);
        }
        let mut new_paths = Vec::new();
        for &member in group {
            let old = &self.paths[member as usize];
            let fewest = self.problem.steps_left(member, old[0]) as usize;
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
        path.len() - 1 - self.problem.steps_left(member, path[0]) as usize
    }
}
