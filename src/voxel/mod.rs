//! Shortest paths in three dimensions.
//!
//! The engines have the names that they have in two dimensions, and keep the same promises. A
//! volume is any three-dimensional ndarray array or view, in any memory order, and is never copied.
//! A position is a `[usize; 3]`, in the array's own order of axes.
//!
//! ```
//! use brushfire::ndarray::Array3;
//! use brushfire::voxel::{AStar, Moves};
//! use brushfire::{Passable, Uniform};
//!
//! let mut cave = Array3::from_elem((3, 3, 3), true);
//! cave[[1, 1, 1]] = false;
//! let drone = AStar::new(Uniform(Passable(|open: &bool| *open)), 1.0).moves(Moves::TWENTY_SIX);
//! let path = drone.path(&cave, [0, 0, 0], [2, 2, 2])?.unwrap();
//! assert!(!path.cells().contains(&[1, 1, 1]));
//! # Ok::<(), brushfire::Error>(())
//! ```
//!
//! Links, searches with state, repairs and routers exist only in two dimensions.
//!
//! A volume may have up to 2³¹ voxels. A search's time and memory follow the part that it searches.
//! Under [`Passable`](crate::Passable), [`CellCost`](crate::CellCost) and
//! [`MeanCost`](crate::MeanCost), a long search runs on vector instructions if every move is to an
//! adjacent voxel. With other rules or longer moves, it goes one voxel at a time.

// The public types are in `engines`, `moves`, `rules`, `cells`, `path` and `fields`. Below them,
// `reader` is the only code that knows a user's types, and `graph` turns its answers into steps.
// `plan` runs a search in `by_voxel` or in `by_block`, both of which write into the `store`. The
// folder imports the core, and the line parser of `crate::movingai`.

mod by_block;
mod by_voxel;
mod cells;
mod engine;
mod engines;
mod fields;
mod graph;
mod heuristic;
mod moves;
pub mod movingai;
mod patching;
mod path;
mod plan;
mod pruning;
mod reader;
mod rules;
mod store;
#[cfg(test)]
mod tests;
mod tiling;
mod tuning;

pub use cells::Cells;
pub use engines::{AStar, Bfs, Dijkstra};
pub use fields::{Distances, FlowField};
pub use moves::Moves;
pub use path::Path;
pub use rules::{CostRule, MoveRule, Step};

use crate::Error;

/// The most voxels in a volume, so that a voxel's node fits in a `u32` even after the rows are
/// padded to multiples of 16.
const MAX_VOXELS: u64 = 1 << 31;

/// The number of voxels in a volume of this size. It fails if there are none, or too many.
fn voxel_count(dim: [usize; 3]) -> Result<usize, Error> {
    match dim.iter().fold(1_u64, |voxels, &side| voxels.saturating_mul(side as u64)) {
        0 => Err(Error::Empty),
        count @ 1..=MAX_VOXELS => Ok(count as usize),
        _ => Err(Error::VolumeTooLarge { dim }),
    }
}

/// A position, in the array's own order of axes.
type Voxel = [usize; 3];

/// The voxel at `offset` from `pos`. Past the low end of an axis it comes out huge, so one
/// comparison tests both ends.
#[inline(always)]
fn shifted(pos: Voxel, offset: [isize; 3]) -> Voxel {
    [
        pos[0].wrapping_add_signed(offset[0]),
        pos[1].wrapping_add_signed(offset[1]),
        pos[2].wrapping_add_signed(offset[2]),
    ]
}

#[inline(always)]
fn is_inside(pos: Voxel, dim: [usize; 3]) -> bool {
    (pos[0] < dim[0]) & (pos[1] < dim[1]) & (pos[2] < dim[2])
}
