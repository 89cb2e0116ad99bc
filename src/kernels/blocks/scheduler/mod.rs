//! The block scheduler, after the fast iterative method (Jeong and Whitaker, SIAM J. Sci. Comput.
//! 30(5), 2008), with blocks taken best first.
//!
//! A [`kernel`] reads a block from the rule and *settles* it: it lowers distances until no step inside
//! the block improves on one. What flows over the block's sides *wakes* its neighbours. They wait in
//! the [`open_list`] under the least *key* that they gained, which is a distance plus the heuristic. A
//! block is settled again if a shorter way in turns up.
//!
//! Steps that blocks cannot hold, such as links and those across a seam, are *far edges*. A [`survey`]
//! lists them with the goals, and the [`sweep`], which is the main loop, follows them itself. A block
//! takes memory only once it is [`touched`], and is then known by its *slot* in the store.
//!
//! Invariant: every distance is that of a real path, and a step can improve on one only if it leaves
//! a block that is waiting, under a key no greater than that of the cell that it leaves.
//! Two kinds of step are exempt: those whose key is past the *cutoff*, which the query's limit and its
//! nearest goal set, and those that gain no more than the [`slack`](crate::rules::slack) of rounding.

mod kernel;
mod open_list;
mod survey;
mod sweep;
mod touched;

pub(crate) use kernel::{BlockKernel, BlockVisit, GaveUp};
pub(crate) use sweep::Sweep;
pub(crate) use touched::TouchedBlocks;
