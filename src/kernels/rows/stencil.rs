//! The shape of a block, and a search's moves as offsets in a patch.

use std::ops::Range;

use super::{MAX_MOVES, STRIDE};
use crate::grid::BLOCK;

/// An offset in planes, rows and lanes.
pub(crate) type PatchOffset = [isize; 3];

/// A block is `planes` × `rows` rows of 16 cells. A patch numbers its rows plane by plane, the ring's included.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub planes: usize,
    pub rows: usize,
    /// How many planes the ring has on each side.
    pub ring_planes: usize,
    /// How many rows the ring has on each side.
    pub ring_rows: usize,
}

impl Shape {
    #[inline(always)]
    pub const fn rows_per_plane(self) -> usize {
        self.rows + 2 * self.ring_rows
    }

    /// The number of rows in a patch.
    #[inline(always)]
    pub const fn patch_rows(self) -> usize {
        (self.planes + 2 * self.ring_planes) * self.rows_per_plane()
    }

    /// The patch's number for one of the block's rows.
    #[inline(always)]
    pub const fn row_number(self, plane: usize, row: usize) -> usize {
        (plane + self.ring_planes) * self.rows_per_plane() + row + self.ring_rows
    }

    /// The plane and the row where a search enters the block at `offset`, if it comes from this plane and row of the
    /// block at zero.
    #[inline]
    pub fn entrance_from(self, giver: [u8; 2], offset: PatchOffset) -> [u8; 2] {
        let along = |axis: usize, count: usize| match offset[axis] {
            0 => giver[axis],
            1 => 0,
            _ => count as u8 - 1,
        };
        [along(0, self.planes), along(1, self.rows)]
    }
}

/// One move, as the cell that it enters sees it.
#[derive(Clone, Copy)]
pub(crate) struct Pull {
    /// The caller's number for the move, which a cell records as its parent.
    pub direction: u8,
    /// From the step's tail to its head.
    pub offset: PatchOffset,
    /// The same as a difference of patch rows.
    pub row_step: isize,
    /// The same as a difference of indices in a patch.
    pub step: isize,
    pub length: f64,
}

pub(crate) struct Stencil {
    pub shape: Shape,
    /// In the caller's order of preference among tied parents.
    pub pulls: Vec<Pull>,
    /// Runs of pulls that have the same length and the same number of axes.
    pub(super) groups: Vec<Range<usize>>,
    /// The moves by one lane, to the higher lanes and to the lower.
    pub(super) along_row: [Option<Pull>; 2],
    /// The moves that change the lane, to the higher lanes and to the lower.
    pub(super) across_lanes: [Vec<Pull>; 2],
    /// For the plane before a row's, its own and the next, the rows that pull from it. The row itself is bit 2.
    pub(super) pulling_rows: [u32; 3],
    /// The most rows that a move crosses.
    pub(super) reach: usize,
}

impl Stencil {
    /// `moves` has each move's offset and length, by direction. No offset may reach past the ring.
    pub fn new(shape: Shape, moves: impl Iterator<Item = (PatchOffset, f64)>) -> Self {
        let mut stencil = Self {
            shape,
            pulls: Vec::with_capacity(MAX_MOVES),
            groups: Vec::new(),
            along_row: [None; 2],
            across_lanes: [Vec::new(), Vec::new()],
            pulling_rows: [0; 3],
            reach: 0,
        };
        for (direction, (offset, length)) in (0..).zip(moves) {
            let row_step = offset[0] * shape.rows_per_plane() as isize + offset[1];
            stencil.add(Pull {
                direction,
                offset,
                row_step,
                step: row_step * STRIDE as isize + offset[2],
                length,
            });
        }
        stencil
    }

    fn add(&mut self, pull: Pull) {
        let [planes, rows, lanes] = pull.offset;
        let axes = |pull: &Pull| pull.offset.iter().filter(|&&part| part != 0).count();
        match self.groups.last_mut().zip(self.pulls.last()) {
            Some((group, last)) if last.length == pull.length && axes(last) == axes(&pull) => {
                group.end += 1
            }
            _ => self.groups.push(self.pulls.len()..self.pulls.len() + 1),
        }
        self.pulls.push(pull);
        self.reach = self.reach.max(rows.unsigned_abs());
        if lanes != 0 {
            self.across_lanes[usize::from(lanes < 0)].push(pull);
        }
        if matches!(pull.offset, [0, 0, 1 | -1]) {
            self.along_row[usize::from(lanes < 0)] = Some(pull);
        } else {
            // A gain from a longer move along the row is not carried, so such a row pulls from itself.
            self.pulling_rows[(1 + planes) as usize] |= 1 << (2 + rows);
        }
        debug_assert!(lanes.unsigned_abs() <= (STRIDE - BLOCK) / 2);
    }
}
