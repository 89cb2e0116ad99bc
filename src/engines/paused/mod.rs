//! An A* search that can be spread over several frames of a game, while the grid is edited.
//!
//! The search carries on as if the grid had not changed. When it ends, [`mend`] checks the path
//! against the current grid, and routes around any steps that have been blocked. If it ends without
//! a path, one more search confirms that on the current grid, from the smaller end.

mod mend;
#[cfg(test)]
mod tests;

use std::fmt;
use std::task::Poll;

use super::{AStar, AsLinks, Engine, Links, Path, Travel};
use crate::Error;
use crate::grid::{BLOCK, Grid};
use crate::kernels::{CostPlan, CostSearch, Tracing, are_joined};
use crate::rules::{CellReader, CellSet, Cells, CostRule, Link, Reader};
use crate::search::{Goals, Graph, Query, Selection};
use crate::tuning::WORK_PER_COST_BLOCK;
pub(crate) use mend::*;

/// A search that runs a little at a time. Made by [`AStar::start`], which has an example.
///
/// It does not borrow the grid, so you can store it, for example in a game's component, and edit
/// the grid between calls.
#[must_use = "nothing is searched until `advance` is called"]
pub struct PendingPath<R, L = [Link; 0]> {
    engine: AStar<R, L>,
    /// The engine's links, kept so that they are sorted only once.
    links: Links,
    search: PausedSearch,
}

/// The part of [`PendingPath`] that does not depend on the rule's type.
struct PausedSearch {
    dim: (usize, usize),
    /// These include walls, which an edit may open.
    ends: Ends,
    plan: CostPlan,
    /// `None` until `advance` starts an attempt, and again once that attempt has ended or failed.
    attempt: Option<Attempt>,
}

/// The indices of a query's cells, in ascending order.
struct Ends {
    sources: Vec<u32>,
    goals: Vec<u32>,
}

/// One run of the search from its sources. Another attempt is made if edits break its path beyond
/// mending.
struct Attempt {
    search: CostSearch,
    /// The sources and goals that were open when the attempt began.
    ends: Ends,
    /// About how many cells the search reached, once it has ended without a path.
    cells_reached: Option<usize>,
}

impl<R, L: AsLinks> PendingPath<R, L> {
    pub(super) fn new<T>(
        engine: AStar<R, L>,
        grid: &Grid<T>,
        sources: impl Cells<T>,
        goals: impl Cells<T>,
    ) -> Result<Self, Error>
    where
        R: CostRule<T>,
    {
        let sources = CellReader::new(grid, sources);
        let goals = CellReader::new(grid, goals);
        let links = engine.engine().links.into_owned();
        let search =
            PausedSearch::new(&engine.engine_with(&links), &engine.reader(grid), &sources, &goals)?;
        Ok(Self { engine, links, search })
    }

    /// Does about `budget` cells of work, and makes some progress even if `budget` is 0. When the
    /// search ends, this returns `Ready` with a path as cheap as [`AStar::path`] would find.
    /// Calling it after that starts the search again.
    ///
    /// If the grid has been edited since the search began, the path is legal on `grid` and its cost
    /// is correct for `grid`, but a cheaper path may exist. A stretch of the path that an edit has
    /// blocked is replaced by a short detour. If there is no short detour, the search starts again.
    ///
    /// `Ready(None)` means that there is no path on the grid given to this call. To be sure of
    /// that, the call ignores its budget and searches one area again: either the cells that the
    /// sources reach or the cells that reach a goal, whichever it estimates to be smaller. For a
    /// goal in a shut room, that is only the room. If both areas are large, the call takes about as
    /// long as `Bfs::distances` over the one it picks. If an edit has opened a path after all, the
    /// call finds it, and takes as long as [`AStar::path`]. Under `max_cost` it may take that long
    /// too.
    ///
    /// ```
    /// # use brushfire::*;
    /// let mut floor = Grid::from_elem((2, 200), true)?;
    /// let mut search = AStar::new(Uniform(ByTerrain), 1.0).start(&floor, (0, 0), (0, 199))?;
    /// assert!(search.advance(&floor, 50)?.is_pending());
    /// floor[(0, 1)] = false;
    /// let path = loop {
    ///     if let std::task::Poll::Ready(path) = search.advance(&floor, 50)? {
    ///         break path.unwrap();
    ///     }
    /// };
    /// assert_eq!(path.cost(), 201.0);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::WrongGrid`] for a grid of another size, and those of [`AStar`](AStar#errors).
    pub fn advance<T>(&mut self, grid: &Grid<T>, budget: usize) -> Result<Poll<Option<Path>>, Error>
    where
        R: CostRule<T>,
    {
        self.search.advance(
            &self.engine.engine_with(&self.links),
            &self.engine.reader(grid),
            budget,
        )
    }
}

impl PausedSearch {
    fn new(
        engine: &Engine<'_>,
        reader: &dyn Reader,
        sources: &dyn CellSet,
        goals: &dyn CellSet,
    ) -> Result<Self, Error> {
        let layout = engine.graph(reader, Travel::FromRoots)?.board.layout;
        let with_walls = |set| Ok(Selection::new(set)?.into_all_indices(layout));
        let ends = Ends { sources: with_walls(sources)?, goals: with_walls(goals)? };
        let plan = CostPlan::for_a_changing_grid();
        Ok(Self { dim: layout.dim(), ends, plan, attempt: None })
    }

    fn advance(
        &mut self,
        engine: &Engine<'_>,
        reader: &dyn Reader,
        budget: usize,
    ) -> Result<Poll<Option<Path>>, Error> {
        let dim = reader.layout().dim();
        if dim != self.dim {
            return Err(Error::WrongGrid { expected: self.dim, found: dim });
        }
        let graph = &engine.graph(reader, Travel::FromRoots)?;
        let limit = engine.limit(graph);
        let may_have_changed = self.attempt.is_some();
        // The attempt is taken out of `self`, so that an error or a panic leaves no half-finished
        // step behind.
        let mut attempt = self.attempt.take().unwrap_or_else(|| {
            let ends = self.ends.without_walls(graph);
            Attempt {
                search: CostSearch::new(self.plan, graph, ends.query(limit)),
                ends,
                cells_reached: None,
            }
        });
        let query = attempt.ends.query(limit);
        let search = &mut attempt.search;
        // The work for one look back. A block of costs takes `BLOCK * BLOCK` of the budget and does
        // `WORK_PER_COST_BLOCK` of work, so this is half of the work that the budget buys.
        let work = budget.div_ceil(2 * BLOCK * BLOCK / WORK_PER_COST_BLOCK).max(1);
        search.lookout.longest_look = work;
        if attempt.cells_reached.is_none() {
            if search.advance(graph, query, budget)?.is_pending() {
                self.attempt = Some(attempt);
                return Ok(Poll::Pending);
            }
            attempt.cells_reached = search.cells_reached_in_vain().filter(|_| may_have_changed);
        }
        // An edit may have opened a path through cells that were already searched. Only a search
        // that runs within one call can rule that out. To keep that call short, first find out
        // which end is the smaller, which may take several calls.
        if let Some(cells) = attempt.cells_reached {
            let Poll::Ready(is_backward) =
                search.lookout.is_pocket_smaller(graph, &attempt.ends.goals, cells, work)
            else {
                self.attempt = Some(attempt);
                return Ok(Poll::Pending);
            };
            return self.confirm_no_path(engine, graph, is_backward).map(Poll::Ready);
        }
        let Attempt { search, ends, .. } = attempt;
        let query = ends.query(limit);

        let tracing = Tracing::Loose { plateau_budget: budget };
        let Some(found) = search.finish(graph, query, tracing) else {
            return Ok(self.start_again());
        };
        let path = match found.into_path() {
            Some(traced) => match mended(graph, traced, budget)? {
                Some(path) if path.cost <= limit => Some(path),
                _ => return Ok(self.start_again()),
            },
            None => None,
        };
        self.plan = CostPlan::for_a_changing_grid();
        Ok(Poll::Ready(path.map(|path| Path::along(&graph.board, path))))
    }

    /// Checks within this one call that there is no path on `graph`, or else finds the path. If
    /// `is_backward` is set, the goals' end is the smaller.
    fn confirm_no_path(
        &mut self,
        engine: &Engine<'_>,
        graph: &Graph<'_>,
        is_backward: bool,
    ) -> Result<Option<Path>, Error> {
        self.plan = CostPlan::for_a_changing_grid();
        let ends = self.ends.without_walls(graph);
        let limit = engine.limit(graph);
        // `are_joined` ignores the limit. Under a limit, the sources' end is small only within that
        // limit, so it is left to the search for costs below.
        if (is_backward || limit == f64::INFINITY)
            && !are_joined(graph, &ends.sources, &ends.goals, is_backward)?
        {
            return Ok(None);
        }
        // This search does not pause. If it did, a door that keeps opening and shutting could make
        // every attempt fail.
        let path = engine.plan.run(graph, ends.query(limit))?.into_path();
        Ok(path.map(|path| Path::along(&graph.board, path)))
    }

    /// Restarts after a path could not be traced or mended. The next attempt goes cell by cell and
    /// records parents. Its path can therefore be traced despite edits, and despite plateaus of
    /// steps that cost 0.
    fn start_again(&mut self) -> Poll<Option<Path>> {
        self.plan.blocks = None;
        Poll::Pending
    }
}

impl Ends {
    fn without_walls(&self, graph: &Graph<'_>) -> Self {
        let open =
            |cells: &[u32]| cells.iter().copied().filter(|&cell| graph.is_open(cell)).collect();
        Self { sources: open(&self.sources), goals: open(&self.goals) }
    }

    fn query(&self, limit: f64) -> Query<'_> {
        Query::path(&self.sources, Goals::Listed(&self.goals), limit).looking_back()
    }
}

impl<R, L: AsLinks> fmt::Debug for PendingPath<R, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PendingPath")
            .field("engine", &self.engine)
            .field("dim", &self.search.dim)
            .finish_non_exhaustive()
    }
}
