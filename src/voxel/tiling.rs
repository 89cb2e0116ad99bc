//! How a volume is cut into blocks, and a block into rows of 16 voxels.

use super::Voxel;
use crate::grid::BLOCK;
use crate::kernels::rows::Shape;

/// A block has 8 planes of 8 rows.
pub(super) const SHAPE: Shape = Shape { planes: 8, rows: 8, ring_planes: 1, ring_rows: 1 };

/// A block's size in planes, rows and lanes.
pub(super) const EXTENT: [usize; 3] = [SHAPE.planes, SHAPE.rows, BLOCK];

/// A position in planes, rows and lanes.
pub(super) type Local = [usize; 3];

#[derive(Clone, Copy)]
pub(super) struct Tiling {
    /// Which of the array's axes counts the planes, which the rows, and which the lanes.
    pub axes: [usize; 3],
    /// The volume's size in planes, rows and lanes.
    pub dim: Local,
    /// The number of blocks along each of those three axes.
    counts: [usize; 3],
}

impl Tiling {
    /// Rows run along the last axis, unless rounding that up to whole rows would waste too much
    /// memory. The choice ignores the array's order in memory, so that ties do not depend on it.
    pub fn of(dim: [usize; 3]) -> Self {
        let padding = |axis: usize| dim[axis].next_multiple_of(BLOCK) as f64 / dim[axis] as f64;
        let axes = match padding(2) {
            ..=super::tuning::MOST_PADDING => [0, 1, 2],
            last if last <= padding(0).min(padding(1)) => [0, 1, 2],
            _ if padding(1) <= padding(0) => [0, 2, 1],
            _ => [1, 2, 0],
        };
        let dim = axes.map(|axis| dim[axis]);
        Self { axes, dim, counts: [0, 1, 2].map(|nth| dim[nth].div_ceil(EXTENT[nth])) }
    }

    /// A position or an offset in the array's order of axes, as planes, rows and lanes.
    #[inline(always)]
    pub fn local<V: Copy>(self, pos: [V; 3]) -> [V; 3] {
        match self.axes[2] {
            2 => pos,
            1 => [pos[0], pos[2], pos[1]],
            _ => [pos[1], pos[2], pos[0]],
        }
    }

    /// The inverse of [`local`](Self::local).
    #[inline(always)]
    pub fn voxel(self, local: Local) -> Voxel {
        match self.axes[2] {
            2 => local,
            1 => [local[0], local[2], local[1]],
            _ => [local[2], local[0], local[1]],
        }
    }

    /// The index of the block that holds a position.
    #[inline(always)]
    pub fn block_of(self, local: Local) -> u32 {
        ((local[0] / EXTENT[0] * self.counts[1] + local[1] / EXTENT[1]) * self.counts[2]
            + local[2] / EXTENT[2]) as u32
    }

    /// The first position of the block that holds a position.
    #[inline(always)]
    pub fn origin_of(local: Local) -> Local {
        [
            local[0] / EXTENT[0] * EXTENT[0],
            local[1] / EXTENT[1] * EXTENT[1],
            local[2] / EXTENT[2] * EXTENT[2],
        ]
    }

    #[inline(always)]
    pub fn share_a_block(a: Local, b: Local) -> bool {
        ((a[0] ^ b[0]) < EXTENT[0]) & ((a[1] ^ b[1]) < EXTENT[1]) & ((a[2] ^ b[2]) < EXTENT[2])
    }

    /// How many planes, rows and lanes of the block at `origin` are in the volume.
    #[inline(always)]
    pub fn extent_at(self, origin: Local) -> [usize; 3] {
        [0, 1, 2].map(|nth| EXTENT[nth].min(self.dim[nth] - origin[nth]))
    }

    /// The number of rows in all the blocks.
    pub fn row_count(self) -> usize {
        self.dim[0] * self.dim[1] * self.counts[2]
    }
}
