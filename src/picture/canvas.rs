//! Where cells lie in a picture.
//!
//! Squares form a plain lattice. Hexes lie in *strips*, which are the rows or the columns, and
//! every other strip is shifted by half a cell. Axis 0 points down, and axis 1 across.

use crate::grid::Pos;
use crate::{Hex, Moves};

/// Pixels down and across.
pub(super) type Pixel = [f64; 2];

/// A row and a column, which may be beyond the edges.
type SignedCell = [isize; 2];

/// Strips of hexes are this many cells apart: √3 / 2. A hex is 4/3 of this from tip to tip.
const PITCH: f64 = 0.866_025_403_784_438_6;

/// Converts between a grid's cells and a picture's pixels.
#[derive(Clone, Copy)]
pub(super) struct Canvas {
    pub dim: (usize, usize),
    pub moves: Moves,
    /// The distance from one cell's centre to the next, in pixels.
    pub cell_size: f64,
}

/// How strips of hexes are arranged.
#[derive(Clone, Copy)]
struct Stagger {
    /// The axis that goes from one strip to the next.
    across: usize,
    /// The axis that runs along a strip.
    along: usize,
    shifts_odd_strips: bool,
}

impl Stagger {
    fn of(hex: Hex) -> Self {
        let across = if hex.staggers_rows() { 0 } else { 1 };
        let shifts_odd_strips = matches!(hex, Hex::OddRows | Hex::OddCols);
        Self { across, along: 1 - across, shifts_odd_strips }
    }

    /// How far a strip is shifted, in cells.
    fn shift(self, strip: isize) -> f64 {
        let is_odd = strip % 2 != 0;
        if is_odd == self.shifts_odd_strips { 0.5 } else { 0.0 }
    }
}

/// A cell near a point.
struct NearbyCell {
    cell: SignedCell,
    /// How many pixels the point is from the centre, towards the nearest side. The side is at half
    /// a cell.
    outward: f64,
}

impl Canvas {
    fn stagger(&self) -> Option<Stagger> {
        self.moves.hex_layout().map(Stagger::of)
    }

    /// The picture's height and width.
    pub fn size(&self) -> Pixel {
        let (rows, cols) = self.dim;
        let mut size = [rows as f64, cols as f64];
        if let Some(Stagger { across, along, .. }) = self.stagger() {
            // The tips of the first and last strips each stick out by a sixth of the pitch.
            size[across] = (size[across] + 1.0 / 3.0) * PITCH;
            size[along] += 0.5;
        }
        size.map(|cells| (cells * self.cell_size).ceil())
    }

    pub fn centre(&self, pos: Pos) -> Pixel {
        self.centre_of([pos.row as isize, pos.col as isize])
    }

    fn centre_of(&self, cell: SignedCell) -> Pixel {
        let mut centre = cell.map(|at| at as f64 + 0.5);
        if let Some(stagger) = self.stagger() {
            centre[stagger.across] = (centre[stagger.across] + 1.0 / 6.0) * PITCH;
            centre[stagger.along] += stagger.shift(cell[stagger.across]);
        }
        centre.map(|cells| cells * self.cell_size)
    }

    /// The point that a step from `from` to `to` goes towards. For a step that wraps, it lies
    /// outside the picture.
    pub fn step_end(&self, from: Pos, to: Pos) -> Pixel {
        let (rows, cols) = self.dim;
        let row = unwrapped(from.row, to.row, rows, self.moves.wraps_rows());
        let col = unwrapped(from.col, to.col, cols, self.moves.wraps_cols());
        self.centre_of([row, col])
    }

    /// The cell under a point, which may be outside the grid, and how many pixels the point is from
    /// that cell's nearest side. A row or column of −1 wraps to a huge value, so no grid contains
    /// it.
    pub fn cell_at(&self, point: Pixel) -> (Pos, f64) {
        let NearbyCell { cell: [row, col], outward } = match self.stagger() {
            None => self.square_at(point),
            Some(stagger) => self.hex_at(point, stagger),
        };
        (Pos::new(row as usize, col as usize), self.cell_size / 2.0 - outward)
    }

    fn square_at(&self, point: Pixel) -> NearbyCell {
        let cell = point.map(|pixels| (pixels / self.cell_size) as isize);
        NearbyCell { cell, outward: self.gaps(point, cell).into_iter().fold(0.0, f64::max) }
    }

    /// Strips of hexes interlock, so the point is in one of the two strips whose centres it lies
    /// between.
    fn hex_at(&self, point: Pixel, stagger: Stagger) -> NearbyCell {
        // The centres of strip 0 are two thirds of the pitch from the edge.
        let strip = (point[stagger.across] / self.cell_size / PITCH - 2.0 / 3.0).floor() as isize;
        let before = self.nearest_in_strip(point, stagger, strip);
        let after = self.nearest_in_strip(point, stagger, strip + 1);
        if before.outward <= after.outward { before } else { after }
    }

    fn nearest_in_strip(&self, point: Pixel, stagger: Stagger, strip: isize) -> NearbyCell {
        let Stagger { across, along, .. } = stagger;
        let mut cell = [0; 2];
        cell[across] = strip;
        cell[along] = (point[along] / self.cell_size - stagger.shift(strip)).floor() as isize;
        let gaps = self.gaps(point, cell);
        // Two sides face along the strip, and the other four face 60° away from it.
        let towards_slanted_side = gaps[along] / 2.0 + gaps[across] * PITCH;
        NearbyCell { cell, outward: gaps[along].max(towards_slanted_side) }
    }

    /// How far a point is from a cell's centre, on each axis.
    fn gaps(&self, point: Pixel, cell: SignedCell) -> [f64; 2] {
        let centre = self.centre_of(cell);
        [0, 1].map(|axis| (point[axis] - centre[axis]).abs())
    }
}

/// The row or column `to`, moved beyond the edge if the shorter way from `from` crosses the joined
/// edge.
fn unwrapped(from: usize, to: usize, size: usize, wraps: bool) -> isize {
    let crosses_edge = wraps && from.abs_diff(to) > size / 2;
    if !crosses_edge {
        to as isize
    } else if to < from {
        to as isize + size as isize
    } else {
        to as isize - size as isize
    }
}
