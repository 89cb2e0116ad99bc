//! Decides when to measure a landmark's potential again.
//!
//! Edits leave the bounds admissible, but weaker. A *renewal* measures the oldest potential again,
//! which takes a search of the whole map. As in the ski rental problem, a renewal is put off until
//! weak bounds have cost the queries as much work as the renewal would take. So a map that has many
//! edits and few queries spends little on renewals.
//!
//! Queries only add to a total of lost work, so they need only a shared reference. Edits act on
//! that total: one starts a renewal, and each of those that follow does a [slice](super::measuring)
//! of it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Change, Landmarks};
use crate::kernels::CostPlan;
use crate::kernels::blocks::CostSettings;
use crate::prepared::Components;
use crate::routers::tuning::{
    FRESH_WEAKNESS, LANDMARKS, LOSS_PER_WEAKNESS, MOST_BACKOFF, MOST_LOSS,
};
use crate::search::Graph;
use crate::support::event;

/// The counts that decide whether a renewal is worth its cost. The unit of work is one cell of a
/// search.
#[derive(Default)]
pub(super) struct Ledger {
    /// The work that queries have lost to weak bounds since the last renewal began.
    lost: AtomicUsize,
    /// How many potentials were measured before the map last changed.
    stale_potentials: usize,
    /// How many potentials have not been measured since the landmarks were last disabled.
    unmeasured_potentials: usize,
    /// How many times in a row the landmarks were disabled again before all of them had been
    /// measured.
    backoff_exponent: u32,
}

impl Ledger {
    pub fn note_disabled(&mut self) {
        self.backoff_exponent =
            if self.unmeasured_potentials > 0 { self.backoff_exponent + 1 } else { 0 };
        self.backoff_exponent = self.backoff_exponent.min(MOST_BACKOFF.ilog2());
        self.unmeasured_potentials = LANDMARKS;
        self.stale_potentials = LANDMARKS;
    }

    fn note_renewal(&mut self) {
        self.stale_potentials = self.stale_potentials.saturating_sub(1);
        self.unmeasured_potentials = self.unmeasured_potentials.saturating_sub(1);
    }
}

impl Clone for Ledger {
    fn clone(&self) -> Self {
        Self { lost: self.lost.load(Relaxed).into(), ..*self }
    }
}

impl Landmarks {
    /// Estimates the work that a query lost to a weak bound, and adds it to the total. The query
    /// took `work` to find a path that costs `cost`, and `bound` was the bound at its start.
    pub fn note_query(&self, work: usize, bound: f64, cost: f64) {
        if cost > 0.0 {
            let weakness = 1.0 - bound / cost;
            let share = (LOSS_PER_WEAKNESS * (weakness - FRESH_WEAKNESS)).clamp(0.0, MOST_LOSS);
            self.note_loss((work as f64 * share) as usize);
        }
    }

    pub(super) fn note_loss(&self, work: usize) {
        if self.ledger.stale_potentials > 0 && work > 0 {
            self.ledger.lost.fetch_add(work, Relaxed);
        }
    }

    /// Records one edit or batch, given the greatest change that it made. Returns whether to call
    /// [`renew`](Self::renew).
    pub fn note_edit(&mut self, change: Change) -> bool {
        if change != Change::Nothing {
            self.ledger.stale_potentials = LANDMARKS;
        }
        let backoff = if self.is_disabled() { 1 << self.ledger.backoff_exponent } else { 1 };
        self.is_renewing() || *self.ledger.lost.get_mut() / backoff >= self.layout.len()
    }

    pub fn is_renewing(&self) -> bool {
        self.in_progress.0.is_some()
    }

    /// Does one slice of a renewal, which moves the oldest landmark to where it is most needed and
    /// measures its potential. `soft_wall` is as for [`Self::new`].
    pub fn renew(&mut self, graph: &Graph<'_>, components: &Components, soft_wall: f64) {
        if !self.is_renewing() {
            let Some(largest) = components.largest() else { return };
            if !components.connects(largest.cell, self.layout.pos(self.next_cell as usize)) {
                self.next_cell = self.layout.index(largest.cell) as u32;
            }
            event!("landmarks: renewing number {}", self.oldest);
            self.ledger.lost = AtomicUsize::new(0);
            let blocks =
                self.plan.blocks.map(|blocks| CostSettings { is_grid_fixed: false, ..blocks });
            // Finding the largest region has used this edit's share of time, so the first slice
            // waits for the next edit.
            return self.start_measuring(CostPlan { blocks, ..self.plan });
        }
        // The edit must not fail for lack of memory, since the old potential is still valid.
        if self.measure_slice(graph, soft_wall) == Ok(true) {
            self.ledger.note_renewal();
        }
    }
}
