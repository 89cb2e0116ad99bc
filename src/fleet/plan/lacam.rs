//! Finds a whole plan by lazy constraints addition search (K. Okumura, *LaCAM: search-based
//! algorithm for quick multi-agent pathfinding*, AAAI 2023).
//!
//! LaCAM is a depth-first search over configurations. Each visit to a configuration generates a
//! single successor, by running a [`Tick`] under the next of its [`Constraints`]. So the search
//! mostly runs straight to the goals, yet it eventually generates every successor. When it runs
//! into a jam, it pushes the starting configuration again, and leaves the rest of its stack for
//! later. If fresh starts keep failing, a [`Finisher`] takes over from the best configuration.

use std::hash::BuildHasher;
use std::mem::{replace, take};

use super::constraints::Constraints;
use super::progress::Progress;
use crate::Error;
use crate::fleet::passing::Scene;
use crate::fleet::problem::put_idle_last;
use crate::fleet::roster::occupy;
use crate::fleet::tick::Constraint;
use crate::fleet::tuning::PLAIN_RESTARTS;
use crate::fleet::{NONE, Problem, Tick};
use crate::support::{QuickHashing, QuickMap, trace};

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

/// Each member's cell at each tick, up to its last move.
pub(super) type Paths = Vec<Vec<u32>>;

/// Tries to finish a plan from a configuration at which the search has given up. It is also given
/// that configuration's occupants, and the number of tries since it was last called.
pub(super) type Finisher<'a> = &'a dyn Fn(&[u32], &mut [u32], usize) -> Option<Paths>;

/// A problem, with scratch tables of its map's size.
pub(in crate::fleet) struct Search<'a> {
    problem: &'a Problem<'a>,
    tick: &'a mut Tick,
    /// The member on each cell. Every entry must be `NONE` before a search, and is `NONE` again
    /// afterwards.
    occupants: &'a mut [u32],
    explored: Explored,
    pub tried: usize,
}

impl<'a> Search<'a> {
    /// `order` lists the members by their priority at the start.
    pub fn new(
        problem: &'a Problem<'a>,
        tick: &'a mut Tick,
        occupants: &'a mut [u32],
        starts: &[u32],
        order: &[u32],
    ) -> Self {
        let mut explored = Explored::default();
        explored.find_or_add(problem, starts, NONE, order);
        Self { problem, tick, occupants, explored, tried: 0 }
    }

    /// Searches for a configuration that satisfies `is_end`, and returns the paths to it.
    pub fn run(
        &mut self,
        is_end: &dyn Fn(&[u32]) -> bool,
        tries: usize,
        finisher: Option<Finisher<'_>>,
    ) -> Result<Option<Paths>, Error> {
        let Self { problem, tick, occupants, explored, tried } = self;
        let node_bytes = BYTES_PER_MEMBER * problem.travellers.len() + BYTES_PER_NODE;
        let mut stack = vec![START];
        let mut forced = Vec::new();
        let mut progress = Progress::new();
        let mut tried_before_finisher = 0;
        let mut is_time_to_finish = false;
        while let Some(&top) = stack.last() {
            let is_last_chance = *tried == tries && progress.restarts > 0;
            if let Some(finish) =
                finisher.filter(|_| take(&mut is_time_to_finish) || is_last_chance)
            {
                let cells = &explored.nodes[progress.best_node as usize].cells;
                occupy(occupants, &[], cells);
                let ending =
                    finish(cells, occupants, *tried - replace(&mut tried_before_finisher, *tried));
                occupy(occupants, cells, &[]);
                if let Some(ending) = ending {
                    return Ok(Some(explored.paths_to(progress.best_node, &ending)));
                }
            }
            let bytes = explored.nodes.len() * node_bytes + stack.len() * BYTES_PER_VISIT;
            let Node { cells, order, constraints, .. } = &mut explored.nodes[top as usize];
            if is_end(cells) {
                return Ok(Some(explored.paths_to(top, &[])));
            } else if !constraints.next(problem, cells, order, &mut forced) {
                stack.pop();
                continue;
            } else if *tried == tries {
                return Err(Error::OutOfTries { tries, reason: "allow more tries" });
            } else if bytes > MAX_BYTES {
                let reason = "the search has filled its 1 GiB of memory";
                return Err(Error::OutOfTries { tries: *tried, reason });
            }
            *tried += 1;
            occupy(occupants, &[], cells);
            let is_found = tick.choose(&Scene::new(problem, cells, occupants), order, &forced);
            occupy(occupants, cells, &[]);
            // A constraint may have forced a member through a one-way step from which it cannot
            // return.
            let is_astray = |&Constraint { member, cell }| problem.is_astray(member, cell);
            if !is_found || forced.iter().any(is_astray) {
                continue;
            }
            // A known configuration is pushed again too. It keeps its first parent, so the plan
            // omits the cycle that led back to it.
            let order = order.to_vec();
            let node = explored.find_or_add(problem, &tick.next, top, &order);
            stack.push(node);
            if progress.is_hopeless(problem, node, &tick.next, order[0]) {
                stack.push(START);
                // A fresh start that succeeds gives a better plan, so it gets the first few
                // chances.
                is_time_to_finish = progress.restarts > PLAIN_RESTARTS;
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
        put_idle_last(&mut order, |member| problem.is_idle(member, cells[member as usize]));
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

    /// The paths from the start to the node `end`, followed by those in `ending`.
    #[inline(never)]
    fn paths_to(&self, end: u32, ending: &[Vec<u32>]) -> Paths {
        let parent =
            |node: u32| Some(self.nodes[node as usize].parent).filter(|&parent| parent != NONE);
        let backwards = trace(end, 0, parent);
        let mut paths = Vec::new();
        for member in 0..self.nodes[0].cells.len() {
            let cell = |&node: &u32| self.nodes[node as usize].cells[member];
            let mut path: Vec<u32> = backwards.iter().rev().map(cell).collect();
            path.extend_from_slice(
                ending.get(member).and_then(|rest| rest.get(1..)).unwrap_or(&[]),
            );
            while matches!(path[..], [.., before, last] if before == last) {
                path.pop();
            }
            path.shrink_to_fit();
            paths.push(path);
        }
        paths
    }
}
