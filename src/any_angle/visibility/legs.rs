//! Tests whether a straight leg can be walked. Unlike a [scan](super::scan), this lets the leg
//! touch corners.

use super::runs::{Endpoint, RowRun, Run, RunMap};
use crate::grid::Pos;

/// A leg may pass this far inside a wall's corner, in cells. The router's own lines can graze a
/// corner to within rounding, and so can the rest of a line from a point along it.
const CORNER_TOLERANCE: f64 = 1e-6;

impl RunMap {
    /// Whether the straight line between two points stays on open ground, and passes between no two
    /// walls that touch.
    pub fn is_leg_clear(&self, a: &Endpoint, b: &Endpoint) -> bool {
        if a.shares_a_run_with(b) {
            return true;
        } else if a.point.row == b.point.row {
            let (left, right) = if a.point.col < b.point.col { (a, b) } else { (b, a) };
            return a.point.row.fract() == 0.0 && self.is_grid_line_clear(left, right);
        }
        let (top, bottom) = if a.point.row < b.point.row { (a, b) } else { (b, a) };
        let Some(mut here) = top.downwards else { return false };
        let Some(last) = bottom.upwards else { return false };
        let slope = (bottom.point.col - top.point.col) / (bottom.point.row - top.point.row);
        // A shallow leg that is out by `CORNER_TOLERANCE` crosses a grid line much further along.
        let margin = CORNER_TOLERANCE * slope.hypot(1.0);
        while here.row < last.row {
            let row = here.row + 1;
            let col = top.point.col + slope * (row as f64 - top.point.row);
            let runs = self.in_row(row);
            let ahead = &runs[runs.partition_point(|run| f64::from(run.end) < col - margin)..];
            // The leg must cross where the two runs overlap by more than a point. Of the overlaps
            // within the margin, it takes the nearest.
            let mut crossed = None;
            let mut least_miss = margin;
            for &run in ahead.iter().take_while(|run| f64::from(run.start) <= col + margin) {
                let Run { start, end } = run.overlap(here.run);
                let miss = (f64::from(start) - col).max(col - f64::from(end));
                if start < end && miss <= least_miss {
                    (crossed, least_miss) = (Some(run), miss);
                }
            }
            let Some(run) = crossed else { return false };
            here = RowRun { row, run };
        }
        here == last
    }

    /// Whether a leg along the line between two rows is clear. It must have an open cell on one
    /// side or the other, and can change sides only where both are open.
    fn is_grid_line_clear(&self, left: &Endpoint, right: &Endpoint) -> bool {
        let line = left.point.row as usize;
        let mut is_beside = [left.upwards.is_some(), left.downwards.is_some()];
        for col in left.point.col as usize..right.point.col.ceil() as usize {
            let is_open = [line.wrapping_sub(1), line].map(|row| self.is_open(Pos::new(row, col)));
            if !(is_beside[0] && is_open[0] || is_beside[1] && is_open[1]) {
                return false;
            }
            is_beside = is_open;
        }
        is_beside[0] && right.upwards.is_some() || is_beside[1] && right.downwards.is_some()
    }
}
