//! Each reached cell's distance, in the form in which its kernel left it.

use std::ops::Range;

use super::{Block, CostBlock, StepBlock};
use crate::grid::{BLOCK, Layout, Pos, Square, Tiling};
use crate::search::{Label, Length, UNSEEN};
use crate::support::{PAGE, Pooled, Sparse, huge, with_simd};

/// The most indices in one of a store's [spans](Store::spans).
pub(crate) const SPAN: usize = PAGE;

/// The distances of a search. The variants for blocks have a limit: a distance above it is not
/// final, and counts as not reached. The limit is always below the value that marks an unreached
/// cell, so one comparison excludes both.
#[derive(Clone)]
pub(crate) enum Store {
    /// From the FIFO loop.
    StepLabels(Sparse<[Label<u32>; PAGE]>),
    /// From the best-first loop.
    CostLabels(Sparse<[Label<f64>; PAGE]>),
    /// From the flood: for every index, its steps and a bit for each legal move into it. A cell
    /// that a repair has written keeps only the bit of its parent.
    Flooded {
        steps: Vec<u32>,
        entries: Vec<u8>,
    },
    StepBlocks {
        blocks: Sparse<StepBlock>,
        limit: u16,
    },
    CostBlocks {
        blocks: Sparse<CostBlock>,
        limit: f64,
    },
}

impl Store {
    /// The distance at `pos`, if that is in the grid and was reached. An `f64` holds steps exactly.
    #[inline]
    pub fn get(&self, layout: Layout, pos: Pos) -> Option<f64> {
        if !layout.contains(pos) {
            return None;
        }
        let index = layout.index(pos);
        let block = Tiling::of(layout).index(pos);
        let row = pos.row % BLOCK;
        let col = pos.col % BLOCK;
        match self {
            Self::StepLabels(pages) => {
                pages.get(index / PAGE)[index % PAGE].reached().map(f64::from)
            }
            Self::CostLabels(pages) => pages.get(index / PAGE)[index % PAGE].reached(),
            Self::Flooded { steps, .. } => (steps[index] < UNSEEN).then(|| steps[index].into()),
            Self::StepBlocks { blocks, limit } => {
                let steps = blocks.get(block).steps[row][col];
                (steps <= *limit).then(|| steps.into())
            }
            Self::CostBlocks { blocks, limit } => {
                let cost = blocks.get(block).costs[row][col];
                (cost <= *limit).then_some(cost)
            }
        }
    }

    /// How many cells the store has room for, reached or not.
    pub fn cells_held(&self) -> usize {
        match self {
            Self::StepLabels(pages) => pages.items.len() * PAGE,
            Self::CostLabels(pages) => pages.items.len() * PAGE,
            Self::Flooded { steps, .. } => steps.len(),
            Self::StepBlocks { blocks, .. } => blocks.items.len() * BLOCK * BLOCK,
            Self::CostBlocks { blocks, .. } => blocks.items.len() * BLOCK * BLOCK,
        }
    }

    /// Ranges of up to [`SPAN`] indices that hold every reached cell, in reading order.
    pub fn spans(&self, layout: Layout) -> Vec<Range<usize>> {
        match self {
            Self::StepLabels(pages) => spans_of_pages(&pages.indices()),
            Self::CostLabels(pages) => spans_of_pages(&pages.indices()),
            Self::Flooded { steps, .. } => (0..steps.len())
                .step_by(SPAN)
                .map(|start| start..steps.len().min(start + SPAN))
                .collect(),
            Self::StepBlocks { blocks, .. } => spans_of_blocks(layout, &blocks.indices()),
            Self::CostBlocks { blocks, .. } => spans_of_blocks(layout, &blocks.indices()),
        }
    }

    /// Fills `distances` from the span that starts at the index `first`. A cell that was not
    /// reached gets infinity.
    pub fn read_span(&self, layout: Layout, first: usize, distances: &mut [f64]) {
        fn fill<V: Copy>(distances: &mut [f64], values: &[V], distance: impl Fn(V) -> Option<f64>) {
            for (slot, &value) in distances.iter_mut().zip(values) {
                *slot = distance(value).unwrap_or(f64::INFINITY);
            }
        }
        let pos = layout.pos(first);
        let block = || Tiling::of(layout).index(pos);
        match self {
            Self::StepLabels(pages) => {
                fill(distances, &pages.get(first / PAGE)[first % PAGE..], |label| {
                    label.reached().map(f64::from)
                })
            }
            Self::CostLabels(pages) => {
                fill(distances, &pages.get(first / PAGE)[first % PAGE..], Label::reached)
            }
            Self::Flooded { steps, .. } => {
                for (index, slot) in (first..).zip(distances) {
                    // The flood writes in the fringe of a wrapping board.
                    let is_reached = steps[index] < UNSEEN && !layout.is_fringe(index);
                    *slot = if is_reached { steps[index].into() } else { f64::INFINITY };
                }
            }
            Self::StepBlocks { blocks, limit } => {
                fill(distances, &blocks.get(block()).steps[pos.row % BLOCK], |steps| {
                    (steps <= *limit).then(|| steps.into())
                })
            }
            Self::CostBlocks { blocks, limit } => {
                fill(distances, &blocks.get(block()).costs[pos.row % BLOCK], |cost| {
                    (cost <= *limit).then_some(cost)
                })
            }
        }
    }

    /// Calls `visit` with each reached cell's index and distance, in reading order.
    #[inline]
    pub fn for_each_distance(&self, layout: Layout, mut visit: impl FnMut(usize, f64)) {
        let mut distances = [0.0; SPAN];
        for span in self.spans(layout) {
            // Costs are read where they lie, so that their cache misses overlap with those of
            // `visit`.
            let (distances, limit) = if let Self::CostBlocks { blocks, limit } = self {
                let first = layout.pos(span.start);
                (&blocks.get(Tiling::of(layout).index(first)).costs[first.row % BLOCK][..], *limit)
            } else {
                self.read_span(layout, span.start, &mut distances[..span.len()]);
                (&distances[..], f64::MAX)
            };
            for (index, &distance) in
                span.zip(distances).filter(|&(_, &distance)| distance <= limit)
            {
                visit(index, distance);
            }
        }
    }

    /// The indices of the cells whose distance is 0, in no stated order.
    pub fn cells_at_zero(&self, layout: Layout) -> Vec<u32> {
        let mut cells = Vec::new();
        let Self::StepBlocks { blocks, .. } = self else {
            let mut list_if_zero = |index: usize, distance: f64| {
                cells.extend((distance == 0.0).then_some(index as u32));
            };
            self.for_each_distance(layout, &mut list_if_zero as &mut dyn FnMut(usize, f64));
            return cells;
        };
        // Reading these cell by cell would take as long as the search that made them.
        for block in blocks.indices() {
            let steps = blocks.get(block).steps.as_flattened();
            if steps.contains(&0) {
                let origin = Tiling::of(layout).origin(block);
                for nth in (0..steps.len()).filter(|&nth| steps[nth] == 0) {
                    let pos = Pos::new(origin.row + nth / BLOCK, origin.col + nth % BLOCK);
                    cells.push(layout.index(pos) as u32);
                }
            }
        }
        cells
    }

    /// Every cell's steps, in reading order.
    pub fn to_steps(&self, layout: Layout, unreached: u32) -> Vec<u32> {
        match self {
            Self::Flooded { steps, .. } => {
                let mut all = huge::with_capacity(layout.rows * layout.cols);
                let settled = |&steps: &u32| if steps < UNSEEN { steps } else { unreached };
                for row in 0..layout.rows {
                    all.extend(steps[layout.row(row)].iter().map(settled));
                }
                all
            }
            &Self::StepBlocks { ref blocks, limit } => copy_blocks(
                layout,
                |index| &blocks.get(index).steps,
                |steps| if steps <= limit { steps.into() } else { unreached },
            ),
            Self::StepLabels(pages) => copy_labels(layout, pages, unreached),
            _ => unreachable!("no search for steps leaves this store"),
        }
    }

    /// Every cell's cost, in reading order.
    pub fn to_costs(&self, layout: Layout, unreached: f64) -> Vec<f64> {
        match self {
            &Self::CostBlocks { ref blocks, limit } => copy_blocks(
                layout,
                |index| &blocks.get(index).costs,
                |cost| if cost <= limit { cost } else { unreached },
            ),
            Self::CostLabels(pages) => copy_labels(layout, pages, unreached),
            _ => unreachable!("steps are not costs"),
        }
    }

    /// The distances as blocks of costs, with no parents.
    #[cold]
    pub fn to_cost_blocks(&self, layout: Layout) -> Sparse<CostBlock> {
        let tiling = Tiling::of(layout);
        let mut blocks = Sparse::default();
        blocks.cover(tiling.len(), &CostBlock::BLANK);
        let mut copy = |index: usize, cost: f64| {
            let pos = layout.pos(index);
            blocks.get_mut(tiling.index(pos)).costs[pos.row % BLOCK][pos.col % BLOCK] = cost;
        };
        self.for_each_distance(layout, &mut copy as &mut dyn FnMut(usize, f64));
        blocks
    }

    /// Keeps the blocks' memory for the thread's next search.
    pub fn recycle(self) {
        // Each value taken from the pool is overwritten and dropped at once, which wipes the blocks
        // and puts them in the pool.
        match self {
            Self::StepBlocks { blocks, .. } => *Pooled::take() = blocks,
            Self::CostBlocks { blocks, .. } => *Pooled::take() = blocks,
            _ => {}
        }
    }
}

fn spans_of_pages(pages: &[usize]) -> Vec<Range<usize>> {
    pages.iter().map(|page| page * PAGE..(page + 1) * PAGE).collect()
}

/// A span for each row of each block.
pub(crate) fn spans_of_blocks(layout: Layout, blocks: &[usize]) -> Vec<Range<usize>> {
    let tiling = Tiling::of(layout);
    let mut spans = Vec::new();
    for side_by_side in blocks.chunk_by(|a, b| a / tiling.cols == b / tiling.cols) {
        let top = tiling.origin(side_by_side[0]).row;
        let first_in_row = tiling.index(Pos::new(top, 0));
        for row in top..layout.rows.min(top + BLOCK) {
            let whole_row = layout.row(row);
            for block in side_by_side {
                let start = whole_row.start + (block - first_in_row) * BLOCK;
                spans.push(start..whole_row.end.min(start + BLOCK));
            }
        }
    }
    spans
}

/// The distances of all the cells, in reading order.
fn copy_labels<D: Length>(
    layout: Layout,
    pages: &Sparse<[Label<D>; PAGE]>,
    unreached: D,
) -> Vec<D> {
    let mut all = huge::with_capacity(layout.rows * layout.cols);
    for row in 0..layout.rows {
        let Range { mut start, end } = layout.row(row);
        while start < end {
            let labels = &pages.get(start / PAGE)[start % PAGE..];
            let labels = &labels[..labels.len().min(end - start)];
            all.extend(labels.iter().map(|label| label.reached().unwrap_or(unreached)));
            start += labels.len();
        }
    }
    all
}

/// Copies the values of every block into one list in reading order, converting each with
/// `distance`.
pub(crate) fn copy_blocks<'a, V: Copy + 'a, D: Copy>(
    layout: Layout,
    block: impl Fn(usize) -> &'a Square<V>,
    distance: impl Fn(V) -> D + Copy,
) -> Vec<D> {
    let tiling = Tiling::of(layout);
    // The last block of a row is copied whole, and what overhangs is then cut off.
    let mut all = huge::with_capacity(layout.rows * layout.cols + BLOCK);
    let mut side_by_side: Vec<&Square<V>> = Vec::new();
    with_simd!(_simd => for row in 0..layout.rows {
        if row % BLOCK == 0 {
            side_by_side.clear();
            for col in 0..tiling.cols {
                side_by_side.push(block(row / BLOCK * tiling.cols + col));
            }
        }
        for values in &side_by_side {
            all.extend_from_slice(&values[row % BLOCK].map(distance));
        }
        all.truncate((row + 1) * layout.cols);
    });
    all
}
