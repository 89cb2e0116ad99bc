//! Measures one landmark's potential, a *slice* at a time, while the map may be edited.
//!
//! A search from the landmark comes first, and the old potential stays in use meanwhile. Then the
//! search's costs are stored, a few rows at a time. That leaves the potential half old and half
//! new, so its span is set to 0, which takes it out of use until every row is stored.
//!
//! The search reads the map as it is in each slice. Its costs therefore suit every step that no
//! edit has made cheaper since the search began. The cells of the other steps are fitted again at
//! the end.

use std::ops::Range;

use super::{Landmark, Landmarks, MAX_POTENTIAL};
use crate::Error;
use crate::kernels::{CostPlan, CostSearch, Store, Tracing};
use crate::routers::tuning::{LANDMARKS, LEAST_SLICE, SLICES_PER_MAP};
use crate::search::{Graph, Output, Query};

/// The unfinished measurement of the oldest landmark, if there is one.
#[derive(Default)]
pub(super) struct InProgress(pub Option<Box<Measurement>>);

impl Clone for InProgress {
    /// A search cannot be copied. The copy's landmarks are valid without it, and start it again
    /// when it is due.
    fn clone(&self) -> Self {
        Self(None)
    }
}

pub(super) struct Measurement {
    /// The landmark's cell.
    roots: [u32; 1],
    stage: Stage,
    /// The cells that edits have fitted since the search began, each once, in that order.
    pub to_refit: Vec<u32>,
}

enum Stage {
    /// Setting up the search takes a slice of its own, since it touches fresh memory.
    Planned(CostPlan),
    Searching(Box<CostSearch>),
    Storing(Storing),
}

struct Storing {
    costs: Store,
    rows_left: Range<usize>,
    /// The greatest cost so far.
    span: f64,
    /// The distance from `next_cell` to its nearest landmark. A farther cell replaces `next_cell`.
    farthest: f32,
}

fn query(roots: &[u32]) -> Query<'_> {
    Query { output: Output::Distances, ..Query::field(roots, MAX_POTENTIAL) }
}

impl Landmarks {
    /// Starts to measure the oldest potential, as the cost from `next_cell`.
    pub(super) fn start_measuring(&mut self, plan: CostPlan) {
        let roots = [self.next_cell];
        // The search has a limit, but is not likely to be short.
        let stage = Stage::Planned(CostPlan { trial_cells: 0, ..plan });
        self.in_progress.0 = Some(Box::new(Measurement { roots, stage, to_refit: Vec::new() }));
        self.fitted.0.fill(0);
    }

    /// Does one slice of the measurement, and returns whether that has finished it. `soft_wall` is
    /// as for [`Self::new`].
    ///
    /// A router's costs are checked and the search's limit stops overflow, so only a lack of memory
    /// is an error. The measurement is then dropped, and the old potential stays in use.
    pub(super) fn measure_slice(
        &mut self,
        graph: &Graph<'_>,
        soft_wall: f64,
    ) -> Result<bool, Error> {
        let Some(mut measurement) = self.in_progress.0.take() else { return Ok(true) };
        let slice = |cells: usize| (cells / SLICES_PER_MAP).max(LEAST_SLICE);
        let query = query(&measurement.roots);
        measurement.stage = match measurement.stage {
            Stage::Planned(plan) => {
                let mut search = Box::new(CostSearch::new(plan, graph, query));
                search.reserve_all_blocks(graph);
                Stage::Searching(search)
            }
            Stage::Searching(mut search) => {
                if search.advance(graph, query, slice(self.cells_searched))?.is_pending() {
                    Stage::Searching(search)
                } else {
                    let found = search
                        .finish(graph, query, Tracing::Exact)
                        .expect("a field traces no path");
                    self.cells_searched = found.cells_held();
                    self.take_oldest_out_of_use();
                    let costs = found.into_tree().store;
                    Stage::Storing(Storing {
                        costs,
                        rows_left: 0..self.layout.rows,
                        span: 0.0,
                        farthest: 0.0,
                    })
                }
            }
            Stage::Storing(mut storing) => {
                let rows = slice(self.layout.len()).div_ceil(self.layout.cols);
                self.store_rows(graph, &mut storing, rows, soft_wall);
                if storing.rows_left.is_empty() {
                    self.put_oldest_into_use(graph, storing, &measurement.to_refit);
                    return Ok(true);
                }
                Stage::Storing(storing)
            }
        };
        self.in_progress.0 = Some(measurement);
        Ok(false)
    }

    fn take_oldest_out_of_use(&mut self) {
        let nth = self.oldest;
        self.landmarks[nth] = Landmark::default();
        self.extents.update(|_, extent| (extent.low[nth], extent.high[nth]) = (0.0, 0.0));
    }

    /// Stores some rows of the new potential. It also chooses the next landmark's cell: the reached
    /// cell that is farthest from the nearest of the other landmarks.
    fn store_rows(
        &mut self,
        graph: &Graph<'_>,
        storing: &mut Storing,
        rows: usize,
        soft_wall: f64,
    ) {
        let layout = self.layout;
        let nth = self.oldest;
        // The other landmarks that the next renewal will not move.
        let is_staying =
            |other: &usize| *other != (nth + 1) % LANDMARKS && self.landmarks[*other].is_in_use();
        let staying: Vec<usize> = (0..LANDMARKS).filter(is_staying).collect();
        let mut costs = vec![0.0; layout.cols];
        let mut is_open = vec![0; layout.cols];
        let Storing { mut span, mut farthest, .. } = *storing;
        for row in storing.rows_left.by_ref().take(rows) {
            storing.costs.read_row(layout, row, &mut costs);
            graph.reader.open_in_row(layout.row(row).start, &mut is_open);
            let cells = layout.row(row).zip(&mut self.potentials[layout.row(row)]);
            for ((index, potentials), (&cost, &is_open)) in cells.zip(costs.iter().zip(&is_open)) {
                if cost == f64::INFINITY {
                    // The unreached cells lie in other regions, where any one value will do.
                    if is_open != 0 {
                        potentials[nth] = 0.0;
                    }
                    continue;
                }
                potentials[nth] = cost as f32;
                span = if cost > span { cost } else { span };
                if potentials[nth] > farthest
                    && staying.iter().all(|&other| potentials[other] > farthest)
                    && graph.rate_of_staying(index as u32) < soft_wall
                {
                    let others = staying.iter().map(|&other| potentials[other]);
                    farthest = others.fold(potentials[nth], f32::min);
                    self.next_cell = index as u32;
                }
            }
        }
        (storing.span, storing.farthest) = (span, farthest);
    }

    fn put_oldest_into_use(&mut self, graph: &Graph<'_>, storing: Storing, to_refit: &[u32]) {
        storing.costs.recycle();
        let nth = self.oldest;
        self.oldest = (nth + 1) % LANDMARKS;
        // Cells beyond the search's limit were stored as 0. That is valid only if each step into
        // them costs at least the span, which holds if the span is at most half the limit.
        if storing.span > MAX_POTENTIAL / 2.0 {
            return;
        }
        self.landmarks[nth] = Landmark { span: storing.span as f32, fits: 0 };
        if self.landmarks[nth].is_in_use() {
            self.extents.update(|cell, extent| {
                let potential = self.potentials[cell as usize][nth];
                (extent.low[nth], extent.high[nth]) = (potential, potential);
            });
            self.fitted.0.fill(0);
            self.fit_again(graph, to_refit);
        }
    }
}
