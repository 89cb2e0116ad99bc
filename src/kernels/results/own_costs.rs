//! Recovers the costs of paths that are lost in rounding because their root's seed (its starting
//! distance) is huge.
//!
//! A path's own cost is the distance at its end minus the seed of its root. But adding small steps
//! to a huge seed loses their low bits: 10¹⁷ + 3 rounds to 10¹⁷. So for cells near such a seed, the
//! steps are summed separately.

use super::Tree;
use crate::search::{Graph, Query};
use crate::support::QuickMap;

/// A cost that is at least this fraction of its seed loses no more than 10 bits when added to the
/// seed.
const EXACT_ENOUGH: f64 = 1.0 / 1024.0;

/// Maps each cell to the cost of the path from its root, if that cost is too small beside the seed
/// to be recovered by subtraction.
pub(crate) fn own_costs(graph: &Graph<'_>, tree: &Tree, query: Query<'_>) -> QuickMap<u32, f64> {
    let pos = |cell: u32| graph.board.layout.pos(cell as usize);
    let mut costs = QuickMap::default();
    let mut unexpanded = Vec::new();
    for (root, seed) in query.seeded_roots() {
        if tree.get(pos(root)) != Some(seed) || tree.parent(pos(root)).is_some() {
            continue;
        }
        let is_hidden = |cost: f64| cost < EXACT_ENOUGH * seed.abs();
        unexpanded.push(root);
        while let Some(cell) = unexpanded.pop() {
            let so_far = costs.get(&cell).copied().unwrap_or(0.0);
            // Subtraction is often exact all the same, as it is with whole numbers.
            if tree.get(pos(cell)).is_some_and(|distance| distance - seed == so_far) {
                costs.remove(&cell);
            }
            graph.for_each_step(cell, |step| {
                let is_child =
                    |head| tree.get(head).is_some() && tree.parent(head) == Some(pos(cell));
                if is_hidden(so_far + step.cost) && is_child(pos(step.head)) {
                    // Two steps may join the same cells.
                    let cost = costs.entry(step.head).or_insert_with(|| {
                        unexpanded.push(step.head);
                        f64::INFINITY
                    });
                    *cost = cost.min(so_far + step.cost);
                }
            });
        }
    }
    costs
}
