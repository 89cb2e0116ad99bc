//! Completes the parents of a field in blocks of costs.
//!
//! The kernel records a parent only if that parent is nearer and is in the same block. That leaves
//! the roots, the cells that are entered from another block or by a non-local edge, and the cells
//! on a [plateau](super::tight), where neighbours have equal distances.

use std::cell::RefCell;
use std::task::Poll;

use super::CostBlock;
use super::tight::{Plateaus, cost_at, parent_step_in};
use crate::grid::{BLOCK, Layout, Pos, Tiling};
use crate::kernels::blocks::cross_wide_plateaus;
use crate::search::{Fifo, Graph, Parent, Query, Space, Visited};
use crate::support::{QuickMap, Sparse};
use crate::tuning::{CELLS_PER_REPORT, WIDE_PLATEAU};

/// Gives a parent to each reached cell that has none, and returns the non-local parents. Returns
/// `None` if no parent can be found for some cell, which means that the rule's answers have
/// changed. It also returns `None` if the search is cancelled.
pub(crate) fn assign_remaining_parents(
    graph: &Graph<'_>,
    blocks: &mut Sparse<CostBlock>,
    query: Query<'_>,
) -> Option<QuickMap<u32, u32>> {
    let layout = graph.board.layout;
    let reverse = &graph.reversed();
    let touched = blocks.indices();
    // The search of the plateaus reads the blocks' costs while it writes their parents.
    let blocks = &RefCell::new(blocks);
    let distance = |cell| cost_at(&blocks.borrow(), layout, cell);
    let mut parents =
        FieldParents { layout, blocks, limit: query.limit, nonlocal_parents: QuickMap::default() };
    // A root that was reached for less than its seed gets a parent like any other cell.
    for (root, _) in query.seeded_roots().filter(|&(root, seed)| distance(root) == seed) {
        parents.assign(layout.pos(root as usize), Parent::ROOT, root);
    }

    let mut unassigned = Vec::new();
    let mut blocks_with_plateaus = Vec::new();
    let mut wide = Vec::new();
    let mut visits = 0_usize;
    // Returns false if the search is cancelled.
    let mut may_visit_a_block = || {
        visits += 1;
        !visits.is_multiple_of(CELLS_PER_REPORT / (BLOCK * BLOCK))
            || query.check_cancelled().is_ok()
    };
    for block in touched {
        may_visit_a_block().then_some(())?;
        parents.list_unassigned(block, &mut unassigned);
        if unassigned.len() >= WIDE_PLATEAU {
            wide.push(block as u32);
        } else if !parents.assign_nearer(reverse, &unassigned) {
            blocks_with_plateaus.push(block);
        }
    }
    cross_wide_plateaus(
        reverse,
        &mut blocks.borrow_mut(),
        &wide,
        query.limit,
        &mut may_visit_a_block,
    )?;
    for block in wide {
        may_visit_a_block().then_some(())?;
        parents.list_unassigned(block as usize, &mut unassigned);
        if !parents.assign_nearer(reverse, &unassigned) {
            blocks_with_plateaus.push(block as usize);
        }
    }

    // The remaining plateau cells get parents from a breadth-first search. It starts at the cells
    // of the same plateaus that have parents already.
    let mut entrances = Vec::new();
    let mut backwards = Plateaus { graph: reverse, distance };
    for &block in &blocks_with_plateaus {
        may_visit_a_block().then_some(())?;
        parents.list_unassigned(block, &mut unassigned);
        for &pos in &unassigned {
            let Ok(()) = backwards.expand(layout.index(pos) as u32, |_, edge| {
                entrances.extend(parents.contains(edge.head).then_some(edge.head));
            });
        }
    }
    let mut search = Fifo::new(parents, entrances);
    let plateaus = &mut Plateaus { graph, distance };
    let budget = query.cells_per_report();
    while let Ok(Poll::Pending) = search.advance(plateaus, |_, _| false, u32::MAX, budget) {
        query.check_cancelled().ok()?;
    }
    for block in blocks_with_plateaus {
        search.visited.list_unassigned(block, &mut unassigned);
        if !unassigned.is_empty() {
            return None;
        }
    }
    Some(search.visited.nonlocal_parents)
}

/// A field's parents, as the visited set of a search of the plateaus. A cell counts as visited if
/// it has a parent.
struct FieldParents<'a> {
    layout: Layout,
    blocks: &'a RefCell<&'a mut Sparse<CostBlock>>,
    /// A cell whose cost is above this was not reached.
    limit: f64,
    nonlocal_parents: QuickMap<u32, u32>,
}

impl FieldParents<'_> {
    #[inline]
    fn assign(&mut self, pos: Pos, parent: Parent, parent_cell: u32) {
        let mut blocks = self.blocks.borrow_mut();
        let block = blocks.get_mut(Tiling::of(self.layout).index(pos));
        block.parents[pos.row % BLOCK][pos.col % BLOCK] = parent;
        if parent == Parent::ELSEWHERE {
            self.nonlocal_parents.insert(self.layout.index(pos) as u32, parent_cell);
        }
    }

    /// Gives each of `cells` a parent that is nearer than it is. Returns whether they all have one.
    #[inline(never)]
    fn assign_nearer(&mut self, reverse: &Graph<'_>, cells: &[Pos]) -> bool {
        let mut have_all_one = true;
        for &pos in cells {
            let step = parent_step_in(reverse, &self.blocks.borrow(), pos);
            match step {
                Some(step) => self.assign(pos, step.parent(), step.head),
                None => have_all_one = false,
            }
        }
        have_all_one
    }

    /// Fills `cells` with those of a block that were reached and have no parent.
    fn list_unassigned(&self, block: usize, cells: &mut Vec<Pos>) {
        let origin = Tiling::of(self.layout).origin(block);
        cells.clear();
        let list = |row, col| cells.push(Pos::new(origin.row + row, origin.col + col));
        self.blocks.borrow().get(block).for_each_without_parent(self.limit, list);
    }
}

impl Visited for FieldParents<'_> {
    fn contains(&self, node: u32) -> bool {
        let pos = self.layout.pos(node as usize);
        let blocks = self.blocks.borrow();
        let block = blocks.get(Tiling::of(self.layout).index(pos));
        block.parents[pos.row % BLOCK][pos.col % BLOCK] != Parent::UNKNOWN
    }

    fn insert(&mut self, node: u32, _: u32, parent: Parent, from: u32) {
        // This search's roots are cells that have their parents already.
        if parent != Parent::ROOT {
            self.assign(self.layout.pos(node as usize), parent, from);
        }
    }
}
