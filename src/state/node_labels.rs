//! Labels for a space whose nodes are numbered as they are found, and whose parents may be any
//! node.

use super::RouteLabels;
use crate::search::{Label, Labels, Length};

/// The number of nodes in a page. A page fills a few cache lines.
const PAGE_NODES: usize = 16;

/// Memory grows by chunks of this many nodes, so that it is never copied.
const CHUNK: usize = 1024;

#[derive(Clone, Copy)]
struct NodeEntry<D: Length> {
    label: Label<D>,
    /// The parent's number, or the node's own for a root. It is stored as bytes so that an entry
    /// needs no padding.
    from: [u8; 4],
}

/// A distance and a parent for each node. Only the pages that are written take memory.
pub(crate) struct NodeLabels<D: Length> {
    /// For each page, the index of its first entry in the chunks. Unwritten pages all point to the
    /// blank page at index 0, so that a read needs no branch.
    directory: Vec<u32>,
    chunks: Vec<Box<[NodeEntry<D>; CHUNK]>>,
    /// The number of entries in use, including the blank page's.
    used: usize,
}

impl<D: Length> Default for NodeLabels<D> {
    fn default() -> Self {
        Self { directory: Vec::new(), chunks: vec![blank_chunk()], used: PAGE_NODES }
    }
}

fn blank_chunk<D: Length>() -> Box<[NodeEntry<D>; CHUNK]> {
    Box::new([NodeEntry { label: Label::default(), from: [0; 4] }; CHUNK])
}

impl<D: Length> NodeLabels<D> {
    /// Calls `visit` with each node that has a label and its distance, in ascending order.
    pub fn for_each_reached(&self, mut visit: impl FnMut(u32, D)) {
        for page in 0..self.directory.len() {
            if self.directory[page] == 0 {
                continue;
            }
            for nth in 0..PAGE_NODES {
                let node = (page * PAGE_NODES + nth) as u32;
                if let Some(distance) = self.get(node).reached() {
                    visit(node, distance);
                }
            }
        }
    }

    /// A node's parent, or `None` for a root.
    pub fn parent(&self, node: u32) -> Option<u32> {
        Some(u32::from_ne_bytes(self.entry(node).from)).filter(|&from| from != node)
    }

    #[inline(always)]
    fn start_of_page(&self, node: u32) -> usize {
        self.directory.get(node as usize / PAGE_NODES).map_or(0, |&index| index as usize)
    }

    #[inline(always)]
    fn entry(&self, node: u32) -> &NodeEntry<D> {
        let index = self.start_of_page(node) + node as usize % PAGE_NODES;
        &self.chunks[index / CHUNK][index % CHUNK]
    }

    #[inline(always)]
    fn entry_mut(&mut self, node: u32) -> &mut NodeEntry<D> {
        let start = match self.start_of_page(node) {
            0 => self.add_page(node as usize / PAGE_NODES),
            start => start,
        };
        let index = start + node as usize % PAGE_NODES;
        &mut self.chunks[index / CHUNK][index % CHUNK]
    }

    /// Allocates a page, and returns the index of its first entry.
    #[inline(never)]
    fn add_page(&mut self, page: usize) -> usize {
        if page >= self.directory.len() {
            self.directory.resize((page + 1).next_multiple_of(CHUNK / PAGE_NODES), 0);
        }
        if self.used.is_multiple_of(CHUNK) {
            self.chunks.push(blank_chunk());
        }
        self.directory[page] = self.used as u32;
        self.used += PAGE_NODES;
        self.used - PAGE_NODES
    }
}

impl<D: Length> Labels<D> for NodeLabels<D> {
    #[inline(always)]
    fn get(&self, node: u32) -> Label<D> {
        self.entry(node).label
    }

    #[inline(always)]
    fn set(&mut self, node: u32, label: Label<D>, from: u32) {
        *self.entry_mut(node) = NodeEntry { label, from: from.to_ne_bytes() };
    }

    #[inline(always)]
    fn close(&mut self, node: u32) {
        self.entry_mut(node).label.close();
    }
}

impl<D: Length> RouteLabels for NodeLabels<D> {
    fn parents(&self) -> impl FnMut(u32) -> Option<u32> {
        |node| self.parent(node)
    }

    fn cost(&self, node: u32) -> Option<f64> {
        self.get(node).reached().map(Into::into)
    }

    fn bytes(&self) -> usize {
        size_of::<u32>() * self.directory.capacity() + size_of::<NodeEntry<D>>() * self.used
    }
}
