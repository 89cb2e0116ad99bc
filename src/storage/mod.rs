//! Where searches keep what they know: labels by cell and by block, queues and scratch memory.

mod bits;
mod blocks;
mod bucket_queue;
mod hash;
pub(crate) mod huge;
mod jump_queue;
mod labels;
mod node_labels;
mod paged;
mod routes;
mod runs;
mod scratch;
mod simd;
mod state_pages;
mod tree;

pub(crate) use bits::{Bits, ones};
pub(crate) use blocks::{
    BLOCK, Block, CostBlock, CostPlane, Exits, FAR, Square, StepBlock, Tiling,
};
pub(crate) use bucket_queue::{BucketQueue, ordered_bits};
pub(crate) use hash::QuickMap;
pub(crate) use jump_queue::{Jump, JumpQueue};
pub(crate) use labels::{CellLabels, Label, Labels, Parent};
pub(crate) use node_labels::{NodeLabels, ParentLabels, Parents};
pub(crate) use paged::{PAGE, Paged, Sparse};
pub(crate) use routes::Routes;
pub(crate) use runs::Runs;
pub(crate) use scratch::{Pooled, Scratch};
pub(crate) use simd::{with_baseline, with_simd};
pub(crate) use state_pages::{Grain, Located, StatePages};
pub(crate) use tree::{Store, Tree};
