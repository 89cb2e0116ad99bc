//! Strong components by the path-based method (Gabow, 2000).
//!
//! A depth-first walk divides its path into stretches that are known to be strongly connected. The
//! first node of each is its *leader*. An edge back into a stretch closes a cycle, which unites
//! that stretch with all the later ones. When the walk leaves a leader, the leader's component is
//! complete.

use crate::support::UnionFind;

#[derive(Clone, Copy)]
pub(super) struct OneWayEdge {
    pub from: u32,
    pub to: u32,
}

/// Unites the sets that lie on a cycle of `edges`.
pub(super) fn unite_cycles(sets: &mut UnionFind<Vec<u32>>, mut edges: Vec<OneWayEdge>) {
    // The walk takes each set as one node, named by the root that it has now.
    for edge in &mut edges {
        edge.from = sets.find(edge.from);
        edge.to = sets.find(edge.to);
    }
    let mut walk = GabowWalk::new(sets, &edges);
    for edge in &edges {
        if !walk.has_reached(edge.from) {
            walk.explore(edge.from);
        }
    }
}

/// The edges that the walk has yet to follow, as a linked list for each node.
struct UnfollowedEdges<'a> {
    edges: &'a [OneWayEdge],
    /// For each node, the index of its first edge.
    first: Vec<usize>,
    /// For each edge, the index of the next edge out of the same node.
    next: Vec<usize>,
}

impl<'a> UnfollowedEdges<'a> {
    /// Ends a list. No edge has this index, and an `Option` would double the size of the lists.
    const END: usize = usize::MAX;

    fn new(nodes: usize, edges: &'a [OneWayEdge]) -> Self {
        let mut first = vec![Self::END; nodes];
        let mut next = Vec::with_capacity(edges.len());
        for (index, edge) in edges.iter().enumerate() {
            next.push(first[edge.from as usize]);
            first[edge.from as usize] = index;
        }
        Self { edges, first, next }
    }

    /// Removes an edge out of a node, and returns where it leads.
    #[inline]
    fn pop(&mut self, node: u32) -> Option<u32> {
        let index = self.first[node as usize];
        let edge = self.edges.get(index)?;
        self.first[node as usize] = self.next[index];
        Some(edge.to)
    }
}

struct GabowWalk<'a> {
    sets: &'a mut UnionFind<Vec<u32>>,
    unfollowed: UnfollowedEdges<'a>,
    /// For each node, how many nodes were reached before it.
    preorder: Vec<u32>,
    reached: u32,
    /// For the root of each set, whether the set is a complete component.
    is_complete: Vec<bool>,
    path: Vec<u32>,
    /// The nodes of the path that no cycle has yet tied to an earlier one.
    leaders: Vec<u32>,
}

impl<'a> GabowWalk<'a> {
    /// The preorder of a node that has not been reached: later than any that has.
    const UNREACHED: u32 = u32::MAX;

    fn new(sets: &'a mut UnionFind<Vec<u32>>, edges: &'a [OneWayEdge]) -> Self {
        let nodes = sets.node_count();
        Self {
            sets,
            unfollowed: UnfollowedEdges::new(nodes, edges),
            preorder: vec![Self::UNREACHED; nodes],
            reached: 0,
            is_complete: vec![false; nodes],
            path: Vec::new(),
            leaders: Vec::new(),
        }
    }

    #[inline]
    fn has_reached(&self, node: u32) -> bool {
        self.preorder[node as usize] != Self::UNREACHED
    }

    /// Completes every component that `start` leads to.
    fn explore(&mut self, start: u32) {
        self.enter(start);
        while let Some(&node) = self.path.last() {
            match self.unfollowed.pop(node) {
                Some(to) if self.has_reached(to) => self.revisit(to),
                Some(to) => self.enter(to),
                None => self.leave(node),
            }
        }
    }

    #[inline]
    fn enter(&mut self, node: u32) {
        self.preorder[node as usize] = self.reached;
        self.reached += 1;
        self.path.push(node);
        self.leaders.push(node);
    }

    /// Follows an edge to a reached node. That closes a cycle, unless the node's component is
    /// complete.
    #[inline]
    fn revisit(&mut self, node: u32) {
        if self.is_complete[self.sets.find(node) as usize] {
            return;
        }
        let is_later =
            |leader: &mut u32| self.preorder[*leader as usize] > self.preorder[node as usize];
        while let Some(leader) = self.leaders.pop_if(is_later) {
            self.sets.unite(leader, node);
        }
    }

    /// Steps back from the last node of the path.
    #[inline]
    fn leave(&mut self, node: u32) {
        self.path.pop();
        if self.leaders.pop_if(|leader| *leader == node).is_some() {
            self.is_complete[self.sets.find(node) as usize] = true;
        }
    }
}
