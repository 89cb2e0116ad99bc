//! Where cells lie in a picture, and the one shape that is drawn over them.

use image::{Rgb, RgbImage};

use crate::{Hex, Moves, Pos, Wrap};

/// Pixels down and across.
pub(super) type Point = [f64; 2];

/// Lines of hexes are this many cells apart.
const PITCH: f64 = 0.866_025_403_784_438_6;

#[derive(Clone, Copy)]
pub(super) struct Tiling {
    pub dim: (usize, usize),
    pub moves: Moves,
    /// From one cell's centre to the next, in pixels.
    pub size: f64,
}

impl Tiling {
    /// The axis that lines of hexes are stacked along, and the parity of the lines that are shifted.
    fn stagger(&self) -> Option<(usize, isize)> {
        self.moves.hex_layout().map(|hex| match hex {
            Hex::OddRows => (0, 1),
            Hex::EvenRows => (0, 0),
            Hex::OddCols => (1, 1),
            Hex::EvenCols => (1, 0),
        })
    }

    /// The picture's height and width.
    pub fn extent(&self) -> Point {
        let mut extent = [self.dim.0 as f64, self.dim.1 as f64];
        if let Some((axis, _)) = self.stagger() {
            extent[axis] = (extent[axis] + 1.0 / 3.0) * PITCH;
            extent[1 - axis] += 0.5;
        }
        extent.map(|cells| (cells * self.size).ceil())
    }

    pub fn centre(&self, pos: Pos) -> Point {
        self.centre_of([pos.row as isize, pos.col as isize])
    }

    /// Also for cells beyond the edges.
    fn centre_of(&self, cell: [isize; 2]) -> Point {
        let mut centre = cell.map(|at| at as f64 + 0.5);
        if let Some((axis, shifted)) = self.stagger() {
            centre[axis] = (centre[axis] + 1.0 / 6.0) * PITCH;
            centre[1 - axis] += if cell[axis] & 1 == shifted { 0.5 } else { 0.0 };
        }
        centre.map(|cells| cells * self.size)
    }

    /// Where a step from `from` to `to` heads: across a seam, that is beyond the edge.
    pub fn heading(&self, from: Pos, to: Pos) -> Point {
        let along = |from: usize, to: usize, size: usize, edges: Wrap| {
            let wraps =
                self.moves.wrapped_edges().is_some_and(|wrap| wrap == edges || wrap == Wrap::Both);
            let laps =
                if wraps && from.abs_diff(to) > size / 2 { from.cmp(&to) as isize } else { 0 };
            to as isize + laps * size as isize
        };
        let row = along(from.row, to.row, self.dim.0, Wrap::TopBottom);
        self.centre_of([row, along(from.col, to.col, self.dim.1, Wrap::LeftRight)])
    }

    /// The cell under a point, which may be outside the grid, and how far in from its side that is.
    pub fn cell_at(&self, point: Point) -> (Pos, f64) {
        let square = point.map(|pixels| (pixels / self.size) as isize);
        let gaps = |cell| {
            let centre = self.centre_of(cell);
            [0, 1].map(|axis| (point[axis] - centre[axis]).abs())
        };
        // How far out a point is towards the nearest side, which is at half a cell.
        let (cell, out) = match self.stagger() {
            None => (square, gaps(square).into_iter().fold(0.0, f64::max)),
            Some((axis, shifted)) => {
                let first = (point[axis] / self.size / PITCH - 2.0 / 3.0).floor() as isize;
                let [a, b] = [first, first + 1].map(|line| {
                    let shift = if line & 1 == shifted { 0.5 } else { 0.0 };
                    let mut cell = [line; 2];
                    cell[1 - axis] = (point[1 - axis] / self.size - shift).floor() as isize;
                    let gaps = gaps(cell);
                    (cell, gaps[1 - axis].max(gaps[1 - axis] / 2.0 + gaps[axis] * PITCH))
                });
                if a.1 <= b.1 { a } else { b }
            }
        };
        (Pos::new(cell[0] as usize, cell[1] as usize), self.size / 2.0 - out)
    }
}

/// Draws a line with round ends and smooth edges. From a point to itself, that is a disc.
pub(super) fn stroke(image: &mut RgbImage, [from, to]: [Point; 2], radius: f64, colour: Rgb<u8>) {
    let span = |axis: usize, size: u32| {
        let (low, high) = (from[axis].min(to[axis]), from[axis].max(to[axis]));
        (low - radius - 1.0) as u32..size.min((high + radius + 1.0) as u32)
    };
    let run = [to[0] - from[0], to[1] - from[1]];
    let squared_length = (run[0] * run[0] + run[1] * run[1]).max(f64::MIN_POSITIVE);
    for y in span(0, image.height()) {
        // Only the pixels near where the line crosses this row, or a long leg would cover its whole box.
        let mut xs = span(1, image.width());
        if run[0].abs() > 1.0 {
            let middle = from[1] + (f64::from(y) + 0.5 - from[0]) * run[1] / run[0];
            let reach = (radius + 1.0) * squared_length.sqrt() / run[0].abs() + 1.0;
            xs = xs.start.max((middle - reach) as u32)..xs.end.min((middle + reach) as u32);
        }
        for x in xs {
            let gap = [f64::from(y) + 0.5 - from[0], f64::from(x) + 0.5 - from[1]];
            let along = ((gap[0] * run[0] + gap[1] * run[1]) / squared_length).clamp(0.0, 1.0);
            let away = (gap[0] - along * run[0]).hypot(gap[1] - along * run[1]);
            image[(x, y)] = mix(image[(x, y)], colour, (radius + 0.5 - away).clamp(0.0, 1.0));
        }
    }
}

pub(super) fn mix(under: Rgb<u8>, over: Rgb<u8>, share: f64) -> Rgb<u8> {
    let part = |at: usize| f64::from(under[at]) * (1.0 - share) + f64::from(over[at]) * share;
    Rgb([0, 1, 2].map(|at| part(at).round() as u8))
}
