//! What searches return. Results own their data.

mod all_shortest;
mod distances;
mod path;
mod polyline;
mod reached;
mod regions;
mod route;
#[cfg(feature = "serde")]
mod stored;

pub use all_shortest::AllShortest;
pub use distances::{Distances, FlowField};
pub use path::Path;
pub use polyline::Polyline;
pub use reached::Reached;
pub use regions::{Regions, RegionsIter};
pub use route::Route;
