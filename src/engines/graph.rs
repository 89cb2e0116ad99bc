//! A grid, a rule and a board, seen as a directed graph. This is the only code that asks a rule
//! about a step, so walls, corners, edges and backward searches mean the same to every kernel.

use crate::rules::{Board, Cells, CostRule, KING, Moves, Offset, Pattern, Selection, Step};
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

/// A move as the search follows it.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    /// The index of the cell being expanded.
    pub near: u32,
    /// The index of the cell that it leads the search to.
    pub far: u32,
    /// The index of the cell in `far`'s row and `near`'s column, which a diagonal passes.
    side: u32,
    /// The move's number.
    pub link: u8,
    /// The rule's answer, which is never infinity but may be negative or NaN.
    pub rate: f64,
}

/// A cell and its position.
pub(super) type Site<'a, T> = (&'a T, Pos);

impl<'a, T, R> Forward<'a, T, R> {
    pub fn reversed(&self) -> Backward<'a, T, R> {
        let Self { grid, cells, rule, .. } = *self;
        Graph { grid, cells, rule, board: Board { backward: true, ..self.board } }
    }
}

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
    pub fn expand(&self, index: u32, mut visit: impl FnMut(Edge)) {
        self.probe(
            index,
            #[inline(always)]
            |edge, _| {
                if self.rounds_corner(edge) {
                    visit(edge);
                }
            },
        );
    }

    /// Calls `visit` with each move that the rule allows from the cell at `index`, and its length.
    /// A diagonal has yet to pass [`Self::rounds_corner`], which a search can skip if it gains nothing.
    #[inline(always)]
    pub fn probe(&self, index: u32, mut visit: impl FnMut(Edge, f64)) {
        let Board { layout, ref moves, .. } = self.board;
        let pos = layout.pos(index as usize);
        if !(moves.are_adjacent() && layout.surrounds(pos)) {
            for link in 0..moves.count() {
                if let Some(edge) = self.checked_edge(index, pos, link) {
                    visit(edge, moves.length(moves.offset(link)));
                }
            }
            return;
        }
        let near = (&self.cells[index as usize], pos);
        // Unrolled, so that each offset is a constant to the rule.
        macro_rules! follow {
            ($link:literal, $length:expr) => {{
                let heading = heading::<BACK>($link);
                let far = (index as usize).wrapping_add_signed(layout.delta(heading));
                let rate =
                    self.rate(near, (&self.cells[far], pos.shifted(heading)), KING[$link], $length);
                if let Some(rate) = rate {
                    let side = far.wrapping_add_signed(-heading.1) as u32;
                    visit(Edge { near: index, far: far as u32, side, link: $link, rate }, $length);
                }
                u8::from(rate.is_some())
            }};
        }
        let (north, south) = (follow!(0, 1.0), follow!(1, 1.0));
        let (west, east) = (follow!(2, 1.0), follow!(3, 1.0));
        if moves.pattern == Pattern::Four {
            return;
        }
        let (length, routes) = (moves.length((1, 1)), moves.routes_needed());
        macro_rules! diagonal {
            ($link:literal, $first_steps:expr) => {
                let from = if BACK { pos.shifted(heading::<BACK>($link)) } else { pos };
                if $first_steps >= routes && moves.exists(from, KING[$link]) {
                    _ = follow!($link, length);
                }
            };
        }
        diagonal!(4, north + west);
        diagonal!(5, north + east);
        diagonal!(6, south + west);
        diagonal!(7, south + east);
    }

    fn checked_edge(&self, index: u32, pos: Pos, link: usize) -> Option<Edge> {
        let Board { layout, ref moves, .. } = self.board;
        let (offset, far_pos) =
            (moves.offset(link), self.board.shift(pos, self.board.heading(link))?);
        if !moves.exists(if BACK { far_pos } else { pos }, offset) {
            return None;
        }
        let [far, side] =
            [far_pos.col, pos.col].map(|col| layout.index(Pos::new(far_pos.row, col)) as u32);
        let rate = self.rate(self.site(index), self.site(far), offset, moves.length(offset))?;
        Some(Edge { near: index, far, side, link: link as u8, rate })
    }

    /// Whether a move meets the corner rule, if it has one.
    #[inline(always)]
    pub fn rounds_corner(&self, edge: Edge) -> bool {
        if edge.link < 4 || self.board.moves.routes_needed() == 0 {
            return true;
        }
        let (down, right) = KING[usize::from(edge.link % 8)];
        let route = |first: Offset, side: u32, second: Offset| {
            let (near, side, far) = (self.site(edge.near), self.site(side), self.site(edge.far));
            u8::from(
                self.rate(near, side, first, 1.0).is_some()
                    & self.rate(side, far, second, 1.0).is_some(),
            )
        };
        route((down, 0), edge.side, (0, right))
            + route((0, right), edge.near + edge.far - edge.side, (down, 0))
            >= self.board.moves.routes_needed()
    }

    /// The position costs nothing unless the rule reads it.
    #[inline(always)]
    fn site(&self, index: u32) -> Site<'a, T> {
        (&self.cells[index as usize], self.board.layout.pos(index as usize))
    }
}

/// How a search's front shifts when it follows the king's move with this number.
#[inline(always)]
pub(super) fn heading<const BACK: bool>(link: usize) -> Offset {
    let (down, right) = KING[link];
    if BACK { (-down, -right) } else { (down, right) }
}
