//! What the three cells on one side of a cell offer it.
//!
//! ```text
//! lower  straight  higher      the line behind
//!          cell
//! ```
//!
//! A way may come straight, or by either diagonal if the straight cell is open. Those *steps* cost the mean of
//! their two cells, as under [`MeanCost`](crate::MeanCost). It may also come from *between* the straight cell and
//! a diagonal one, where the value is interpolated. That is charged for the dearest of the three open cells, so
//! a dear cell is never slipped past, and no offer rises when a value falls.

use fearless_simd::{f64x4, prelude::*};

use crate::support::{greater, lesser};

/// A value must fall to this share of itself to count as changed. It is the [slack](crate::rules::slack) of
/// blocks of costs, without the cap that keeps whole costs exact.
pub(super) const WITHIN_SLACK: f64 = 1.0 - 1e-13;

/// The lengths on the ground, for offers from one line to the next.
#[derive(Clone, Copy)]
pub(super) struct Spacing {
    /// From line to line.
    pub along: f64,
    /// One over the length from lane to lane.
    per_across: f64,
    pub diagonal: f64,
    /// The sine of a diagonal's angle from the straight way.
    widest_sine: f64,
    /// No offer is nearer to any of its three values than this length at its cost.
    pub least: f64,
}

impl Spacing {
    pub fn new(along: f64, across: f64, diagonal: f64) -> Self {
        let least = along * (along / diagonal);
        Self { along, per_across: 1.0 / across, diagonal, widest_sine: across / diagonal, least }
    }
}

/// Cells' values, and half their costs. A wall has infinity for both.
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
    /// The offer of a step of this `length` from one of the three, whether or not that is legal.
    #[inline(always)]
    pub fn step_offer(&self, from: Cells<S>, length: f64) -> f64x4<S> {
        from.value + (from.half + self.cell.half) * length
    }

    /// The offer from between, or infinity where the best way is not from there.
    ///
    /// The gradient's length is the cost, and its part across the line is the `slope` there. Its part along the
    /// way to the cell follows by Pythagoras.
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
        // NaN fails these, as does a square that has lost its bits by underflow.
        let is_between = zero.simd_lt(slope) & slope.simd_lt(cost * spacing.widest_sine);
        let is_exact = square.simd_gt(f64::MIN_POSITIVE);
        (is_between & is_exact)
            .select(self.straight.value + square.sqrt() * spacing.along, infinity)
    }
}

/// [`Stencils::between_offer`] for one cell, whose `half` is half its cost. The arrays have the three cells behind.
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
