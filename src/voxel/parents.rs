//! The parents that a search by blocks did not record.
//!
//! A step is *tight* if it leads to its head at no loss. Any tight step from a nearer voxel gives a parent. A voxel that
//! has none is on a *plateau*, where steps cost 0 or are lost in rounding. Tight steps form cycles there, so a plateau is
//! crossed breadth first.

use std::collections::VecDeque;

use super::Voxel;
use super::by_block::Kernel;
use super::graph::Graph;
use super::store::Store;
use crate::grid::BLOCK;
use crate::kernels::is_tight;
use crate::search::{Labels, Parent};
use crate::support::QuickMap;

/// Names the parent of every voxel within `limit`. `None` if one has no parent, since the rule has changed its answers.
pub(super) fn name_all(
    graph: &Graph<'_>,
    kernel: &mut Kernel<'_>,
    store: &mut Store,
    limit: f64,
) -> Option<()> {
    let mut unnamed = Vec::new();
    for slot in 0..store.blocks.touched.len() {
        let block = store.blocks.touched[slot];
        kernel.name_parents(store, block).ok()?;
        if block.all_rows().any(|(_, _, row)| unnamed_lanes(store, row, limit) != 0) {
            unnamed.push(block);
        }
    }
    let mut has_unnamed = false;
    // The first pass names them all. The second only checks that it has.
    for _ in 0..2 {
        has_unnamed = false;
        for (_, _, row) in unnamed.iter().flat_map(|block| block.all_rows()) {
            for lane in 0..BLOCK {
                if unnamed_lanes(store, row, limit) >> lane & 1 == 1 {
                    has_unnamed = true;
                    cross_plateau_from(graph, store, (row * BLOCK + lane) as u32);
                }
            }
        }
    }
    (!has_unnamed).then_some(())
}

/// A bit for each voxel of a row that is within `limit` and has no parent.
#[inline]
fn unnamed_lanes(store: &Store, row: usize, limit: f64) -> u16 {
    let row = &store.blocks.rows[row];
    let is_unnamed =
        |lane: usize| (row.tags[lane] == Parent::UNKNOWN.0) & (row.values[lane] <= limit);
    (0..BLOCK).fold(0, |lanes, lane| lanes | u16::from(is_unnamed(lane)) << lane)
}

/// If a tight step leads to `node` from a voxel that has a parent, this names all the plateau's voxels that lie beyond it.
fn cross_plateau_from(graph: &Graph<'_>, store: &mut Store, node: u32) {
    let level = store.get(node).distance;
    let mut queue = VecDeque::new();
    graph.for_each_step_into(store.pos(node), &mut |step| {
        let tail = store.get(store.node(step.head));
        queue.extend(
            (tail.parent() != Parent::UNKNOWN && tail.distance == level).then_some(step.head),
        );
    });
    while let Some(tail) = queue.pop_front() {
        graph.for_each_step(tail, |step| {
            let head = store.node(step.head);
            let label = store.get(head);
            if label.parent() == Parent::UNKNOWN
                && label.distance == level
                && is_tight(level, step.cost, level)
            {
                store.set_parent(head, Parent(step.direction as u8));
                queue.push_back(step.head);
            }
        });
    }
}

/// The voxels from `end` back to a root. `None` if there is no such way, since the rule has changed its answers.
pub(super) fn trace(graph: &Graph<'_>, store: &Store, end: Voxel) -> Option<Vec<Voxel>> {
    let mut voxels = vec![end];
    // The search of the plateau that the path has come to. By node, it has the voxel that follows on the way to `end`.
    let mut next_voxels = QuickMap::<u32, Voxel>::default();
    let mut queue = VecDeque::from([end]);
    while let Some(pos) = queue.pop_front() {
        let label = store.get(store.node(pos));
        let mut nearer = None;
        graph.for_each_step_into(pos, &mut |step| {
            let node = store.node(step.head);
            let there = store.get(node).distance;
            if nearer.is_some() || !is_tight(there, step.cost, label.distance) {
            } else if there < label.distance {
                nearer = Some(step.head);
            } else if !next_voxels.contains_key(&node) {
                next_voxels.insert(node, pos);
                queue.push_back(step.head);
            }
        });
        if nearer.is_none() && label.parent() != Parent::ROOT {
            continue;
        }
        // The path leaves the plateau at `pos`, which is most often where it came in.
        let entered_at = voxels.len();
        let mut on_plateau = pos;
        while on_plateau != voxels[entered_at - 1] {
            voxels.push(on_plateau);
            on_plateau = next_voxels[&store.node(on_plateau)];
        }
        voxels[entered_at..].reverse();
        let Some(nearer) = nearer else { return Some(voxels) };
        voxels.push(nearer);
        queue.clear();
        queue.push_back(nearer);
    }
    None
}
