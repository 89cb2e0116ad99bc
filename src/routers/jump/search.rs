//! Jump point search (Harabor and Grastien, AAAI 2011): A* over the corners of walls.
//!
//! Among equally short paths, the search follows only those that take their diagonal steps first.
//! So from one jump point to the next, a path runs diagonally and then straight, and the cell where
//! it bends is never queued. With four-way moves, a diagonal stands for two straight steps.
//!
//! The tables do not depend on the goals, so a jump may pass over one. The search therefore looks
//! for a clear straight line to each goal from each jump point and each diagonal.
//!
//! The path must not depend on the landmarks' bound. So the search goes on until every key in the
//! open list is above the best length, and so finds every shortest path. Of equally short ways to a
//! cell, it keeps the one whose parent has the least index. There is one exception, which keeps
//! open ground quick. The search ends at once if it finds a *direct* path, one as short as if there
//! were no walls. The caller gives a bound only if it rules out such a path.
//!
//! The search does not use the core's best-first loop. Its own loop follows corridors without
//! queueing their bends, and follows diagonals a stretch at a time. In the `kernels` benchmark,
//! the best-first loop takes 2.9× as long on average.
//!
//! Lengths are whole numbers, in the units of a [`Metric`]. A set of directions is a byte with a
//! bit for each move of [`KING`]. The low four bits are the straight directions.
//!
//! Invariant: no key in the open list is above the length of a path that it could lead to.

use std::num::NonZeroU32;

use super::{Jump, JumpQueue, JumpTables, Metric};
use crate::grid::{Layout, Pos};
use crate::moves::{EAST, KING, NORTH, SOUTH, WEST, legs};
use crate::routers::Trip;
use crate::routers::tuning::{CORRIDOR_BENDS, DIAGONAL_STRETCH};
use crate::search::Area;
use crate::support::{Paged, Pooled, Scratch, check_invariant, ones, trace};

/// The initial capacity of a path's list of jump points. Few paths need more. Growing the list
/// would make threads contend for the allocator.
const EXPECTED_LEGS: usize = 63;

/// What a search finds.
pub(crate) struct JumpPath {
    /// The path's ends and the jump points between them, from the goal back to the start. `None` if
    /// no path is within the trip's limit.
    pub points: Option<Vec<Pos>>,
    /// How many entries of the open list the search expanded.
    pub expansions: usize,
}

/// Returns the jump points of a shortest path. It ends at the first of the goals that tie.
///
/// `extra_bound` gives a lower bound on the length from a cell to any goal, and need not be
/// consistent. The heuristic is the greater of that bound and the length over open ground. The
/// search is compiled for each closure, so `|_| 0` costs nothing.
pub(crate) fn jump_points(
    tables: &JumpTables,
    metric: Metric,
    trip: Trip<'_>,
    extra_bound: impl Fn(Pos) -> u64,
) -> JumpPath {
    let layout = tables.layout;
    let memory = &mut *Pooled::<JumpMemory>::take();
    memory.labels.cover(tables.id_count as usize);
    let mut area = Area::of_cell(layout.pos(trip.goals[0] as usize));
    for &index in trip.goals {
        let pos = layout.pos(index as usize);
        area.extend_to(pos);
        memory.goals.push(JumpGoal { pos, index, clear: [0; 4] });
    }
    let mut search = JumpSearch {
        tables,
        layout,
        metric,
        deltas: KING.map(|offset| layout.delta(offset)),
        area,
        extra_bound,
        memory,
        best: Arrival { length: metric.scale_bound(trip.limit), goal: u32::MAX, parent: 0 },
        direct: metric.to_nearest(layout, trip.from, trip.goals),
        cutoff: 0,
    };
    let expansions = search.run(trip.from);
    let Arrival { goal, parent, .. } = search.best;
    let mut next = NonZeroU32::new(parent);
    let points = next.map(|_| {
        trace(layout.pos(goal as usize), EXPECTED_LEGS, |_| {
            let index = next?.get() as usize;
            next = memory.labels.get(tables.cells[index].id as usize).parent;
            Some(layout.pos(index))
        })
    });
    JumpPath { points, expansions }
}

/// A way to a goal. The least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Arrival {
    length: u64,
    goal: u32,
    /// The index of the last jump point, or 0 if no way has been found yet.
    parent: u32,
}

#[derive(Clone, Copy)]
struct JumpGoal {
    pos: Pos,
    index: u32,
    /// For each straight direction, how many consecutive cells from the goal are known to be open.
    clear: [u32; 4],
}

/// The shortest way found to a jump point.
#[derive(Clone, Copy)]
struct JumpLabel {
    length: u64,
    /// The index of the previous jump point, or `None` at the start. No jump point has index 0,
    /// which is in the fringe.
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

/// The buffers that are reused from one search to the next.
#[derive(Default)]
struct JumpMemory {
    /// Indexed by the cell's id. The start is the only labelled cell that may lack an id of its
    /// own, so no two labels clash.
    labels: Paged<JumpLabel>,
    open_list: JumpQueue,
    goals: Vec<JumpGoal>,
}

impl Scratch for JumpMemory {
    fn wipe(&mut self) {
        self.labels.wipe();
        self.open_list.wipe();
        self.goals.clear();
    }

    fn heap_bytes(&self) -> usize {
        self.labels.heap_bytes() + self.open_list.heap_bytes()
    }
}

struct JumpSearch<'a, B> {
    tables: &'a JumpTables,
    layout: Layout,
    metric: Metric,
    /// For each direction, the amount that one step adds to a cell's index.
    deltas: [isize; 8],
    /// The rectangle around the goals, which the open-ground heuristic aims at.
    area: Area,
    extra_bound: B,
    memory: &'a mut JumpMemory,
    best: Arrival,
    /// The length and the goal of a direct path.
    direct: (u64, u32),
    /// The least key that is not worth expanding.
    cutoff: u64,
}

impl<B: Fn(Pos) -> u64> JumpSearch<'_, B> {
    /// Runs the search, and returns how many entries it expanded.
    #[inline(never)]
    fn run(&mut self, start: Pos) -> usize {
        self.cutoff = self.best.length + 1;
        self.add_start(start);
        let mut expansions = 0;
        while let Some(jump) = self.memory.open_list.pop() {
            if jump.key < self.cutoff {
                self.expand(jump);
                expansions += 1;
            } else if !self.memory.open_list.has_ties() {
                // The heap is ordered, so nothing left in it can match the best path. The stack of
                // ties is unordered, and an inconsistent bound can leave a lower key in it, so it
                // must be emptied first.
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
        self.try_goals(start, 0, index);
        let key = self.heuristic(start);
        self.memory.open_list.push(Jump::new(key, index, cell.directions()));
    }

    #[inline(always)]
    fn expand(&mut self, jump: Jump) {
        let index = jump.index as usize;
        let JumpLabel { length, directions, .. } =
            self.memory.labels.get(self.tables.cells[index].id as usize);
        check_invariant!(jump.key >= length, "a key includes the length so far");
        // An entry is stale if the search has since found a shorter way to its cell, and its key
        // then differs. A resumed diagonal has the key of the cell where it paused, so it is stale
        // only if the shorter way has no use for it.
        let is_stale = match jump.is_resumed() {
            true => directions & jump.directions == 0,
            false => length + self.heuristic(self.layout.pos(index)) != jump.key,
        };
        if is_stale {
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
        let Area { top_left, bottom_right } = self.area;
        let row = pos.row.max(top_left.row).min(bottom_right.row);
        let col = pos.col.max(top_left.col).min(bottom_right.col);
        self.metric.between(pos, Pos::new(row, col)).max((self.extra_bound)(pos))
    }

    /// Follows one stretch of a diagonal, and jumps straight from each cell on it that leads to a
    /// jump point. The diagonal starts at the jump point `parent`, which was reached at `length`.
    /// The stretch starts `steps_done` steps along the diagonal.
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
        // A path can turn towards a goal only where the diagonal first meets the goal's row or
        // column. That is no sooner than for one corner of `area`, and no later than for the
        // opposite corner.
        let Area { top_left, bottom_right } = self.area;
        let span = |first: isize, last: isize| (first.min(last), first.max(last));
        let [first, last] = [top_left, bottom_right].map(|corner| from.offset_to(corner));
        let rows = span(first.0 * down, last.0 * down);
        let cols = span(first.1 * right, last.1 * right);
        if rows.0.min(cols.0) <= steps as isize && rows.1.min(cols.1) > steps_done as isize {
            for nth in 0..self.memory.goals.len() {
                let (goal_down, goal_right) = from.offset_to(self.memory.goals[nth].pos);
                let turn = (goal_down * down).min(goal_right * right);
                if (steps_done as isize + 1..=steps as isize).contains(&turn) {
                    self.try_line_to_goal(nth, pos_after(turn), length_after(turn as u32), parent);
                }
            }
        }
        if goes_on {
            let key = length_after(steps) + self.heuristic(pos_after(steps as isize));
            let rest = Jump { key, index: parent, directions: ahead, steps_done: steps };
            self.memory.open_list.push(rest);
        }
    }

    /// Goes straight from the cell at `index`, which was reached at `length`, to the next jump
    /// point. Queues that jump point if there are new directions to try from it. The tables must
    /// show a jump point in `direction`.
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
            // The remainder does not change the value, but lets the compiler drop the bounds
            // checks.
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
                // An equally short path that arrives from another side has other successors, which
                // are needed too.
                label.parent = label.parent.min(NonZeroU32::new(parent));
                directions &= !label.directions;
                label.directions |= directions;
                if directions == 0 {
                    return;
                }
            } else {
                *label = JumpLabel::new(length, parent, directions);
            }

            let pos = self.layout.pos(index);
            self.try_goals(pos, length, index as u32);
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
            // A bend in a corridor has only one way on, so the search follows it without queueing
            // it.
            bends += 1;
            direction = way_on;
            parent = index as u32;
        }
    }

    /// Tries the straight line from the jump point at `pos` to each goal in its row or column. The
    /// jump point has the index `parent`, and was reached at `length`.
    #[inline(always)]
    fn try_goals(&mut self, pos: Pos, length: u64, parent: u32) {
        let Area { top_left, bottom_right } = self.area;
        let is_within =
            |at: usize, first: usize, last: usize| at.wrapping_sub(first) <= last - first;
        if is_within(pos.row, top_left.row, bottom_right.row)
            || is_within(pos.col, top_left.col, bottom_right.col)
        {
            for nth in 0..self.memory.goals.len() {
                let goal = self.memory.goals[nth].pos;
                if pos.row == goal.row || pos.col == goal.col {
                    self.try_line_to_goal(nth, pos, length, parent);
                }
            }
        }
    }

    /// Records the path that continues from `pos` to the `nth` goal, if the line between them is
    /// clear and the path is the best so far. `pos` is in the goal's row or column, and was reached
    /// at `length`. `parent` is the last jump point at or before `pos`. Calls are rare, so this is
    /// not inlined into the loops.
    #[inline(never)]
    fn try_line_to_goal(&mut self, nth: usize, pos: Pos, length: u64, parent: u32) {
        let goal = &mut self.memory.goals[nth];
        let (down, right) = goal.pos.offset_to(pos);
        let steps = (down + right).unsigned_abs() as u32;
        let length = length + u64::from(steps) * self.metric.straight;
        let arrival = Arrival { length, goal: goal.index, parent };
        if arrival >= self.best {
            return;
        }
        let vertical = if down > 0 { SOUTH } else { NORTH };
        let horizontal = if right > 0 { EAST } else { WEST };
        let direction = if down != 0 { vertical } else { horizontal };
        let delta = self.deltas[direction];
        let start = goal.index as usize;
        let clear = &mut goal.clear[direction];
        while *clear < steps
            && self.tables.open[start.wrapping_add_signed(delta * (*clear as isize + 1))]
        {
            *clear += 1;
        }
        if *clear >= steps {
            self.best = arrival;
            self.cutoff = if (length, arrival.goal) == self.direct { 0 } else { length + 1 };
        }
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
    // The remainder does not change the value, but lets the compiler drop the bounds checks.
    ones(0, (set >> 4).into()).map(|nth| 4 + nth % 4)
}

/// The direction of a set that holds one straight direction and nothing else: `0b0100` gives 2.
#[inline(always)]
fn sole_straight_direction(set: u8) -> Option<usize> {
    matches!(set, 0b0001 | 0b0010 | 0b0100 | 0b1000).then_some(set.trailing_zeros() as usize)
}
