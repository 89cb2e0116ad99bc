//! Two versions of jump point search, for the `kernels` benchmark to compare. One is the router's
//! own loop, and the other runs in the core's best-first loop.

use std::convert::Infallible;
use std::fmt;
use std::task::Poll;

use super::{JumpTables, Metric, Trip, jump_points};
use crate::grid::{Grid, Pos};
use crate::moves::{Board, KING, Moves, legs};
use crate::search::{
    BestFirst, CellLabels, CellSpace, Edge, Heuristic, Labels, OpenGround, Space, Until,
};
use crate::support::ones;

/// A map that is prepared for jump point search with eight-way moves.
pub struct JumpRace(JumpTables);

impl JumpRace {
    /// Prepares a map whose open cells are those that are `true`.
    pub fn new(open: &Grid<bool>) -> Self {
        Self(JumpTables::new(open.layout(), open.fringed(|open| *open)))
    }

    /// Returns the length of a shortest path between two connected cells, found by the router's own
    /// loop.
    pub fn in_its_own_loop(&self, from: Pos, to: Pos) -> f64 {
        let goals = [self.0.layout.index(to) as u32];
        let found = jump_points(&self.0, Metric::EIGHT, Trip::new(from, &goals), |_| 0);
        Metric::EIGHT.join(&found.points.expect("the cells are connected")).1
    }

    /// Returns the length of a shortest path between two connected cells, found by the best-first
    /// loop.
    pub fn in_the_best_first_loop(&self, from: Pos, to: Pos) -> f64 {
        let layout = self.0.layout;
        let goal = layout.index(to) as u32;
        let mut space = JumpPoints::new(&self.0, from, to);
        let heuristic =
            OpenGround::new(&Board { layout, moves: Moves::EIGHT, backward: false }, &[goal], 1.0);
        let mut search = BestFirst::new(CellLabels::new(layout), Until::OneGoal, f64::INFINITY);
        search.add_root(layout.index(from) as u32, 0.0, heuristic.at(|| from));
        while let Ok(Poll::Pending) =
            search.advance(&mut space, &heuristic, |_, node| node == goal, usize::MAX)
        {}
        search.labels.get(goal).distance
    }
}

impl fmt::Debug for JumpRace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("JumpRace").finish_non_exhaustive()
    }
}

/// The bits of the straight directions, in a set of directions.
const STRAIGHT_DIRECTIONS: u8 = 0b1111;

/// The graph of jump points, as a [`Space`] for the best-first loop.
struct JumpPoints<'a> {
    tables: &'a JumpTables,
    goal: Pos,
    /// The cells that have a clear, straight line to the goal.
    in_line: Vec<u32>,
    /// The directions to try from each jump point, indexed by its id.
    directions: Vec<u8>,
}

impl<'a> JumpPoints<'a> {
    fn new(tables: &'a JumpTables, start: Pos, goal: Pos) -> Self {
        let layout = tables.layout;
        let open_line = |offset| {
            let next = move |at: &u32| at.checked_add_signed(layout.delta(offset) as i32);
            std::iter::successors(Some(layout.index(goal) as u32), next)
                .take_while(|&at| tables.open[at as usize])
        };
        let in_line = KING[..4].iter().copied().flat_map(open_line).collect();
        let start = tables.cells[layout.index(start)];
        let mut directions = vec![0; tables.id_count as usize];
        directions[start.id as usize] = start.directions();
        Self { tables, goal, in_line, directions }
    }

    /// Visits the goal if a clear straight line leads to it from the cell at `bend`. Then visits
    /// the next jump point in each of the straight `directions`. The bend lies at distance `so_far`
    /// along a diagonal from the node that is being expanded.
    fn jump_straight(
        &mut self,
        bend: usize,
        so_far: f64,
        directions: u8,
        visit: &mut impl FnMut(&Self, Edge),
    ) {
        let JumpTables { layout, cells, .. } = self.tables;
        let pos = layout.pos(bend);
        if (pos.row == self.goal.row || pos.col == self.goal.col)
            && self.in_line.contains(&(bend as u32))
        {
            let steps = pos.row.abs_diff(self.goal.row) + pos.col.abs_diff(self.goal.col);
            visit(self, Edge::elsewhere(layout.index(self.goal) as u32, so_far + steps as f64));
        }
        for direction in ones(0, (directions & STRAIGHT_DIRECTIONS).into()) {
            let mut at = bend;
            let mut steps = 0;
            while steps == 0 || !cells[at].is_jump_point(direction) {
                let hop = cells[at].hop(direction);
                at = at.wrapping_add_signed(layout.delta(KING[direction]) * hop as isize);
                steps += hop;
            }
            self.directions[cells[at].id as usize] |= cells[at].successors(direction);
            visit(self, Edge::elsewhere(at as u32, so_far + f64::from(steps)));
        }
    }
}

impl Space for JumpPoints<'_> {
    type Error = Infallible;

    fn expand(&mut self, node: u32, mut visit: impl FnMut(&Self, Edge)) -> Result<(), Infallible> {
        let JumpTables { layout, cells, .. } = self.tables;
        let directions = self.directions[cells[node as usize].id as usize];
        self.jump_straight(node as usize, 0.0, directions, &mut visit);
        for diagonal in ones(0, (directions & !STRAIGHT_DIRECTIONS).into()) {
            let [vertical, horizontal] = legs(diagonal);
            let sides = 1 << vertical | 1 << horizontal;
            let mut at = node as usize;
            let mut so_far = 0.0;
            while cells[at].directions() & 1 << diagonal != 0 {
                at = at.wrapping_add_signed(layout.delta(KING[diagonal]));
                so_far += std::f64::consts::SQRT_2;
                self.jump_straight(at, so_far, cells[at].directions() & sides, &mut visit);
            }
        }
        Ok(())
    }
}

impl CellSpace for JumpPoints<'_> {
    fn pos(&self, node: u32) -> Pos {
        self.tables.layout.pos(node as usize)
    }
}
