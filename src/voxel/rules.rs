//! The rules of two dimensions, applied to voxels.

use crate::rules::{And, ByStep, CellCost, CostModel, MeanCost, Passable, Precision, Uniform};
use crate::support::Private;

/// One step of travel in a volume, as a rule sees it. It always points forwards, also in a backward
/// search.
///
/// ```
/// # use brushfire::{ndarray::Array3, voxel::*, ByStep};
/// let sinker = Bfs::new(ByStep(|step: Step<()>| step.offset[0] <= 0));
/// assert!(sinker.path(&Array3::from_elem((2, 1, 1), ()), [0, 0, 0], [1, 0, 0])?.is_none());
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Step<'a, T> {
    /// The voxel being left.
    pub from: &'a T,
    /// The voxel being entered.
    pub to: &'a T,
    /// Where the step starts.
    pub from_pos: [usize; 3],
    /// Where the step ends.
    pub to_pos: [usize; 3],
    /// How far the step goes along each axis.
    pub offset: [isize; 3],
    /// The step's length by the [`voxel_size`](super::Moves::voxel_size). It is 1 under
    /// [`unit_lengths`](super::Moves::unit_lengths), and for [`Bfs`](super::Bfs).
    pub length: f64,
}

impl<'a, T> Step<'a, T> {
    /// The straight step between two positions, for testing a rule.
    ///
    /// ```
    /// assert_eq!(brushfire::voxel::Step::new(&'a', &'b', [0, 0, 0], [1, 2, 2]).length, 3.0);
    /// ```
    pub fn new(from: &'a T, to: &'a T, from_pos: [usize; 3], to_pos: [usize; 3]) -> Self {
        let offset = [0, 1, 2].map(|axis| to_pos[axis].wrapping_sub(from_pos[axis]) as isize);
        let length = offset.iter().map(|&part| part as f64 * part as f64).sum::<f64>().sqrt();
        Self { from, to, from_pos, to_pos, offset, length }
    }
}

// Derived, these would demand `T: Clone`.
impl<T> Clone for Step<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Step<'_, T> {}

/// Says which steps are legal in a volume of `T`. This trait is sealed.
///
/// A move rule is [`Passable`], a closure `|from: &T, to: &T| -> bool`, [`ByStep`] with a closure
/// over a [`Step`], or one of those after [`Passable::and`]. As in [two
/// dimensions](crate::MoveRule), it is directed and must be pure.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a move rule for this volume's voxels",
    note = "write `Passable(|voxel: &T| ..)`, `|from: &T, to: &T| ..` or `ByStep(|step: voxel::Step<T>| ..)`"
)]
pub trait MoveRule<T> {
    /// Whether this step between two open voxels may be taken.
    #[doc(hidden)]
    fn allows(&self, step: Step<'_, T>, _: Private) -> bool;

    /// False for a wall.
    #[doc(hidden)]
    #[inline(always)]
    fn is_open(&self, _voxel: &T, _: Private) -> bool {
        true
    }

    /// Whether it is known that only walls forbid a step.
    #[doc(hidden)]
    #[inline(always)]
    fn has_only_walls(&self, _: Private) -> bool {
        false
    }
}

#[diagnostic::do_not_recommend]
impl<T, F: Fn(&T, &T) -> bool> MoveRule<T> for F {
    #[inline(always)]
    fn allows(&self, step: Step<'_, T>, _: Private) -> bool {
        self(step.from, step.to)
    }
}

impl<T, F: Fn(Step<'_, T>) -> bool> MoveRule<T> for ByStep<F> {
    #[inline(always)]
    fn allows(&self, step: Step<'_, T>, _: Private) -> bool {
        self.0(step)
    }
}

impl<T, F: Fn(&T) -> bool> MoveRule<T> for Passable<F> {
    #[inline(always)]
    fn allows(&self, _: Step<'_, T>, _: Private) -> bool {
        true
    }

    #[inline(always)]
    fn is_open(&self, voxel: &T, _: Private) -> bool {
        self.0(voxel)
    }

    #[inline(always)]
    fn has_only_walls(&self, _: Private) -> bool {
        true
    }
}

impl<T, F: Fn(&T) -> bool, R: MoveRule<T>> MoveRule<T> for And<F, R> {
    #[inline(always)]
    fn allows(&self, step: Step<'_, T>, _: Private) -> bool {
        self.rule.allows(step, Private)
    }

    #[inline(always)]
    fn is_open(&self, voxel: &T, _: Private) -> bool {
        self.walls.0(voxel) && self.rule.is_open(voxel, Private)
    }

    #[inline(always)]
    fn has_only_walls(&self, _: Private) -> bool {
        self.rule.has_only_walls(Private)
    }
}

/// Says what steps cost in a volume of `T`, for each unit of length. This trait is sealed.
///
/// A cost rule is [`CellCost`], [`MeanCost`], a closure
/// `|from: &T, to: &T| -> Option<impl Into<f64>>`, [`ByStep`] with a closure over a [`Step`], a
/// move rule in [`Uniform`], or one of those after [`Passable::and`]. Costs mean what they do in
/// [two dimensions](crate::CostRule).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a cost rule for this volume's voxels",
    note = "write `CellCost(|voxel: &T| Some(cost))` or `|from: &T, to: &T| Some(cost)`, or wrap a move rule in `Uniform(..)`"
)]
pub trait CostRule<T> {
    /// What this step between two open voxels costs for each unit of length, or infinity if it is
    /// forbidden.
    #[doc(hidden)]
    fn rate(&self, step: Step<'_, T>, _: Private) -> f64;

    /// Infinity for a wall. For an open voxel it is the voxel's own cost, which means nothing if
    /// the cost model is `General`.
    #[doc(hidden)]
    #[inline(always)]
    fn voxel_cost(&self, _voxel: &T, _: Private) -> f64 {
        0.0
    }

    #[doc(hidden)]
    #[inline(always)]
    fn cost_model(&self, _: Private) -> CostModel {
        CostModel::General
    }

    #[doc(hidden)]
    fn precision(&self, _: Private) -> Precision;
}

#[inline(always)]
fn or_infinity<C: Into<f64>>(cost: Option<C>) -> f64 {
    match cost {
        Some(cost) => cost.into(),
        None => f64::INFINITY,
    }
}

#[diagnostic::do_not_recommend]
impl<T, C: Into<f64>, F: Fn(&T, &T) -> Option<C>> CostRule<T> for F {
    #[inline(always)]
    fn rate(&self, step: Step<'_, T>, _: Private) -> f64 {
        or_infinity(self(step.from, step.to))
    }

    fn precision(&self, _: Private) -> Precision {
        Precision::of::<C>()
    }
}

impl<T, C: Into<f64>, F: Fn(Step<'_, T>) -> Option<C>> CostRule<T> for ByStep<F> {
    #[inline(always)]
    fn rate(&self, step: Step<'_, T>, _: Private) -> f64 {
        or_infinity(self.0(step))
    }

    fn precision(&self, _: Private) -> Precision {
        Precision::of::<C>()
    }
}

impl<T, C: Into<f64>, F: Fn(&T) -> Option<C>> CostRule<T> for CellCost<F> {
    #[inline(always)]
    fn rate(&self, step: Step<'_, T>, _: Private) -> f64 {
        or_infinity(self.0(step.to))
    }

    #[inline(always)]
    fn voxel_cost(&self, voxel: &T, _: Private) -> f64 {
        or_infinity(self.0(voxel))
    }

    #[inline(always)]
    fn cost_model(&self, _: Private) -> CostModel {
        CostModel::EntryCosts
    }

    fn precision(&self, _: Private) -> Precision {
        Precision::of::<C>()
    }
}

impl<T, C: Into<f64>, F: Fn(&T) -> Option<C>> CostRule<T> for MeanCost<F> {
    #[inline(always)]
    fn rate(&self, step: Step<'_, T>, _: Private) -> f64 {
        crate::rules::mean_rate(or_infinity(self.0(step.from)), or_infinity(self.0(step.to)))
    }

    #[inline(always)]
    fn voxel_cost(&self, voxel: &T, _: Private) -> f64 {
        or_infinity(self.0(voxel))
    }

    #[inline(always)]
    fn cost_model(&self, _: Private) -> CostModel {
        CostModel::MeanCosts
    }

    fn precision(&self, _: Private) -> Precision {
        Precision::of::<C>()
    }
}

impl<T, R: MoveRule<T>> CostRule<T> for Uniform<R> {
    #[inline(always)]
    fn rate(&self, step: Step<'_, T>, _: Private) -> f64 {
        if self.0.allows(step, Private) { 1.0 } else { f64::INFINITY }
    }

    #[inline(always)]
    fn voxel_cost(&self, voxel: &T, _: Private) -> f64 {
        // Infinity differs from 1 only in bit 62. The compiler vectorises this, but not an `if`.
        f64::from_bits(1.0_f64.to_bits() | u64::from(!self.0.is_open(voxel, Private)) << 62)
    }

    /// In a volume, the uniform model also promises that only walls forbid a step.
    #[inline(always)]
    fn cost_model(&self, _: Private) -> CostModel {
        if self.0.has_only_walls(Private) { CostModel::Uniform } else { CostModel::General }
    }

    fn precision(&self, _: Private) -> Precision {
        Precision::F64
    }
}

impl<T, F: Fn(&T) -> bool, R: CostRule<T>> CostRule<T> for And<F, R> {
    #[inline(always)]
    fn rate(&self, step: Step<'_, T>, _: Private) -> f64 {
        self.rule.rate(step, Private)
    }

    #[inline(always)]
    fn voxel_cost(&self, voxel: &T, _: Private) -> f64 {
        if self.walls.0(voxel) { self.rule.voxel_cost(voxel, Private) } else { f64::INFINITY }
    }

    #[inline(always)]
    fn cost_model(&self, _: Private) -> CostModel {
        self.rule.cost_model(Private)
    }

    fn precision(&self, _: Private) -> Precision {
        self.rule.precision(Private)
    }
}
