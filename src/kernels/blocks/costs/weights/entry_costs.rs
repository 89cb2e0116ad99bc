//! Weights for the rules where each cell has an *entry cost*, and only walls forbid a step.
//! Straight steps must have a length of 1.

use super::masks::{Masks, ZERO_OR_FORBIDDEN};
use super::{BlockId, Crossing, WeightSource, Weights};
use crate::grid::{BLOCK, Exits, Pos, Tiling};
use crate::kernels::blocks::MAX_COST;
use crate::kernels::blocks::costs::weights::GaveUp;
use crate::kernels::blocks::read::read_entry_costs;
use crate::kernels::blocks::sides::{Slant, border_line, crosses_rows};
use crate::kernels::blocks::window::Window;
use crate::kernels::rows::lanes::{Costs, Lanes, with_lanes};
use crate::search::Graph;
use crate::support::{Pooled, Scratch, Sparse};

pub(crate) struct EntryCostSource {
    /// Each block's exits. They are cached because the corner rule is slow, whereas the entry costs
    /// are cheap to read again.
    exits: Pooled<Sparse<Exits>>,
    /// If this is false, a block's exits may have changed since it was last read.
    is_grid_fixed: bool,
    pub(crate) diagonal_length: f64,
    pub(crate) current: Pooled<Neighborhood>,
}

/// A block's 16 rows or columns, with the ring's line before and after them.
type Lines = [Costs; BLOCK + 2];

/// The entry costs of a block's cells and of the ring around it, with infinity for a wall.
#[repr(C, align(64))]
pub(crate) struct Neighborhood {
    pub rows: Lines,
    pub cols: Lines,
    /// The four corners of the ring, which are in none of those lines, in the order of the
    /// diagonals.
    pub diagonals: [f64; 4],
    /// Set only on a board that has diagonals: a wall's entry cost is enough to stop a straight
    /// step.
    pub masks: Masks,
}

impl EntryCostSource {
    pub fn new(graph: &Graph<'_>, is_grid_fixed: bool) -> Self {
        let mut exits = Pooled::<Sparse<Exits>>::take();
        exits.cover(Tiling::of(graph.board.layout).len(), &Exits::default());
        let mut current = Pooled::<Neighborhood>::take();
        current.masks.has_diagonals = false;
        Self { exits, is_grid_fixed, diagonal_length: graph.board.moves.length((1, 1)), current }
    }
}

impl WeightSource for EntryCostSource {
    fn load(&mut self, graph: &Graph<'_>, block: BlockId) -> Result<usize, GaveUp> {
        let current = &mut *self.current;
        current.read(graph, block.origin);
        let may_have_changed = block.is_new || !self.is_grid_fixed;
        if may_have_changed {
            current.check_range(graph.least_rate.valid)?;
        }
        if graph.board.moves.count() > 4 {
            let place = self.exits.slot(Tiling::of(graph.board.layout).index(block.origin));
            let exits = &mut self.exits.items[place];
            if may_have_changed {
                *exits =
                    current.open_cells().exits_between_open_cells(&graph.board.moves, block.origin);
            }
            current.masks.set(exits);
        }
        Ok(0)
    }

    #[inline(always)]
    fn weights(&self) -> impl Weights {
        EntryWeights { costs: &self.current, diagonal_length: self.diagonal_length }
    }
}

impl Neighborhood {
    /// Reads the block at `origin` and its ring. Cells off the grid become walls.
    fn read(&mut self, graph: &Graph<'_>, origin: Pos) {
        for (flank, col) in read_entry_costs(graph, origin, &mut self.rows).into_iter().enumerate()
        {
            self.cols[flank * (BLOCK + 1)].copy_from_slice(&col[1..=BLOCK]);
            self.diagonals[flank] = col[0];
            self.diagonals[2 + flank] = col[BLOCK + 1];
        }
        with_lanes!(lanes => lanes.transpose(&self.rows[1..], &mut self.cols[1..]));
    }

    /// The cells that are not in `rows`: the ring's left column, its right column, and its corners
    /// repeated to fill a line.
    #[inline(always)]
    fn beside_rows(&self) -> [Costs; 3] {
        [self.cols[0], self.cols[BLOCK + 1], std::array::from_fn(|lane| self.diagonals[lane % 4])]
    }

    fn check_range(&self, min_rate: f64) -> Result<(), GaveUp> {
        let beside_rows = self.beside_rows();
        with_lanes!(lanes => {
            for costs in [&self.rows[..], &beside_rows] {
                lanes.check_range(costs, min_rate, MAX_COST)?;
            }
            Ok(())
        })
    }

    fn open_cells(&self) -> Window {
        let mut rows = [0; BLOCK + 2];
        let mut beside_rows = [0; 3];
        with_lanes!(lanes => {
            for (bits, costs) in rows.iter_mut().zip(&self.rows) {
                *bits = lanes.finite(costs);
            }
            for (bits, costs) in beside_rows.iter_mut().zip(&self.beside_rows()) {
                *bits = lanes.finite(costs);
            }
        });
        let [left, right, diagonals] = beside_rows;
        Window::of_open_cells(&rows, [left, right], diagonals)
    }

    #[inline(always)]
    pub fn lines(&self, side: usize) -> &Lines {
        if crosses_rows(side) { &self.rows } else { &self.cols }
    }

    /// The entry costs of the line that a crossing enters.
    #[inline(always)]
    pub fn entered_by(&self, crossing: Crossing) -> &Costs {
        let leads_to_first = border_line(crossing.side) == 0;
        &self.lines(crossing.side)[if leads_to_first { crossing.line } else { crossing.line + 2 }]
    }
}

/// A step costs its length times the entry cost of the cell that it enters.
#[derive(Clone, Copy)]
struct EntryWeights<'a> {
    costs: &'a Neighborhood,
    diagonal_length: f64,
}

impl Weights for EntryWeights<'_> {
    #[inline(always)]
    fn leave<L: Lanes>(self, lanes: L, costs: L::Line, crossing: Crossing) -> L::Line {
        match crossing.slant {
            Slant::Straight => costs,
            _ => lanes.add(costs, self.costs.masks.weights(lanes, &ZERO_OR_FORBIDDEN, crossing)),
        }
    }

    #[inline(always)]
    fn enter<L: Lanes>(self, lanes: L, offers: L::Line, crossing: Crossing) -> L::Line {
        let entered = lanes.load(self.costs.entered_by(crossing));
        match crossing.slant {
            Slant::Straight => lanes.add(offers, entered),
            _ => lanes.add(offers, lanes.scale(entered, self.diagonal_length)),
        }
    }

    #[inline(always)]
    fn out_diagonally(self, heading: usize) -> f64 {
        let weight = self.costs.diagonals[heading - 4] * self.diagonal_length;
        self.costs.masks.out_diagonally(&ZERO_OR_FORBIDDEN, heading) + weight
    }

    #[inline(always)]
    fn has_diagonals(self) -> bool {
        self.costs.masks.has_diagonals
    }
}

impl Default for Neighborhood {
    fn default() -> Self {
        const {
            let walls = [[f64::INFINITY; BLOCK]; BLOCK + 2];
            Self {
                rows: walls,
                cols: walls,
                diagonals: [f64::INFINITY; 4],
                masks: Masks::FORBIDDEN,
            }
        }
    }
}

impl Scratch for Neighborhood {
    /// All of it is set before it is read.
    fn wipe(&mut self) {}

    fn heap_bytes(&self) -> usize {
        0
    }
}
