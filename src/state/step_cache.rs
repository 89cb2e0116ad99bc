//! The legal steps out of the cells that a search with state has visited.
//!
//! A search with state reaches each cell in many states, and the rule gives the same answers every
//! time.

use std::ops::Range;

use super::tuning::{MAX_CACHE_ENTRIES, NODES_PER_ENTRY, STEPS_PER_ENTRY};
use super::{ListedStep, StepShape};
use crate::search::{CellStep, Edge, Graph, Parent, StepKind};

/// The initial number of entries, which is enough for a short search. The number is always a power
/// of two.
const FIRST_ENTRIES: usize = 16;

/// A direct-mapped cache, which grows with the number of misses.
pub(super) struct StepCache {
    /// A cell's entry is at the cell's index modulo the number of entries.
    entries: Vec<CacheEntry>,
    max_entries: usize,
    /// How many cells have been read since the cache was last empty.
    misses: usize,
    pub steps: Vec<ListedStep>,
    /// A shape for each move, then one for waiting on a cell, and then one for each link in
    /// `steps`.
    pub shapes: Vec<StepShape>,
    /// Each invalid rate, with the index of its step in `steps`. That step's cost is stored as NaN.
    invalid: Vec<(u32, f64)>,
    move_count: usize,
    may_stay: bool,
}

#[derive(Clone, Default)]
struct CacheEntry {
    /// An empty entry has cell 0, which is in the fringe and so is never looked up.
    cell: u32,
    steps: Range<u32>,
}

impl StepCache {
    pub fn new(graph: &Graph<'_>, may_stay: bool, max_nodes: usize) -> Self {
        let moves = &graph.board.moves;
        let mut cache = Self {
            entries: vec![CacheEntry::default(); FIRST_ENTRIES],
            max_entries: MAX_CACHE_ENTRIES.min(max_nodes / NODES_PER_ENTRY).max(FIRST_ENTRIES),
            misses: 0,
            steps: Vec::new(),
            shapes: Vec::new(),
            invalid: Vec::new(),
            move_count: moves.count(),
            may_stay,
        };
        for direction in 0..moves.count() {
            let offset = moves.offset(direction);
            let shape = StepShape { offset, length: moves.length(offset), link: None };
            cache.shapes.push(shape);
        }
        cache.shapes.push(StepShape { offset: (0, 0), length: 1.0, link: None });
        cache
    }

    /// Grows the cache, or empties it if it is full. A call invalidates every range that `steps_of`
    /// has returned.
    #[inline]
    pub fn make_room(&mut self) {
        if self.steps.len() > STEPS_PER_ENTRY * self.max_entries {
            self.empty();
        } else if self.misses > self.entries.len() && 2 * self.entries.len() <= self.max_entries {
            // Doubling copies each entry to both of the indices that its cell may now map to.
            self.entries.extend_from_within(..);
        }
    }

    /// The range of `steps` that holds the steps out of a cell.
    #[inline(always)]
    pub fn steps_of(&mut self, graph: &Graph<'_>, cell: u32) -> Range<u32> {
        let index = cell as usize & (self.entries.len() - 1);
        if self.entries[index].cell != cell {
            self.entries[index] = CacheEntry { cell, steps: self.read(graph, cell) };
        }
        self.entries[index].steps.clone()
    }

    /// The `nth` step as an edge between cells. It costs NaN if its rate is not valid.
    #[inline(always)]
    pub fn edge(&self, graph: &Graph<'_>, nth: u32) -> Edge {
        let ListedStep { to, shape, cost } = self.steps[nth as usize];
        let is_move = (shape as usize) < self.move_count;
        Edge {
            head: to,
            parent: if is_move { Parent(shape as u8) } else { Parent::ELSEWHERE },
            cost,
            is_at_min_rate: self
                .shapes
                .get(shape as usize)
                .is_some_and(|shape| cost == graph.least_rate.for_heuristics * shape.length),
        }
    }

    /// The rate of the `nth` step, if it is not valid.
    pub fn invalid_rate(&self, nth: u32) -> Option<f64> {
        self.invalid.iter().find(|&&(index, _)| index == nth).map(|&(_, rate)| rate)
    }

    /// Asks the rule for a cell's steps, and appends them. An evicted cell's steps stay until the
    /// cache is emptied, so all the ranges in one batch remain valid.
    #[inline(never)]
    fn read(&mut self, graph: &Graph<'_>, cell: u32) -> Range<u32> {
        self.misses += 1;
        let first = self.steps.len() as u32;
        graph.for_each_step_inlined(
            cell,
            #[inline(always)]
            |step| self.add(graph, step),
        );
        let rate = if self.may_stay { graph.rate_of_staying(cell) } else { f64::INFINITY };
        if rate != f64::INFINITY {
            let stay = ListedStep { to: cell, shape: self.move_count as u32, cost: rate };
            self.push(stay, rate, rate >= graph.least_rate.valid);
        }
        first..self.steps.len() as u32
    }

    #[inline(always)]
    fn add(&mut self, graph: &Graph<'_>, step: CellStep) {
        let shape = match step.kind {
            StepKind::Move(direction) => direction.into(),
            StepKind::Link(number) => {
                let pos = |cell: u32| graph.board.layout.pos(cell as usize);
                let offset = pos(step.tail).offset_to(pos(step.head));
                let shape = StepShape { offset, length: 1.0, link: Some(number as usize) };
                self.shapes.push(shape);
                self.shapes.len() as u32 - 1
            }
        };
        self.push(
            ListedStep { to: step.head, shape, cost: step.cost },
            step.rate,
            graph.has_valid_rate(&step),
        );
    }

    #[inline(always)]
    fn push(&mut self, mut step: ListedStep, rate: f64, is_valid: bool) {
        if !is_valid {
            self.invalid.push((self.steps.len() as u32, rate));
            step.cost = f64::NAN;
        }
        self.steps.push(step);
    }

    #[cold]
    fn empty(&mut self) {
        self.entries.fill(CacheEntry::default());
        self.misses = 0;
        self.steps.clear();
        self.invalid.clear();
        self.shapes.truncate(self.move_count + 1);
    }
}
