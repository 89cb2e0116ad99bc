//! Sources and goals.

use std::collections::{BTreeSet, HashSet};

use crate::grid::Pos;
use crate::support::Private;

/// The sources or goals of a search on a grid of `T`.
///
/// This sealed trait is implemented for:
///
/// - a single [`Pos`], `&Pos` or `(row, col)` tuple;
/// - an array, slice, `Vec`, `HashSet` or `BTreeSet` of those, owned or borrowed;
/// - a closure `|cell: &T| -> bool` that picks cells.
///
/// The order of the positions does not matter. Duplicates and walls are ignored.
///
/// ```
/// use brushfire::{Bfs, Grid, Passable};
///
/// let cave: Grid<char> = "..$\n#..".parse()?;
/// let bfs = Bfs::new(Passable(|cell: &char| *cell != '#'));
/// let path = bfs.path(&cave, [(0, 0), (1, 2)], |cell: &char| *cell == '$')?.unwrap();
/// assert_eq!(path.steps(), 1);
/// # Ok::<(), brushfire::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name cells of a `Grid<{T}>`",
    label = "not a source or goal",
    note = "give a `Pos`, a `(usize, usize)` row and column, or an array, slice, `Vec` or set of them",
    note = "or pick cells with `|cell: &{T}| -> bool`, with the type of its argument"
)]
pub trait Cells<T>: Sealed<T> {}

/// The methods behind [`Cells`]. The trait is `pub`, but other crates cannot name it.
pub trait Sealed<T> {
    /// The positions in a list, or `None` for a closure.
    #[doc(hidden)]
    fn listed(&self, _: Private) -> Option<impl Iterator<Item = Pos>>;

    /// Whether a closure picks this cell. Always false for a list.
    #[doc(hidden)]
    fn matches(&self, _cell: &T, _: Private) -> bool {
        false
    }
}

impl<T, F: Fn(&T) -> bool> Cells<T> for F {}

impl<T, F: Fn(&T) -> bool> Sealed<T> for F {
    fn listed(&self, _: Private) -> Option<impl Iterator<Item = Pos>> {
        None::<std::iter::Empty<Pos>>
    }

    #[inline]
    fn matches(&self, cell: &T, _: Private) -> bool {
        self(cell)
    }
}

fn to_pos<P: Into<Pos> + Copy>(item: &P) -> Pos {
    (*item).into()
}

/// Implements [`Cells`] for some types, given how to iterate over their positions.
/// Each type comes after its generic parameters, which are in square brackets.
macro_rules! listed_cells {
    (|$cells:ident| $items:expr; $([$($generics:tt)*] $kind:ty),+) => {$(
        impl<T, $($generics)*> Cells<T> for $kind {}

        impl<T, $($generics)*> Sealed<T> for $kind {
            fn listed(&self, _: Private) -> Option<impl Iterator<Item = Pos>> {
                let $cells = self;
                Some($items.map(to_pos))
            }
        }
    )+};
}

listed_cells!(|pos| std::iter::once(pos); [] Pos, [] &Pos, [] (usize, usize));
listed_cells!(|list| list.iter();
    [P: Into<Pos> + Copy, const N: usize] [P; N],
    [P: Into<Pos> + Copy, const N: usize] &[P; N],
    [P: Into<Pos> + Copy] &[P],
    [P: Into<Pos> + Copy] Vec<P>,
    [P: Into<Pos> + Copy] &Vec<P>,
    [P: Into<Pos> + Copy] BTreeSet<P>,
    [P: Into<Pos> + Copy] &BTreeSet<P>,
    [P: Into<Pos> + Copy, S] HashSet<P, S>,
    [P: Into<Pos> + Copy, S] &HashSet<P, S>
);
