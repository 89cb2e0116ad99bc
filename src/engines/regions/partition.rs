//! Divides the nodes of a directed graph into strongly connected components.
//!
//! The ends of an edge that goes both ways are united at once. One-way edges are kept until the
//! end, when the cycles that they form are united too.

use super::strong_components::{OneWayEdge, unite_cycles};
use crate::Error;
use crate::grid::Layout;
use crate::support::{SetLabels, UnionFind};

/// The most memory that the search for cycles takes, for each node and for each edge.
const CYCLE_BYTES_PER_NODE: usize = 29;
const CYCLE_BYTES_PER_EDGE: usize = 8;

pub(super) struct Partition {
    layout: Layout,
    sets: UnionFind<Vec<u32>>,
    /// `None` once an edge could not be stored for lack of memory.
    one_way: Option<Vec<OneWayEdge>>,
}

impl Partition {
    pub fn new(layout: Layout, nodes: u32) -> Result<Self, Error> {
        layout.check_memory(size_of::<u32>().saturating_mul(nodes as usize))?;
        Ok(Self { layout, sets: UnionFind::singletons(nodes), one_way: Some(Vec::new()) })
    }

    #[inline]
    pub fn add_two_way(&mut self, a: u32, b: u32) {
        self.sets.unite(a, b);
    }

    #[inline]
    pub fn add_one_way(&mut self, from: u32, to: u32) {
        self.one_way.take_if(|edges| edges.try_reserve(1).is_err());
        if let Some(edges) = &mut self.one_way {
            edges.push(OneWayEdge { from, to });
        }
    }

    pub fn into_labels(mut self) -> Result<SetLabels, Error> {
        let one_way = self.one_way.ok_or(self.layout.too_large())?;
        if !one_way.is_empty() {
            let for_nodes = CYCLE_BYTES_PER_NODE.saturating_mul(self.sets.node_count());
            self.layout
                .check_memory(for_nodes.saturating_add(CYCLE_BYTES_PER_EDGE * one_way.len()))?;
            unite_cycles(&mut self.sets, one_way);
        }
        Ok(self.sets.into_labels())
    }
}
