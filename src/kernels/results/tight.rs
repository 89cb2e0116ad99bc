//! Parents that blocks did not record, found afterwards by asking the rule.
//!
//! An edge is *tight* if its tail's distance plus its cost is no more than its head's distance. The
//! tail of a tight edge can be the head's parent if it is strictly nearer. Apart from the roots, a
//! cell with no such edge lies on a *plateau*, where steps cost 0 or are lost in rounding beside a
//! huge total. Tight edges on a plateau form cycles, so plateaus are crossed breadth first.

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::task::Poll;

use super::tree::recorded_parent;
use super::{Block, CostBlock, TracedPath};
use crate::grid::{Layout, Pos, Tiling};
use crate::search::{CellLabels, CellStep, Edge, Fifo, Graph, Query, Space};
use crate::support::{Sparse, trace};

/// Whether an edge that costs `cost` is tight, if its tail is at the distance `from` and its head
/// at `to`.
#[inline(always)]
pub(crate) fn is_tight(from: f64, cost: f64, to: f64) -> bool {
    from + cost <= to
}

/// The straightest tight edge from a nearer cell to the one at `pos`. `reverse` is the reverse of
/// the graph that was searched, so the parent is the head of the returned step.
#[inline(always)]
pub(crate) fn parent_step(
    reverse: &Graph<'_>,
    distance: impl Fn(Pos) -> f64,
    pos: Pos,
) -> Option<CellStep> {
    let here = distance(pos);
    let is_parent = |head: Pos, cost: f64| {
        let there = distance(head);
        // One branch for both tests, since neither can be predicted.
        (there < here) & is_tight(there, cost, here)
    };
    let take_if_parent = |head, step: CellStep| match is_parent(head, step.cost) {
        true => ControlFlow::Break(step),
        false => ControlFlow::Continue(()),
    };
    reverse.try_steps_where(pos, is_parent, take_if_parent).break_value()
}

/// [`parent_step`] for blocks of costs. It is quicker because most of a cell's neighbours are in
/// the cell's own block.
#[inline(always)]
pub(super) fn parent_step_in(
    reverse: &Graph<'_>,
    blocks: &Sparse<CostBlock>,
    pos: Pos,
) -> Option<CellStep> {
    let tiling = Tiling::of(reverse.board.layout);
    let home = blocks.get(tiling.index(pos));
    let distance = |at| match Tiling::share_a_block(at, pos) {
        true => home.distance(at),
        false => blocks.get(tiling.index(at)).distance(at),
    };
    parent_step(reverse, distance, pos)
}

/// The space of the tight edges between cells at the same distance.
pub(super) struct Plateaus<'a, F> {
    pub graph: &'a Graph<'a>,
    pub distance: F,
}

impl<F: Fn(u32) -> f64> Space for Plateaus<'_, F> {
    type Error = Infallible;

    fn expand(&mut self, node: u32, mut visit: impl FnMut(&Self, Edge)) -> Result<(), Infallible> {
        let here = (self.distance)(node);
        self.graph.for_each_step(node, |step| {
            if is_tight(here, step.cost, here) && (self.distance)(step.head) == here {
                visit(self, self.graph.edge(&step));
            }
        });
        Ok(())
    }
}

#[inline(always)]
pub(super) fn cost_at(blocks: &Sparse<CostBlock>, layout: Layout, cell: u32) -> f64 {
    let pos = layout.pos(cell as usize);
    blocks.get(Tiling::of(layout).index(pos)).distance(pos)
}

/// How a path is traced through blocks.
#[derive(Clone, Copy)]
pub(crate) enum Tracing {
    /// Along tight edges only.
    Exact,
    /// For a grid that may have been edited since it was searched. Where no edge is tight, the path
    /// goes on to the neighbour with the least distance, by a step that need not be legal. The
    /// trace gives up after searching `plateau_budget` cells of plateaus.
    Loose { plateau_budget: usize },
}

/// Traces the path from `end` back to a root. Returns `None` if the trace gets stuck, or exceeds
/// its budget, before it reaches a root.
#[inline(never)]
pub(crate) fn trace_in_blocks(
    reverse: &Graph<'_>,
    blocks: &Sparse<CostBlock>,
    query: Query<'_>,
    end: Pos,
    tracing: Tracing,
) -> Option<TracedPath> {
    // Most paths that need blocks are about this long.
    const EXPECTED_STEPS: usize = 256;
    let tracer = Tracer { reverse, blocks, query };
    // The remaining cells of the route across the current plateau, with the next cell last.
    let mut crossing = Vec::new();
    let mut plateau_budget = match tracing {
        Tracing::Exact => usize::MAX,
        Tracing::Loose { plateau_budget } => plateau_budget,
    };
    let cells = trace(end, EXPECTED_STEPS, |pos| {
        if crossing.is_empty() && !tracer.is_root(pos) {
            match parent_step_in(reverse, blocks, pos) {
                Some(step) => return Some(reverse.board.layout.pos(step.head as usize)),
                None => match (tracer.cross_plateau(pos, &mut plateau_budget), tracing) {
                    (Poll::Ready(Some(cells)), _) => crossing = cells,
                    (Poll::Ready(None), Tracing::Loose { .. }) => {
                        return tracer.least_distant_neighbor(pos);
                    }
                    (Poll::Ready(None), Tracing::Exact) | (Poll::Pending, _) => return None,
                },
            }
        }
        crossing.pop()
    });
    let root = *cells.last()?;
    let cost = tracer.distance(end) - tracer.distance(root);
    tracer.is_root(root).then_some(TracedPath { cells, cost })
}

struct Tracer<'a> {
    reverse: &'a Graph<'a>,
    blocks: &'a Sparse<CostBlock>,
    query: Query<'a>,
}

impl Tracer<'_> {
    #[inline(always)]
    fn distance(&self, pos: Pos) -> f64 {
        self.blocks.get(Tiling::of(self.reverse.board.layout).index(pos)).distance(pos)
    }

    /// Whether a path ends at `pos`. A root that was reached for less than its seed has a parent
    /// like any other cell.
    #[inline(always)]
    fn is_root(&self, pos: Pos) -> bool {
        let cell = self.reverse.board.layout.index(pos) as u32;
        self.query
            .roots
            .binary_search(&cell)
            .is_ok_and(|nth| self.query.seed(nth) == self.distance(pos))
    }

    /// The neighbour of `pos` with the least distance, if that is less than the distance of `pos`.
    /// Every cell that a move or a link joins to `pos` counts, whether or not the step is legal.
    fn least_distant_neighbor(&self, pos: Pos) -> Option<Pos> {
        let board = &self.reverse.board;
        let mut least = pos;
        let mut consider = |neighbor| {
            if self.distance(neighbor) < self.distance(least) {
                least = neighbor;
            }
        };
        for direction in 0..board.moves.count() {
            if let Some(neighbor) = board.shift(pos, board.heading_offset(direction)) {
                consider(neighbor);
            }
        }
        for link in self.reverse.links().out_of_cell(pos) {
            consider(link.head);
        }
        (least != pos).then_some(least)
    }

    #[inline(never)]
    fn is_way_off_plateau(&self, cell: u32) -> bool {
        let pos = self.reverse.board.layout.pos(cell as usize);
        self.is_root(pos) || parent_step_in(self.reverse, self.blocks, pos).is_some()
    }

    /// Searches the plateau around `start` for the nearest cell that is a root or has a nearer
    /// parent. Returns the route from that cell to `start`, excluding `start`, or `None` if there
    /// is no such cell. Each other cell that the search reaches is charged to `budget`, and the
    /// result is `Pending` if the budget runs out.
    #[inline(never)]
    fn cross_plateau(&self, start: Pos, budget: &mut usize) -> Poll<Option<Vec<Pos>>> {
        let board = &self.reverse.board;
        let layout = board.layout;
        let is_way_off = |cell| self.is_way_off_plateau(cell);
        let distance = |cell| cost_at(self.blocks, layout, cell);
        let mut search = Fifo::new(CellLabels::new(layout), vec![layout.index(start) as u32]);
        let plateaus = &mut Plateaus { graph: self.reverse, distance };
        let with_start = budget.saturating_add(1);
        let Ok(progress) =
            search.advance(plateaus, |_, cell| is_way_off(cell), u32::MAX, with_start);
        *budget = budget.saturating_sub(search.reached() - 1);
        progress.map(|()| {
            let way_off = *search.front.iter().find(|&&cell| is_way_off(cell))?;
            let parent = |pos| recorded_parent(board, &search.visited, pos);
            let mut cells = trace(layout.pos(way_off as usize), 0, parent);
            cells.pop();
            Some(cells)
        })
    }
}
