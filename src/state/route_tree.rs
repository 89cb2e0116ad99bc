//! The routes of a field with state. A route may pass through a cell twice, so one parent for each
//! cell cannot describe the routes.

use crate::engines::Routes;
use crate::support::{QuickMap, trace, trace_into};

/// A tree of the nodes that lie on the best route to any cell. Each node is kept as a *stop*,
/// without its state.
#[derive(Clone, Default)]
pub(crate) struct RouteTree {
    stops: Vec<Stop>,
    /// For each cell, the index of the stop at which its best route ends.
    ends: QuickMap<u32, u32>,
}

#[derive(Clone, Copy)]
struct Stop {
    cell: u32,
    /// The index of the previous stop. A route's first stop holds its own index.
    before: u32,
    /// The cell of the route's first stop.
    source: u32,
}

impl RouteTree {
    /// Builds the routes to `best_nodes`, which maps each cell to its best node. Each node is
    /// walked once.
    pub fn new(
        best_nodes: QuickMap<u32, u32>,
        cell_of: &dyn Fn(u32) -> u32,
        parent: &dyn Fn(u32) -> Option<u32>,
    ) -> Self {
        let mut routes = Self::default();
        // The index of each node's stop.
        let mut indices = QuickMap::<u32, u32>::default();
        let mut walked = Vec::new();
        for (cell, end) in best_nodes {
            // Walk back to a root or to a node that has a stop, and then add stops from there
            // forwards.
            trace_into(&mut walked, end, |node| {
                parent(node).filter(|_| !indices.contains_key(&node))
            });
            let mut before = None;
            while let Some(node) = walked.pop() {
                let known = indices.get(&node).copied();
                let index = known.unwrap_or_else(|| routes.add_stop(cell_of(node), before));
                indices.insert(node, index);
                before = Some(index);
            }
            routes.ends.insert(cell, indices[&end]);
        }
        routes
    }

    /// Adds a stop after the one at index `before`, or as a route's first stop if that is `None`.
    /// Returns its index.
    fn add_stop(&mut self, cell: u32, before: Option<u32>) -> u32 {
        let index = self.stops.len() as u32;
        let source = before.map_or(cell, |before| self.stops[before as usize].source);
        self.stops.push(Stop { cell, before: before.unwrap_or(index), source });
        index
    }
}

impl Routes for RouteTree {
    fn cells_to(&self, end: u32) -> Option<Vec<u32>> {
        let before =
            |index: u32| Some(self.stops[index as usize].before).filter(|&before| before != index);
        let indices = trace(*self.ends.get(&end)?, 0, before);
        Some(indices.into_iter().map(|index| self.stops[index as usize].cell).collect())
    }

    fn cell_before(&self, end: u32) -> Option<u32> {
        let index = *self.ends.get(&end)?;
        let before = self.stops[index as usize].before;
        let cell = self.stops[before as usize].cell;
        (before != index && self.ends.get(&cell) == Some(&before)).then_some(cell)
    }

    fn source_of(&self, end: u32) -> Option<u32> {
        Some(self.stops[*self.ends.get(&end)? as usize].source)
    }
}
