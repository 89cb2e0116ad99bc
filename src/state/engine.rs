//! The queries that a search with state answers. They are not generic, so they are compiled only
//! once.

use super::{
    Automaton, EdgeLog, Finished, NodeLabels, RouteTree, States, TracedRoute, cheapest_route,
    explore,
};
use crate::Error;
use crate::engines::{AllShortest, Engine, Path, Travel};
use crate::kernels::{Plan, Store, Tree};
use crate::rules::{CellSet, Precision, Reader};
use crate::search::{
    BestFirst, CellLabels, Fifo, Graph, Label, Labels, Length, Parent, Query, Selection,
};
use crate::support::{PAGE, QuickMap, Sparse};

/// The settings of an engine with state, without its rule and its closures.
pub(super) struct StateEngine<'a> {
    pub engine: Engine<'a>,
    pub may_stay: bool,
    /// The user's `max_states`: a node is a pair of a cell and a state.
    pub max_nodes: usize,
    /// The precision of the costs that the user's closure adds.
    pub precision: Precision,
}

/// A search for one route stores no distances, since the route's cost is the number of its steps.
type FifoForARoute = Fifo<EdgeLog>;
type FifoWithSteps = Fifo<NodeLabels<u32>>;
type BestFirstWithCosts = BestFirst<NodeLabels<f64>>;

impl StateEngine<'_> {
    fn graph<'a>(&'a self, reader: &'a dyn Reader) -> Result<Graph<'a>, Error> {
        let mut graph = self.engine.graph(reader, Travel::FromRoots)?;
        graph.precision = graph.precision.min(self.precision);
        Ok(graph)
    }

    /// Returns a shortest route, and the [layer](super::layers) at each of its cells, which
    /// identifies the state there.
    pub fn path(
        &self,
        reader: &dyn Reader,
        automaton: &mut dyn Automaton,
        sources: &dyn CellSet,
        goals: &dyn CellSet,
    ) -> Result<Option<(Path, Vec<u32>)>, Error> {
        let graph = &self.graph(reader)?;
        let sources = graph.open_among(sources)?;
        let goals = Selection::new(goals)?.without_walls(reader);
        let query = Query::path(&sources, goals.as_goals(), self.engine.limit(graph));
        let space = States::new(graph, automaton, self.may_stay, self.max_nodes);
        let route = match self.engine.plan {
            Plan::Steps(_) => explore::<FifoForARoute>(space, query, self.max_nodes)?.trace(),
            Plan::Costs(_) => cheapest_route(space, query, self.max_nodes)?,
        };
        Ok(route.map(|TracedRoute { traced, layers }| (Path::along(&graph.board, traced), layers)))
    }

    pub fn all_shortest(
        &self,
        reader: &dyn Reader,
        automaton: &mut dyn Automaton,
        sources: &dyn CellSet,
        goals: &dyn CellSet,
    ) -> Result<Option<AllShortest>, Error> {
        let graph = &self.graph(reader)?;
        let sources = graph.open_among(sources)?;
        let goals = Selection::new(goals)?.without_walls(reader);
        let query = Query::path(&sources, goals.as_goals(), self.engine.limit(graph))
            .with_ties(graph.precision);
        let space = States::new(graph, automaton, self.may_stay, self.max_nodes);
        let max_nodes = self.max_nodes;
        let dag = match self.engine.plan {
            Plan::Steps(_) => explore::<FifoWithSteps>(space, query, max_nodes)?.shortest_dag(),
            Plan::Costs(_) => {
                explore::<BestFirstWithCosts>(space, query, max_nodes)?.shortest_dag()
            }
        };
        Ok(dag.map(|(dag, cost)| AllShortest::new(&graph.board, dag, cost)))
    }

    /// Returns each cell's least distance over the accepted states, and the routes that achieve
    /// those distances.
    pub fn field(
        &self,
        reader: &dyn Reader,
        automaton: &mut dyn Automaton,
        sources: &dyn CellSet,
    ) -> Result<(Tree, RouteTree), Error> {
        let graph = &self.graph(reader)?;
        let sources = graph.open_among(sources)?;
        let query = Query::field(&sources, self.engine.limit(graph));
        let space = States::new(graph, automaton, self.may_stay, self.max_nodes);
        Ok(match self.engine.plan {
            Plan::Steps(_) => {
                let explored = explore::<FifoWithSteps>(space, query, self.max_nodes)?;
                best_for_each_cell(&explored, Store::StepLabels)
            }
            Plan::Costs(_) => {
                let explored = explore::<BestFirstWithCosts>(space, query, self.max_nodes)?;
                best_for_each_cell(&explored, Store::CostLabels)
            }
        })
    }
}

/// Reduces the labels of nodes to a field over cells, by taking each cell's nearest node in an
/// accepted state.
///
/// A shortest route may pass through a cell in a state that is not the best one for that cell, so
/// one parent for each cell cannot describe the routes. The `Tree` therefore holds only distances,
/// with every cell marked as a root, and the routes are returned separately.
///
/// `store` is the variant of `Store` that holds such labels.
fn best_for_each_cell<D: Length>(
    explored: &Finished<'_, NodeLabels<D>>,
    store: fn(Sparse<[Label<D>; PAGE]>) -> Store,
) -> (Tree, RouteTree) {
    let Finished { space, labels, .. } = explored;
    let mut least = CellLabels::new(space.graph.board.layout);
    let mut best_nodes = QuickMap::default();
    labels.for_each_reached(|node, distance| {
        let cell = space.cell(node);
        let is_nearer = least.get(cell).reached().is_none_or(|known| distance < known);
        if is_nearer && space.is_ending(node) {
            least.set(cell, Label::new(distance, Parent::ROOT), cell);
            best_nodes.insert(cell, node);
        }
    });
    let routes = RouteTree::new(best_nodes, &|node| space.cell(node), &|node| labels.parent(node));
    (*Tree::new(&space.graph.board, store(least.detach())), routes)
}
