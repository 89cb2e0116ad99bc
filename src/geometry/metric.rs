//! Lengths as whole numbers, and the cells between two jump points.

use std::f64::consts::SQRT_2;

use crate::values::Pos;

/// What a straight step and a diagonal one weigh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Metric {
    pub straight: u64,
    pub diagonal: u64,
}

impl Metric {
    /// A diagonal stands for two straight steps.
    pub const FOUR: Self = Self { straight: 1, diagonal: 2 };

    /// A convergent of √2. No ratio of step counts on any grid falls between the two, so these whole
    /// numbers order lengths exactly as real ones do.
    pub const EIGHT: Self = Self { straight: 1_311_738_121, diagonal: 1_855_077_841 };

    /// The length of the path between two cells on open ground.
    #[inline]
    pub fn between(self, from: Pos, to: Pos) -> u64 {
        let (diagonal, straight) = steps_between(from, to);
        diagonal as u64 * self.diagonal + straight as u64 * self.straight
    }

    /// The cells and the length of the path through `points`, which run from the goal back to the
    /// start. Each leg takes its diagonal steps first.
    pub fn join(self, points: &[Pos]) -> (Vec<Pos>, f64) {
        let legs = points.windows(2).rev().map(|pair| (pair[1], pair[0]));
        let counts = legs.clone().map(|(from, to)| steps_between(from, to));
        let (diagonal, straight) = counts.fold((0, 0), |sum, leg| (sum.0 + leg.0, sum.1 + leg.1));
        let (steps_in_diagonal, length) = if self == Self::FOUR { (2, 2.0) } else { (1, SQRT_2) };

        let mut cells = Vec::with_capacity(1 + straight + steps_in_diagonal * diagonal);
        cells.extend(points.last());
        for (from, to) in legs {
            let (diagonal, straight) = steps_between(from, to);
            let (bend, halves) = (toward(from, to, diagonal, diagonal), 1..2 * diagonal + 1);
            if self == Self::FOUR {
                cells.extend(halves.map(|nth| toward(from, to, nth.div_ceil(2), nth / 2)));
            } else {
                cells.extend((1..diagonal + 1).map(|nth| toward(from, to, nth, nth)));
            }
            cells.extend((1..straight + 1).map(|nth| toward(bend, to, nth, nth)));
        }
        (cells, straight as f64 + diagonal as f64 * length)
    }
}

/// The diagonal steps and the straight ones.
#[inline]
fn steps_between(from: Pos, to: Pos) -> (usize, usize) {
    let (down, across) = (from.row.abs_diff(to.row), from.col.abs_diff(to.col));
    (down.min(across), down.abs_diff(across))
}

/// `from`, moved so many rows and columns towards `to`, unless it is already level with it.
#[inline]
fn toward(from: Pos, to: Pos, rows: usize, cols: usize) -> Pos {
    let (down, right) = from.offset_to(to);
    from.shifted((down.signum() * rows as isize, right.signum() * cols as isize))
}
