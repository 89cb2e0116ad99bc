//! Decides when to measure a landmark's potential again.
//!
//! Edits leave the bounds admissible, but weaker. A *renewal* measures the oldest potential again,
//! which takes a search of the whole map. As in the ski rental problem, a renewal is put off until
//! weak bounds have cost the queries as much work as the renewal would take. So a map that has many
//! edits and few queries spends little on renewals.
//!
//! Queries only add to a total of lost work, and only edits act on that total. So no result depends
//! on the order in which threads run.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Change, Landmark, Landmarks};
use crate::prepared::Components;
use crate::routers::tuning::{
    FRESH_WEAKNESS, LANDMARKS, LOSS_PER_WEAKNESS, MOST_BACKOFF, MOST_LOSS, RAISES_PER_RENEWAL,
};
use crate::search::Graph;
use crate::support::event;

/// The counts that decide whether a renewal is worth its cost. The unit of work is one cell of a
/// search.
#[derive(Default)]
pub(super) struct Ledger {
    /// The work that queries have lost to weak bounds since the last renewal.
    lost: AtomicUsize,
    /// How many potentials were measured before the map last changed.
    stale_potentials: usize,
    edits_since_renewal: usize,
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
        self.lost = AtomicUsize::new(0);
        self.edits_since_renewal = 0;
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
            // The total saturates, so that the order of the queries cannot change it.
            let mut lost = self.ledger.lost.load(Relaxed);
            while let Err(now) = self.ledger.lost.compare_exchange_weak(
                lost,
                lost.saturating_add(work),
                Relaxed,
                Relaxed,
            ) {
                lost = now;
            }
        }
    }

    /// Records one edit or batch, given the greatest change that it made. Returns whether a renewal
    /// is due.
    pub fn note_edit(&mut self, change: Change) -> bool {
        let ledger = &mut self.ledger;
        ledger.edits_since_renewal = ledger.edits_since_renewal.saturating_add(1);
        if change != Change::Nothing {
            ledger.stale_potentials = LANDMARKS;
        }
        let backoff = if self.is_disabled { 1 << ledger.backoff_exponent } else { 1 };
        let is_paid_for = *ledger.lost.get_mut() / backoff >= self.layout.len();
        is_paid_for && (change > Change::Raised || ledger.edits_since_renewal >= RAISES_PER_RENEWAL)
    }

    /// Moves the oldest landmark to where it is most needed, and measures its potential. Every
    /// extent shrinks to a point in that potential. `soft_wall` is as for [`Self::new`].
    pub fn renew(&mut self, graph: &Graph<'_>, components: &Components, soft_wall: f64) {
        let Some(largest) = components.largest() else { return };
        if !components.connects(largest.cell, self.layout.pos(self.next_cell as usize)) {
            self.next_cell = self.layout.index(largest.cell) as u32;
        }
        if std::mem::take(&mut self.is_disabled) {
            // A potential that is 0 everywhere is valid on any map.
            self.potentials.fill([0.0; LANDMARKS]);
            self.landmarks = [Landmark::default(); LANDMARKS];
        }
        let nth = self.oldest;
        event!("landmarks: renewing number {nth}");
        let measured = self
            .layout
            .check_memory_per_cell(2)
            .and_then(|()| self.measure_oldest(graph, graph.open_cells(), soft_wall));
        if measured.is_err() {
            // There is no memory for the search. The old potential is still valid, and the edit
            // must not fail.
            return;
        }
        self.extents.update(|cell, extent| {
            let potential = self.potentials[cell as usize][nth];
            extent.low[nth] = potential;
            extent.high[nth] = potential;
        });
        self.fitted.0.fill(0);

        self.ledger.note_renewal();
    }
}
