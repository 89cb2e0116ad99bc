//! The tolerances for floating-point rounding, and where each applies.
//!
//! A sum of `n` costs has a relative error of about √n × 10⁻¹⁶, and of n × 10⁻¹⁶ at worst. Each
//! tolerance here is relative to the total that it applies to. From the least to the greatest:
//!
//! | Tolerance | Name | Allows for |
//! |---|---|---|
//! | 8ε, or 2 × 10⁻¹⁵ | [`is_as_foreseen`], [`rounding_noise`] | rounding in one step and two values of the heuristic, or in a few steps summed in another order |
//! | 10⁻¹³ | [`slack`] | a path's steps being summed in another order |
//! | 10⁻¹² | [`Precision::F64`] | ten times the error that `slack` allows. This is the tolerance promised to users. |
//! | 10⁻¹⁰ | [`is_same_sum`] | an error of `slack` in each of a thousand blocks along a path |
//! | 10⁻⁶ | [`Precision::F32`] | a few operations on each `f32` cost, before it is widened. This is also promised to users. |
//! | 2 × 10⁻⁶ | [`greatest_key`] | a heuristic that is too high by that much, and the rounding of a long path's sum |
//!
//! The tolerances that decide an answer are also capped below 1 in absolute terms, so that integer
//! costs stay distinct up to 2⁵³.

use std::any::type_name;

/// Whether a step that costs `cost` lowers the heuristic by that whole cost, from `h` at its tail
/// to `head_h` at its head. If so, the head's key is no greater than the tail's, apart from
/// rounding.
#[inline(always)]
pub(crate) fn is_as_foreseen(h: f64, cost: f64, head_h: f64) -> bool {
    cost + head_h <= h * (1.0 + 8.0 * f64::EPSILON)
}

/// A repair treats a distance as unchanged if it changes by no more than this.
#[inline(always)]
pub(crate) fn rounding_noise(distance: f64) -> f64 {
    (distance * (8.0 * f64::EPSILON)).min(0.25)
}

/// The [`slack`] as a share of a cost that is not huge.
pub(crate) const RELATIVE_SLACK: f64 = 1e-13;

/// The smallest improvement on `cost` that a search by blocks propagates. Ignoring smaller ones
/// keeps neighbouring blocks from rescheduling each other over rounding errors.
#[inline(always)]
pub(crate) fn slack(cost: f64) -> f64 {
    (cost.abs() * RELATIVE_SLACK).min(0.25)
}

/// The precision in which a rule computes its costs, which decides the tolerance for rounding. The
/// type is `pub` because a hidden method of `CostRule` returns it, but other crates cannot name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    /// The rule returns `f32`.
    F32,
    /// The rule returns `f64` or an integer.
    F64,
}

impl Precision {
    /// The precision of a closure that returns costs of type `C`.
    #[inline]
    pub(crate) fn of<C>() -> Self {
        // `TypeId` would require `C: 'static`, which the rules' bounds do not.
        if type_name::<C>() == type_name::<f32>() { Self::F32 } else { Self::F64 }
    }

    /// The greatest total that counts as equal to `cost`. It is less than 0.5 above `cost`.
    pub(crate) fn upper_bound(self, cost: f64) -> f64 {
        if cost.is_infinite() {
            return cost;
        }
        let share = if self == Self::F32 { 1e-6 } else { 1e-12 };
        let most = cost + (cost.abs() * share).min(0.5);
        // The cap, or rounding of the sum, may have put `most` 0.5 or more above `cost`.
        if most - cost >= 0.5 { most.next_down() } else { most }
    }

    /// The least value that counts as equal to `cost`.
    pub(crate) fn lower_bound(self, cost: f64) -> f64 {
        -self.upper_bound(-cost)
    }

    /// The value that a rule of this precision returns where its author wrote `cost`. If that value
    /// is not within the tolerance of `cost`, this returns `cost` unchanged.
    pub(crate) fn round(self, cost: f64) -> f64 {
        let rounded = if self == Self::F32 { f64::from(cost as f32) } else { cost };
        let is_near = (self.lower_bound(cost)..=self.upper_bound(cost)).contains(&rounded);
        if is_near { rounded } else { cost }
    }
}

/// The least that a rule may charge for each unit of length.
#[derive(Clone, Copy)]
pub(crate) struct LeastRate {
    /// As the user gave it, for error messages.
    pub given: f64,
    /// The rate that heuristics assume: `given`, rounded to the rule's precision. A search runs
    /// straight across open ground only if the rule gives exactly this rate there.
    pub for_heuristics: f64,
    /// A rate below this is an error.
    pub valid: f64,
}

impl LeastRate {
    pub const ZERO: Self = Self { given: 0.0, for_heuristics: 0.0, valid: 0.0 };

    pub fn new(given: f64, precision: Precision) -> Self {
        Self { given, for_heuristics: precision.round(given), valid: precision.lower_bound(given) }
    }
}

/// Whether the `sum` of a path's steps equals the `total` that a search gave the path, apart from
/// rounding.
pub(crate) fn is_same_sum(sum: f64, total: f64) -> bool {
    (sum - total).abs() <= (sum * 1e-10).min(0.25)
}

/// The greatest key that a node on a path of this cost can have. Too large a result only prunes
/// less, so this tolerance needs no cap.
pub(crate) fn greatest_key(cost: f64) -> f64 {
    if cost.is_infinite() { cost } else { (cost + cost.abs() * 2e-6).min(f64::MAX) }
}
