//! Chooses the kernel. A search starts in one whose cost follows the area that it covers: the
//! sweep where that applies, and otherwise the queue. If it proves slow there, and has spent about
//! what reading the whole grid costs, it starts again in the flood. So a wrong guess wastes a
//! bounded share of the time.

use fearless_simd::Level;

use super::query::Query;
use super::queue::Queue;
use super::sweep::{Reader, recycle, sweep};
use super::{blocks, entries::entries, flood::flood};
use crate::engines::graph::{Forward, Graph};
use crate::engines::labels::{Dense, Labels, Sparse};
use crate::results::{Field, Path, Store};
use crate::rules::{Board, Cells, CostRule, Moves, Selection};
use crate::values::{Layout, Pos};

/// How much work each kernel may do before the next takes over. Tests force kernels through it.
#[derive(Clone, Copy, Debug)]
pub(in crate::engines) struct Plan {
    /// Cells for the queue. At 0, the search is expected to cover the grid.
    pub cells: usize,
    /// Passes a block for the sweep. At 0, it is not used.
    pub passes: usize,
    pub level: Level,
    /// The most steps that a path may have.
    pub limit: u32,
}

/// A field, and the nearest goals in it in ascending order.
type Found = (Field<u32>, Vec<u32>);

impl Plan {
    /// For a search that may stop early. Twenty passes take about as long as flooding a block.
    pub fn new(layout: Layout, limit: u32) -> Self {
        Self { cells: layout.len() / 64, passes: 20, level: Level::new(), limit }
    }

    /// For a search with no goal.
    pub fn for_field(layout: Layout, limit: u32) -> Self {
        let plan = Self::new(layout, limit);
        if limit as usize >= layout.len() { Self { cells: 0, ..plan } } else { plan }
    }

    pub fn sweeps(self, board: &Board) -> bool {
        self.passes > 0 && blocks::fit(board.layout) && board.moves == Moves::FOUR
    }

    pub(super) fn path<T, R: CostRule<T>>(
        self,
        graph: &Forward<T, R>,
        sources: &[u32],
        goals: Selection<T, impl Cells<T>>,
    ) -> Option<Path> {
        let (field, nearest) = self.until(graph, sources, goals, true);
        into_path(field, nearest.first().copied())
    }

    /// Searches up to the nearest goals.
    pub(super) fn until<T, R: CostRule<T>>(
        self,
        graph: &Forward<T, R>,
        roots: &[u32],
        goals: Selection<T, impl Cells<T>>,
        wants_one_path: bool,
    ) -> Found {
        let roots = if goals.listed().is_some_and(<[u32]>::is_empty) { &[] } else { roots };
        // Only the queue can look for a closure's goals without first running it over the grid.
        if !(goals.listed().is_some() && self.sweeps(&graph.board))
            && let Some(found) = self.queued(graph, roots, |index| goals.contains(index))
        {
            return found;
        }
        let mut goals = goals.into_indices(|cell| graph.is_open(cell));
        let query = Query { roots, goals: &goals, wants_one_path, limit: self.limit };
        let field = self.swept_or_flooded(graph, query);
        goals.retain(|&goal| field.get(graph.board.layout.pos(goal as usize)).is_some());
        (field, goals)
    }

    pub(super) fn field<T, R: CostRule<T>, const BACK: bool>(
        self,
        graph: &Graph<T, R, BACK>,
        roots: &[u32],
    ) -> Field<u32> {
        if !self.sweeps(&graph.board)
            && let Some((field, _)) = self.queued(graph, roots, |_| false)
        {
            return field;
        }
        let query = Query { roots, goals: &[], wants_one_path: false, limit: self.limit };
        self.swept_or_flooded(graph, query)
    }

    /// Runs the queue, unless the search outgrows it. Leapers have no other kernel.
    fn queued<T, R: CostRule<T>, const BACK: bool>(
        self,
        graph: &Graph<T, R, BACK>,
        roots: &[u32],
        is_goal: impl Fn(u32) -> bool,
    ) -> Option<Found> {
        match (graph.board.moves.are_adjacent(), self.cells) {
            (true, cells) if roots.len() > cells => None,
            (true, cells) => self.queue::<Sparse<u32>, T, R, BACK>(graph, roots, cells, is_goal),
            (false, 0) => self.queue::<Dense<u32>, T, R, BACK>(graph, roots, usize::MAX, is_goal),
            (false, _) => self.queue::<Sparse<u32>, T, R, BACK>(graph, roots, usize::MAX, is_goal),
        }
    }

    fn queue<L: Labels<u32>, T, R: CostRule<T>, const BACK: bool>(
        self,
        graph: &Graph<T, R, BACK>,
        roots: &[u32],
        mut budget: usize,
        is_goal: impl Fn(u32) -> bool,
    ) -> Option<Found> {
        let mut queue = Queue::<L>::new(graph.board.layout, roots.to_vec());
        loop {
            let mut nearest: Vec<u32> =
                queue.front.iter().copied().filter(|&i| is_goal(i)).collect();
            if !nearest.is_empty() || queue.front.is_empty() || queue.steps == self.limit {
                nearest.sort_unstable();
                let store = queue.labels.into_store();
                return Some((Field { board: graph.board.clone(), store }, nearest));
            }
            budget = budget.checked_sub(queue.front.len())?;
            queue.advance(graph);
        }
    }

    fn swept_or_flooded<T, R: CostRule<T>, const BACK: bool>(
        self,
        graph: &Graph<T, R, BACK>,
        query: Query<'_>,
    ) -> Field<u32> {
        let board = &graph.board;
        let read = |corner, exits: &mut _| blocks::read(graph, corner, exits);
        let swept = self.sweeps(board).then(|| sweep(self.level, board, &read, query, self.passes));
        let store =
            swept.flatten().map_or_else(|| flood(board, entries(graph), query), Store::Swept);
        Field { board: board.clone(), store }
    }
}

/// A path four ways, by the sweep alone. `None` if there is none, or if the sweep gives up.
pub(in crate::engines) fn swept_path(
    layout: Layout,
    read: Reader<'_>,
    from: Pos,
    to: Pos,
) -> Option<Path> {
    let (Plan { level, passes, limit, .. }, goal) =
        (Plan::new(layout, u32::MAX), layout.index(to) as u32);
    let board = Board { layout, moves: Moves::FOUR, backward: false };
    let query =
        Query { roots: &[layout.index(from) as u32], goals: &[goal], wants_one_path: true, limit };
    let store = Store::Swept(sweep(level, &board, read, query, passes)?);
    into_path(Field { board, store }, Some(goal))
}

fn into_path(field: Field<u32>, goal: Option<u32>) -> Option<Path> {
    let path = goal.and_then(|goal| field.path(field.board.layout.pos(goal as usize)));
    if let Store::Swept(blocks) = field.store {
        recycle(blocks);
    }
    path
}
