//! A*'s lower bound on the length left to the goals, derived from the moves.
//!
//! Take any weighted sum of the distances down and across, and scale it so that no move gains more
//! of it than that move's length. No path can then be shorter than it, and neither can the largest
//! of several such sums. Five are enough to be exact on open ground for four ways, eight ways and
//! hexes. Many goals are covered by a few boxes, so that the bound costs the same for any number.

use std::f64::consts::SQRT_2;

use crate::rules::{Board, Plane, Point};
use crate::values::Pos;

const WEIGHTS: [[f64; 2]; 5] =
    [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, SQRT_2 - 1.0], [SQRT_2 - 1.0, 1.0]];

/// The goals are halved this many times, into at most 8 boxes.
const SPLITS: u32 = 3;

pub(super) struct Estimate {
    plane: Plane,
    weights: [[f64; 2]; 5],
    /// The lowest and highest corner of each.
    boxes: Vec<[Point; 2]>,
}

impl Estimate {
    pub fn new(board: &Board, goals: &[u32]) -> Self {
        let Board { layout, ref moves, .. } = *board;
        let plane = Plane::new(layout, moves);
        let origin = Pos::new(0, 0);
        let offsets = (0..moves.count()).map(|number| moves.offset(number));
        let mut gains = [0.0_f64; 5];
        for offset in offsets.filter(|&offset| moves.exists(origin, offset)) {
            let (from, to) = (plane.point(origin), plane.point(origin.shifted(offset)));
            let gaps = [0, 1].map(|axis| (to[axis] - from[axis]).abs() as f64);
            let length = moves.length(offset);
            for (gain, weights) in gains.iter_mut().zip(WEIGHTS) {
                *gain = gain.max(weigh(weights, gaps) / length);
            }
        }
        let scaled =
            |nth: usize| WEIGHTS[nth].map(|w| if gains[nth] > 0.0 { w / gains[nth] } else { 0.0 });
        let mut estimate = Self { plane, weights: std::array::from_fn(scaled), boxes: Vec::new() };
        let points = goals.iter().map(|&goal| plane.point(layout.pos(goal as usize)));
        estimate.cover(&mut points.collect::<Vec<_>>(), SPLITS);
        estimate
    }

    fn cover(&mut self, points: &mut [Point], splits: u32) {
        let Some(&first) = points.first() else { return };
        let extreme = |pick: fn(i64, i64) -> i64| {
            points.iter().fold(first, |a, b| [pick(a[0], b[0]), pick(a[1], b[1])])
        };
        let (low, high) = (extreme(i64::min), extreme(i64::max));
        if splits == 0 || low == high {
            return self.boxes.push([low, high]);
        }
        let axis = usize::from(high[1] - low[1] > high[0] - low[0]);
        let is_low = |point: &Point| point[axis] <= (low[axis] + high[axis]) / 2;
        points.sort_unstable_by_key(|point| !is_low(point));
        let (lower, higher) = points.split_at_mut(points.partition_point(is_low));
        self.cover(lower, splits - 1);
        self.cover(higher, splits - 1);
    }

    #[inline(always)]
    pub fn length_from(&self, pos: Pos) -> f64 {
        let point = self.plane.point(pos);
        let mut nearest = f64::INFINITY;
        for [low, high] in &self.boxes {
            let gap = |axis: usize| {
                let gap = (low[axis] - point[axis]).max(point[axis] - high[axis]).max(0);
                let around = |period| gap.min(period - (high[axis] - low[axis]) - gap);
                self.plane.period(axis).map_or(gap, around) as f64
            };
            let gaps = [gap(0), gap(1)];
            // Plain comparisons are one instruction each, where `max` and `min` allow for NaN.
            let sums = self.weights.iter().map(|&weights| weigh(weights, gaps));
            let length = sums.fold(0.0, |a, b| if a > b { a } else { b });
            nearest = if length < nearest { length } else { nearest };
        }
        nearest
    }
}

#[inline(always)]
fn weigh(weights: [f64; 2], gaps: [f64; 2]) -> f64 {
    weights[0] * gaps[0] + weights[1] * gaps[1]
}
