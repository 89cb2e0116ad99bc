//! The legal steps out of the cells that a search with state has visited.
//!
//! Such a search comes to each cell in many states, and the rule gives the same answers every time.

use std::ops::Range;

use super::{ListedStep, StepShape};
use crate::search::{CellStep, Edge, Graph, Parent, StepKind};
use crate::state::tuning::{MAX_CACHE_ENTRIES, NODES_PER_ENTRY, STEPS_PER_ENTRY};

/// Enough for a short search. Powers of two, as the number of entries always is.
const FIRST_ENTRIES: usize = 16;

/// A direct-mapped cache, which grows with the number of cells that it has missed.
pub(super) struct StepCache {
    /// A cell's entry is at its index, modulo their number.
    entries: Vec<CacheEntry>,
    max_entries: usize,
    /// How many cells have been read since the cache was last empty.
    misses: usize,
    pub steps: Vec<ListedStep>,
    /// One for each move, one for staying, and then one for each link among the steps.
    pub shapes: Vec<StepShape>,
    /// The rates that are not valid, each with its step's place among the steps. There the step costs NaN.
    invalid: Vec<(u32, f64)>,
    move_count: usize,
    may_stay: bool,
}

#[derive(Clone, Default)]
struct CacheEntry {
    /// At first 0, which is in the fringe and never asked for.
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

    /// Grows the cache, or empties it if it is full. Every range that it has given out is then void.
    #[inline]
    pub fn make_room(&mut self) {
        if self.steps.len() > STEPS_PER_ENTRY * self.max_entries {
            self.empty();
        } else if self.misses > self.entries.len() && 2 * self.entries.len() <= self.max_entries {
            // Each entry is copied to both the places where its cell may now be.
            self.entries.extend_from_within(..);
        }
    }

    /// Where the steps out of a cell are.
    #[inline(always)]
    pub fn steps_of(&mut self, graph: &Graph<'_>, cell: u32) -> Range<u32> {
        let place = cell as usize & (self.entries.len() - 1);
        if self.entries[place].cell != cell {
            self.entries[place] = CacheEntry { cell, steps: self.read(graph, cell) };
        }
        self.entries[place].steps.clone()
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
                .is_some_and(|shape| cost == graph.min_rate * shape.length),
        }
    }

    /// The rate of the `nth` step, if it is not valid.
    pub fn invalid_rate(&self, nth: u32) -> Option<f64> {
        self.invalid.iter().find(|&&(place, _)| place == nth).map(|&(_, rate)| rate)
    }

    /// Appends a cell's steps. Those of the cell that it evicts stay until the cache is emptied, so the
    /// ranges that one batch has been given remain valid.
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
            self.push(stay, rate, rate >= graph.least_valid_rate);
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
