//! Reads a router's entry costs through a mask. Only [`Mask::apply`] is compiled for the user's
//! closure.

use super::CostRouter;
use crate::grid::{BLOCK, Exits, Layout, Pos};
use crate::moves::{EAST, KING, Offset};
use crate::rules::{CostModel, FourHeadings, IndexedStep, ParallelSteps, Precision, Probe, Reader};
use crate::support::ones;

pub(super) trait Mask {
    /// Masks the entry costs of a line of cells, which starts at `first` and runs in the direction
    /// `along`. A wall costs infinity. An open cell takes a negative or NaN answer as its cost, so
    /// that the search reports it.
    fn apply(&self, first: Pos, along: Offset, costs: &mut [f64]);
}

impl<F: Fn(Pos) -> Option<f64>> Mask for F {
    fn apply(&self, first: Pos, along: Offset, costs: &mut [f64]) {
        let mask = |pos: Pos, cost: &mut f64| {
            let extra = self(pos).unwrap_or(f64::INFINITY);
            if extra >= 0.0 {
                *cost += extra;
            } else if *cost < f64::INFINITY {
                *cost = extra;
            }
        };
        // Rows have their own loop, in which the closure's work on the row can be hoisted.
        if along == KING[EAST] {
            (first.col..).zip(costs).for_each(|(col, cost)| mask(Pos::new(first.row, col), cost));
        } else {
            (0..)
                .zip(costs)
                .for_each(|(nth, cost)| mask(first.shifted((nth * along.0, nth * along.1)), cost));
        }
    }
}

pub(super) struct MaskedReader<'a> {
    pub router: &'a CostRouter,
    pub mask: &'a dyn Mask,
}

impl MaskedReader<'_> {
    /// Writes the masked costs of a line of cells.
    #[inline]
    fn read(&self, first: Pos, along: Offset, costs: &mut [f64]) {
        let layout = self.layout();
        let cells = self.router.map.entry_costs.padded();
        let start = layout.index(first);
        match layout.delta(along) {
            1 => costs.copy_from_slice(&cells[start..][..costs.len()]),
            delta => {
                for (nth, cost) in (0..).zip(costs.iter_mut()) {
                    *cost = cells[start.wrapping_add_signed(nth * delta)];
                }
            }
        }
        self.mask.apply(first, along, costs);
    }

    fn cost_at(&self, cell: usize) -> f64 {
        let mut cost = [self.router.map.entry_costs.padded()[cell]];
        self.mask.apply(self.layout().pos(cell), KING[EAST], &mut cost);
        cost[0]
    }

    /// Writes the rates of the steps by `offset` from a line of at most [`BLOCK`] cells.
    fn read_rates(&self, first: Pos, along: Offset, offset: Offset, rates: &mut [f64]) {
        let from = &mut [0.0; BLOCK][..rates.len()];
        self.read(first, along, from);
        self.read(first.shifted(offset), along, rates);
        for (to, from) in rates.iter_mut().zip(from) {
            *to = rate(*from, *to);
        }
    }

    fn read_rows<const N: usize>(&self, first: usize, rows: &mut [[f64; N]]) {
        let layout = self.layout();
        let cells = self.router.map.entry_costs.padded();
        let Pos { row, col } = layout.pos(first);
        for (nth, costs) in rows.iter_mut().enumerate() {
            costs.copy_from_slice(&cells[first + nth * layout.stride()..][..N]);
            self.mask.apply(Pos::new(row + nth, col), KING[EAST], costs);
        }
    }
}

/// The rate of a step between cells that have these entry costs.
#[inline(always)]
fn rate(from: f64, to: f64) -> f64 {
    if from == f64::INFINITY { from } else { to }
}

impl Reader for MaskedReader<'_> {
    fn layout(&self) -> Layout {
        self.router.map.layout()
    }

    fn cost_model(&self) -> CostModel {
        CostModel::EntryCosts
    }

    fn precision(&self) -> Precision {
        Precision::F64
    }

    fn is_open(&self, cell: usize) -> bool {
        self.cost_at(cell) != f64::INFINITY
    }

    fn open_in_row(&self, first: usize, is_open: &mut [u8]) {
        let first = self.layout().pos(first);
        for (col, flags) in (first.col..).step_by(BLOCK).zip(is_open.chunks_mut(BLOCK)) {
            let costs = &mut [0.0; BLOCK][..flags.len()];
            self.read(Pos::new(first.row, col), KING[EAST], costs);
            flags
                .iter_mut()
                .zip(costs)
                .for_each(|(flag, cost)| *flag = u8::from(*cost != f64::INFINITY));
        }
    }

    fn rate(&self, step: &IndexedStep) -> f64 {
        rate(self.cost_at(step.from), self.cost_at(step.to))
    }

    fn rates_around(
        &self,
        cell: usize,
        probes: &[Probe; 8],
        wanted: u8,
        rates: &mut [f64; 8],
    ) -> u8 {
        let here = self.cost_at(cell);
        let cost =
            |by: isize| if by == 0 { here } else { self.cost_at(cell.wrapping_add_signed(by)) };
        let mut legal = 0;
        for nth in ones(0, wanted.into()) {
            rates[nth] = rate(cost(probes[nth].from), cost(probes[nth].to));
            legal |= u8::from(rates[nth] != f64::INFINITY) << nth;
        }
        legal
    }

    fn rates_in_rows(&self, steps: &ParallelSteps, row_step: usize, rows: &mut [[f64; BLOCK]]) {
        for (down, rates) in (0..).zip(rows).step_by(row_step) {
            self.read_rates(steps.first.shifted((down, 0)), KING[EAST], steps.offset, rates);
        }
    }

    fn mark_legal_in_rows(
        &self,
        steps: &ParallelSteps,
        row_step: usize,
        bit: usize,
        rows: &mut [[u8; BLOCK]],
    ) {
        for (down, marks) in (0..).zip(rows).step_by(row_step) {
            let first = steps.first.shifted((down, 0));
            self.mark_legal_in_line(&ParallelSteps { first, ..*steps }, KING[EAST], bit, marks);
        }
    }

    fn mark_four_exits(&self, _: Pos, _: &FourHeadings, _: &mut Exits) {
        unreachable!("entry costs are not uniform");
    }

    fn mark_legal_in_line(
        &self,
        steps: &ParallelSteps,
        along: Offset,
        bit: usize,
        marks: &mut [u8],
    ) {
        for (done, marks) in (0..).step_by(BLOCK).zip(marks.chunks_mut(BLOCK)) {
            let first = steps.first.shifted((done * along.0, done * along.1));
            let rates = &mut [0.0; BLOCK][..marks.len()];
            self.read_rates(first, along, steps.offset, rates);
            for (mark, rate) in marks.iter_mut().zip(rates) {
                *mark |= u8::from(*rate != f64::INFINITY) << bit;
            }
        }
    }

    fn cell_costs_in_rows(&self, first: usize, rows: &mut [[f64; BLOCK]]) {
        self.read_rows(first, rows);
    }

    fn cell_costs_in_wide_rows(&self, first: usize, rows: &mut [[f64; BLOCK + 4]]) {
        self.read_rows(first, rows);
    }

    fn cell_costs_in_line(&self, first: usize, spacing: usize, costs: &mut [f64]) {
        let along = if spacing == 1 { (0, 1) } else { (1, 0) };
        self.read(self.layout().pos(first), along, costs);
    }
}
