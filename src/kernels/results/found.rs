//! What a search finds, whichever kernel ran.

use super::tree::recorded_parent;
use super::{Store, TracedPath, Tree};
use crate::kernels::{Lookout, Pocket};
use crate::moves::Board;
use crate::search::{CellLabels, Label, Labels, Length, Output, Query};
use crate::support::{PAGE, Sparse, trace};

pub(crate) struct Found {
    /// The nearest goals, in ascending order.
    pub goals: Vec<u32>,
    /// A shortest path to the first goal.
    traced: Option<TracedPath>,
    /// `None` if the search went cell by cell, and only its path is wanted. Its labels then stay in
    /// scratch memory.
    pub tree: Option<Box<Tree>>,
    /// All the cells from which a goal can be reached, if the search ended because no root is among
    /// them.
    pub pocket: Option<Box<Pocket>>,
}

impl Found {
    /// The result of a search that went cell by cell. `store` is the variant of [`Store`] that
    /// holds its kind of labels.
    pub fn in_labels<D: Length>(
        board: &Board,
        query: Query<'_>,
        mut labels: CellLabels<D>,
        store: fn(Sparse<[Label<D>; PAGE]>) -> Store,
        mut goals: Vec<u32>,
    ) -> Self {
        goals.sort_unstable();
        let traced = goals.first().map(|&goal| TracedPath {
            cells: trace(board.layout.pos(goal as usize), 0, |pos| {
                recorded_parent(board, &labels, pos)
            }),
            cost: labels.get(goal).distance.into(),
        });
        let tree = (query.output != Output::Path).then(|| {
            let mut tree = Tree::new(board, store(labels.detach()));
            tree.nonlocal_parents = labels.nonlocal_parents;
            tree
        });
        Self { goals, traced, tree, pocket: None }
    }

    pub fn in_tree(tree: Box<Tree>, goals: Vec<u32>, traced: Option<TracedPath>) -> Self {
        Self { goals, traced, tree: Some(tree), pocket: None }
    }

    /// Keeps the lookout's pocket, if that is what ended the search.
    #[inline]
    pub fn with_proof_from(mut self, lookout: Lookout) -> Self {
        self.pocket = lookout.into_proof();
        self
    }

    /// The path to the first goal. The search's memory goes back to the pool.
    pub fn into_path(self) -> Option<TracedPath> {
        if let Some(tree) = self.tree {
            tree.store.recycle();
        }
        self.traced
    }

    /// The tree of a query that asked for more than a path. Unless the search ran to exhaustion,
    /// only the distances on shortest paths to its goals are final.
    pub fn into_tree(self) -> Tree {
        *self.tree.expect("the query asked for distances")
    }
}
