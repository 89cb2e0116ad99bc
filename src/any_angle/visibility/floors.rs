//! A map of floors and walls, as the runs of open cells along each row.

use crate::grid::{Layout, Point, Pos};

/// The open cells from `start` up to `end`, with a wall at each end. Its sides are the lines `start` and `end`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Run {
    pub start: u32,
    pub end: u32,
}

/// A run that a point is in, or on the edge of.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Home {
    pub row: usize,
    pub run: Run,
}

/// A point on open ground, with the runs by which a line may leave it. Between two rows they differ.
#[derive(Clone, Copy)]
pub(crate) struct Footing {
    pub point: Point,
    pub(super) upwards: Option<Home>,
    pub(super) downwards: Option<Home>,
}

impl Footing {
    /// A floor that the point is connected to.
    pub fn floor(&self) -> Pos {
        let home = self.homes().next().expect("a footing has a run");
        Pos::new(home.row, home.run.start as usize)
    }

    pub(super) fn homes(&self) -> impl Iterator<Item = Home> {
        self.upwards.into_iter().chain(self.downwards)
    }
}

#[derive(Clone)]
pub(crate) struct Floors {
    pub layout: Layout,
    /// By index, 1 for a floor and otherwise 0.
    pub open: Vec<u8>,
    /// By row, from left to right.
    runs: Vec<Vec<Run>>,
}

impl Floors {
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

    /// Outside the map is wall.
    #[inline]
    pub fn is_open(&self, pos: Pos) -> bool {
        self.layout.contains(pos) && self.open[self.layout.index(pos)] != 0
    }

    /// The runs of a row. Outside the map there are none.
    #[inline]
    pub(super) fn in_row(&self, row: usize) -> &[Run] {
        self.runs.get(row).map_or(&[], Vec::as_slice)
    }

    /// The run of a row that reaches the line `col`, at one of its ends too.
    pub(super) fn home(&self, row: usize, col: f64) -> Option<Home> {
        let runs = self.in_row(row);
        let run = *runs.get(runs.partition_point(|run| f64::from(run.end) < col))?;
        (f64::from(run.start) <= col).then_some(Home { row, run })
    }

    /// `None` for a point that is inside the walls. It must be within the map.
    pub fn footing(&self, point: Point) -> Option<Footing> {
        let downwards = self.home(point.row as usize, point.col);
        let upwards = self.home((point.row.ceil() as usize).wrapping_sub(1), point.col);
        // Where two runs meet only at the point, it is in the lower one.
        let is_pinched = |upper: &Home| {
            downwards.is_some_and(|lower| {
                upper.run.end == lower.run.start || upper.run.start == lower.run.end
            })
        };
        let upwards = upwards.filter(|upper| !is_pinched(upper));
        upwards.or(downwards).map(|_| Footing { point, upwards, downwards })
    }

    /// Makes a floor a wall, or a wall a floor.
    pub(super) fn flip(&mut self, pos: Pos) {
        let flag = &mut self.open[self.layout.index(pos)];
        *flag ^= 1;
        let runs = &mut self.runs[pos.row];
        let col = pos.col as u32;
        // The runs that hold the cell or touch it are taken out, and `whole` spans them and the cell.
        let place = runs.partition_point(|run| run.end < col);
        let mut whole = Run { start: col, end: col + 1 };
        while runs.get(place).is_some_and(|run| run.start <= col + 1) {
            let run = runs.remove(place);
            whole = Run { start: whole.start.min(run.start), end: whole.end.max(run.end) };
        }
        if *flag != 0 {
            return runs.insert(place, whole);
        }
        for part in [Run { start: col + 1, ..whole }, Run { end: col, ..whole }] {
            if part.start < part.end {
                runs.insert(place, part);
            }
        }
    }
}
