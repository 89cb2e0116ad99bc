//! The edges that lie on any shortest path, as a graph of their own. Only steps that cost nothing
//! can give it a cycle.
//!
//! An edge's *loss* is how much more it costs to reach the edge's head by that edge than by the
//! best one. Rounding gives true ties small losses, so small losses must be allowed. But losses add
//! up along a path, and the documented tolerance bounds their sum. So the allowance for each edge
//! starts as the whole tolerance, and is halved until no path loses too much. At worst the
//! allowance falls to 0.

use std::ops::Range;

use crate::kernels::is_tight;
use crate::rules::Precision;
use crate::support::{Paged, Pooled, sorted_by, sorted_places};

#[derive(Clone)]
pub(crate) struct ShortestDag {
    /// The nodes of the space, ordered by their steps from a goal, fewest first. The other fields
    /// name a node by its index in this list.
    pub nodes: Vec<u32>,
    /// The number of goals. They come first in `nodes`.
    pub goals: usize,
    /// Offsets into `successors`: where each node's successors start, then where the sources start,
    /// then the end.
    starts: Vec<usize>,
    /// The successors of every node, and then the sources. A node's first successor is one step
    /// nearer a goal, so following first successors always terminates.
    pub successors: Vec<u32>,
}

/// An edge, given by two indices into the list of nodes.
#[derive(Clone, Copy)]
struct DagEdge {
    from: u32,
    to: u32,
    loss: f64,
}

/// What a finished search knows of its nodes.
pub(crate) struct Searched<'a> {
    pub node_count: usize,
    pub precision: Precision,
    pub distance: &'a dyn Fn(u32) -> f64,
    pub is_source: &'a dyn Fn(u32) -> bool,
    /// Lists the edges into a node.
    pub edges_into: &'a dyn Fn(u32, &mut Vec<Incoming>),
}

/// An edge into a node, from the node `from`.
#[derive(Clone, Copy)]
pub(crate) struct Incoming {
    pub from: u32,
    pub cost: f64,
}

impl Searched<'_> {
    /// Replaces `edges` with those into `node` that lose no more than `allowance`.
    fn tight_edges_into(&self, node: u32, allowance: f64, edges: &mut Vec<Incoming>) {
        let here = (self.distance)(node);
        edges.clear();
        (self.edges_into)(node, edges);
        let mut from_nearer = None;
        edges.retain(|edge| {
            let there = (self.distance)(edge.from);
            if there < here {
                from_nearer.get_or_insert(Incoming { from: edge.from, cost: here - there });
            }
            edge.cost >= 0.0 && is_tight(there, edge.cost, here + allowance)
        });
        if edges.is_empty() {
            // The rule's answers have changed since the search, for example because it adds random
            // jitter.
            edges.extend(from_nearer);
        }
    }
}

impl ShortestDag {
    /// Builds the graph by working back from `goals`, whose distances must tie.
    pub fn new(goals: &[u32], searched: &Searched<'_>) -> Self {
        let distance = searched.distance;
        let best = goals.iter().map(|&goal| distance(goal)).fold(f64::INFINITY, f64::min);
        let most = searched.precision.upper_bound(best);
        let mut allowance = most - best;
        loop {
            let (dag, losses) = Self::of_tight_edges(goals, searched, allowance);
            let worst_edge = losses.iter().copied().fold(0.0, f64::max);
            if worst_edge == 0.0 || allowance == 0.0 {
                return dag;
            }
            let worst_paths = dag.worst_losses(&losses, distance);
            if (0..goals.len()).all(|nth| distance(goals[nth]) + worst_paths[nth] <= most) {
                return dag;
            }
            allowance = worst_edge.min(allowance) / 2.0;
        }
    }

    /// Builds the graph of the edges that lose at most `allowance`. Also returns their losses, in
    /// the order of `successors`.
    fn of_tight_edges(goals: &[u32], searched: &Searched<'_>, allowance: f64) -> (Self, Vec<f64>) {
        let distance = searched.distance;
        // Each node's index in `nodes`, plus 1. It is 0 for a node that is not listed.
        let mut positions = Pooled::<Paged<u32>>::take();
        positions.cover(searched.node_count);
        for (position, &goal) in (1..).zip(goals) {
            *positions.get_mut(goal as usize) = position;
        }

        // Breadth first from the goals, with `nodes` as the queue.
        let mut nodes = goals.to_vec();
        let mut edges = Vec::new();
        let mut incoming = Vec::new();
        let mut to = 0;
        while let Some(&node) = nodes.get(to) {
            searched.tight_edges_into(node, allowance, &mut incoming);
            for &Incoming { from, cost } in &incoming {
                let position = positions.get_mut(from as usize);
                if *position == 0 {
                    nodes.push(from);
                    *position = nodes.len() as u32;
                }
                let loss = distance(from) + cost - distance(node);
                edges.push(DagEdge { from: *position - 1, to: to as u32, loss });
            }
            to += 1;
        }
        // The sources are the successors of one more node, where every path begins.
        let begin = nodes.len() as u32;
        for position in 0..begin {
            if (searched.is_source)(nodes[position as usize]) {
                edges.push(DagEdge { from: begin, to: position, loss: 0.0 });
            }
        }
        let mut edges = sorted_by(&edges, |edge| u64::from(edge.from) << 32 | u64::from(edge.to));
        // Two steps may join the same cells, and then the better one counts.
        edges.dedup_by(|edge, kept| {
            let is_repeat = edge.from == kept.from && edge.to == kept.to;
            if is_repeat {
                kept.loss = kept.loss.min(edge.loss);
            }
            is_repeat
        });

        // Count each node's edges, and then add the counts up.
        let mut starts = vec![0; nodes.len() + 2];
        let mut successors = Vec::with_capacity(edges.len());
        let mut losses = Vec::with_capacity(edges.len());
        for edge in &edges {
            starts[edge.from as usize + 1] += 1;
            successors.push(edge.to);
            losses.push(edge.loss);
        }
        for position in 1..starts.len() {
            starts[position] += starts[position - 1];
        }
        (Self { nodes, goals: goals.len(), starts, successors }, losses)
    }

    /// The range of `successors` that holds a node's successors.
    pub fn after(&self, node: usize) -> Range<usize> {
        self.starts[node]..self.starts[node + 1]
    }

    /// The range of `successors` that holds the sources.
    pub fn sources(&self) -> Range<usize> {
        self.after(self.nodes.len())
    }

    /// The number of paths. `None` if it overflows a `u128`, or if there is a cycle.
    ///
    /// Nodes are taken in topological order (Kahn, 1962), which never reaches the nodes on a cycle.
    pub fn count(&self) -> Option<u128> {
        let begin = self.nodes.len();
        let mut paths_to = vec![0_u128; begin + 1];
        paths_to[begin] = 1;
        // For each node, how many edges into it have yet to be counted.
        let mut waiting_for = vec![0_u32; begin];
        for &to in &self.successors {
            waiting_for[to as usize] += 1;
        }
        let mut ready = vec![begin];
        while let Some(from) = ready.pop() {
            for &to in &self.successors[self.after(from)] {
                let to = to as usize;
                // Every node leads to a goal, so the total would overflow too.
                paths_to[to] = paths_to[to].checked_add(paths_to[from])?;
                waiting_for[to] -= 1;
                if waiting_for[to] == 0 {
                    ready.push(to);
                }
            }
        }
        let is_acyclic = waiting_for.iter().all(|&count| count == 0);
        let total =
            paths_to[..self.goals].iter().try_fold(0, |total, &paths| paths.checked_add(total));
        total.filter(|_| is_acyclic)
    }

    /// For each node, an upper bound on the total loss of any path to it. Nodes are taken in
    /// *levels* of equal distance, since steps of cost 0 inside a level may form cycles.
    fn worst_losses(&self, losses: &[f64], distance: &dyn Fn(u32) -> f64) -> Vec<f64> {
        // Distances are not negative, so they sort as their bits do.
        let levels: Vec<u64> = self.nodes.iter().map(|&node| distance(node).to_bits()).collect();
        let in_order = sorted_places(&levels);
        let mut worst = vec![0.0_f64; self.nodes.len()];
        for level in in_order.chunk_by(|&a, &b| levels[a] == levels[b]) {
            // A step of cost 0 may carry the worst loss of any node in its level.
            let most = level.iter().fold(0.0_f64, |most, &node| most.max(worst[node]));
            for &from in level {
                for &to in &self.successors[self.after(from)] {
                    if levels[to as usize] == levels[from] {
                        worst[to as usize] = most;
                    }
                }
            }
            for &from in level {
                for edge in self.after(from) {
                    let to = self.successors[edge] as usize;
                    worst[to] = worst[to].max(worst[from] + losses[edge]);
                }
            }
        }
        worst
    }

    /// An iterator over each path's nodes, built on demand. If there is a cycle, the iterator never
    /// ends.
    pub fn paths(&self) -> impl Iterator<Item = Vec<u32>> + '_ {
        // For each node of the latest path, a range of `successors`: the node itself, and then its
        // untried alternatives.
        let mut choices = vec![self.sources()];
        // If the rule has forbidden a step since the search, there may be no path at all.
        choices.pop_if(|sources| sources.start == sources.end);
        std::iter::from_fn(move || {
            let chosen = |choice: &Range<usize>| self.successors[choice.start] as usize;
            // Follow first choices to a goal.
            while let last = chosen(choices.last()?)
                && last >= self.goals
            {
                choices.push(self.after(last));
            }
            let path = choices.iter().map(|choice| self.nodes[chosen(choice)]).collect();
            // A step that costs nothing may lead on from a goal.
            let beyond = self.after(chosen(choices.last()?));
            if beyond.is_empty() {
                // Back up to the last node that has another choice, and take that.
                while choices.pop_if(|choice| choice.len() == 1).is_some() {}
                choices.last_mut().into_iter().for_each(|choice| choice.start += 1);
            } else {
                choices.push(beyond);
            }
            Some(path)
        })
    }
}
