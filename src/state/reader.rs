//! Hides a user's state type and closures behind the trait object [`Automaton`].

use std::hash::Hash;
use std::ops::Range;

use super::layers::{LayerKey, Layers};
use crate::grid::{Grid, Layout};
use crate::moves::Offset;
use crate::rules::Step;

/// A user's states and transitions. The search knows a state only by the number of a
/// [layer](super::layers): a state paired with a band, which is a range of the grid's indices.
pub(crate) trait Automaton {
    /// Forgets all the layers. `keeps_hints` enables the hints in [`Layers`], which take memory but
    /// save time when each layer has many nodes.
    fn restart(&mut self, keeps_hints: bool);

    /// The layer of the starting state in a band.
    fn start(&mut self, band: u32) -> u32;

    /// Appends a successor for each step of the batch that is allowed in its node's state.
    fn follow(&mut self, batch: &StepBatch<'_>, successors: &mut Vec<Successor>);

    fn layer_count(&self) -> usize;

    /// Whether a goal counts in a layer's state.
    fn is_ending(&self, layer: u32) -> bool;
}

/// Some nodes, and the steps that the rule allows out of their cells.
pub(crate) struct StepBatch<'a> {
    pub nodes: &'a [BatchNode],
    pub steps: &'a [ListedStep],
    pub shapes: &'a [StepShape],
    /// A cell's band is its index without this many low bits.
    pub band_bits: u32,
}

pub(crate) struct BatchNode {
    pub layer: u32,
    pub cell: u32,
    /// The node's steps, as a range of indices into the batch's `steps`.
    pub steps: Range<u32>,
}

/// A step that the rule allows, but that the state may yet forbid. Its `cost` excludes what the
/// state adds.
#[derive(Clone, Copy)]
pub(crate) struct ListedStep {
    pub to: u32,
    /// An index into the batch's `shapes`.
    pub shape: u32,
    pub cost: f64,
}

/// The parts of a [`Step`] that do not depend on where it starts.
pub(crate) struct StepShape {
    pub offset: Offset,
    pub length: f64,
    pub link: Option<usize>,
}

/// A step that both the rule and the state allow.
#[derive(Clone, Copy)]
pub(crate) struct Successor {
    /// An index into the batch's `nodes`.
    pub tail: u32,
    /// An index into the batch's `steps`.
    pub step: u32,
    /// The layer that the step leads to.
    pub layer: u32,
    /// What the state adds to the step's own cost. It may be negative or NaN, but not infinity.
    pub extra_cost: f64,
}

/// The `Automaton` for a user's starting state, their closure `next`, and their test `is_ending`.
pub(crate) struct StateReader<'a, T, S, F, G> {
    cells: &'a [T],
    layout: Layout,
    start: S,
    next: F,
    is_ending: &'a G,
    layers: Layers<S>,
}

impl<'a, T, S, F, G> StateReader<'a, T, S, F, G>
where
    S: Copy + Eq + Hash,
    F: Fn(Step<'_, T>, S) -> Option<(S, f64)>,
{
    pub fn new(grid: &'a Grid<T>, start: S, next: F, is_ending: &'a G) -> Self {
        let layers = Layers::new(false);
        Self { cells: grid.padded(), layout: grid.layout(), start, next, is_ending, layers }
    }

    /// Converts a route's layer numbers into the user's states.
    pub fn states(&self, layers: &[u32]) -> Vec<S> {
        layers.iter().map(|&layer| self.layers.state(layer)).collect()
    }
}

impl<T, S, F, G> Automaton for StateReader<'_, T, S, F, G>
where
    S: Copy + Eq + Hash,
    F: Fn(Step<'_, T>, S) -> Option<(S, f64)>,
    G: Fn(S) -> bool,
{
    fn restart(&mut self, keeps_hints: bool) {
        self.layers = Layers::new(keeps_hints);
    }

    fn start(&mut self, band: u32) -> u32 {
        self.layers.intern(LayerKey { state: self.start, band })
    }

    fn follow(&mut self, batch: &StepBatch<'_>, successors: &mut Vec<Successor>) {
        let StepBatch { nodes, steps, shapes, band_bits } = *batch;
        let Self { cells, layout, ref next, ref mut layers, .. } = *self;
        for (tail, node) in (0..).zip(nodes) {
            let state = layers.state(node.layer);
            let from = &cells[node.cell as usize];
            let from_pos = layout.pos(node.cell as usize);
            let listed = &steps[node.steps.start as usize..node.steps.end as usize];
            for (step, &ListedStep { to: to_index, shape, .. }) in (node.steps.start..).zip(listed)
            {
                let StepShape { offset, length, link } = shapes[shape as usize];
                let to_pos = layout.pos(to_index as usize);
                let to = &cells[to_index as usize];
                let as_seen = Step { from, to, from_pos, to_pos, offset, length, link };
                // A cost of infinity forbids the step, as it does from a rule.
                if let Some((next_state, extra_cost)) = next(as_seen, state)
                    && extra_cost != f64::INFINITY
                {
                    let key = LayerKey { state: next_state, band: to_index >> band_bits };
                    let layer = layers.intern_after(node.layer, shape as usize, key);
                    successors.push(Successor { tail, step, layer, extra_cost });
                }
            }
        }
    }

    fn layer_count(&self) -> usize {
        self.layers.len()
    }

    fn is_ending(&self, layer: u32) -> bool {
        (self.is_ending)(self.layers.state(layer))
    }
}
