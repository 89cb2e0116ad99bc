//! The visibility graph of a map of open cells and walls.
//!
//! A shortest line bends only at *corners*: the vertices of the grid that have exactly one wall
//! among their four cells. An edge joins two corners that see each other, if it is *tangent* at
//! both. That means that the edge, if it were extended, would not enter either corner's wall (Oh
//! and Leong, *Edge N-level sparse visibility graphs*, SoCS 2017). An edge stops at the first
//! corner in its way, so corners that lie in a straight line have few edges.
//!
//! A vertex is named by the position of the cell that has the vertex at its top left.
//!
//! | Module | Job |
//! |---|---|
//! | [`runs`] | The map, as runs of open cells along its rows |
//! | [`scan`] | Finds the corners that a point or a cell sees |
//! | [`legs`] | Tests whether a straight leg can be walked |
//! | [`nearest`] | Finds a region's nearest points to a target |
//! | [`corner`] | One corner, and the order of its edges |
//! | [`edges`] | Finds a corner's edges, and caches as many as there is room for |
//! | [`taut`] | The graph as a space to search |
//!
//! This folder imports only the core and [`tuning`](super::tuning).

mod corner;
mod edges;
mod legs;
mod nearest;
mod runs;
mod scan;
mod taut;

use corner::Corner;
use edges::EdgeCache;
pub(crate) use runs::Endpoint;
use runs::RunMap;
pub(crate) use scan::Scanner;
pub(crate) use taut::{CornerLabels, Pass, RoughLengths, TautSpace};

use crate::Error;
use crate::any_angle::tuning::LIST_GROWTH_DIVISOR;
use crate::grid::{Layout, Point, Pos};

/// The entry in [`VisibilityGraph::numbers`] for a vertex that is not a corner.
const NO_CORNER: u32 = u32::MAX;

#[derive(Clone)]
pub(crate) struct VisibilityGraph {
    pub map: RunMap,
    /// The number of the corner at each vertex, indexed by the layout.
    numbers: Vec<u32>,
    /// The corners, indexed by number. The entries whose numbers are in `unused` are stale.
    corners: Vec<Corner>,
    unused: Vec<u32>,
    cache: EdgeCache,
}

impl VisibilityGraph {
    /// `open` is 1 at each open cell's index, and 0 elsewhere.
    pub fn new(layout: Layout, open: Vec<u8>) -> Result<Self, Error> {
        // Each cell takes 4 bytes for a corner's number. On a chequerboard it also takes half of an
        // 8-byte run.
        layout.check_memory_per_cell(8)?;
        let map = RunMap::new(layout, open);
        let mut numbers = vec![NO_CORNER; layout.len()];
        let mut corners = Vec::new();
        // A vertex on the grid's border has at least two cells outside the map, so it is never a
        // corner.
        for row in 1..layout.rows {
            for col in 1..layout.cols {
                let vertex = Pos::new(row, col);
                if let Some(corner) = Corner::at(&map, vertex) {
                    numbers[layout.index(vertex)] = corners.len() as u32;
                    corners.try_reserve(1).map_err(|_| layout.too_large())?;
                    corners.push(corner);
                }
            }
        }
        corners.shrink_to_fit();
        let cache = EdgeCache::new(layout, corners.len())?;
        let graph = Self { map, numbers, corners, unused: Vec::new(), cache };
        graph.find_edges_if_few()?;
        Ok(graph)
    }

    /// One more than the highest number that a corner has.
    pub fn corner_count(&self) -> usize {
        self.corners.len()
    }

    /// Where a node is, or `None` for the goal.
    #[inline(always)]
    pub fn point_of(&self, node: u32) -> Option<Point> {
        self.corners.get(node as usize).map(|corner| corner.point())
    }

    /// A node's place in reading order, which unlike its number does not depend on earlier edits.
    /// The goal comes first.
    #[inline]
    pub fn rank_of(&self, node: u32) -> u32 {
        self.corners
            .get(node as usize)
            .map_or(0, |corner| self.map.layout.index(corner.vertex()) as u32)
    }

    /// Turns an open cell into a wall, or a wall into an open cell.
    pub fn flip(&mut self, pos: Pos) {
        // An edge changes only if it touches the cell. Both ends of such an edge see the cell while
        // the cell is open.
        if self.map.is_open(pos) {
            self.forget_edges_in_sight(pos);
            self.map.flip(pos);
        } else {
            self.map.flip(pos);
            self.forget_edges_in_sight(pos);
        }
        for offset in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            self.update_vertex(pos.shifted(offset));
        }
    }

    fn forget_edges_in_sight(&mut self, cell: Pos) {
        let layout = self.map.layout;
        Scanner::default().corners_that_may_see(&self.map, cell, &mut |vertex| {
            // The cell's own vertices have not been updated yet, so a new corner among them has no
            // number.
            let number = self.numbers[layout.index(vertex)];
            if number != NO_CORNER {
                self.cache.forget(number);
            }
        });
    }

    /// Removes the old corner at a vertex, if any, and adds a corner if the vertex now is one.
    fn update_vertex(&mut self, vertex: Pos) {
        let number = &mut self.numbers[self.map.layout.index(vertex)];
        if *number != NO_CORNER {
            self.cache.forget(*number);
            self.unused.push(std::mem::replace(number, NO_CORNER));
        }
        let Some(corner) = Corner::at(&self.map, vertex) else { return };
        *number = self.unused.pop().unwrap_or(self.corners.len() as u32);
        if *number as usize == self.corners.len() {
            push_sparingly(&mut self.corners, corner);
            self.cache.add_corner(self.map.layout);
        }
        self.corners[*number as usize] = corner;
    }

    /// The number of the corner at a vertex that a scan has reported.
    #[inline]
    fn number_at(&self, vertex: Pos) -> u32 {
        self.numbers[self.map.layout.index(vertex)]
    }
}

/// Pushes an item, and grows a full list by only an eighth. Doubling would break the router's bound
/// on memory.
fn push_sparingly<T>(list: &mut Vec<T>, item: T) {
    if list.len() == list.capacity() {
        list.reserve_exact(list.len() / LIST_GROWTH_DIVISOR + 1);
    }
    list.push(item);
}
