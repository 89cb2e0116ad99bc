//! Path smoothing, also known as string pulling.
//!
//! A *leg* is a straight segment of the result. A *bend* is a point where legs meet, stored as an
//! index into the path's cells. Smoothing first goes from each bend to a distant cell that is in
//! sight. It then moves bends back along the path where that shortens the legs. Finally it drops
//! the bends that can be skipped.

use super::tuning::LOOK_AHEAD;
use crate::Error;
use crate::engines::Path;
use crate::grid::{Grid, Pos};
use crate::moves::euclidean;

/// A path of straight segments, or *legs*, between the centres of cells. No leg touches a wall.
/// Made by [`Path::smooth`] and [`Path::smooth_by_cost`]. It converts to a [`Line`](super::Line).
///
/// ```
/// use brushfire::{Grid, Pos, shortest_path};
///
/// let floor = Grid::from_elem((4, 5), true)?;
/// let line = shortest_path(&floor, (0, 0), (3, 4))?.unwrap().smooth(&floor, |open| *open)?;
/// assert_eq!((line.points(), line.length()), (&[Pos::new(0, 0), Pos::new(3, 4)][..], 5.0));
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Polyline {
    points: Vec<Pos>,
}

impl Polyline {
    /// The two ends and the bends, in the order of travel. There is always at least one point.
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_elem((1, 9), true)?;
    /// let line = shortest_path(&floor, (0, 0), (0, 8))?.unwrap().smooth(&floor, |open| *open)?;
    /// assert_eq!(line.points(), [Pos::new(0, 0), Pos::new(0, 8)]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn points(&self) -> &[Pos] {
        &self.points
    }

    /// The total length of the legs, in cells. Unlike a path's cost, this is not scaled by
    /// [`Moves::cell_size`](crate::Moves::cell_size).
    ///
    /// ```
    /// # use brushfire::*;
    /// let floor = Grid::from_elem((2, 2), true)?;
    /// let line = shortest_path(&floor, (0, 0), (1, 1))?.unwrap().smooth(&floor, |open| *open)?;
    /// assert_eq!(line.length(), 2.0_f64.sqrt());
    /// # Ok::<(), Error>(())
    /// ```
    pub fn length(&self) -> f64 {
        self.points.windows(2).fold(0.0, |sum, leg| sum + length(leg[0], leg[1]))
    }
}

/// Whether a leg may replace the stretch between two of a path's cells, which are given by their
/// indices in the path. The first is the earlier.
type AllowsLeg<'a> = &'a mut dyn FnMut(usize, usize) -> bool;

impl Path {
    /// Straightens the path into a polyline, for a unit that can move at any angle.
    ///
    /// Each leg has a [line of sight](Grid::line_of_sight), and no bend can be dropped without
    /// losing that. If the path's ends can see each other, the result is a single leg. The polyline
    /// is never longer than the path, but it may not be the shortest possible. It ignores costs,
    /// unlike [`smooth_by_cost`](Self::smooth_by_cost).
    ///
    /// ```
    /// use brushfire::{Bfs, Grid, Passable, Pos};
    ///
    /// let (yard, is_floor) = ("....\n###.".parse()?, |cell: &char| *cell != '#');
    /// let path = Bfs::new(Passable(is_floor)).path(&yard, (0, 0), (1, 3))?.unwrap();
    /// assert_eq!(path.smooth(&yard, is_floor)?.points(), [(0, 0), (0, 3), (1, 3)].map(Pos::from));
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// - [`Error::CannotSmooth`] on hexes, and for a step that leaps, wraps, takes a link or
    ///   touches a wall. A step that cuts a corner touches a wall.
    /// - [`Error::OutOfBounds`] if the path leaves the grid.
    #[doc(alias = "string pulling", alias = "any-angle")]
    pub fn smooth<T>(
        &self,
        grid: &Grid<T>,
        mut is_open: impl FnMut(&T) -> bool,
    ) -> Result<Polyline, Error> {
        self.check_smoothable(&mut |from, to| grid.line_of_sight(from, to, &mut is_open))?;
        let cells = self.cells();
        Ok(self.with_legs(&mut |from, to| {
            grid.line_of_sight(cells[from], cells[to], &mut is_open) == Ok(true)
        }))
    }

    /// Smooths a path that has passed [`check_smoothable`](Self::check_smoothable).
    pub(super) fn with_legs(&self, sees: AllowsLeg<'_>) -> Polyline {
        let cells = self.cells();
        let mut bends = vec![0];
        while let Some(&from) = bends.last().filter(|&&last| last < self.steps()) {
            bends.push(far_in_sight(from, self.steps(), sees));
        }
        // Going as far as can be seen overshoots each corner, so the bends are then moved back.
        for at in 1..bends.len().saturating_sub(1) {
            bends[at] = best_bend(cells, bends[at - 1], bends[at], bends[at + 1], sees);
        }
        let bends = needed_bends(with_shortcuts(&bends, sees), sees);
        let mut points: Vec<Pos> = bends.into_iter().map(|at| cells[at]).collect();
        // A route with state may wait or come back, so two bends in a row can be one cell.
        points.dedup();
        Polyline { points }
    }

    /// Checks that each step is a clear, straight line to an adjacent square.
    pub(super) fn check_smoothable(
        &self,
        is_clear: &mut dyn FnMut(Pos, Pos) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        let cells = self.cells();
        // The first pair is the start with itself, so that a path of one cell is checked too.
        for (&from, &to) in cells[..1].iter().chain(cells).zip(cells) {
            let reason = if self.frame.hex.is_some() {
                "is on hexes"
            } else if from.row.abs_diff(to.row) > 1 || from.col.abs_diff(to.col) > 1 {
                "leaps, wraps or takes a link"
            } else if !is_clear(from, to)? {
                "touches a wall"
            } else {
                continue;
            };
            return Err(Error::CannotSmooth { from, to, reason });
        }
        Ok(())
    }
}

fn length(from: Pos, to: Pos) -> f64 {
    euclidean(from.offset_to(to))
}

/// The index of a cell of the path that is in sight of `from`, and that is either `last` or
/// followed by a hidden cell. It may not be the farthest such cell, since a path can come back into
/// sight. The search doubles its stride and then bisects, which keeps the time roughly proportional
/// to the length of the leg.
fn far_in_sight(from: usize, last: usize, sees: AllowsLeg<'_>) -> usize {
    // One step is always in sight, as `check_smoothable` has shown.
    let mut seen = from + 1;
    let mut hidden = last + 1;
    while hidden - seen > 1 {
        let tried = if hidden > last { (2 * seen - from).min(last) } else { seen.midpoint(hidden) };
        if sees(from, tried) { seen = tried } else { hidden = tried }
    }
    seen
}

/// Moves `bend` back towards `before`, by strides that halve, wherever that shortens its two legs
/// and keeps both in sight. Sight is tested last, since it costs the most.
fn best_bend(
    cells: &[Pos],
    before: usize,
    mut bend: usize,
    after: usize,
    sees: AllowsLeg<'_>,
) -> usize {
    let legs = |at: usize| length(cells[before], cells[at]) + length(cells[at], cells[after]);
    let mut stride = (bend - before) / 2;
    while stride > 0 {
        let tried = bend - stride;
        if legs(tried) < legs(bend) && sees(tried, after) && sees(before, tried) {
            bend = tried;
        }
        stride /= 2;
    }
    bend
}

/// Skips from each bend to the end of the path if the end is in sight, or else to the farthest
/// visible bend among the next few. This helps because a path can come back into sight after
/// several hidden bends.
fn with_shortcuts(bends: &[usize], sees: AllowsLeg<'_>) -> Vec<usize> {
    let last = bends.len() - 1;
    let next = |&from: &usize| {
        let ahead = (from + 2..last.min(from + LOOK_AHEAD)).chain([last]);
        let mut farthest_first = ahead.rev();
        let is_seen = |&to: &usize| sees(bends[from], bends[to]);
        (from < last).then(|| farthest_first.find(is_seen).unwrap_or(from + 1))
    };
    std::iter::successors(Some(0), next).map(|nth| bends[nth]).collect()
}

/// Drops each bend whose neighbours are in sight of each other.
fn needed_bends(bends: Vec<usize>, sees: AllowsLeg<'_>) -> Vec<usize> {
    let mut kept: Vec<usize> = Vec::new();
    for bend in bends {
        while kept.len() > 1 && sees(kept[kept.len() - 2], bend) {
            kept.pop();
        }
        kept.push(bend);
    }
    kept
}
