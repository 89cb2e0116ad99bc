use std::iter::{Flatten, FusedIterator};
use std::ops::Range;
use std::{fmt, vec};

use crate::storage::Tree;
use crate::values::{Length, Pos};

/// The reached cells of a field with their distances, in reading order. Made by
/// [`Distances::iter`](crate::Distances::iter) and [`FlowField::iter`](crate::FlowField::iter).
#[derive(Clone)]
pub struct Reached<'a, D: Length> {
    tree: &'a Tree<D>,
    indices: Flatten<vec::IntoIter<Range<usize>>>,
}

impl<'a, D: Length> Reached<'a, D> {
    pub(super) fn new(tree: &'a Tree<D>) -> Self {
        Self { tree, indices: tree.spans().into_iter().flatten() }
    }
}

impl<D: Length> Iterator for Reached<'_, D> {
    type Item = (Pos, D);

    #[inline]
    fn next(&mut self) -> Option<(Pos, D)> {
        self.indices.find_map(|index| {
            let pos = self.tree.board.layout.pos(index);
            Some((pos, self.tree.get(pos)?))
        })
    }
}

impl<D: Length> FusedIterator for Reached<'_, D> {}

impl<D: Length> fmt::Debug for Reached<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.clone().map(|(pos, distance)| ((pos.row, pos.col), distance));
        f.debug_map().entries(entries).finish()
    }
}
