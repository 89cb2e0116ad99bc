//! Finds a member's guide by A*, under the map's costs and the tolls for traffic.
//!
//! A search starts as a trial, under the open-ground heuristic. If the trial takes about as long as
//! a [`StepTable`] would, the search starts again with such a table as its heuristic. The table
//! knows the walls and the links, so it also proves most unreachable goals to be so. If that search
//! takes long too, a third one gets a table that knows the layers, one-way steps and barriers.
//!
//! Tolls that no route can avoid, such as those around a goal that a crowd shares, would make A*
//! search the whole map. A search that grows too wide therefore starts again with a greedier
//! heuristic.

use std::convert::Infallible;

use super::traffic::Tolls;
use crate::fleet::flood::Flood;
use crate::fleet::roadmap::{Access, Roadmap, directions};
use crate::fleet::tuning::{
    CELLS_PER_EXPANSION, EXPANSIONS_PER_STEP, EXTRA_INFLATIONS, INFLATION_WITH_A_TABLE,
    LEAST_TRIAL, POCKET_CELLS, TRIALS_PER_EXACT_TABLE,
};
use crate::fleet::{NONE, StepTable};
use crate::moves::{Board, KING, opposite};
use crate::search::{
    BestFirst, CellLabels, Edge, Heuristic, Labels, NodeHeuristic, OpenGround, OpenList, Parent,
    Space, Until,
};
use crate::support::{PackedHeap, Pooled, greater, trace};

/// What the searches of one tick share.
#[derive(Default)]
pub(super) struct GuideSearch {
    /// The work done so far, in cells reached.
    pub work: usize,
    /// The last goal that needed a table, with that table. A group is often sent to one goal.
    table: Option<(u32, StepTable)>,
    /// How many times searches for that goal have grown too wide.
    restarts: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Trip<'a> {
    pub roadmap: &'a Roadmap,
    pub tolls: Tolls<'a>,
    pub start: u32,
    pub goal: u32,
    pub access: Access,
}

/// A search used up its expansions.
struct OutOfBudget;

impl GuideSearch {
    /// Returns a path from the goal back to the start, or `None` if there is none.
    pub fn run(&mut self, trip: Trip<'_>) -> Option<Vec<u32>> {
        let Trip { roadmap, goal, .. } = trip;
        let table_work = roadmap.cell_count() / CELLS_PER_EXPANSION;
        let trial = table_work + LEAST_TRIAL;
        let typical = trip.tolls.typical;
        if !roadmap.is_open(goal) {
            return None;
        } else if self.table.as_ref().is_none_or(|&(known, _)| known != goal) {
            if let Ok(path) = best_first(trip, None, typical, trial, &mut self.work) {
                return path;
            } else if is_shut_in(trip) {
                return None;
            }
            self.work += table_work;
            self.restarts = 0;
            // Without the memory for a table, the search only takes longer.
            self.table = StepTable::round_walls(roadmap, goal).ok().map(|table| (goal, table));
        }
        let table = self.table.as_ref().map(|(_, table)| table);
        let mut inflation = typical * INFLATION_WITH_A_TABLE;
        // On a map with costs, it may be the costs that make a search wide. A greedier heuristic
        // would ignore them, so such a search never starts again.
        if let Some(table) = table.filter(|_| typical > 0.0 && roadmap.rates.is_empty()) {
            let steps = table.get(trip.start) as usize;
            let budget = steps.saturating_mul(EXPANSIONS_PER_STEP).saturating_add(LEAST_TRIAL);
            for extra in &EXTRA_INFLATIONS[self.restarts..] {
                if let Ok(path) =
                    best_first(trip, Some(table), inflation + extra, budget, &mut self.work)
                {
                    return path;
                }
                self.restarts += 1;
            }
            inflation += EXTRA_INFLATIONS[EXTRA_INFLATIONS.len() - 1];
        }
        let is_exact = roadmap.are_steps_reversible() && roadmap.barrier_count == 0;
        let budget = if is_exact { usize::MAX } else { TRIALS_PER_EXACT_TABLE * trial };
        if let Ok(path) = best_first(trip, table, inflation, budget, &mut self.work) {
            return path;
        }
        self.work += TRIALS_PER_EXACT_TABLE * table_work;
        let exact = StepTable::with_access(roadmap, goal, trip.access).ok();
        best_first(trip, exact.as_ref(), inflation, usize::MAX, &mut self.work).ok()?
    }
}

/// Whether the goal lies in a small pocket that the member cannot enter. Holds, layers and one-way
/// steps can make such a pocket, and a table knows nothing of those.
fn is_shut_in(trip: Trip<'_>) -> bool {
    let mut pocket = Flood::from(trip.goal);
    let spread = |cell, tails: &mut _| trip.roadmap.list_predecessors(cell, trip.access, tails);
    (0..POCKET_CELLS).any(|_| pocket.next(&spread).is_none()) && pocket.rank(trip.start) == NONE
}

/// Expands at most `budget` cells, and adds the cells that it reaches to `work`.
#[inline(never)]
fn best_first(
    mut trip: Trip<'_>,
    table: Option<&StepTable>,
    inflation: f32,
    budget: usize,
    work: &mut usize,
) -> Result<Option<Vec<u32>>, OutOfBudget> {
    let Trip { roadmap, start, goal, .. } = trip;
    if table.is_some_and(|table| table.get(start) == StepTable::UNREACHED) {
        return Ok(None);
    }
    let layout = roadmap.layout();
    // Inflating the heuristic by the expected tolls keeps the search narrow (weighted A*). With no
    // traffic there are no tolls, so a lone member gets a cheapest path.
    let step_cost = f64::from(roadmap.least_cost()) * f64::from(1.0 + inflation);
    let board = Board { layout, moves: roadmap.moves, backward: false };
    // A link may beat any bound that comes from geometry.
    let goals = if roadmap.link_ends.is_empty() { &[goal][..] } else { &[] };
    let ground = OpenGround::new(&board, goals, step_cost);
    let heuristic = CostLeft { ground, table, step_cost };
    let open = DepthFirstHeap {
        entries: Pooled::take(),
        last_key: 0.0,
        rank: u32::MAX - KING.len() as u32,
    };
    let mut search =
        BestFirst::with_open_list(CellLabels::new(layout), open, Until::OneGoal, f64::INFINITY);
    search.add_root(start, 0.0, heuristic.of(&trip, start));
    let Ok(outcome) = search.advance(&mut trip, &heuristic, |_, cell| cell == goal, budget);
    *work += search.reached;
    if outcome.is_pending() {
        return Err(OutOfBudget);
    }
    let labels = &search.labels;
    let parent = |cell: u32| match labels.get(cell).parent() {
        Parent::ELSEWHERE => labels.nonlocal_parents.get(&cell).copied(),
        parent => Some(roadmap.beside(cell, opposite(parent.direction()?))),
    };
    Ok(search.goals.first().map(|&goal| trace(goal, 0, parent)))
}

impl Space for Trip<'_> {
    type Error = Infallible;

    #[inline(always)]
    fn expand(&mut self, cell: u32, mut visit: impl FnMut(&Self, Edge)) -> Result<(), Infallible> {
        let Self { roadmap, tolls, access, .. } = *self;
        let mut exits = directions(roadmap.exits(cell, access));
        let mut links = roadmap.neighbors_by_link(cell, access);
        // One loop serves both kinds of edge, so that `visit` is inlined only once.
        loop {
            let edge = if let Some(direction) = exits.next() {
                let rate =
                    roadmap.rate(cell, direction) * (1.0 + tolls.on_step(roadmap, cell, direction));
                Edge {
                    head: roadmap.beside(cell, direction),
                    parent: Parent(direction as u8),
                    cost: f64::from(rate) * roadmap.lengths[direction],
                    is_at_min_rate: tolls.typical == 0.0 && rate == roadmap.least_cost(),
                }
            } else if let Some(head) = links.next() {
                Edge::elsewhere(head, roadmap.least_cost().into())
            } else {
                return Ok(());
            };
            visit(self, edge);
        }
    }
}

/// An estimate of the cost from a cell to the goal.
struct CostLeft<'a> {
    ground: OpenGround,
    table: Option<&'a StepTable>,
    /// What each of the table's steps is taken to cost.
    step_cost: f64,
}

impl NodeHeuristic<Trip<'_>> for CostLeft<'_> {
    #[inline(always)]
    fn of(&self, trip: &Trip<'_>, cell: u32) -> f64 {
        let steps = self.table.map_or(0, |table| table.get(cell));
        greater(self.ground.at(|| trip.roadmap.pos(cell)), self.step_cost * f64::from(steps))
    }

    #[inline(always)]
    fn is_aimed(&self) -> bool {
        true
    }
}

/// An open list whose keys may fall, as they do under an inflated heuristic. Of equal keys, it pops
/// the heads of the latest expansion first, in the order in which they were pushed. Straight steps
/// are pushed before diagonals, so a guide does not wander where both cost the same.
struct DepthFirstHeap {
    /// From the most significant end, an entry has the 64 bits of a key, 32 of its rank among ties,
    /// and 32 of the cell.
    entries: Pooled<PackedHeap>,
    last_key: f64,
    /// The rank of the next entry.
    rank: u32,
}

impl OpenList for DepthFirstHeap {
    #[inline]
    fn push(&mut self, key: f64, cell: u32) {
        let low_half = u64::from(self.rank) << 32 | u64::from(cell);
        self.entries.push(u128::from(key.to_bits()) << 64 | u128::from(low_half));
        self.rank = self.rank.wrapping_add(1);
    }

    #[inline]
    fn pop(&mut self) -> Option<u32> {
        let entry = self.entries.pop()?;
        self.last_key = f64::from_bits((entry >> 64) as u64);
        // This leaves room for the eight heads of each of the two expansions.
        self.rank = self.rank.wrapping_sub(2 * KING.len() as u32);
        Some(entry as u32)
    }

    #[inline]
    fn last_key(&self) -> f64 {
        self.last_key
    }
}
