//! The three engines. Each is a rule and options, and hands its work to an [`Engine`].

use std::fmt;
use std::ops::ControlFlow;

use ndarray::ArrayRef3;

use super::engine::Engine;
use super::reader::{RuleReader, SetReader};
use super::{Cells, CostRule, Distances, FlowField, MoveRule, Moves, Path};
use crate::Error;
use crate::engines::{Bounds, Travel};
use crate::rules::Uniform;
use crate::support::with_progress;

/// Finds the fewest steps in a volume under a [`MoveRule`]. Every step counts as 1, a diagonal too.
///
/// # Errors
/// Every search returns [`Error::VoxelOutOfBounds`] for a position outside the volume,
/// [`Error::Empty`] for a volume with no voxels, and [`Error::VolumeTooLarge`] for one with over
/// 2³¹, or if there is no memory for the search.
#[derive(Clone, Copy)]
#[must_use]
pub struct Bfs<R> {
    rule: Uniform<R>,
    engine: Engine,
}

impl<R> Bfs<R> {
    /// An engine that follows `rule`, six ways, with no limit.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// let engine = Bfs::new(Passable(|cost: &u8| *cost > 0));
    /// assert!(engine.path(&Array3::from_elem((2, 2, 2), 2), [0, 0, 0], [1, 1, 1])?.is_some());
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub const fn new(rule: R) -> Self {
        // Every step costs 1, so a search for a path can aim at its goals.
        let bounds = Bounds { min_cost: 1.0, ..Bounds::NONE };
        Self { rule: Uniform(rule), engine: Engine { bounds, ..Engine::DEFAULT } }.moves(Moves::SIX)
    }

    /// Sets which steps exist.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// let volume = Array3::from_elem((2, 2, 2), 2);
    /// let engine = Bfs::new(Passable(|cost: &u8| *cost > 0)).moves(Moves::TWENTY_SIX);
    /// assert_eq!(engine.path(&volume, [0, 0, 0], [1, 1, 1])?.unwrap().steps(), 1);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub const fn moves(mut self, moves: Moves) -> Self {
        self.engine.moves = moves.unit_lengths();
        self
    }

    /// Reaches only voxels at most `steps` away.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// let volume = Array3::from_elem((2, 2, 2), 2);
    /// let engine = Bfs::new(Passable(|cost: &u8| *cost > 0)).max_steps(2);
    /// assert!(engine.path(&volume, [0, 0, 0], [1, 1, 1])?.is_none());
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub const fn max_steps(mut self, steps: usize) -> Self {
        self.engine.bounds.limit = steps as f64;
        self
    }

    /// A shortest path from any of `sources` to any of `goals`, or `None` if there is none.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// let volume = Array3::from_elem((2, 2, 2), 2);
    /// let engine = Bfs::new(Passable(|cost: &u8| *cost > 0));
    /// assert_eq!(engine.path(&volume, [0, 0, 0], [1, 1, 1])?.unwrap().cost(), 3.0);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Bfs`](Bfs#errors).
    pub fn path<T>(
        &self,
        volume: &ArrayRef3<T>,
        sources: impl Cells<T>,
        goals: impl Cells<T>,
    ) -> Result<Option<Path>, Error>
    where
        R: MoveRule<T>,
    {
        self.engine.path(
            &RuleReader::new(volume, &self.rule),
            &SetReader(volume, sources),
            &SetReader(volume, goals),
        )
    }

    /// The steps from the nearest of `sources` to every voxel.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// let volume = Array3::from_elem((2, 2, 2), 2);
    /// let engine = Bfs::new(Passable(|cost: &u8| *cost > 0));
    /// assert_eq!(engine.distances(&volume, [0, 0, 0])?.get([1, 1, 1]), Some(3));
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Bfs`](Bfs#errors).
    pub fn distances<T>(
        &self,
        volume: &ArrayRef3<T>,
        sources: impl Cells<T>,
    ) -> Result<Distances, Error>
    where
        R: MoveRule<T>,
    {
        let reader = RuleReader::new(volume, &self.rule);
        self.engine
            .field(&reader, Travel::FromRoots, &SetReader(volume, sources), None)
            .map(Distances::of)
    }

    /// The steps from every voxel to the nearest of `goals`, and the way there. The rule is still
    /// the one for forward travel.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// let volume = Array3::from_elem((2, 2, 2), 2);
    /// let engine = Bfs::new(Passable(|cost: &u8| *cost > 0));
    /// assert_eq!(engine.flow_field(&volume, [0, 0, 0])?.next([0, 1, 0]), Some([0, 0, 0]));
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Bfs`](Bfs#errors).
    pub fn flow_field<T>(
        &self,
        volume: &ArrayRef3<T>,
        goals: impl Cells<T>,
    ) -> Result<FlowField, Error>
    where
        R: MoveRule<T>,
    {
        let reader = RuleReader::new(volume, &self.rule);
        self.engine
            .field(&reader, Travel::ToRoots, &SetReader(volume, goals), None)
            .map(FlowField::of)
    }
}

/// Finds the lowest costs in a volume under a [`CostRule`]. For one path to known voxels, [`AStar`]
/// searches less.
///
/// # Errors
/// Every search may return those of [`Bfs`](Bfs#errors), and also:
/// - [`Error::InvalidVoxelCost`] for a negative or NaN cost on a step out of a voxel that it has
///   reached;
/// - [`Error::VoxelCostOverflow`] when a total that it needs is too large for an `f64`;
/// - [`Error::InvalidMaxCost`] for a limit of NaN.
#[derive(Clone, Copy)]
#[must_use]
pub struct Dijkstra<R> {
    rule: R,
    engine: Engine,
}

impl<R> Dijkstra<R> {
    /// An engine that follows `rule`, six ways, with no limit.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// let engine = Dijkstra::new(CellCost(|cost: &u8| Some(*cost)));
    /// assert!(engine.path(&Array3::from_elem((2, 2, 2), 2), [0, 0, 0], [1, 1, 1])?.is_some());
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub const fn new(rule: R) -> Self {
        Self { rule, engine: Engine::DEFAULT }
    }

    /// Sets which steps exist.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// let volume = Array3::from_elem((2, 2, 2), 2);
    /// let engine = Dijkstra::new(CellCost(|cost: &u8| Some(*cost))).moves(Moves::TWENTY_SIX);
    /// assert_eq!(engine.path(&volume, [0, 0, 0], [1, 1, 1])?.unwrap().steps(), 1);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub const fn moves(mut self, moves: Moves) -> Self {
        self.engine.moves = moves;
        self
    }

    /// Reaches only voxels that cost at most `cost`. Rounding is forgiven as in [two
    /// dimensions](crate::Dijkstra::max_cost).
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// let volume = Array3::from_elem((2, 2, 2), 2);
    /// let engine = Dijkstra::new(CellCost(|cost: &u8| Some(*cost))).max_cost(5.0);
    /// assert!(engine.path(&volume, [0, 0, 0], [1, 1, 1])?.is_none());
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub const fn max_cost(mut self, cost: f64) -> Self {
        self.engine.bounds.limit = cost;
        self
    }

    /// A cheapest path from any of `sources` to any of `goals`, or `None` if there is none.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// let volume = Array3::from_elem((2, 2, 2), 2);
    /// let engine = Dijkstra::new(CellCost(|cost: &u8| Some(*cost)));
    /// assert_eq!(engine.path(&volume, [0, 0, 0], [1, 1, 1])?.unwrap().cost(), 6.0);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Dijkstra`](Dijkstra#errors).
    pub fn path<T>(
        &self,
        volume: &ArrayRef3<T>,
        sources: impl Cells<T>,
        goals: impl Cells<T>,
    ) -> Result<Option<Path>, Error>
    where
        R: CostRule<T>,
    {
        self.engine.path(
            &RuleReader::new(volume, &self.rule),
            &SetReader(volume, sources),
            &SetReader(volume, goals),
        )
    }

    /// The cost from the nearest of `sources` to every voxel.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// let volume = Array3::from_elem((2, 2, 2), 2);
    /// let engine = Dijkstra::new(CellCost(|cost: &u8| Some(*cost)));
    /// assert_eq!(engine.distances(&volume, [0, 0, 0])?.get([1, 1, 1]), Some(6.0));
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Dijkstra`](Dijkstra#errors).
    pub fn distances<T>(
        &self,
        volume: &ArrayRef3<T>,
        sources: impl Cells<T>,
    ) -> Result<Distances<f64>, Error>
    where
        R: CostRule<T>,
    {
        let reader = RuleReader::new(volume, &self.rule);
        self.engine
            .field(&reader, Travel::FromRoots, &SetReader(volume, sources), None)
            .map(Distances::of)
    }

    /// Like [`distances`](Self::distances), but calls `progress` with about how many voxels have
    /// been reached, at least once in every 2¹⁸ voxels of work. The count never falls. Return
    /// [`ControlFlow::Break`] to stop the search.
    ///
    /// ```
    /// # use brushfire::{CellCost, Error, ndarray::Array3, voxel::*};
    /// use std::ops::ControlFlow;
    ///
    /// let volume = Array3::from_elem((9, 9, 9), 2);
    /// let engine = Dijkstra::new(CellCost(|cost: &u8| Some(*cost)));
    /// let stopped = engine.distances_with_progress(&volume, [0, 0, 0], |_| ControlFlow::Break(()));
    /// assert_eq!(stopped, Err(Error::Cancelled));
    /// ```
    ///
    /// # Errors
    /// [`Error::Cancelled`] if `progress` returns `Break`, and otherwise the same as `distances`.
    #[doc(alias = "cancel")]
    pub fn distances_with_progress<T>(
        &self,
        volume: &ArrayRef3<T>,
        sources: impl Cells<T>,
        mut progress: impl FnMut(usize) -> ControlFlow<()>,
    ) -> Result<Distances<f64>, Error>
    where
        R: CostRule<T>,
    {
        let (reader, sources) = (RuleReader::new(volume, &self.rule), SetReader(volume, sources));
        with_progress(volume.len(), &mut progress, |progress| {
            self.engine.field(&reader, Travel::FromRoots, &sources, Some(progress))
        })
        .map(Distances::of)
    }

    /// The cost from every voxel to the nearest of `goals`, and the way there. The rule is still
    /// the one for forward travel.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// let volume = Array3::from_elem((2, 2, 2), 2);
    /// let engine = Dijkstra::new(CellCost(|cost: &u8| Some(*cost)));
    /// assert_eq!(engine.flow_field(&volume, [0, 0, 0])?.next([0, 1, 0]), Some([0, 0, 0]));
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Dijkstra`](Dijkstra#errors).
    pub fn flow_field<T>(
        &self,
        volume: &ArrayRef3<T>,
        goals: impl Cells<T>,
    ) -> Result<FlowField<f64>, Error>
    where
        R: CostRule<T>,
    {
        let reader = RuleReader::new(volume, &self.rule);
        self.engine
            .field(&reader, Travel::ToRoots, &SetReader(volume, goals), None)
            .map(FlowField::of)
    }
}

/// Finds a cheapest path in a volume under a [`CostRule`], searching towards the goals. It derives
/// its heuristic from the [`Moves`], and from the least that a step can cost for each unit of
/// length.
///
/// # Errors
/// Those of [`Dijkstra`](Dijkstra#errors), and also:
/// - [`Error::InvalidMinCost`] for a least cost that is negative, infinite or NaN;
/// - [`Error::VoxelCostBelowMinimum`] when a search meets a step that is cheaper. If there is a
///   cheaper step that the search never meets, the path may not be optimal.
#[derive(Clone, Copy)]
#[must_use]
pub struct AStar<R> {
    rule: R,
    engine: Engine,
}

impl<R> AStar<R> {
    /// An engine that follows `rule`, six ways, with no limit. The rule must never answer less than
    /// `min_cost`.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// let engine = AStar::new(CellCost(|cost: &u8| Some(*cost)), 2.0);
    /// assert!(engine.path(&Array3::from_elem((2, 2, 2), 2), [0, 0, 0], [1, 1, 1])?.is_some());
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub const fn new(rule: R, min_cost: f64) -> Self {
        Self {
            rule,
            engine: Engine { bounds: Bounds { min_cost, ..Bounds::NONE }, ..Engine::DEFAULT },
        }
    }

    /// Sets which steps exist.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// let volume = Array3::from_elem((2, 2, 2), 2);
    /// let engine = AStar::new(CellCost(|cost: &u8| Some(*cost)), 2.0).moves(Moves::TWENTY_SIX);
    /// assert_eq!(engine.path(&volume, [0, 0, 0], [1, 1, 1])?.unwrap().steps(), 1);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub const fn moves(mut self, moves: Moves) -> Self {
        self.engine.moves = moves;
        self
    }

    /// Reaches only voxels that cost at most `cost`. Rounding is forgiven as in [two
    /// dimensions](crate::Dijkstra::max_cost).
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// let volume = Array3::from_elem((2, 2, 2), 2);
    /// let engine = AStar::new(CellCost(|cost: &u8| Some(*cost)), 2.0).max_cost(5.0);
    /// assert!(engine.path(&volume, [0, 0, 0], [1, 1, 1])?.is_none());
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub const fn max_cost(mut self, cost: f64) -> Self {
        self.engine.bounds.limit = cost;
        self
    }

    /// A cheapest path from any of `sources` to any of `goals`, or `None` if there is none.
    ///
    /// ```
    /// # use brushfire::{CellCost, Passable, ndarray::Array3, voxel::*};
    /// let volume = Array3::from_elem((2, 2, 2), 2);
    /// let engine = AStar::new(CellCost(|cost: &u8| Some(*cost)), 2.0);
    /// assert_eq!(engine.path(&volume, [0, 0, 0], [1, 1, 1])?.unwrap().cost(), 6.0);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`AStar`](AStar#errors).
    pub fn path<T>(
        &self,
        volume: &ArrayRef3<T>,
        sources: impl Cells<T>,
        goals: impl Cells<T>,
    ) -> Result<Option<Path>, Error>
    where
        R: CostRule<T>,
    {
        self.engine.path(
            &RuleReader::new(volume, &self.rule),
            &SetReader(volume, sources),
            &SetReader(volume, goals),
        )
    }
}

/// Implements `Debug` without the rule, since a closure has none.
macro_rules! debug_without_rule {
    ($($engine:ident),+) => {$(
        impl<R> fmt::Debug for $engine<R> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let Engine { moves, bounds, .. } = &self.engine;
                f.debug_struct(stringify!($engine))
                    .field("moves", moves)
                    .field("bounds", bounds)
                    .finish_non_exhaustive()
            }
        }
    )+};
}

debug_without_rule!(Bfs, Dijkstra, AStar);
