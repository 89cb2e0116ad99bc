//! Computes *offers*: the candidate values that a cell gets from the three cells on one side of it.
//!
//! ```text
//! lower  straight  higher      the row or column behind
//!          cell
//! ```
//!
//! The names `lower` and `higher` refer to the cells' indices along that row or column, not to
//! their values.
//!
//! A route may arrive from the straight cell, or from either diagonal cell if the straight cell is
//! open. Those *steps* are charged at the mean of their two cells' costs, as under
//! [`MeanCost`](crate::MeanCost). A route may also arrive from a point *between* the straight cell
//! and a diagonal one, where the value is interpolated. That offer uses the cost of the most
//! expensive open cell of the three. So a route cannot slip past an expensive cell, and no offer
//! rises when a value falls.

use fearless_simd::{f64x4, prelude::*};

use crate::rules::RELATIVE_SLACK;
use crate::support::{greater, lesser};

/// An offer is accepted only if it is below the cell's current value times this factor. This is the
/// cost kernel's tolerance for rounding ([`slack`](crate::rules::slack)), without the cap that
/// keeps whole-number costs exact.
pub(super) const WITHIN_SLACK: f64 = 1.0 - RELATIVE_SLACK;

/// The lengths on the ground for offers from one row to the next, or from one column to the next.
#[derive(Clone, Copy)]
pub(super) struct Spacing {
    /// The length of a straight step.
    pub along: f64,
    /// The reciprocal of the distance between the straight cell and a diagonal cell.
    per_across: f64,
    pub diagonal: f64,
    /// The sine of the angle between a diagonal step and a straight one.
    widest_sine: f64,
    /// A length that bounds offers from below. An offer exceeds each value that it is computed from
    /// by at least this length times the offer's cost for each unit of length.
    pub least: f64,
}

impl Spacing {
    pub fn new(along: f64, across: f64, diagonal: f64) -> Self {
        let least = along * (along / diagonal);
        Self { along, per_across: 1.0 / across, diagonal, widest_sine: across / diagonal, least }
    }
}

/// Four cells' values, and half their costs. A wall has infinity for both.
#[derive(Clone, Copy)]
pub(super) struct Cells<S: Simd> {
    pub value: f64x4<S>,
    pub half: f64x4<S>,
}

/// Four cells, each with the three behind it.
#[derive(Clone, Copy)]
pub(super) struct Stencils<S: Simd> {
    pub cell: Cells<S>,
    pub lower: Cells<S>,
    pub straight: Cells<S>,
    pub higher: Cells<S>,
}

impl<S: Simd> Stencils<S> {
    /// The offer for a step of this `length` from one of the three cells. It does not check that
    /// the step is legal.
    #[inline(always)]
    pub fn step_offer(&self, from: Cells<S>, length: f64) -> f64x4<S> {
        from.value + (from.half + self.cell.half) * length
    }

    /// The interpolated offer, or infinity where the best route does not come from between two
    /// cells.
    ///
    /// The gradient's magnitude equals the cost, and `slope` is its component along the row or
    /// column behind. Its component towards the cell follows by Pythagoras' theorem.
    #[inline(always)]
    pub fn between_offer(&self, spacing: &Spacing) -> f64x4<S> {
        let infinity = f64x4::splat(self.cell.value.simd, f64::INFINITY);
        let zero = f64x4::splat(infinity.simd, 0.0);
        let lower_half = self.lower.half.simd_lt(infinity).select(self.lower.half, zero);
        let higher_half = self.higher.half.simd_lt(infinity).select(self.higher.half, zero);
        let cost = self.cell.half + self.straight.half.max(lower_half.max(higher_half));
        let slope =
            (self.straight.value - self.lower.value.min(self.higher.value)) * spacing.per_across;
        let square = cost * cost - slope * slope;
        // These comparisons reject NaN, and also a square that has lost precision by underflow.
        let is_between = zero.simd_lt(slope) & slope.simd_lt(cost * spacing.widest_sine);
        let is_exact = square.simd_gt(f64::MIN_POSITIVE);
        (is_between & is_exact)
            .select(self.straight.value + square.sqrt() * spacing.along, infinity)
    }
}

/// The scalar form of [`Stencils::between_offer`]. `half` is half the cell's cost, and the arrays
/// describe the three cells behind it.
#[inline(always)]
pub(super) fn between_offer(
    half: f64,
    values: [f64; 3],
    halves: [f64; 3],
    spacing: &Spacing,
) -> f64 {
    let unless_wall = |half: f64| if half < f64::INFINITY { half } else { 0.0 };
    let cost = half + greater(halves[1], greater(unless_wall(halves[0]), unless_wall(halves[2])));
    let slope = (values[1] - lesser(values[0], values[2])) * spacing.per_across;
    let square = cost * cost - slope * slope;
    let is_between =
        (0.0 < slope) & (slope < cost * spacing.widest_sine) & (square > f64::MIN_POSITIVE);
    if is_between { values[1] + square.sqrt() * spacing.along } else { f64::INFINITY }
}
