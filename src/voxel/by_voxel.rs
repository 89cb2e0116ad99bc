//! A search one voxel at a time, in the shared best-first loop. It serves any rule and any moves,
//! and it is the search that reports a bad cost, since it asks only about the steps out of voxels
//! that it has reached.

use std::cell::RefCell;
use std::task::Poll;

use super::graph::Graph;
use super::heuristic::OpenSpace;
use super::plan::{Goals, Query};
use super::store::Store;
use super::tiling::Tiling;
use super::tuning::{EXPANSIONS_PER_ROUND, ROUNDS_PER_REPORT, STEPS_NEARER_PER_ROUND};
use super::{Voxel, shifted};
use crate::Error;
use crate::search::{BestFirst, Edge, Label, Labels, NodeHeuristic, Parent, Space, Until};

/// The store has two writers: the best-first loop sets labels, and [`Voxels`] adds the blocks that
/// hold them.
#[derive(Clone, Copy)]
struct SharedStore<'a, 's>(&'a RefCell<&'s mut Store>);

impl Labels<f64> for SharedStore<'_, '_> {
    #[inline(always)]
    fn get(&self, node: u32) -> Label<f64> {
        self.0.borrow().get(node)
    }

    #[inline(always)]
    fn set(&mut self, node: u32, label: Label<f64>, from: u32) {
        self.0.borrow_mut().set(node, label, from);
    }

    #[inline(always)]
    fn close(&mut self, node: u32) {
        self.0.borrow_mut().close(node);
    }
}

struct Voxels<'a, 's> {
    graph: &'a Graph<'a>,
    store: SharedStore<'a, 's>,
    /// The node and the position of the head of the last edge, which the heuristic is asked about
    /// next.
    last_head: (u32, Voxel),
}

impl Space for Voxels<'_, '_> {
    type Error = Error;

    #[inline(always)]
    fn expand(&mut self, node: u32, mut visit: impl FnMut(&Self, Edge)) -> Result<(), Error> {
        let graph = self.graph;
        let (tiling, tail, home) = {
            let store = self.store.0.borrow();
            (store.tiling, store.pos(node), *store.block_of(node))
        };
        let mut first_invalid = None;
        graph.for_each_step(
            tail,
            self.store.get(node).parent(),
            #[inline(always)]
            |step| {
                if step.rate >= graph.least_rate.valid {
                    let pos = shifted(tail, graph.heading(step.direction));
                    let local = tiling.local(pos);
                    let head = match Tiling::share_a_block(local, home.origin) {
                        true => home.node(local),
                        false => self.store.0.borrow_mut().touch_node(pos),
                    };
                    self.last_head = (head, pos);
                    let is_at_min_rate = step.rate == graph.least_rate.for_heuristics;
                    visit(
                        self,
                        Edge {
                            head,
                            parent: Parent(step.direction as u8),
                            cost: step.cost,
                            is_at_min_rate,
                        },
                    );
                } else {
                    first_invalid = first_invalid.or(Some(step));
                }
            },
        );
        first_invalid.map_or(Ok(()), |step| Err(graph.cost_error(tail, step)))
    }

    fn report_overflow(&self, node: u32) -> Result<(), Error> {
        Err(Error::VoxelCostOverflow { pos: self.store.0.borrow().pos(node) })
    }
}

impl NodeHeuristic<Voxels<'_, '_>> for OpenSpace {
    #[inline(always)]
    fn of(&self, space: &Voxels<'_, '_>, node: u32) -> f64 {
        match space.last_head {
            _ if self.is_zero() => 0.0,
            (head, pos) if head == node => self.at(pos),
            _ => self.at(space.store.0.borrow().pos(node)),
        }
    }

    #[inline(always)]
    fn is_aimed(&self) -> bool {
        !self.is_zero()
    }
}

/// Searches into an empty `store`, and returns the node of the nearest goal if it finds one. With
/// `idle_rounds` this is a trial: it returns `Pending` once that many rounds have been
/// [idle](STEPS_NEARER_PER_ROUND).
pub(super) fn search(
    graph: &Graph<'_>,
    query: &Query<'_>,
    heuristic: &OpenSpace,
    store: &mut Store,
    mut idle_rounds: Option<usize>,
) -> Result<Poll<Option<u32>>, Error> {
    let store = SharedStore(&RefCell::new(store));
    let space = &mut Voxels { graph, store, last_head: (0, [0; 3]) };
    let until = if matches!(query.goals, Goals::None) { Until::Exhausted } else { Until::OneGoal };
    let mut search = BestFirst::new(store, until, query.limit);
    let grow = || store.0.borrow_mut().grow_early().ok_or_else(|| graph.too_large());
    for &root in query.roots {
        grow()?;
        let node = store.0.borrow_mut().touch_node(root);
        search.add_root(node, 0.0, heuristic.at(root));
    }
    let is_goal = |_: &_, node| {
        !matches!(query.goals, Goals::None) && query.goals.contains(store.0.borrow().pos(node))
    };
    let shortest_step = graph.moves.iter().map(|step| step.length).fold(f64::INFINITY, f64::min);
    let headway = STEPS_NEARER_PER_ROUND * shortest_step * graph.least_rate.for_heuristics;
    let mut round = 0;
    loop {
        grow()?;
        let least_h = search.least_h;
        let outcome = search.advance(space, heuristic, is_goal, EXPANSIONS_PER_ROUND)?;
        if outcome.is_ready() || round % ROUNDS_PER_REPORT == 0 {
            query.report(search.reached)?;
        }
        round += 1;
        if outcome.is_ready() {
            return Ok(Poll::Ready(search.goals.first().copied()));
        } else if let Some(rounds) =
            idle_rounds.as_mut().filter(|_| search.least_h >= least_h - headway)
        {
            if *rounds <= 1 {
                return Ok(Poll::Pending);
            }
            *rounds -= 1;
        }
    }
}
