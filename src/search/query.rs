//! What a search is asked, and what it finds, whichever kernel runs.

use super::{Trail, trace};
use crate::geometry::Board;
use crate::rules::{CostRule, Goals};
use crate::space::Graph;
use crate::storage::{CellLabels, Labels, Tree};
use crate::values::{Error, Length};

#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    /// Open cells, in ascending order.
    pub roots: &'a [u32],
    /// Each root's starting value. If there are none, all start at 0.
    pub seeds: &'a [f64],
    pub goals: &'a dyn Goals,
    pub until: Until,
    pub bounds: Bounds,
}

/// When a search stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Until {
    /// When it has a shortest path to a goal.
    OneGoal,
    /// When it has every shortest path to every goal that ties for nearest.
    NearestGoals,
    /// When it has reached all that it can. It has no goals.
    Exhausted,
}

impl<'a> Query<'a> {
    pub fn path(roots: &'a [u32], goals: &'a dyn Goals, bounds: Bounds) -> Self {
        // With nothing to find, nothing need be searched.
        let roots = if goals.listed().is_some_and(<[u32]>::is_empty) { &[] } else { roots };
        Self { roots, seeds: &[], goals, until: Until::OneGoal, bounds }
    }

    pub fn field(roots: &'a [u32], bounds: Bounds) -> Self {
        const NO_GOALS: &[u32] = &[];
        Self { roots, seeds: &[], goals: &NO_GOALS, until: Until::Exhausted, bounds }
    }

    pub fn with_ties(self) -> Self {
        Self { until: Until::NearestGoals, ..self }
    }

    /// The starting value of the `nth` root.
    #[inline]
    pub fn seed(&self, nth: usize) -> f64 {
        self.seeds.get(nth).copied().unwrap_or(0.0)
    }

    /// The roots with their starting values.
    pub fn seeded_roots(&self) -> impl Iterator<Item = (u32, f64)> {
        self.roots.iter().enumerate().map(|(nth, &root)| (root, self.seed(nth)))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    /// The least that a step may cost for each unit of length.
    pub min_rate: f64,
    /// The greatest distance that counts as reached.
    pub limit: f64,
}

impl Bounds {
    pub const NONE: Self = Self { min_rate: 0.0, limit: f64::INFINITY };

    pub fn steps(limit: u32) -> Self {
        Self { min_rate: 1.0, limit: limit.into() }
    }

    /// A user's bounds, as a search keeps them.
    pub fn checked(self) -> Result<Self, Error> {
        if !(0.0..f64::INFINITY).contains(&self.min_rate) {
            Err(Error::InvalidMinCost { min_cost: self.min_rate })
        } else if self.limit.is_nan() {
            Err(Error::InvalidMaxCost)
        } else {
            Ok(Self { limit: forgiving(self.limit), ..self })
        }
    }
}

/// The greatest total that counts as equal to `cost`: within 1 part in 10¹² of it, and less than 0.5
/// over, so that whole costs stay distinct.
pub(crate) fn forgiving(cost: f64) -> f64 {
    if cost.is_infinite() {
        return cost;
    }
    let most = cost + (cost.abs() * 1e-12).min(0.5);
    if most - cost >= 0.5 { most.next_down() } else { most }
}

/// The greatest key that a node on a path of this cost can have. A heuristic rounds otherwise than
/// a long sum of steps does.
pub(crate) fn greatest_key(cost: f64) -> f64 {
    if cost.is_infinite() { cost } else { (cost + cost.abs() * 1e-9).min(f64::MAX) }
}

/// A choice of kernels for one kind of distance.
pub(crate) trait Search: Copy {
    type Distance: Length;

    fn run<T, R: CostRule<T>, const BACK: bool>(
        self,
        graph: &Graph<T, R, BACK>,
        query: Query<'_>,
    ) -> Result<Found<Self::Distance>, Error>;

    /// The same cell by cell, unless that takes more than `budget` cells.
    fn run_within<T, R: CostRule<T>, const BACK: bool>(
        self,
        graph: &Graph<T, R, BACK>,
        query: Query<'_>,
        budget: usize,
    ) -> Result<Option<Found<Self::Distance>>, Error>;
}

pub(crate) struct Found<D: Length> {
    /// The nearest goals, in ascending order.
    pub goals: Vec<u32>,
    /// A shortest path to the first of them.
    trail: Option<Trail>,
    distances: Distances<D>,
}

enum Distances<D: Length> {
    /// Still in scratch memory, which is all that a path needs.
    Labels(CellLabels<D>),
    Tree(Box<Tree<D>>),
}

impl<D: Length> Found<D> {
    pub fn in_labels(board: &Board, labels: CellLabels<D>, mut goals: Vec<u32>) -> Self {
        goals.sort_unstable();
        let trail = goals.first().map(|&goal| Trail {
            cells: trace(board.layout.pos(goal as usize), 0, |pos| labels.parent(board, pos)),
            cost: labels.get(goal).distance.into(),
        });
        Self { goals, trail, distances: Distances::Labels(labels) }
    }

    pub fn in_tree(tree: Box<Tree<D>>, goals: Vec<u32>, trail: Option<Trail>) -> Self {
        Self { goals, trail, distances: Distances::Tree(tree) }
    }

    /// Unless the search ran to exhaustion, only distances on shortest paths to its goals are final.
    pub fn distance(&self, index: u32) -> Option<D> {
        match &self.distances {
            Distances::Labels(labels) => labels.get(index).reached(),
            Distances::Tree(tree) => tree.get(tree.board.layout.pos(index as usize)),
        }
    }

    pub fn into_trail(self) -> Option<Trail> {
        if let Distances::Tree(tree) = self.distances {
            tree.recycle();
        }
        self.trail
    }

    pub fn into_tree(self, board: &Board) -> Tree<D> {
        match self.distances {
            Distances::Labels(mut labels) => {
                let store = labels.detach();
                Tree { board: board.clone(), store, far_parents: labels.far_parents }
            }
            Distances::Tree(tree) => *tree,
        }
    }
}
