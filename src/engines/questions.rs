//! The questions that every engine answers, from a user's cells to a result. An engine gives its
//! choice of kernels, its bounds and its graph.

use std::iter::FusedIterator;

use crate::results::{AllShortest, Path};
use crate::rules::{Cells, CostRule};
use crate::search::{Bounds, Query, Search, ShortestDag, cost_error, forgiving, toward};
use crate::space::{Forward, Graph};
use crate::storage::Tree;
use crate::values::{Error, Pos};

pub(crate) fn path<T, R: CostRule<T>>(
    (plan, bounds): (impl Search, Bounds),
    graph: &Forward<T, R>,
    sources: impl Cells<T>,
    goals: impl Cells<T>,
) -> Result<Option<Path>, Error> {
    let (sources, goals) = (graph.roots(sources)?, graph.goals(goals)?);
    let found = plan.run(graph, Query::path(&sources, &goals, bounds))?;
    Ok(found.into_trail().map(|trail| Path::along(&graph.board, trail)))
}

pub(crate) fn path_toward<T, R: CostRule<T>>(
    (plan, bounds): (impl Search, Bounds),
    graph: &Forward<T, R>,
    sources: impl Cells<T>,
    target: Pos,
) -> Result<Option<Path>, Error> {
    let trail = toward(plan, graph, (&graph.roots(sources)?, bounds), target)?;
    Ok(trail.map(|trail| Path::along(&graph.board, trail)))
}

pub(crate) fn all_shortest<T, R: CostRule<T>>(
    (plan, bounds): (impl Search, Bounds),
    graph: &Forward<T, R>,
    sources: impl Cells<T>,
    goals: impl Cells<T>,
) -> Result<Option<AllShortest>, Error> {
    let (sources, goals) = (graph.roots(sources)?, graph.goals(goals)?);
    let mut found = plan.run(graph, Query::path(&sources, &goals, bounds).with_ties())?;
    let nearest = std::mem::take(&mut found.goals);
    let distance = |index| found.distance(index).map_or(f64::INFINITY, Into::into);
    let Some(cost) = nearest.iter().map(|&goal| distance(goal)).reduce(f64::min) else {
        return Ok(None);
    };
    let (reverse, slack) = (graph.turned::<true>(), forgiving(cost) - cost);
    let is_source = |index| sources.binary_search(&index).is_ok();
    let dag = ShortestDag::new(nearest, graph.board.layout.len(), is_source, |index, report| {
        let most = distance(index) + slack;
        reverse.edges(index, |edge| {
            if edge.cost >= 0.0 && distance(edge.far) + edge.cost <= most {
                report(edge.far);
            }
        });
    });
    Ok(Some(AllShortest::new(&graph.board, dag, cost)))
}

pub(crate) fn field<T, R: CostRule<T>, S: Search, const BACK: bool>(
    (plan, bounds): (S, Bounds),
    graph: &Graph<T, R, BACK>,
    roots: impl Cells<T>,
) -> Result<Tree<S::Distance>, Error> {
    let found = plan.run(graph, Query::field(&graph.roots(roots)?, bounds))?;
    Ok(found.into_tree(&graph.board))
}

/// A field whose roots start at values of their own.
pub(crate) fn seeded_field<T, R: CostRule<T>, S: Search, const BACK: bool>(
    (plan, bounds): (S, Bounds),
    graph: &Graph<T, R, BACK>,
    seeds: impl IntoIterator<Item = (impl Into<Pos>, f64)>,
) -> Result<Tree<S::Distance>, Error> {
    let mut open = Vec::new();
    for (pos, value) in seeds.into_iter().map(|(pos, value)| (pos.into(), value)) {
        let index = graph.board.layout.checked_index(pos)?;
        if !value.is_finite() {
            return Err(Error::InvalidSeed { pos, value });
        } else if graph.is_open(&graph.cells[index]) {
            // Adding 0 turns -0 into 0, which prints without a sign.
            open.push((index as u32, value + 0.0));
        }
    }
    let (roots, seeds): (Vec<u32>, Vec<f64>) = least_for_each_cell(open).unzip();
    let found = plan.run(graph, Query { seeds: &seeds, ..Query::field(&roots, bounds) })?;
    Ok(found.into_tree(&graph.board))
}

pub(crate) fn neighbors<T, R: CostRule<T>>(
    graph: &Forward<T, R>,
    min_rate: f64,
    pos: Pos,
) -> Result<impl FusedIterator<Item = (Pos, f64)> + use<T, R>, Error> {
    let (layout, mut edges) = (graph.board.layout, Vec::new());
    graph.edges(layout.checked_index(pos)? as u32, |edge| edges.push(edge));
    if let Some(&bad) = edges.iter().find(|edge| edge.rate < min_rate || edge.rate.is_nan()) {
        return Err(cost_error(&graph, bad, min_rate));
    }
    let steps = least_for_each_cell(edges.iter().map(|edge| (edge.far, edge.cost)).collect());
    Ok(steps.map(move |(index, cost)| (layout.pos(index as usize), cost)))
}

/// In the order of the cells' indices.
fn least_for_each_cell(mut values: Vec<(u32, f64)>) -> std::vec::IntoIter<(u32, f64)> {
    values.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    values.dedup_by_key(|&mut (index, _)| index);
    values.into_iter()
}
