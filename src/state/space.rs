//! The product of a graph of cells and a user's states.
//!
//! The grid's indices are cut into ranges called *bands*, and a *layer* is one state over one band.
//! A node's number has its layer in the high bits, and its cell's offset within the band in the low
//! bits.

use super::step_cache::StepCache;
use super::tuning::MAX_BAND_BITS;
use super::{Automaton, BatchNode, StepBatch, Successor};
use crate::Error;
use crate::grid::Pos;
use crate::search::{CellSpace, Edge, Graph, Space};

/// The [`Space`] whose nodes are pairs of a cell and a state.
pub(crate) struct States<'a> {
    /// The graph is always searched forwards, since a state transition cannot be run backwards.
    pub graph: &'a Graph<'a>,
    automaton: &'a mut dyn Automaton,
    cache: StepCache,
    /// A band has `1 << band_bits` cells.
    band_bits: u32,
    /// For each layer, the first cell of its band.
    band_starts: Vec<u32>,
    /// Scratch for the nodes that are being expanded, and for what they lead to.
    batch: Vec<BatchNode>,
    successors: Vec<Successor>,
}

/// How nodes are grouped into layers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Grain {
    /// A layer covers a whole band, so only a step that changes state or band needs hashing.
    Bands,
    /// Each node is a layer of its own. This suits states that are too scattered to fill bands.
    Cells,
}

impl<'a> States<'a> {
    /// `may_stay` adds a step from each cell to itself.
    pub fn new(
        graph: &'a Graph<'a>,
        automaton: &'a mut dyn Automaton,
        may_stay: bool,
        max_nodes: usize,
    ) -> Self {
        Self {
            graph,
            automaton,
            cache: StepCache::new(graph, may_stay, max_nodes),
            band_bits: 0,
            band_starts: Vec::new(),
            batch: Vec::new(),
            successors: Vec::new(),
        }
    }

    /// Forgets all the nodes, and numbers them by `grain` from now on.
    pub fn restart(&mut self, grain: Grain) {
        let whole_grid = self.graph.board.layout.len().next_power_of_two().ilog2();
        self.band_bits = if grain == Grain::Bands { whole_grid.min(MAX_BAND_BITS) } else { 0 };
        self.band_starts = Vec::new();
        self.automaton.restart(grain == Grain::Bands);
    }

    /// One more than the highest node number in the layers met so far. If this exceeds `u32::MAX`,
    /// edges may have been dropped, and the search's result is invalid.
    pub fn numbers(&self) -> u64 {
        (self.band_starts.len() as u64) << self.band_bits
    }

    /// The node of the starting state on a cell.
    pub fn start(&mut self, cell: u32) -> u32 {
        let layer = self.automaton.start(cell >> self.band_bits);
        self.note_layer(layer, cell);
        self.node(layer, cell)
    }

    #[inline(always)]
    pub fn layer(&self, node: u32) -> u32 {
        node >> self.band_bits
    }

    #[inline(always)]
    pub fn cell(&self, node: u32) -> u32 {
        self.band_starts[self.layer(node) as usize] | node & self.band_mask()
    }

    /// Whether a goal counts in a node's state.
    #[inline]
    pub fn is_ending(&self, node: u32) -> bool {
        self.automaton.is_ending(self.layer(node))
    }

    #[inline(always)]
    fn node(&self, layer: u32, cell: u32) -> u32 {
        layer << self.band_bits | cell & self.band_mask()
    }

    #[inline(always)]
    fn band_mask(&self) -> u32 {
        (1 << self.band_bits) - 1
    }

    /// Records a layer's band if the layer is new. Layers are numbered in the order in which they
    /// are met.
    #[inline(always)]
    fn note_layer(&mut self, layer: u32, cell: u32) {
        if layer as usize == self.band_starts.len() {
            self.band_starts.push(cell & !self.band_mask());
        }
    }

    /// Lists the successors of all the `nodes`, with one call of the automaton.
    fn list_successors(&mut self, nodes: &[u32]) {
        self.cache.make_room();
        self.batch.clear();
        for &node in nodes {
            let cell = self.cell(node);
            let steps = self.cache.steps_of(self.graph, cell);
            self.batch.push(BatchNode { layer: self.layer(node), cell, steps });
        }
        let batch = StepBatch {
            nodes: &self.batch,
            steps: &self.cache.steps,
            shapes: &self.cache.shapes,
            band_bits: self.band_bits,
        };
        self.successors.clear();
        self.automaton.follow(&batch, &mut self.successors);
        if self.automaton.layer_count() > self.band_starts.len() || self.numbers() > u32::MAX.into()
        {
            self.note_new_layers();
        }
    }

    /// Records the bands of new layers, and drops the successors whose node numbers would not fit
    /// in a `u32`.
    #[cold]
    fn note_new_layers(&mut self) {
        for nth in 0..self.successors.len() {
            let Successor { layer, step, .. } = self.successors[nth];
            self.note_layer(layer, self.cache.steps[step as usize].to);
        }
        let last_layer = u32::MAX >> self.band_bits;
        self.successors.retain(|successor| successor.layer <= last_layer);
    }

    /// The error for a successor whose rate or extra cost is invalid. If both are invalid, it
    /// reports the extra cost.
    #[cold]
    fn cost_error(&self, successor: Successor) -> Error {
        let tail = self.batch[successor.tail as usize].cell;
        let head = self.cache.steps[successor.step as usize].to;
        let rate = self.cache.invalid_rate(successor.step).filter(|_| successor.extra_cost >= 0.0);
        self.graph.cost_error(tail, head, rate.unwrap_or(successor.extra_cost))
    }
}

impl Space for States<'_> {
    type Error = Error;

    fn expand(&mut self, node: u32, mut visit: impl FnMut(&Self, Edge)) -> Result<(), Error> {
        self.expand_all(&[node], |space, _, edge| visit(space, edge))
    }

    #[inline(always)]
    fn expand_all(
        &mut self,
        nodes: &[u32],
        visit: impl FnMut(&Self, usize, Edge),
    ) -> Result<(), Error> {
        let first_invalid = self.visit_valid_edges(nodes, visit);
        first_invalid.map_or(Ok(()), |successor| Err(self.cost_error(successor)))
    }

    fn report_overflow(&self, node: u32) -> Result<(), Error> {
        Err(Error::CostOverflow { pos: self.pos(node) })
    }
}

impl States<'_> {
    /// Calls `visit` with each edge out of `nodes` whose cost is valid. Returns the first successor
    /// whose cost is invalid, if there is one.
    #[inline(always)]
    pub fn visit_valid_edges(
        &mut self,
        nodes: &[u32],
        mut visit: impl FnMut(&Self, usize, Edge),
    ) -> Option<Successor> {
        self.list_successors(nodes);
        let mut first_invalid = None;
        for successor in &self.successors {
            let Successor { tail, step, layer, extra_cost } = *successor;
            let between_cells = self.cache.edge(self.graph, step);
            // The test is negated so that it catches NaN, which is how the cache marks a bad rate.
            if !(extra_cost >= 0.0 && between_cells.cost >= 0.0) {
                first_invalid.get_or_insert(successor);
            } else {
                let edge = Edge {
                    head: self.node(layer, between_cells.head),
                    parent: between_cells.parent,
                    cost: between_cells.cost + extra_cost,
                    is_at_min_rate: between_cells.is_at_min_rate && extra_cost == 0.0,
                };
                visit(self, tail as usize, edge);
            }
        }
        first_invalid.copied()
    }
}

impl CellSpace for States<'_> {
    #[inline(always)]
    fn pos(&self, node: u32) -> Pos {
        self.graph.board.layout.pos(self.cell(node) as usize)
    }
}
