//! A heuristic from landmarks (Goldberg and Harrelson, *Computing the shortest path: A\* search meets
//! graph theory*, SODA 2005), which stays admissible through edits.
//!
//! The cost from a landmark to each cell is a *potential*: no step raises it by more than the step
//! costs. So is the cost from each cell to the landmark, negated. The rise in any potential from a
//! cell to the goal is then a lower bound on the cost between them.
//!
//! An edit that lowers a cost can break that at a few cells. A shortest path enters each at most once,
//! so the bound holds again once their *excess* is taken off it. [`repair`] keeps the excess small.

mod repair;

use fearless_simd::{f32x8, prelude::*};

use super::{Bounds, CostPlan, Query, Search};
use crate::rules::CostRule;
use crate::space::{Forward, Graph};
use crate::storage::{huge, with_baseline};
use crate::values::{Layout, Pos};

const LANDMARKS: usize = 7;

/// From each landmark, and then to each.
const POTENTIALS: usize = 2 * LANDMARKS;

/// Greater costs are held as this, which an `f32` can take.
const MAX_POTENTIAL: f64 = 1e30;

/// What rounding to `f32` can hide, as a share of a potential's span, with room to spare.
const ROUNDING: f64 = 1.0 / (1 << 21) as f64;

#[derive(Clone)]
pub(crate) struct Landmarks {
    layout: Layout,
    /// By index, side by side so that a bound is one or two cache misses.
    potentials: Vec<[f32; POTENTIALS]>,
    cells: [u32; LANDMARKS],
    /// Each potential's greatest size.
    spans: [f64; POTENTIALS],
    excess: Excess,
    /// A step may raise a potential by this many times its cost.
    stretch: f64,
    /// Since a potential was last worked out.
    edits: usize,
}

pub(crate) type Excess = [f64; POTENTIALS];

impl Landmarks {
    /// Each landmark is the cell that is farthest from those before it, among those that `start` reaches.
    pub fn new<T, R: CostRule<T>>(graph: &Forward<T, R>, start: Pos) -> Self {
        let layout = graph.board.layout;
        let mut potentials = huge::with_capacity(layout.len());
        potentials.resize(layout.len(), [0.0; POTENTIALS]);
        let (cells, zeros) = ([layout.index(start) as u32; LANDMARKS], [0.0; POTENTIALS]);
        let mut landmarks =
            Self { layout, potentials, cells, spans: zeros, excess: zeros, stretch: 1.0, edits: 0 };
        let mut next = landmarks.measure(graph, 0);
        for nth in 0..LANDMARKS {
            landmarks.cells[nth] = next;
            next = landmarks.measure(graph, nth);
            landmarks.measure(&graph.turned::<true>(), LANDMARKS + nth);
        }
        landmarks
    }

    /// Works out one potential. For one from a landmark, returns the reached cell that is farthest from
    /// it and those before it.
    fn measure<T, R: CostRule<T>, const BACK: bool>(
        &mut self,
        graph: &Graph<T, R, BACK>,
        nth: usize,
    ) -> u32 {
        let (roots, bounds) =
            ([self.cells[nth % LANDMARKS]], Bounds { limit: MAX_POTENTIAL, ..Bounds::NONE });
        // A search for ties with no goals reaches everything, and spends nothing on parents.
        let found = CostPlan::new().run(graph, Query::field(&roots, bounds).with_ties());
        let tree = found
            .expect("a router's costs are checked, and the limit stops overflow")
            .into_tree(&graph.board);
        let (mut span, mut farthest) = (0.0_f64, (0.0, roots[0]));
        tree.for_each_distance(|_, cost| span = if cost > span { cost } else { span });
        // Where the search did not reach, any one value that is no lower than the rest is a potential.
        let signed = |cost: f64| (if BACK { -cost } else { cost }) as f32;
        let mut done = 0;
        tree.for_each_distance(|index, cost| {
            self.potentials[done..index].iter_mut().for_each(|cell| cell[nth] = signed(span));
            let cell = &mut self.potentials[index];
            (cell[nth], done) = (signed(cost), index + 1);
            if !BACK
                && cell[nth] > farthest.0
                && cell[..nth].iter().all(|&other| other > farthest.0)
            {
                farthest = (cell[..=nth].iter().copied().fold(f32::MAX, f32::min), index as u32);
            }
        });
        self.potentials[done..].iter_mut().for_each(|cell| cell[nth] = signed(span));
        (self.spans[nth], self.excess[nth]) = (span, 0.0);
        farthest.1
    }

    pub fn towards(&self, goal: Pos) -> LandmarkBound<'_> {
        let mut at_goal = self.potentials[self.layout.index(goal)];
        for (nth, potential) in at_goal.iter_mut().enumerate() {
            let (excess, span) = (self.excess[nth].max(0.0), self.spans[nth]);
            let margin = excess + ROUNDING * (excess + span) + f64::from(f32::MIN_POSITIVE);
            *potential = (f64::from(*potential) - margin) as f32;
        }
        LandmarkBound { potentials: &self.potentials, at_goal, scale: self.stretch.recip() }
    }
}

/// A lower bound on the cost to one goal. Rounding keeps it from being consistent, so it serves only
/// the loops that will take up a node again.
#[derive(Clone, Copy)]
pub(crate) struct LandmarkBound<'a> {
    potentials: &'a [[f32; POTENTIALS]],
    at_goal: [f32; POTENTIALS],
    scale: f64,
}

impl LandmarkBound<'_> {
    /// It may be below 0.
    #[inline(always)]
    pub fn at(&self, index: usize) -> f64 {
        let (here, there) = (&self.potentials[index], &self.at_goal);
        with_baseline!(simd => {
            // Two vectors that overlap cover all the potentials.
            let first = f32x8::from_slice(simd, &there[..8]) - f32x8::from_slice(simd, &here[..8]);
            let last = f32x8::from_slice(simd, &there[POTENTIALS - 8..]) - f32x8::from_slice(simd, &here[POTENTIALS - 8..]);
            f64::from(first.max(last).reduce_max()) * self.scale
        })
    }
}
