//! Restores the [invariant](super) after an edit.
//!
//! Making one cell cheaper can lower the true costs across much of the map, and updating them all
//! would take a search. So an edit only *fits* the cells whose steps it changed. Each such cell
//! gets new values in the potentials, or an extent (an interval of values) where no single value
//! suits all its neighbours.
//!
//! Extents weaken the bounds, and each fitted cell widens the bounds' margin for rounding. A
//! [renewal](super::renewal) undoes both for one potential. The potentials are renewed in turn, so
//! an extent that is not fitted again is gone after as many renewals as there are landmarks.
//!
//! If there are too many extents or fitted cells, the landmarks are *disabled*. Edits then need no
//! repair and queries get no bound, until renewals start to measure the potentials again.

use super::{Extent, Extents, Landmark, Landmarks, Potentials, ROUNDING};
use crate::grid::Pos;
use crate::moves::{Corners, KING, NORTH, SOUTH};
use crate::routers::tuning::{LANDMARKS, MAX_FITS};
use crate::search::Graph;
use crate::support::{QuickMap, event};

/// A cell gets no extent if its neighbours' demands conflict by at most this fraction of a
/// potential's span, so rounding alone never makes an extent. This is well within the [`ROUNDING`]
/// that the margin allows for each fit.
const NEGLIGIBLE_WIDTH: f32 = ROUNDING / 4.0;

/// What an edit does to the steps at its cell. The variants are ordered by how much repair they
/// need.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    Nothing,
    /// The steps cost more, or are gone.
    Raised,
    /// The steps may cost less.
    Lowered,
    /// The cell was a wall.
    Opened,
}

impl Change {
    /// Classifies a change from one entry cost to a different one. A wall's entry cost is infinity.
    pub fn of_entry_cost(old: f64, new: f64) -> Self {
        match old {
            f64::INFINITY => Self::Opened,
            _ if new < old => Self::Lowered,
            _ => Self::Raised,
        }
    }
}

/// What a cell's neighbours demand of its extent. Where `at_least` is above `at_most`, no single
/// value meets both demands.
struct Demands {
    /// The extent's high end must be at least this.
    at_least: Potentials,
    /// The extent's low end must be at most this.
    at_most: Potentials,
}

impl Landmarks {
    /// Whether to call [`repair`](Self::repair) for an edit. Raising a cell's cost keeps the
    /// invariant, but is worth a repair if the cell has an extent, which the repair may remove.
    #[inline]
    pub fn needs_repair(&self, pos: Pos, change: Change) -> bool {
        let has_extent = || self.extents.get(self.layout.index(pos) as u32).is_some();
        (change > Change::Raised || has_extent()) && (self.is_renewing() || !self.is_disabled())
    }

    /// Repairs the potentials after an edit at `pos` that [needs it](Self::needs_repair). `graph`
    /// must already show the edit.
    pub fn repair(&mut self, graph: &Graph<'_>, pos: Pos, change: Change) {
        self.fit_after_edit(graph, pos);
        if change == Change::Opened && graph.board.moves.corners() != Corners::Squeeze {
            // Opening a cell also allows diagonal steps between the cells at its sides. Each such
            // step has one end directly above or below the cell.
            let ends = [NORTH, SOUTH].map(|side| graph.board.shift(pos, KING[side]));
            ends.into_iter().flatten().for_each(|end| self.fit_after_edit(graph, end));
        }
        self.disable_if_worn_out();
    }

    fn fit_after_edit(&mut self, graph: &Graph<'_>, pos: Pos) {
        let cell = self.layout.index(pos) as u32;
        if let Some(measurement) = &mut self.in_progress.0
            && !self.fitted.get(cell as usize)
        {
            measurement.to_refit.push(cell);
        }
        self.fit(graph, cell, &|_| false);
    }

    /// Fits `cells` in order, after a new potential has come into use. A cell ignores the
    /// neighbours whose turn is still to come, since their new values may mean nothing.
    pub(super) fn fit_again(&mut self, graph: &Graph<'_>, cells: &[u32]) {
        let mut waiting: QuickMap<u32, u32> = cells.iter().map(|&cell| (cell, 0)).collect();
        for &cell in cells {
            waiting.remove(&cell);
            self.fit(graph, cell, &|neighbor| waiting.contains_key(&neighbor));
            if self.disable_if_worn_out() {
                return;
            }
        }
    }

    /// The most cells that have been fitted since any potential in use was measured.
    #[inline]
    pub(super) fn most_fits(&self) -> usize {
        self.landmarks.iter().map(|landmark| landmark.fits).fold(0, usize::max)
    }

    /// Returns whether it has disabled the landmarks.
    fn disable_if_worn_out(&mut self) -> bool {
        // The time to make a bound grows with the square of the number of extents, while a search's
        // time grows with the map's area.
        let has_too_many_extents = self.extents.values().len().pow(2) > self.layout.len();
        let to_fit_again =
            self.in_progress.0.as_ref().map_or(0, |measurement| measurement.to_refit.len());
        let is_worn_out = has_too_many_extents || self.most_fits().max(to_fit_again) > MAX_FITS;
        if is_worn_out {
            self.disable();
        }
        is_worn_out
    }

    pub fn disable(&mut self) {
        event!("landmarks: disabled until they are renewed");
        self.landmarks = [Landmark::default(); LANDMARKS];
        self.in_progress.0 = None;
        self.extents = Extents::default();
        self.ledger.note_disabled();
    }

    /// Gives a cell the narrowest extent that suits its neighbours, apart from those that it
    /// ignores.
    fn fit(&mut self, graph: &Graph<'_>, cell: u32, ignores: &dyn Fn(u32) -> bool) {
        let Demands { at_least, at_most } = self.demands_on(graph, cell, ignores);

        // Each value moves no more than it must. Where the demands conflict, the value becomes
        // `at_most`, which is the extent's low end.
        let potentials = &mut self.potentials[cell as usize];
        *potentials =
            std::array::from_fn(|nth| potentials[nth].max(at_least[nth]).min(at_most[nth]));

        // Only a cell's first fit counts towards the margin for rounding, since a second fit
        // replaces the errors of the first.
        let is_first_fit = !self.fitted.get(cell as usize);
        self.fitted.set(cell as usize);
        let mut extent = Extent::point(*potentials);
        for (nth, landmark) in self.landmarks.iter_mut().enumerate() {
            if !landmark.is_in_use() {
                (extent.low[nth], extent.high[nth]) = (0.0, 0.0);
                continue;
            }
            if at_least[nth] - at_most[nth] > NEGLIGIBLE_WIDTH * landmark.span {
                extent.high[nth] = at_least[nth];
            }
            landmark.fits += usize::from(is_first_fit);
        }
        self.extents.set(cell, extent);
    }

    /// By the invariant, the gap between a cell's extent and each neighbour's must be at most the
    /// cost of the step between them.
    fn demands_on(&self, graph: &Graph<'_>, cell: u32, ignores: &dyn Fn(u32) -> bool) -> Demands {
        // Values must stay between 0 and the span, since the margin for rounding is a fraction of
        // the span.
        let mut at_least: Potentials = [0.0; LANDMARKS];
        let mut at_most = self.spans();
        graph.for_each_step(cell, |edge| {
            if ignores(edge.head) {
                return;
            }
            let point = Extent::point(self.potentials[edge.head as usize]);
            let neighbor = self.extents.get(edge.head).unwrap_or(&point);
            for nth in 0..LANDMARKS {
                at_least[nth] = at_least[nth].max(neighbor.low[nth] - edge.cost as f32);
                at_most[nth] = at_most[nth].min(neighbor.high[nth] + edge.cost as f32);
            }
        });
        Demands { at_least, at_most }
    }
}
