//! The routes behind a field with state. One may pass a cell twice, so a parent for each cell would
//! not describe them.

use super::QuickMap;

#[derive(Clone, Copy)]
pub(crate) struct Stop {
    pub cell: u32,
    /// The place of the stop before. A first stop has its own.
    pub before: u32,
    /// The cell of the route's first stop.
    pub source: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Routes {
    pub stops: Vec<Stop>,
    /// By cell, the place of the last stop on the best route to it.
    pub ends: QuickMap<u32, u32>,
}

impl Routes {
    /// Keeps the routes to some nodes of a search. Each node is walked once.
    pub fn new(
        ends: impl Iterator<Item = u32>,
        cell: impl Fn(u32) -> u32,
        parent: impl Fn(u32) -> Option<u32>,
    ) -> Self {
        let (mut routes, mut places, mut walked) =
            (Self::default(), QuickMap::default(), Vec::new());
        for end in ends {
            let mut next = Some(end);
            while let Some(node) = next.filter(|node| !places.contains_key(node)) {
                walked.push(node);
                next = parent(node);
            }
            let mut last: Option<u32> = next.map(|known| places[&known]);
            for node in walked.drain(..).rev() {
                let (cell, place) = (cell(node), routes.stops.len() as u32);
                let source = last.map_or(cell, |last| routes.stops[last as usize].source);
                routes.stops.push(Stop { cell, before: last.unwrap_or(place), source });
                places.insert(node, place);
                last = Some(place);
            }
            routes.ends.insert(cell(end), places[&end]);
        }
        routes
    }
}
