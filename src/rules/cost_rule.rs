//! What steps cost.

use super::{And, ByStep, MoveRule, Precision, Step};
use crate::support::Private;

/// Says what steps cost on a grid of `T`, per unit of length.
///
/// | Rule | For |
/// |---|---|
/// | `\|from: &T, to: &T\| -> Option<impl Into<f64>>` | comparing two cells |
/// | [`CellCost`] | the cost of entering a cell |
/// | [`MeanCost`] | the mean of two cells' costs |
/// | [`ByStep`] | positions, directions and lengths |
/// | [`Passable::and`](crate::Passable::and) | walls and another rule |
/// | [`Uniform`] | a move rule, at a cost of 1 |
///
/// A step costs the rule's answer times the step's [length](Step::length). A cost of zero is legal.
/// `None` and infinity forbid the step. A negative or NaN cost is an error when a search meets it.
/// Like a [`MoveRule`], a cost rule is directed, is written for forward travel, and must be pure.
///
/// ```
/// use brushfire::{Dijkstra, Grid};
///
/// let heights = Grid::from_vec((1, 3), vec![0_u32, 2, 5])?;
/// let effort = Dijkstra::new(|from: &u32, to: &u32| Some(1 + to.saturating_sub(*from)));
/// assert_eq!(effort.path(&heights, (0, 0), (0, 2))?.unwrap().cost(), 7.0);
/// assert_eq!(effort.path(&heights, (0, 2), (0, 0))?.unwrap().cost(), 2.0);
/// # Ok::<(), brushfire::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a cost rule for this grid's cells",
    label = "not a cost rule",
    note = "for a `Grid<T>`, write `|from: &T, to: &T| Some(cost)`, with the types of both arguments",
    note = "or use `CellCost(|cell: &T| Some(cost))`, or wrap a move rule in `Uniform(..)`",
    note = "a cost must be `Into<f64>`: cast a `usize`, `u64` or `i64` with `as f64`"
)]
pub trait CostRule<T> {
    /// What this step between two open cells costs per unit of length, or `None` to forbid it.
    fn cost(&self, step: Step<'_, T>) -> Option<f64>;

    /// Whether a cell is open, as every cell is by default. Any other cell is a wall: it is never
    /// entered or left, and is never reached as a source or goal.
    #[inline(always)]
    fn is_open(&self, _cell: &T) -> bool {
        true
    }

    #[doc(hidden)]
    #[inline(always)]
    fn cost_model(&self, _: Private) -> CostModel {
        CostModel::General
    }

    /// For a rule whose rates are derived from a cost for each cell, this cell's cost, or infinity
    /// for a wall. Any other rule returns NaN.
    #[doc(hidden)]
    #[inline(always)]
    fn cell_cost(&self, _cell: &T, _: Private) -> f64 {
        f64::NAN
    }

    /// The precision of the type in which the user's closure gives its costs.
    #[doc(hidden)]
    fn precision(&self, _: Private) -> Precision {
        Precision::F64
    }
}

/// What is known of a rule's rates. The type is `pub` because a hidden method of [`CostRule`]
/// returns it, but other crates cannot name it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CostModel {
    /// Nothing is known.
    General,
    /// Every legal step has a rate of 1.
    Uniform,
    /// Only walls forbid a step, and its rate is the cost of the cell that it enters.
    EntryCosts,
    /// Only walls forbid a step, and its rate is the [mean](mean_rate) of its two cells' costs.
    MeanCosts,
}

impl CostModel {
    /// Whether each cell has a cost, from which every rate follows.
    #[inline]
    pub(crate) fn has_cell_costs(self) -> bool {
        matches!(self, Self::EntryCosts | Self::MeanCosts)
    }
}

/// The rate of a step between two cells that have these costs, under [`MeanCost`].
#[inline(always)]
pub(crate) fn mean_rate(from: f64, to: f64) -> f64 {
    // A mean would hide a negative cost beside an expensive cell, so the negative cost is returned
    // for the search to report. Halving each cost first keeps the sum from overflowing.
    if from < 0.0 || to < 0.0 { from.min(to) } else { from / 2.0 + to / 2.0 }
}

#[inline(always)]
#[expect(clippy::manual_map, reason = "in a debug build, `map` is two more calls for every step")]
fn into_rate<C: Into<f64>>(cost: Option<C>) -> Option<f64> {
    match cost {
        Some(cost) => Some(cost.into()),
        None => None,
    }
}

#[diagnostic::do_not_recommend]
impl<T, C: Into<f64>, F: Fn(&T, &T) -> Option<C>> CostRule<T> for F {
    #[inline(always)]
    fn cost(&self, step: Step<'_, T>) -> Option<f64> {
        into_rate(self(step.from, step.to))
    }

    fn precision(&self, _: Private) -> Precision {
        Precision::of::<C>()
    }
}

impl<T, C: Into<f64>, F: Fn(Step<'_, T>) -> Option<C>> CostRule<T> for ByStep<F> {
    #[inline(always)]
    fn cost(&self, step: Step<'_, T>) -> Option<f64> {
        into_rate(self.0(step))
    }

    fn precision(&self, _: Private) -> Precision {
        Precision::of::<C>()
    }
}

impl<T, F: Fn(&T) -> bool, R: CostRule<T>> CostRule<T> for And<F, R> {
    #[inline(always)]
    fn cost(&self, step: Step<'_, T>) -> Option<f64> {
        self.rule.cost(step)
    }

    #[inline]
    fn is_open(&self, cell: &T) -> bool {
        self.walls.is_open(cell) && self.rule.is_open(cell)
    }

    #[inline(always)]
    fn cost_model(&self, _: Private) -> CostModel {
        self.rule.cost_model(Private)
    }

    #[inline(always)]
    fn cell_cost(&self, cell: &T, _: Private) -> f64 {
        if self.walls.is_open(cell) { self.rule.cell_cost(cell, Private) } else { f64::INFINITY }
    }

    fn precision(&self, _: Private) -> Precision {
        self.rule.precision(Private)
    }
}

/// A cost rule whose closure gives the cost of entering each cell, per unit of length. A cell that
/// costs `None` or infinity is a wall.
///
/// ```
/// use brushfire::{CellCost, Dijkstra, Grid};
///
/// let swamp: Grid<char> = "191\n111".parse()?;
/// let dijkstra = Dijkstra::new(CellCost(|cell: &char| cell.to_digit(10)));
/// assert_eq!(dijkstra.path(&swamp, (0, 0), (0, 2))?.unwrap().cost(), 4.0);
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(alias = "weights")]
pub struct CellCost<F>(pub F);

#[diagnostic::do_not_recommend]
impl<T, C: Into<f64>, F: Fn(&T) -> Option<C>> CostRule<T> for CellCost<F> {
    #[inline(always)]
    fn cost(&self, step: Step<'_, T>) -> Option<f64> {
        into_rate(self.0(step.to))
    }

    #[inline]
    fn is_open(&self, cell: &T) -> bool {
        // A negative or NaN cost leaves the cell open, so that a step into it is reported as an
        // error.
        self.0(cell).is_some_and(|cost| cost.into() != f64::INFINITY)
    }

    #[inline(always)]
    fn cost_model(&self, _: Private) -> CostModel {
        CostModel::EntryCosts
    }

    #[inline(always)]
    fn cell_cost(&self, cell: &T, _: Private) -> f64 {
        match self.0(cell) {
            Some(cost) => cost.into(),
            None => f64::INFINITY,
        }
    }

    fn precision(&self, _: Private) -> Precision {
        Precision::of::<C>()
    }
}

/// A cost rule in which a step costs the mean of its two cells' costs, per unit of length, as on a
/// friction raster. A cell that costs `None` or infinity is a wall.
///
/// ```
/// use brushfire::{Dijkstra, Grid, MeanCost};
///
/// let friction: Grid<char> = "139".parse()?;
/// let dijkstra = Dijkstra::new(MeanCost(|cell: &char| cell.to_digit(10)));
/// assert_eq!(dijkstra.distances(&friction, (0, 0))?.to_string(), "0 2 8");
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(alias = "MCP_Geometric", alias = "friction")]
pub struct MeanCost<F>(pub F);

#[diagnostic::do_not_recommend]
impl<T, C: Into<f64>, F: Fn(&T) -> Option<C>> CostRule<T> for MeanCost<F> {
    #[inline(always)]
    fn cost(&self, step: Step<'_, T>) -> Option<f64> {
        Some(mean_rate(self.0(step.from)?.into(), self.0(step.to)?.into()))
    }

    #[inline(always)]
    fn cost_model(&self, _: Private) -> CostModel {
        CostModel::MeanCosts
    }

    #[inline]
    fn is_open(&self, cell: &T) -> bool {
        CellCost(&self.0).is_open(cell)
    }

    #[inline(always)]
    fn cell_cost(&self, cell: &T, _: Private) -> f64 {
        CellCost(&self.0).cell_cost(cell, Private)
    }

    fn precision(&self, _: Private) -> Precision {
        Precision::of::<C>()
    }
}

/// A move rule as a cost rule: every legal step costs its length.
///
/// ```
/// use brushfire::{AStar, ByTerrain, Grid, Moves, Uniform};
///
/// let floor = Grid::from_elem((2, 2), true)?;
/// let astar = AStar::new(Uniform(ByTerrain), 1.0).moves(Moves::EIGHT);
/// assert_eq!(astar.path(&floor, (0, 0), (1, 1))?.unwrap().cost(), 2.0_f64.sqrt());
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Uniform<R>(pub R);

impl<T, R: MoveRule<T>> CostRule<T> for Uniform<R> {
    #[inline(always)]
    fn cost(&self, step: Step<'_, T>) -> Option<f64> {
        self.0.allows(step).then_some(1.0)
    }

    #[inline]
    fn is_open(&self, cell: &T) -> bool {
        self.0.is_open(cell)
    }

    #[inline(always)]
    fn cost_model(&self, _: Private) -> CostModel {
        CostModel::Uniform
    }
}
