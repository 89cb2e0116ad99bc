//! Jump point search: A* over the corners of walls.
//!
//! Of all equally short paths, it follows only those that take their diagonal steps first. So from
//! one jump point to the next, a path runs diagonally and then straight, and the cell where it
//! bends is never queued. Four ways, a diagonal stands for two straight steps.

use super::agenda::{Agenda, Task};
use super::metric::Metric;
use super::tables::{PARTS, Tables};
use crate::engines::scratch::{Pooled, Scratch};
use crate::results::{Paged, Path, ones};
use crate::rules::KING;
use crate::values::{Layout, Pos};

/// A diagonal is followed this far at a time, so that a short query does not cross an open map.
const STRIDE: u32 = 32;

/// What is known of a jump point.
#[derive(Clone, Copy)]
struct Visit {
    length: u64,
    parent: u32,
    /// The ways that have been queued at this length.
    ways: u8,
}

impl Default for Visit {
    fn default() -> Self {
        Self { length: u64::MAX, parent: 0, ways: 0 }
    }
}

#[derive(Default)]
struct Memory {
    /// By id. The start takes that of its cell, which no other jump point has even if it is 0.
    visits: Paged<Visit>,
    agenda: Agenda,
    /// The path's jump points. Growing a new list for each query makes threads queue at the allocator.
    points: Vec<Pos>,
}

impl Scratch for Memory {
    fn wipe(&mut self) {
        self.visits.clear();
        self.agenda.wipe();
        self.points.clear();
    }

    fn heap_bytes(&self) -> usize {
        self.visits.capacity_bytes()
            + self.agenda.heap_bytes()
            + size_of::<Pos>() * self.points.capacity()
    }
}

/// A shortest path between two cells, which must be connected.
pub(super) fn jumped_path(
    tables: &Tables,
    open: &[bool],
    layout: Layout,
    metric: Metric,
    from: Pos,
    goal: Pos,
) -> Path {
    let mut memory = Pooled::<Memory>::take();
    memory.visits.cover(tables.ids as usize);
    let deltas = KING.map(|offset| layout.delta(offset));
    let mut search = Search {
        tables,
        open,
        layout,
        metric,
        deltas,
        goal,
        memory: &mut memory,
        best: (u64::MAX, 0),
        clear: [0; 4],
    };
    let start = layout.index(from) as u32;
    search.run(start);

    let mut index = search.best.1;
    memory.points.push(goal);
    while index != 0 {
        memory.points.push(layout.pos(index as usize));
        index = memory.visits.get(tables.cells[index as usize].id as usize).parent;
    }
    metric.join(&memory.points)
}

struct Search<'a> {
    tables: &'a Tables,
    open: &'a [bool],
    layout: Layout,
    metric: Metric,
    deltas: [isize; 8],
    goal: Pos,
    memory: &'a mut Memory,
    /// The length of the best path found, and its last jump point.
    best: (u64, u32),
    /// How many cells are known to be open in each straight line from the goal.
    clear: [usize; 4],
}

impl Search<'_> {
    fn run(&mut self, start: u32) {
        let (cell, pos) = (self.tables.cells[start as usize], self.layout.pos(start as usize));
        *self.memory.visits.get_mut(cell.id as usize) = Visit { length: 0, parent: 0, ways: !0 };
        self.try_goal(pos, 0, start);
        let key = self.estimate(pos);
        self.memory.agenda.push(Task { key, index: start, ways: cell.ways(), done: 0 });

        while let Some(Task { key, index, ways, done }) = self.memory.agenda.pop() {
            if key >= self.best.0 {
                return;
            }
            let length =
                self.memory.visits.get(self.tables.cells[index as usize].id as usize).length;
            let is_stale = length + self.estimate(self.layout.pos(index as usize)) != key;
            if done == 0 && is_stale {
                continue;
            }
            for link in ones(0, (ways & 15).into()) {
                self.jump(index as usize, link, length, index);
            }
            for diagonal in ones(0, (ways >> 4).into()) {
                self.slant(index, diagonal % 4, length, done);
            }
        }
    }

    #[inline(always)]
    fn estimate(&self, pos: Pos) -> u64 {
        self.metric.between(pos, self.goal)
    }

    /// Follows a diagonal from a jump point, and jumps from each cell along it that has a way on.
    #[inline(always)]
    fn slant(&mut self, origin: u32, diagonal: usize, length: u64, done: u32) {
        let (delta, (down, right)) = (self.deltas[4 + diagonal], KING[4 + diagonal]);
        let [vertical, level] = PARTS[diagonal];
        let (way, sides) = (16 << diagonal, 1 << vertical | 1 << level);
        let (mut index, mut steps) =
            ((origin as usize).wrapping_add_signed(delta * done as isize), done);
        let weight = self.metric.diagonal;
        let length_at = |steps: u32| length + u64::from(steps) * weight;
        let goes_on = loop {
            (index, steps) = (index.wrapping_add_signed(delta), steps + 1);
            let ways = self.tables.cells[index].ways();
            for link in ones(0, (ways & sides).into()) {
                self.jump(index, link, length_at(steps), origin);
            }
            if ways & way == 0 || steps % STRIDE == 0 {
                break ways & way != 0;
            }
        };
        let from = self.layout.pos(origin as usize);
        let along = |steps: isize| from.shifted((down * steps, right * steps));
        let to_goal = from.offset_to(self.goal);
        let abreast = (to_goal.0 * down).min(to_goal.1 * right);
        if (done as isize + 1..=steps as isize).contains(&abreast) {
            self.try_goal(along(abreast), length_at(abreast as u32), origin);
        }
        if goes_on {
            let key = length_at(steps) + self.estimate(along(steps as isize));
            self.memory.agenda.push(Task { key, index: origin, ways: way, done: steps });
        }
    }

    /// Goes straight to the next jump point, and queues it if that is news.
    #[inline(always)]
    fn jump(&mut self, mut index: usize, mut link: usize, mut length: u64, mut parent: u32) {
        let mut cell = self.tables.cells[index];
        loop {
            link %= 4;
            let hop = cell.hop(link);
            index = index.wrapping_add_signed(self.deltas[link] * hop as isize);
            length += u64::from(hop) * self.metric.straight;
            cell = self.tables.cells[index];
            if !cell.is_jump_point(link) {
                continue;
            }
            let (visit, mut ways) =
                (self.memory.visits.get_mut(cell.id as usize), cell.onward(link));
            if length > visit.length {
                return;
            } else if length == visit.length {
                ways &= !visit.ways;
                visit.ways |= ways;
                if ways == 0 {
                    return;
                }
            } else {
                *visit = Visit { length, parent, ways };
            }
            let pos = self.layout.pos(index);
            self.try_goal(pos, length, index as u32);
            match ways {
                0 => return,
                // A bend in a corridor offers no choice, so it need not wait its turn.
                1 | 2 | 4 | 8 => (link, parent) = (ways.trailing_zeros() as usize, index as u32),
                _ => {
                    let key = length + self.estimate(pos);
                    self.memory.agenda.push(Task { key, index: index as u32, ways, done: 0 });
                    return;
                }
            }
        }
    }

    /// Records the path that goes on from `pos` to the goal, if that is a clear straight line.
    #[inline(always)]
    fn try_goal(&mut self, pos: Pos, length: u64, parent: u32) {
        if pos.row == self.goal.row || pos.col == self.goal.col {
            self.try_line(pos, length, parent);
        }
    }

    #[inline(never)]
    fn try_line(&mut self, pos: Pos, length: u64, parent: u32) {
        let (down, right) = self.goal.offset_to(pos);
        let side = if down != 0 { usize::from(down > 0) } else { 2 + usize::from(right > 0) };
        let (steps, goal) = ((down + right).unsigned_abs(), self.layout.index(self.goal));
        let clear = &mut self.clear[side];
        while *clear < steps
            && self.open[goal.wrapping_add_signed(self.deltas[side] * (*clear as isize + 1))]
        {
            *clear += 1;
        }
        let length = length + steps as u64 * self.metric.straight;
        if *clear >= steps && length < self.best.0 {
            self.best = (length, parent);
        }
    }
}
