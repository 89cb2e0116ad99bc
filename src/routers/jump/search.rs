//! Jump point search (Harabor and Grastien, AAAI 2011): A* over the corners of walls.
//!
//! Of all equally short paths, it follows only those that take their diagonal steps first. So from
//! one jump point to the next, a path runs diagonally and then straight, and the cell where it
//! bends is never queued. With four-way moves, a diagonal stands for two straight steps.
//!
//! The tables know nothing of the goal, so a jump may pass over it. Instead, each jump point and each
//! diagonal looks for a clear straight line to the goal. The best path found in that way is the answer
//! once no key in the open list is below its length.
//!
//! It is a loop of its own. It follows corridors without queueing them and diagonals a stretch at a
//! time, and the `kernels` benchmark shows what that gains over jump points in the best-first loop.
//!
//! Lengths are in a [`Metric`]'s whole numbers. A set of directions is a byte, with a bit for each of
//! [`KING`]: the straight ones are the low four.
//!
//! Invariant: no key in the open list is above the length of a path that it could lead to.

use std::num::NonZeroU32;

use crate::grid::{Layout, Pos};
use crate::moves::{EAST, KING, NORTH, SOUTH, WEST, legs};
use crate::routers::tuning::{CORRIDOR_BENDS, DIAGONAL_STRETCH};
use crate::routers::{Jump, JumpQueue, JumpTables, Metric};
use crate::support::{Paged, Pooled, Scratch, check_invariant, ones, trace};

/// Few paths have more legs than this. A list that has to grow makes threads queue at the allocator.
const EXPECTED_LEGS: usize = 63;

/// What a search finds.
pub(crate) struct JumpPath {
    /// From the goal back to the start.
    pub points: Vec<Pos>,
    /// How many entries it took from the open list.
    pub expansions: usize,
}

/// The jump points of a shortest path between two connected cells.
///
/// `extra_bound` is a lower bound on the length from a cell to the goal, which need not be consistent.
/// The heuristic is the greater of that and the length over open ground. The search is compiled for each
/// closure, so `|_| 0` costs nothing.
pub(crate) fn jump_points(
    tables: &JumpTables,
    metric: Metric,
    start: Pos,
    goal: Pos,
    extra_bound: impl Fn(Pos) -> u64,
) -> JumpPath {
    let layout = tables.layout;
    let memory = &mut *Pooled::<JumpMemory>::take();
    memory.labels.cover(tables.id_count as usize);
    let mut search = JumpSearch {
        tables,
        layout,
        metric,
        deltas: KING.map(|offset| layout.delta(offset)),
        goal,
        extra_bound,
        memory,
        best: JumpLabel::default(),
        clear_from_goal: [0; 4],
    };
    let expansions = search.run(start);
    let mut next = search.best.parent;
    let points = trace(goal, EXPECTED_LEGS, |_| {
        let index = next?.get() as usize;
        next = memory.labels.get(tables.cells[index].id as usize).parent;
        Some(layout.pos(index))
    });
    JumpPath { points, expansions }
}

/// The shortest way found to a jump point, or to the goal.
#[derive(Clone, Copy)]
struct JumpLabel {
    length: u64,
    /// The index of the jump point before, unless this is the start. Index 0 is in the fringe.
    parent: Option<NonZeroU32>,
    /// The directions that have been taken or queued from here at this length.
    directions: u8,
}

impl JumpLabel {
    #[inline(always)]
    fn new(length: u64, parent: u32, directions: u8) -> Self {
        Self { length, parent: NonZeroU32::new(parent), directions }
    }
}

impl Default for JumpLabel {
    /// Not yet reached.
    fn default() -> Self {
        Self { length: u64::MAX, parent: None, directions: 0 }
    }
}

/// The buffers that one search hands on to the next.
#[derive(Default)]
struct JumpMemory {
    /// By the cell's id. Only the start can be a cell that has no id of its own, so no two labels clash.
    labels: Paged<JumpLabel>,
    open_list: JumpQueue,
}

impl Scratch for JumpMemory {
    fn wipe(&mut self) {
        self.labels.wipe();
        self.open_list.wipe();
    }

    fn heap_bytes(&self) -> usize {
        self.labels.heap_bytes() + self.open_list.heap_bytes()
    }
}

struct JumpSearch<'a, B> {
    tables: &'a JumpTables,
    layout: Layout,
    metric: Metric,
    /// By direction, what a step adds to an index.
    deltas: [isize; 8],
    goal: Pos,
    extra_bound: B,
    memory: &'a mut JumpMemory,
    /// The goal's label.
    best: JumpLabel,
    /// By straight direction, how many cells in line from the goal are known to be open.
    clear_from_goal: [usize; 4],
}

impl<B: Fn(Pos) -> u64> JumpSearch<'_, B> {
    /// Returns how many entries it expanded.
    #[inline(never)]
    fn run(&mut self, start: Pos) -> usize {
        self.add_start(start);
        let mut expansions = 0;
        while let Some(jump) = self.memory.open_list.pop() {
            if jump.key < self.best.length {
                self.expand(jump);
                expansions += 1;
            } else if !self.memory.open_list.has_ties() {
                // The heap is in order, so nothing in it can beat the best path. The stack of ties is
                // not: an inconsistent bound can leave a lower key in it, so it is emptied first.
                break;
            }
        }
        expansions
    }

    #[inline(always)]
    fn add_start(&mut self, start: Pos) {
        let index = self.layout.index(start) as u32;
        let cell = self.tables.cells[index as usize];
        *self.memory.labels.get_mut(cell.id as usize) =
            JumpLabel { length: 0, parent: None, directions: u8::MAX };
        self.try_goal(start, 0, index);
        let key = self.heuristic(start);
        self.memory.open_list.push(Jump::new(key, index, cell.directions()));
    }

    #[inline(always)]
    fn expand(&mut self, jump: Jump) {
        let index = jump.index as usize;
        let length = self.memory.labels.get(self.tables.cells[index].id as usize).length;
        check_invariant!(jump.key >= length, "a key includes the length so far");
        // The key no longer matches if a shorter way here has been found since. That of a resumed
        // diagonal belongs to the cell where it paused, so it cannot be checked in this way.
        let is_stale = length + self.heuristic(self.layout.pos(index)) != jump.key;
        if !jump.is_resumed() && is_stale {
            return;
        }
        for direction in straight_directions(jump.directions) {
            self.jump_straight(index, direction, length, jump.index);
        }
        for diagonal in diagonal_directions(jump.directions) {
            self.jump_diagonally(jump.index, diagonal, length, jump.steps_done);
        }
    }

    #[inline(always)]
    fn heuristic(&self, pos: Pos) -> u64 {
        self.metric.between(pos, self.goal).max((self.extra_bound)(pos))
    }

    /// Follows one stretch of a diagonal, and jumps straight from each cell on it that leads to a jump
    /// point. The diagonal starts at the jump point `parent`, which was reached at `length`, and the
    /// stretch starts `steps_done` along it.
    #[inline(always)]
    fn jump_diagonally(&mut self, parent: u32, diagonal: usize, length: u64, steps_done: u32) {
        let delta = self.deltas[diagonal];
        let [vertical, horizontal] = legs(diagonal);
        let ahead = only(diagonal);
        let sides = only(vertical) | only(horizontal);
        let step_length = self.metric.diagonal;
        let length_after = |steps: u32| length + u64::from(steps) * step_length;

        let mut index = (parent as usize).wrapping_add_signed(delta * steps_done as isize);
        let mut steps = steps_done;
        let goes_on = loop {
            index = index.wrapping_add_signed(delta);
            steps += 1;
            let directions = self.tables.cells[index].directions();
            for direction in straight_directions(directions & sides) {
                self.jump_straight(index, direction, length_after(steps), parent);
            }
            let goes_on = directions & ahead != 0;
            if !goes_on || steps.is_multiple_of(DIAGONAL_STRETCH) {
                break goes_on;
            }
        };

        let (down, right) = KING[diagonal];
        let from = self.layout.pos(parent as usize);
        let pos_after = |steps: isize| from.shifted((down * steps, right * steps));
        // A path can turn off for the goal only where the diagonal first meets its row or its column.
        let (goal_down, goal_right) = from.offset_to(self.goal);
        let steps_to_turn = (goal_down * down).min(goal_right * right);
        if (steps_done as isize + 1..=steps as isize).contains(&steps_to_turn) {
            self.try_goal(pos_after(steps_to_turn), length_after(steps_to_turn as u32), parent);
        }
        if goes_on {
            let key = length_after(steps) + self.heuristic(pos_after(steps as isize));
            let rest = Jump { key, index: parent, directions: ahead, steps_done: steps };
            self.memory.open_list.push(rest);
        }
    }

    /// Goes straight from the cell at `index`, which was reached at `length`, to the next jump point.
    /// Queues that if it offers new directions. The tables must show that there is one.
    #[inline(always)]
    fn jump_straight(
        &mut self,
        mut index: usize,
        mut direction: usize,
        mut length: u64,
        mut parent: u32,
    ) {
        let mut cell = self.tables.cells[index];
        let mut bends = 0;
        loop {
            // This changes nothing, but spares the bounds checks.
            direction %= 4;
            let hop = cell.hop(direction);
            index = index.wrapping_add_signed(self.deltas[direction] * hop as isize);
            length += u64::from(hop) * self.metric.straight;
            cell = self.tables.cells[index];
            if !cell.is_jump_point(direction) {
                continue;
            }

            let label = self.memory.labels.get_mut(cell.id as usize);
            let mut directions = cell.successors(direction);
            if length > label.length {
                return;
            } else if length == label.length {
                // A tie that arrives from another side has other successors, and they are needed too.
                directions &= !label.directions;
                label.directions |= directions;
                if directions == 0 {
                    return;
                }
            } else {
                *label = JumpLabel::new(length, parent, directions);
            }

            let pos = self.layout.pos(index);
            self.try_goal(pos, length, index as u32);
            if directions == 0 {
                return;
            }
            let Some(way_on) =
                sole_straight_direction(directions).filter(|_| bends < CORRIDOR_BENDS)
            else {
                let key = length + self.heuristic(pos);
                self.memory.open_list.push(Jump::new(key, index as u32, directions));
                return;
            };
            // A bend in a corridor offers no choice, so it need not wait its turn.
            bends += 1;
            direction = way_on;
            parent = index as u32;
        }
    }

    /// Records the path that goes on from `pos` to the goal, if that is a clear straight line and the
    /// best yet. `pos` was reached at `length`, and `parent` is the last jump point up to it.
    #[inline(always)]
    fn try_goal(&mut self, pos: Pos, length: u64, parent: u32) {
        if pos.row == self.goal.row || pos.col == self.goal.col {
            self.try_line_to_goal(pos, length, parent);
        }
    }

    /// The same for a cell in the goal's row or column. That is rare, so it is kept out of the loops.
    #[inline(never)]
    fn try_line_to_goal(&mut self, pos: Pos, length: u64, parent: u32) {
        let (down, right) = self.goal.offset_to(pos);
        let vertical = if down > 0 { SOUTH } else { NORTH };
        let horizontal = if right > 0 { EAST } else { WEST };
        let direction = if down != 0 { vertical } else { horizontal };
        let steps = (down + right).unsigned_abs();
        let length = length + steps as u64 * self.metric.straight;
        if self.is_clear_from_goal(direction, steps) && length < self.best.length {
            self.best = JumpLabel::new(length, parent, 0);
        }
    }

    /// Whether the first `steps` cells from the goal in a straight `direction` are all open.
    #[inline(always)]
    fn is_clear_from_goal(&mut self, direction: usize, steps: usize) -> bool {
        let goal = self.layout.index(self.goal);
        let delta = self.deltas[direction];
        let index_after = |steps: usize| goal.wrapping_add_signed(delta * steps as isize);
        let clear = &mut self.clear_from_goal[direction];
        while *clear < steps && self.tables.open[index_after(*clear + 1)] {
            *clear += 1;
        }
        *clear >= steps
    }
}

/// The set of one direction: 2 gives `0b0100`.
#[inline(always)]
fn only(direction: usize) -> u8 {
    1 << direction
}

/// The straight directions in a set: `0b0010_0101` gives 0 and 2.
#[inline(always)]
fn straight_directions(set: u8) -> impl Iterator<Item = usize> {
    ones(0, (set & 0b1111).into())
}

/// The diagonal directions in a set: `0b0010_0101` gives 5.
#[inline(always)]
fn diagonal_directions(set: u8) -> impl Iterator<Item = usize> {
    // The remainder changes nothing, but spares the bounds checks.
    ones(0, (set >> 4).into()).map(|nth| 4 + nth % 4)
}

/// The direction of a set that holds one straight direction and nothing else: `0b0100` gives 2.
#[inline(always)]
fn sole_straight_direction(set: u8) -> Option<usize> {
    matches!(set, 0b0001 | 0b0010 | 0b0100 | 0b1000).then_some(set.trailing_zeros() as usize)
}
