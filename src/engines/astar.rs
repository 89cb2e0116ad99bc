use super::Dijkstra;
use crate::geometry::Moves;
use crate::results::Path;
use crate::rules::{Cells, CostRule};
use crate::values::{Error, Grid, Pos};

/// Finds a cheapest path under a [`CostRule`], searching towards the goals.
///
/// There is no heuristic to write. Give the least that any step can cost for each unit of length,
/// and an admissible one is derived from the [`Moves`]. The higher that bound, the less is searched.
///
/// ```
/// use brushfire::{AStar, CellCost, Grid, Moves};
///
/// let land: Grid<char> = ".~.\n...".parse()?;
/// let cost = CellCost(|cell: &char| Some(if *cell == '~' { 5.0 } else { 1.0 }));
/// let path = AStar::new(cost, 1.0).moves(Moves::EIGHT).path(&land, (0, 0), (0, 2))?.unwrap();
/// assert_eq!(path.draw(&land)?, "↘~.\n.↗.");
/// # Ok::<(), brushfire::Error>(())
/// ```
///
/// # Errors
/// Those of [`Dijkstra`](Dijkstra#errors), and also:
/// - [`Error::InvalidMinCost`] for a bound that is negative, infinite or NaN;
/// - [`Error::CostBelowMinimum`] when a search meets a step that is cheaper than the bound. A cheaper
///   step that it never meets may leave the path short of optimal.
#[derive(Clone, Copy, Debug)]
#[must_use]
#[doc(alias = "A*", alias = "a_star")]
pub struct AStar<R>(Dijkstra<R>);

impl<R> AStar<R> {
    /// An engine that follows `rule`, four ways, with no limit. The rule must never answer less than
    /// `min_cost`.
    pub const fn new(rule: R, min_cost: f64) -> Self {
        let mut engine = Self(Dijkstra::new(rule));
        engine.0.bounds.min_rate = min_cost;
        engine
    }

    /// Sets which steps exist.
    pub fn moves(self, moves: Moves) -> Self {
        Self(self.0.moves(moves))
    }

    /// Finds only paths that cost at most `cost`, and searches no farther.
    pub fn max_cost(self, cost: f64) -> Self {
        Self(self.0.max_cost(cost))
    }

    /// A cheapest path from any of `sources` to any of `goals`, or `None` if there is none.
    ///
    /// Goals that a closure picks have no known place to aim at, so that search spreads evenly, as
    /// [`Dijkstra`]'s does.
    ///
    /// # Errors
    /// See [`AStar`](AStar#errors).
    pub fn path<T>(
        &self,
        grid: &Grid<T>,
        sources: impl Cells<T>,
        goals: impl Cells<T>,
    ) -> Result<Option<Path>, Error>
    where
        R: CostRule<T>,
    {
        self.0.path(grid, sources, goals)
    }

    /// The path to `target`, or as near to it as can be, as [`Dijkstra::path_toward`] defines it.
    ///
    /// # Errors
    /// See [`AStar`](AStar#errors).
    #[doc(alias = "partial path", alias = "closest")]
    pub fn path_toward<T>(
        &self,
        grid: &Grid<T>,
        sources: impl Cells<T>,
        target: impl Into<Pos>,
    ) -> Result<Option<Path>, Error>
    where
        R: CostRule<T>,
    {
        self.0.path_toward(grid, sources, target)
    }
}
