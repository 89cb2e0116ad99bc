//! Methods of the core's [`Graph`], [`Found`] and [`Store`] that only the routers need.

use crate::Error;
use crate::grid::{BLOCK, Layout, Pos};
use crate::kernels::{CostPlan, Found, Store, blocks};
use crate::rules::Precision;
use crate::search::{BorderHeuristic, Graph, Query};

impl Graph<'_> {
    /// Finds a path that does not depend on `heuristic`, to the first of the goals that tie.
    pub fn canonical_search(
        &self,
        query: Query<'_>,
        heuristic: &dyn BorderHeuristic,
    ) -> Result<Found, Error> {
        let query = match query.goals.listed() {
            _ if blocks::fit(&self.board) => {
                Query { block_heuristic: Some(heuristic), ..query.canonical() }
            }
            // On other boards, the search ignores `heuristic`.
            Some([_]) => query,
            _ => query.with_ties(Precision::F64),
        };
        CostPlan::new().run(self, query)
    }

    /// Whether `cells` are all open, and one legal step leads from each to the next.
    pub fn can_walk(&self, cells: &[Pos]) -> bool {
        let layout = self.board.layout;
        cells.iter().all(|&pos| layout.contains(pos) && self.is_open(layout.index(pos) as u32))
            && cells.windows(2).all(|step| self.step_cost(step[0], step[1]).is_some())
    }
}

impl Found {
    /// The number of cells whose distances the search stores. It serves as a measure of the
    /// search's work.
    pub fn cells_held(&self) -> usize {
        self.tree.as_ref().map_or(0, |tree| tree.store.cells_held())
    }
}

impl Store {
    /// Writes the distance of each cell in a row, or infinity if it was not reached.
    pub fn read_row(&self, layout: Layout, row: usize, distances: &mut [f64]) {
        if let Self::CostBlocks { .. } = self {
            for (first, span) in layout.row(row).step_by(BLOCK).zip(distances.chunks_mut(BLOCK)) {
                self.read_span(layout, first, span);
            }
        } else {
            for (col, distance) in distances.iter_mut().enumerate() {
                *distance = self.get(layout, Pos::new(row, col)).unwrap_or(f64::INFINITY);
            }
        }
    }
}
