//! Chooses and runs a search loop over nodes with state, within the limits on nodes and memory.
//!
//! [`super::space`] defines bands and layers.

use std::task::Poll;

use super::tuning::{
    BYTES_AT_FIRST, BYTES_PER_NODE_ALLOWED, BYTES_PER_NODE_REACHED, LARGEST_BATCH,
    MOST_EXPANSIONS_PER_CHECK, NODES_ALLOWED_PER_EXPANSION, NODES_ALLOWED_PER_OFFER,
};
use super::{Grain, LazyDijkstra, NodeLabels, States};
use crate::Error;
use crate::engines::{Incoming, Searched, ShortestDag};
use crate::kernels::{TracedPath, is_tight};
use crate::search::{
    BestFirst, CellSpace, Fifo, Graph, Heuristic, Labels, Length, OpenGround, Query, Visited,
};
use crate::support::{event, sorted_by, trace};

/// A node's number is a `u32`, so a search may use at most this many numbers.
const MAX_NUMBERS: u64 = u32::MAX as u64;

/// The interface through which [`explore`] drives either the FIFO loop or the best-first loop.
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

    /// Returns the labels, and a list of nodes that includes the nearest goals.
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

/// Runs a search to its end. Nodes are first numbered by [bands](Grain), so that most steps need no
/// hashing. If the bands stay too empty to be worth their memory, the search restarts with a layer
/// for each node.
pub(crate) fn explore<'a, P: Loop>(
    mut space: States<'a>,
    query: Query<'_>,
    max_nodes: usize,
) -> Result<Finished<'a, P::Labels>, Error> {
    let heuristic = OpenGround::towards(space.graph, query.goals);
    let budget = most_expansions(space.graph, max_nodes).clamp(1, MOST_EXPANSIONS_PER_CHECK);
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
    // The node numbers ran out, even though each node used only one.
    Err(Error::TooManyStates { max_states: max_nodes })
}

/// Finds the cheapest route to a goal. The lazy loop is tried first, unless the search needs
/// something that only the best-first loop has: a heuristic, or a preference for the straightest of
/// equally cheap routes.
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

/// Runs the lazy loop to its end. Returns `None` if the search nears `max_nodes`, its memory limit
/// or the last node number, or if a total cost overflows. Only a loop with labels can judge those
/// cases exactly.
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
        // A large batch is quicker but may add many layers at once, so the batch size grows with
        // the search.
        let budget =
            most_expansions(space.graph, max_nodes).min(search.offers()).clamp(1, LARGEST_BATCH);
        let progress = search.advance(space, |space, node| is_goal(space, query, node), budget)?;
        let has_too_many = search.offers() > max_nodes / NODES_ALLOWED_PER_OFFER;
        // The closed set may need a bit for each node number, and twice that while it grows.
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

/// How many nodes may be expanded between checks of the memory. Each move may add a layer of up to
/// 2 KiB, so eight moves may add 16 KiB. The overshoot is then at most `8 × max_nodes` bytes.
fn most_expansions(graph: &Graph<'_>, max_nodes: usize) -> usize {
    max_nodes / NODES_ALLOWED_PER_EXPANSION / graph.board.moves.count().div_ceil(8)
}

/// How much memory the labels may take while the nodes are in bands.
fn affordable_bytes(reached: usize, max_nodes: usize) -> usize {
    let for_reached = reached.saturating_mul(BYTES_PER_NODE_REACHED).max(BYTES_AT_FIRST);
    for_reached.min(max_nodes.saturating_mul(BYTES_PER_NODE_ALLOWED))
}

/// A route that has been traced back from its goal.
pub(crate) struct TracedRoute {
    pub traced: TracedPath,
    /// The layer at each cell, in the order of travel.
    pub layers: Vec<u32>,
}

impl TracedRoute {
    /// `nodes` must run from the goal back to a root.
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
        // Only a breadth-first search stores no distances, and its cost is the number of steps.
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
    /// Returns the graph of all the shortest routes, with each node replaced by its cell, and the
    /// routes' cost.
    pub fn shortest_dag(mut self) -> Option<(ShortestDag, f64)> {
        let labels = &self.labels;
        let distance = |node| labels.get(node).reached().map_or(f64::NEG_INFINITY, Into::into);
        let mut reached = Vec::new();
        labels.for_each_reached(|node, _| reached.push(node));
        let is_source = |node| labels.parent(node).is_none();
        shortest_dag(&mut self.space, &reached, &self.goals, &distance, &is_source)
    }
}

/// Builds the graph of all the shortest routes from the *tight* edges: those whose cost equals the
/// difference between their ends' distances.
///
/// A state transition cannot be run backwards, so this finds the edges by expanding each node in
/// `reached` again. Every other node must have a `distance` of minus infinity, so that no edge into
/// it is tight.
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
    let mut tight = Vec::new();
    for &node in reached {
        let so_far = distance(node);
        if so_far > cost + tolerance {
            continue;
        }
        // Invalid costs can be ignored here. The search reported any that it met, and the rest are
        // on no shortest route.
        space.visit_valid_edges(&[node], |_, _, edge| {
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
    /// Returns a function that gives a node's parent, or `None` for a root. After the first call,
    /// each call must pass the node that the previous call returned.
    fn parents(&self) -> impl FnMut(u32) -> Option<u32>;

    /// A node's distance, or `None` if these labels store none. The distance is then the number of
    /// its ancestors.
    fn cost(&self, node: u32) -> Option<f64>;

    /// The bytes in use. The count is the same on every platform, so that searches make the same
    /// choices everywhere.
    fn bytes(&self) -> usize;
}
