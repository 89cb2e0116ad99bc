//! The naive searches that every kernel is compared with. They share no code with the engines.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::world::World;
use crate::Grid;
use crate::grid::Pos;

/// Totals that are closer than this count as tied. Tests of ties use costs far above it.
pub const TIE: f64 = 1e-9;

/// A world's legal steps. Listing them is slower than searching them, so a test that searches one
/// world many times keeps this table.
pub struct StepTable<'a> {
    world: &'a World,
    /// For each cell in reading order, its steps as pairs of the head's index and the cost.
    steps: Vec<Vec<(usize, f64)>>,
}

impl<'a> StepTable<'a> {
    pub fn new(world: &'a World) -> Self {
        let cols = world.grid.ncols();
        let steps_from = |pos| {
            let steps = world.steps(pos).into_iter();
            steps.map(|step| (step.to.row * cols + step.to.col, step.cost)).collect()
        };
        Self { world, steps: world.grid.iter().map(|(pos, _)| steps_from(pos)).collect() }
    }

    /// The same steps, each followed from its end to its start.
    pub fn reversed(&self) -> Self {
        let mut steps = vec![Vec::new(); self.steps.len()];
        for (from, out) in self.steps.iter().enumerate() {
            for &(to, cost) in out {
                steps[to].push((from, cost));
            }
        }
        Self { world: self.world, steps }
    }

    /// The cost from the nearest of `roots` to each cell, by Dijkstra's algorithm. It is infinite
    /// for a cell that is unreachable or costs more than `limit`.
    pub fn search(&self, roots: &[Pos], limit: f64) -> Grid<f64> {
        let grid = &self.world.grid;
        let mut costs = vec![f64::INFINITY; self.steps.len()];
        // The bits of floats that are not negative sort as the floats do.
        let mut heap = BinaryHeap::new();
        for root in roots.iter().filter(|&&root| grid[root] && limit >= 0.0) {
            let cell = root.row * grid.ncols() + root.col;
            costs[cell] = 0.0;
            heap.push(Reverse((0, cell)));
        }
        while let Some(Reverse((_, cell))) = heap.pop() {
            for &(next, step_cost) in &self.steps[cell] {
                let cost = costs[cell] + step_cost;
                if cost < costs[next] && cost <= limit {
                    costs[next] = cost;
                    heap.push(Reverse((cost.to_bits(), next)));
                }
            }
        }
        Grid::from_vec(grid.dim(), costs).unwrap()
    }
}

/// The cost from the nearest of `starts` to each node that they reach, in any graph.
pub fn distances<N: Copy + Ord>(
    starts: &BTreeSet<N>,
    successors: impl Fn(N) -> Vec<(N, f64)>,
) -> BTreeMap<N, f64> {
    let mut distances: BTreeMap<N, f64> = starts.iter().map(|&start| (start, 0.0)).collect();
    let mut heap: BinaryHeap<_> = starts.iter().map(|&start| Reverse((0, start))).collect();
    while let Some(Reverse((_, node))) = heap.pop() {
        let distance = distances[&node];
        for (next, step_cost) in successors(node) {
            let cost = distance + step_cost;
            if distances.get(&next).is_none_or(|&known| cost < known) {
                distances.insert(next, cost);
                heap.push(Reverse((cost.to_bits(), next)));
            }
        }
    }
    distances
}

/// How many shortest paths lead from the nodes at distance 0 to a goal at distance `best`, or
/// `None` if that overflows. Every step must cost more than [`TIE`].
pub fn count_shortest<N: Copy + Ord>(
    distances: &BTreeMap<N, f64>,
    successors: impl Fn(N) -> Vec<(N, f64)>,
    is_goal: impl Fn(N) -> bool,
    best: f64,
) -> Option<u128> {
    let mut furthest_first: Vec<N> =
        distances.keys().copied().filter(|node| distances[node] < best + TIE).collect();
    furthest_first.sort_by(|a, b| distances[b].total_cmp(&distances[a]));

    // Only the nodes that lead to a goal are listed.
    let mut counts: BTreeMap<N, u128> = BTreeMap::new();
    let mut total: u128 = 0;
    for node in furthest_first {
        let is_onward = |(next, cost): &(N, f64)| {
            counts.contains_key(next) && distances[&node] + cost < distances[next] + TIE
        };
        // Two steps between the same nodes make one path.
        let onward: BTreeSet<N> =
            successors(node).into_iter().filter(is_onward).map(|(next, _)| next).collect();
        let ending_here = u128::from(is_goal(node));
        let count =
            onward.iter().try_fold(ending_here, |sum, next| sum.checked_add(counts[next]))?;
        if count > 0 {
            counts.insert(node, count);
        }
        if distances[&node] == 0.0 {
            total = total.checked_add(count)?;
        }
    }
    Some(total)
}
