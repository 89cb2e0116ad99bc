//! The `with_state` methods of `Bfs`, `Dijkstra` and `AStar`.

use std::hash::Hash;

use super::WithState;
use crate::engines::{AStar, AsLinks, Bfs, Dijkstra};
use crate::rules::{CostRule, MoveRule, Step};

impl<R, L: AsLinks> Bfs<R, L> {
    /// Makes each node a pair of a cell and a state, beginning in the state `start`. The closure
    /// `next` is given a step and the state before the step. It returns the state after the step,
    /// or `None` to forbid the step.
    ///
    /// ```
    /// # use brushfire::*;
    /// let swamp: Grid<char> = ".~~.\n....".parse()?;
    /// let wader = Bfs::new(Passable(|_: &char| true))
    ///     .with_state(1_u8, |step, boots| boots.checked_sub((*step.to == '~').into()));
    /// assert_eq!(wader.path(&swamp, (0, 0), (0, 3))?.unwrap().steps(), 5);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn with_state<T, S, F>(self, start: S, next: F) -> WithState<Self, S, F>
    where
        R: MoveRule<T>,
        S: Copy + Eq + Hash,
        F: Fn(Step<'_, T>, S) -> Option<S>,
    {
        WithState::new(self, start, next)
    }
}

impl<R, L: AsLinks> Dijkstra<R, L> {
    /// Makes each node a pair of a cell and a state, beginning in the state `start`. The closure
    /// `next` is given a step and the state before the step. It returns the state after the step
    /// and a cost to add to the step's own cost, or `None` to forbid the step.
    ///
    /// ```
    /// # use brushfire::*;
    /// let driver = Dijkstra::new(Uniform(ByTerrain)).with_state(None, |step, heading| {
    ///     let turns = heading.is_some_and(|heading| heading != step.offset);
    ///     Some((Some(step.offset), if turns { 5 } else { 0 }))
    /// });
    /// assert_eq!(driver.path(&Grid::from_elem((3, 3), true)?, (0, 0), (2, 2))?.unwrap().cost(), 9.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn with_state<T, S, C, F>(self, start: S, next: F) -> WithState<Self, S, F>
    where
        R: CostRule<T>,
        S: Copy + Eq + Hash,
        C: Into<f64>,
        F: Fn(Step<'_, T>, S) -> Option<(S, C)>,
    {
        WithState::new(self, start, next)
    }
}

impl<R, L: AsLinks> AStar<R, L> {
    /// Makes each node a pair of a cell and a state, beginning in the state `start`. The closure
    /// `next` is given a step and the state before the step. It returns the state after the step
    /// and a cost to add to the step's own cost, or `None` to forbid the step.
    ///
    /// ```
    /// # use brushfire::*;
    /// let driver = AStar::new(Uniform(ByTerrain), 1.0).with_state(None, |step, heading| {
    ///     let turns = heading.is_some_and(|heading| heading != step.offset);
    ///     Some((Some(step.offset), if turns { 5 } else { 0 }))
    /// });
    /// assert_eq!(driver.path(&Grid::from_elem((3, 3), true)?, (0, 0), (2, 2))?.unwrap().cost(), 9.0);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn with_state<T, S, C, F>(self, start: S, next: F) -> WithState<Self, S, F>
    where
        R: CostRule<T>,
        S: Copy + Eq + Hash,
        C: Into<f64>,
        F: Fn(Step<'_, T>, S) -> Option<(S, C)>,
    {
        WithState::new(self, start, next)
    }
}
