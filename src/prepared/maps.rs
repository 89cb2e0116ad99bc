//! Methods with which a router copies and samples a grid.

use crate::grid::{Grid, Layout, Pos};

impl<T> Grid<T> {
    /// Converts each cell, and returns the results indexed by the grid's layout. The fringe holds
    /// default values.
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
    /// Returns about `count` evenly spread positions, in reading order. A small grid gives all its
    /// positions.
    pub fn sample(self, count: usize) -> impl Iterator<Item = Pos> {
        let cells = self.rows * self.cols;
        let stretch = cells.div_ceil(count);
        (0..cells / stretch).map(move |nth| {
            // Fibonacci hashing picks one cell from each stretch. A fixed stride might sample only
            // one column.
            let jitter = (nth as u32).wrapping_mul(0x9e37_79b9) >> 8;
            let cell = nth * stretch + jitter as usize % stretch;
            Pos::new(cell / self.cols, cell % self.cols)
        })
    }
}
