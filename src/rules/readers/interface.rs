//! What the rest of the crate may ask of a grid and a rule.
//!
//! A *rate* is the rule's answer: a step's cost for each unit of length. It is infinity for a step
//! that is forbidden, or that starts or ends on a wall. A negative or NaN rate is returned
//! unchanged, and its step counts as legal. A *run* is a sequence of consecutive cells in a row.

use crate::grid::{BLOCK, Exits, Layout, Pos};
use crate::moves::Offset;
use crate::rules::{CostModel, Precision, Step};

/// A grid and a rule, whatever their types. Cells are given by their indices in the layout.
pub(crate) trait Reader {
    fn layout(&self) -> Layout;

    fn cost_model(&self) -> CostModel;

    fn precision(&self) -> Precision;

    fn is_open(&self, cell: usize) -> bool;

    /// Writes 1 for each open cell, and 0 for each wall, along a row from `first`.
    fn open_in_row(&self, first: usize, is_open: &mut [u8]);

    fn rate(&self, step: &IndexedStep) -> f64;

    /// Writes the rates of the `wanted` probes around a cell, and returns those of them that are
    /// legal. Both `wanted` and the result are masks with a bit for each probe.
    fn rates_around(
        &self,
        cell: usize,
        probes: &[Probe; 8],
        wanted: u8,
        rates: &mut [f64; 8],
    ) -> u8;

    /// Writes the rates of the steps from a run of [`BLOCK`] cells in every `row_step`th row.
    fn rates_in_rows(&self, steps: &ParallelSteps, row_step: usize, rows: &mut [[f64; BLOCK]]);

    /// Sets bit number `bit` for each legal step from a run of [`BLOCK`] cells in every
    /// `row_step`th row.
    fn mark_legal_in_rows(
        &self,
        steps: &ParallelSteps,
        row_step: usize,
        bit: usize,
        rows: &mut [[u8; BLOCK]],
    );

    /// Sets the bits for four headings in the [`Exits`] of the block whose top left cell is
    /// `origin`. One pass serves all four, so the grid is read less than by a call for each. No
    /// cell of the block may be on the grid's border. Panics unless the rule's model is
    /// [`CostModel::Uniform`].
    fn mark_four_exits(&self, origin: Pos, headings: &FourHeadings, exits: &mut Exits);

    /// Sets bit number `bit` for each legal step from a straight line of cells. `along` is the
    /// offset from each cell of the line to the next.
    fn mark_legal_in_line(
        &self,
        steps: &ParallelSteps,
        along: Offset,
        bit: usize,
        marks: &mut [u8],
    );

    /// Writes the costs of a run of [`BLOCK`] cells in each row, from the cell `first` downwards. A
    /// wall costs infinity. The rule must [have a cost for each cell](CostModel::has_cell_costs).
    fn cell_costs_in_rows(&self, first: usize, rows: &mut [[f64; BLOCK]]);

    /// The same for runs that are two cells longer at each end.
    fn cell_costs_in_wide_rows(&self, first: usize, rows: &mut [[f64; BLOCK + 4]]);

    /// Like [`cell_costs_in_rows`](Self::cell_costs_in_rows), for a row or column of cells whose
    /// indices are `spacing` apart.
    fn cell_costs_in_line(&self, first: usize, spacing: usize, costs: &mut [f64]);
}

/// Like a [`Step`], but with indices in place of the two cells and their positions.
pub(crate) struct IndexedStep {
    pub from: usize,
    pub to: usize,
    pub offset: Offset,
    pub length: f64,
}

impl IndexedStep {
    #[inline(always)]
    pub(super) fn on<'a, T>(&self, cells: &'a [T], layout: Layout) -> Step<'a, T> {
        Step {
            from: &cells[self.from],
            to: &cells[self.to],
            from_pos: layout.pos(self.from),
            to_pos: layout.pos(self.to),
            offset: self.offset,
            length: self.length,
            link: None,
        }
    }
}

/// A step near a cell. Its ends are given as offsets from that cell's index.
#[derive(Clone, Copy, Default)]
pub(crate) struct Probe {
    pub from: isize,
    pub to: isize,
    pub offset: Offset,
    pub length: f64,
}

/// The same move, made from each of many cells.
pub(crate) struct ParallelSteps {
    /// The cell that the first step leaves.
    pub first: Pos,
    pub offset: Offset,
    pub length: f64,
}

/// The straight headings, or the diagonal ones.
pub(crate) struct FourHeadings {
    pub are_diagonal: bool,
    /// Whether the search follows steps in reverse, so that it leaves a cell by a step into it.
    pub is_backward: bool,
    /// The length of a step on each heading.
    pub lengths: [f64; 4],
}
