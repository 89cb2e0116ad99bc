//! A map of open cells and walls, as the runs of open cells along each row.

use crate::grid::{Layout, Point, Pos};

/// The open cells in the columns `start..end`, with a wall beyond each end. As coordinates of
/// points, `start` and `end` are the run's left and right sides.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Run {
    pub start: u32,
    pub end: u32,
}

impl Run {
    /// The columns that two runs share. If there are none, `start` is at least `end`.
    #[inline(always)]
    pub fn overlap(self, other: Self) -> Self {
        Self { start: self.start.max(other.start), end: self.end.min(other.end) }
    }
}

/// A run, with the row that it is in.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct RowRun {
    pub row: usize,
    pub run: Run,
}

/// A point on open ground, with the runs through which a line may leave it upwards and downwards.
/// The two differ only if the point lies on the boundary between two rows.
#[derive(Clone, Copy)]
pub(crate) struct Endpoint {
    pub point: Point,
    pub(super) upwards: Option<RowRun>,
    pub(super) downwards: Option<RowRun>,
}

impl Endpoint {
    /// An open cell that the point is connected to.
    pub fn open_cell(&self) -> Pos {
        let row_run = self.row_runs().next().expect("an endpoint has a run");
        Pos::new(row_run.row, row_run.run.start as usize)
    }

    /// Whether both points lie in one run, so that the line between them is clear.
    pub(super) fn shares_a_run_with(&self, other: &Self) -> bool {
        self.row_runs().any(|own| other.row_runs().any(|other| other == own))
    }

    pub(super) fn row_runs(&self) -> impl Iterator<Item = RowRun> {
        self.upwards.into_iter().chain(self.downwards)
    }
}

#[derive(Clone)]
pub(crate) struct RunMap {
    pub layout: Layout,
    /// Indexed by `layout`: 1 for an open cell, and 0 elsewhere.
    pub open: Vec<u8>,
    /// Each row's runs, from left to right.
    runs: Vec<Vec<Run>>,
}

impl RunMap {
    pub fn new(layout: Layout, open: Vec<u8>) -> Self {
        let mut runs = vec![Vec::new(); layout.rows];
        for (row, runs) in runs.iter_mut().enumerate() {
            let mut start = 0;
            for alike in open[layout.row(row)].chunk_by(|a, b| a == b) {
                let end = start + alike.len() as u32;
                if alike[0] != 0 {
                    runs.push(Run { start, end });
                }
                start = end;
            }
            runs.shrink_to_fit();
        }
        Self { layout, open, runs }
    }

    /// A position outside the map counts as a wall.
    #[inline]
    pub fn is_open(&self, pos: Pos) -> bool {
        self.layout.contains(pos) && self.open[self.layout.index(pos)] != 0
    }

    /// The runs of a row. Outside the map there are none.
    #[inline]
    pub(super) fn in_row(&self, row: usize) -> &[Run] {
        self.runs.get(row).map_or(&[], Vec::as_slice)
    }

    /// The run in `row` that contains the coordinate `col`. A run contains both of its sides.
    pub(super) fn run_at(&self, row: usize, col: f64) -> Option<RowRun> {
        let runs = self.in_row(row);
        let run = *runs.get(runs.partition_point(|run| f64::from(run.end) < col))?;
        (f64::from(run.start) <= col).then_some(RowRun { row, run })
    }

    /// Finds the runs around a point, which must be within the map. Returns `None` if the point is
    /// inside the walls.
    pub fn endpoint(&self, point: Point) -> Option<Endpoint> {
        let downwards = self.run_at(point.row as usize, point.col);
        let upwards = self.run_at((point.row.ceil() as usize).wrapping_sub(1), point.col);
        // If two runs touch only at the point, the point belongs to the lower run.
        let is_pinched = |upper: &RowRun| {
            downwards.is_some_and(|lower| {
                upper.run.end == lower.run.start || upper.run.start == lower.run.end
            })
        };
        let upwards = upwards.filter(|upper| !is_pinched(upper));
        upwards.or(downwards).map(|_| Endpoint { point, upwards, downwards })
    }

    /// Turns an open cell into a wall, or a wall into an open cell.
    pub(super) fn flip(&mut self, pos: Pos) {
        let flag = &mut self.open[self.layout.index(pos)];
        *flag ^= 1;
        let runs = &mut self.runs[pos.row];
        let col = pos.col as u32;
        // The runs that hold the cell or touch it are taken out, and `whole` spans them and the
        // cell.
        let position = runs.partition_point(|run| run.end < col);
        let mut whole = Run { start: col, end: col + 1 };
        while runs.get(position).is_some_and(|run| run.start <= col + 1) {
            let run = runs.remove(position);
            whole = Run { start: whole.start.min(run.start), end: whole.end.max(run.end) };
        }
        if *flag != 0 {
            return runs.insert(position, whole);
        }
        for part in [Run { start: col + 1, ..whole }, Run { end: col, ..whole }] {
            if part.start < part.end {
                runs.insert(position, part);
            }
        }
    }
}
