//! Detects when LaCAM has run into a jam, and should restart. A fresh start usually avoids a jam
//! sooner than further search would solve it.
//!
//! The *leader* is the member with the highest priority.

use std::cmp::Ordering;

use crate::fleet::Problem;
use crate::fleet::tuning::{FIRST_LIMIT, LIMIT_GROWTH_DIVISOR};

pub(super) struct Progress {
    /// The least sum of all members' remaining steps since the last restart.
    least_total: u64,
    /// The node with the least such sum in the whole search, and that sum.
    pub best_node: u32,
    best_total: u64,
    pub restarts: u32,
    /// The ticks since `least_total` last fell in which the leader has stalled or changed between
    /// advancing and retreating. A retreat along a corridor counts once, however long it is.
    wasted_ticks: u32,
    /// The search restarts when `wasted_ticks` exceeds this.
    limit: u32,
    leaders_steps_left: u32,
    leaders_trend: Ordering,
}

impl Progress {
    pub fn new() -> Self {
        Self {
            least_total: u64::MAX,
            best_node: 0,
            best_total: u64::MAX,
            restarts: 0,
            wasted_ticks: 0,
            limit: FIRST_LIMIT,
            leaders_steps_left: 0,
            leaders_trend: Ordering::Equal,
        }
    }

    /// Records the next configuration, and returns whether the search should restart.
    pub fn is_hopeless(
        &mut self,
        problem: &Problem<'_>,
        node: u32,
        cells: &[u32],
        leader: u32,
    ) -> bool {
        let steps_left = problem.remoteness(leader, cells[leader as usize]);
        let trend = steps_left.cmp(&self.leaders_steps_left);
        self.wasted_ticks += u32::from(trend.is_eq() || trend != self.leaders_trend);
        self.leaders_steps_left = steps_left;
        self.leaders_trend = trend;

        let total = (0..)
            .zip(cells)
            .map(|(member, &cell)| u64::from(problem.remoteness(member, cell)))
            .sum();
        if total < self.least_total {
            self.least_total = total;

            self.wasted_ticks = 0;
        }
        if total <= self.best_total {
            (self.best_node, self.best_total) = (node, total);
        }
        let is_hopeless = self.wasted_ticks > self.limit;
        if is_hopeless {
            // The limit grows, so that an unavoidable jam eventually gets enough time to be solved.
            *self = Self {
                limit: self.limit.saturating_add(self.limit / LIMIT_GROWTH_DIVISOR),
                best_node: self.best_node,
                best_total: self.best_total,
                restarts: self.restarts.saturating_add(1),
                ..Self::new()
            };
        }
        is_hopeless
    }
}
