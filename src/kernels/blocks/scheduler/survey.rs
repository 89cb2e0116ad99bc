//! The goals and non-local edges of each block, which the sweep looks at whenever the block is
//! settled.
//!
//! They are listed once, on the block's first visit. All blocks share two lists, so that no block
//! needs an allocation of its own.

use std::collections::BinaryHeap;
use std::mem::take;
use std::ops::Range;

use super::GaveUp;
use crate::grid::{BLOCK, Layout, Pos, Tiling};
use crate::kernels::blocks::read::read_nonlocal_edges;
use crate::search::{CellStep, Goals, Graph};
use crate::support::Scratch;

#[derive(Default)]
pub(super) struct Survey {
    /// The query's goals, if it lists them. They are sorted by block, so the goals of one block are
    /// consecutive.
    listed_goals: Vec<ListedGoal>,
    /// The goals in the blocks that have been visited.
    pub goals: Vec<Pos>,
    /// The non-local edges out of the blocks that have been visited.
    pub nonlocal_edges: Vec<CellStep>,
}

/// One block's parts of the lists in a [`Survey`].
#[derive(Default)]
pub(super) struct SurveyRanges {
    pub goals: Range<u32>,
    pub nonlocal_edges: Range<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ListedGoal {
    /// The index of its block in the [`Tiling`].
    block: u32,
    cell: u32,
}

impl Survey {
    /// Groups the listed goals by block. It must be called before any block is added.
    pub fn sort_goals(&mut self, layout: Layout, goals: Goals<'_>) {
        let tiling = Tiling::of(layout);
        let with_block = |&cell: &u32| ListedGoal {
            block: tiling.index(layout.pos(cell as usize)) as u32,
            cell,
        };
        self.listed_goals.extend(goals.listed().unwrap_or_default().iter().map(with_block));
        // A heap sort compiles to a tenth of the code of the standard sort, and there are seldom
        // many goals.
        self.listed_goals = BinaryHeap::from(take(&mut self.listed_goals)).into_sorted_vec();
    }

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
        if goals.listed().is_some() {
            let block = Tiling::of(layout).index(origin) as u32;
            let first = self.listed_goals.partition_point(|goal| goal.block < block);
            for goal in self.listed_goals[first..].iter().take_while(|goal| goal.block == block) {
                self.goals.push(layout.pos(goal.cell as usize));
            }
        } else {
            for row in origin.row..layout.rows.min(origin.row + BLOCK) {
                for col in origin.col..layout.cols.min(origin.col + BLOCK) {
                    let pos = Pos::new(row, col);
                    if goals.contains(layout.index(pos) as u32) {
                        self.goals.push(pos);
                    }
                }
            }
        }
    }
}

impl Scratch for Survey {
    fn wipe(&mut self) {
        self.listed_goals.clear();
        self.goals.clear();
        self.nonlocal_edges.clear();
    }

    fn heap_bytes(&self) -> usize {
        self.listed_goals.heap_bytes() + self.goals.heap_bytes() + self.nonlocal_edges.heap_bytes()
    }
}
