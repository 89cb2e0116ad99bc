//! The legal moves of every block, kept for the four-way sweep.

use crate::geometry::KING;
use crate::storage::{BLOCK, Exits, Tiling};
use crate::values::{Layout, Pos};

#[derive(Clone)]
pub(super) struct KeptExits(Vec<Exits>);

impl KeptExits {
    /// `open` is laid out with a closed fringe.
    pub fn new(layout: Layout, open: &[bool]) -> Self {
        let mut blocks = vec![Exits::default(); Tiling::of(layout).len()];
        let mut line = vec![0; layout.cols.next_multiple_of(BLOCK)];
        for row in 0..layout.rows {
            read(layout, open, layout.row(row).start, &mut line[..layout.cols]);
            let band = &mut blocks[Tiling::of(layout).index(Pos::new(row, 0))..];
            for (block, part) in band.iter_mut().zip(line.as_chunks().0) {
                block[row % BLOCK] = *part;
            }
        }
        Self(blocks)
    }

    /// Brings the exits up to date after the cell at `pos` has opened or closed.
    pub fn repair(&mut self, layout: Layout, open: &[bool], pos: Pos) {
        let around =
            KING[..4].iter().map(|&by| pos.shifted(by)).filter(|&near| layout.contains(near));
        for near in around.chain([pos]) {
            let line = &mut self.0[Tiling::of(layout).index(near)][near.row % BLOCK];
            read(layout, open, layout.index(near), &mut line[near.col % BLOCK..][..1]);
        }
    }

    #[inline]
    pub fn of(&self, layout: Layout, corner: Pos) -> Exits {
        self.0[Tiling::of(layout).index(corner)]
    }
}

/// Fills `exits` for the cells from index `first` on.
fn read(layout: Layout, open: &[bool], first: usize, exits: &mut [u8]) {
    let count = exits.len();
    let cells = |by| &open[first.wrapping_add_signed(layout.delta(by))..][..count];
    let (here, north, south) = (cells((0, 0)), cells(KING[0]), cells(KING[1]));
    let (west, east) = (cells(KING[2]), cells(KING[3]));
    for at in 0..count {
        let bit = |side: &[bool], direction: u8| u8::from(here[at] & side[at]) << direction;
        exits[at] = bit(north, 0) | bit(south, 1) | bit(west, 2) | bit(east, 3);
    }
}
