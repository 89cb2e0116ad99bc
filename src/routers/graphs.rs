//! What the routers need of a graph and of a finished search, beyond what the engines do.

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
    /// How many cells the search holds distances for, as a measure of its work.
    pub fn cells_held(&self) -> usize {
        self.tree.as_ref().map_or(0, |tree| tree.store.cells_held())
    }
}
