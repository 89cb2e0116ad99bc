//! Lower bounds on the cost to one goal. Several goals count as one, whose extent contains them
//! all.
//!
//! If there are no extents, a cell's bound is its gap from the goal. A path can cost less than that
//! gap only by crossing extents. So the goal is widened into a *target*, by as much as a path can
//! save in that way, and a cell's bound is its gap from the target. The widening is done once for
//! each query. After that, a bound takes the same time however many extents there are.
//!
//! [`super`] defines potentials, extents and gaps, and the examples here continue its example. In
//! this file, "an extent" means one that is not a point.

use fearless_simd::prelude::*;

use super::extent::{Extent, gap};
use super::{Landmarks, Potentials, ROUNDING};
use crate::grid::Pos;
use crate::routers::tuning::{EXTENT_REACH, GAPS_PER_CELL, LANDMARKS};
use crate::search::{Heuristic, OpenGround};
use crate::support::{greater, lesser, with_baseline, with_simd};

/// A lower bound on the cost to a group of goals. It is admissible but need not be consistent, so
/// only a search that can reopen a node may use it.
#[derive(Clone, Copy)]
pub(crate) struct LandmarkBound<'a> {
    potentials: &'a [Potentials],
    target: Extent,
    /// A cap on the bound: the least cost of a path through any extent that `target` does not allow
    /// for.
    ceiling: f32,
}

impl LandmarkBound<'_> {
    /// The bound from the cell at `index`. The margin for rounding can take it a little below 0.
    #[inline(always)]
    pub fn at(&self, index: usize) -> f64 {
        let cell = Extent::point(self.potentials[index]);
        lesser(with_baseline!(simd => gap(simd, &cell, &self.target)), self.ceiling).into()
    }
}

impl Landmarks {
    /// Returns a bound that is quick to make, because it assumes that a path crosses every extent.
    /// Returns `None` if the landmarks are disabled.
    ///
    /// The bound is admissible because a cheapest path visits no cell twice. In each potential, the
    /// path therefore saves at most the sum of all the extents' widths, and the goal is widened by
    /// that sum.
    ///
    /// In the example, the goal `e` is widened by 6 to [10, 22], and the bound at `a` is 10.
    pub fn towards(&self, goals: &[u32]) -> Option<LandmarkBound<'_>> {
        let mut target = self.around(goals);
        for extent in self.extents.values() {
            target.widen(extent.widths());
        }
        self.bound(target, f32::INFINITY)
    }

    /// Returns a stronger bound than [`towards`](Self::towards), or `None` if the landmarks are
    /// disabled. This bound charges a path for the gaps between the extents that it crosses, so
    /// most extents are not worth the detour. It holds at every cell: `start` only limits the work
    /// of making it.
    ///
    /// To see that it is admissible, cut a path at each extent that it crosses. By the invariant,
    /// each piece costs at least the gap between its ends. Let `d(X)` be the least sum of gaps
    /// along any chain of extents from `X` to the goal, and let `X` be the first extent on the
    /// path. There are three cases.
    ///
    /// - The path crosses no extent. It costs at least its start's gap from the goal, and the
    ///   target contains the goal.
    /// - `d(X)` is within [reach](EXTENT_REACH). The path costs at least its start's gap from `X`,
    ///   plus `d(X)`. The target is extended to within `d(X)` of all of `X`, so the start's gap
    ///   from the target is no more than that sum.
    /// - `d(X)` is beyond reach. The path costs at least `d(X)`, and the ceiling is the least `d`
    ///   that is beyond reach.
    ///
    /// In the example, `d(c)` is 16 − 11 = 5. The target is [10, 16], and the bound at `a` is 10.
    pub fn between(&self, start: Pos, goals: &[u32]) -> Option<LandmarkBound<'_>> {
        let start = Extent::point(self.potentials[self.layout.index(start)]);
        let mut target = self.around(goals);
        let mut unsettled: Vec<ExtentLabel<'_>> = (self.extents.values().iter())
            .map(|extent| ExtentLabel { extent, distance: f32::INFINITY })
            .collect();
        let ceiling = with_simd!(simd => {
            let reach = EXTENT_REACH * gap(simd, &start, &target);
            extend_target(simd, &mut target, &mut unsettled, reach)
        });
        let extents = self.extents.values().len();
        self.note_loss((extents - unsettled.len()) * extents / GAPS_PER_CELL);
        self.bound(target, ceiling)
    }

    /// The least extent that contains the goals, of which there must be at least one. It has no end
    /// in a potential that is out of use, so that potential adds to no gap.
    fn around(&self, goals: &[u32]) -> Extent {
        let point = |goal: u32| Extent::point(self.potentials[goal as usize]);
        let mut extent = point(goals[0]);
        goals[1..].iter().for_each(|&goal| extent.extend_to_within(0.0, &point(goal)));
        extent.widen(
            self.landmarks.map(|landmark| if landmark.is_in_use() { 0.0 } else { f32::INFINITY }),
        );
        extent
    }

    /// Takes a target and a ceiling that are admissible in exact arithmetic, and adds the margin
    /// for rounding. Returns `None` if the landmarks are disabled.
    fn bound(&self, mut target: Extent, ceiling: f32) -> Option<LandmarkBound<'_>> {
        let margin = self.rounding_margin();
        target.widen([margin; LANDMARKS]);
        let ceiling = ceiling - margin;
        (!self.is_disabled()).then_some(LandmarkBound {
            potentials: &self.potentials,
            target,
            ceiling,
        })
    }

    /// The most that rounding can add to a bound.
    ///
    /// A measured potential is an `f64` cost that was rounded once. Those errors cancel along a
    /// path except at its ends, so one `share` covers them all. A fitted potential is computed from
    /// rounded neighbours, so each fitted cell may add another `share`.
    fn rounding_margin(&self) -> f32 {
        let widest_span = self.spans().into_iter().fold(0.0, f32::max);
        // Below `MIN_POSITIVE`, an error no longer shrinks with the value.
        let share = ROUNDING * widest_span + f32::MIN_POSITIVE;
        (1 + self.most_fits()) as f32 * share
    }
}

/// An extent, with the least sum of gaps to the goal that has been found for it.
struct ExtentLabel<'a> {
    extent: &'a Extent,
    distance: f32,
}

/// Extends `target`, which starts as the goal, for each extent within `reach` of the goal. Returns
/// the distance of the nearest other extent, or infinity if there is none.
///
/// This is Dijkstra's algorithm from the goal over the extents. An edge joins every pair of
/// extents, so it scans an array instead of keeping a priority queue.
#[inline(always)]
fn extend_target<S: Simd>(
    simd: S,
    target: &mut Extent,
    unsettled: &mut Vec<ExtentLabel<'_>>,
    reach: f32,
) -> f32 {
    let mut settled = *target;
    let mut settled_distance = 0.0;
    loop {
        let mut nearest = 0;
        let mut nearest_distance = f32::INFINITY;
        for (nth, label) in unsettled.iter_mut().enumerate() {
            let through_settled = settled_distance + gap(simd, label.extent, &settled);
            label.distance = lesser(label.distance, through_settled);
            if label.distance < nearest_distance {
                nearest = nth;
                nearest_distance = label.distance;
            }
        }
        // `reach` is finite, so this also ends the search when no extent is left.
        if nearest_distance > reach {
            return nearest_distance;
        }
        let label = unsettled.swap_remove(nearest);
        target.extend_to_within(label.distance, label.extent);
        settled = *label.extent;
        settled_distance = label.distance;
    }
}

/// The open-ground heuristic, with a second bound for cells on a block's border. There it takes the
/// greater of the two.
pub(crate) struct WithBorderBound<F> {
    pub open_ground: OpenGround,
    pub border_bound: F,
}

impl<F: Fn(Pos) -> f64> Heuristic for WithBorderBound<F> {
    #[inline(always)]
    fn at(&self, pos: impl FnOnce() -> Pos) -> f64 {
        self.open_ground.at(pos)
    }

    #[inline(always)]
    fn at_border(&self, pos: Pos) -> f64 {
        greater(self.open_ground.at_border(pos), (self.border_bound)(pos))
    }
}
