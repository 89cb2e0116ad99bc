//! The visibility graph of a map of floors and walls.
//!
//! A shortest line bends only at *corners*: the vertices of the grid that have one wall among their four
//! cells. An edge joins two corners that see each other, if it is *tangent* at both: its line does not run on
//! into either wall (Oh and Leong, *Edge N-level sparse visibility graphs*, SoCS 2017). It stops at the first
//! corner in its way, so a row of corners has few edges.
//!
//! A vertex is given as the position of the cell whose top left it is.
//!
//! | Module | Job |
//! |---|---|
//! | [`floors`] | The map, as runs of open cells along its rows |
//! | [`scan`] | What a point or a cell sees |
//! | [`corner`] | One corner, and the order of its edges |
//! | [`edges`] | Finds a corner's edges, and keeps as many as there is room for |
//! | [`taut`] | The graph as a space to search |

mod corner;
mod edges;
mod floors;
mod scan;
mod taut;

use corner::Corner;
use edges::EdgeCache;
use floors::Floors;
pub(crate) use floors::Footing;
pub(crate) use scan::Scanner;
pub(crate) use taut::{CornerLabels, TautSpace};

use crate::Error;
use crate::any_angle::tuning::LIST_GROWTH_DIVISOR;
use crate::grid::{Layout, Pos};

/// The number of a vertex that is no corner.
const NO_CORNER: u32 = u32::MAX;

#[derive(Clone)]
pub(crate) struct VisibilityGraph {
    pub floors: Floors,
    /// By a vertex's index in the layout, its corner's number.
    numbers: Vec<u32>,
    /// By number. Those that are `unused` are stale.
    corners: Vec<Corner>,
    unused: Vec<u32>,
    cache: EdgeCache,
}

impl VisibilityGraph {
    /// `open` is 1 at each floor's index, and otherwise 0.
    pub fn new(layout: Layout, open: Vec<u8>) -> Result<Self, Error> {
        // Each cell has a corner's number, and on a chequerboard half a run.
        layout.check_memory_per_cell(8)?;
        let floors = Floors::new(layout, open);
        let mut numbers = vec![NO_CORNER; layout.len()];
        let mut corners = Vec::new();
        // The grid's border has wall on one side, and so no corners.
        for row in 1..layout.rows {
            for col in 1..layout.cols {
                let vertex = Pos::new(row, col);
                if let Some(corner) = Corner::at(&floors, vertex) {
                    numbers[layout.index(vertex)] = corners.len() as u32;
                    corners.try_reserve(1).map_err(|_| layout.too_large())?;
                    corners.push(corner);
                }
            }
        }
        corners.shrink_to_fit();
        let cache = EdgeCache::new(layout, corners.len())?;
        let graph = Self { floors, numbers, corners, unused: Vec::new(), cache };
        graph.find_edges_if_they_fit()?;
        Ok(graph)
    }

    /// One more than the highest number that a corner has.
    pub fn corner_count(&self) -> usize {
        self.corners.len()
    }

    /// Makes a floor a wall, or a wall a floor.
    pub fn flip(&mut self, pos: Pos) {
        // An edge changes only if it touches the cell. Both its ends then see the cell while that is open.
        if self.floors.is_open(pos) {
            self.forget_edges_in_sight(pos);
            self.floors.flip(pos);
        } else {
            self.floors.flip(pos);
            self.forget_edges_in_sight(pos);
        }
        for offset in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            self.review_vertex(pos.shifted(offset));
        }
    }

    fn forget_edges_in_sight(&mut self, cell: Pos) {
        let layout = self.floors.layout;
        Scanner::default().corners_that_may_see(&self.floors, cell, &mut |vertex| {
            // The cell's own vertices have yet to be reviewed.
            let number = self.numbers[layout.index(vertex)];
            if number != NO_CORNER {
                self.cache.forget(number);
            }
        });
    }

    /// Makes a vertex the corner that it now is, if any.
    fn review_vertex(&mut self, vertex: Pos) {
        let number = &mut self.numbers[self.floors.layout.index(vertex)];
        if *number != NO_CORNER {
            self.cache.forget(*number);
            self.unused.push(std::mem::replace(number, NO_CORNER));
        }
        let Some(corner) = Corner::at(&self.floors, vertex) else { return };
        *number = self.unused.pop().unwrap_or(self.corners.len() as u32);
        if *number as usize == self.corners.len() {
            push_sparingly(&mut self.corners, corner);
            self.cache.add_corner();
        }
        self.corners[*number as usize] = corner;
    }

    /// For a vertex that a scan has given.
    #[inline]
    fn number_at(&self, vertex: Pos) -> u32 {
        self.numbers[self.floors.layout.index(vertex)]
    }
}

/// Grows a list by an eighth. Doubling would break the router's bound on memory.
fn push_sparingly<T>(list: &mut Vec<T>, item: T) {
    if list.len() == list.capacity() {
        list.reserve_exact(list.len() / LIST_GROWTH_DIVISOR + 1);
    }
    list.push(item);
}
