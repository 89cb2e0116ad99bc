//! A heuristic from landmarks (Goldberg and Harrelson, *Computing the shortest path: A\* search meets
//! graph theory*, SODA 2005), which stays admissible through edits.
//!
//! The graph must be symmetric: each step costs what the step back does. The cost from a landmark to
//! each cell is then a *potential*, which no step changes by more than it costs. So the difference in
//! any potential between a cell and the goal is a lower bound on the cost between them.
//!
//! An edit that lowers a cost can break that at a few cells. A shortest path enters each at most once,
//! so the bound holds again once their *excess* is taken off it. [`repair`] keeps the excess small.

mod repair;

use fearless_simd::{f32x8, prelude::*};

use super::{Bounds, CostPlan, Query, Search};
use crate::rules::CostRule;
use crate::space::Forward;
use crate::storage::{huge, with_baseline};
use crate::values::{Layout, Pos};

const LANDMARKS: usize = 14;

/// Greater costs are held as this, which an `f32` can take.
const MAX_POTENTIAL: f64 = 1e30;

/// What rounding to `f32` can hide, as a share of a potential's span, with room to spare.
const ROUNDING: f64 = 1.0 / (1 << 21) as f64;

#[derive(Clone)]
pub(crate) struct Landmarks {
    layout: Layout,
    /// By index, side by side so that a bound is one or two cache misses. A wall's mean nothing.
    potentials: Vec<[f32; LANDMARKS]>,
    cells: [u32; LANDMARKS],
    /// Each potential's greatest size.
    spans: [f64; LANDMARKS],
    excess: Excess,
    /// A step may change a potential by this many times its cost.
    stretch: f64,
    /// Since a potential was last worked out.
    edits: usize,
}

pub(crate) type Excess = [f64; LANDMARKS];

impl Landmarks {
    /// Each landmark after the `first` is the cell in its region that is farthest from those before it.
    pub fn new<T, R: CostRule<T>>(graph: &Forward<T, R>, first: Pos) -> Self {
        let layout = graph.board.layout;
        let mut potentials = huge::with_capacity(layout.len());
        potentials.resize(layout.len(), [0.0; LANDMARKS]);
        let (cells, zeros) = ([0; LANDMARKS], [0.0; LANDMARKS]);
        let mut landmarks =
            Self { layout, potentials, cells, spans: zeros, excess: zeros, stretch: 1.0, edits: 0 };
        let mut next = layout.index(first) as u32;
        for nth in 0..LANDMARKS {
            landmarks.cells[nth] = next;
            next = landmarks.measure(graph, nth);
        }
        landmarks
    }

    /// Works out one landmark's potential. Returns the reached cell that is farthest from it and those
    /// before it.
    fn measure<T, R: CostRule<T>>(&mut self, graph: &Forward<T, R>, nth: usize) -> u32 {
        let (roots, bounds) = ([self.cells[nth]], Bounds { limit: MAX_POTENTIAL, ..Bounds::NONE });
        // A search for ties with no goals reaches everything, and spends nothing on parents.
        let found = CostPlan::new().run(graph, Query::field(&roots, bounds).with_ties());
        let tree = found
            .expect("a router's costs are checked, and the limit stops overflow")
            .into_tree(&graph.board);
        let (mut span, mut farthest) = (0.0, (0.0, roots[0]));
        let (mut gaps, mut done) = (Vec::new(), 0);
        tree.for_each_distance(|index, cost| {
            if index > done && graph.cells[done..index].iter().any(|cell| graph.is_open(cell)) {
                gaps.push(done..index);
            }
            let cell = &mut self.potentials[index];
            (cell[nth], done) = (cost as f32, index + 1);
            span = if cost > span { cost } else { span };
            if cell[nth] > farthest.0 && cell[..nth].iter().all(|&other| other > farthest.0) {
                farthest = (cell[..=nth].iter().copied().fold(f32::MAX, f32::min), index as u32);
            }
        });
        Box::new(tree).recycle();
        // Where the search did not reach, any one value that is no lower than the rest is a potential.
        let unreached = gaps.into_iter().flatten().chain(done..self.layout.len());
        for index in unreached.filter(|&index| graph.is_open(&graph.cells[index])) {
            self.potentials[index][nth] = span as f32;
        }
        (self.spans[nth], self.excess[nth]) = (span, 0.0);
        farthest.1
    }

    pub fn towards(&self, goal: Pos) -> LandmarkBound<'_> {
        let margin = |nth: usize| {
            let (excess, span) = (self.excess[nth].max(0.0), self.spans[nth]);
            (excess + ROUNDING * (excess + span)) as f32 + f32::MIN_POSITIVE
        };
        LandmarkBound {
            potentials: &self.potentials,
            at_goal: self.potentials[self.layout.index(goal)],
            margins: std::array::from_fn(margin),
            scale: self.stretch.recip(),
        }
    }
}

/// A lower bound on the cost to one goal. Rounding keeps it from being consistent, so it serves only
/// the loops that will take up a node again.
#[derive(Clone, Copy)]
pub(crate) struct LandmarkBound<'a> {
    potentials: &'a [[f32; LANDMARKS]],
    at_goal: [f32; LANDMARKS],
    margins: [f32; LANDMARKS],
    scale: f64,
}

impl LandmarkBound<'_> {
    /// It may be below 0.
    #[inline(always)]
    pub fn at(&self, index: usize) -> f64 {
        with_baseline!(simd => {
            // Two vectors that overlap cover all the landmarks.
            let from = |first: usize| {
                let load = |values: &[f32; LANDMARKS]| f32x8::from_slice(simd, &values[first..][..8]);
                (load(&self.at_goal) - load(&self.potentials[index])).abs() - load(&self.margins)
            };
            f64::from(from(0).max(from(LANDMARKS - 8)).reduce_max()) * self.scale
        })
    }
}
