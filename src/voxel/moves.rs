//! Which voxels are next to which.

use std::fmt;

use crate::Error;
use crate::moves::{CELL_SIZES, MAX_OFFSETS, ranked_offsets};

/// The moves to the 26 adjacent voxels. Those along one axis come first, so that ties favour them,
/// and then those along two.
pub(super) const ADJACENT: [[i32; 3]; MAX_OFFSETS] = {
    let mut offsets = [[0; 3]; MAX_OFFSETS];
    let mut count = 0;
    let mut nth = 27;
    while nth < 4 * 27 {
        let offset: [i32; 3] = [nth / 9 % 3 - 1, nth / 3 % 3 - 1, nth % 3 - 1];
        if offset[0].abs() + offset[1].abs() + offset[2].abs() == nth / 27 {
            offsets[count] = offset;
            count += 1;
        }
        nth += 1;
    }
    offsets
};

/// The steps that exist in a volume. A rule then says which of them are legal.
///
/// A diagonal step of [`EIGHTEEN`](Self::EIGHTEEN) or [`TWENTY_SIX`](Self::TWENTY_SIX) needs every
/// voxel of the box that it crosses to be open, unless the moves are
/// [`squeezing`](Self::squeezing).
///
/// ```
/// # use brushfire::{ndarray::Array3, voxel::*, Passable};
/// let room = Array3::from_elem((3, 3, 3), true);
/// let bfs = Bfs::new(Passable(|open: &bool| *open));
/// let steps = |moves| bfs.moves(moves).distances(&room, [0, 0, 0]);
/// assert_eq!(steps(Moves::SIX)?.get([2, 2, 2]), Some(6));
/// assert_eq!(steps(Moves::EIGHTEEN)?.get([2, 2, 2]), Some(3));
/// assert_eq!(steps(Moves::TWENTY_SIX)?.get([2, 2, 2]), Some(2));
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
#[doc(alias = "connectivity", alias = "neighbourhood")]
pub struct Moves {
    offsets: [[i32; 3]; MAX_OFFSETS],
    count: u8,
    /// Whether a diagonal needs the whole box that it crosses.
    pub(super) avoids_corners: bool,
    /// A voxel's size along each axis. `None` if every step has length 1.
    size: Option<[f64; 3]>,
}

impl Moves {
    /// To the voxels that share a face. This is the default of every engine.
    pub const SIX: Self = Self::adjacent(6);

    /// To the voxels that share a face or an edge.
    pub const EIGHTEEN: Self = Self::adjacent(18);

    /// To the voxels that share a face, an edge or a corner.
    pub const TWENTY_SIX: Self = Self::adjacent(26);

    const fn adjacent(count: u8) -> Self {
        Self { offsets: ADJACENT, count, avoids_corners: count > 6, size: Some([1.0; 3]) }
    }

    /// Leaps by the given offsets, over whatever lies between their ends. The reverse of a leap
    /// exists only if it is listed too. Order and duplicates change nothing.
    ///
    /// ```
    /// # use brushfire::{ndarray::Array3, voxel::*, Passable};
    /// let hopper = Bfs::new(Passable(|_: &()| true)).moves(Moves::offsets([[0, 0, 2]])?);
    /// let hall = Array3::from_elem((1, 1, 5), ());
    /// assert_eq!(hopper.distances(&hall, [0, 0, 0])?.iter().count(), 3);
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidOffsets`] for no offsets, more than 64, `[0, 0, 0]`, or a part that does not
    /// fit in an `i32`.
    pub fn offsets(offsets: impl IntoIterator<Item = [isize; 3]>) -> Result<Self, Error> {
        let (offsets, count) = ranked_offsets(offsets)?;
        Ok(Self { offsets, count, ..Self::SIX })
    }

    /// The same moves, but a diagonal needs only its two ends to be open.
    ///
    /// ```
    /// # use brushfire::{ndarray::array, voxel::*, Passable};
    /// let gap = array![[[true, false], [false, true]]];
    /// let thin = Bfs::new(Passable(|open: &bool| *open)).moves(Moves::EIGHTEEN.squeezing());
    /// assert!(thin.path(&gap, [0, 0, 0], [0, 1, 1])?.is_some());
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    #[must_use]
    pub const fn squeezing(mut self) -> Self {
        self.avoids_corners = false;
        self
    }

    /// The same moves, each of length 1. It undoes an earlier [`voxel_size`](Self::voxel_size).
    ///
    /// ```
    /// # use brushfire::{ndarray::Array3, voxel::*, CellCost};
    /// let king = Dijkstra::new(CellCost(|cost: &u8| Some(*cost)))
    ///     .moves(Moves::TWENTY_SIX.unit_lengths());
    /// let volume = Array3::from_elem((2, 2, 2), 5);
    /// assert_eq!(king.distances(&volume, [0, 0, 0])?.get([1, 1, 1]), Some(5.0));
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    #[must_use]
    pub const fn unit_lengths(mut self) -> Self {
        self.size = None;
        self
    }

    /// The same moves through voxels that have this size along each axis. A step's length is then
    /// its length in space.
    ///
    /// ```
    /// # use brushfire::{ndarray::Array3, voxel::*, CellCost};
    /// let scan = Dijkstra::new(CellCost(|cost: &u8| Some(*cost)))
    ///     .moves(Moves::SIX.voxel_size([2.5, 1.0, 1.0])?);
    /// let volume = Array3::from_elem((2, 2, 2), 1);
    /// assert_eq!(scan.distances(&volume, [0, 0, 0])?.get([1, 1, 1]), Some(4.5));
    /// # Ok::<(), brushfire::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidVoxelSize`] after [`unit_lengths`](Self::unit_lengths), and for a size that
    /// is not from 10⁻¹⁰⁰ to 10¹⁰⁰.
    #[doc(alias = "sampling", alias = "anisotropy", alias = "spacing")]
    pub fn voxel_size(self, size: [f64; 3]) -> Result<Self, Error> {
        let reason = if !size.iter().all(|side| CELL_SIZES.contains(side)) {
            "each side must be from 1e-100 to 1e100"
        } else if self.size.is_none() {
            "under unit_lengths, every step has length 1"
        } else {
            return Ok(Self { size: Some(size), ..self });
        };
        Err(Error::InvalidVoxelSize { size, reason })
    }

    /// Each move's offset and length, by direction.
    pub(super) fn steps(&self) -> impl Iterator<Item = Move> {
        self.offsets[..self.count.into()].iter().map(|offset| {
            let squared = |size: [f64; 3]| {
                [0, 1, 2].map(|axis| f64::from(offset[axis]) * size[axis]).map(|side| side * side)
            };
            let length = self.size.map_or(1.0, |size| squared(size).iter().sum::<f64>().sqrt());
            Move { offset: offset.map(|part| part as isize), length }
        })
    }

    /// Whether these are the 26 adjacent moves between cubes, each with its true length.
    pub(super) fn are_all_adjacent_in_cubes(&self) -> bool {
        self.count == 26
            && self.offsets == ADJACENT
            && self.size.is_some_and(|size| size == [size[0]; 3])
    }
}

/// One of the moves, in the direction of travel.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub offset: [isize; 3],
    pub length: f64,
}

impl Default for Moves {
    fn default() -> Self {
        Self::SIX
    }
}

impl fmt::Debug for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Moves")
            .field("offsets", &&self.offsets[..self.count.into()])
            .field("avoids_corners", &self.avoids_corners)
            .field("voxel_size", &self.size)
            .finish()
    }
}
