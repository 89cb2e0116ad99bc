//! A shortest-path tree: each reached cell's distance and parent, whichever kernel found them.

use std::ops::Range;

use fearless_simd::Level;

use super::{BLOCK, CostBlock, Label, PAGE, Parent, Pooled, QuickMap, Sparse, StepBlock};
use super::{Square, Tiling, huge, with_simd};
use crate::geometry::{Board, KING, opposite};
use crate::values::{Length, Pos, Private, UNSEEN};

#[derive(Clone)]
pub(crate) struct Tree<D: Length> {
    pub board: Board,
    pub store: Store<D>,
    /// By index, the parents that the store cannot name.
    pub far_parents: QuickMap<u32, u32>,
}

/// Blocks come with a limit: a distance above it was not settled, and counts as not reached.
#[derive(Clone)]
pub(crate) enum Store<D: Length> {
    /// From a cell-by-cell loop.
    Labels(Sparse<[Label<D>; PAGE]>),
    /// From the flood: for every index, its steps and a bit for each legal move into it.
    Flooded {
        steps: Vec<u32>,
        entries: Vec<u8>,
    },
    Steps {
        blocks: Sparse<StepBlock>,
        limit: u16,
    },
    Costs {
        blocks: Sparse<CostBlock>,
        limit: f64,
    },
}

impl<D: Length> Tree<D> {
    /// Boxed, since a board is large enough for its copies to show in a short search.
    #[inline]
    pub fn new(board: &Board, store: Store<D>) -> Box<Self> {
        Box::new(Self { board: board.clone(), store, far_parents: QuickMap::default() })
    }

    #[inline]
    pub fn get(&self, pos: Pos) -> Option<D> {
        let layout = self.board.layout;
        if !layout.contains(pos) {
            return None;
        }
        let (index, block) = (layout.index(pos), Tiling::of(layout).index(pos));
        let (row, col) = (pos.row % BLOCK, pos.col % BLOCK);
        match &self.store {
            Store::Labels(pages) => pages.get(index / PAGE)[index % PAGE].reached(),
            Store::Flooded { steps, .. } => (steps[index] < UNSEEN).then(|| steps[index].into()),
            Store::Steps { blocks, limit } => {
                let steps = blocks.get(block).steps[row][col];
                (steps <= *limit).then(|| u32::from(steps).into())
            }
            Store::Costs { blocks, limit } => {
                let cost = blocks.get(block).costs[row][col];
                (cost <= *limit).then(|| D::from_cost(cost, Private))
            }
        }
    }

    /// The cell one step nearer the roots than `pos`, which must have been reached.
    #[inline(always)]
    pub fn parent(&self, pos: Pos) -> Option<Pos> {
        let layout = self.board.layout;
        let index = layout.index(pos);
        let parent = match &self.store {
            Store::Labels(pages) => pages.get(index / PAGE)[index % PAGE].parent(),
            Store::Flooded { steps, entries } => {
                let legal = (0..8).filter(|direction| entries[index] & 1 << direction != 0);
                let mut behind = legal.filter_map(|direction| self.board.behind(pos, direction));
                match behind.find(|&behind| steps[layout.index(behind)] < steps[index]) {
                    None => Parent::ELSEWHERE,
                    neighbor => return neighbor,
                }
            }
            Store::Steps { blocks, .. } => match self.nearer_neighbor(blocks, pos) {
                None => Parent::ELSEWHERE,
                neighbor => return neighbor,
            },
            Store::Costs { blocks, .. } => {
                let block = blocks.get(Tiling::of(layout).index(pos));
                Parent(block.bytes[pos.row % BLOCK][pos.col % BLOCK])
            }
        };
        parent.of(pos, &self.board, &self.far_parents)
    }

    /// An adjacent cell that has fewer steps than `pos` and an exit to it.
    #[inline(always)]
    fn nearer_neighbor(&self, blocks: &Sparse<StepBlock>, pos: Pos) -> Option<Pos> {
        let (layout, tiling) = (self.board.layout, Tiling::of(self.board.layout));
        let home = blocks.get(tiling.index(pos));
        let steps = home.steps[pos.row % BLOCK][pos.col % BLOCK];
        for heading in 0..KING.len() {
            let from = pos.shifted(KING[opposite(heading)]);
            let is_at_home = (from.row ^ pos.row) | (from.col ^ pos.col) < BLOCK;
            let block = match is_at_home {
                true => home,
                false if layout.contains(from) => blocks.get(tiling.index(from)),
                false => continue,
            };
            let (row, col) = (from.row % BLOCK, from.col % BLOCK);
            let has_exit = block.exits[row][col] & 1 << heading != 0;
            if (block.steps[row][col] < steps) & has_exit {
                return Some(from);
            }
        }
        None
    }

    /// Ranges of indices that hold every reached cell, in reading order.
    pub fn spans(&self) -> Vec<Range<usize>> {
        let (layout, tiling) = (self.board.layout, Tiling::of(self.board.layout));
        let blocks = match &self.store {
            Store::Labels(pages) => {
                return pages.indices().iter().map(|page| page * PAGE..(page + 1) * PAGE).collect();
            }
            Store::Flooded { .. } => return (0..layout.rows).map(|row| layout.row(row)).collect(),
            Store::Steps { blocks, .. } => blocks.indices(),
            Store::Costs { blocks, .. } => blocks.indices(),
        };
        let corners: Vec<Pos> = blocks.into_iter().map(|index| tiling.corner(index)).collect();
        let mut spans = Vec::new();
        for band in corners.chunk_by(|a, b| a.row == b.row) {
            for row in (band[0].row..layout.rows).take(BLOCK) {
                let Range { start, end } = layout.row(row);
                let starts = band.iter().map(|corner| start + corner.col);
                spans.extend(starts.map(|start| start..end.min(start + BLOCK)));
            }
        }
        spans
    }

    /// Calls `visit` with each reached cell's index and distance, in reading order.
    #[inline]
    pub fn for_each_distance(&self, mut visit: impl FnMut(usize, D)) {
        let layout = self.board.layout;
        for span in self.spans() {
            let Store::Costs { blocks, limit } = &self.store else {
                let reached = span.filter_map(|index| Some((index, self.get(layout.pos(index))?)));
                reached.for_each(|(index, distance)| visit(index, distance));
                continue;
            };
            // A span is one row of one block.
            let first = layout.pos(span.start);
            let costs = &blocks.get(Tiling::of(layout).index(first)).costs[first.row % BLOCK];
            for (index, &cost) in span.zip(costs).filter(|(_, cost)| *cost <= limit) {
                visit(index, D::from_cost(cost, Private));
            }
        }
    }

    /// Every cell's distance, in reading order.
    pub fn to_vec(&self, unreached: D) -> Vec<D> {
        let layout = self.board.layout;
        // The last block of a row is copied whole, and what overhangs is then cut off.
        let mut all = huge::with_capacity(layout.rows * layout.cols + BLOCK);
        match &self.store {
            Store::Labels(_) => {
                all.extend(layout.positions().map(|pos| self.get(pos).unwrap_or(unreached)));
            }
            Store::Flooded { steps, .. } => {
                let distance = |&steps: &u32| if steps < UNSEEN { steps.into() } else { unreached };
                for row in 0..layout.rows {
                    all.extend(steps[layout.row(row)].iter().map(distance));
                }
            }
            &Store::Steps { ref blocks, limit } => self.copy_blocks(
                &mut all,
                |index| &blocks.get(index).steps,
                |steps| if steps <= limit { u32::from(steps).into() } else { unreached },
            ),
            &Store::Costs { ref blocks, limit } => self.copy_blocks(
                &mut all,
                |index| &blocks.get(index).costs,
                |cost| if cost <= limit { D::from_cost(cost, Private) } else { unreached },
            ),
        }
        all
    }

    fn copy_blocks<'a, V: Copy + 'a>(
        &self,
        all: &mut Vec<D>,
        block: impl Fn(usize) -> &'a Square<V>,
        distance: impl Fn(V) -> D + Copy,
    ) {
        let (layout, tiling) = (self.board.layout, Tiling::of(self.board.layout));
        let mut band: Vec<&Square<V>> = Vec::new();
        with_simd!(Level::new(), _simd => for row in 0..layout.rows {
            if row % BLOCK == 0 {
                band.clear();
                band.extend((row / BLOCK * tiling.cols..).take(tiling.cols).map(&block));
            }
            for values in &band {
                all.extend_from_slice(&values[row % BLOCK].map(distance));
            }
            all.truncate((row + 1) * layout.cols);
        });
    }

    /// Keeps the blocks' memory for the thread's next search.
    pub fn recycle(self: Box<Self>) {
        match self.store {
            Store::Steps { blocks, .. } => *Pooled::take() = blocks,
            Store::Costs { blocks, .. } => *Pooled::take() = blocks,
            Store::Labels(_) | Store::Flooded { .. } => {}
        }
    }
}

impl Parent {
    /// The cell that this names as the parent of `pos`.
    #[inline]
    pub fn of(self, pos: Pos, board: &Board, far_parents: &QuickMap<u32, u32>) -> Option<Pos> {
        match self.direction() {
            Some(direction) => board.behind(pos, direction),
            None if self == Self::ELSEWHERE => {
                let parent = far_parents.get(&(board.layout.index(pos) as u32))?;
                Some(board.layout.pos(*parent as usize))
            }
            None => None,
        }
    }
}
