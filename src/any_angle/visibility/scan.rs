//! Finds the corners that are in sight, by carrying intervals of slopes from row to row.
//!
//! A *beam* is an interval of rays that have reached one run of open cells. Where a beam leaves its
//! row, it is clipped to each run of the next row that overlaps the beam's run by more than a
//! point. So no ray passes between walls that touch. An end of such an overlap is a corner, unless
//! both runs end there.
//!
//! A ray's *slope* is the number of columns that it moves right for each row that it travels. A
//! slope is computed by one division of two differences. So from a vertex or a cell's centre, equal
//! fractions give equal slopes, and unequal fractions compare correctly.
//!
//! A beam excludes its two bounding slopes. A ray therefore stops at the first corner that it
//! touches.

use std::cmp::Ordering;

use super::runs::{Endpoint, RowRun, Run, RunMap};
use crate::grid::{Point, Pos};
use crate::moves::Offset;

/// A beam excludes its bounds, so a bound of 0 is widened by this much to let a vertical ray run
/// along a wall. The amount is too small to change any other bound.
const GRAZE: f64 = 1e-300;

/// The rays whose slopes are above `low` and below `high`.
#[derive(Clone, Copy)]
pub(super) struct Slopes {
    low: f64,
    high: f64,
}

impl Slopes {
    const ALL: Self = Self { low: f64::NEG_INFINITY, high: f64::INFINITY };

    /// The rays that move between `least` and `most` columns for each row, both included. They lean
    /// right if `right` is positive, and otherwise left. A few more may be kept, to allow for
    /// rounding.
    pub fn leaning(right: isize, least: f64, most: f64) -> Self {
        const MARGIN: f64 = 1e-9;
        let least = least * (1.0 - MARGIN) - GRAZE;
        let most = most * (1.0 + MARGIN) + GRAZE;
        if right > 0 { Self { low: least, high: most } } else { Self { low: -most, high: -least } }
    }

    fn only(slope: f64) -> Self {
        Self { low: (slope - GRAZE).next_down(), high: (slope + GRAZE).next_up() }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Beam {
    pub row_run: RowRun,
    pub slopes: Slopes,
}

/// Where rays start, and which way they cross the rows.
#[derive(Clone, Copy)]
struct Fan {
    /// The points from which a beam's left and right bounds are drawn. For rays from one point,
    /// both are that point. For rays from a cell, each apex is on the opposite side of the cell
    /// from its bound, so that the bounds hold for rays from anywhere in the cell.
    left_apex: Point,
    right_apex: Point,
    /// 1 if the rays go down, and -1 if they go up.
    down: isize,
}

impl Fan {
    fn from_point(point: Point, down: isize) -> Self {
        Self { left_apex: point, right_apex: point, down }
    }

    /// The fan of every line that touches a cell and leads `down` and `right`, each of which is 1
    /// or -1. All those lines cross the cell's diagonal that faces that way, so the diagonal's ends
    /// are the apexes. For down and right:
    ///
    /// ```text
    ///        +------+ back
    ///        |    / |
    ///        |  /   |
    ///  front +------+      <- beams leave by this line
    /// ```
    fn from_cell(cell: Pos, down: isize, right: isize, cols: usize) -> Self {
        const HALF: f64 = 0.5;
        // A beam excludes its bounds, so each apex lies this far outside the cell.
        const MARGIN: f64 = 0.25;
        let centre = Point::from(cell);
        let at = |ahead: f64, aside: f64| {
            Point::new(centre.row + ahead * down as f64, centre.col + aside * right as f64)
        };
        let back = at(-HALF, HALF + MARGIN);
        // A slope from a point on the line that beams leave by would be infinite, so the front apex
        // is set back from that line. The shallowest ray that matters crosses `cols` columns in one
        // row. Over the setback that ray moves half a column, so the apex moves outwards by half a
        // column too.
        let setback = HALF / cols as f64;
        let front = at(HALF - setback, -(HALF + MARGIN + HALF));
        let (left_apex, right_apex) = if right > 0 { (back, front) } else { (front, back) };
        Self { left_apex, right_apex, down }
    }
}

/// Scratch memory for scans.
#[derive(Default)]
pub(crate) struct Scanner {
    beams: Vec<Beam>,
}

impl Scanner {
    /// Whether the straight line between two points is clear. This may return false for a clear
    /// line that touches a corner. The search then finds that line by way of the corner.
    pub fn is_clear(&mut self, map: &RunMap, from: &Endpoint, to: &Endpoint) -> bool {
        if from.shares_a_run_with(to) {
            return true;
        }
        let rows_down = to.point.row - from.point.row;
        let (down, first, last) = match rows_down {
            0.0 => return false,
            0.0.. => (1, from.downwards, to.upwards),
            _ => (-1, from.upwards, to.downwards),
        };
        let slopes = Slopes::only((to.point.col - from.point.col) / rows_down.abs());
        first.zip(last).is_some_and(|(first, last)| {
            self.scan(
                map,
                Fan::from_point(from.point, down),
                first,
                slopes,
                Some(last),
                &mut |_| {},
            )
        })
    }

    /// Calls `visit` with each corner that a point sees.
    pub(super) fn corners_around(
        &mut self,
        map: &RunMap,
        from: &Endpoint,
        visit: &mut dyn FnMut(Pos),
    ) {
        for (down, row_run) in [(-1, from.upwards), (1, from.downwards)] {
            if let Some(row_run) = row_run {
                self.scan(
                    map,
                    Fan::from_point(from.point, down),
                    row_run,
                    Slopes::ALL,
                    None,
                    visit,
                );
            }
        }
        let Point { row, col } = from.point;
        if row.fract() == 0.0 {
            let is_open_left = from.row_runs().any(|row_run| f64::from(row_run.run.start) < col);
            let is_open_right = from.row_runs().any(|row_run| f64::from(row_run.run.end) > col);
            for (right, is_open) in [(-1, is_open_left), (1, is_open_right)] {
                if is_open && let Some(vertex) = corner_along_line(map, row as usize, col, right) {
                    visit(vertex);
                }
            }
        }
    }

    /// Calls `visit` with each corner that sees any part of an open cell, and with some others.
    pub(super) fn corners_that_may_see(
        &mut self,
        map: &RunMap,
        cell: Pos,
        visit: &mut dyn FnMut(Pos),
    ) {
        let centre = Point::from(cell);
        let row_run = map.run_at(cell.row, centre.col).expect("the cell is open");
        for down in [-1, 1] {
            for right in [-1, 1] {
                let fan = Fan::from_cell(cell, down, right, map.layout.cols);
                self.scan(map, fan, row_run, Slopes::ALL, None, visit);
                let line = cell.row + usize::from(down > 0);
                let side = centre.col + 0.5 * right as f64;
                corner_along_line(map, line, side, right).map(&mut *visit);
            }
        }
    }

    /// Follows the rays of a fan from the run `first`, and calls `visit` with each corner that they
    /// reach. If `last` is given, the scan stops at that run's row, and returns whether any ray
    /// reaches that run.
    #[inline(never)]
    fn scan(
        &mut self,
        map: &RunMap,
        fan: Fan,
        first: RowRun,
        slopes: Slopes,
        last: Option<RowRun>,
        visit: &mut dyn FnMut(Pos),
    ) -> bool {
        self.beams.clear();
        let mut next = Some(Beam { row_run: first, slopes });
        while let Some(beam) = next.take().or_else(|| self.beams.pop()) {
            match last {
                Some(last) if last == beam.row_run => return true,
                Some(last) if last.row == beam.row_run.row => {}
                _ => next = self.enter_next_row(map, fan, beam, visit),
            }
        }
        false
    }

    /// Carries a beam into the next row. Returns one of the resulting beams, and pushes the others
    /// on the stack.
    #[inline(always)]
    fn enter_next_row(
        &mut self,
        map: &RunMap,
        fan: Fan,
        beam: Beam,
        visit: &mut dyn FnMut(Pos),
    ) -> Option<Beam> {
        let exit = Exit::of(beam, fan);
        let mut next = None;
        for &run in exit.runs_from_left(map) {
            match exit.compare(run) {
                Ordering::Less => continue,
                Ordering::Equal => self.beams.extend(next.replace(exit.enter(run, &mut *visit))),
                Ordering::Greater => break,
            }
            if run.end >= beam.row_run.run.end {
                break;
            }
        }
        next
    }

    /// Follows the `first` beam from the vertex `apex` into the quadrant of a `diagonal`, and calls
    /// `visit` with each corner that it reaches.
    ///
    /// `longest_useful(corner)` is the greatest length from the apex at which reaching that corner
    /// can still help. A ray is dropped if walking on from such a corner would beat it.
    #[inline(always)]
    pub(super) fn scan_outwards(
        &mut self,
        map: &RunMap,
        apex: Point,
        diagonal: Offset,
        first: Beam,
        longest_useful: Option<impl Fn(Pos) -> f64>,
        mut visit: impl FnMut(Pos),
    ) {
        let (down, right) = diagonal;
        self.beams.clear();
        self.beams.push(first);
        while let Some(beam) = self.beams.pop() {
            let exit = Exit::of(beam, Fan::from_point(apex, down));
            let rows = exit.rows_from_left_apex;
            let (mut runs, beyond) = match right > 0 {
                true => (exit.runs_from_left(map), Ordering::Greater),
                false => (exit.runs_to_right(map), Ordering::Less),
            };
            while let Some(&run) =
                if right > 0 { runs.split_off_first() } else { runs.split_off_last() }
            {
                match exit.compare(run) {
                    Ordering::Equal => {}
                    side if side == beyond => break,
                    _ => continue,
                }
                let next = exit.enter(run, &mut visit);
                let overlap = exit.overlap(run);
                let own = beam.row_run.run;
                let (far_side, is_corner) = match right > 0 {
                    true => (overlap.end, run.end != own.end),
                    false => (overlap.start, run.start != own.start),
                };
                let corner = Pos::new(exit.line, far_side as usize);
                let to_corner = longest_useful
                    .as_ref()
                    .filter(|_| is_corner)
                    .map_or(f64::INFINITY, |way| way(corner));
                // Every ray of `next` crosses the overlap, after going at least `rows`. A way
                // through the corner can reach that crossing by walking along the overlap.
                if to_corner + f64::from(overlap.end - overlap.start) >= rows {
                    self.beams.push(next);
                }
                // The rays that remain are shallower, so they cross the corner's column within
                // `rows` of the corner.
                if to_corner + rows < (f64::from(far_side) - apex.col) * right as f64 {
                    break;
                }
            }
        }
    }
}

/// A beam, at the grid line by which it leaves its row.
struct Exit {
    beam: Beam,
    fan: Fan,
    line: usize,
    next_row: usize,
    rows_from_left_apex: f64,
    rows_from_right_apex: f64,
}

impl Exit {
    #[inline(always)]
    fn of(beam: Beam, fan: Fan) -> Self {
        let row = beam.row_run.row;
        let line = row + usize::from(fan.down > 0);
        Self {
            beam,
            fan,
            line,
            next_row: row.wrapping_add_signed(fan.down),
            rows_from_left_apex: (line as f64 - fan.left_apex.row).abs(),
            rows_from_right_apex: (line as f64 - fan.right_apex.row).abs(),
        }
    }

    /// The next row's runs, less those that lie well to the left of the beam.
    #[inline(always)]
    fn runs_from_left<'a>(&self, map: &'a RunMap) -> &'a [Run] {
        // Subtracting one column allows for rounding. The cast saturates.
        let col = self.fan.left_apex.col + self.beam.slopes.low * self.rows_from_left_apex - 1.0;
        let leftmost = self.beam.row_run.run.start.max(col as u32);
        let runs = map.in_row(self.next_row);
        &runs[runs.partition_point(|run| run.end <= leftmost)..]
    }

    /// The next row's runs, less those that lie well to the right of the beam.
    #[inline(always)]
    fn runs_to_right<'a>(&self, map: &'a RunMap) -> &'a [Run] {
        // The cast rounds down, so this adds one column more.
        let col = self.fan.right_apex.col + self.beam.slopes.high * self.rows_from_right_apex + 2.0;
        let rightmost = self.beam.row_run.run.end.min(col as u32);
        let runs = map.in_row(self.next_row);
        &runs[..runs.partition_point(|run| run.start < rightmost)]
    }

    #[inline(always)]
    fn as_left_bound(&self, col: u32) -> f64 {
        (f64::from(col) - self.fan.left_apex.col) / self.rows_from_left_apex
    }

    #[inline(always)]
    fn as_right_bound(&self, col: u32) -> f64 {
        (f64::from(col) - self.fan.right_apex.col) / self.rows_from_right_apex
    }

    /// The columns that a run of the next row shares with the beam's run.
    #[inline(always)]
    fn overlap(&self, run: Run) -> Run {
        run.overlap(self.beam.row_run.run)
    }

    /// `Equal` if the beam enters a run of the next row. Otherwise `Less` means that the run lies
    /// to its left, and `Greater` to its right.
    #[inline(always)]
    fn compare(&self, run: Run) -> Ordering {
        let overlap = self.overlap(run);
        if overlap.start >= overlap.end {
            run.start.cmp(&self.beam.row_run.run.start)
        } else if self.as_right_bound(overlap.start) >= self.beam.slopes.high {
            Ordering::Greater
        } else if self.as_left_bound(overlap.end) <= self.beam.slopes.low {
            Ordering::Less
        } else {
            Ordering::Equal
        }
    }

    /// The part of the beam that enters `run`. Calls `visit` with the corners that the beam reaches
    /// at the ends of the overlap.
    #[inline(always)]
    fn enter(&self, run: Run, mut visit: impl FnMut(Pos)) -> Beam {
        let Beam { row_run: RowRun { run: own, .. }, slopes: Slopes { low, high } } = self.beam;
        let overlap = self.overlap(run);
        let mut left = self.as_left_bound(overlap.start);
        let mut right = self.as_right_bound(overlap.end);
        if run.start == own.start {
            left -= GRAZE;
        } else if left > low {
            visit(Pos::new(self.line, overlap.start as usize));
        }
        if run.end == own.end {
            right += GRAZE;
        } else if right < high {
            visit(Pos::new(self.line, overlap.end as usize));
        }
        let slopes = Slopes {
            low: if left > low { left } else { low },
            high: if right < high { right } else { high },
        };
        Beam { row_run: RowRun { row: self.next_row, run }, slopes }
    }
}

/// Follows the grid line along the top of row `line`, from `col`. It goes left if `right` is -1,
/// and right if it is 1. Finds the first vertex where a run ends in the row above or below, and
/// returns that vertex if it is a corner.
pub(super) fn corner_along_line(map: &RunMap, line: usize, col: f64, right: isize) -> Option<Pos> {
    let next_end = |row: usize| {
        let runs = map.in_row(row);
        if right > 0 {
            let run = runs.get(runs.partition_point(|run| f64::from(run.end) <= col))?;
            Some(if f64::from(run.start) > col { run.start } else { run.end })
        } else {
            let run = runs[..runs.partition_point(|run| f64::from(run.start) < col)].last()?;
            Some(if f64::from(run.end) < col { run.end } else { run.start })
        }
    };
    let ends = [line.wrapping_sub(1), line].into_iter().filter_map(next_end);
    let vertex = Pos::new(line, if right > 0 { ends.min() } else { ends.max() }? as usize);
    super::Corner::at(map, vertex).map(|_| vertex)
}
