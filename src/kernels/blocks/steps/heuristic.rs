//! The heuristic of the step kernel: the steps to one goal on open ground, for a whole side at
//! once.
//!
//! A *gap* is the number of rows, or of columns, between a cell and the goal. The heuristic `h`
//! follows from a cell's two gaps, and a block's key is the least of steps plus `h` over the cells
//! that improved.
//!
//! With diagonals, many blocks have equal keys, and the open list would take the newest of them,
//! which may be off the straight line to the goal. So a fraction is added to the key, which puts
//! the block that is nearest the goal first.

use fearless_simd::{prelude::*, u16x16};

use crate::grid::{BLOCK, Pos};
use crate::kernels::UNREACHED_STEPS;
use crate::kernels::blocks::sides::{LAST, crosses_rows};
use crate::moves::{Board, Pattern};

/// The number of fractions that break ties. Their 12 bits and the 16 of the steps fit in the part
/// of a key that the open list keeps.
const TIE_RANKS: usize = 4096;

/// A lower bound on the steps to one goal. Both arrays are indexed by [`Coordinate`].
#[derive(Clone, Copy)]
pub(crate) struct StepHeuristic {
    goal: [usize; 2],
    pattern: Pattern,
    /// After how many rows, and how many columns, a wrapping or folded board repeats.
    periods: [Option<usize>; 2],
    /// A lower bound on the steps of any path that uses a link. `h` is capped at this value.
    ceiling: u16,
}

/// One of the two parts of a position.
#[derive(Clone, Copy, PartialEq)]
enum Coordinate {
    Row,
    Col,
}

impl Coordinate {
    #[inline(always)]
    fn of(self, pos: Pos) -> usize {
        [pos.row, pos.col][self as usize]
    }

    #[inline(always)]
    fn other(self) -> Self {
        if self == Self::Row { Self::Col } else { Self::Row }
    }
}

impl StepHeuristic {
    pub fn new(board: &Board, goal: Pos, ceiling: u16) -> Self {
        let (rows, cols) = board.layout.dim();
        let periods =
            [board.moves.wraps_rows().then_some(rows), board.moves.wraps_cols().then_some(cols)];
        Self { goal: [goal.row, goal.col], pattern: board.moves.pattern, periods, ceiling }
    }

    /// This heuristic on the board [folded](crate::search::LinkIndex::folded_periods) along its
    /// links, where no ceiling is needed.
    pub fn folded(self, periods: [Option<usize>; 2]) -> Self {
        Self { periods, ceiling: u16::MAX, ..self }
    }

    /// `h` at a cell, without the fraction that breaks ties.
    pub fn at(&self, pos: Pos) -> u32 {
        self.row_key(pos, self.col_gap(pos.col), 0) as u32
    }

    /// The gap between a column and the goal's.
    #[inline(always)]
    pub fn col_gap(&self, col: usize) -> usize {
        self.gap(Coordinate::Col, col)
    }

    /// The key of a block in which a cell has improved to `steps`. The cell is in the row that
    /// starts at `first`, and is `col_gap` columns from the goal.
    #[inline(always)]
    pub fn row_key(&self, first: Pos, col_gap: usize, steps: u16) -> f64 {
        let row_gap = self.gap(Coordinate::Row, first.row);
        let h = match self.pattern {
            Pattern::Four => row_gap + col_gap,
            // On hexes, two steps across the staggered rows or columns also move one cell along
            // them.
            Pattern::Hex(hex) if hex.staggers_rows() => row_gap.max(col_gap + row_gap / 2),
            Pattern::Hex(_) => col_gap.max(row_gap + col_gap / 2),
            _ => row_gap.max(col_gap),
        };
        (usize::from(steps) + h.min(self.ceiling.into())) as f64 + self.tie_break(first)
    }

    /// The key of a block whose cells have improved to `steps`, in the row or column that starts at
    /// `first`. It is a row if `side` is north or south. Lanes that did not improve hold
    /// [`UNREACHED_STEPS`]. The formulas are those of [`Self::row_key`].
    #[inline(always)]
    pub fn side_key<S: Simd>(&self, simd: S, first: Pos, side: usize, steps: u16x16<S>) -> f64 {
        let varying = if crosses_rows(side) { Coordinate::Col } else { Coordinate::Row };
        let fixed = varying.other();
        let fixed_gaps = u16x16::splat(simd, saturated(self.gap(fixed, fixed.of(first))));
        let varying_gaps = self.gaps_by_lane(simd, varying, varying.of(first));
        let row_gaps = if varying == Coordinate::Row { varying_gaps } else { fixed_gaps };
        let col_gaps = if varying == Coordinate::Row { fixed_gaps } else { varying_gaps };
        let h = match self.pattern {
            Pattern::Four => row_gaps.saturating_add(col_gaps),
            Pattern::Hex(hex) if hex.staggers_rows() => {
                row_gaps.max(col_gaps.saturating_add(row_gaps >> 1))
            }
            Pattern::Hex(_) => col_gaps.max(row_gaps.saturating_add(col_gaps >> 1)),
            _ => row_gaps.max(col_gaps),
        };
        f64::from(steps.saturating_add(h.min(self.ceiling)).reduce_min()) + self.tie_break(first)
    }

    /// The gap of the row or column `at`, the shorter way round if the board wraps or is folded.
    #[inline(always)]
    fn gap(&self, coordinate: Coordinate, at: usize) -> usize {
        let direct = at.abs_diff(self.goal[coordinate as usize]);
        match self.periods[coordinate as usize] {
            Some(period) => {
                let within = if direct < period { direct } else { direct % period };
                within.min(period - within)
            }
            None => direct,
        }
    }

    /// The gaps of the sixteen rows or columns from `start` on.
    #[inline(always)]
    fn gaps_by_lane<S: Simd>(&self, simd: S, coordinate: Coordinate, start: usize) -> u16x16<S> {
        if self.periods[coordinate as usize].is_some() {
            return u16x16::from_fn(simd, |lane| saturated(self.gap(coordinate, start + lane)));
        }
        // If the board does not repeat, the gap grows by one with each lane away from the lane
        // nearest the goal.
        let nearest = self.goal[coordinate as usize].saturating_sub(start).min(LAST);
        let least_gap = saturated(self.gap(coordinate, start + nearest));
        let lanes = u16x16::from_fn(simd, |lane| lane as u16);
        let lanes_away = lanes.max(nearest as u16) - lanes.min(nearest as u16);
        lanes_away.saturating_add(least_gap)
    }

    /// A fraction below 1 that breaks ties for the block that holds `cell`. It is smaller for a
    /// block that is nearer the goal's block, or nearer the goal's row or column of blocks.
    #[inline(always)]
    fn tie_break(&self, cell: Pos) -> f64 {
        if self.pattern == Pattern::Four {
            return 0.0;
        }
        let rows = self.gap_in_blocks(Coordinate::Row, cell);
        let cols = self.gap_in_blocks(Coordinate::Col, cell);
        let rank = rows + cols + 2 * rows.min(cols);
        rank.min(TIE_RANKS - 1) as f64 / TIE_RANKS as f64
    }

    /// How many rows or columns of blocks the block that holds `cell` is from the goal's.
    #[inline(always)]
    fn gap_in_blocks(&self, coordinate: Coordinate, cell: Pos) -> usize {
        let block_start = coordinate.of(cell) / BLOCK * BLOCK;
        let goal_in_its_block = self.goal[coordinate as usize] % BLOCK;
        self.gap(coordinate, block_start + goal_in_its_block).div_ceil(BLOCK)
    }
}

#[inline(always)]
fn saturated(gap: usize) -> u16 {
    gap.min(UNREACHED_STEPS.into()) as u16
}
