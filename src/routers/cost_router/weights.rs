//! The step costs of the rule [`Symmetrised`](super::symmetrised::Symmetrised), worked out for a
//! whole block from its entry costs. If the rule is asked about each step instead,
//! `CostRouter::new` takes 2.1× as long. Straight steps must have a length of 1.
//!
//! A straight step costs the mean of its two cells' entry costs, and a diagonal costs
//! `mean + (length - 1) × lower`, where `lower` is the lower of the two.

use crate::grid::BLOCK;
use crate::kernels::blocks::costs::solver::{self, Solver};
use crate::kernels::blocks::costs::weights::masks::ZERO_OR_FORBIDDEN;
use crate::kernels::blocks::costs::weights::planes::{
    FORBIDDEN, Plane, PlaneWeights, STRAIGHT_PLANES, planes_per_block, set_border_columns,
};
use crate::kernels::blocks::costs::weights::{
    BlockId, Crossing, EntryCostSource, Neighborhood, WeightSource, Weights,
};
use crate::kernels::blocks::sides::{Slant, heading_towards};
use crate::kernels::blocks::{CostSettings, GaveUp};
use crate::kernels::rows::lanes::{Costs, Lanes, with_lanes};
use crate::moves::{KING, NORTH, SOUTH};
use crate::search::Graph;

pub(super) fn solver_for(graph: &Graph<'_>, settings: CostSettings) -> Box<dyn Solver> {
    if (0..4).any(|side| graph.length_on(side) != 1.0) {
        return solver::solver_for(graph, settings);
    }
    let entry_costs = EntryCostSource::new(graph, settings.is_grid_fixed);
    Box::new(SymmetrisedSource { entry_costs, planes: vec![FORBIDDEN; planes_per_block(graph)] })
}

/// The planes are so quick to make that only the current block's are kept.
struct SymmetrisedSource {
    entry_costs: EntryCostSource,
    planes: Vec<Plane>,
}

impl WeightSource for SymmetrisedSource {
    fn load(&mut self, graph: &Graph<'_>, block: BlockId) -> Result<usize, GaveUp> {
        let work = self.entry_costs.load(graph, block)?;
        write_planes(&self.entry_costs, &mut self.planes);
        Ok(work)
    }

    #[inline(always)]
    fn weights(&self) -> impl Weights {
        let has_diagonals = self.entry_costs.current.masks.has_diagonals;
        PlaneWeights::new(if has_diagonals {
            &self.planes
        } else {
            &self.planes[..STRAIGHT_PLANES]
        })
    }
}

/// Fills the planes of the block that `source` has loaded. If the block has no legal diagonal, the
/// diagonal planes are left stale.
fn write_planes(source: &EntryCostSource, planes: &mut [Plane]) {
    let (straight, diagonal) = planes.split_at_mut(STRAIGHT_PLANES);
    let costs = &*source.current;
    with_lanes!(lanes => for (side, plane) in straight.iter_mut().enumerate() {
        for line in 0..BLOCK {
            let crossing = Crossing { side, line, slant: Slant::Straight };
            let here = lanes.load(costs.left_by(crossing));
            let there = lanes.load(costs.entered_by(crossing));
            lanes.store(lanes.scale(lanes.add(here, there), 0.5), &mut plane.0[line]);
        }
    });
    if costs.masks.has_diagonals {
        write_diagonals(source, diagonal);
    }
}

fn write_diagonals(source: &EntryCostSource, planes: &mut [Plane]) {
    let costs = &*source.current;
    let rows = costs.whole_rows();
    // With unit lengths the extra length is 0, and 0 × ∞ between two walls is NaN. Adding 10⁻³⁰ to
    // the extra length avoids that, and is too little to change a weight.
    let extra_length = source.diagonal_length - 1.0 + 1e-30;
    for side in [NORTH, SOUTH] {
        for slant in [Slant::ToLowerLane, Slant::ToHigherLane] {
            let heading = heading_towards(side, slant);
            let (down, right) = KING[heading];
            let far_rows = &rows[(1 + down) as usize..][..BLOCK];
            let plane = &mut planes[heading - 4].0;
            with_lanes!(lanes => for line in 0..BLOCK {
                let crossing = Crossing { side, line, slant };
                let far_cells = far_rows[line][(1 + right) as usize..].first_chunk();
                let here = lanes.load(costs.left_by(crossing));
                let there = lanes.load(far_cells.expect("a whole row has a cell beyond each end"));
                let mean = lanes.scale(lanes.add(here, there), 0.5);
                let weights = lanes.add(mean, lanes.scale(lanes.min(here, there), extra_length));
                let bans = costs.masks.weights(lanes, &ZERO_OR_FORBIDDEN, crossing);
                lanes.store(lanes.add(weights, bans), &mut plane[line]);
            });
        }
    }
    set_border_columns(planes);
}

impl Neighborhood {
    /// Each of the rows, with the ring's cell at both ends.
    pub fn whole_rows(&self) -> [[f64; BLOCK + 2]; BLOCK + 2] {
        let mut whole = [[0.0; BLOCK + 2]; BLOCK + 2];
        for (nth, row) in whole.iter_mut().enumerate() {
            row[1..=BLOCK].copy_from_slice(&self.rows[nth]);
            (row[0], row[BLOCK + 1]) = match nth {
                0 => (self.diagonals[0], self.diagonals[1]),
                1..=BLOCK => (self.cols[0][nth - 1], self.cols[BLOCK + 1][nth - 1]),
                _ => (self.diagonals[2], self.diagonals[3]),
            };
        }
        whole
    }

    /// The entry costs of the line that a crossing leaves.
    #[inline(always)]
    pub fn left_by(&self, crossing: Crossing) -> &Costs {
        &self.lines(crossing.side)[crossing.line + 1]
    }
}
