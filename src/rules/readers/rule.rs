//! Implements [`Reader`] for a grid and a rule. This is the only code that asks a rule about a
//! step.
//!
//! A *run* is a sequence of consecutive cells in a row. The loops over runs have no branches of
//! their own, so that the compiler can vectorise ordinary closures. The loops use `while` and
//! indices, because a user's debug build does not inline iterators.

use super::{FourHeadings, IndexedStep, ParallelSteps, Probe, Reader};
use crate::grid::{BLOCK, Exits, Grid, Layout, Pos};
use crate::moves::{KING, Offset};
use crate::rules::{CostModel, CostRule, Precision, Step};
use crate::support::{Private, with_simd};

pub(crate) struct RuleReader<'a, T, R> {
    cells: &'a [T],
    layout: Layout,
    rule: &'a R,
}

impl<'a, T, R: CostRule<T>> RuleReader<'a, T, R> {
    pub fn new(grid: &'a Grid<T>, rule: &'a R) -> Self {
        Self::of_padded(grid.padded(), grid.layout(), rule)
    }

    /// A reader for a slice of cells that is laid out like a grid, including the fringe.
    pub fn of_padded(cells: &'a [T], layout: Layout, rule: &'a R) -> Self {
        Self { cells, layout, rule }
    }

    /// A step's rate, or infinity if it is forbidden. The rule never sees a step that touches a
    /// wall.
    #[inline(always)]
    fn ask(&self, step: Step<'_, T>) -> f64 {
        if self.rule.is_open(step.from) & self.rule.is_open(step.to)
            && let Some(rate) = self.rule.cost(step)
        {
            return rate;
        }
        f64::INFINITY
    }

    /// The rate of one of `steps`, namely the step whose `from` cell is at `row` and `col`.
    #[inline(always)]
    fn ask_parallel(&self, steps: &ParallelSteps, from: &T, to: &T, row: usize, col: usize) -> f64 {
        let from_pos = Pos { row, col };
        self.ask(Step {
            from,
            to,
            from_pos,
            to_pos: from_pos.shifted(steps.offset),
            offset: steps.offset,
            length: steps.length,
            link: None,
        })
    }

    /// The `count` cells along a row from `first`.
    #[inline(always)]
    fn run(&self, first: Pos, count: usize) -> &[T] {
        &self.cells[self.layout.index(first)..][..count]
    }

    #[inline(always)]
    fn mark_legal_in_run(
        &self,
        steps: &ParallelSteps,
        first: Pos,
        bit: usize,
        marks: &mut [u8; BLOCK],
    ) {
        let from = self.run(first, BLOCK);
        let to = self.run(first.shifted(steps.offset), BLOCK);
        self.mark_legal_between(&ParallelSteps { first, ..*steps }, from, to, bit, marks);
    }

    /// Adds a block's exits on the four headings from `FIRST` on. The headings are constants, so
    /// each loop over a row is compiled with a fixed offset.
    #[inline(always)]
    fn mark_exits_from<const FIRST: usize, const IS_BACKWARD: bool>(
        &self,
        origin: Pos,
        lengths: [f64; 4],
        exits: &mut Exits,
    ) {
        // The rows above, at and below the current row of the block, each with one extra cell at
        // both ends.
        let run = |down: isize| self.run(origin.shifted((down, -1)), BLOCK + 2);
        let mut runs = [run(-1), run(-1), run(0)];
        let mut row = 0;
        while row < BLOCK {
            runs = [runs[1], runs[2], run(row as isize + 1)];
            let row_start = Pos { row: origin.row + row, col: origin.col };
            let exits = &mut exits[row];
            self.mark_exit::<FIRST, 0, IS_BACKWARD>(&runs, row_start, lengths, exits);
            self.mark_exit::<FIRST, 1, IS_BACKWARD>(&runs, row_start, lengths, exits);
            self.mark_exit::<FIRST, 2, IS_BACKWARD>(&runs, row_start, lengths, exits);
            self.mark_exit::<FIRST, 3, IS_BACKWARD>(&runs, row_start, lengths, exits);
            row += 1;
        }
    }

    /// Adds the exits of one row on the heading `FIRST + NTH`.
    #[inline(always)]
    fn mark_exit<const FIRST: usize, const NTH: usize, const IS_BACKWARD: bool>(
        &self,
        runs: &[&[T]; 3],
        row_start: Pos,
        lengths: [f64; 4],
        exits: &mut [u8; BLOCK],
    ) {
        let (down, right) = KING[FIRST + NTH];
        let tail = &runs[1][1..];
        let head = &runs[(1 + down) as usize][(1 + right) as usize..];
        let length = lengths[NTH];
        if IS_BACKWARD {
            let steps = ParallelSteps {
                first: row_start.shifted((down, right)),
                offset: (-down, -right),
                length,
            };
            self.mark_legal_between(&steps, head, tail, FIRST + NTH, exits);
        } else {
            let steps = ParallelSteps { first: row_start, offset: (down, right), length };
            self.mark_legal_between(&steps, tail, head, FIRST + NTH, exits);
        }
    }

    /// Sets bit number `bit` for each legal step from one run of cells to another.
    #[inline(always)]
    fn mark_legal_between(
        &self,
        steps: &ParallelSteps,
        from: &[T],
        to: &[T],
        bit: usize,
        marks: &mut [u8; BLOCK],
    ) {
        let Pos { row, col } = steps.first;
        let mut nth = 0;
        while nth < BLOCK {
            let rate = self.ask_parallel(steps, &from[nth], &to[nth], row, col + nth);
            marks[nth] |= ((rate != f64::INFINITY) as u8) << bit;
            nth += 1;
        }
    }
}

impl<T, R: CostRule<T>> RuleReader<'_, T, R> {
    #[inline(always)]
    fn cell_costs_in_runs<const N: usize>(&self, first: usize, rows: &mut [[f64; N]]) {
        with_simd!(_simd => {
            let mut nth = 0;
            while nth < rows.len() {
                let cells = &self.cells[first + nth * self.layout.stride()..][..N];
                let mut costs = [0.0; N];
                let mut col = 0;
                while col < N {
                    costs[col] = self.rule.cell_cost(&cells[col], Private);
                    col += 1;
                }
                rows[nth] = costs;
                nth += 1;
            }
        });
    }
}

impl<T, R: CostRule<T>> Reader for RuleReader<'_, T, R> {
    fn layout(&self) -> Layout {
        self.layout
    }

    fn cost_model(&self) -> CostModel {
        self.rule.cost_model(Private)
    }

    fn precision(&self) -> Precision {
        self.rule.precision(Private)
    }

    fn is_open(&self, cell: usize) -> bool {
        self.rule.is_open(&self.cells[cell])
    }

    fn open_in_row(&self, first: usize, is_open: &mut [u8]) {
        let cells = &self.cells[first..][..is_open.len()];
        let mut nth = 0;
        while nth < cells.len() {
            is_open[nth] = self.rule.is_open(&cells[nth]) as u8;
            nth += 1;
        }
    }

    fn rate(&self, step: &IndexedStep) -> f64 {
        self.ask(step.on(self.cells, self.layout))
    }

    fn rates_around(
        &self,
        cell: usize,
        probes: &[Probe; 8],
        mut wanted: u8,
        rates: &mut [f64; 8],
    ) -> u8 {
        let mut legal = 0;
        while wanted != 0 {
            let nth = wanted.trailing_zeros() as usize;
            wanted ^= 1 << nth;
            let probe = &probes[nth];
            let step = IndexedStep {
                from: cell.wrapping_add_signed(probe.from),
                to: cell.wrapping_add_signed(probe.to),
                offset: probe.offset,
                length: probe.length,
            };
            rates[nth] = self.ask(step.on(self.cells, self.layout));
            legal |= ((rates[nth] != f64::INFINITY) as u8) << nth;
        }
        legal
    }

    fn rates_in_rows(&self, steps: &ParallelSteps, row_step: usize, rows: &mut [[f64; BLOCK]]) {
        with_simd!(_simd => {
            let mut nth = 0;
            while nth < rows.len() {
                let first = Pos { row: steps.first.row + nth, col: steps.first.col };
                let from = self.run(first, BLOCK);
                let to = self.run(first.shifted(steps.offset), BLOCK);
                // The compiler knows that a local array cannot overlap the grid, so it can
                // vectorise the loop. It cannot prove that for `rows`.
                let mut rates = [0.0; BLOCK];
                let mut col = 0;
                while col < BLOCK {
                    rates[col] =
                        self.ask_parallel(steps, &from[col], &to[col], first.row, first.col + col);
                    col += 1;
                }
                rows[nth] = rates;
                nth += row_step;
            }
        });
    }

    fn mark_legal_in_rows(
        &self,
        steps: &ParallelSteps,
        row_step: usize,
        bit: usize,
        rows: &mut [[u8; BLOCK]],
    ) {
        let mut nth = 0;
        while nth < rows.len() {
            let first = Pos { row: steps.first.row + nth, col: steps.first.col };
            self.mark_legal_in_run(steps, first, bit, &mut rows[nth]);
            nth += row_step;
        }
    }

    fn mark_four_exits(&self, origin: Pos, headings: &FourHeadings, exits: &mut Exits) {
        // For a rule that is not uniform, the assertion is false at compile time, so the loops
        // below are not compiled.
        assert!(matches!(self.rule.cost_model(Private), CostModel::Uniform));
        let lengths = headings.lengths;
        match (headings.are_diagonal, headings.is_backward) {
            (false, false) => self.mark_exits_from::<0, false>(origin, lengths, exits),
            (false, true) => self.mark_exits_from::<0, true>(origin, lengths, exits),
            (true, false) => self.mark_exits_from::<4, false>(origin, lengths, exits),
            (true, true) => self.mark_exits_from::<4, true>(origin, lengths, exits),
        }
    }

    fn mark_legal_in_line(
        &self,
        steps: &ParallelSteps,
        along: Offset,
        bit: usize,
        marks: &mut [u8],
    ) {
        let mut pos = steps.first;
        let mut nth = 0;
        if along == (0, 1) {
            // Cells that lie side by side are read from two slices, which vectorises.
            let from = self.run(pos, marks.len());
            let to = self.run(pos.shifted(steps.offset), marks.len());
            while nth < marks.len() {
                let rate = self.ask_parallel(steps, &from[nth], &to[nth], pos.row, pos.col + nth);
                marks[nth] |= ((rate != f64::INFINITY) as u8) << bit;
                nth += 1;
            }
            return;
        }
        while nth < marks.len() {
            let from = &self.cells[self.layout.index(pos)];
            let to = &self.cells[self.layout.index(pos.shifted(steps.offset))];
            let rate = self.ask_parallel(steps, from, to, pos.row, pos.col);
            marks[nth] |= ((rate != f64::INFINITY) as u8) << bit;
            pos = pos.shifted(along);
            nth += 1;
        }
    }

    fn cell_costs_in_rows(&self, first: usize, rows: &mut [[f64; BLOCK]]) {
        self.cell_costs_in_runs(first, rows);
    }

    fn cell_costs_in_wide_rows(&self, first: usize, rows: &mut [[f64; BLOCK + 4]]) {
        self.cell_costs_in_runs(first, rows);
    }

    fn cell_costs_in_line(&self, first: usize, spacing: usize, costs: &mut [f64]) {
        let mut nth = 0;
        while nth < costs.len() {
            costs[nth] = self.rule.cell_cost(&self.cells[first + nth * spacing], Private);
            nth += 1;
        }
    }
}
