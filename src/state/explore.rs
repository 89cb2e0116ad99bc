//! Runs a cell-by-cell loop over cells with state, within a bound on its nodes.

use std::task::Poll;

use super::{Grain, LazyDijkstra, NodeLabels, States};
use crate::Error;
use crate::engines::{Incoming, Searched, ShortestDag};
use crate::kernels::{TracedPath, is_tight};
use crate::search::{
    BestFirst, CellSpace, Fifo, Heuristic, Labels, Length, OpenGround, Query, Visited,
};
use crate::state::tuning::{
    BYTES_AT_FIRST, BYTES_PER_NODE_ALLOWED, BYTES_PER_NODE_REACHED, LARGEST_BATCH,
    MOST_EXPANSIONS_PER_CHECK, NODES_ALLOWED_PER_EXPANSION, NODES_ALLOWED_PER_OFFER,
};
use crate::support::{event, sorted_by, trace};

/// Nodes are numbered in a `u32`.
const MAX_NUMBERS: u64 = u32::MAX as u64;

/// A cell-by-cell loop, as a search with state drives it.
pub(crate) trait Loop: Sized {
    type Labels: RouteLabels;

    fn start(space: &mut States<'_>, heuristic: &OpenGround, query: Query<'_>) -> Self;

    fn advance_by(
        &mut self,
        space: &mut States<'_>,
        heuristic: &OpenGround,
        query: Query<'_>,
        budget: usize,
    ) -> Result<Poll<()>, Error>;

    fn reached(&self) -> usize;

    fn labels(&self) -> &Self::Labels;

    /// The labels, and some nodes among which are the nearest goals.
    fn finish(self) -> (Self::Labels, Vec<u32>);
}

impl<L: Visited + RouteLabels> Loop for Fifo<L> {
    type Labels = L;

    fn start(space: &mut States<'_>, _: &OpenGround, query: Query<'_>) -> Self {
        Self::new(L::default(), query.roots.iter().map(|&cell| space.start(cell)).collect())
    }

    fn advance_by(
        &mut self,
        space: &mut States<'_>,
        _: &OpenGround,
        query: Query<'_>,
        budget: usize,
    ) -> Result<Poll<()>, Error> {
        self.advance(space, |space, node| is_goal(space, query, node), query.limit as u32, budget)
    }

    fn reached(&self) -> usize {
        self.reached()
    }

    fn labels(&self) -> &L {
        &self.visited
    }

    fn finish(self) -> (L, Vec<u32>) {
        (self.visited, self.front)
    }
}

impl Loop for BestFirst<NodeLabels<f64>> {
    type Labels = NodeLabels<f64>;

    fn start(space: &mut States<'_>, heuristic: &OpenGround, query: Query<'_>) -> Self {
        let mut search = Self::new(NodeLabels::default(), query.until, query.limit);
        for &cell in query.roots {
            let root = space.start(cell);
            search.add_root(root, 0.0, heuristic.at(|| space.pos(root)));
        }
        search
    }

    fn advance_by(
        &mut self,
        space: &mut States<'_>,
        heuristic: &OpenGround,
        query: Query<'_>,
        budget: usize,
    ) -> Result<Poll<()>, Error> {
        self.advance(space, heuristic, |space, node| is_goal(space, query, node), budget)
    }

    fn reached(&self) -> usize {
        self.reached
    }

    fn labels(&self) -> &Self::Labels {
        &self.labels
    }

    fn finish(self) -> (Self::Labels, Vec<u32>) {
        (self.labels, self.goals)
    }
}

#[inline(always)]
fn is_goal(space: &States<'_>, query: Query<'_>, node: u32) -> bool {
    query.goals.contains(space.cell(node)) && space.is_ending(node)
}

/// A finished search.
pub(crate) struct Finished<'a, L> {
    pub space: States<'a>,
    pub labels: L,
    /// The nearest goals.
    goals: Vec<u32>,
}

/// Searches with the nodes in [bands](Grain), which spares most steps any hashing. If the bands stay too
/// empty to be worth their memory, it starts again with each node on its own.
pub(crate) fn explore<'a, P: Loop>(
    mut space: States<'a>,
    query: Query<'_>,
    max_nodes: usize,
) -> Result<Finished<'a, P::Labels>, Error> {
    let heuristic = OpenGround::towards(space.graph, query.goals);
    let budget = most_expansions(max_nodes).clamp(1, MOST_EXPANSIONS_PER_CHECK);
    for grain in [Grain::Bands, Grain::Cells] {
        event!("state: searching with labels, and nodes in {grain:?}");
        space.restart(grain);
        let mut search = P::start(&mut space, &heuristic, query);
        loop {
            let progress = search.advance_by(&mut space, &heuristic, query, budget)?;
            if search.reached() > max_nodes {
                return Err(Error::TooManyStates { max_states: max_nodes });
            }
            let has_run_out_of_numbers = space.numbers() > MAX_NUMBERS;
            if progress.is_ready() && !has_run_out_of_numbers {
                let (labels, mut goals) = search.finish();
                goals.retain(|&node| is_goal(&space, query, node));
                return Ok(Finished { space, labels, goals });
            }
            let is_too_sparse =
                search.labels().bytes() > affordable_bytes(search.reached(), max_nodes);
            if has_run_out_of_numbers || grain == Grain::Bands && is_too_sparse {
                break;
            }
        }
    }
    // Even with a number for each node, they ran out.
    Err(Error::TooManyStates { max_states: max_nodes })
}

/// The cheapest route to a goal. It tries the lazy loop first, unless that would lose a heuristic, or the
/// best-first loop's choice of the straightest among equal routes.
pub(crate) fn cheapest_route(
    mut space: States<'_>,
    query: Query<'_>,
    max_nodes: usize,
) -> Result<Option<TracedRoute>, Error> {
    if !space.graph.may_lines_tie()
        && OpenGround::towards(space.graph, query.goals).is_zero()
        && let Some(search) = run_lazily(&mut space, query, max_nodes)?
    {
        return Ok(search.route().map(|(nodes, cost)| TracedRoute::new(&space, &nodes, cost)));
    }
    Ok(explore::<BestFirst<NodeLabels<f64>>>(space, query, max_nodes)?.trace())
}

/// The finished search. `None` if it nears `max_nodes`, its bound on memory or the last node number, or if a
/// total overflows. Only a loop with labels can judge those exactly.
fn run_lazily(
    space: &mut States<'_>,
    query: Query<'_>,
    max_nodes: usize,
) -> Result<Option<LazyDijkstra>, Error> {
    event!("state: searching with lazy deletion");
    space.restart(Grain::Bands);
    let roots: Vec<u32> = query.roots.iter().map(|&cell| space.start(cell)).collect();
    let mut search = LazyDijkstra::new(&roots, query.limit);
    loop {
        // Batches grow with the search, since a large one is quicker but may add many layers.
        let budget = most_expansions(max_nodes).min(search.offers()).clamp(1, LARGEST_BATCH);
        let progress = search.advance(space, |space, node| is_goal(space, query, node), budget)?;
        let has_too_many = search.offers() > max_nodes / NODES_ALLOWED_PER_OFFER;
        // Each number may come to take a bit, and twice that while the bits grow.
        let bytes_of_bits = 2 * space.numbers() / 8;
        let is_too_sparse = bytes_of_bits > affordable_bytes(search.offers(), max_nodes) as u64;
        if has_too_many || is_too_sparse || search.has_overflowed || space.numbers() > MAX_NUMBERS {
            event!("state: lazy deletion gave up, near a limit of memory or of range");
            return Ok(None);
        } else if progress.is_ready() {
            return Ok(Some(search));
        }
    }
}

/// How many nodes may be expanded between checks of the memory. Each of a node's 8 edges may add a layer, at
/// up to 2 KiB. One expansion for each 2048 nodes allowed keeps that to 8 bytes for each of them.
fn most_expansions(max_nodes: usize) -> usize {
    max_nodes / NODES_ALLOWED_PER_EXPANSION
}

/// How much memory the labels may take while the nodes are in bands.
fn affordable_bytes(reached: usize, max_nodes: usize) -> usize {
    let for_reached = reached.saturating_mul(BYTES_PER_NODE_REACHED).max(BYTES_AT_FIRST);
    for_reached.min(max_nodes.saturating_mul(BYTES_PER_NODE_ALLOWED))
}

/// A route as it is traced.
pub(crate) struct TracedRoute {
    pub traced: TracedPath,
    /// The layer at each cell, in the order of travel.
    pub layers: Vec<u32>,
}

impl TracedRoute {
    /// For `nodes` from the goal back to a root.
    fn new(space: &States<'_>, nodes: &[u32], cost: f64) -> Self {
        let cells = nodes.iter().map(|&node| space.pos(node)).collect();
        let layers = nodes.iter().rev().map(|&node| space.layer(node)).collect();
        Self { traced: TracedPath { cells, cost }, layers }
    }
}

impl<L: RouteLabels> Finished<'_, L> {
    /// The route to the first goal.
    pub fn trace(&self) -> Option<TracedRoute> {
        let goal = *self.goals.first()?;
        let nodes = trace(goal, 0, self.labels.parents());
        // Labels that keep no distances are from a search that counts steps.
        let cost = self.labels.cost(goal).unwrap_or((nodes.len() - 1) as f64);
        Some(TracedRoute::new(&self.space, &nodes, cost))
    }
}

#[derive(Clone, Copy)]
struct NodeEdge {
    tail: u32,
    head: u32,
    cost: f64,
}

impl<D: Length> Finished<'_, NodeLabels<D>> {
    /// The graph of all the shortest routes, with cells for its nodes, and their cost.
    pub fn shortest_dag(mut self) -> Option<(ShortestDag, f64)> {
        let labels = &self.labels;
        let distance = |node| labels.get(node).reached().map_or(f64::NEG_INFINITY, Into::into);
        let mut reached = Vec::new();
        labels.for_each_reached(|node, _| reached.push(node));
        let is_source = |node| labels.parent(node).is_none();
        shortest_dag(&mut self.space, &reached, &self.goals, &distance, &is_source)
    }
}

/// A transition cannot be run backwards, so every node that was `reached` is expanded once more. The others
/// have a `distance` of minus infinity, at which no edge into them is tight.
fn shortest_dag(
    space: &mut States<'_>,
    reached: &[u32],
    goals: &[u32],
    distance: &dyn Fn(u32) -> f64,
    is_source: &dyn Fn(u32) -> bool,
) -> Option<(ShortestDag, f64)> {
    let cost = goals.iter().map(|&goal| distance(goal)).reduce(f64::min)?;
    let precision = space.graph.precision;
    let tolerance = precision.upper_bound(cost) - cost;
    // The edges that may be on such a route.
    let mut tight = Vec::new();
    for &node in reached {
        let so_far = distance(node);
        if so_far > cost + tolerance {
            continue;
        }
        // The search has reported every bad cost that it met, and the others are on no route.
        space.visit_valid_edges(&[node], &mut (), |_, _, _, edge| {
            if is_tight(so_far, edge.cost, distance(edge.head) + tolerance) {
                tight.push(NodeEdge { tail: node, head: edge.head, cost: edge.cost });
            }
        });
    }
    let tight = sorted_by(&tight, |edge| edge.head.into());
    let edges_into = &|node, edges: &mut Vec<Incoming>| {
        let from_here = &tight[tight.partition_point(|edge| edge.head < node)..];
        for edge in from_here.iter().take_while(|edge| edge.head == node) {
            edges.push(Incoming { from: edge.tail, cost: edge.cost });
        }
    };
    let node_count = space.numbers() as usize;
    let mut dag = ShortestDag::new(
        goals,
        &Searched { node_count, precision, distance, is_source, edges_into },
    );
    for node in &mut dag.nodes {
        *node = space.cell(*node);
    }
    Some((dag, cost))
}

/// Labels from which a route through nodes with state can be traced.
pub(crate) trait RouteLabels: Default {
    /// Gives a node's parent, or `None` for a root. Each call must ask about the node that the last gave.
    fn parents(&self) -> impl FnMut(u32) -> Option<u32>;

    /// A node's distance, unless that is simply the number of its ancestors.
    fn cost(&self, node: u32) -> Option<f64>;

    /// The memory in use. It is the same on every platform, so that searches are too.
    fn bytes(&self) -> usize;
}
