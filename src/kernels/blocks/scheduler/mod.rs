//! The block scheduler, after the fast iterative method (Jeong and Whitaker, SIAM J. Sci. Comput.
//! 30(5), 2008), with blocks taken best first.
//!
//! A [`kernel`] reads a block from the rule and *settles* it, which means lowering distances until
//! no step inside the block improves any. If a step across a side improves a cell of a neighbouring
//! block, the kernel *wakes* that block. A woken block waits in the [`open_list`], and its key is
//! the least key among its improved cells. A block is settled again if a shorter path into it is
//! found.
//!
//! Blocks cannot hold non-local edges, which are links and steps across the joined edge of a
//! wrapping board. A [`survey`] lists each block's non-local edges and goals, and the main loop in
//! [`sweep`] follows those edges itself. A block takes memory only once it is [`touched`], and is
//! then known by its slot in the store.
//!
//! Invariant: every distance is the cost of a real path. If a step could improve a distance, then
//! the block of its tail is waiting, with a key no greater than the tail's key. Under the kernel in
//! [`patches`](super::patches), the block of its head may wait instead, with a key no greater than
//! the one that the step offers. Two kinds of step are exempt:
//! - those whose key is past the *cutoff*, which is set by the query's limit and by the nearest
//!   goal found;
//! - those that improve a distance by no more than the [`slack`](crate::rules::slack), a tolerance
//!   for rounding.

mod kernel;
mod open_list;
mod survey;
mod sweep;
mod touched;

pub(crate) use kernel::{BlockKernel, BlockVisit, GaveUp};
pub(crate) use open_list::{BlockHeap, IgnoredBits, WaitingBlock};
pub(crate) use sweep::Sweep;
pub(crate) use touched::TouchedBlocks;
