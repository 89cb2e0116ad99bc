//! The searches that people write by hand: flat arrays, small nodes, and no allocation for each
//! cell.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::f64::consts::SQRT_2;

use brushfire::{Grid, Pos};

pub type Node = (i32, i32);

pub const FOUR: [Node; 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

pub const EIGHT: [Node; 8] = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)];

pub const KNIGHT: [Node; 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

/// The length of one of the [`EIGHT`] moves.
pub fn length(by: Node) -> f64 {
    if by.0 == 0 || by.1 == 0 { 1.0 } else { SQRT_2 }
}

pub fn node(pos: Pos) -> Node {
    (pos.row as i32, pos.col as i32)
}

/// A grid as a plain vector.
pub struct Flat<T> {
    pub cells: Vec<T>,
    pub rows: i32,
    pub cols: i32,
}

impl<T: Copy> Flat<T> {
    pub fn new(grid: &Grid<T>) -> Self {
        let cells = grid.iter().map(|(_, &cell)| cell).collect();
        Self { cells, rows: grid.nrows() as i32, cols: grid.ncols() as i32 }
    }

    #[inline]
    pub fn index(&self, (row, col): Node) -> usize {
        (row * self.cols + col) as usize
    }

    #[inline]
    pub fn get(&self, (row, col): Node) -> Option<T> {
        let is_inside = row >= 0 && row < self.rows && col >= 0 && col < self.cols;
        is_inside.then(|| self.cells[self.index((row, col))])
    }

    /// The steps to every cell, or to those found by the time that `goal` is. `step` gives where
    /// a move leads, if it is legal.
    #[inline]
    pub fn textbook<const N: usize>(
        &self,
        sources: impl IntoIterator<Item = Node>,
        goal: Option<Node>,
        moves: [Node; N],
        step: impl Fn(Node, Node) -> Option<Node>,
    ) -> Vec<u32> {
        let mut steps = vec![u32::MAX; self.cells.len()];
        let mut queue: VecDeque<Node> = sources.into_iter().collect();
        queue.iter().for_each(|&source| steps[self.index(source)] = 0);
        while let Some(from) = queue.pop_front() {
            if Some(from) == goal {
                break;
            }
            let next = steps[self.index(from)] + 1;
            for offset in moves {
                if let Some(to) = step(from, offset)
                    && steps[self.index(to)] == u32::MAX
                {
                    steps[self.index(to)] = next;
                    queue.push_back(to);
                }
            }
        }
        steps
    }

    /// The textbook search four ways, and the walk back down its table.
    pub fn textbook_path(
        &self,
        sources: impl IntoIterator<Item = Node>,
        goal: Node,
        allows: impl Fn(T, T) -> bool,
    ) -> Vec<Node> {
        let steps =
            self.textbook(sources, Some(goal), FOUR, |from, by| self.step(from, by, &allows));
        let mut path = vec![goal];
        for left in (0..steps[self.index(goal)]).rev() {
            let to = path[path.len() - 1];
            let mut behind =
                FOUR.into_iter().filter_map(|by| self.step(to, by, |a, b| allows(b, a)));
            path.push(behind.find(|&from| steps[self.index(from)] == left).unwrap());
        }
        path.reverse();
        path
    }

    /// The textbook search four ways, until it comes to a cell that `is_goal` picks, and the walk
    /// back.
    pub fn path_to_nearest(
        &self,
        source: Node,
        is_goal: impl Fn(T) -> bool,
        allows: impl Fn(T, T) -> bool,
    ) -> Vec<Node> {
        let mut parents = vec![u8::MAX; self.cells.len()];
        parents[self.index(source)] = 0;
        let mut queue = VecDeque::from([source]);
        let mut at = loop {
            let from = queue.pop_front().expect("a goal can be reached");
            if is_goal(self.cells[self.index(from)]) {
                break from;
            }
            for (direction, by) in (0..).zip(FOUR) {
                if let Some(to) = self.step(from, by, &allows)
                    && parents[self.index(to)] == u8::MAX
                {
                    parents[self.index(to)] = direction;
                    queue.push_back(to);
                }
            }
        };
        let mut path = vec![at];
        while at != source {
            let by = FOUR[usize::from(parents[self.index(at)])];
            at = (at.0 - by.0, at.1 - by.1);
            path.push(at);
        }
        path
    }

    /// Dijkstra's search with a binary heap. The bits of a cost sort as the cost does.
    pub fn heap_search<const N: usize>(
        &self,
        source: Node,
        moves: [Node; N],
        rate: impl Fn(T, T, f64) -> f64,
    ) -> Vec<f64> {
        let mut costs = vec![f64::INFINITY; self.cells.len()];
        costs[self.index(source)] = 0.0;
        let moves = moves.map(|by| (by, f64::from(by.0).hypot(by.1.into())));
        let mut heap = BinaryHeap::from([(Reverse(0), self.index(source) as u32)]);
        while let Some((Reverse(bits), index)) = heap.pop() {
            let (cost, here) = (f64::from_bits(bits), self.cells[index as usize]);
            if cost > costs[index as usize] {
                continue;
            }
            let from = (index as i32 / self.cols, index as i32 % self.cols);
            for &(by, length) in &moves {
                let to = (from.0 + by.0, from.1 + by.1);
                let Some(there) = self.get(to) else { continue };
                // A cell that is settled cannot gain, so the rule need not be asked.
                if costs[self.index(to)] <= cost {
                    continue;
                }
                let cost = cost + rate(here, there, length) * length;
                if cost < costs[self.index(to)] {
                    costs[self.index(to)] = cost;
                    heap.push((Reverse(cost.to_bits()), self.index(to) as u32));
                }
            }
        }
        costs
    }

    #[inline]
    pub fn step(&self, from: Node, by: Node, allows: impl Fn(T, T) -> bool) -> Option<Node> {
        let to = (from.0 + by.0, from.1 + by.1);
        self.get(to).is_some_and(|cell| allows(self.cells[self.index(from)], cell)).then_some(to)
    }

    /// Where a move into an open cell leads. A diagonal needs both cells beside it open.
    #[inline]
    pub fn pass(&self, from: Node, by: Node, is_open: impl Fn(T) -> bool) -> Option<Node> {
        let to = (from.0 + by.0, from.1 + by.1);
        let is_clear = |node| is_open(self.cells[self.index(node)]);
        let is_straight = by.0 == 0 || by.1 == 0;
        (is_open(self.get(to)?)
            && (is_straight || is_clear((from.0, to.1)) && is_clear((to.0, from.1))))
        .then_some(to)
    }

    /// A* eight ways over dense arrays, by the octile heuristic, with the walk back along its
    /// parents. `toll` is what a cell costs to enter, at least 1. Of equal keys, the nearest the
    /// goal is first.
    pub fn astar(&self, start: Node, goal: Node, toll: impl Fn(T) -> Option<f64>) -> f64 {
        let octile = |at: Node| {
            let [down, across] = [at.0.abs_diff(goal.0), at.1.abs_diff(goal.1)].map(f64::from);
            down.max(across) + down.min(across) * (SQRT_2 - 1.0)
        };
        let mut costs = vec![f64::INFINITY; self.cells.len()];
        let (mut arrivals, mut is_closed) = (vec![0_u8; costs.len()], vec![false; costs.len()]);
        costs[self.index(start)] = 0.0;
        let mut heap = BinaryHeap::from([Reverse((0, 0, self.index(start) as u32))]);
        while let Some(Reverse((_, _, index))) = heap.pop() {
            let from = (index as i32 / self.cols, index as i32 % self.cols);
            if from == goal {
                break;
            } else if std::mem::replace(&mut is_closed[index as usize], true) {
                continue;
            }
            for (arrival, by) in (0..).zip(EIGHT) {
                let Some(to) = self.pass(from, by, |cell| toll(cell).is_some()) else { continue };
                let next = self.index(to);
                let cost = costs[index as usize] + toll(self.cells[next]).unwrap() * length(by);
                if cost < costs[next] && !is_closed[next] {
                    (costs[next], arrivals[next]) = (cost, arrival);
                    // Dropping the last bits makes sums that differ only by rounding tie.
                    let key = (cost + octile(to)).to_bits() >> 12;
                    heap.push(Reverse((key, octile(to) as u32, next as u32)));
                }
            }
        }
        let before = |&at: &Node| {
            let by = EIGHT[usize::from(arrivals[self.index(at)])];
            (at != start).then_some((at.0 - by.0, at.1 - by.1))
        };
        let mut path: Vec<Node> = std::iter::successors(Some(goal), before).collect();
        path.reverse();
        std::hint::black_box(path);
        costs[self.index(goal)]
    }
}

impl Flat<bool> {
    #[inline]
    pub fn walk(&self, from: Node, by: Node) -> Option<Node> {
        self.pass(from, by, |open| open)
    }
}
