//! The queries that all engines share, from a user's cells to a result. This code is compiled once,
//! since the grid, the rule and the cells come through readers.

use std::borrow::Cow;
use std::vec;

use super::{
    AllShortest, Field, Incoming, Links, Path, Regions, Searched, ShortestDag, regions, toward,
};
use crate::Error;
use crate::grid::Pos;
use crate::kernels::{CostPlan, Plan, StepPlan, Tree, own_costs};
use crate::moves::{Board, Moves};
use crate::rules::{CellSet, Reader};
use crate::search::{CellStep, Graph, Output, Query, Selection};
use crate::support::{Progress, ProgressCallback, sorted_by, with_progress};
use crate::tuning::DENSE_SOURCES;

/// The settings of any engine, without its rule.
pub(crate) struct Engine<'a> {
    pub plan: Plan,
    pub moves: &'a Moves,
    pub links: Cow<'a, Links>,
    pub bounds: Bounds,
}

/// Which way a search follows the steps.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Travel {
    /// Forwards: the roots are sources.
    FromRoots,
    /// Backwards: the roots are goals, and a cell's distance is the cost of travelling from it to a
    /// goal.
    ToRoots,
}

/// A user's bounds on a search, as they were given.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    /// The least that a step may cost for each unit of length.
    pub min_cost: f64,
    /// The user's `max_cost` or `max_steps`, before the tolerance for rounding is added.
    pub limit: f64,
}

impl Bounds {
    /// No limit, and a least rate of 0, which makes the heuristic 0 and the search Dijkstra's.
    pub const NONE: Self = Self { min_cost: 0.0, limit: f64::INFINITY };

    #[inline]
    pub fn check(self) -> Result<(), Error> {
        if !(0.0..f64::INFINITY).contains(&self.min_cost) {
            return Err(Error::InvalidMinCost { min_cost: self.min_cost });
        }
        if self.limit.is_nan() { Err(Error::InvalidMaxCost) } else { Ok(()) }
    }
}

impl<'a> Engine<'a> {
    pub fn for_steps(moves: &'a Moves, links: Cow<'a, Links>, limit: u32) -> Self {
        let plan = Plan::Steps(StepPlan::new());
        Self { plan, moves, links, bounds: Bounds { limit: limit.into(), ..Bounds::NONE } }
    }

    pub fn for_costs(moves: &'a Moves, links: Cow<'a, Links>, bounds: Bounds) -> Self {
        let plan = Plan::Costs(CostPlan::new());
        Self { plan, moves, links, bounds }
    }

    /// The greatest distance that counts as reached.
    pub fn limit(&self, graph: &Graph<'_>) -> f64 {
        match self.plan {
            Plan::Steps(_) => self.bounds.limit,
            Plan::Costs(_) => graph.precision.upper_bound(self.bounds.limit),
        }
    }

    /// Checks the engine's settings and builds its graph. Every query starts here.
    pub fn graph<'b>(&'b self, reader: &'b dyn Reader, travel: Travel) -> Result<Graph<'b>, Error> {
        self.bounds.check()?;
        let board = Board::new(reader.layout(), self.moves, travel == Travel::ToRoots)?;
        let mut graph = Graph::new(board, reader);
        if let Some(table) = self.links.table() {
            graph.set_links(table)?;
        }
        graph.set_min_cost(self.bounds.min_cost);
        if let Plan::Steps(_) = self.plan {
            graph.count_steps();
        }
        Ok(graph)
    }

    pub fn path(
        &self,
        reader: &dyn Reader,
        sources: &dyn CellSet,
        goals: &dyn CellSet,
    ) -> Result<Option<Path>, Error> {
        let graph = &self.graph(reader, Travel::FromRoots)?;
        let sources = Selection::new(sources)?;
        let goals = Selection::new(goals)?.without_walls(reader);
        let limit = self.limit(graph);
        let traced = if let Plan::Steps(plan) = self.plan
            && let Selection::Listed(goals) = &goals
            && sources.is_denser_than(graph.board.layout, DENSE_SOURCES, goals.len())
        {
            // Search backwards, so that the many sources need not be added as roots.
            let query = Query::path(goals, sources.as_goals(), limit);
            // A trial could save little beside the time already spent on counting the sources.
            let plan = StepPlan { trial_cells: 0, ..plan };
            plan.run(&graph.reversed(), query)?.into_path().map(|mut traced| {
                traced.cells.reverse();
                traced
            })
        } else {
            let sources = graph.open_in(sources);
            self.plan
                .run(graph, Query::path(&sources, goals.as_goals(), limit).looking_back())?
                .into_path()
        };
        Ok(traced.map(|traced| Path::along(&graph.board, traced)))
    }

    pub fn path_toward(
        &self,
        reader: &dyn Reader,
        sources: &dyn CellSet,
        target: Pos,
    ) -> Result<Option<Path>, Error> {
        let graph = &self.graph(reader, Travel::FromRoots)?;
        toward(self.plan, graph, &graph.open_among(sources)?, target, self.limit(graph))
    }

    /// Searches until all the nearest goals are known, then walks back from them along every edge
    /// that lies on a shortest path. So the search need not record more than one parent for a cell.
    pub fn all_shortest(
        &self,
        reader: &dyn Reader,
        sources: &dyn CellSet,
        goals: &dyn CellSet,
    ) -> Result<Option<AllShortest>, Error> {
        let graph = &self.graph(reader, Travel::FromRoots)?;
        let sources = graph.open_among(sources)?;
        let goals = Selection::new(goals)?.without_walls(reader);
        let query =
            Query::path(&sources, goals.as_goals(), self.limit(graph)).with_ties(graph.precision);
        let mut found =
            self.plan.run(graph, Query { output: Output::Distances, ..query.looking_back() })?;

        let nearest = std::mem::take(&mut found.goals);
        let tree = found.into_tree();
        let distance =
            |cell: u32| tree.get(graph.board.layout.pos(cell as usize)).unwrap_or(f64::INFINITY);
        let Some(cost) = nearest.iter().map(|&goal| distance(goal)).reduce(f64::min) else {
            return Ok(None);
        };
        let reverse = graph.reversed();
        let searched = Searched {
            node_count: graph.board.layout.len(),
            precision: graph.precision,
            distance: &distance,
            is_source: &|cell| sources.binary_search(&cell).is_ok(),
            edges_into: &|cell, edges| {
                let list =
                    |step: CellStep| edges.push(Incoming { from: step.head, cost: step.cost });
                reverse.for_each_step(cell, list);
            },
        };
        let dag = ShortestDag::new(&nearest, &searched);
        Ok(Some(AllShortest::new(&graph.board, dag, cost)))
    }

    /// The distance and the parent of every cell that is within the limit of `roots`.
    pub fn field(
        &self,
        reader: &dyn Reader,
        travel: Travel,
        roots: &dyn CellSet,
    ) -> Result<Field, Error> {
        self.reported_field(reader, travel, roots, None)
    }

    /// Like [`field`](Self::field) from sources, but tells `callback` how far the search has got.
    pub fn field_with_progress(
        &self,
        reader: &dyn Reader,
        sources: &dyn CellSet,
        callback: ProgressCallback<'_>,
    ) -> Result<Field, Error> {
        let (rows, cols) = reader.layout().dim();
        with_progress(rows * cols, callback, |progress| {
            self.reported_field(reader, Travel::FromRoots, sources, Some(progress))
        })
    }

    #[inline(never)]
    fn reported_field(
        &self,
        reader: &dyn Reader,
        travel: Travel,
        roots: &dyn CellSet,
        progress: Option<Progress<'_>>,
    ) -> Result<Field, Error> {
        let graph = &self.graph(reader, travel)?;
        let roots = Selection::new(roots)?;
        let recipe = self.recipe(&roots);
        let roots = graph.open_in(roots);
        let query = Query { progress, ..Query::field(&roots, self.limit(graph)) };
        Ok(Field { tree: self.plan.run(graph, query)?.into_tree(), recipe: Some(recipe) })
    }

    /// Like [`field`](Self::field), for `roots` that are open cells in ascending order.
    pub fn field_from(&self, graph: &Graph<'_>, roots: &[u32]) -> Result<Tree, Error> {
        Ok(self.plan.run(graph, Query::field(roots, self.limit(graph)))?.into_tree())
    }

    /// A field whose roots start at values of their own. Walls are dropped, and a cell that is
    /// given twice takes its least value.
    pub fn seeded_field(
        &self,
        reader: &dyn Reader,
        travel: Travel,
        seeds: &mut dyn Iterator<Item = (Pos, f64)>,
    ) -> Result<Field, Error> {
        let graph = &self.graph(reader, travel)?;
        let expected = seeds.size_hint().0.min(graph.board.layout.len());
        // Each seed is listed, and the list is then split into one of cells and one of values.
        graph.board.layout.check_memory(
            expected.saturating_mul(size_of::<(u32, f64)>() + size_of::<u32>() + size_of::<f64>()),
        )?;
        let mut open_seeds = Vec::with_capacity(expected);
        for (pos, value) in seeds {
            let cell = graph.board.layout.checked_index(pos)? as u32;
            if !value.is_finite() {
                return Err(Error::InvalidSeed { pos, value });
            } else if graph.is_open(cell) {
                // Adding 0 turns -0 into 0, which prints without a sign.
                open_seeds.push((cell, value + 0.0));
            }
        }
        let (roots, values): (Vec<u32>, Vec<f64>) = least_for_each_cell(open_seeds).unzip();
        let query = Query { seeds: &values, ..Query::field(&roots, self.limit(graph)) };
        let mut tree = self.plan.run(graph, query)?.into_tree();
        tree.own_costs = own_costs(graph, &tree, query);
        Ok(Field { tree, recipe: None })
    }

    /// The cells that one step leads to, each with its least cost, in reading order.
    pub fn neighbors(&self, reader: &dyn Reader, pos: Pos) -> Result<Vec<(Pos, f64)>, Error> {
        let graph = &self.graph(reader, Travel::FromRoots)?;
        let layout = graph.board.layout;
        let mut steps = Vec::with_capacity(8);
        graph.for_each_step(layout.checked_index(pos)? as u32, |step| steps.push(step));
        if let Some(invalid) = steps.iter().find(|step| !graph.has_valid_rate(step)) {
            return Err(graph.cost_error(invalid.tail, invalid.head, invalid.rate));
        }
        // Several steps may lead to one cell, such as a move and a link.
        let costs: Vec<(u32, f64)> = steps.iter().map(|step| (step.head, step.cost)).collect();
        Ok(least_for_each_cell(costs)
            .map(|(cell, cost)| (layout.pos(cell as usize), cost))
            .collect())
    }

    pub fn regions(&self, reader: &dyn Reader) -> Result<Regions, Error> {
        Ok(Regions::new(reader.layout(), regions(&self.graph(reader, Travel::FromRoots)?)?))
    }
}

/// Keeps each cell once, with the least of its values, in the order of the cells.
fn least_for_each_cell(mut values: Vec<(u32, f64)>) -> vec::IntoIter<(u32, f64)> {
    // Seeds that come from another field are in order already.
    if !values.is_sorted_by_key(|&(cell, _)| cell) {
        values = sorted_by(&values, |&(cell, _)| cell.into());
    }
    values.dedup_by(|(cell, value), (kept_cell, least)| {
        if cell == kept_cell {
            *least = least.min(*value);
        }
        cell == kept_cell
    });
    values.into_iter()
}
