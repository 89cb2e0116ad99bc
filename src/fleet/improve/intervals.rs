//! Finds one member's quickest path around the others, by safe interval path planning (Phillips and
//! Likhachev, ICRA 2011). The intervals form a `Space` for the best-first loop.
//!
//! A node is an *interval*: a run of ticks during which a cell is free, between two other members'
//! stays. A node's distance is the earliest arrival in its interval, since the member can wait
//! there until any later tick of it.

use std::cell::RefCell;
use std::convert::Infallible;
use std::task::Poll;

use super::reservations::{FOREVER, Reservations};
use crate::fleet::{Access, Problem};
use crate::search::{BestFirst, Edge, Label, Labels, NodeHeuristic, Parent, Space, Until};
use crate::support::{Paged, Pooled, trace};

/// Returns the member's cell at each tick of a quickest path between the ends of its `old` path.
/// Returns `None` unless the member can reach its goal by tick `latest` and then stay there.
pub(super) fn quickest_path(
    problem: &Problem<'_>,
    reservations: &Reservations,
    member: u32,
    old: &[u32],
    latest: usize,
) -> Option<Vec<u32>> {
    let start = old[0];
    let goal = old[old.len() - 1];
    // If another member is on the goal too late, fail now. The search would only find that out
    // after trying every path.
    if reservations.stays(goal).last().is_some_and(|stay| stay.end as usize > latest) {
        return None;
    }
    let nodes = &Nodes::default();
    let mut first_nodes = Pooled::<Paged<u32>>::take();
    first_nodes.cover(problem.roadmap.cell_count());
    let mut space =
        Intervals { problem, access: problem.access(member), reservations, nodes, first_nodes };
    let root = space.first_node(start);
    let last = space.first_node(goal) + reservations.stays(goal).len() as u32;

    let heuristic = StepsLeft { member };
    let mut search = BestFirst::new(nodes, Until::OneGoal, latest as f64);
    search.add_root(root, 0.0, heuristic.of(&space, root));
    while let Ok(Poll::Pending) =
        search.advance(&mut space, &heuristic, |_, node| node == last, usize::MAX)
    {}

    let nodes = nodes.0.borrow();
    let parent = |node: u32| (node != root).then(|| nodes[node as usize].parent);
    let mut path = Vec::new();
    for &node in trace(*search.goals.first()?, 0, parent).iter().rev() {
        let Node { cell, label, .. } = nodes[node as usize];
        path.resize(label.distance as usize, path.last().copied().unwrap_or(start));
        path.push(cell);
    }
    Some(path)
}

#[derive(Clone, Copy)]
struct Node {
    cell: u32,
    /// The first tick at which the cell is taken again.
    end: u32,
    parent: u32,
    label: Label<f64>,
}

/// The nodes, in a `RefCell` because they are shared. The loop writes their labels, and the space
/// reads the labels, since a node's edges depend on the arrival time.
#[derive(Default)]
struct Nodes(RefCell<Vec<Node>>);

impl Labels<f64> for &Nodes {
    #[inline]
    fn get(&self, node: u32) -> Label<f64> {
        self.0.borrow()[node as usize].label
    }

    #[inline]
    fn set(&mut self, node: u32, label: Label<f64>, from: u32) {
        let node = &mut self.0.borrow_mut()[node as usize];
        node.label = label;
        node.parent = from;
    }

    #[inline]
    fn close(&mut self, node: u32) {
        self.0.borrow_mut()[node as usize].label.close();
    }
}

struct Intervals<'a> {
    problem: &'a Problem<'a>,
    access: Access,
    reservations: &'a Reservations,
    nodes: &'a Nodes,
    /// For each cell, one more than the node number of its first interval, or 0 if the search has
    /// not met the cell.
    first_nodes: Pooled<Paged<u32>>,
}

impl Intervals<'_> {
    /// Returns the node number of a cell's first interval, creating the cell's nodes if need be. A
    /// cell has an interval before each of its stays, and one after the last. Some intervals may be
    /// empty.
    #[inline(never)]
    fn first_node(&mut self, cell: u32) -> u32 {
        let first = self.first_nodes.get_mut(cell as usize);
        if *first == 0 {
            let nodes = &mut *self.nodes.0.borrow_mut();
            *first = nodes.len() as u32 + 1;
            let blank = Node { cell, end: FOREVER, parent: 0, label: Label::default() };
            nodes.extend(
                self.reservations.stays(cell).iter().map(|stay| Node { end: stay.start, ..blank }),
            );
            nodes.push(blank);
        }
        *first - 1
    }
}

impl Space for Intervals<'_> {
    type Error = Infallible;

    #[inline(always)]
    fn expand(&mut self, node: u32, mut visit: impl FnMut(&Self, Edge)) -> Result<(), Infallible> {
        let Self { problem, reservations, .. } = *self;
        let Node { cell, end: must_leave, label, .. } = self.nodes.0.borrow()[node as usize];
        let now = label.distance as u32;
        for head in problem.roadmap.neighbors(cell, self.access) {
            let first = self.first_node(head);
            let stays = reservations.stays(head);
            let may_cross = problem.roadmap.crossing(cell, head).is_some();
            let stays_ended = stays.len() - reservations.stays_from(head, now + 1).len();
            for nth in stays_ended..=stays.len() {
                let start = if nth == stays_ended { now + 1 } else { stays[nth - 1].end };
                if start > must_leave || start == FOREVER {
                    break;
                }
                let end = stays
                    .get(nth)
                    .map_or(FOREVER, |stay| stay.start)
                    .min(must_leave.saturating_add(1));
                // A swap is possible only with the member that enters this cell next, at tick
                // `must_leave`.
                let is_clear = |&tick: &u32| {
                    !((may_cross || tick == must_leave)
                        && reservations.obstructs(problem.roadmap, cell, head, tick))
                };
                if let Some(arrival) = (start..end).find(is_clear) {
                    let cost = f64::from(arrival - now);
                    visit(
                        self,
                        Edge {
                            head: first + nth as u32,
                            parent: Parent::ELSEWHERE,
                            cost,
                            is_at_min_rate: true,
                        },
                    );
                }
            }
        }
        Ok(())
    }
}

struct StepsLeft {
    member: u32,
}

impl NodeHeuristic<Intervals<'_>> for StepsLeft {
    #[inline(always)]
    fn of(&self, space: &Intervals<'_>, node: u32) -> f64 {
        space.problem.remoteness(self.member, space.nodes.0.borrow()[node as usize].cell).into()
    }

    #[inline(always)]
    fn is_aimed(&self) -> bool {
        true
    }
}
