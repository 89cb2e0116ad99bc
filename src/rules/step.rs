//! What a rule is told about a step.

use crate::grid::Pos;
use crate::moves::euclidean;

/// One step of travel, as a rule sees it. It always points in the direction of travel, even in a
/// backward search.
///
/// ```
/// use brushfire::{MoveRule, Step, hill::HillClimb};
///
/// let step = Step::new(&3_u8, &5, (0, 0), (0, 1));
/// assert_eq!((step.offset, step.length), ((0, 1), 1.0));
/// assert!(!HillClimb::new(1_u8).allows(step));
/// ```
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Step<'a, T> {
    /// The cell being left.
    pub from: &'a T,
    /// The cell being entered.
    pub to: &'a T,
    /// Where the step starts.
    pub from_pos: Pos,
    /// Where the step ends.
    pub to_pos: Pos,
    /// The move, as `(rows down, columns right)`. Across the joined edge of a wrapping board, this
    /// is still the move that was made, not the difference between the positions.
    pub offset: (isize, isize),
    /// The step's Euclidean length, scaled by the [`cell_size`](crate::Moves::cell_size). It is 1
    /// on hexes and under [`unit_lengths`](crate::Moves::unit_lengths).
    pub length: f64,
    /// If the step takes a [`Link`](crate::Link), that link's index in the engine's list. The
    /// step's `offset` is then the difference between the link's ends, and its `length` is 1. A
    /// rule is never asked about a link, but the closure of a search with state is.
    pub link: Option<usize>,
}

impl<'a, T> Step<'a, T> {
    /// A step directly from one position to another, with its Euclidean length. Use this to test a
    /// rule.
    ///
    /// ```
    /// # use brushfire::*;
    /// let step = Step::new(&'a', &'b', (0, 0), (3, 4));
    /// assert_eq!((*step.to, step.offset, step.length), ('b', (3, 4), 5.0));
    /// ```
    pub fn new(from: &'a T, to: &'a T, from_pos: impl Into<Pos>, to_pos: impl Into<Pos>) -> Self {
        let from_pos = from_pos.into();
        let to_pos = to_pos.into();
        let offset = from_pos.offset_to(to_pos);
        Self { from, to, from_pos, to_pos, offset, length: euclidean(offset), link: None }
    }

    /// The same step, with `part` applied to both cells. Use this to pass one field of each cell to
    /// another rule.
    ///
    /// ```
    /// use brushfire::{ByStep, MoveRule, Step, hill::HillClimb};
    ///
    /// struct Land { height: u8 }
    ///
    /// let climb = HillClimb::new(1_u8);
    /// let rule = ByStep(|step: Step<Land>| climb.allows(step.map(|land| &land.height)));
    /// assert!(rule.allows(Step::new(&Land { height: 3 }, &Land { height: 4 }, (0, 0), (1, 0))));
    /// ```
    #[inline]
    pub fn map<U>(self, part: impl Fn(&'a T) -> &'a U) -> Step<'a, U> {
        let Self { from, to, from_pos, to_pos, offset, length, link } = self;
        Step { from: part(from), to: part(to), from_pos, to_pos, offset, length, link }
    }
}

// Deriving these would require `T: Clone`.
impl<T> Clone for Step<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Step<'_, T> {}
