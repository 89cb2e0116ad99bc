//! The questions that every engine answers, from a user's cells to a result. An engine gives its
//! choice of kernels, its bounds and its graph.

use crate::results::{AllShortest, Path};
use crate::rules::{Cells, CostRule};
use crate::search::{Bounds, Query, Search, ShortestDag, forgiving, toward};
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
            if distance(edge.far) + edge.cost <= most {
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
