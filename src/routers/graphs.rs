//! Methods of the core's [`Graph`] and [`Found`] that only the routers need.

use crate::grid::Pos;
use crate::kernels::Found;
use crate::search::Graph;

impl Graph<'_> {
    /// Whether `cells` are all open, and one legal step leads from each to the next.
    pub fn can_walk(&self, cells: &[Pos]) -> bool {
        let layout = self.board.layout;
        cells.iter().all(|&pos| layout.contains(pos) && self.is_open(layout.index(pos) as u32))
            && cells.windows(2).all(|step| self.step_cost(step[0], step[1]).is_some())
    }
}

impl Found {
    /// The number of cells whose distances the search stores. It serves as a measure of the
    /// search's work.
    pub fn cells_held(&self) -> usize {
        self.tree.as_ref().map_or(0, |tree| tree.store.cells_held())
    }
}
