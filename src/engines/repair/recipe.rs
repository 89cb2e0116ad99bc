//! What a field remembers of how it was made, so that a repair can detect changes to the roots and
//! the links.

use std::collections::HashSet;
use std::sync::Arc;

use crate::grid::Layout;
use crate::kernels::Tree;
use crate::rules::Link;
use crate::search::{LinkTable, Selection};

#[derive(Clone)]
pub(crate) struct Recipe {
    /// The engine's `max_cost` or `max_steps`.
    pub max_distance: f64,
    /// The roots in ascending order, including walls. `None` if a closure picked them.
    pub listed_roots: Option<Vec<u32>>,
    pub links: Option<Arc<LinkTable>>,
}

impl Recipe {
    /// The cells that are roots of `tree` or among the `new` roots, but not both. If closures pick
    /// both sets, this returns none, since only a scan of the whole grid could compare them.
    pub fn changed_roots(&self, tree: &Tree, new: &Selection<'_>) -> Vec<u32> {
        match (&self.listed_roots, new) {
            (None, Selection::Picked(_)) => Vec::new(),
            (None, Selection::Listed(new)) => in_only_one(&tree.roots(), new),
            (Some(old), Selection::Listed(new)) => in_only_one(old, new),
            (Some(old), &Selection::Picked(new)) => {
                in_only_one(old, &Selection::Picked(new).into_all_indices(tree.board.layout))
            }
        }
    }

    /// The ends of the links that are among the old links or the `new` ones, but not both.
    pub fn ends_of_changed_links(&self, layout: Layout, new: Option<&Arc<LinkTable>>) -> Vec<u32> {
        let [old, new]: [&[Link]; 2] =
            [self.links.as_ref(), new].map(|table| table.map_or(&[][..], |table| &table.listed));
        // Links that share their memory need not be read.
        if std::ptr::eq(old, new) || old == new {
            return Vec::new();
        }
        let key = |link: &Link| {
            let ends = [link.from, link.to].map(|end| layout.index(end) as u32);
            (ends, link.is_two_way, link.cost.to_bits())
        };
        let [old, new] = [old, new].map(|links| links.iter().map(key).collect::<HashSet<_>>());
        old.symmetric_difference(&new).flat_map(|&(ends, ..)| ends).collect()
    }
}

/// The cells that are in one of two ascending lists, but not in the other.
fn in_only_one(a: &[u32], b: &[u32]) -> Vec<u32> {
    let mut cells = Vec::new();
    if a != b {
        for (list, other) in [(a, b), (b, a)] {
            cells.extend(list.iter().filter(|cell| other.binary_search(cell).is_err()));
        }
    }
    cells
}
