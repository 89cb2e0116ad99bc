//! Borrowed rules. They need a wrapper: an impl for every `&R` would overlap with the one for
//! closures.

use super::{CostRule, MoveRule, Precision, Step};
use crate::rules::CostModel;
use crate::support::Private;

/// A borrowed move rule or cost rule, such as one that is chosen at run time.
///
/// ```
/// use brushfire::{Bfs, ByRef, Grid, MoveRule, Passable};
///
/// let boat: Box<dyn MoveRule<char>> = Box::new(Passable(|cell: &char| *cell == '~'));
/// let lake: Grid<char> = "~~.~".parse()?;
/// assert_eq!(Bfs::new(ByRef(&*boat)).distances(&lake, (0, 0))?.to_string(), "0 1 . .");
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Debug)]
#[doc(alias = "dyn")]
pub struct ByRef<'a, R: ?Sized>(pub &'a R);

// Deriving these would require `R: Clone`.
impl<R: ?Sized> Clone for ByRef<'_, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R: ?Sized> Copy for ByRef<'_, R> {}

impl<T, R: MoveRule<T> + ?Sized> MoveRule<T> for ByRef<'_, R> {
    #[inline]
    fn allows(&self, step: Step<'_, T>) -> bool {
        self.0.allows(step)
    }

    #[inline]
    fn is_open(&self, cell: &T) -> bool {
        self.0.is_open(cell)
    }
}

impl<T, R: CostRule<T> + ?Sized> CostRule<T> for ByRef<'_, R> {
    #[inline]
    fn cost(&self, step: Step<'_, T>) -> Option<f64> {
        self.0.cost(step)
    }

    #[inline]
    fn is_open(&self, cell: &T) -> bool {
        self.0.is_open(cell)
    }

    #[inline(always)]
    fn cost_model(&self, _: Private) -> CostModel {
        self.0.cost_model(Private)
    }

    #[inline(always)]
    fn cell_cost(&self, cell: &T, _: Private) -> f64 {
        self.0.cell_cost(cell, Private)
    }

    fn precision(&self, _: Private) -> Precision {
        self.0.precision(Private)
    }
}
