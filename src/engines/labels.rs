//! Where a cell-by-cell search keeps its labels: in pages while it may stay small, or in one array
//! when it is known to cover the grid.

use super::huge;
use super::scratch::Pooled;
use crate::results::{Label, Length, Paged, Store};
use crate::values::Layout;

pub(super) trait Labels<D: Length> {
    fn blank(layout: Layout) -> Self;

    fn get(&self, index: u32) -> Label<D>;

    fn set(&mut self, index: u32, label: Label<D>);

    fn into_store(self) -> Store<D>;
}

pub(super) type Dense<D> = Vec<Label<D>>;

impl<D: Length> Labels<D> for Dense<D> {
    fn blank(layout: Layout) -> Self {
        let mut labels = huge::with_capacity(layout.len());
        labels.resize(layout.len(), Label::default());
        labels
    }

    #[inline]
    fn get(&self, index: u32) -> Label<D> {
        self[index as usize]
    }

    #[inline]
    fn set(&mut self, index: u32, label: Label<D>) {
        self[index as usize] = label;
    }

    fn into_store(self) -> Store<D> {
        Store::Dense(self)
    }
}

pub(super) type Sparse<D> = Pooled<Paged<Label<D>>>;

impl<D: Length> Labels<D> for Sparse<D> {
    fn blank(layout: Layout) -> Self {
        let mut labels = Self::take();
        labels.cover(layout.len());
        labels
    }

    #[inline]
    fn get(&self, index: u32) -> Label<D> {
        Paged::get(self, index as usize)
    }

    #[inline]
    fn set(&mut self, index: u32, label: Label<D>) {
        *self.get_mut(index as usize) = label;
    }

    fn into_store(self) -> Store<D> {
        let (pages, labels) = self.to_sorted_pages();
        Store::Paged { pages, labels }
    }
}
