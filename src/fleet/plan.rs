//! Finds a whole plan by lazy constraints addition search (K. Okumura, *LaCAM: search-based
//! algorithm for quick multi-agent pathfinding*, AAAI 2023).
//!
//! LaCAM is a depth-first search over configurations. Each visit to a configuration generates a
//! single successor, by running a [`Tick`] under the next of its [`Constraints`]. So the search
//! mostly runs straight to the goals, yet it eventually generates every successor. When it runs
//! into a jam, it pushes the starting configuration again, and leaves the rest of its stack for
//! later.

use std::hash::BuildHasher;

use super::constraints::Constraints;
use super::progress::Progress;
use super::roster::occupy;
use super::{NONE, Problem, StepTable, Tick};
use crate::Error;
use crate::support::{QuickHashing, QuickMap, sorted_by, trace};

/// The first node's number.
const START: u32 = 0;

/// The search fails once its nodes and its stack take more than this.
const MAX_BYTES: usize = 1 << 30;

/// What a node stores for each member: a cell, and an entry in the priority order. These sizes are
/// constants so that memory is counted the same way on every platform.
const BYTES_PER_MEMBER: usize = 8;
/// A node's share of the node list and the hash table, allowing for their growth.
const BYTES_PER_NODE: usize = 188;
/// An entry's share of the stack, allowing for its growth.
const BYTES_PER_VISIT: usize = 12;

struct Node {
    cells: Box<[u32]>,
    /// The members by priority.
    order: Box<[u32]>,
    constraints: Constraints,
    parent: u32,
    /// An earlier node with the same hash, or `NONE`.
    next_with_same_hash: u32,
}

/// The configurations that have been reached.
#[derive(Default)]
struct Explored {
    nodes: Vec<Node>,
    last_by_hash: QuickMap<u32, u32>,
}

/// Returns each member's cells up to its last arrival at its goal, or `None` if there is no plan.
/// No two members may share a goal.
pub(super) fn plan(
    problem: &Problem<'_>,
    starts: &[u32],
    tries: usize,
) -> Result<Option<Vec<Vec<u32>>>, Error> {
    let members: Vec<u32> = (0..starts.len() as u32).collect();
    let first_steps = |member: u32| problem.steps_left(member, starts[member as usize]);
    if members.iter().any(|&member| first_steps(member) == StepTable::UNREACHED) {
        return Ok(None);
    }
    let farthest_first = sorted_by(&members, |&member| (!first_steps(member)).into());
    let have_arrived =
        |cells: &[u32]| (0..).zip(cells).all(|(member, &cell)| problem.is_idle(member, cell));
    let tick = &mut Tick::new(problem.roadmap.cell_count());
    let occupants = &mut vec![NONE; problem.roadmap.cell_count()];
    Search { problem, tick, occupants }.run(starts, &farthest_first, &have_arrived, tries)
}

/// A problem, with scratch tables of its map's size.
pub(super) struct Search<'a> {
    pub problem: &'a Problem<'a>,
    pub tick: &'a mut Tick,
    /// The member on each cell. Every entry must be `NONE` before a search, and is `NONE` again
    /// afterwards.
    pub occupants: &'a mut [u32],
}

impl Search<'_> {
    /// Searches for a configuration that satisfies `is_end`, and returns each member's cells up to
    /// its last move. `order` lists the members by their priority at the start.
    pub fn run(
        self,
        starts: &[u32],
        order: &[u32],
        is_end: &dyn Fn(&[u32]) -> bool,
        tries: usize,
    ) -> Result<Option<Vec<Vec<u32>>>, Error> {
        let Self { problem, tick, occupants } = self;
        let node_bytes = BYTES_PER_MEMBER * starts.len() + BYTES_PER_NODE;
        let mut explored = Explored::default();
        let mut stack = vec![explored.find_or_add(problem, starts, NONE, order)];
        let mut forced = Vec::new();
        let mut progress = Progress::new();
        let mut tried = 0;
        while let Some(&top) = stack.last() {
            let bytes = explored.nodes.len() * node_bytes + stack.len() * BYTES_PER_VISIT;
            let Node { cells, order, constraints, .. } = &mut explored.nodes[top as usize];
            if is_end(cells) {
                return Ok(Some(explored.paths_to(top)));
            } else if !constraints.next(problem.roadmap, cells, order, &mut forced) {
                stack.pop();
                continue;
            } else if tried == tries {
                return Err(Error::OutOfTries { tries, reason: "allow more tries" });
            } else if bytes > MAX_BYTES {
                let reason = "the search has filled its 1 GiB of memory";
                return Err(Error::OutOfTries { tries: tried, reason });
            }
            tried += 1;
            occupy(occupants, &[], cells);
            let is_found = tick.choose(problem, cells, occupants, order, &forced);
            occupy(occupants, cells, &[]);
            if is_found {
                // A known configuration is pushed again too. It keeps its first parent, so the plan
                // omits the cycle that led back to it.
                let order = order.to_vec();
                stack.push(explored.find_or_add(problem, &tick.next, top, &order));
                if progress.is_hopeless(problem, &tick.next, order[0]) {
                    stack.push(START);
                }
            }
        }
        Ok(None)
    }
}

impl Explored {
    /// Returns the number of the node for `cells`, adding the node if it is new. `order` is the
    /// parent's priority order.
    #[inline(never)]
    fn find_or_add(
        &mut self,
        problem: &Problem<'_>,
        cells: &[u32],
        parent: u32,
        order: &[u32],
    ) -> u32 {
        let hash = QuickHashing::default().hash_one(cells) as u32;
        let next_with_same_hash = self.last_by_hash.get(&hash).copied().unwrap_or(NONE);
        let mut known = next_with_same_hash;
        while let Some(node) = self.nodes.get(known as usize) {
            if *node.cells == *cells {
                return known;
            }
            known = node.next_with_same_hash;
        }
        let mut order = order.to_vec();
        problem.put_idle_last(&mut order, cells);
        let number = self.nodes.len() as u32;
        let constraints = Constraints::default();
        self.nodes.push(Node {
            cells: cells.into(),
            order: order.into(),
            constraints,
            parent,
            next_with_same_hash,
        });
        self.last_by_hash.insert(hash, number);
        number
    }

    fn paths_to(&self, end: u32) -> Vec<Vec<u32>> {
        let parent =
            |node: u32| Some(self.nodes[node as usize].parent).filter(|&parent| parent != NONE);
        let backwards = trace(end, 0, parent);
        let goals = &self.nodes[end as usize].cells;
        let mut paths = Vec::with_capacity(goals.len());
        for (member, &goal) in goals.iter().enumerate() {
            let cell = |&node: &u32| self.nodes[node as usize].cells[member];
            let ticks_at_goal = backwards.iter().take_while(|node| cell(node) == goal).count();
            paths.push(backwards[ticks_at_goal - 1..].iter().rev().map(cell).collect());
        }
        paths
    }
}
