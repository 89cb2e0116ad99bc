//! The cost of crossing open space at the least rate, derived from any moves.
//!
//! Give each axis a price, such that no move's distances along the axes cost more than its length. Then no path is
//! shorter than the price of the gaps between its ends. The best such prices are the vertices of a polytope, and the
//! bound is the greatest over them. For 6, 18 and 26 ways it is the true length of an unobstructed path, but for parity.

use super::Voxel;
use super::graph::Graph;
use super::tuning::MOST_GOAL_BOXES;
use crate::grid::BLOCK;
use crate::support::{greater, lesser};

type Vector = [f64; 3];

pub(super) struct OpenSpace {
    /// Each has been multiplied by the least rate.
    prices: Vec<Vector>,
    /// The lowest and the highest corner of some boxes that hold all the goals.
    boxes: Vec<[Vector; 2]>,
}

impl OpenSpace {
    /// The bound is 0 everywhere if there are no `goals`, or if the least rate is 0.
    pub fn new(graph: &Graph<'_>, goals: &[Voxel]) -> Self {
        let rate = graph.least_rate.for_heuristics;
        // Subnormal costs round too coarsely for a bound to stay below them.
        if goals.is_empty() || !rate.is_normal() {
            return Self { prices: Vec::new(), boxes: Vec::new() };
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
        Self {
            prices: best_prices(graph)
                .into_iter()
                .map(|price| price.map(|part| part * rate))
                .collect(),
            boxes,
        }
    }

    pub fn is_zero(&self) -> bool {
        self.boxes.is_empty()
    }

    #[inline(always)]
    pub fn at(&self, pos: Voxel) -> f64 {
        // Positions fit in an `i32`, and x86-64 has an instruction for that conversion.
        let pos = pos.map(|part| f64::from(part as i32));
        let mut least = if self.is_zero() { 0.0 } else { f64::MAX };
        for [low, high] in &self.boxes {
            let gaps = [0, 1, 2]
                .map(|axis| greater(greater(low[axis] - pos[axis], pos[axis] - high[axis]), 0.0));
            least = lesser(
                least,
                self.prices.iter().fold(0.0, |most, &price| greater(most, dot(price, gaps))),
            );
        }
        least
    }
}

impl OpenSpace {
    /// The least of a voxel's value plus the bound, among the `lanes` of a row that starts at `first`
    /// and runs along `axis`.
    #[inline(always)]
    pub fn least_key(&self, first: Voxel, axis: usize, values: &[f64; BLOCK], lanes: u16) -> f64 {
        let mut keys = [0.0; BLOCK];
        if !self.is_zero() {
            keys = [f64::MAX; BLOCK];
            let first = first.map(|part| f64::from(part as i32));
            for [low, high] in &self.boxes {
                let gap = |axis: usize, at: f64| greater(greater(low[axis] - at, at - high[axis]), 0.0);
                let mut across = [0, 1, 2].map(|axis| gap(axis, first[axis]));
                across[axis] = 0.0;
                let along: [f64; BLOCK] = std::array::from_fn(|lane| gap(axis, first[axis] + lane as f64));
                let mut bounds = [0.0; BLOCK];
                for price in &self.prices {
                    let base = dot(*price, across);
                    for lane in 0..BLOCK {
                        bounds[lane] = greater(bounds[lane], base + price[axis] * along[lane]);
                    }
                }
                for lane in 0..BLOCK {
                    keys[lane] = lesser(keys[lane], bounds[lane]);
                }
            }
        }
        for lane in 0..BLOCK {
            keys[lane] = if lanes >> lane & 1 == 1 { keys[lane] + values[lane] } else { f64::MAX };
        }
        for half in [8, 4, 2, 1] {
            for lane in 0..half {
                keys[lane] = lesser(keys[lane], keys[lane + half]);
            }
        }
        keys[0]
    }
}

/// The vertices of the polytope of valid prices, less those that another vertex equals or beats on every axis.
fn best_prices(graph: &Graph<'_>) -> Vec<Vector> {
    // Each limit says that a dot product with the prices is at most a length. The first three keep prices from being negative.
    let mut limits =
        vec![([-1.0, 0.0, 0.0], 0.0), ([0.0, -1.0, 0.0], 0.0), ([0.0, 0.0, -1.0], 0.0)];
    for step in &graph.moves {
        let limit = (step.offset.map(|part| part.unsigned_abs() as f64), step.length);
        if !limits.contains(&limit) {
            limits.push(limit);
        }
    }
    let mut best: Vec<Vector> = Vec::new();
    for (first, &a) in limits.iter().enumerate() {
        for (second, &b) in limits[..first].iter().enumerate() {
            for &c in &limits[..second] {
                let Some(price) =
                    meeting_point([a, b, c]).and_then(|price| within_limits(price, &limits[3..]))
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

/// The prices at which three limits are all just met, by Cramer's rule. `None` if there is no single such point.
fn meeting_point(limits: [(Vector, f64); 3]) -> Option<Vector> {
    let [(a, a_length), (b, b_length), (c, c_length)] = limits;
    let [across_a, across_b, across_c] = [cross(b, c), cross(c, a), cross(a, b)];
    let determinant = dot(a, across_a);
    let part = |axis: usize| {
        (a_length * across_a[axis] + b_length * across_b[axis] + c_length * across_c[axis])
            / determinant
    };
    (determinant != 0.0).then(|| [0, 1, 2].map(|axis| greater(part(axis), 0.0)))
}

/// `None` if the prices break a move's limit by more than rounding. Otherwise they are scaled to break none.
fn within_limits(price: Vector, moves: &[(Vector, f64)]) -> Option<Vector> {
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
