//! Which steps are legal.

use super::Step;

/// Says which steps are legal on a grid of `T`.
///
/// | Rule | For |
/// |---|---|
/// | `\|from: &T, to: &T\| -> bool` | comparing two cells |
/// | [`Passable`] | open cells and walls |
/// | [`ByStep`] | positions and directions |
/// | [`Passable::and`] | walls and another rule |
/// | [`ByTerrain`] | a cell type with its own rule |
///
/// A rule is directed: it may allow a step but forbid the reverse. Write it for forward travel,
/// even if the search runs backwards. A rule must be pure, because it may be asked about any step
/// between open cells, in any order and more than once. It is never asked about a step that leaves
/// the grid, or that starts or ends on a wall.
///
/// ```
/// use brushfire::{Bfs, Grid, MoveRule, Step};
///
/// struct Boat { draught: u32 }
///
/// impl MoveRule<u32> for Boat {
///     fn is_open(&self, depth: &u32) -> bool {
///         *depth > self.draught
///     }
///
///     fn allows(&self, step: Step<'_, u32>) -> bool {
///         step.offset != (0, -1) // never upstream
///     }
/// }
///
/// let river = Grid::parse_with("525\n555", |c| c.to_digit(10))?;
/// let boat = Bfs::new(Boat { draught: 3 });
/// assert_eq!(boat.path(&river, (0, 0), (0, 2))?.unwrap().steps(), 4);
/// assert_eq!(boat.path(&river, (0, 2), (0, 0))?, None);
/// # Ok::<(), brushfire::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a move rule for this grid's cells",
    label = "not a move rule",
    note = "for a `Grid<T>`, write `|from: &T, to: &T| -> bool`, with the types of both arguments",
    note = "or wrap a test in `Passable(|cell: &T| ..)` or `ByStep(|step: Step<T>| ..)`",
    note = "`ByTerrain` needs the cell type to implement `Terrain`"
)]
pub trait MoveRule<T> {
    /// Whether this step between two open cells may be taken.
    fn allows(&self, step: Step<'_, T>) -> bool;

    /// Whether a cell is open, as every cell is by default. Any other cell is a wall: it is never
    /// entered or left, and is never reached as a source or goal.
    fn is_open(&self, _cell: &T) -> bool {
        true
    }
}

#[diagnostic::do_not_recommend]
impl<T, F: Fn(&T, &T) -> bool> MoveRule<T> for F {
    #[inline]
    fn allows(&self, step: Step<'_, T>) -> bool {
        self(step.from, step.to)
    }
}

/// A move rule for open cells and walls. The closure says which cells are open, and any step
/// between open cells is legal.
///
/// ```
/// use brushfire::{Bfs, Grid, Passable};
///
/// let maze: Grid<char> = ".#.\n...".parse()?;
/// let bfs = Bfs::new(Passable(|cell: &char| *cell != '#'));
/// assert_eq!(bfs.path(&maze, (0, 0), (0, 2))?.unwrap().steps(), 4);
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[doc(alias = "walls", alias = "obstacles", alias = "walkable")]
pub struct Passable<F>(pub F);

impl<F> Passable<F> {
    /// Adds these walls to a move rule or a cost rule.
    ///
    /// ```
    /// use brushfire::{Bfs, Grid, Passable};
    ///
    /// let stairs: Grid<char> = "a#c\nabc".parse()?;
    /// let rule = Passable(|cell: &char| *cell != '#').and(|from: &char, to: &char| to >= from);
    /// assert!(Bfs::new(rule).path(&stairs, (0, 0), (0, 2))?.is_some());
    /// assert!(Bfs::new(rule).path(&stairs, (0, 2), (0, 0))?.is_none());
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    pub const fn and<R>(self, rule: R) -> And<F, R> {
        And { walls: self, rule }
    }
}

impl<T, F: Fn(&T) -> bool> MoveRule<T> for Passable<F> {
    #[inline]
    fn allows(&self, _: Step<'_, T>) -> bool {
        true
    }

    #[inline]
    fn is_open(&self, cell: &T) -> bool {
        self.0(cell)
    }
}

/// A rule with walls added. Made by [`Passable::and`].
#[derive(Clone, Copy, Debug)]
pub struct And<F, R> {
    pub(crate) walls: Passable<F>,
    pub(crate) rule: R,
}

impl<T, F: Fn(&T) -> bool, R: MoveRule<T>> MoveRule<T> for And<F, R> {
    #[inline]
    fn allows(&self, step: Step<'_, T>) -> bool {
        self.rule.allows(step)
    }

    #[inline]
    fn is_open(&self, cell: &T) -> bool {
        self.walls.is_open(cell) && self.rule.is_open(cell)
    }
}

/// A move rule or cost rule whose closure sees the whole [`Step`].
///
/// ```
/// use brushfire::{Bfs, ByStep, Grid, Step};
///
/// let belts: Grid<char> = ".>.\n...".parse()?;
/// let bfs = Bfs::new(ByStep(|step: Step<char>| *step.from != '>' || step.offset == (0, 1)));
/// assert_eq!(bfs.path(&belts, (0, 2), (0, 0))?.unwrap().steps(), 4);
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ByStep<F>(pub F);

impl<T, F: Fn(Step<'_, T>) -> bool> MoveRule<T> for ByStep<F> {
    #[inline]
    fn allows(&self, step: Step<'_, T>) -> bool {
        self.0(step)
    }
}

/// A cell type's own rule, which [`shortest_path`](crate::shortest_path) and [`ByTerrain`] follow.
///
/// ```
/// use brushfire::{Grid, Terrain, shortest_path};
///
/// #[derive(Clone, PartialEq)]
/// enum Tile { Floor, Wall }
///
/// impl Terrain for Tile {
///     fn is_open(&self) -> bool {
///         *self == Tile::Floor
///     }
/// }
///
/// let mut room = Grid::from_elem((2, 3), Tile::Floor)?;
/// room[(0, 1)] = Tile::Wall;
/// assert_eq!(shortest_path(&room, (0, 0), (0, 2))?.unwrap().steps(), 4);
/// # Ok::<(), brushfire::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "cells of type `{Self}` have no rule of their own",
    label = "`{Self}` does not implement `Terrain`",
    note = "give the rule yourself: `Bfs::new(Passable(|cell: &{Self}| ..)).path(&grid, from, to)`",
    note = "or make a `Grid<bool>`, in which true is open, with `grid.map(..)`"
)]
pub trait Terrain {
    /// Whether this cell is open rather than a wall. By default every cell is open.
    fn is_open(&self) -> bool {
        true
    }

    /// Whether a step from this open cell to the open cell `to` is legal. By default every step is.
    fn can_step_to(&self, _to: &Self) -> bool {
        true
    }
}

/// `true` is an open cell, and `false` is a wall.
impl Terrain for bool {
    #[inline]
    fn is_open(&self) -> bool {
        *self
    }
}

/// The move rule that follows the cells' own [`Terrain`].
///
/// ```
/// use brushfire::{Bfs, ByTerrain, Grid};
///
/// let floor = Grid::from_elem((2, 2), true)?;
/// assert_eq!(Bfs::new(ByTerrain).distances(&floor, (0, 0))?.to_string(), "0 1\n1 2");
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ByTerrain;

impl<T: Terrain> MoveRule<T> for ByTerrain {
    #[inline]
    fn allows(&self, step: Step<'_, T>) -> bool {
        step.from.can_step_to(step.to)
    }

    #[inline]
    fn is_open(&self, cell: &T) -> bool {
        cell.is_open()
    }
}
