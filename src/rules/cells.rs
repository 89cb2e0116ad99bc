//! Sources and goals.

use std::collections::{BTreeSet, HashSet};

use crate::values::{Error, Grid, Pos, Private};

/// The sources or goals of a search on a grid of `T`.
///
/// It is a [`Pos`], `&Pos` or `(row, col)` tuple; an array, slice, `Vec`, `HashSet` or `BTreeSet`
/// of those, owned or borrowed; or a closure that picks cells. Order and duplicates change nothing,
/// and walls are left out. This trait is sealed.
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

/// Public only in name: it cannot be reached from outside the crate.
pub trait Sealed<T> {
    /// The positions, unless the cells are picked by `matches`.
    #[doc(hidden)]
    fn listed(&self, _: Private) -> Option<impl Iterator<Item = Pos>>;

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

/// [`Cells`] checked against a grid. A closure is not run over the whole grid unless it has to be.
pub(crate) struct Selection<'a, T, C> {
    grid: &'a Grid<T>,
    padded: &'a [T],
    cells: C,
    listed: Option<Vec<u32>>,
}

impl<'a, T, C: Cells<T>> Selection<'a, T, C> {
    /// Listed cells that fail `is_open` are left out.
    pub fn new(grid: &'a Grid<T>, cells: C, is_open: impl Fn(&T) -> bool) -> Result<Self, Error> {
        let padded = grid.padded();
        let indices = |positions| {
            let index = |pos| grid.layout().checked_index(pos).map(|index| index as u32);
            let mut indices = Iterator::map(positions, index).collect::<Result<Vec<_>, _>>()?;
            indices.retain(|&index| is_open(&padded[index as usize]));
            indices.sort_unstable();
            indices.dedup();
            Ok(indices)
        };
        let listed = cells.listed(Private).map(indices).transpose()?;
        Ok(Self { grid, padded, cells, listed })
    }

    /// The indices of all the open cells, in ascending order.
    pub fn into_indices(self, is_open: impl Fn(&T) -> bool) -> Vec<u32> {
        self.listed.unwrap_or_else(|| {
            let (mut indices, mut picked) = (Vec::new(), [0; 256]);
            for row in (0..self.grid.nrows()).map(|row| self.grid.layout().row(row)) {
                for (first, cells) in row.clone().step_by(256).zip(self.padded[row].chunks(256)) {
                    // Every cell is written and only a match is kept, so scattered ones cost no branches.
                    let mut count = 0;
                    for (index, cell) in (first..).zip(cells) {
                        picked[count % 256] = index as u32;
                        count += usize::from(is_open(cell) && self.cells.matches(cell, Private));
                    }
                    indices.extend_from_slice(&picked[..count]);
                }
            }
            indices
        })
    }
}

/// The cells that a search stops at, whatever the types of the grid and of the user's [`Cells`].
pub(crate) trait Goals {
    /// The indices in ascending order, unless a closure picks the cells.
    fn listed(&self) -> Option<&[u32]>;

    fn contains(&self, index: u32) -> bool;
}

impl<T, C: Cells<T>> Goals for Selection<'_, T, C> {
    fn listed(&self) -> Option<&[u32]> {
        self.listed.as_deref()
    }

    #[inline]
    fn contains(&self, index: u32) -> bool {
        match &self.listed {
            Some(listed) => Goals::contains(&&listed[..], index),
            None => self.cells.matches(&self.padded[index as usize], Private),
        }
    }
}

/// Indices in ascending order.
impl Goals for &[u32] {
    fn listed(&self) -> Option<&[u32]> {
        Some(self)
    }

    #[inline]
    fn contains(&self, index: u32) -> bool {
        self.binary_search(&index).is_ok()
    }
}
