//! A shortest-path tree: each reached cell's distance and parent, whichever kernel found them.

use super::{StepBlock, Store, TracedPath};
use crate::grid::{BLOCK, Pos, Tiling};
use crate::moves::{Board, KING, opposite};
use crate::search::{CellLabels, Labels, Length, Parent};
use crate::support::{PAGE, QuickMap, Sparse, trace};

#[derive(Clone)]
pub(crate) struct Tree {
    pub board: Board,
    pub store: Store,
    /// Maps a cell's index to its parent's, for the parents that a direction cannot name.
    pub nonlocal_parents: QuickMap<u32, u32>,
    /// Maps a cell's index to the cost of its path, where [a huge seed hides](super::own_costs())
    /// that cost.
    pub own_costs: QuickMap<u32, f64>,
}

impl Tree {
    /// The tree is boxed, since a board is large enough that copying it would slow a short search.
    #[inline]
    pub fn new(board: &Board, store: Store) -> Box<Self> {
        Box::new(Self {
            board: board.clone(),
            store,
            nonlocal_parents: QuickMap::default(),
            own_costs: QuickMap::default(),
        })
    }

    #[inline]
    pub fn get(&self, pos: Pos) -> Option<f64> {
        self.store.get(self.board.layout, pos)
    }

    /// Calls `visit` with each reached cell, in reading order.
    pub fn for_each_reached(&self, visit: &mut dyn FnMut(Pos)) {
        let layout = self.board.layout;
        self.store.for_each_distance(layout, |index, _| visit(layout.pos(index)));
    }

    /// The roots of a field that has no seeds, in ascending order.
    pub fn roots(&self) -> Vec<u32> {
        let layout = self.board.layout;
        let mut roots = self.store.cells_at_zero(layout);
        roots.retain(|&cell| self.parent(layout.pos(cell as usize)).is_none());
        roots.sort_unstable();
        roots
    }

    /// The cell one step nearer the roots than `pos`, which must have been reached.
    pub fn parent(&self, pos: Pos) -> Option<Pos> {
        let layout = self.board.layout;
        let index = layout.index(pos);
        let recorded = match &self.store {
            Store::StepLabels(pages) => pages.get(index / PAGE)[index % PAGE].parent(),
            Store::CostLabels(pages) => pages.get(index / PAGE)[index % PAGE].parent(),
            Store::CostBlocks { blocks, .. } => {
                blocks.get(Tiling::of(layout).index(pos)).parents[pos.row % BLOCK][pos.col % BLOCK]
            }
            // These kernels record no parents: any nearer cell with a move that leads here will do.
            Store::Flooded { steps, entries } => {
                return self
                    .nearer_in_flood(steps, entries, pos)
                    .or_else(|| self.nonlocal_parent(pos));
            }
            Store::StepBlocks { blocks, .. } => return self.parent_in_step_blocks(blocks, pos),
        };
        match recorded {
            Parent::ELSEWHERE => self.nonlocal_parent(pos),
            _ => self.board.behind(pos, recorded.direction()?),
        }
    }

    /// The path between `end` and its root, if `end` was reached. The path's cost does not include
    /// the root's seed.
    pub fn trace(&self, end: Pos) -> Option<TracedPath> {
        self.trace_or(end, &|_| None)
    }

    /// Like [`trace`](Self::trace), but asks `otherwise` for any parent that the tree lacks.
    pub fn trace_or(&self, end: Pos, otherwise: &dyn Fn(Pos) -> Option<Pos>) -> Option<TracedPath> {
        let distance = self.get(end)?;
        let cells = match &self.store {
            // Tracing takes much of the time of a search in blocks of steps, so this store has its
            // own copy of the loop.
            Store::StepBlocks { blocks, .. } => trace(end, distance as usize, |pos| {
                self.parent_in_step_blocks(blocks, pos).or_else(|| otherwise(pos))
            }),
            _ => trace(end, 0, |pos| self.parent(pos).or_else(|| otherwise(pos))),
        };
        let seed = self.get(*cells.last()?)?;
        let own_cost = self.own_costs.get(&(self.board.layout.index(end) as u32));
        Some(TracedPath { cells, cost: own_cost.copied().unwrap_or(distance - seed) })
    }

    fn nonlocal_parent(&self, pos: Pos) -> Option<Pos> {
        cell_named_by(Parent::ELSEWHERE, pos, &self.board, &self.nonlocal_parents)
    }

    /// A cell that has fewer steps than `pos`, and a legal move into it.
    fn nearer_in_flood(&self, steps: &[u32], entries: &[u8], pos: Pos) -> Option<Pos> {
        let layout = self.board.layout;
        let index = layout.index(pos);
        let legal = (0..KING.len()).filter(|direction| entries[index] & 1 << direction != 0);
        let mut behind = legal.filter_map(|direction| self.board.behind(pos, direction));
        behind.find(|&behind| steps[layout.index(behind)] < steps[index])
    }

    /// An adjacent cell that has fewer steps than `pos` and an exit to it, or else its non-local
    /// parent.
    #[inline(always)]
    fn parent_in_step_blocks(&self, blocks: &Sparse<StepBlock>, pos: Pos) -> Option<Pos> {
        let layout = self.board.layout;
        let tiling = Tiling::of(layout);
        let home = blocks.get(tiling.index(pos));
        let steps = home.steps[pos.row % BLOCK][pos.col % BLOCK];
        for heading in 0..KING.len() {
            let from = pos.shifted(KING[opposite(heading)]);
            let block = match Tiling::share_a_block(from, pos) {
                true => home,
                false if layout.contains(from) => blocks.get(tiling.index(from)),
                false => continue,
            };
            let row = from.row % BLOCK;
            let col = from.col % BLOCK;
            let has_exit = block.exits[row][col] & 1 << heading != 0;
            // One branch for both tests, since neither can be predicted.
            if (block.steps[row][col] < steps) & has_exit {
                return Some(from);
            }
        }
        self.nonlocal_parent(pos)
    }
}

/// The parent of a cell whose label is still in scratch memory.
#[inline]
pub(crate) fn recorded_parent<D: Length>(
    board: &Board,
    labels: &CellLabels<D>,
    pos: Pos,
) -> Option<Pos> {
    let parent = labels.get(board.layout.index(pos) as u32).parent();
    cell_named_by(parent, pos, board, &labels.nonlocal_parents)
}

/// The cell that the record at `pos` names as its parent.
#[inline]
fn cell_named_by(
    parent: Parent,
    pos: Pos,
    board: &Board,
    nonlocal_parents: &QuickMap<u32, u32>,
) -> Option<Pos> {
    match parent.direction() {
        Some(direction) => board.behind(pos, direction),
        None if parent == Parent::ELSEWHERE => {
            let cell = nonlocal_parents.get(&(board.layout.index(pos) as u32))?;
            Some(board.layout.pos(*cell as usize))
        }
        None => None,
    }
}
