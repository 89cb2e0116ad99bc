//! Labels for a space whose nodes are numbered as they are found, and whose parents may be any node.

use super::{Label, Labels, Parent};
use crate::values::Length;

/// Labels that name each node's parent.
pub(crate) trait Parents {
    /// `None` for a root.
    fn parent(&self, node: u32) -> Option<u32>;

    /// A node's distance, unless that is simply the number of its ancestors.
    fn cost(&self, _node: u32) -> Option<f64> {
        None
    }
}

#[derive(Clone, Copy)]
struct Entry<D: Length> {
    label: Label<D>,
    /// As bytes, so that an entry needs no padding.
    from: [u8; 4],
}

impl<D: Length> Default for Entry<D> {
    #[inline]
    fn default() -> Self {
        Self { label: Label::default(), from: [0; 4] }
    }
}

pub(crate) struct NodeLabels<D: Length>(ByNode<Entry<D>>);

impl<D: Length> Default for NodeLabels<D> {
    fn default() -> Self {
        Self(ByNode::default())
    }
}

impl<D: Length> NodeLabels<D> {
    /// The nodes that have labels, with their distances.
    pub fn reached(&self) -> impl Iterator<Item = (u32, D)> {
        let entries = self.0.0.iter().flat_map(|chunk| chunk.iter());
        (0..).zip(entries).filter_map(|(node, entry)| Some((node, entry.label.reached()?)))
    }
}

impl<D: Length> Labels<D> for NodeLabels<D> {
    #[inline(always)]
    fn get(&self, node: u32) -> Label<D> {
        self.0.get(node).label
    }

    #[inline(always)]
    fn set(&mut self, node: u32, label: Label<D>, from: u32) {
        *self.0.get_mut(node) = Entry { label, from: from.to_ne_bytes() };
    }

    #[inline]
    fn close(&mut self, node: u32) {
        self.0.get_mut(node).label.close();
    }
}

impl<D: Length> Parents for NodeLabels<D> {
    fn parent(&self, node: u32) -> Option<u32> {
        Some(u32::from_ne_bytes(self.0.get(node).from)).filter(|&from| from != node)
    }

    fn cost(&self, node: u32) -> Option<f64> {
        self.get(node).reached().map(Into::into)
    }
}

/// Only each node's parent, plus 1, which is all that the FIFO loop needs to find one path.
#[derive(Default)]
pub(crate) struct ParentLabels(ByNode<u32>);

impl Labels<u32> for ParentLabels {
    #[inline(always)]
    fn get(&self, node: u32) -> Label<u32> {
        if self.0.get(node) == 0 { Label::default() } else { Label::new(0, Parent::ELSEWHERE) }
    }

    #[inline(always)]
    fn set(&mut self, node: u32, _: Label<u32>, from: u32) {
        *self.0.get_mut(node) = from + 1;
    }

    fn close(&mut self, _: u32) {}
}

impl Parents for ParentLabels {
    fn parent(&self, node: u32) -> Option<u32> {
        self.0.get(node).checked_sub(1).filter(|&from| from != node)
    }
}

const CHUNK: usize = 1024;

/// A value for each node, blank until it is set. These are most of a search's memory, and in chunks
/// they grow without being copied.
#[derive(Default)]
struct ByNode<V>(Vec<Box<[V; CHUNK]>>);

impl<V: Copy + Default> ByNode<V> {
    #[inline(always)]
    fn get(&self, node: u32) -> V {
        let chunk = self.0.get(node as usize / CHUNK);
        chunk.map_or_else(V::default, |chunk| chunk[node as usize % CHUNK])
    }

    #[inline(always)]
    fn get_mut(&mut self, node: u32) -> &mut V {
        if node as usize / CHUNK >= self.0.len() {
            self.cover(node);
        }
        &mut self.0[node as usize / CHUNK][node as usize % CHUNK]
    }

    #[cold]
    fn cover(&mut self, node: u32) {
        self.0.resize_with(node as usize / CHUNK + 1, || Box::new([V::default(); CHUNK]));
    }
}
