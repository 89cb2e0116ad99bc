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

pub(crate) struct NodeLabels<D: Length>(Vec<Entry<D>>);

impl<D: Length> Default for NodeLabels<D> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<D: Length> NodeLabels<D> {
    /// The nodes that have labels, with their distances.
    pub fn reached(&self) -> impl Iterator<Item = (u32, D)> {
        (0..).zip(&self.0).filter_map(|(node, entry)| Some((node, entry.label.reached()?)))
    }
}

impl<D: Length> Labels<D> for NodeLabels<D> {
    #[inline]
    fn get(&self, node: u32) -> Label<D> {
        self.0.get(node as usize).map_or_else(Label::default, |entry| entry.label)
    }

    #[inline]
    fn set(&mut self, node: u32, label: Label<D>, from: u32) {
        let blank = Entry { label: Label::default(), from: [0; 4] };
        *covering(&mut self.0, node, blank) = Entry { label, from: from.to_ne_bytes() };
    }

    #[inline]
    fn close(&mut self, node: u32) {
        self.0[node as usize].label.close();
    }
}

impl<D: Length> Parents for NodeLabels<D> {
    fn parent(&self, node: u32) -> Option<u32> {
        Some(u32::from_ne_bytes(self.0[node as usize].from)).filter(|&from| from != node)
    }

    fn cost(&self, node: u32) -> Option<f64> {
        self.get(node).reached().map(Into::into)
    }
}

/// Only each node's parent, which is all that the FIFO loop needs to find one path.
#[derive(Default)]
pub(crate) struct ParentLabels(Vec<u32>);

const NO_PARENT: u32 = u32::MAX;

impl Labels<u32> for ParentLabels {
    #[inline]
    fn get(&self, node: u32) -> Label<u32> {
        match self.0.get(node as usize) {
            None | Some(&NO_PARENT) => Label::default(),
            Some(_) => Label::new(0, Parent::ELSEWHERE),
        }
    }

    #[inline]
    fn set(&mut self, node: u32, _: Label<u32>, from: u32) {
        *covering(&mut self.0, node, NO_PARENT) = from;
    }

    fn close(&mut self, _: u32) {}
}

impl Parents for ParentLabels {
    fn parent(&self, node: u32) -> Option<u32> {
        Some(self.0[node as usize]).filter(|&from| from != node)
    }
}

/// A node's entry in a list that is lengthened with blanks if need be.
#[inline(always)]
fn covering<V: Copy>(entries: &mut Vec<V>, node: u32, blank: V) -> &mut V {
    #[cold]
    fn lengthen<V: Copy>(entries: &mut Vec<V>, node: usize, blank: V) {
        let len = (node + 1).next_multiple_of(256);
        if len > entries.capacity() {
            // By a quarter, since these labels are most of a search's memory.
            entries.reserve_exact(len + len / 4 - entries.len());
        }
        entries.resize(len, blank);
    }
    if node as usize >= entries.len() {
        lengthen(entries, node as usize, blank);
    }
    &mut entries[node as usize]
}
