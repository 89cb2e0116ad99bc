//! The one search for costs. With an [`Estimate`] it is A*, and without one it is Dijkstra's.

use super::calendar::Calendar;
use super::estimate::Estimate;
use crate::engines::graph::{Edge, Forward, Graph};
use crate::engines::labels::{Dense, Labels, Sparse};
use crate::engines::scratch::Pooled;
use crate::results::{Field, Label, Path, trace};
use crate::rules::{Cells, CostRule, Selection};
use crate::values::{Error, Pos};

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
        let Some(goal) = search.run(|index| goals.contains(index as u32))? else { return Ok(None) };
        let (board, label) = (&graph.board, |pos| search.labels.get(graph.board.layout.index(pos)));
        let end = board.layout.pos(goal);
        Ok(Some(trace(board, end, label(end).length, |pos| {
            board.behind(pos, label(pos).arrival()?)
        })))
    };
    match goals.listed() {
        Some([]) => Ok(None),
        // Subnormal costs round too coarsely for an estimate to stay below them.
        Some(listed) if bounds.min_rate.is_normal() => {
            // Equal paths round their sums differently. Only the unaimed search finds the least of
            // those sums, so it settles a path that seems to be just over the limit.
            let lenient = Bounds {
                limit: (bounds.limit * (1.0 + 1e-9)).min(bounds.limit.max(f64::MAX)),
                ..bounds
            };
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
        let mut budget = 0..board.layout.len() / 32;
        if search.run(|_| budget.next().is_none())?.is_none() {
            return Ok(Field { board, store: search.labels.into_store() });
        }
    }
    let mut search = Search::<_, _, Dense<f64>, BACK, false>::new(graph, roots, None, bounds);
    search.run(|_| false)?;
    Ok(Field { board, store: search.labels.into_store() })
}

/// With `SORTED`, cells are settled in the order of their keys. Otherwise only the end is exact.
struct Search<'a, T, R, L, const BACK: bool, const SORTED: bool> {
    graph: &'a Graph<'a, T, R, BACK>,
    estimate: Option<&'a Estimate>,
    bounds: Bounds,
    labels: L,
    queue: Pooled<Calendar<SORTED>>,
}

impl<'a, T, R: CostRule<T>, L: Labels<f64>, const BACK: bool, const SORTED: bool>
    Search<'a, T, R, L, BACK, SORTED>
{
    fn new(
        graph: &'a Graph<'a, T, R, BACK>,
        roots: &[u32],
        estimate: Option<&'a Estimate>,
        bounds: Bounds,
    ) -> Self {
        let layout = graph.board.layout;
        let (mut labels, mut queue) = (L::blank(layout), Pooled::<Calendar<SORTED>>::take());
        for root in roots.iter().map(|&root| root as usize) {
            let left = estimate.map_or(0.0, |estimate| estimate.length_from(layout.pos(root)));
            let key = (bounds.min_rate * left).min(f64::MAX);
            if key <= bounds.limit {
                labels.set(root, Label { length: 0.0, ..Label::default() });
                queue.push(key, root);
            }
        }
        Self { graph, estimate, bounds, labels, queue }
    }

    /// Settles cells up to the first that `stops` the search, and returns that one.
    fn run(&mut self, mut stops: impl FnMut(usize) -> bool) -> Result<Option<usize>, Error> {
        let Self { graph, bounds: Bounds { min_rate, limit }, ref mut labels, .. } = *self;
        let (queue, estimate) = (&mut *self.queue, self.estimate.filter(|_| SORTED));
        let (mut too_cheap, mut overflows) = (None, Vec::new());
        while let Some(index) = queue.pop() {
            let label = labels.get(index);
            if label.is_settled() {
                continue;
            } else if stops(index) {
                return Ok(Some(index));
            }
            labels.set(index, label.settled());
            let pos = graph.board.layout.pos(index);
            let left = estimate.map_or(0.0, |estimate| estimate.length_from(pos));
            graph.expand(
                index,
                #[inline(always)]
                |edge| {
                    let (length, old) =
                        (label.length + edge.rate * edge.length, labels.get(edge.index));
                    if !(edge.rate >= min_rate && length < f64::INFINITY) {
                        match edge.rate >= min_rate {
                            true => overflows.push(edge.index),
                            false => too_cheap = too_cheap.or(Some(edge)),
                        }
                        return;
                    }
                    // In sorted order, a settled cell could gain only a rounding error.
                    if length >= old.length || length > limit || SORTED && old.is_settled() {
                        return;
                    }
                    match estimate.map(|estimate| estimate.length_from(edge.pos)) {
                        None => queue.push(length, edge.index),
                        // A step that goes as the estimate foresaw keeps its key, unrounded, and is
                        // followed first. So a search on open ground runs straight to its goal.
                        Some(rest) if edge.rate == min_rate && rest + edge.length <= left * TIE => {
                            queue.push_first(edge.index);
                        }
                        Some(rest) => match (length + min_rate * rest).min(f64::MAX) {
                            key if key > limit => return,
                            key => queue.push(key, edge.index),
                        },
                    }
                    labels.set(edge.index, Label { length, link: edge.link });
                },
            );
            if let Some(edge) = too_cheap {
                return Err(cost_error(pos, edge, BACK, min_rate));
            }
        }
        // An overflow does no harm if there is a cheaper way, or if it is past the limit anyway.
        let is_lost =
            |&index: &usize| limit == f64::INFINITY && labels.get(index).reached().is_none();
        match overflows.into_iter().find(is_lost) {
            Some(index) => Err(Error::CostOverflow { pos: graph.board.layout.pos(index) }),
            None => Ok(None),
        }
    }
}

/// Estimates that differ by less than this factor differ only in their rounding.
const TIE: f64 = 1.0 + 8.0 * f64::EPSILON;

fn cost_error(near: Pos, edge: Edge, backward: bool, min_cost: f64) -> Error {
    let (from, to) = if backward { (edge.pos, near) } else { (near, edge.pos) };
    match edge.rate {
        cost @ 0.0.. => Error::CostBelowMinimum { from, to, cost, min_cost },
        cost => Error::InvalidCost { from, to, cost },
    }
}
