//! The main loop of a search by blocks.
//!
//! The loop takes the next waiting block, has the kernel settle it, checks the block's goals, and
//! follows its non-local edges. Reaching a goal does not end the search, since another block may
//! still hold a shorter path. Instead it lowers the *cutoff*, the key at which blocks stop being
//! settled. The search ends when no waiting block has a key below the cutoff.

use std::task::Poll;

use super::{BlockKernel, GaveUp, TouchedBlocks};
use crate::grid::{BLOCK, Layout, Pos, Tiling};
use crate::kernels::Block;
use crate::search::{BorderHeuristic, CellStep, Goals, Graph, Output, Query, Until};
use crate::support::{Pooled, QuickMap, Sparse, lesser};

/// A search by blocks. It borrows nothing, so it can pause.
pub(crate) struct Sweep<K: BlockKernel> {
    pub kernel: K,
    pub blocks: TouchedBlocks<K>,
    /// The greatest distance that counts as reached. It falls when a goal is found.
    pub limit: f64,
    /// By its head, the last non-local edge that improved each cell, if the kernel needs them.
    pub last_gains: QuickMap<u32, CellStep>,
    /// How many of the query's roots have been added to their blocks.
    roots_added: usize,
}

impl<K: BlockKernel> Sweep<K> {
    pub fn new(kernel: K, layout: Layout, query: Query<'_>) -> Self {
        // A field's blocks go to the user, so they are not scratch memory.
        let store = match query.output {
            Output::Tree => Sparse::default(),
            Output::Path | Output::Distances => std::mem::take(&mut *Pooled::take()),
        };
        Self::in_store(kernel, layout, query, store)
    }

    /// A search that keeps its blocks in `store`, which must be empty.
    pub fn in_store(kernel: K, layout: Layout, query: Query<'_>, store: Sparse<K::Block>) -> Self {
        Self {
            kernel,
            blocks: TouchedBlocks::new(layout, query, store),
            limit: query.limit,
            last_gains: QuickMap::default(),
            roots_added: 0,
        }
    }

    /// Settles up to `budget` blocks. Returns `Ready` if the search has ended, and `Pending` if the
    /// budget ran out first.
    pub fn advance(
        &mut self,
        graph: &Graph<'_>,
        query: Query<'_>,
        heuristic: &dyn BorderHeuristic,
        budget: usize,
    ) -> Result<Poll<()>, GaveUp> {
        while self.roots_added < query.roots.len() {
            self.blocks.store.grow_early().ok_or(GaveUp::OutOfMemory)?;
            self.roots_added += self.add_row_of_roots(query, self.roots_added, heuristic);
        }
        for _ in 0..budget {
            let Some(visit) = self.blocks.pop() else {
                return Ok(Poll::Ready(()));
            };
            self.blocks.store.grow_early().ok_or(GaveUp::OutOfMemory)?;
            self.kernel.settle(graph, &mut self.blocks, visit, heuristic)?;
            if !self.blocks.status(visit.slot).is_visited {
                self.end_first_visit(graph, query.goals, visit.slot)?;
            }
            self.check_goals(visit.slot, query.until);
            self.follow_nonlocal_edges(visit.slot, heuristic);
        }
        Ok(if self.blocks.is_idle() { Poll::Ready(()) } else { Poll::Pending })
    }

    /// The goals that are within the limit, in ascending order. Once the search has ended, they are
    /// the nearest.
    pub fn goals(&self) -> Vec<u32> {
        let TouchedBlocks { layout, ref store, ref scratch, .. } = self.blocks;
        let mut goals = Vec::new();
        for in_row in &scratch.survey.goals {
            let block = store.get(Tiling::of(layout).index(in_row.first));
            let nearest =
                in_row.reached_in(block).filter(|&goal| block.distance(goal) <= self.limit);
            goals.extend(nearest.map(|goal| layout.index(goal) as u32));
        }
        goals.sort_unstable();
        goals
    }

    /// The number of cells in the blocks that the search has touched.
    pub fn cells_touched(&self) -> usize {
        self.blocks.store.items.len() * BLOCK * BLOCK
    }

    /// Whether the search has touched a block that has a cell within `reach` rows and columns of
    /// `pos`.
    pub fn has_come_near(&self, pos: Pos, reach: usize) -> bool {
        let TouchedBlocks { layout, ref store, .. } = self.blocks;
        let starts = |at: usize, size: usize| {
            (at.saturating_sub(reach) / BLOCK * BLOCK..size.min(at + reach + 1)).step_by(BLOCK)
        };
        let is_touched = |origin| store.is_added(Tiling::of(layout).index(origin));
        starts(pos.row, layout.rows)
            .any(|row| starts(pos.col, layout.cols).any(|col| is_touched(Pos::new(row, col))))
    }

    /// The heads of the non-local edges out of the visited blocks.
    pub fn heads(&self) -> impl Iterator<Item = u32> {
        self.blocks.scratch.survey.nonlocal_edges.iter().map(|edge| edge.head)
    }

    /// Adds the root numbered `first_root`, and those after it that are in the same row of the same
    /// block. Returns how many roots were added.
    #[inline(always)]
    fn add_row_of_roots(
        &mut self,
        query: Query<'_>,
        first_root: usize,
        heuristic: &dyn BorderHeuristic,
    ) -> usize {
        let layout = self.blocks.layout;
        let pos = layout.pos(query.roots[first_root] as usize);
        let first_cell = Pos::new(pos.row, pos.col / BLOCK * BLOCK);
        let row_start = layout.index(first_cell);
        let row_end = (row_start + BLOCK.min(layout.cols - first_cell.col)) as u32;
        let count = query.roots[first_root..].iter().take_while(|&&root| root < row_end).count();
        let offers = (first_root..first_root + count)
            .map(|nth| (query.roots[nth] as usize - row_start, query.seed(nth)));

        let slot = self.blocks.slot(pos);
        let (block, pending) = self.blocks.get_mut(slot);
        let key = self.kernel.lower(block, pending, first_cell, offers, heuristic);
        self.blocks.wake(slot, key);
        count
    }

    /// Lists a block's goals and non-local edges, and marks it as visited.
    #[inline(always)]
    fn end_first_visit(
        &mut self,
        graph: &Graph<'_>,
        goals: Goals<'_>,
        slot: usize,
    ) -> Result<(), GaveUp> {
        let scratch = &mut *self.blocks.scratch;
        let status = &mut scratch.statuses[slot];
        status.surveyed = scratch.survey.add_block(graph, goals, status.origin)?;
        status.is_visited = true;
        Ok(())
    }

    /// Lowers the limit and the cutoff to suit the nearest goal that has been reached in a block.
    #[inline]
    fn check_goals(&mut self, slot: usize, until: Until) {
        let TouchedBlocks { store, scratch, cutoff, .. } = &mut self.blocks;
        let block = &store.items[slot];
        let rows = &scratch.statuses[slot].surveyed.goals;
        let mut distance = f64::INFINITY;
        for in_row in &scratch.survey.goals[rows.start as usize..rows.end as usize] {
            for goal in in_row.reached_in(block) {
                distance = lesser(distance, block.distance(goal));
            }
        }
        if distance <= self.limit && distance < f64::INFINITY {
            let farthest_wanted = match until {
                Until::NearestGoals(precision) => precision.upper_bound(distance),
                Until::OneGoal | Until::Exhausted => distance,
            };
            self.limit = self.limit.min(farthest_wanted);
            *cutoff = K::cutoff(self.limit, until != Until::OneGoal);
        }
    }

    /// Offers a distance to the head of each non-local edge out of a block.
    #[inline]
    fn follow_nonlocal_edges(&mut self, slot: usize, heuristic: &dyn BorderHeuristic) {
        let blocks = &mut self.blocks;
        for nth in blocks.status(slot).surveyed.nonlocal_edges.clone() {
            let edge = blocks.scratch.survey.nonlocal_edges[nth as usize];
            let tail = blocks.layout.pos(edge.tail as usize);
            let head = blocks.layout.pos(edge.head as usize);
            let distance = blocks.store.items[slot].distance(tail) + edge.cost;
            if blocks.offer(&self.kernel, head, distance, heuristic)
                && self.kernel.needs_last_gains()
            {
                self.last_gains.insert(edge.head, edge);
            }
        }
    }
}
