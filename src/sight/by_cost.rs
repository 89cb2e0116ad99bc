//! Smoothing that keeps to cheap ground.
//!
//! It is [ordinary smoothing](super::smoothing) with a stricter test of a leg: the leg must also
//! cost no more than the stretch of the path that it replaces. So the whole polyline costs no more
//! than the path, whichever bends are chosen.

use super::Polyline;
use super::line_of_sight::walk_line;
use crate::Error;
use crate::engines::Path;
use crate::grid::{Grid, Layout, Pos};
use crate::moves::euclidean;
use crate::rules::{Precision, greatest_key};

impl Path {
    /// Like [`smooth`](Self::smooth), but the polyline never costs more than the path, so it keeps
    /// to a road. `cost` returns what a cell costs for each unit of length, or `None` or infinity
    /// for a wall.
    ///
    /// A leg pays each cell for its length inside that cell. The path is measured in the same way,
    /// from centre to centre, which may differ a little from [`Path::cost`].
    ///
    /// ```
    /// # use brushfire::*;
    /// let (land, cost) = ("199\n111".parse()?, |cell: &char| cell.to_digit(10));
    /// let path = Dijkstra::new(CellCost(cost)).path(&land, (0, 0), (1, 2))?.unwrap();
    /// let line = path.smooth_by_cost(&land, cost)?;
    /// assert_eq!(line.points(), [(0, 0), (1, 1), (1, 2)].map(Pos::from));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`smooth`](Self::smooth), and [`Error::InvalidCost`] for a negative or NaN cost on
    /// the path or on a leg that is tried. The error names that cell as both `from` and `to`.
    pub fn smooth_by_cost<T, C: Into<f64>>(
        &self,
        grid: &Grid<T>,
        mut cost: impl FnMut(&T) -> Option<C>,
    ) -> Result<Polyline, Error> {
        let cells = grid.padded();
        let cost_at = &mut |index: usize| cost(&cells[index]).map_or(f64::INFINITY, Into::into);
        self.smooth_on(Ground { layout: grid.layout(), cost_at })
    }

    fn smooth_on(&self, mut ground: Ground<'_>) -> Result<Polyline, Error> {
        self.check_smoothable(&mut |from, to| {
            ground.layout.check(&[from, to])?;
            Ok(ground.leg_cost(from, to, f64::INFINITY)?.is_some())
        })?;
        let cells = self.cells();
        let mut steps = Vec::with_capacity(self.steps());
        let mut totals = vec![0.0];
        for (nth, step) in cells.windows(2).enumerate() {
            steps.push(ground.leg_cost(step[0], step[1], f64::INFINITY)?.unwrap_or_default());
            totals.push(totals[nth] + steps[nth]);
        }

        let mut error = None;
        let polyline = self.with_legs(&mut |from, to| {
            // A difference of totals ends the walk of a bad leg early, but may be badly rounded. So
            // a leg that passes is also compared with the sum of the steps.
            let most = greatest_key(totals[to]) - totals[from];
            let leg = ground.leg_cost(cells[from], cells[to], most).unwrap_or_else(|bad_cost| {
                error.get_or_insert(bad_cost);
                None
            });
            leg.is_some_and(|leg| leg <= Precision::F64.upper_bound(steps[from..to].iter().sum()))
        });
        error.map_or(Ok(polyline), Err)
    }
}

struct Ground<'a> {
    layout: Layout,
    /// The cost of the cell at an index, or infinity for a wall.
    cost_at: &'a mut dyn FnMut(usize) -> f64,
}

impl Ground<'_> {
    /// The cost of the straight line between two cells' centres. It is `None` if the line touches a
    /// wall, or costs more than `most`.
    fn leg_cost(&mut self, from: Pos, to: Pos, most: f64) -> Result<Option<f64>, Error> {
        let length = euclidean(from.offset_to(to));
        let mut total = 0.0;
        let mut error = None;
        let is_clear = walk_line(self.layout, from, to, |index, share| {
            let cost = (self.cost_at)(index);
            if cost.is_nan() || cost < 0.0 {
                let pos = self.layout.pos(index);
                error = Some(Error::InvalidCost { from: pos, to: pos, cost });
            }
            total += cost * (share * length);
            error.is_none() && cost < f64::INFINITY && total <= most
        });
        error.map_or(Ok(is_clear.then_some(total)), Err)
    }
}
