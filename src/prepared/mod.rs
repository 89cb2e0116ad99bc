//! What the routers and `AnyAngleRouter` share: connected components that follow edits, and batches of edits and queries.

mod batches;
mod components;
mod maps;
mod patches;
mod races;
mod tuning;

pub(crate) use batches::*;
pub(crate) use components::*;
pub(crate) use patches::*;
