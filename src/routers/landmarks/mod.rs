//! A heuristic from landmarks (Goldberg and Harrelson, *Computing the shortest path: A\* search
//! meets graph theory*, SODA 2005), which stays admissible through edits.
//!
//! # Potentials
//! A *potential* gives each cell a value, such that the values at the ends of a step differ by no
//! more than the step costs. The difference between any two cells' values is then a lower bound on
//! the cost of a path between them. The cost from a landmark is a potential if the graph is
//! symmetric, which means that each step costs the same as its reverse. There is one potential for
//! each landmark, and the heuristic takes the greatest of their bounds.
//!
//! # Extents
//! An edit that raises a cost leaves every potential valid. An edit that lowers a cost can leave
//! its cell with no value that is close enough to all its neighbours' values. That cell gets an
//! [`Extent`]: an interval of values in each potential. Every other cell's extent is a single
//! point. The *gap* between two extents is the greatest distance between their intervals in any one
//! potential.
//!
//! Invariant: apart from rounding, no step costs less than the gap between its cells' extents.
//!
//! # Example
//! A corridor has a landmark at `a`, and each step costs 4. Then an edit makes the steps at `c`
//! cost 1.
//!
//! ```text
//!              a --4-- b --4-- c --4-- d --4-- e
//! potential    0       4       8       12      16
//!
//!              a --4-- b --1-- c --1-- d --4-- e
//! extent       0       4    [5, 11]    12      16
//! ```
//!
//! The step from `b` needs `c`'s value to be at most 5, and the step from `d` needs it to be at
//! least 11. So `c` takes that whole interval, and the bound lets a path cross its width of 6 at no
//! cost. The bound from `a` to `e` falls from 16 to 16 − 6 = 10, which is the new cost.
//!
//! # Renewal
//! Extents weaken the bounds. Once queries have lost enough work to that, edits *renew* one
//! landmark: they measure its potential again, by a search of the whole map. Each edit does a small
//! slice of that search. If edits do more damage than is worth repairing, the landmarks are
//! *disabled*, and give no bound until the next renewal.
//!
//! | Module | Holds |
//! |---|---|
//! | [`extent`] | Extents, and the gap between two |
//! | [`bound`] | The bounds for a group of goals, why they are admissible, and their margin for rounding |
//! | [`repair`] | How an edit restores the invariant, and when it disables the landmarks |
//! | [`renewal`] | When a landmark is renewed |
//! | [`measuring`] | How a potential is measured, in slices |
//!
//! This folder imports the core, [`prepared`](crate::prepared) and the routers'
//! [`tuning`](super::tuning).

mod bound;
mod extent;
mod measuring;
mod renewal;
mod repair;
#[cfg(test)]
pub(super) mod tests;

pub(crate) use bound::{LandmarkBound, WithBorderBound};
use extent::{Extent, Extents};
use measuring::InProgress;
use renewal::Ledger;
pub(crate) use repair::Change;

use crate::Error;
use crate::grid::{Layout, Pos};
use crate::kernels::CostPlan;
use crate::routers::tuning::LANDMARKS;
use crate::search::Graph;
use crate::support::{Bits, huge};

/// The search from a landmark stops at this cost, so that an `f32` can hold potentials and their
/// sums.
const MAX_POTENTIAL: f64 = 1e30;

/// The most error that rounding to `f32` can add at one cell, as a fraction of a potential's
/// [span](Landmark::span). One operation is off by at most 2⁻²⁴ of its result, so this amply covers
/// the few operations on each cell.
const ROUNDING: f32 = 1.0 / (1 << 20) as f32;

/// One cell's value in each potential, indexed by landmark.
type Potentials = [f32; LANDMARKS];

#[derive(Clone)]
pub(crate) struct Landmarks {
    layout: Layout,
    /// The plan for the search that measures a potential.
    plan: CostPlan,
    landmarks: [Landmark; LANDMARKS],
    /// Indexed by `layout`. A wall's potentials mean nothing, and nor does a potential that is out
    /// of use. If a cell has an extent, each of its potentials that is in use lies within that
    /// extent.
    potentials: Vec<Potentials>,
    extents: Extents,
    /// The landmark whose potential was measured longest ago. It is the next to be renewed.
    oldest: usize,
    /// The index of the cell that the oldest landmark will move to when it is renewed.
    next_cell: u32,
    /// The cells that [`repair`] has fitted to their neighbours since a renewal last began or
    /// ended.
    fitted: Bits,
    in_progress: InProgress,
    /// How many cells the last search from a landmark covered.
    cells_searched: usize,
    ledger: Ledger,
}

/// The state of one landmark's potential.
#[derive(Clone, Copy, Default)]
struct Landmark {
    /// The potential's greatest value. Its least is 0. A span of 0 takes the potential out of use:
    /// bounds ignore it, and every extent is [0, 0] in it.
    span: f32,
    /// An upper bound on the number of cells that have been fitted since the potential was
    /// measured.
    fits: usize,
}

impl Landmark {
    #[inline]
    fn is_in_use(self) -> bool {
        self.span > 0.0
    }
}

impl Landmarks {
    /// Places and measures all the landmarks. Each landmark after the `first` is the cell in the
    /// same region that is farthest from the earlier landmarks. A cell whose entry cost is
    /// `soft_wall` or more is never chosen that way, because its own cost makes it far from every
    /// other cell. If `first` is `None`, the landmarks start disabled.
    pub fn new(
        graph: &Graph<'_>,
        plan: CostPlan,
        first: Option<Pos>,
        soft_wall: f64,
    ) -> Result<Self, Error> {
        let layout = graph.board.layout;
        let mut potentials = huge::try_with_capacity(layout.len()).ok_or(layout.too_large())?;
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
            in_progress: InProgress::default(),
            cells_searched: layout.len(),
            ledger: Ledger::default(),
        };
        if first.is_none() {
            this.disable();
            return Ok(this);
        }
        for _ in 0..LANDMARKS {
            this.start_measuring(plan);
            while !this.measure_slice(graph, soft_wall)? {}
        }
        Ok(this)
    }

    /// Whether no potential is in use.
    #[inline]
    fn is_disabled(&self) -> bool {
        !self.landmarks.iter().any(|landmark| landmark.is_in_use())
    }

    /// The next landmark to be renewed. Tests watch it to detect a renewal.
    #[cfg(test)]
    pub fn oldest(&self) -> usize {
        self.oldest
    }

    fn spans(&self) -> Potentials {
        self.landmarks.map(|landmark| landmark.span)
    }
}
