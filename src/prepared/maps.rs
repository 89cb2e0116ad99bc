//! How a router reads a grid.

use crate::grid::{Grid, Layout, Pos};

impl<T> Grid<T> {
    /// Each cell converted, as the layout indexes them, with defaults in the fringe.
    pub(crate) fn fringed<U: Clone + Default>(&self, mut convert: impl FnMut(&T) -> U) -> Vec<U> {
        let mut all = vec![U::default(); self.layout().len()];
        for row in (0..self.nrows()).map(|row| self.layout().row(row)) {
            let cells = &self.padded()[row.clone()];
            all[row].iter_mut().zip(cells).for_each(|(value, cell)| *value = convert(cell));
        }
        all
    }
}

impl Layout {
    /// About `count` positions that are spread evenly, or all of a small grid, in reading order.
    pub fn sample(self, count: usize) -> impl Iterator<Item = Pos> {
        let cells = self.rows * self.cols;
        let stretch = cells.div_ceil(count);
        (0..cells / stretch).map(move |nth| {
            // One cell of each stretch, by Fibonacci hashing. A fixed step could keep to one column.
            let jitter = (nth as u32).wrapping_mul(0x9e37_79b9) >> 8;
            let cell = nth * stretch + jitter as usize % stretch;
            Pos::new(cell / self.cols, cell % self.cols)
        })
    }
}
