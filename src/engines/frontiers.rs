use std::fmt;
use std::iter::FusedIterator;

use crate::rules::{Counted, MoveRule};
use crate::search::Fifo;
use crate::space::Forward;
use crate::storage::CellLabels;
use crate::values::Pos;

/// The cells at 0, 1, 2, … steps from the sources, each set in reading order and computed only
/// when it is asked for. Made by [`Bfs::frontiers`](crate::Bfs::frontiers).
#[must_use = "nothing is searched until the frontiers are read"]
pub struct Frontiers<'a, T, R> {
    graph: Forward<'a, T, Counted<R>>,
    search: Fifo<CellLabels<u32>>,
    limit: u32,
    has_begun: bool,
}

impl<'a, T, R> Frontiers<'a, T, R> {
    pub(super) fn new(graph: Forward<'a, T, Counted<R>>, sources: Vec<u32>, limit: u32) -> Self {
        let search = Fifo::new(CellLabels::new(graph.board.layout), sources);
        Self { search, graph, limit, has_begun: false }
    }
}

impl<T, R: MoveRule<T>> Iterator for Frontiers<'_, T, R> {
    type Item = Vec<Pos>;

    fn next(&mut self) -> Option<Vec<Pos>> {
        if std::mem::replace(&mut self.has_begun, true) {
            if self.search.steps == self.limit {
                return None;
            }
            let next = self.search.steps + 1;
            _ = self.search.advance(&mut &self.graph, |_, _| false, next, usize::MAX);
        }
        let (front, layout) = (&mut self.search.front, self.graph.board.layout);
        front.sort_unstable();
        (!front.is_empty()).then(|| front.iter().map(|&index| layout.pos(index as usize)).collect())
    }
}

impl<T, R: MoveRule<T>> FusedIterator for Frontiers<'_, T, R> {}

impl<T, R> fmt::Debug for Frontiers<'_, T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frontiers").field("steps", &self.search.steps).finish_non_exhaustive()
    }
}
