//! Lengths as whole numbers, and the cells between two jump points.
//!
//! Jump point search must know when two lengths are equal, and floating-point sums of √2 would hide
//! some ties.

use std::f64::consts::SQRT_2;

use crate::grid::{Layout, Pos};

/// The lengths of a straight step and a diagonal one, scaled to whole numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Metric {
    pub straight: u64,
    pub diagonal: u64,
}

impl Metric {
    /// A diagonal stands for two straight steps.
    pub const FOUR: Self = Self { straight: 1, diagonal: 2 };

    /// The ratio of these lengths is a continued-fraction convergent of √2. No ratio of step counts
    /// on any grid falls between that ratio and √2, so the whole numbers order paths exactly as
    /// their real lengths do.
    pub const EIGHT: Self = Self { straight: 1_311_738_121, diagonal: 1_855_077_841 };

    /// The length of the path between two cells on open ground.
    #[inline]
    pub fn between(self, from: Pos, to: Pos) -> u64 {
        let steps = StepCounts::between(from, to);
        steps.diagonal as u64 * self.diagonal + steps.straight as u64 * self.straight
    }

    /// The least length [`between`](Self::between) `from` and any of `goals`, and the first goal at
    /// that length.
    #[inline]
    pub fn to_nearest(self, layout: Layout, from: Pos, goals: &[u32]) -> (u64, u32) {
        let with_length = |&goal: &u32| (self.between(from, layout.pos(goal as usize)), goal);
        goals.iter().map(with_length).fold((u64::MAX, 0), Ord::min)
    }

    /// Converts a real length, in which a straight step is 1, to this metric. The result is rounded
    /// down, and a negative length gives 0, so a lower bound remains a lower bound.
    #[inline(always)]
    pub fn scale_bound(self, length: f64) -> u64 {
        // x86-64 has an instruction for the signed conversion.
        ((length * self.straight as f64) as i64).max(0) as u64
    }

    /// Returns the cells and the real length of the path through `points`, which run from the goal
    /// back to the start. The cells run from the start. Between two points, the diagonal steps come
    /// first.
    pub fn join(self, points: &[Pos]) -> (Vec<Pos>, f64) {
        // Each stretch runs from one point to the next, in the order of travel.
        let stretches = points.windows(2).rev().map(|pair| (pair[1], pair[0]));
        let mut total = StepCounts { diagonal: 0, straight: 0 };
        for (from, to) in stretches.clone() {
            let steps = StepCounts::between(from, to);
            total.diagonal += steps.diagonal;
            total.straight += steps.straight;
        }
        let cells_per_diagonal = if self == Self::FOUR { 2 } else { 1 };
        let diagonal_length = if self == Self::FOUR { 2.0 } else { SQRT_2 };

        let mut cells =
            Vec::with_capacity(1 + total.straight + cells_per_diagonal * total.diagonal);
        cells.extend(points.last());
        for (from, to) in stretches {
            self.push_stretch(&mut cells, from, to);
        }
        (cells, total.straight as f64 + total.diagonal as f64 * diagonal_length)
    }

    /// Adds the cells after `from`, up to and including `to`.
    #[inline]
    fn push_stretch(self, cells: &mut Vec<Pos>, from: Pos, to: Pos) {
        let StepCounts { diagonal, straight } = StepCounts::between(from, to);
        if self == Self::FOUR {
            // A staircase, with the vertical half of each diagonal first.
            let halves = 1..2 * diagonal + 1;
            cells.extend(halves.map(|nth| toward(from, to, nth.div_ceil(2), nth / 2)));
        } else {
            cells.extend((1..diagonal + 1).map(|nth| toward(from, to, nth, nth)));
        }
        // The bend shares a row or a column with `to`, so these steps move along only one axis.
        let bend = toward(from, to, diagonal, diagonal);
        cells.extend((1..straight + 1).map(|nth| toward(bend, to, nth, nth)));
    }
}

/// How many steps of each kind a path takes.
struct StepCounts {
    diagonal: usize,
    straight: usize,
}

impl StepCounts {
    /// Counts the steps of a shortest path on open ground: 2 rows and 5 columns take 2 diagonal
    /// steps and 3 straight.
    #[inline]
    fn between(from: Pos, to: Pos) -> Self {
        let rows = from.row.abs_diff(to.row);
        let cols = from.col.abs_diff(to.col);
        Self { diagonal: rows.min(cols), straight: rows.abs_diff(cols) }
    }
}

/// Moves `from` by `rows` and `cols` towards `to`. It does not move along an axis on which the two
/// already agree.
#[inline]
fn toward(from: Pos, to: Pos, rows: usize, cols: usize) -> Pos {
    let (down, right) = from.offset_to(to);
    from.shifted((down.signum() * rows as isize, right.signum() * cols as isize))
}
