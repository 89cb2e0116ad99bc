//! The goals and non-local edges of each block, which the sweep looks at whenever the block is
//! settled.
//!
//! They are listed once, on the block's first visit. All blocks share two lists, so that no block
//! needs an allocation of its own.

use std::ops::Range;

use super::GaveUp;
use crate::grid::{BLOCK, Layout, Pos};
use crate::kernels::Block;
use crate::kernels::blocks::read::read_nonlocal_edges;
use crate::search::{CellStep, Goals, Graph};
use crate::support::{Scratch, ones};

#[derive(Default)]
pub(super) struct Survey {
    /// The goals in the blocks that have been visited.
    pub goals: Vec<GoalsInRow>,
    /// The non-local edges out of the blocks that have been visited.
    pub nonlocal_edges: Vec<CellStep>,
}

/// Some goals in one row of a block.
#[derive(Clone, Copy)]
pub(super) struct GoalsInRow {
    /// The row's first cell in the block.
    pub first: Pos,
    /// Bit `n` is set if the cell `n` columns to the right of `first` is a goal.
    cols: u16,
}

impl GoalsInRow {
    /// The goals that have been reached. `block` must be the block that holds them.
    #[inline]
    pub fn reached_in(self, block: &impl Block) -> impl Iterator<Item = Pos> {
        let reached = self.cols & block.reached_in_row(self.first.row % BLOCK);
        ones(0, reached.into()).map(move |col| Pos::new(self.first.row, self.first.col + col))
    }
}

/// One block's parts of the lists in a [`Survey`].
#[derive(Default)]
pub(super) struct SurveyRanges {
    pub goals: Range<u32>,
    pub nonlocal_edges: Range<u32>,
}

impl Survey {
    /// Lists the goals and non-local edges of the block at `origin`.
    #[inline(always)]
    pub fn add_block(
        &mut self,
        graph: &Graph<'_>,
        goals: Goals<'_>,
        origin: Pos,
    ) -> Result<SurveyRanges, GaveUp> {
        let first_goal = self.goals.len() as u32;
        let first_nonlocal_edge = self.nonlocal_edges.len() as u32;
        self.add_goals(graph.board.layout, goals, origin);
        read_nonlocal_edges(graph, origin, &mut self.nonlocal_edges)?;
        Ok(SurveyRanges {
            goals: first_goal..self.goals.len() as u32,
            nonlocal_edges: first_nonlocal_edge..self.nonlocal_edges.len() as u32,
        })
    }

    #[inline(always)]
    fn add_goals(&mut self, layout: Layout, goals: Goals<'_>, origin: Pos) {
        let width = BLOCK.min(layout.cols - origin.col);
        let end_row = layout.rows.min(origin.row + BLOCK);
        let mut first = origin;
        while first.row < end_row {
            let start = layout.index(first);
            let mut next_row = first.row + 1;
            let cols = match goals {
                Goals::Picked(set) => set.picked_in_run(start, width),
                Goals::Listed(listed) => {
                    let ahead = &listed[listed.partition_point(|&goal| (goal as usize) < start)..];
                    let end = layout.index(Pos::new(end_row - 1, origin.col)) + width;
                    let Some(&next) = ahead.first().filter(|&&next| (next as usize) < end) else {
                        return;
                    };
                    // The list is in reading order, so the rows before its next goal have none.
                    next_row = next_row.max(layout.pos(next as usize).row);
                    let cols = ahead
                        .iter()
                        .map(|&goal| goal as usize - start)
                        .take_while(|&col| col < width);
                    cols.fold(0, |cols, col| cols | 1 << col)
                }
            };
            if cols != 0 {
                self.goals.push(GoalsInRow { first, cols });
            }
            first.row = next_row;
        }
    }
}

impl Scratch for Survey {
    fn wipe(&mut self) {
        self.goals.clear();
        self.nonlocal_edges.clear();
    }

    fn heap_bytes(&self) -> usize {
        self.goals.heap_bytes() + self.nonlocal_edges.heap_bytes()
    }
}
