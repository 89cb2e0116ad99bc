//! Chooses the form of the weights for a graph, and joins the scans to it. The methods of
//! [`Solver`] are the code that is compiled once for each form.

use super::CostSettings;
use super::outflow::Outflow;
use super::parents::name_parents;
use super::scan::{Changes, Relaxation};
use super::weights::{EntryCostSource, PlaneCache, UniformSource, WeightSource};
use crate::grid::{BLOCK, Square};
use crate::kernels::rows::lanes::with_lanes;
use crate::rules::CostModel;
use crate::search::{Graph, Parent};
use crate::support::{Aligned, Scratch};

/// The smallest form of weights that can hold a graph's costs.
pub(crate) fn solver_for(graph: &Graph<'_>, settings: CostSettings) -> Box<dyn Solver> {
    let has_unit_sides = (0..4).all(|side| graph.length_on(side) == 1.0);
    let is_grid_fixed = settings.is_grid_fixed;
    match graph.cost_model {
        // Every rate is 1, so a least cost above 1 makes each step an error. Only planes check for
        // that error.
        CostModel::Uniform if graph.least_rate.valid <= 1.0 => Box::new(UniformSource::new(graph)),
        // A backward search pays for the cell that it leaves, and this form charges for the one
        // entered.
        CostModel::EntryCosts if has_unit_sides && !graph.board.backward => {
            Box::new(EntryCostSource::new(graph, is_grid_fixed))
        }
        _ => Box::new(PlaneCache::new(graph, settings.cache_bytes)),
    }
}

/// Scratch buffers for the block that is being settled.
pub(crate) struct Workspace {
    cols: Aligned<Square<f64>>,
    pub outflow: Outflow,
}

impl Default for Workspace {
    fn default() -> Self {
        Self { cols: Aligned([[0.0; BLOCK]; BLOCK]), outflow: Outflow::NONE }
    }
}

impl Scratch for Workspace {
    /// All of it is set before it is read.
    fn wipe(&mut self) {}

    fn heap_bytes(&self) -> usize {
        0
    }
}

/// Each method works on the costs of the block that was loaded last.
pub(crate) trait Solver: WeightSource {
    /// Settles the block after some of its cells have `gained`, and leaves its outflow in the
    /// workspace. Returns how many transposes that took.
    fn settle(
        &self,
        costs: &mut Square<f64>,
        gained: Changes,
        slack: f64,
        workspace: &mut Workspace,
    ) -> usize;

    /// Checks the invariant of [`settle`](Self::settle), for a block that waited under `key`.
    #[cfg(test)]
    fn is_settled(&self, costs: &Square<f64>, key: f64) -> bool;

    fn parents(&self, costs: &Square<f64>, parent_by_heading: [Parent; 8]) -> Square<Parent>;
}

impl<W: WeightSource> Solver for W {
    fn settle(
        &self,
        costs: &mut Square<f64>,
        gained: Changes,
        slack: f64,
        workspace: &mut Workspace,
    ) -> usize {
        with_lanes!(lanes => {
            let weights = self.weights();
            let mut relaxation = Relaxation::new(lanes, weights, gained, slack);
            relaxation.settle(costs, &mut workspace.cols.0);
            workspace.outflow.set(lanes, weights, costs, relaxation.changed);
            relaxation.transposes
        })
    }

    #[cfg(test)]
    fn is_settled(&self, costs: &Square<f64>, key: f64) -> bool {
        // Gains within the slack are not followed up, and a cell may have had a few of them.
        let tolerance = |cost: f64| 3.0 * crate::rules::slack(cost.abs().max(key.abs()));
        super::scan::is_settled(costs, self.weights(), tolerance)
    }

    fn parents(&self, costs: &Square<f64>, parent_by_heading: [Parent; 8]) -> Square<Parent> {
        with_lanes!(lanes => name_parents(lanes, self.weights(), costs, parent_by_heading))
    }
}
