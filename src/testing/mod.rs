//! Helpers that the tests of several folders share. They may import any core folder, but no
//! feature.
//!
//! | Module | Holds |
//! |---|---|
//! | `world` | Random boards, walls, rules and links, and the steps that are legal in them |
//! | `naive` | The reference searches, which share no code with the engines |
//! | `forced` | Runs a search with a chosen kernel, or a chosen set of vector instructions |
//! | `kernels` | Checks of a forced search against the reference |
//! | `inputs` | Small fixed inputs, which tests/api also uses |
//! | `tools` | Property tests of `neighbors` and of seeded fields |

pub mod forced;
pub mod inputs;
pub mod kernels;
pub mod naive;
mod tools;
pub(crate) mod world;
