//! Whom to replan together: a member that is late, and some of those that are in its way.

use super::WorkingPlan;
use crate::fleet::tuning::{LARGEST_GROUP, WALKS};

impl WorkingPlan<'_> {
    /// In the order in which they are to be replanned. `None` if nobody is late.
    #[inline(never)]
    pub(super) fn pick_group(&mut self) -> Option<Vec<u32>> {
        // Small groups fail less often in a crowd, and large ones can undo more.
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

    /// Each tick of delay is one lot in the draw.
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

    /// Leaves a member's path at a random tick, and walks by a random shortest way to its goal, where it waits. Adds
    /// those whom it meets, until the group has `size` members.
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
                    .neighbors(cell)
                    .filter(|&head| self.problem.gains(member, cell, head)),
            );
            if !nearer.is_empty() {
                cell = nearer[self.random.below(nearer.len())];
            }
            // One that was there a tick before may be coming the other way.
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
