//! Runs a cell-by-cell loop over cells with state, within a bound on its nodes.

use std::hash::Hash;
use std::task::Poll;

use super::{BestFirst, Fifo, OpenGround, Query, ShortestDag, forgiving, trace};
use crate::rules::CostRule;
use crate::space::{Forward, Space, States, Transition};
use crate::storage::{Grain, Labels, NodeLabels, Parents, StatePages};
use crate::values::{Error, Length};

/// The bounds are checked after this many expansions.
const BATCH: usize = 256;

/// A cell-by-cell loop, as a search with state drives it.
pub(crate) trait Loop: Sized {
    type Labels;

    fn start(space: &impl Space, aim: &OpenGround, roots: Vec<u32>, query: Query<'_>) -> Self;

    fn advance<P: Space>(
        &mut self,
        space: (&mut P, &OpenGround),
        is_goal: impl Fn(&P, u32) -> bool,
        query: Query<'_>,
    ) -> Result<Poll<()>, Error>;

    fn reached(&self) -> usize;

    /// The labels, and some nodes among which are the nearest goals.
    fn finish(self) -> (Self::Labels, Vec<u32>);
}

impl<L: Labels<u32> + Default> Loop for Fifo<L> {
    type Labels = L;

    fn start(_: &impl Space, _: &OpenGround, roots: Vec<u32>, _: Query<'_>) -> Self {
        Self::new(L::default(), roots)
    }

    fn advance<P: Space>(
        &mut self,
        (space, _): (&mut P, &OpenGround),
        is_goal: impl Fn(&P, u32) -> bool,
        query: Query<'_>,
    ) -> Result<Poll<()>, Error> {
        Ok(self.advance(space, is_goal, query.bounds.limit as u32, BATCH))
    }

    fn reached(&self) -> usize {
        self.reached()
    }

    fn finish(self) -> (L, Vec<u32>) {
        (self.labels, self.front)
    }
}

impl Loop for BestFirst<NodeLabels<f64>> {
    type Labels = NodeLabels<f64>;

    fn start(space: &impl Space, aim: &OpenGround, roots: Vec<u32>, query: Query<'_>) -> Self {
        let roots = roots.into_iter().map(|root| (root, 0.0));
        Self::new(NodeLabels::default(), (space, aim), roots, (query.bounds, query.until))
    }

    fn advance<P: Space>(
        &mut self,
        (space, aim): (&mut P, &OpenGround),
        is_goal: impl Fn(&P, u32) -> bool,
        _: Query<'_>,
    ) -> Result<Poll<()>, Error> {
        self.advance(space, aim, is_goal, BATCH)
    }

    fn reached(&self) -> usize {
        self.reached
    }

    fn finish(self) -> (Self::Labels, Vec<u32>) {
        (self.labels, self.goals)
    }
}

/// What a user adds to a graph of cells.
pub(crate) struct Automaton<'a, S, F> {
    pub start: S,
    pub transition: F,
    pub is_ending: &'a dyn Fn(S) -> bool,
    pub may_stay: bool,
    pub max_nodes: usize,
}

/// A finished search.
pub(crate) struct Explored<'a, T, R, S, F, L> {
    pub space: States<'a, T, R, S, F>,
    pub labels: L,
    /// The nearest goals.
    pub goals: Vec<u32>,
}

impl<S: Copy + Eq + Hash, F> Automaton<'_, S, F> {
    pub fn explore<'a, T, R: CostRule<T>, P: Loop>(
        &'a self,
        graph: &'a Forward<T, R>,
        query: Query<'_>,
    ) -> Result<Explored<'a, T, R, S, F, P::Labels>, Error>
    where
        F: Transition<T, S>,
    {
        let is_goal = |space: &States<T, R, S, F>, node| {
            let node = space.nodes.get(node);
            query.goals.contains(node.cell) && (self.is_ending)(node.state)
        };
        let (aim, mut grain) = (OpenGround::towards(graph, query), Grain::pages(graph.cells.len()));
        'attempt: loop {
            let (transition, nodes) = (&self.transition, StatePages::new(grain));
            let mut space = States { graph, transition, may_stay: self.may_stay, nodes };
            let root = |&cell: &u32| space.nodes.intern(self.start, cell);
            let roots = query.roots.iter().map(root).collect();
            let mut search = P::start(&space, &aim, roots, query);
            loop {
                let progress = search.advance((&mut space, &aim), is_goal, query)?;
                // Past 2³¹, numbers could run out before the next check.
                if search.reached() > self.max_nodes || space.nodes.len() > 1 << 31 {
                    return Err(Error::TooManyStates { max_states: self.max_nodes });
                } else if progress.is_ready() {
                    let (labels, mut goals) = search.finish();
                    goals.retain(|&node| is_goal(&space, node));
                    return Ok(Explored { space, labels, goals });
                }
                let affordable = (12 * search.reached()).min(2 * self.max_nodes).max(1 << 16);
                if grain != Grain::CELLS && space.nodes.slots() > affordable {
                    grain = Grain::CELLS;
                    continue 'attempt;
                }
            }
        }
    }
}

impl<T, R: CostRule<T>, S: Copy + Eq + Hash, F: Transition<T, S>, L> Explored<'_, T, R, S, F, L> {
    /// The states and cells from the first goal back to a source.
    pub fn trail(&self) -> Option<Vec<(S, u32)>>
    where
        L: Parents,
    {
        let nodes = trace(*self.goals.first()?, 0, |node| self.labels.parent(node));
        let located = nodes.into_iter().map(|node| self.space.nodes.get(node));
        Some(located.map(|node| (node.state, node.cell)).collect())
    }
}

impl<T, R: CostRule<T>, S: Copy + Eq + Hash, F: Transition<T, S>, D: Length>
    Explored<'_, T, R, S, F, NodeLabels<D>>
{
    /// The graph of all the shortest routes, with cells for its nodes, and their cost. A transition
    /// cannot be run backwards, so every node is expanded once more.
    pub fn shortest_dag(mut self) -> Option<(ShortestDag, f64)> {
        let labels = &self.labels;
        let distance = |node| labels.get(node).reached().map_or(f64::NEG_INFINITY, Into::into);
        let cost = self.goals.iter().map(|&goal| distance(goal)).reduce(f64::min)?;
        let (slack, mut tight) = (forgiving(cost) - cost, Vec::new());
        for (node, so_far) in labels.reached().filter(|&(_, so_far)| so_far.into() <= cost + slack)
        {
            self.space.expand(node, |_, edge| {
                if edge.cost >= 0.0 && so_far.into() + edge.cost <= distance(edge.far) + slack {
                    tight.push((edge.far, node));
                }
            });
        }
        tight.sort_unstable();
        let is_source = |node| labels.parent(node).is_none();
        let mut dag =
            ShortestDag::new(self.goals, self.space.nodes.len(), is_source, |node, report| {
                let from_here = &tight[tight.partition_point(|edge| edge.0 < node)..];
                from_here.iter().take_while(|edge| edge.0 == node).for_each(|edge| report(edge.1));
            });
        dag.nodes.iter_mut().for_each(|node| *node = self.space.nodes.get(*node).cell);
        Some((dag, cost))
    }
}
