//! The one search for costs. With an [`Estimate`] it is A*, and without one it is Dijkstra's.

use super::calendar::Calendar;
use super::estimate::{Estimate, lesser};
use crate::engines::graph::{Edge, Forward, Graph};
use crate::engines::labels::{Dense, Labels, Sparse};
use crate::engines::scratch::Pooled;
use crate::results::{Field, Label, Path, ones, trace};
use crate::rules::{Board, Cells, CostRule, Selection};
use crate::values::Error;

/// The bounds that a search works within.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    /// The least that a step may cost for each unit of length.
    pub min_rate: f64,
    /// The most that a path may cost.
    pub limit: f64,
}

impl Bounds {
    pub fn checked(self) -> Result<Self, Error> {
        if !(0.0..f64::INFINITY).contains(&self.min_rate) {
            return Err(Error::InvalidMinCost { min_cost: self.min_rate });
        }
        if self.limit.is_nan() { Err(Error::InvalidMaxCost) } else { Ok(self) }
    }
}

/// A cheapest path. It is aimed at `goals` if they are listed and steps have a least cost.
pub(super) fn path<T, R: CostRule<T>>(
    graph: &Forward<T, R>,
    sources: &[u32],
    goals: &Selection<T, impl Cells<T>>,
    bounds: Bounds,
) -> Result<Option<Path>, Error> {
    let run = |estimate: Option<&Estimate>, bounds| {
        let mut search =
            Search::<_, _, Sparse<f64>, false, true>::new(graph, sources, estimate, bounds);
        let Some(goal) = search.seek(estimate, |index| goals.contains(index))? else {
            return Ok(None);
        };
        let (board, label) =
            (&graph.board, |pos| search.labels.get(graph.board.layout.index(pos) as u32));
        let end = board.layout.pos(goal as usize);
        Ok(Some(trace(board, Vec::new(), end, label(end).length, |pos| {
            board.behind(pos, label(pos).arrival()?)
        })))
    };
    match goals.listed() {
        Some([]) => Ok(None),
        // Subnormal costs round too coarsely for an estimate to stay below them.
        Some(listed) if bounds.min_rate.is_normal() => {
            // Equal paths round their sums differently. Only the unaimed search finds the least of
            // those sums, so it settles a path that seems to be just over the limit.
            let limit = (bounds.limit * (1.0 + 1e-9)).min(f64::MAX).max(bounds.limit);
            let lenient = Bounds { limit, ..bounds };
            match run(Some(&Estimate::new(&graph.board, listed)), lenient)? {
                Some(path) if path.cost() > bounds.limit => run(None, bounds),
                outcome => Ok(outcome),
            }
        }
        _ => run(None, bounds),
    }
}

/// The cost of every cell. A limited search starts in pages, and again in one array if it outgrows
/// them.
pub(super) fn field<T, R: CostRule<T>, const BACK: bool>(
    graph: &Graph<T, R, BACK>,
    roots: &[u32],
    bounds: Bounds,
) -> Result<Field<f64>, Error> {
    let board = graph.board.clone();
    if bounds.limit < f64::INFINITY {
        let mut search = Search::<_, _, Sparse<f64>, BACK, false>::new(graph, roots, None, bounds);
        if search.spread(board.layout.len() / 32)? {
            return Ok(Field { board, store: search.labels.into_store() });
        }
    }
    let mut search = Search::<_, _, Dense<f64>, BACK, false>::new(graph, roots, None, bounds);
    search.spread(usize::MAX)?;
    Ok(Field { board, store: search.labels.into_store() })
}

/// With `SORTED`, cells are settled in the order of their keys. Otherwise only the end is exact.
struct Search<'a, T, R, L, const BACK: bool, const SORTED: bool> {
    graph: &'a Graph<'a, T, R, BACK>,
    bounds: Bounds,
    labels: L,
    queue: Pooled<Calendar<SORTED>>,
    /// Cells that were offered a total too large for an `f64`.
    overflows: Vec<u32>,
}

impl<'a, T, R: CostRule<T>, L: Labels<f64>, const BACK: bool, const SORTED: bool>
    Search<'a, T, R, L, BACK, SORTED>
{
    fn new(
        graph: &'a Graph<'a, T, R, BACK>,
        roots: &[u32],
        estimate: Option<&Estimate>,
        bounds: Bounds,
    ) -> Self {
        let layout = graph.board.layout;
        let (mut labels, mut queue) = (L::blank(layout), Pooled::<Calendar<SORTED>>::take());
        for &root in roots {
            let left =
                estimate.map_or(0.0, |estimate| estimate.length_from(layout.pos(root as usize)));
            let key = lesser(bounds.min_rate * left, f64::MAX);
            if key <= bounds.limit {
                labels.set(root, Label { length: 0.0, ..Label::default() });
                queue.push(key, root);
            }
        }
        Self { graph, bounds, labels, queue, overflows: Vec::new() }
    }

    /// Looks again at a cell where a rate seemed too low or a total too high.
    #[cold]
    fn inspect(&mut self, index: u32) -> Result<(), Error> {
        let (graph, Bounds { min_rate, limit }) = (self.graph, self.bounds);
        let (so_far, mut outcome) = (self.labels.get(index).length, Ok(()));
        graph.probe(index, |edge, length| match graph.rounds_corner(edge) {
            true if edge.rate < min_rate || edge.rate.is_nan() => {
                outcome = Err(cost_error(&graph.board, edge, min_rate));
            }
            true if limit.is_infinite() && (so_far + edge.rate * length).is_infinite() => {
                self.overflows.push(edge.far);
            }
            _ => {}
        });
        outcome
    }

    /// For a search that has run out of cells. An overflow does no harm if its cell has another way.
    fn finish(&self) -> Result<(), Error> {
        match self.overflows.iter().find(|&&index| self.labels.get(index).reached().is_none()) {
            Some(&index) => {
                Err(Error::CostOverflow { pos: self.graph.board.layout.pos(index as usize) })
            }
            None => Ok(()),
        }
    }
}

impl<T, R: CostRule<T>> Search<'_, T, R, Sparse<f64>, false, true> {
    /// Settles cells one at a time, up to the first goal.
    fn seek(
        &mut self,
        estimate: Option<&Estimate>,
        is_goal: impl Fn(u32) -> bool,
    ) -> Result<Option<u32>, Error> {
        let (graph, Bounds { min_rate, limit }) = (self.graph, self.bounds);
        let length_from = |pos| estimate.map_or(0.0, |estimate| estimate.length_from(pos));
        let mut next = None;
        while let Some(index) = next.take().or_else(|| self.queue.pop()) {
            let label = self.labels.get(index);
            if label.is_settled() {
                continue;
            }
            let left = length_from(graph.board.layout.pos(index as usize));
            if left == 0.0 && is_goal(index) {
                return Ok(Some(index));
            }
            self.labels.set(index, label.settled());
            let (labels, queue) = (&mut *self.labels, &mut *self.queue);
            let (mut least_rate, mut sum) = (f64::INFINITY, 0.0);
            graph.probe(
                index,
                #[inline(always)]
                |edge, length| {
                    let (total, old) =
                        (label.length + edge.rate * length, labels.get(edge.far as usize));
                    (least_rate, sum) = (lesser(least_rate, edge.rate), sum + total);
                    // A settled cell could gain only a rounding error.
                    if !(total < old.length && !old.is_settled() && graph.rounds_corner(edge)) {
                        return;
                    }
                    let rest = length_from(graph.board.layout.pos(edge.far as usize));
                    let key = lesser(total + min_rate * rest, f64::MAX);
                    if key > limit {
                        return;
                    }
                    *labels.get_mut(edge.far as usize) = Label { length: total, link: edge.link };
                    // A step that goes as the estimate foresaw keeps its key, unrounded, and is
                    // followed at once. So a search on open ground runs straight to its goal.
                    match (edge.rate == min_rate && rest + length <= left * TIE, next) {
                        (true, None) => next = Some(edge.far),
                        (true, Some(_)) => queue.push_first(edge.far),
                        (false, _) => queue.push(key, edge.far),
                    }
                },
            );
            // Any NaN or overflow spoils the sum. A false alarm costs only the second look.
            if least_rate < min_rate || !sum.is_finite() {
                self.inspect(index)?;
            }
        }
        self.finish().map(|()| None)
    }
}

impl<T, R: CostRule<T>, L: Labels<f64>, const BACK: bool> Search<'_, T, R, L, BACK, false> {
    /// Settles cells in batches. Returns false if there are more than `budget` of them.
    ///
    /// Whether an entry is stale, and whether a move improves a cell, cannot be predicted. So each
    /// stage only sets a bit for those that are worth going on with.
    fn spread(&mut self, mut budget: usize) -> Result<bool, Error> {
        let (graph, Bounds { min_rate, limit }) = (self.graph, self.bounds);
        let (mut cells, mut offers) = ([(0, 0.0); 64], [(Edge::default(), 0.0); 64]);
        let peers = (offers.len() / graph.board.moves.count()).min(16) - 1;
        while let Some(first) = self.queue.pop() {
            let (mut fresh, mut gains, mut count) = (0_u64, 0_u64, 0);
            for (nth, index) in
                std::iter::once(first).chain(self.queue.drain_peers(peers)).enumerate()
            {
                let label = self.labels.get(index);
                self.labels.set(index, label.settled());
                cells[nth] = (index, label.length);
                fresh |= u64::from(!label.is_settled()) << nth;
            }
            for (index, so_far) in ones(0, fresh).map(|nth| cells[nth]) {
                let Some(left) = budget.checked_sub(1) else { return Ok(false) };
                budget = left;
                let mut is_sound = true;
                graph.probe(
                    index,
                    #[inline(always)]
                    |edge, length| {
                        let total = so_far + edge.rate * length;
                        is_sound &= (edge.rate >= min_rate) & (total < f64::INFINITY);
                        offers[count % 64] = (edge, total);
                        gains |=
                            u64::from(total < self.labels.get(edge.far).length) << (count % 64);
                        count += 1;
                    },
                );
                if !is_sound {
                    self.inspect(index)?;
                }
            }
            for (edge, total) in ones(0, gains).map(|nth| offers[nth]) {
                if total < self.labels.get(edge.far).length
                    && total <= limit
                    && graph.rounds_corner(edge)
                {
                    self.labels.set(edge.far, Label { length: total, link: edge.link });
                    self.queue.push(total, edge.far);
                }
            }
        }
        self.finish().map(|()| true)
    }
}

/// Estimates that differ by less than this factor differ only in their rounding.
const TIE: f64 = 1.0 + 8.0 * f64::EPSILON;

#[cold]
fn cost_error(board: &Board, edge: Edge, min_cost: f64) -> Error {
    let (near, far) = (board.layout.pos(edge.near as usize), board.layout.pos(edge.far as usize));
    let (from, to) = if board.backward { (far, near) } else { (near, far) };
    match edge.rate {
        cost @ 0.0.. => Error::CostBelowMinimum { from, to, cost, min_cost },
        cost => Error::InvalidCost { from, to, cost },
    }
}
