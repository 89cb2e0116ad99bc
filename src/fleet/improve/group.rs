//! Chooses the members to replan together: one that is delayed, and some of those that are in its
//! way.

use super::WorkingPlan;
use crate::fleet::tuning::{LARGEST_GROUP, WALKS};

impl WorkingPlan<'_> {
    /// Returns a group, in the order in which to replan its members. Returns `None` if no member is
    /// delayed.
    #[inline(never)]
    pub(super) fn pick_group(&mut self) -> Option<Vec<u32>> {
        // The size varies because small groups fail less often in a crowd, while large ones can
        // make bigger changes.
        let size = 1 + self.random.below(LARGEST_GROUP);
        let mut group = vec![self.pick_late_member()?];
        for _ in 0..WALKS {
            let member = group[self.random.below(group.len())];
            self.add_obstacles(member, &mut group, size);
        }
        for nth in 1..group.len() {
            group.swap(nth, self.random.below(nth + 1));
        }
        Some(group)
    }

    /// Picks a member at random, with probability in proportion to its delay.
    fn pick_late_member(&mut self) -> Option<u32> {
        let lots: usize = self.delays.iter().sum();
        let mut lot = (lots > 0).then(|| self.random.below(lots))?;
        let mut member = 0;
        while lot >= self.delays[member] {
            lot -= self.delays[member];
            member += 1;
        }
        Some(member as u32)
    }

    /// Simulates a walk that leaves the member's path at a random tick, follows a random shortest
    /// path to its goal, and waits there. Adds the members that the walk meets to `group`, until
    /// the group has `size` members.
    fn add_obstacles(&mut self, member: u32, group: &mut Vec<u32>, size: usize) {
        let path = &self.paths[member as usize];
        let start = self.random.below(path.len());
        let mut cell = path[start];
        let mut nearer = Vec::new();
        for tick in start as u32 + 1..path.len() as u32 {
            nearer.clear();
            nearer.extend(
                self.problem
                    .roadmap
                    .neighbors(cell, self.problem.access(member))
                    .filter(|&head| self.problem.gains(member, cell, head)),
            );
            if !nearer.is_empty() {
                cell = nearer[self.random.below(nearer.len())];
            }
            // A member that was on this cell a tick earlier may be coming the other way.
            for tick in [tick, tick - 1] {
                if group.len() == size {
                    return;
                }
                let met = self.reservations.occupant(cell, tick);
                group.extend(met.filter(|other| !group.contains(other)));
            }
        }
    }
}
