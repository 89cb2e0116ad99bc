//! The questions that a search with state answers, in whichever loop its engine picks.

use std::hash::Hash;

use crate::results::{AllShortest, Distances, Path, Route};
use crate::rules::{Cells, CostRule};
use crate::search::{Automaton, Bounds, Loop, Query, Trail};
use crate::space::{Forward, Transition};
use crate::storage::{
    CellLabels, Label, Labels, Located, NodeLabels, Parent, Parents, QuickMap, Routes, Tree,
};
use crate::values::{Error, Length};

pub(super) fn path<P: Loop<Labels: Parents>, T, R: CostRule<T>, S: Copy + Eq + Hash>(
    automaton: &Automaton<S, impl Transition<T, S>>,
    (graph, bounds): (&Forward<T, R>, Bounds),
    sources: impl Cells<T>,
    goals: impl Cells<T>,
) -> Result<Option<Route<S>>, Error> {
    let (sources, goals) = (graph.roots(sources)?, graph.goals(goals)?);
    let explored = automaton.explore::<T, R, P>(graph, Query::path(&sources, &goals, bounds))?;
    Ok(explored.trail().map(|nodes| {
        let cells = nodes.iter().map(|node| graph.board.layout.pos(node.1 as usize)).collect();
        let cost = explored.labels.cost(explored.goals[0]).unwrap_or((nodes.len() - 1) as f64);
        let states = nodes.iter().rev().map(|node| node.0).collect();
        Route { path: Path::along(&graph.board, Trail { cells, cost }), states }
    }))
}

pub(super) fn all_shortest<
    P: Loop<Labels = NodeLabels<D>>,
    D: Length,
    T,
    R: CostRule<T>,
    S: Copy + Eq + Hash,
>(
    automaton: &Automaton<S, impl Transition<T, S>>,
    (graph, bounds): (&Forward<T, R>, Bounds),
    sources: impl Cells<T>,
    goals: impl Cells<T>,
) -> Result<Option<AllShortest>, Error> {
    let (sources, goals) = (graph.roots(sources)?, graph.goals(goals)?);
    let query = Query::path(&sources, &goals, bounds).with_ties();
    let dag = automaton.explore::<T, R, P>(graph, query)?.shortest_dag();
    Ok(dag.map(|(dag, cost)| AllShortest::new(&graph.board, dag, cost)))
}

pub(super) fn distances<
    P: Loop<Labels = NodeLabels<D>>,
    D: Length,
    T,
    R: CostRule<T>,
    S: Copy + Eq + Hash,
>(
    automaton: &Automaton<S, impl Transition<T, S>>,
    (graph, bounds): (&Forward<T, R>, Bounds),
    sources: impl Cells<T>,
) -> Result<Distances<D>, Error> {
    let sources = graph.roots(sources)?;
    let explored = automaton.explore::<T, R, P>(graph, Query::field(&sources, bounds))?;
    let (nodes, mut least) = (&explored.space.nodes, CellLabels::new(graph.board.layout));
    let mut best_nodes = QuickMap::default();
    for (node, distance) in explored.labels.reached() {
        let Located { state, cell, .. } = nodes.get(node);
        if distance < { least.get(cell).distance } && (automaton.is_ending)(state) {
            least.set(cell, Label::new(distance, Parent::ROOT), cell);
            best_nodes.insert(cell, node);
        }
    }
    let (cell, parent) = (|node| nodes.get(node).cell, |node| explored.labels.parent(node));
    let routes = Routes::new(best_nodes.into_values(), cell, parent);
    Ok(Distances(*Tree::new(&graph.board, least.detach()), Some(Box::new(routes))))
}
