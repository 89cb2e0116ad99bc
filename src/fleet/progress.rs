//! Tells when a search for a plan has led into a jam, which a fresh start would more likely miss than it would solve.

use std::cmp::Ordering;

use super::Problem;
use crate::fleet::tuning::{FIRST_LIMIT, LIMIT_GROWTH_DIVISOR};

pub(super) struct Progress {
    /// The least sum of all members' steps left, since the last fresh start.
    least_total: u64,
    /// The ticks since then in which the leader has stood or turned. Backing out of a corridor is one, however long.
    wasted_ticks: u32,
    limit: u32,
    leaders_steps_left: u32,
    leaders_trend: Ordering,
}

impl Progress {
    pub fn new() -> Self {
        Self {
            least_total: u64::MAX,
            wasted_ticks: 0,
            limit: FIRST_LIMIT,
            leaders_steps_left: 0,
            leaders_trend: Ordering::Equal,
        }
    }

    /// Takes in the next configuration.
    pub fn is_hopeless(&mut self, problem: &Problem<'_>, cells: &[u32], leader: u32) -> bool {
        let steps_left = problem.steps_left(leader, cells[leader as usize]);
        let trend = steps_left.cmp(&self.leaders_steps_left);
        self.wasted_ticks += u32::from(trend.is_eq() || trend != self.leaders_trend);
        self.leaders_steps_left = steps_left;
        self.leaders_trend = trend;

        let total = (0..)
            .zip(cells)
            .map(|(member, &cell)| u64::from(problem.steps_left(member, cell)))
            .sum();
        if total < self.least_total {
            self.least_total = total;
            self.wasted_ticks = 0;
        }
        let is_hopeless = self.wasted_ticks > self.limit;
        if is_hopeless {
            // The limit grows, so that a jam which must be solved gets its time.
            *self = Self {
                limit: self.limit.saturating_add(self.limit / LIMIT_GROWTH_DIVISOR),
                ..Self::new()
            };
        }
        is_hopeless
    }
}
