//! The least entry cost of a map, kept exact through edits.
//!
//! It scales the open-ground heuristic, which decides the path that a trial finds. A mere lower
//! bound would make that path depend on earlier edits.

use crate::grid::{Grid, Pos};
use crate::support::lesser;

#[derive(Clone, Default)]
pub(super) struct LeastCosts {
    by_row: Vec<f64>,
    overall: f64,
}

impl LeastCosts {
    pub fn of(entry_costs: &Grid<f64>) -> Self {
        let rows = 0..entry_costs.layout().rows;
        let by_row: Vec<f64> = rows.map(|row| least(cells_of(entry_costs, row), 0.0)).collect();
        Self { overall: least(&by_row, 0.0), by_row }
    }

    /// The least entry cost, or `f64::MAX` if the map is all walls.
    #[inline]
    pub fn overall(&self) -> f64 {
        self.overall
    }

    /// Allows for a change to the cell at `pos`, which used to cost `old`.
    pub fn update(&mut self, entry_costs: &Grid<f64>, pos: Pos, old: f64) {
        let in_row = &mut self.by_row[pos.row];
        let old_in_row = *in_row;
        *in_row = updated(old_in_row, old, entry_costs[pos], cells_of(entry_costs, pos.row));
        self.overall = updated(self.overall, old_in_row, self.by_row[pos.row], &self.by_row);
    }
}

fn cells_of(entry_costs: &Grid<f64>, row: usize) -> &[f64] {
    &entry_costs.padded()[entry_costs.layout().row(row)]
}

/// The least of `costs`, after one of them has changed from `old` to `new`.
fn updated(old_least: f64, old: f64, new: f64, costs: &[f64]) -> f64 {
    if old == old_least && new > old { least(costs, old) } else { lesser(old_least, new) }
}

/// The least of `costs`, none of which is below `floor`. The scan ends early if it finds that
/// value.
fn least(costs: &[f64], floor: f64) -> f64 {
    if costs.contains(&floor) { floor } else { costs.iter().copied().fold(f64::MAX, lesser) }
}
