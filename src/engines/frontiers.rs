//! Breadth-first search as an iterator, which pauses after each front.

use std::fmt;
use std::iter::FusedIterator;
use std::task::Poll;

use super::{Engine, Travel};
use crate::Error;
use crate::grid::Pos;
use crate::rules::{CellSet, MoveRule, Reader, RuleReader, Uniform};
use crate::search::{CellLabels, Fifo, Unweighted};

/// An iterator over the cells that are 0, 1, 2, … steps from the sources. Each set of cells is in
/// reading order, and is computed only when it is asked for. Made by
/// [`Bfs::frontiers`](crate::Bfs::frontiers).
#[must_use = "nothing is searched until the frontiers are read"]
pub struct Frontiers<'a, T, R> {
    pub(super) reader: RuleReader<'a, T, Uniform<R>>,
    pub(super) wave: Wave<'a>,
}

/// The part of [`Frontiers`] that does not depend on the rule's type.
pub(super) struct Wave<'a> {
    engine: Engine<'a>,
    search: Fifo<CellLabels<u32>>,
    /// Whether the sources have been handed out. They are the first front, and need no step.
    has_begun: bool,
}

impl<'a> Wave<'a> {
    pub fn new(
        engine: Engine<'a>,
        reader: &dyn Reader,
        sources: &dyn CellSet,
    ) -> Result<Self, Error> {
        let sources = engine.graph(reader, Travel::FromRoots)?.open_among(sources)?;
        let search = Fifo::new(CellLabels::new(reader.layout()), sources);
        Ok(Self { engine, search, has_begun: false })
    }

    /// The cells one step farther out than those of the last call. `None` past the limit, or when
    /// no cells are left.
    fn next_front(&mut self, reader: &dyn Reader) -> Option<Vec<Pos>> {
        if self.has_begun {
            if f64::from(self.search.steps) >= self.engine.bounds.limit {
                return None;
            }
            // The graph is rebuilt for each front. It borrows the engine and the reader, so the
            // iterator that owns those cannot store it.
            let graph =
                self.engine.graph(reader, Travel::FromRoots).expect("`new` built this graph");
            let one_more = self.search.steps + 1;
            // With no goal and no budget to stop it, this expands exactly one front.
            while let Ok(Poll::Pending) =
                self.search.advance(&mut Unweighted(&graph), |_, _| false, one_more, usize::MAX)
            {
            }
        }
        self.has_begun = true;
        let front = &mut self.search.front;
        front.sort_unstable();
        let layout = reader.layout();
        (!front.is_empty()).then(|| front.iter().map(|&cell| layout.pos(cell as usize)).collect())
    }
}

impl<T, R: MoveRule<T>> Iterator for Frontiers<'_, T, R> {
    type Item = Vec<Pos>;

    fn next(&mut self) -> Option<Vec<Pos>> {
        self.wave.next_front(&self.reader)
    }
}

impl<T, R: MoveRule<T>> FusedIterator for Frontiers<'_, T, R> {}

impl<T, R> fmt::Debug for Frontiers<'_, T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frontiers").field("steps", &self.wave.search.steps).finish_non_exhaustive()
    }
}
