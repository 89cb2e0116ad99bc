//! The routes behind a field with state. One may pass a cell twice, so a parent for each cell would
//! not describe them.

use crate::engines::Routes;
use crate::support::{QuickMap, trace, trace_into};

/// A tree of the nodes that lie on the best route to any cell. Their states are not kept.
#[derive(Clone, Default)]
pub(crate) struct RouteTree {
    stops: Vec<Stop>,
    /// By cell, the place among the stops where its best route ends.
    ends: QuickMap<u32, u32>,
}

#[derive(Clone, Copy)]
struct Stop {
    cell: u32,
    /// The place of the stop before. A route's first stop has its own.
    before: u32,
    /// The cell of the route's first stop.
    source: u32,
}

impl RouteTree {
    /// Keeps the routes to the `best_nodes` of a search, which are given by cell. Each node is walked once.
    pub fn new(
        best_nodes: QuickMap<u32, u32>,
        cell_of: &dyn Fn(u32) -> u32,
        parent: &dyn Fn(u32) -> Option<u32>,
    ) -> Self {
        let mut routes = Self::default();
        // By node, its place among the stops.
        let mut places = QuickMap::<u32, u32>::default();
        let mut walked = Vec::new();
        for (cell, end) in best_nodes {
            // Walk back to a root or to a node that has a stop, and then add stops from there forwards.
            trace_into(&mut walked, end, |node| {
                parent(node).filter(|_| !places.contains_key(&node))
            });
            let mut before = None;
            while let Some(node) = walked.pop() {
                let known = places.get(&node).copied();
                let place = known.unwrap_or_else(|| routes.add_stop(cell_of(node), before));
                places.insert(node, place);
                before = Some(place);
            }
            routes.ends.insert(cell, places[&end]);
        }
        routes
    }

    /// Adds a stop after the one at `before`, or else as the first of a route. Returns its place.
    fn add_stop(&mut self, cell: u32, before: Option<u32>) -> u32 {
        let place = self.stops.len() as u32;
        let source = before.map_or(cell, |before| self.stops[before as usize].source);
        self.stops.push(Stop { cell, before: before.unwrap_or(place), source });
        place
    }
}

impl Routes for RouteTree {
    fn cells_to(&self, end: u32) -> Option<Vec<u32>> {
        let before =
            |place: u32| Some(self.stops[place as usize].before).filter(|&before| before != place);
        let places = trace(*self.ends.get(&end)?, 0, before);
        Some(places.into_iter().map(|place| self.stops[place as usize].cell).collect())
    }

    fn cell_before(&self, end: u32) -> Option<u32> {
        let place = *self.ends.get(&end)?;
        let before = self.stops[place as usize].before;
        let cell = self.stops[before as usize].cell;
        (before != place && self.ends.get(&cell) == Some(&before)).then_some(cell)
    }

    fn source_of(&self, end: u32) -> Option<u32> {
        Some(self.stops[*self.ends.get(&end)? as usize].source)
    }
}
