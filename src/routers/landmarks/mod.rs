//! A heuristic from landmarks (Goldberg and Harrelson, *Computing the shortest path: A\* search meets
//! graph theory*, SODA 2005), which stays admissible through edits.
//!
//! # Potentials
//! A *potential* gives each cell a value that no step changes by more than the step costs. Summed along
//! a path, that makes the difference between two cells' values a lower bound on the cost between them.
//! The cost from a landmark is a potential if the graph is symmetric: each step must cost what the step
//! back does. There is one potential for each landmark, and a bound takes the best of them.
//!
//! # Extents
//! An edit that raises a cost leaves every potential valid. One that lowers a cost can leave its cell
//! with no value that suits all its neighbours. That cell gets an [`Extent`]: an interval in each
//! potential. Every other cell's extent is a point. The *gap* between two extents is the most by which
//! their intervals lie apart in any one potential.
//!
//! Invariant: but for rounding, no step costs less than the gap between its cells' extents.
//!
//! # Example
//! A corridor has a landmark at `a`, and each step costs 4. Then an edit makes the steps at `c` cost 1.
//!
//! ```text
//!              a --4-- b --4-- c --4-- d --4-- e
//! potential    0       4       8       12      16
//!
//!              a --4-- b --1-- c --1-- d --4-- e
//! extent       0       4    [5, 11]    12      16
//! ```
//!
//! `b` wants `c` to be at most 5, and `d` wants it to be at least 11. So `c` takes that whole interval,
//! and a path crosses its width of 6 for nothing. The bound from `a` to `e` falls from 16 to 16 − 6 = 10,
//! which is the new cost.
//!
//! | Module | Holds |
//! |---|---|
//! | [`extent`] | Extents, and the gap between two |
//! | [`bound`] | The bounds for one goal, why they are admissible, and their margin for rounding |
//! | [`repair`] | What an edit does |
//! | [`renewal`] | When a potential is measured afresh, which removes extents |

mod bound;
mod extent;
mod renewal;
mod repair;
#[cfg(test)]
pub(super) mod tests;

pub(crate) use bound::{LandmarkBound, WithBorderBound};
use extent::{Extent, Extents};
use renewal::Ledger;
pub(crate) use repair::Change;

use crate::Error;
use crate::grid::{Layout, Pos};
use crate::kernels::CostPlan;
use crate::routers::tuning::LANDMARKS;
use crate::search::{Graph, Output, Query};
use crate::support::{Bits, huge};

/// The search from a landmark stops at this cost, so that an `f32` can hold potentials and their sums.
const MAX_POTENTIAL: f64 = 1e30;

/// What rounding to `f32` can hide at one cell, as a share of a potential's span. One operation is off by
/// at most 2⁻²⁴ of its result, so this covers the few that are made with room to spare.
const ROUNDING: f32 = 1.0 / (1 << 20) as f32;

/// One cell's value in each potential, by landmark.
type Potentials = [f32; LANDMARKS];

#[derive(Clone)]
pub(crate) struct Landmarks {
    layout: Layout,
    /// How a potential is measured.
    plan: CostPlan,
    landmarks: [Landmark; LANDMARKS],
    /// By cell index. A wall's potentials mean nothing. Those of a cell in `extents` lie in its extent.
    potentials: Vec<Potentials>,
    extents: Extents,
    /// The landmark whose potential was measured longest ago. It is the next to be renewed.
    oldest: usize,
    /// The index of the cell that it will then move to.
    next_cell: u32,
    /// The cells that have been fitted since the last renewal.
    fitted: Bits,
    /// Whether edits have done more than is worth repairing. The potentials then mean nothing.
    is_disabled: bool,
    ledger: Ledger,
}

/// The state of one landmark's potential.
#[derive(Clone, Copy, Default)]
struct Landmark {
    /// The potential's greatest value. Its least is 0.
    span: f32,
    /// An upper bound on the cells that have been fitted to their neighbours since the potential was measured.
    fits: usize,
}

impl Landmarks {
    /// Each landmark after the `first` is the cell in its region that is farthest from those before it. A
    /// cell whose entry cost is `soft_wall` or more is far from all others, and so is passed over. With
    /// no floor to be the first, the landmarks start void.
    pub fn new(
        graph: &Graph<'_>,
        plan: CostPlan,
        first: Option<Pos>,
        soft_wall: f64,
    ) -> Result<Self, Error> {
        let layout = graph.board.layout;
        let mut potentials = huge::try_with_capacity(layout.len()).ok_or(layout.too_large())?;
        // Finding the open cells takes a byte for each.
        layout.check_memory_per_cell(2)?;
        potentials.resize(layout.len(), [0.0; LANDMARKS]);
        let mut this = Self {
            layout,
            plan,
            landmarks: [Landmark::default(); LANDMARKS],
            potentials,
            extents: Extents::default(),
            oldest: 0,
            next_cell: layout.index(first.unwrap_or_default()) as u32,
            fitted: Bits(vec![0; layout.len().div_ceil(64)]),
            is_disabled: false,
            ledger: Ledger::default(),
        };
        if first.is_none() {
            this.disable();
            return Ok(this);
        }
        let open_cells = graph.open_cells();
        for _ in 0..LANDMARKS {
            this.measure_oldest(graph, open_cells.clone(), soft_wall)?;
        }
        Ok(this)
    }

    /// Sets the oldest potential to the cost from `next_cell`.
    ///
    /// It also finds the place for the landmark after that: the reached cell that is farthest from the
    /// nearest of all the others.
    fn measure_oldest(
        &mut self,
        graph: &Graph<'_>,
        open_cells: Bits,
        soft_wall: f64,
    ) -> Result<(), Error> {
        let roots = [self.next_cell];
        let found = self
            .plan
            .run(graph, Query { output: Output::Distances, ..Query::field(&roots, MAX_POTENTIAL) });
        // A router's costs are checked and the limit stops overflow, so only a lack of memory is an error.
        let tree = found?.into_tree();
        let nth = self.oldest;
        self.oldest = (nth + 1) % LANDMARKS;

        let mut unreached = open_cells;
        let mut span = 0.0;
        // The landmarks that will stay. A flat potential has none.
        let is_staying = |other: &usize| *other != self.oldest && self.landmarks[*other].span > 0.0;
        let staying: Vec<usize> = (0..LANDMARKS).filter(is_staying).collect();
        // The cost from its nearest landmark.
        let mut farthest = 0.0;
        tree.store.for_each_distance(
            self.layout,
            #[inline(always)]
            |index, cost| {
                unreached.clear(index);
                let potentials = &mut self.potentials[index];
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
            },
        );
        tree.store.recycle();

        // The other cells lie in other regions, or beyond the limit. Capping a potential leaves it a
        // potential, so they all take the greatest value.
        let span = span as f32;
        unreached.for_each_one(|index| self.potentials[index][nth] = span);
        self.landmarks[nth] = Landmark { span, fits: 0 };
        Ok(())
    }

    /// It moves on with each renewal.
    #[cfg(test)]
    pub fn oldest(&self) -> usize {
        self.oldest
    }

    fn spans(&self) -> Potentials {
        self.landmarks.map(|landmark| landmark.span)
    }
}
