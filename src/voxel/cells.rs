//! Sources and goals.

use std::collections::{BTreeSet, HashSet};

use super::Voxel;
use crate::support::Private;

/// The sources or goals of a search in a volume of `T`. This trait is sealed.
///
/// It is a position; a slice of positions; an array, `Vec`, `HashSet` or `BTreeSet` of them, owned
/// or borrowed; or a closure that picks voxels. Order and duplicates change nothing, and walls are
/// left out.
///
/// ```
/// # use brushfire::{ndarray::array, voxel::*, Passable};
/// let mine = array![[['.', '.', '$']], [['.', '#', '.']]];
/// let bfs = Bfs::new(Passable(|voxel: &char| *voxel != '#'));
/// let path = bfs.path(&mine, [[1, 0, 0], [1, 0, 2]], |voxel: &char| *voxel == '$')?;
/// assert_eq!(path.unwrap().steps(), 1);
/// # Ok::<(), brushfire::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name voxels of a volume of `{T}`",
    note = "give a `[usize; 3]`, a collection of them, or `|voxel: &{T}| -> bool` with the type of its argument"
)]
pub trait Cells<T> {
    /// The positions, unless the voxels are picked by `matches`.
    #[doc(hidden)]
    fn listed(&self, _: Private) -> Option<Vec<Voxel>>;

    /// Whether a closure picks this voxel. A list picks none in this way.
    #[doc(hidden)]
    fn matches(&self, _voxel: &T, _: Private) -> bool {
        false
    }
}

impl<T, F: Fn(&T) -> bool> Cells<T> for F {
    fn listed(&self, _: Private) -> Option<Vec<Voxel>> {
        None
    }

    #[inline]
    fn matches(&self, voxel: &T, _: Private) -> bool {
        self(voxel)
    }
}

impl<T> Cells<T> for Voxel {
    fn listed(&self, _: Private) -> Option<Vec<Voxel>> {
        Some(vec![*self])
    }
}

impl<T> Cells<T> for &Voxel {
    fn listed(&self, _: Private) -> Option<Vec<Voxel>> {
        Some(vec![**self])
    }
}

/// Implements [`Cells`] for some collections. Each comes after its generic parameters, which are in
/// square brackets.
macro_rules! collections {
    ($([$($generics:tt)*] $kind:ty),+) => {$(
        impl<T, $($generics)*> Cells<T> for $kind {
            fn listed(&self, _: Private) -> Option<Vec<Voxel>> {
                Some(self.iter().copied().collect())
            }
        }
    )+};
}

collections!(
    [const N: usize] [Voxel; N], [const N: usize] &[Voxel; N], [] &[Voxel],
    [] Vec<Voxel>, [] &Vec<Voxel>,
    [] BTreeSet<Voxel>, [] &BTreeSet<Voxel>, [S] HashSet<Voxel, S>, [S] &HashSet<Voxel, S>
);
