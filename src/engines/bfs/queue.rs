//! The plain search, one frontier at a time. It asks the rule only about the cells it reaches, so
//! it serves small searches on big grids, and it takes any board.

use crate::engines::graph::Graph;
use crate::engines::labels::Labels;
use crate::results::Label;
use crate::rules::CostRule;
use crate::values::Layout;

pub(super) struct Queue<L> {
    pub labels: L,
    /// The cells that are `steps` from the roots.
    pub front: Vec<u32>,
    pub steps: u32,
    spare: Vec<u32>,
}

impl<L: Labels<u32>> Queue<L> {
    pub fn new(layout: Layout, roots: Vec<u32>) -> Self {
        let mut labels = L::blank(layout);
        for &root in &roots {
            labels.set(root, Label { length: 0, ..Label::default() });
        }
        Self { labels, front: roots, steps: 0, spare: Vec::new() }
    }

    pub fn advance<T, R: CostRule<T>, const BACK: bool>(&mut self, graph: &Graph<T, R, BACK>) {
        let Self { labels, front, steps, spare } = self;
        *steps += 1;
        std::mem::swap(front, spare);
        front.clear();
        for &index in &*spare {
            graph.expand(
                index,
                #[inline(always)]
                |edge| {
                    if labels.get(edge.far).reached().is_none() {
                        labels.set(edge.far, Label { length: *steps, link: edge.link });
                        front.push(edge.far);
                    }
                },
            );
        }
    }
}
