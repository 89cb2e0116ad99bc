//! How much rounding is forgiven, and where.
//!
//! A sum of `n` costs is off by about √n × 10⁻¹⁶ of itself, and by n × 10⁻¹⁶ at the worst. Each
//! tolerance here is a share of the total that it applies to. From the least to the greatest:
//!
//! | Share | Name | Forgives |
//! |---|---|---|
//! | 8ε, or 2 × 10⁻¹⁵ | [`is_as_foreseen`], [`rounding_noise`] | one step and two values of the heuristic; or a few steps in another order |
//! | 10⁻¹³ | [`slack`] | the same steps, summed in another order |
//! | 10⁻¹² | [`Precision::F64`] | that, with room for ten such losses. This is the promise to users. |
//! | 10⁻¹⁰ | [`is_same_sum`] | a path's slack in each of a thousand blocks |
//! | 10⁻⁶ | [`Precision::F32`] | a few operations on each `f32` cost, before it is widened. This is a promise too. |
//! | 2 × 10⁻⁶ | [`greatest_key`] | a heuristic that is too high by that much, and the rounding of a long path's sum |
//!
//! Those that decide an answer are also capped below 1, so that whole costs stay distinct up to 2⁵³.

use std::any::type_name;

/// Whether a step that costs `cost` lowers the heuristic by as much, from `h` to `head_h`.
/// The far end's key is then no greater than the near end's, but for rounding.
#[inline(always)]
pub(crate) fn is_as_foreseen(h: f64, cost: f64, head_h: f64) -> bool {
    cost + head_h <= h * (1.0 + 8.0 * f64::EPSILON)
}

/// A repair takes a distance that moves by no more than this to be as it was.
#[inline(always)]
pub(crate) fn rounding_noise(distance: f64) -> f64 {
    (distance * (8.0 * f64::EPSILON)).min(0.25)
}

/// Blocks do not follow up a gain of less than this on `cost`, so that neighbours do not wake each other
/// over their rounding.
#[inline(always)]
pub(crate) fn slack(cost: f64) -> f64 {
    (cost.abs() * 1e-13).min(0.25)
}

/// How finely a rule's costs were computed, which decides how much rounding is forgiven.
/// It is public only in name: it cannot be reached from outside the crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    /// The rule returns `f32`.
    F32,
    /// The rule returns `f64` or a whole number.
    F64,
}

impl Precision {
    /// The precision of a closure that returns costs of type `C`.
    #[inline]
    pub(crate) fn of<C>() -> Self {
        // `TypeId` would demand `C: 'static`, which the rules' bounds do not.
        if type_name::<C>() == type_name::<f32>() { Self::F32 } else { Self::F64 }
    }

    /// The greatest total that counts as equal to `cost`. It is less than 0.5 above `cost`.
    pub(crate) fn upper_bound(self, cost: f64) -> f64 {
        if cost.is_infinite() {
            return cost;
        }
        let share = if self == Self::F32 { 1e-6 } else { 1e-12 };
        let most = cost + (cost.abs() * share).min(0.5);
        // The cap, or rounding of the sum, may have put it 0.5 or more over.
        if most - cost >= 0.5 { most.next_down() } else { most }
    }

    /// The least value that counts as equal to `cost`.
    pub(crate) fn lower_bound(self, cost: f64) -> f64 {
        -self.upper_bound(-cost)
    }

    /// What a rule of this precision returns where its author wrote `cost`.
    pub(crate) fn round(self, cost: f64) -> f64 {
        let rounded = if self == Self::F32 { f64::from(cost as f32) } else { cost };
        let is_near = (self.lower_bound(cost)..=self.upper_bound(cost)).contains(&rounded);
        if is_near { rounded } else { cost }
    }
}

/// Whether a path's steps add up to the `total` that a search gave it.
pub(crate) fn is_same_sum(sum: f64, total: f64) -> bool {
    (sum - total).abs() <= (sum * 1e-10).min(0.25)
}

/// The greatest key that a node on a path of this cost can have. A larger one only prunes less, so it
/// needs no cap.
pub(crate) fn greatest_key(cost: f64) -> f64 {
    if cost.is_infinite() { cost } else { (cost + cost.abs() * 2e-6).min(f64::MAX) }
}
