//! A grid, a rule, a board and links, seen as a graph of cells. This is the only code that asks a rule
//! about a step, so walls, edges and backward searches mean the same to every kernel.

use super::{Edge, Links, Space};
use crate::geometry::{Board, Corners, KING, Moves, Offset, Pattern, legs, opposite};
use crate::rules::{Cells, CostRule, Link, Pricing, Selection, Step};
use crate::storage::Parent;
use crate::values::{Error, Grid, Pos, Private};

/// A node is a cell's index in the layout. With `BACK`, edges are followed against their direction.
pub(crate) struct Graph<'a, T, R, const BACK: bool> {
    grid: &'a Grid<T>,
    pub cells: &'a [T],
    rule: &'a R,
    pub board: Board,
    pub links: Links,
    counts_steps: bool,
}

pub(crate) type Forward<'a, T, R> = Graph<'a, T, R, false>;

/// A cell and its position.
type Site<'a, T> = (&'a T, Pos);

impl<'a, T, R: CostRule<T>, const BACK: bool> Graph<'a, T, R, BACK> {
    #[inline]
    pub fn new(grid: &'a Grid<T>, rule: &'a R, moves: &Moves) -> Result<Self, Error> {
        let (board, links) = (Board::new(grid.layout(), moves, BACK)?, Links::default());
        let counts_steps = rule.pricing(Private) == Pricing::Steps;
        Ok(Self { grid, cells: grid.padded(), rule, board, links, counts_steps })
    }

    #[inline]
    pub fn linked(mut self, links: &[Link]) -> Result<Self, Error> {
        if !links.is_empty() {
            let is_open = |index: usize| self.is_open(&self.cells[index]);
            self.links =
                Links::new(links, self.board.layout, self.counts_steps, &is_open)?.turned(BACK);
        }
        Ok(self)
    }

    /// The same graph, followed forwards or backwards.
    pub fn turned<const TO_BACK: bool>(&self) -> Graph<'a, T, R, TO_BACK> {
        let Self { grid, cells, rule, counts_steps, .. } = *self;
        let board = Board { backward: TO_BACK, ..self.board };
        Graph { grid, cells, rule, board, links: self.links.turned(BACK != TO_BACK), counts_steps }
    }

    #[inline]
    pub fn is_open(&self, cell: &T) -> bool {
        self.rule.is_open(cell)
    }

    #[inline(always)]
    pub fn pricing(&self) -> Pricing {
        self.rule.pricing(Private)
    }

    /// Under [`Pricing::Tolls`], the rate of entering a cell, or infinity for a wall.
    #[inline(always)]
    pub fn toll(&self, cell: &T) -> f64 {
        self.rule.toll(cell, Private)
    }

    /// The cells that the search starts from, in ascending order.
    pub fn roots(&self, cells: impl Cells<T>) -> Result<Vec<u32>, Error> {
        Ok(self.goals(cells)?.into_indices(|cell| self.is_open(cell)))
    }

    /// The cells that the search stops at.
    pub fn goals<C: Cells<T>>(&self, cells: C) -> Result<Selection<'a, T, C>, Error> {
        Selection::new(self.grid, cells, |cell| self.is_open(cell))
    }

    /// Turns the direction of a king's move into the search's heading along it, or back.
    #[inline(always)]
    pub const fn orient(direction: usize) -> usize {
        if BACK { opposite(direction) } else { direction }
    }

    /// The rule's answer for the search going from `near` to `far` by the move with `offset`,
    /// corners aside. It has no branch of its own, so that loops over it vectorise.
    #[inline(always)]
    pub fn rate(&self, near: Site<T>, far: Site<T>, offset: Offset, length: f64) -> Option<f64> {
        let ((from, from_pos), (to, to_pos)) = if BACK { (far, near) } else { (near, far) };
        if !(self.is_open(from) & self.is_open(to)) {
            return None;
        }
        let step = Step { from, to, from_pos, to_pos, offset, length, link: None };
        self.rule.cost(step).filter(|&rate| rate != f64::INFINITY)
    }

    /// The bit of a heading if the search may go from `near` to `far` on it, corners aside.
    #[inline(always)]
    pub fn exit(&self, near: Site<T>, far: Site<T>, heading: usize) -> u8 {
        let offset = KING[Self::orient(heading)];
        u8::from(self.rate(near, far, offset, self.board.moves.length(offset)).is_some()) << heading
    }

    /// Calls `visit` with each legal edge out of the cell at `index`. Moves come in the order of
    /// their directions.
    #[inline(always)]
    pub fn edges(&self, index: u32, mut visit: impl FnMut(Edge)) {
        self.candidates(
            index,
            #[inline(always)]
            |edge| {
                if self.rounds_corner(edge) {
                    visit(edge);
                }
            },
        );
    }

    /// The same, but a diagonal has yet to pass [`Self::rounds_corner`].
    #[inline(always)]
    pub fn candidates(&self, index: u32, mut visit: impl FnMut(Edge)) {
        // A copy for each visitor runs faster, but would double the time of a debug build.
        if cfg!(debug_assertions) {
            self.shared_candidates(index, &mut visit);
        } else {
            self.inlined_candidates(index, visit);
        }
    }

    #[inline(never)]
    fn shared_candidates(&self, index: u32, visit: &mut dyn FnMut(Edge)) {
        self.inlined_candidates(index, visit);
    }

    #[inline(always)]
    fn inlined_candidates(&self, index: u32, mut visit: impl FnMut(Edge)) {
        let Board { layout, ref moves, .. } = self.board;
        let pos = layout.pos(index as usize);
        let is_inner = moves.are_adjacent() && layout.surrounds(pos);
        // One loop for all the rare edges, so that `visit` is compiled once for them.
        let (checked, links) = (if is_inner { 0 } else { moves.count() }, self.links.out_of(index));
        for nth in 0..checked + links.len() {
            let edge =
                if nth < checked { self.candidate(pos, nth) } else { Some(links[nth - checked]) };
            if let Some(edge) = edge {
                visit(edge);
            }
        }
        if !is_inner {
            return;
        }
        let near = (&self.cells[index as usize], pos);
        // Unrolled, so that each offset is a constant to the rule.
        macro_rules! follow {
            ($direction:literal) => {{
                let (offset, heading) = (KING[$direction], KING[Self::orient($direction)]);
                let far = (index as usize).wrapping_add_signed(layout.delta(heading));
                let length = moves.length(offset);
                let rate =
                    self.rate(near, (&self.cells[far], pos.shifted(heading)), offset, length);
                if let Some(rate) = rate {
                    let beside = far.wrapping_add_signed(-heading.1) as u32;
                    visit(self.edge([index, far as u32, beside], $direction, rate, length));
                }
                rate.is_some()
            }};
        }
        let is_legal = [follow!(0), follow!(1), follow!(2), follow!(3)];
        if moves.pattern == Pattern::Four {
            return;
        }
        macro_rules! diagonals {
            ($($direction:literal)+) => {$(
                let from = if BACK { pos.shifted(KING[opposite($direction)]) } else { pos };
                // A route around a corner is legal only if its first step is.
                let [vertical, horizontal] = legs($direction);
                if moves.corners().permit(is_legal[vertical], is_legal[horizontal])
                    && moves.exists(from, KING[$direction])
                {
                    _ = follow!($direction);
                }
            )+};
        }
        diagonals!(4 5 6 7);
    }

    /// One candidate, on any board and at any edge of it.
    pub fn candidate(&self, pos: Pos, direction: usize) -> Option<Edge> {
        let Board { layout, ref moves, .. } = self.board;
        let offset = moves.offset(direction);
        let far_pos = self.board.shift(pos, self.board.heading(direction))?;
        if !moves.exists(if BACK { far_pos } else { pos }, offset) {
            return None;
        }
        let cells = [pos, far_pos, Pos::new(far_pos.row, pos.col)];
        let cells @ [near, far, _] = cells.map(|pos| layout.index(pos) as u32);
        let length = moves.length(offset);
        let rate = self.rate(self.site(near), self.site(far), offset, length)?;
        Some(self.edge(cells, direction, rate, length))
    }

    /// The least that a legal step from one cell to another costs, if there is one.
    pub fn step_cost(&self, from: u32, to: u32) -> Option<f64> {
        let mut least = f64::INFINITY;
        self.candidates(from, |edge| {
            if edge.far == to && (0.0..least).contains(&edge.cost) && self.rounds_corner(edge) {
                least = edge.cost;
            }
        });
        Some(least).filter(|least| least.is_finite())
    }

    /// The step that goes nowhere, if the rule allows it.
    #[inline(always)]
    pub fn stay(&self, index: u32) -> Option<Edge> {
        let rate = self.rate(self.site(index), self.site(index), (0, 0), 1.0)?;
        Some(Edge { rate, ..Edge::elsewhere(index, index, rate) })
    }

    /// An edge of a forward search, as a user sees it.
    #[inline(always)]
    pub fn step(&self, edge: Edge) -> Step<'a, T> {
        let ((from, from_pos), (to, to_pos)) = (self.site(edge.near), self.site(edge.far));
        let (offset, link) = match edge.parent.direction() {
            Some(direction) => (self.board.moves.offset(direction), None),
            None => (
                from_pos.offset_to(to_pos),
                (edge.via != Edge::NO_LINK).then_some(edge.via as usize),
            ),
        };
        Step { from, to, from_pos, to_pos, offset, length: edge.length, link }
    }

    /// Whether an edge meets the corner rule, if it has one.
    #[inline(always)]
    pub fn rounds_corner(&self, edge: Edge) -> bool {
        let (moves, direction) = (&self.board.moves, usize::from(edge.parent.0));
        if !(4..8).contains(&direction) || moves.corners() == Corners::Squeeze {
            return true;
        }
        let is_legal = |near: u32, far: u32, offset: Offset| {
            self.rate(self.site(near), self.site(far), offset, moves.length(offset)).is_some()
        };
        let route = |first: Offset, bend: u32, second: Offset| {
            is_legal(edge.near, bend, first) & is_legal(bend, edge.far, second)
        };
        let (down, right) = KING[direction];
        let other_bend = edge.near + edge.far - edge.via;
        moves.corners().permit(
            route((down, 0), edge.via, (0, right)),
            route((0, right), other_bend, (down, 0)),
        )
    }

    #[inline(always)]
    fn edge(&self, [near, far, via]: [u32; 3], direction: usize, rate: f64, length: f64) -> Edge {
        let cost = if self.counts_steps { 1.0 } else { rate * length };
        Edge { near, far, parent: Parent(direction as u8), rate, length, cost, via }
    }

    /// The position costs nothing unless the rule reads it.
    #[inline(always)]
    fn site(&self, index: u32) -> Site<'a, T> {
        (&self.cells[index as usize], self.board.layout.pos(index as usize))
    }
}

impl<T, R: CostRule<T>, const BACK: bool> Space for &Graph<'_, T, R, BACK> {
    const BACKWARD: bool = BACK;

    #[inline(always)]
    fn expand(&mut self, node: u32, mut visit: impl FnMut(&Self, Edge)) {
        let graph = *self;
        graph.candidates(
            node,
            #[inline(always)]
            |edge| visit(&graph, edge),
        );
    }

    #[inline(always)]
    fn confirm(&self, edge: Edge) -> bool {
        self.rounds_corner(edge)
    }

    #[inline(always)]
    fn pos(&self, node: u32) -> Pos {
        self.board.layout.pos(node as usize)
    }
}
