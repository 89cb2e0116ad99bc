//! A grid, a rule, a board and links, seen as a graph of cells.
//!
//! Every kernel either gets its steps from [`Graph`], or has `Graph` describe them to the reader.
//! So a backward search means the same thing in every kernel. [`stencil`] reads all the moves out
//! of one cell, and [`parallel_steps`] describes one move out of many cells.

mod parallel_steps;
mod stencil;

use std::convert::Infallible;
use std::ops::ControlFlow;

use stencil::Stencil;

use super::{CellSpace, DirectedLink, Edge, LinkIndex, LinkTable, Parent, Selection, Space};
use crate::Error;
use crate::grid::Pos;
use crate::moves::{Board, Corners, Pattern, legs};
use crate::rules::{CellSet, CostModel, IndexedStep, LeastRate, Precision, Reader};
use crate::support::{Bits, ones};

/// A node is a cell's index in the layout. On a backward board, steps are followed in reverse.
pub(crate) struct Graph<'a> {
    pub reader: &'a dyn Reader,
    pub board: Board,
    pub cost_model: CostModel,
    /// Whether every step between open cells is legal.
    pub has_only_walls: bool,
    /// The tolerance for rounding in limits and ties.
    pub precision: Precision,
    pub least_rate: LeastRate,
    /// Whether every step costs 1, whatever its rate and length.
    counts_steps: bool,
    /// Gives the cost of a link between open cells. By default that is the link's own `cost`.
    pub link_cost: fn(&Graph<'_>, &DirectedLink) -> f64,
    link_index: &'a LinkIndex,
    /// Holds the index for the opposite direction of search. `None` if `link_index` serves both
    /// directions.
    link_table: Option<&'a LinkTable>,
    stencil: Stencil,
}

/// A legal step, as the search follows it. Its rate has yet to be [checked](Graph::has_valid_rate).
#[derive(Clone, Copy, Debug)]
pub(crate) struct CellStep {
    /// The cell being expanded.
    pub tail: u32,
    /// The cell that the step leads the search to.
    pub head: u32,
    pub kind: StepKind,
    /// The cost for each unit of length.
    pub rate: f64,
    pub cost: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum StepKind {
    /// The board's move with this direction.
    Move(u8),
    /// The link at this index in the user's list.
    Link(u32),
}

impl CellStep {
    /// The parent that `head` records if it is reached by this step.
    #[inline(always)]
    pub fn parent(&self) -> Parent {
        match self.kind {
            StepKind::Move(direction) => Parent(direction),
            StepKind::Link(_) => Parent::ELSEWHERE,
        }
    }
}

impl<'a> Graph<'a> {
    /// A graph of costs, with no links.
    #[inline]
    pub fn new(board: Board, reader: &'a dyn Reader) -> Self {
        let cost_model = reader.cost_model();
        let has_only_walls = cost_model.has_cell_costs();
        Self {
            reader,
            cost_model,
            has_only_walls,
            precision: reader.precision(),
            least_rate: LeastRate::ZERO,
            counts_steps: false,
            link_cost: |_, link| link.cost,
            link_index: LinkIndex::empty(),
            link_table: None,
            stencil: Stencil::new(&board, has_only_walls),
            board,
        }
    }

    /// Declares the least that the rule may charge for each unit of length.
    pub fn set_min_cost(&mut self, min_cost: f64) {
        self.least_rate = LeastRate::new(min_cost, self.precision);
    }

    /// Sets the graph's links. Fails if a link is not valid on this grid.
    pub fn set_links(&mut self, table: &'a LinkTable) -> Result<(), Error> {
        table.check(self.board.layout)?;
        self.link_index = table.index(self.board.backward);
        self.link_table = Some(table);
        Ok(())
    }

    /// Sets the graph's links from an index. The links must all be valid and two-way.
    pub fn with_two_way_links(self, link_index: &'a LinkIndex) -> Self {
        Self { link_index, ..self }
    }

    /// Declares that the reader's rule allows every step between open cells.
    pub fn with_only_walls(self) -> Self {
        Self { has_only_walls: true, stencil: Stencil::new(&self.board, true), ..self }
    }

    /// Makes every step cost 1, including diagonals and links, as in breadth-first search.
    #[inline]
    pub fn count_steps(&mut self) {
        self.counts_steps = true;
    }

    /// The same graph with every edge reversed.
    pub fn reversed(&self) -> Self {
        let board = Board { backward: !self.board.backward, ..self.board };
        Self {
            link_index: self.reversed_links(),
            stencil: Stencil::new(&board, self.has_only_walls),
            board,
            ..*self
        }
    }

    #[inline]
    pub fn is_open(&self, cell: u32) -> bool {
        self.reader.is_open(cell as usize)
    }

    /// A set bit at the index of each open cell.
    pub fn open_cells(&self) -> Bits {
        let layout = self.board.layout;
        let mut flags = vec![0; layout.len()];
        for row in (0..layout.rows).map(|row| layout.row(row)) {
            self.reader.open_in_row(row.start, &mut flags[row]);
        }
        Bits::of_bytes(&flags, 0)
    }

    /// The links in the direction of the search, whether or not their ends are open.
    #[inline]
    pub fn links(&self) -> &'a LinkIndex {
        self.link_index
    }

    /// The same links reversed, so that they are indexed by their heads.
    pub fn reversed_links(&self) -> &'a LinkIndex {
        self.link_table.map_or(self.link_index, |table| table.index(!self.board.backward))
    }

    /// The open cells of a set, in ascending order.
    pub fn open_among(&self, set: &dyn CellSet) -> Result<Vec<u32>, Error> {
        Ok(self.open_in(Selection::new(set)?))
    }

    /// The open cells of a selection, in ascending order.
    pub fn open_in(&self, selection: Selection<'_>) -> Vec<u32> {
        let flag_open = |first, flags: &mut [u8]| self.reader.open_in_row(first, flags);
        selection.without_walls(self.reader).into_indices(self.board.layout, &flag_open)
    }

    /// Calls `visit` with each legal step out of a cell: the moves by direction, and then the
    /// links.
    #[inline(always)]
    pub fn for_each_step(&self, cell: u32, mut visit: impl FnMut(CellStep)) {
        self.for_each_step_shared(cell, &mut visit);
    }

    /// The body of `for_each_step`. Every caller outside a search's inner loop shares this one
    /// copy, which keeps the crate's build time short.
    #[inline(never)]
    fn for_each_step_shared(&self, cell: u32, visit: &mut dyn FnMut(CellStep)) {
        self.for_each_step_inlined(cell, visit);
    }

    /// [`for_each_step`](Self::for_each_step), for a search's inner loop.
    #[inline(always)]
    pub fn for_each_step_inlined(&self, cell: u32, mut visit: impl FnMut(CellStep)) {
        let pos = self.board.layout.pos(cell as usize);
        // The directions to ask about one by one: none if the stencil covers this cell, and
        // otherwise all.
        let mut one_by_one = 0..self.board.moves.count();
        if let Some(moves) = self.stencil.moves_from(&self.board, pos) {
            one_by_one = 0..0;
            let mut rates = [0.0; 8];
            let corners = self.board.moves.corners();
            let legal = self.stencil.read(self.reader, corners, cell, moves, &mut rates);
            for direction in ones(0, legal.into()) {
                visit(self.priced_move(cell, direction, rates[direction]));
            }
        }
        // These moves and the links share one loop, since `visit` is inlined at each call site.
        let links = self.link_index.out_of_cell(pos);
        if one_by_one.is_empty() && links.is_empty() {
            return;
        }
        let moves = one_by_one.filter_map(|direction| self.step_by_move(pos, direction));
        for step in moves.chain(links.iter().filter_map(|link| self.step_by_link(link))) {
            visit(step);
        }
    }

    /// Visits the same steps as [`for_each_step`](Self::for_each_step), until `visit` breaks. The
    /// rule is asked about a step only if `is_wanted` accepts the step's head and a lower bound on
    /// its cost.
    #[inline(always)]
    pub fn try_steps_where<B>(
        &self,
        pos: Pos,
        is_wanted: impl Fn(Pos, f64) -> bool,
        mut visit: impl FnMut(Pos, CellStep) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if let Some(moves) = self.stencil.moves_from(&self.board, pos) {
            let cell = self.board.layout.index(pos) as u32;
            for direction in ones(0, moves.into()) {
                let head = pos.shifted(self.board.heading_offset(direction));
                if is_wanted(head, self.least_rate.valid * self.stencil.length(direction))
                    && let Some(step) = self.step_by_stencil(cell, direction)
                {
                    visit(head, step)?;
                }
            }
        } else {
            for direction in 0..self.board.moves.count() {
                if let Some(head) = self.board.shift(pos, self.board.heading_offset(direction))
                    && is_wanted(head, 0.0)
                    && let Some(step) = self.step_by_move(pos, direction)
                {
                    visit(head, step)?;
                }
            }
        }
        for link in self.link_index.out_of_cell(pos) {
            if is_wanted(link.head, 0.0)
                && let Some(step) = self.step_by_link(link)
            {
                visit(link.head, step)?;
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn step_by_stencil(&self, cell: u32, direction: usize) -> Option<CellStep> {
        let mut rates = [0.0; 8];
        let corners = self.board.moves.corners();
        let legal = self.stencil.read(self.reader, corners, cell, 1 << direction, &mut rates);
        (legal != 0).then(|| self.priced_move(cell, direction, rates[direction]))
    }

    #[inline(always)]
    fn priced_move(&self, cell: u32, direction: usize, rate: f64) -> CellStep {
        let head = self.stencil.head_of(cell, direction);
        self.priced(
            cell,
            head,
            StepKind::Move(direction as u8),
            rate,
            self.stencil.length(direction),
        )
    }

    /// The step from `pos` in a direction, if it is legal. This works on any board, and at the
    /// board's edges.
    #[inline(never)]
    pub fn step_by_move(&self, pos: Pos, direction: usize) -> Option<CellStep> {
        let step = self.step_ignoring_corners(pos, direction)?;
        let corners = self.board.moves.corners();
        if corners == Corners::Squeeze || direction < 4 {
            return Some(step);
        }
        self.meets_corner_rule(pos, direction).then_some(step)
    }

    #[inline(never)]
    fn meets_corner_rule(&self, pos: Pos, diagonal: usize) -> bool {
        let follow = |pos: Pos, leg: &usize| {
            Some(self.board.layout.pos(self.step_ignoring_corners(pos, *leg)?.head as usize))
        };
        let has_route = |legs: [usize; 2]| legs.iter().try_fold(pos, follow).is_some();
        let [vertical, horizontal] = legs(diagonal);
        self.board
            .moves
            .corners()
            .permit(has_route([vertical, horizontal]), has_route([horizontal, vertical]))
    }

    #[inline]
    fn step_ignoring_corners(&self, pos: Pos, direction: usize) -> Option<CellStep> {
        let Board { layout, ref moves, backward } = self.board;
        let head_pos = self.board.shift(pos, self.board.heading_offset(direction))?;
        let (from, to) = if backward { (head_pos, pos) } else { (pos, head_pos) };
        let offset = moves.offset(direction);
        if !moves.exists(from, offset) {
            return None;
        }
        let length = moves.length(offset);
        let from = layout.index(from);
        let to = layout.index(to);
        let rate = self.reader.rate(&IndexedStep { from, to, offset, length });
        let tail = layout.index(pos) as u32;
        let head = layout.index(head_pos) as u32;
        let kind = StepKind::Move(direction as u8);
        (rate != f64::INFINITY).then(|| self.priced(tail, head, kind, rate, length))
    }

    /// The step along a link, unless there is a wall at either end.
    #[inline(never)]
    pub fn step_by_link(&self, link: &DirectedLink) -> Option<CellStep> {
        let tail = self.board.layout.index(link.tail) as u32;
        let head = self.board.layout.index(link.head) as u32;
        if !(self.is_open(tail) && self.is_open(head)) {
            return None;
        }
        let cost = (self.link_cost)(self, link);
        Some(self.priced(tail, head, StepKind::Link(link.number), cost, 1.0))
    }

    /// The rule's answer for a step from a cell to itself.
    #[inline]
    pub fn rate_of_staying(&self, cell: u32) -> f64 {
        let index = cell as usize;
        self.reader.rate(&IndexedStep { from: index, to: index, offset: (0, 0), length: 1.0 })
    }

    /// The cost of the cheapest legal step from `from` to `to`, or `None` if there is no such step.
    /// A cost that overflows is infinity.
    pub fn step_cost(&self, from: Pos, to: Pos) -> Option<f64> {
        let mut least = None;
        let keep_least = |_, step: CellStep| {
            if step.cost >= 0.0 && least.is_none_or(|least| step.cost < least) {
                least = Some(step.cost);
            }
            ControlFlow::<Infallible>::Continue(())
        };
        let ControlFlow::Continue(()) =
            self.try_steps_where(from, |head, _| head == to, keep_least);
        least
    }

    /// Whether a path with diagonals or leaps may be as short as a straight path along a row or a
    /// column. Unlike `Moves::do_lines_tie`, this allows for leaps and for a graph that counts
    /// steps.
    pub fn may_lines_tie(&self) -> bool {
        let moves = &self.board.moves;
        let has_diagonals = matches!(moves.pattern, Pattern::Eight(_));
        !moves.are_adjacent() || moves.do_lines_tie() || has_diagonals && self.counts_steps
    }

    /// Whether a step is a move along a row or a column.
    pub fn is_straight(&self, step: &CellStep) -> bool {
        let StepKind::Move(direction) = step.kind else { return false };
        let (down, right) = self.board.moves.offset(direction.into());
        down == 0 || right == 0
    }

    /// False for a rate that is NaN or too low. Links are always valid, since they may cost less
    /// than the rule's minimum.
    #[inline(always)]
    pub fn has_valid_rate(&self, step: &CellStep) -> bool {
        step.rate >= self.least_rate.valid || matches!(step.kind, StepKind::Link(_))
    }

    /// The error for a step from `tail` to `head` whose cost is invalid.
    #[cold]
    pub fn cost_error(&self, tail: u32, head: u32, cost: f64) -> Error {
        let tail = self.board.layout.pos(tail as usize);
        let head = self.board.layout.pos(head as usize);
        let (from, to) = if self.board.backward { (head, tail) } else { (tail, head) };
        // A cost of 0 or more can be wrong only by being below the least rate.
        match cost {
            0.0.. => Error::CostBelowMinimum { from, to, cost, min_cost: self.least_rate.given },
            _ => Error::InvalidCost { from, to, cost },
        }
    }

    /// Converts a step with a valid rate to the form that the search loops use.
    #[inline(always)]
    pub fn edge(&self, step: &CellStep) -> Edge {
        let is_at_min_rate = step.rate == self.least_rate.for_heuristics;
        Edge { head: step.head, parent: step.parent(), cost: step.cost, is_at_min_rate }
    }

    #[inline(always)]
    fn priced(&self, tail: u32, head: u32, kind: StepKind, rate: f64, length: f64) -> CellStep {
        let cost = if self.counts_steps { 1.0 } else { rate * length };
        CellStep { tail, head, kind, rate, cost }
    }
}

/// A graph whose rule is a move rule, so that no rate can be invalid.
pub(crate) struct Unweighted<'a>(pub &'a Graph<'a>);

impl Space for Unweighted<'_> {
    type Error = Infallible;

    #[inline(always)]
    fn expand(&mut self, node: u32, mut visit: impl FnMut(&Self, Edge)) -> Result<(), Infallible> {
        self.0.for_each_step_inlined(
            node,
            #[inline(always)]
            |step| visit(self, self.0.edge(&step)),
        );
        Ok(())
    }
}

impl Space for &Graph<'_> {
    type Error = Error;

    #[inline(always)]
    fn expand(&mut self, node: u32, mut visit: impl FnMut(&Self, Edge)) -> Result<(), Error> {
        let graph = *self;
        let mut first_invalid = None;
        graph.for_each_step_inlined(
            node,
            #[inline(always)]
            |step| match graph.has_valid_rate(&step) {
                true => visit(&graph, graph.edge(&step)),
                false => first_invalid = first_invalid.or(Some(step)),
            },
        );
        first_invalid.map_or(Ok(()), |step| Err(graph.cost_error(step.tail, step.head, step.rate)))
    }

    fn report_overflow(&self, node: u32) -> Result<(), Error> {
        Err(Error::CostOverflow { pos: self.pos(node) })
    }
}

impl CellSpace for &Graph<'_> {
    #[inline(always)]
    fn pos(&self, node: u32) -> Pos {
        self.board.layout.pos(node as usize)
    }
}
