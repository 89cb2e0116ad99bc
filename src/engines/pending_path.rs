//! A search spread over frames.

use std::fmt;
use std::task::Poll;

use super::AStar;
use crate::results::Path;
use crate::rules::{Cells, CostRule, Link, Selection};
use crate::search::{CostPlan, CostSearch, OpenGround, Query, Trail};
use crate::space::Forward;
use crate::values::{Error, Grid};

/// A search that runs a little at a time. Made by [`AStar::start`], which has an example.
///
/// It borrows no grid, so it can wait in a component while the map is edited.
#[must_use = "nothing is searched until `advance` is called"]
pub struct PendingPath<R, L = [Link; 0]> {
    engine: AStar<R, L>,
    dim: (usize, usize),
    /// The sources and the goals, walls too, since those may yet open.
    ends: [Vec<u32>; 2],
    plan: CostPlan,
    attempt: Option<Attempt>,
}

struct Attempt {
    search: CostSearch<OpenGround>,
    /// Those that were open when it began.
    ends: [Vec<u32>; 2],
}

impl<R, L: AsRef<[Link]>> PendingPath<R, L> {
    pub(super) fn new<T>(
        engine: AStar<R, L>,
        grid: &Grid<T>,
        sources: impl Cells<T>,
        goals: impl Cells<T>,
    ) -> Result<Self, Error>
    where
        R: CostRule<T>,
    {
        engine.graph(grid).and(engine.bounds())?;
        let sources = Selection::new(grid, sources, |_| true)?.into_indices(|_| true);
        let goals = Selection::new(grid, goals, |_| true)?.into_indices(|_| true);
        let plan = CostPlan { is_grid_fixed: false, ..CostPlan::new() };
        Ok(Self { engine, dim: grid.dim(), ends: [sources, goals], plan, attempt: None })
    }

    /// Does about `budget` cells of work, and at least some. When it is ready it gives what
    /// [`AStar::path`] would; a call after that starts the search again.
    ///
    /// If the grid has been edited since the search began, the path is legal on `grid` and has its cost
    /// there, but a cheaper one may have opened. If an edit has blocked it, the search starts again.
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
        if grid.dim() != self.dim {
            return Err(Error::WrongGrid { expected: self.dim, found: grid.dim() });
        }
        let (graph, bounds) = (&self.engine.graph(grid)?, self.engine.bounds()?);
        let is_open = |index: &&u32| graph.is_open(&graph.cells[**index as usize]);
        // Taken out, so that an error or a panic leaves no half-done step behind.
        let (search, ends) = match self.attempt.take() {
            Some(Attempt { search, ends }) => (Some(search), ends),
            None => (
                None,
                self.ends.each_ref().map(|all| all.iter().filter(is_open).copied().collect()),
            ),
        };
        let goals = &ends[1][..];
        let query = Query::path(&ends[0], &goals, bounds);
        let mut search = search.unwrap_or_else(|| {
            CostSearch::new(self.plan, graph, query, OpenGround::towards(graph, query))
        });
        if search.advance(graph, query, budget)?.is_pending() {
            self.attempt = Some(Attempt { search, ends });
            return Ok(Poll::Pending);
        }

        let found = search.finish(graph, query);
        if found.goals.is_empty() {
            return Ok(Poll::Ready(None));
        }
        let trail = found.into_trail().and_then(|trail| repriced(graph, trail));
        let Some(trail) = trail.filter(|trail| trail.cost <= bounds.limit) else {
            // Blocks lose their path if any cost along it rises, so the next attempt goes cell by cell.
            self.plan.patience = 0;
            return Ok(Poll::Pending);
        };
        Ok(Poll::Ready(Some(Path::along(&graph.board, trail))))
    }
}

/// A trail with its cost on `graph`, or `None` if any of its steps is illegal there.
fn repriced<T, R: CostRule<T>>(graph: &Forward<T, R>, trail: Trail) -> Option<Trail> {
    let mut indices = trail.cells.iter().rev().map(|&pos| graph.board.layout.index(pos) as u32);
    let start = indices.next().filter(|&start| graph.is_open(&graph.cells[start as usize]))?;
    let step = |(from, so_far): (u32, f64), to| Some((to, so_far + graph.step_cost(from, to)?));
    let (_, cost) = indices.try_fold((start, 0.0), step)?;
    // With no edits the two differ only by rounding, and the search's own is what `path` gives.
    let is_unchanged = (cost - trail.cost).abs() <= (cost * 1e-10).min(0.25);
    Some(Trail { cost: if is_unchanged { trail.cost } else { cost }, ..trail })
}

impl<R, L: AsRef<[Link]>> fmt::Debug for PendingPath<R, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PendingPath")
            .field("engine", &self.engine)
            .field("dim", &self.dim)
            .finish_non_exhaustive()
    }
}
