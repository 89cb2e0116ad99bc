//! Keeps the invariant through edits.
//!
//! A cheaper cell lowers the true costs across much of the map, which would take a search to follow.
//! So an edit only *fits* the cells whose steps it changed: each gets new potentials, or an extent where
//! no one value suits all its neighbours.
//!
//! Extents weaken the bounds, and each fitted cell widens their margin for rounding.
//! [Renewal](super::renewal) undoes both for one potential. The potentials take turns, so an extent that is
//! not fitted again is gone after as many renewals as there are landmarks. If there are too many of
//! either, the landmarks are *void*: edits cost nothing and there is no bound, until renewals start afresh.

use super::{Extent, Extents, Landmarks, Potentials, ROUNDING};
use crate::grid::Pos;
use crate::moves::{Corners, KING, NORTH, SOUTH};
use crate::routers::tuning::{LANDMARKS, MAX_FITS};
use crate::search::Graph;
use crate::support::event;

/// Neighbours that disagree by no more than this share of a span make no extent, so that rounding alone
/// makes none. It is well within the [`ROUNDING`] that the margin allows for each fit.
const NEGLIGIBLE_WIDTH: f32 = ROUNDING / 4.0;

/// What an edit does to the steps at its cell, from the least that needs repair to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    Nothing,
    /// They cost more, or are gone.
    Raised,
    /// They may cost less.
    Lowered,
    /// The cell was a wall.
    Opened,
}

impl Change {
    /// For entry costs that differ, with infinity for a wall.
    pub fn of_entry_cost(old: f64, new: f64) -> Self {
        match old {
            f64::INFINITY => Self::Opened,
            _ if new < old => Self::Lowered,
            _ => Self::Raised,
        }
    }
}

/// What a cell's neighbours demand of its extent. Where `at_least` is above `at_most`, no point will do.
struct Demands {
    /// The extent's high end must be at least this.
    at_least: Potentials,
    /// The extent's low end must be at most this.
    at_most: Potentials,
}

impl Landmarks {
    /// A dearer cell needs no repair, but may lose an extent by one.
    #[inline]
    pub fn needs_repair(&self, pos: Pos, change: Change) -> bool {
        let has_extent = || self.extents.get(self.layout.index(pos) as u32).is_some();
        !self.is_disabled && (change > Change::Raised || has_extent())
    }

    /// Allows for an edit at `pos` that [needs it](Self::needs_repair), and that `graph` already shows.
    pub fn repair(&mut self, graph: &Graph<'_>, pos: Pos, change: Change) {
        self.fit(graph, pos);
        if change == Change::Opened && graph.board.moves.corners() != Corners::Squeeze {
            // A new floor also opens diagonals between the cells at its sides. Each has an end above or below.
            let ends = [NORTH, SOUTH].map(|side| graph.board.shift(pos, KING[side]));
            ends.into_iter().flatten().for_each(|end| self.fit(graph, end));
        }
        // A bound takes time with the square of the extents, and a search with the area.
        let has_too_many_extents = self.extents.values().len().pow(2) > self.layout.len();
        if has_too_many_extents || self.landmarks[self.oldest].fits > MAX_FITS {
            self.disable();
        }
    }

    pub fn disable(&mut self) {
        event!("landmarks: disabled until they are renewed");
        self.is_disabled = true;
        self.extents = Extents::default();
        self.ledger.note_disabled();
    }

    /// Gives a cell the narrowest extent that suits its neighbours.
    fn fit(&mut self, graph: &Graph<'_>, pos: Pos) {
        let cell = self.layout.index(pos) as u32;
        let Demands { at_least, at_most } = self.demands_on(graph, cell);

        // Each value moves no more than it must. Where the demands conflict, it ends as `at_most`,
        // which is the extent's low end.
        let potentials = &mut self.potentials[cell as usize];
        *potentials =
            std::array::from_fn(|nth| potentials[nth].max(at_least[nth]).min(at_most[nth]));

        // A second fit replaces the rounding errors of the first.
        let is_first_fit = !self.fitted.get(cell as usize);
        self.fitted.set(cell as usize);
        let mut extent = Extent::point(*potentials);
        for (nth, landmark) in self.landmarks.iter_mut().enumerate() {
            if at_least[nth] - at_most[nth] > NEGLIGIBLE_WIDTH * landmark.span {
                extent.high[nth] = at_least[nth];
            }
            landmark.fits += usize::from(is_first_fit);
        }
        self.extents.set(cell, extent);
    }

    /// By the invariant, a cell's extent must come within each step's cost of the extent at its far end.
    fn demands_on(&self, graph: &Graph<'_>, cell: u32) -> Demands {
        // Values stay between 0 and the span, since the margin for rounding is a share of that.
        let mut at_least: Potentials = [0.0; LANDMARKS];
        let mut at_most = self.spans();
        graph.for_each_step(cell, |edge| {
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
