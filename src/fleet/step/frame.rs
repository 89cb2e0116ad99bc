//! Where a [`Window`](super::Window) lies on the map.

use crate::fleet::Roadmap;
use crate::fleet::tuning::{ROOM_AROUND_GUIDE, ROOM_AROUND_START, WINDOW_SIDE as SIDE};
use crate::grid::Pos;

/// The length of a row of a window's costs. The square has a ring of infinite costs around it, so
/// that a cell's neighbours can be read with no test.
pub(super) const STRIDE: usize = SIDE + 2;

/// Where a window lies, and what it leads to.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::fleet) struct Frame {
    /// The top left cell.
    pub origin: Pos,
    /// The cell whose cost is 0. It is inside the square, or at the far end of a link from there.
    pub waypoint: u32,
}

impl Frame {
    /// The frame that covers as much of the start of a path as it can, with some room on all sides.
    /// Also returns how many of the path's cells come before the waypoint. The path is given in
    /// reverse, and must not be empty.
    pub fn along(roadmap: &Roadmap, reversed_path: &[u32]) -> (Self, usize) {
        let (rows, cols) = roadmap.layout().dim();
        let around = |cell, room| {
            let Pos { row, col } = roadmap.pos(cell);
            [(row, rows), (col, cols)]
                .map(|(at, end)| (at.saturating_sub(room), (at + room + 1).min(end)))
        };
        let mut path = reversed_path.iter().rev();
        let mut waypoint = *path.next().expect("the path is not empty");
        let mut spans = around(waypoint, ROOM_AROUND_START);
        let mut covered = 0;
        for &cell in path {
            let added = around(cell, ROOM_AROUND_GUIDE);
            let wider = [0, 1]
                .map(|axis| (spans[axis].0.min(added[axis].0), spans[axis].1.max(added[axis].1)));
            if wider.iter().all(|(start, end)| end - start <= SIDE) {
                (spans, waypoint, covered) = (wider, cell, covered + 1);
                continue;
            } else if roadmap.links_from(waypoint).contains(&[waypoint, cell]) {
                (waypoint, covered) = (cell, covered + 1);
            }
            break;
        }
        let [(top, bottom), (left, right)] = spans;
        let middle = Pos::new((top + bottom) / 2, (left + right) / 2);
        (Self::around(roadmap, middle, waypoint), covered)
    }

    /// The frame whose middle is as near to `middle` as the map's edges allow.
    pub fn around(roadmap: &Roadmap, middle: Pos, waypoint: u32) -> Self {
        let (rows, cols) = roadmap.layout().dim();
        let start =
            |at: usize, end: usize| at.saturating_sub(SIDE / 2).min(end.saturating_sub(SIDE));
        let origin = Pos::new(start(middle.row, rows), start(middle.col, cols));
        Self { origin, waypoint }
    }

    /// A position's row and column in the square, if it is inside.
    #[inline(always)]
    pub fn place_of(&self, pos: Pos) -> Option<(usize, usize)> {
        let row = pos.row.wrapping_sub(self.origin.row);
        let col = pos.col.wrapping_sub(self.origin.col);
        (row < SIDE && col < SIDE).then_some((row, col))
    }

    /// A position's index in a window's costs, if it is inside the square.
    #[inline(always)]
    pub fn index(&self, pos: Pos) -> Option<usize> {
        self.place_of(pos).map(|(row, col)| (row + 1) * STRIDE + col + 1)
    }

    /// Whether a position is inside the square, and so are all the cells of the map around it.
    #[inline]
    pub fn surrounds(&self, roadmap: &Roadmap, pos: Pos) -> bool {
        let (rows, cols) = roadmap.layout().dim();
        let first = Pos::new(pos.row.saturating_sub(1), pos.col.saturating_sub(1));
        let last = Pos::new((pos.row + 1).min(rows - 1), (pos.col + 1).min(cols - 1));
        self.index(first).is_some() && self.index(last).is_some()
    }
}
