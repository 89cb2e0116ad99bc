//! A grid, a rule and a board, seen as a directed graph. This is the only code that asks a rule
//! about a step, so walls, corners, edges and backward searches mean the same to every kernel.

use crate::rules::{
    Board, Cells, Corners, CostRule, KING, Moves, Offset, Pattern, Selection, Step,
};
use crate::values::{Error, Grid, Pos};

/// With `BACK`, edges are followed against their direction.
pub(super) struct Graph<'a, T, R, const BACK: bool> {
    grid: &'a Grid<T>,
    pub cells: &'a [T],
    rule: &'a R,
    pub board: Board,
}

pub(super) type Forward<'a, T, R> = Graph<'a, T, R, false>;
pub(super) type Backward<'a, T, R> = Graph<'a, T, R, true>;

/// A legal move from the cell being expanded.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// Where it leads the search.
    pub index: usize,
    pub pos: Pos,
    /// The move's number.
    pub link: u8,
    /// The rule's answer, which is never infinity but may be negative or NaN.
    pub rate: f64,
    pub length: f64,
}

/// A cell and its position.
pub(super) type Site<'a, T> = (&'a T, Pos);

impl<'a, T, R: CostRule<T>, const BACK: bool> Graph<'a, T, R, BACK> {
    #[inline]
    pub fn new(grid: &'a Grid<T>, rule: &'a R, moves: &Moves) -> Result<Self, Error> {
        let board = Board::new(grid.layout(), moves, BACK)?;
        Ok(Self { grid, cells: grid.padded(), rule, board })
    }

    #[inline]
    pub fn is_open(&self, cell: &T) -> bool {
        self.rule.is_open(cell)
    }

    /// The cells that the search starts from, in ascending order.
    pub fn roots(&self, cells: impl Cells<T>) -> Result<Vec<u32>, Error> {
        Ok(self.targets(cells)?.into_indices(|cell| self.is_open(cell)))
    }

    /// The cells that the search stops at.
    pub fn targets<C: Cells<T>>(&self, cells: C) -> Result<Selection<'a, T, C>, Error> {
        Selection::new(self.grid, cells, |cell| self.is_open(cell))
    }

    /// The rule's answer for the search going from `near` to `far` by the move with `offset`,
    /// corners aside. It has no branch of its own, so that loops over it vectorise.
    #[inline(always)]
    pub fn rate(&self, near: Site<T>, far: Site<T>, offset: Offset, length: f64) -> Option<f64> {
        let ((from, from_pos), (to, to_pos)) = if BACK { (far, near) } else { (near, far) };
        if !(self.is_open(from) & self.is_open(to)) {
            return None;
        }
        let step = Step { from, to, from_pos, to_pos, offset, length };
        self.rule.cost(step).filter(|&rate| rate != f64::INFINITY)
    }

    /// Calls `visit` with each legal move from the cell at `index`, in the order of their numbers.
    #[inline(always)]
    pub fn expand(&self, index: usize, mut visit: impl FnMut(Edge)) {
        let Board { layout, ref moves, .. } = self.board;
        let pos = layout.pos(index);
        if !(moves.are_adjacent() && layout.surrounds(pos)) {
            return self.expand_checked(index, visit);
        }
        // Unrolled, so that each offset is a constant to the rule.
        macro_rules! follow {
            ($($link:literal)+) => {$(
                if let Some(edge) = self.edge::<false>(index, pos, $link, KING[$link]) {
                    visit(edge);
                }
            )+};
        }
        follow!(0 1 2 3);
        if moves.pattern != Pattern::Four {
            follow!(4 5 6 7);
        }
    }

    /// [`expand`](Self::expand) for any cell on any board.
    #[inline(always)]
    pub fn expand_checked(&self, index: usize, mut visit: impl FnMut(Edge)) {
        let pos = self.board.layout.pos(index);
        for link in 0..self.board.moves.count() {
            if let Some(edge) = self.checked_edge(index, pos, link) {
                visit(edge);
            }
        }
    }

    fn checked_edge(&self, index: usize, pos: Pos, link: usize) -> Option<Edge> {
        self.edge::<true>(index, pos, link as u8, self.board.moves.offset(link))
    }

    #[inline(always)]
    fn edge<const CHECKED: bool>(
        &self,
        index: usize,
        pos: Pos,
        link: u8,
        offset: Offset,
    ) -> Option<Edge> {
        let Board { layout, ref moves, .. } = self.board;
        let reach = |(down, right): Offset| {
            let heading = if BACK { (-down, -right) } else { (down, right) };
            if CHECKED {
                self.board.shift(pos, heading).map(|pos| (layout.index(pos), pos))
            } else {
                Some((index.wrapping_add_signed(layout.delta(heading)), pos.shifted(heading)))
            }
        };
        let (far_index, far_pos) = reach(offset)?;
        let (near, far) = ((&self.cells[index], pos), (&self.cells[far_index], far_pos));
        if !moves.exists(if BACK { far_pos } else { pos }, offset) {
            return None;
        }
        let (vertical, level) = ((offset.0, 0), (0, offset.1));
        let is_straight = offset == vertical || offset == level;
        let length = if is_straight && !CHECKED { 1.0 } else { moves.length(offset) };
        let rate = self.rate(near, far, offset, length)?;

        let is_route = |first: Offset, second: Offset| {
            reach(first).is_some_and(|(index, pos)| {
                let side = (&self.cells[index], pos);
                self.rate(near, side, first, 1.0).is_some()
                    && self.rate(side, far, second, 1.0).is_some()
            })
        };
        let rounds_corner = match moves.pattern {
            _ if is_straight => true,
            Pattern::Eight(Corners::Avoid) => {
                is_route(vertical, level) && is_route(level, vertical)
            }
            Pattern::Eight(Corners::Cut) => is_route(vertical, level) || is_route(level, vertical),
            _ => true,
        };
        rounds_corner.then_some(Edge { index: far_index, pos: far_pos, link, rate, length })
    }
}
