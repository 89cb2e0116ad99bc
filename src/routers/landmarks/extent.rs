//! An *extent* is an interval of values in each landmark's potential. The *gap* between two extents
//! is how far apart they lie.

use fearless_simd::{f32x8, prelude::*};

use super::Potentials;
use crate::routers::tuning::LANDMARKS;

/// The number of potentials in one vector.
const LANES: usize = 8;
const _: () = assert!(LANES <= LANDMARKS && LANDMARKS <= 2 * LANES, "`gap` reads two vectors");

/// For each landmark, the interval from `low` to `high` in its potential.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub low: Potentials,
    pub high: Potentials,
}

impl Extent {
    #[inline(always)]
    pub fn point(potentials: Potentials) -> Self {
        Self { low: potentials, high: potentials }
    }

    pub fn is_point(&self) -> bool {
        self.low == self.high
    }

    #[inline]
    pub fn widths(&self) -> Potentials {
        std::array::from_fn(|nth| self.high[nth] - self.low[nth])
    }

    /// Moves both ends of each interval outwards: [5, 11] widened by 2 is [3, 13].
    #[inline]
    pub fn widen(&mut self, by: Potentials) {
        for (nth, by) in by.into_iter().enumerate() {
            self.low[nth] -= by;
            self.high[nth] += by;
        }
    }

    /// Grows this extent until no part of `other` lies more than `distance` outside it: [16, 16]
    /// extended to within 5 of [5, 11] is [10, 16].
    #[inline(always)]
    pub fn extend_to_within(&mut self, distance: f32, other: &Self) {
        for nth in 0..LANDMARKS {
            self.low[nth] = self.low[nth].min(other.low[nth] + distance);
            self.high[nth] = self.high[nth].max(other.high[nth] - distance);
        }
    }
}

/// The greatest distance between two extents' intervals in any one potential, or 0 if they overlap
/// in every potential. [5, 11] and [16, 16] lie 5 apart.
#[inline(always)]
pub(super) fn gap<S: Simd>(simd: S, a: &Extent, b: &Extent) -> f32 {
    let mut widest = f32x8::splat(simd, 0.0);
    // Two vectors cover all the landmarks. Their overlap does not affect a maximum.
    for first in [0, LANDMARKS - LANES] {
        for (upper, lower) in [(a, b), (b, a)] {
            let low = f32x8::from_slice(simd, &upper.low[first..][..LANES]);
            let high = f32x8::from_slice(simd, &lower.high[first..][..LANES]);
            widest = widest.max(low - high);
        }
    }
    widest.reduce_max()
}

/// The extents that are not points, in the order of their cells' indices. There are never many.
#[derive(Clone, Default)]
pub(super) struct Extents {
    cells: Vec<u32>,
    values: Vec<Extent>,
}

impl Extents {
    pub fn values(&self) -> &[Extent] {
        &self.values
    }

    pub fn get(&self, cell: u32) -> Option<&Extent> {
        self.cells.binary_search(&cell).ok().map(|position| &self.values[position])
    }

    /// Replaces a cell's extent. A point is not kept.
    pub fn set(&mut self, cell: u32, extent: Extent) {
        let position = self.cells.partition_point(|&other| other < cell);
        if self.cells.get(position) == Some(&cell) {
            self.cells.remove(position);
            self.values.remove(position);
        }
        if !extent.is_point() {
            self.cells.insert(position, cell);
            self.values.insert(position, extent);
        }
    }

    /// Calls `change` with each cell and its extent, and drops the extents that become points.
    pub fn update(&mut self, mut change: impl FnMut(u32, &mut Extent)) {
        let old = std::mem::take(self);
        for (cell, mut extent) in old.cells.into_iter().zip(old.values) {
            change(cell, &mut extent);
            self.set(cell, extent);
        }
    }
}
