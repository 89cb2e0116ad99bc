//! A user's sources and goals, as indices.

use fearless_simd::{prelude::*, u8x64};

use crate::Error;
use crate::grid::Layout;
use crate::rules::{CellSet, Reader};
use crate::support::{ones, with_baseline};

/// A user's set of cells, checked against a grid. If a closure picks the cells, it is run over the
/// whole grid only when a list of them is needed.
pub(crate) enum Selection<'a> {
    /// Indices in ascending order, without duplicates.
    Listed(Vec<u32>),
    Picked(&'a dyn CellSet),
}

impl<'a> Selection<'a> {
    /// The cells of a set, including any walls.
    pub fn new(set: &'a dyn CellSet) -> Result<Self, Error> {
        let Some(mut cells) = set.listed()? else { return Ok(Self::Picked(set)) };
        cells.sort_unstable();
        cells.dedup();
        Ok(Self::Listed(cells))
    }

    /// Drops the walls from a list. A closure is left as it is, since a search never reaches the
    /// walls that it picks.
    pub fn without_walls(mut self, reader: &dyn Reader) -> Self {
        if let Self::Listed(cells) = &mut self {
            cells.retain(|&cell| reader.is_open(cell as usize));
        }
        self
    }

    /// The indices in ascending order, including any walls.
    pub fn into_all_indices(self, layout: Layout) -> Vec<u32> {
        self.into_indices(layout, &|_, flags| flags.fill(1))
    }

    /// Whether the set has more than `1 / share` of the grid's cells, and more than `count` cells.
    /// Walls count too. For a closure this is an estimate, from one row in every `share`.
    pub fn is_denser_than(&self, layout: Layout, share: usize, count: usize) -> bool {
        let least = count.max(layout.rows * layout.cols / share);
        let set = match self {
            Self::Listed(cells) => return cells.len() > least,
            Self::Picked(set) => set,
        };
        let mut flags = vec![0; layout.cols];
        let mut picked = 0;
        for row in (0..layout.rows).step_by(share) {
            flags.fill(1);
            set.keep_picked(layout.row(row).start, &mut flags);
            picked += flags.iter().map(|&flag| u32::from(flag)).sum::<u32>() as usize;
        }
        picked.saturating_mul(share) > least
    }

    pub fn as_goals(&self) -> Goals<'_> {
        match self {
            Self::Listed(cells) => Goals::Listed(cells),
            Self::Picked(set) => Goals::Picked(*set),
        }
    }

    /// The indices in ascending order. `flag_candidates` is given the first index of a row, and
    /// writes 1 for each of its cells that a closure may pick and 0 for the others.
    pub fn into_indices(
        self,
        layout: Layout,
        flag_candidates: &dyn Fn(usize, &mut [u8]),
    ) -> Vec<u32> {
        let set = match self {
            Self::Listed(cells) => return cells,
            Self::Picked(set) => set,
        };
        let mut cells = Vec::new();
        let mut flags = vec![0; layout.cols.next_multiple_of(64)];
        for first in (0..layout.rows).map(|row| layout.row(row).start) {
            flag_candidates(first, &mut flags[..layout.cols]);
            set.keep_picked(first, &mut flags[..layout.cols]);
            for (word, flags) in flags.as_chunks().0.iter().enumerate() {
                cells.extend(ones(word, packed(flags)).map(|col| (first + col) as u32));
            }
        }
        cells
    }
}

/// A bit for each flag that is set.
#[inline]
fn packed(flags: &[u8; 64]) -> u64 {
    with_baseline!(simd => !u8x64::load_array_ref(simd, flags).simd_eq(0).to_bitmask())
}

/// The cells that a search stops at.
#[derive(Clone, Copy)]
pub(crate) enum Goals<'a> {
    /// In ascending order.
    Listed(&'a [u32]),
    Picked(&'a dyn CellSet),
}

impl<'a> Goals<'a> {
    pub const NONE: Self = Self::Listed(&[]);

    #[inline]
    pub fn listed(self) -> Option<&'a [u32]> {
        match self {
            Self::Listed(cells) => Some(cells),
            Self::Picked(_) => None,
        }
    }

    #[inline]
    pub fn contains(self, cell: u32) -> bool {
        match self {
            Self::Listed(cells) => cells.binary_search(&cell).is_ok(),
            Self::Picked(set) => set.picks(cell as usize),
        }
    }
}
