//! A*'s lower bound on the length left to the goals, derived from the moves.
//!
//! Take any weighted sum of the distances down and across, and scale it so that no move gains more
//! of it than that move's length. Then no path is shorter than that sum. The larger of two sums is
//! exact on open ground for four ways, eight ways and hexes. Many goals are covered by a few boxes,
//! so that the bound costs the same for any number of them.

use std::f64::consts::SQRT_2;

use crate::rules::{Board, Pattern, Plane, Point};
use crate::values::Pos;

/// The goals are halved this many times, into at most 8 boxes.
const SPLITS: u32 = 3;

/// A box around some goals.
struct Cluster {
    centre: [f64; 2],
    /// Half its size.
    reach: [f64; 2],
}

pub(super) struct Estimate {
    plane: Plane,
    weights: [[f64; 2]; 2],
    boxes: Vec<Cluster>,
    /// Along each axis, or infinity.
    periods: [f64; 2],
    /// The goal, if there is just one on a board with no hexes or seams: the common case.
    point: Option<Pos>,
}

impl Estimate {
    pub fn new(board: &Board, goals: &[u32]) -> Self {
        let Board { layout, ref moves, .. } = *board;
        let plane = Plane::new(layout, moves);
        let weights = match moves.pattern {
            Pattern::Four => [[1.0, 1.0]; 2],
            Pattern::Hex(hex) if hex.staggers_rows() => [[1.0, 1.0], [1.0, 0.0]],
            Pattern::Hex(_) => [[1.0, 1.0], [0.0, 1.0]],
            Pattern::Eight(_) if moves.length((1, 1)) == 1.0 => [[1.0, 0.0], [0.0, 1.0]],
            Pattern::Eight(_) | Pattern::Leaps(_) => [[1.0, SQRT_2 - 1.0], [SQRT_2 - 1.0, 1.0]],
        };
        let weights = weights.map(|weights| {
            let origin = Pos::new(0, 0);
            let gain = |offset| {
                let (from, to) = (plane.point(origin), plane.point(origin.shifted(offset)));
                weigh(weights, [0, 1].map(|axis| (to[axis] - from[axis]).abs() as f64))
                    / moves.length(offset)
            };
            let offsets = (0..moves.count()).map(|number| moves.offset(number));
            let most = offsets
                .filter(|&offset| moves.exists(origin, offset))
                .map(gain)
                .fold(0.0, f64::max);
            weights.map(|weight| weight / most)
        });
        let point = match *goals {
            [goal] if plane == Plane::default() => Some(layout.pos(goal as usize)),
            _ => None,
        };
        let periods =
            [0, 1].map(|axis| plane.period(axis).map_or(f64::INFINITY, |size| size as f64));
        let mut estimate = Self { plane, weights, boxes: Vec::new(), periods, point };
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
            let halves =
                |sign: i64| [0, 1].map(|axis| (high[axis] + sign * low[axis]) as f64 / 2.0);
            return self.boxes.push(Cluster { centre: halves(1), reach: halves(-1) });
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
        let Some(goal) = self.point else { return self.to_nearest_box(pos) };
        let (down, right) = pos.offset_to(goal);
        self.across([(down as f64).abs(), (right as f64).abs()])
    }

    fn to_nearest_box(&self, pos: Pos) -> f64 {
        let point = self.plane.point(pos).map(|at| at as f64);
        let length = |Cluster { centre, reach }: &Cluster| {
            let gap = |axis: usize| {
                let direct = (point[axis] - centre[axis]).abs();
                greater(lesser(direct, self.periods[axis] - direct) - reach[axis], 0.0)
            };
            self.across([gap(0), gap(1)])
        };
        self.boxes.iter().map(length).fold(f64::INFINITY, lesser)
    }

    #[inline(always)]
    fn across(&self, gaps: [f64; 2]) -> f64 {
        let [first, second] = self.weights.map(|weights| weigh(weights, gaps));
        greater(first, second)
    }
}

/// One instruction, where `f64::min` takes several to allow for NaN.
#[inline(always)]
pub(super) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
fn weigh(weights: [f64; 2], gaps: [f64; 2]) -> f64 {
    weights[0] * gaps[0] + weights[1] * gaps[1]
}
