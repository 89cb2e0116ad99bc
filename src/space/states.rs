//! The product of a graph of cells and a user's states.

use std::hash::Hash;

use super::{Edge, Forward, Space};
use crate::rules::{CostRule, Step};
use crate::storage::{Located, StatePages};
use crate::values::Pos;

/// Gives the state after a step and what it adds to the step's cost, or `None` to forbid it.
pub(crate) trait Transition<T, S>: Fn(Step<'_, T>, S) -> Option<(S, f64)> {}

impl<T, S, F: Fn(Step<'_, T>, S) -> Option<(S, f64)>> Transition<T, S> for F {}

pub(crate) struct States<'a, T, R, S, F> {
    pub graph: &'a Forward<'a, T, R>,
    pub transition: &'a F,
    pub may_stay: bool,
    pub nodes: StatePages<S>,
}

impl<T, R: CostRule<T>, S: Copy + Eq + Hash, F: Transition<T, S>> States<'_, T, R, S, F> {
    /// Visits the edge that a step between cells makes from a node, if its state allows it.
    #[inline(always)]
    fn follow(
        &mut self,
        (node, near): (u32, Located<S>),
        step: Edge,
        visit: &mut impl FnMut(&Self, Edge),
    ) {
        let as_seen = self.graph.step(step);
        if let Some((next, extra)) = (self.transition)(as_seen, near.state)
            && extra != f64::INFINITY
        {
            // A bad cost takes the rate's place, where the search will find it.
            let rate = if extra >= 0.0 { step.rate } else { extra };
            let far = self.nodes.intern_beside((near, step.parent.0.into()), next, step.far);
            visit(self, Edge { near: node, far, rate, cost: step.cost + extra, ..step });
        }
    }
}

impl<T, R: CostRule<T>, S: Copy + Eq + Hash, F: Transition<T, S>> Space for States<'_, T, R, S, F> {
    const BACKWARD: bool = false;

    #[inline(always)]
    fn expand(&mut self, node: u32, mut visit: impl FnMut(&Self, Edge)) {
        let (graph, near) = (self.graph, self.nodes.get(node));
        graph.edges(
            near.cell,
            #[inline(always)]
            |edge| self.follow((node, near), edge, &mut visit),
        );
        if self.may_stay
            && let Some(edge) = graph.stay(near.cell)
        {
            self.follow((node, near), edge, &mut visit);
        }
    }

    #[inline(always)]
    fn confirm(&self, _: Edge) -> bool {
        true
    }

    #[inline(always)]
    fn pos(&self, node: u32) -> Pos {
        self.graph.board.layout.pos(self.nodes.get(node).cell as usize)
    }
}
