//! Reads a user's sources or goals.

use fearless_simd::{prelude::*, u8x16};

use crate::Error;
use crate::grid::{BLOCK, Grid, Layout};
use crate::rules::Cells;
use crate::support::{Private, with_baseline};

/// Any [`Cells`] on one grid: either a list of positions, or a closure that picks cells.
pub(crate) trait CellSet {
    /// The indices of the listed positions, in the order given and including walls and duplicates.
    /// `None` for a closure.
    fn listed(&self) -> Result<Option<Vec<u32>>, Error>;

    /// Whether the closure picks the cell at this index.
    fn picks(&self, cell: usize) -> bool;

    /// `flags` has an entry for each cell along a row, starting at index `first`. Clears each flag
    /// whose cell the closure does not pick. The closure is called only for the cells whose flags
    /// are set.
    fn keep_picked(&self, first: usize, flags: &mut [u8]);

    /// A bit for each cell that the closure picks, among the `count` cells along a row from the
    /// index `first`. `count` must be at most 16.
    fn picked_in_run(&self, first: usize, count: usize) -> u16;
}

/// The `CellSet` for a user's `Cells`. `cells` includes the grid's fringe, so the layout's indices
/// apply to it.
pub(crate) struct CellReader<'a, T, C> {
    cells: &'a [T],
    layout: Layout,
    set: C,
}

impl<'a, T, C: Cells<T>> CellReader<'a, T, C> {
    pub fn new(grid: &'a Grid<T>, set: C) -> Self {
        Self { cells: grid.padded(), layout: grid.layout(), set }
    }
}

impl<T, C: Cells<T>> CellSet for CellReader<'_, T, C> {
    fn listed(&self) -> Result<Option<Vec<u32>>, Error> {
        let Some(positions) = self.set.listed(Private) else { return Ok(None) };
        let mut indices = Vec::with_capacity(positions.size_hint().0);
        for pos in positions {
            indices.push(self.layout.checked_index(pos)? as u32);
        }
        Ok(Some(indices))
    }

    fn picks(&self, cell: usize) -> bool {
        self.set.matches(&self.cells[cell], Private)
    }

    fn picked_in_run(&self, first: usize, count: usize) -> u16 {
        let cells = &self.cells[first..][..count];
        let with_next =
            |picked: u16, cell| picked << 1 | u16::from(self.set.matches(cell, Private));
        let Some(run) = cells.first_chunk::<BLOCK>() else {
            return cells.iter().rev().fold(0, with_next);
        };
        // A loop of a fixed length can be vectorised.
        let mut flags = [0; BLOCK];
        for col in 0..BLOCK {
            flags[col] = u8::from(self.set.matches(&run[col], Private));
        }
        with_baseline!(simd => !u8x16::load_array_ref(simd, &flags).simd_eq(0).to_bitmask() as u16)
    }

    fn keep_picked(&self, first: usize, flags: &mut [u8]) {
        for (flag, cell) in flags.iter_mut().zip(&self.cells[first..]) {
            *flag = u8::from(*flag != 0 && self.set.matches(cell, Private));
        }
    }
}
