//! What searches return. Results own their data.

mod all_shortest;
mod bits;
mod block;
mod distances;
mod field;
mod label;
mod paged;
mod path;
mod regions;
#[cfg(feature = "serde")]
mod stored;

pub use all_shortest::AllShortest;
pub(crate) use bits::{Bits, ones};
pub(crate) use block::{BLOCK, Block, BlockExits, Blocks};
pub use distances::{Distances, FlowField};
pub use field::Reached;
pub(crate) use field::{Field, Store, trace};
pub use label::Length;
pub(crate) use label::{Label, UNSEEN};
pub(crate) use paged::{PAGE, Paged};
pub use path::Path;
pub use regions::Regions;
pub(crate) use regions::Runs;
