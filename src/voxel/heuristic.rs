//! The cost of crossing open space at the least rate, derived from any moves.
//!
//! The bound is the dual of a linear program. Give each axis a *price*, such that
//! `prices · |offset| ≤ length` for every move. If the ends of a path are `gaps` apart along the
//! axes, its length is then at least `prices · gaps`. The valid prices form a polytope, and the
//! bound is the greatest such product over its vertices. For 6 and 26 ways that is the true length
//! of an unobstructed path. For 18 ways it may fall a little short, since the bound allows
//! fractions of a move.

use super::Voxel;
use super::graph::Graph;
use super::tuning::MOST_GOAL_BOXES;
use crate::grid::BLOCK;
use crate::support::{greater, lesser, ones};

type Vector = [f64; 3];

/// The constraint `vector · prices ≤ length`.
type Limit = (Vector, f64);

pub(super) struct OpenSpace {
    /// The polytope's useful vertices, each multiplied by the least rate.
    prices: Vec<Vector>,
    /// The lowest and the highest corner of some boxes that hold all the goals.
    boxes: Vec<[Vector; 2]>,
    /// Whether the moves treat all axes alike. The gaps are then sorted, and only the prices that
    /// are in descending order are kept: for 6, 18 or 26 ways, just one or two.
    is_isotropic: bool,
}

impl OpenSpace {
    /// The bound is 0 everywhere if there are no `goals`, or if the least rate is 0.
    pub fn new(graph: &Graph<'_>, goals: &[Voxel]) -> Self {
        let rate = graph.least_rate.for_heuristics;
        // Subnormal costs round too coarsely for a bound to stay below them.
        if goals.is_empty() || !rate.is_normal() {
            return Self { prices: Vec::new(), boxes: Vec::new(), is_isotropic: false };
        }
        let box_around = |goals: &[Voxel]| {
            let corner = |pick: fn(usize, usize) -> usize| {
                [0, 1, 2].map(|axis| {
                    goals.iter().map(|goal| goal[axis]).fold(goals[0][axis], pick) as f64
                })
            };
            [corner(usize::min), corner(usize::max)]
        };
        let boxes = goals.chunks(goals.len().div_ceil(MOST_GOAL_BOXES)).map(box_around).collect();
        let limits = limits_of(graph);
        let has_twins = |&([a, b, c], length): &Limit| {
            limits.contains(&([b, a, c], length)) && limits.contains(&([b, c, a], length))
        };
        let is_isotropic = limits.iter().all(has_twins);
        let mut prices = best_prices(&limits);
        if is_isotropic {
            prices.retain(|&[a, b, c]| a * (1.0 + ROUNDING) >= b && b * (1.0 + ROUNDING) >= c);
        }
        // An infinite price would give NaN for a gap of 0.
        let at_rate = |price: Vector| price.map(|part| lesser(part * rate, f64::MAX));
        let prices = prices.into_iter().map(at_rate).collect();
        Self { prices, boxes, is_isotropic }
    }

    pub fn is_zero(&self) -> bool {
        self.boxes.is_empty()
    }

    #[inline(always)]
    pub fn at(&self, pos: Voxel) -> f64 {
        self.along::<1>(pos, 0)[0]
    }

    /// The least of a voxel's value plus the bound, among the `lanes` of a row that starts at
    /// `first` and runs along `axis`.
    #[inline(always)]
    pub fn least_key(&self, first: Voxel, axis: usize, values: &[f64; BLOCK], lanes: u16) -> f64 {
        let bounds = self.along::<BLOCK>(first, axis);
        ones(0, lanes.into()).fold(f64::MAX, |least, lane| {
            lesser(least, values[lane % BLOCK] + bounds[lane % BLOCK])
        })
    }

    /// The bounds of `N` voxels that follow each other along `axis`.
    #[inline(always)]
    fn along<const N: usize>(&self, first: Voxel, axis: usize) -> [f64; N] {
        let mut least = [if self.is_zero() { 0.0 } else { f64::MAX }; N];
        for [low, high] in &self.boxes {
            let mut gaps = [[0.0; N]; 3];
            for (nth, gaps) in gaps.iter_mut().enumerate() {
                // Positions fit in an `i32`, and x86-64 has an instruction for that conversion.
                let first = f64::from(first[nth] as i32);
                let stride = if nth == axis { 1.0 } else { 0.0 };
                for (lane, gap) in gaps.iter_mut().enumerate() {
                    let at = if N > 1 { first + stride * lane as f64 } else { first };
                    *gap = greater(greater(low[nth] - at, at - high[nth]), 0.0);
                }
            }
            let [mut a, mut b, mut c] = gaps;
            if self.is_isotropic {
                for lane in 0..N {
                    [a[lane], b[lane], c[lane]] = descending([a[lane], b[lane], c[lane]]);
                }
            }
            let mut most = [0.0; N];
            for &price in &self.prices {
                for lane in 0..N {
                    most[lane] = greater(most[lane], dot(price, [a[lane], b[lane], c[lane]]));
                }
            }
            for lane in 0..N {
                least[lane] = lesser(least[lane], most[lane]);
            }
        }
        least
    }
}

#[inline(always)]
fn descending([a, b, c]: Vector) -> Vector {
    let [high, low] = [greater(a, b), lesser(a, b)];
    [greater(high, c), greater(lesser(high, c), low), lesser(low, c)]
}

/// Each move's distances along the axes, and its length, without duplicates.
fn limits_of(graph: &Graph<'_>) -> Vec<Limit> {
    let mut limits = Vec::with_capacity(graph.moves.len());
    for step in &graph.moves {
        let limit = (step.offset.map(|part| part.unsigned_abs() as f64), step.length);
        if !limits.contains(&limit) {
            limits.push(limit);
        }
    }
    limits
}

/// The vertices of the polytope of valid prices, less those that another vertex equals or beats on
/// every axis.
fn best_prices(moves: &[Limit]) -> Vec<Vector> {
    let not_negative = [([-1.0, 0.0, 0.0], 0.0), ([0.0, -1.0, 0.0], 0.0), ([0.0, 0.0, -1.0], 0.0)];
    let limits = [&not_negative, moves].concat();
    let mut best: Vec<Vector> = Vec::new();
    for (first, &a) in limits.iter().enumerate() {
        for (second, &b) in limits[..first].iter().enumerate() {
            for &c in &limits[..second] {
                let Some(price) =
                    meeting_point([a, b, c]).and_then(|price| within_limits(price, moves))
                else {
                    continue;
                };
                let covers = |high: &Vector, low: &Vector| {
                    (0..3).all(|axis| high[axis] * (1.0 + ROUNDING) >= low[axis])
                };
                if !best.iter().any(|known| covers(known, &price)) {
                    best.retain(|known| !covers(&price, known));
                    best.push(price);
                }
            }
        }
    }
    best
}

/// How far rounding may move a vertex, as a share of its size.
const ROUNDING: f64 = 1e-9;

/// The prices at which three limits are all just met, by Cramer's rule. `None` if there is no
/// single such point.
fn meeting_point(limits: [Limit; 3]) -> Option<Vector> {
    let [(a, a_length), (b, b_length), (c, c_length)] = limits;
    let [across_a, across_b, across_c] = [cross(b, c), cross(c, a), cross(a, b)];
    let determinant = dot(a, across_a);
    let part = |axis: usize| {
        (a_length * across_a[axis] + b_length * across_b[axis] + c_length * across_c[axis])
            / determinant
    };
    (determinant != 0.0).then(|| [0, 1, 2].map(|axis| greater(part(axis), 0.0)))
}

/// `None` if the prices break a move's limit by more than rounding. Otherwise they are scaled to
/// break none.
fn within_limits(price: Vector, moves: &[Limit]) -> Option<Vector> {
    let mut excess = 1.0;
    for &(gaps, length) in moves {
        let cost = dot(price, gaps);
        if cost > length * (1.0 + ROUNDING) {
            return None;
        } else if cost > length {
            excess = greater(excess, cost / length);
        }
    }
    Some(price.map(|part| part / excess))
}

#[inline(always)]
fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}
