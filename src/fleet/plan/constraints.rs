//! Enumerates the moves that LaCAM forces from one configuration, so that it eventually tries every
//! possible next tick.
//!
//! The first attempt forces nothing. Later attempts force each move of the first member, then each
//! pair of moves of the first two members, and so on. This is LaCAM's tree of constraints in
//! breadth-first order. A depth and a counter identify the next constraint, so the tree is never
//! stored.

use crate::fleet::Problem;
use crate::fleet::tick::Constraint;

#[derive(Clone, Copy, Default)]
pub(super) struct Constraints {
    /// How many members have their moves forced.
    depth: usize,
    /// How many combinations of their moves have been returned. Read as a mixed-radix number, its
    /// digits are the moves of the next combination.
    given: u64,
}

impl Constraints {
    /// Writes the next combination to `forced`. Returns false if none is left.
    pub fn next(
        &mut self,
        problem: &Problem<'_>,
        cells: &[u32],
        order: &[u32],
        forced: &mut Vec<Constraint>,
    ) -> bool {
        while let Some(members) = order.get(..self.depth) {
            forced.clear();
            let mut digits = self.given;
            for &member in members {
                let here = cells[member as usize];
                let neighbors = || problem.roadmap.neighbors(here, problem.access(member));
                // The highest digit stands for a wait.
                let base = neighbors().count() as u64 + 1;
                let cell = neighbors().nth((digits % base) as usize).unwrap_or(here);
                forced.push(Constraint { member, cell });
                digits /= base;
            }
            if digits == 0 {
                self.given += 1;
                return true;
            }
            *self = Self { depth: self.depth + 1, given: 0 };
        }
        false
    }
}
