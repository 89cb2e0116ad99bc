//! Labels for the cells of a grid, where a direction is enough to name most parents.

use super::{Label, Labels, Length, Parent};
use crate::grid::Layout;
use crate::support::{PAGE, Paged, Pooled, QuickMap, Sparse};

pub(crate) struct CellLabels<D: Length> {
    labels: Pooled<Paged<Label<D>>>,
    /// Maps each cell whose parent is [`Parent::ELSEWHERE`] to the index of that parent.
    pub nonlocal_parents: QuickMap<u32, u32>,
}

impl<D: Length> CellLabels<D> {
    pub fn new(layout: Layout) -> Self {
        let mut labels = Pooled::<Paged<Label<D>>>::take();
        labels.cover(layout.len());
        Self { labels, nonlocal_parents: QuickMap::default() }
    }

    /// Makes room for the labels that the next
    /// [`EXPANSIONS_PER_GROWTH`](crate::tuning::EXPANSIONS_PER_GROWTH) expansions will write.
    /// Returns `None` if there is no memory for them.
    #[inline]
    pub fn grow_early(&mut self) -> Option<()> {
        self.labels.grow_early()
    }

    /// The labels in a form that a result can own.
    pub fn detach(&mut self) -> Sparse<[Label<D>; PAGE]> {
        self.labels.detach()
    }
}

impl<D: Length> Labels<D> for CellLabels<D> {
    #[inline]
    fn get(&self, node: u32) -> Label<D> {
        self.labels.get(node as usize)
    }

    #[inline]
    fn set(&mut self, node: u32, label: Label<D>, from: u32) {
        *self.labels.get_mut(node as usize) = label;
        if label.parent() == Parent::ELSEWHERE {
            self.nonlocal_parents.insert(node, from);
        }
    }

    #[inline]
    fn close(&mut self, node: u32) {
        self.labels.get_mut(node as usize).close();
    }
}
