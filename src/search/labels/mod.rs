//! What a search records about each node that it reaches.
//!
//! A [`Label`] is a distance and a [`Parent`]. The loops reach their labels through the traits
//! [`Labels`] and [`Visited`]. [`cells`] implements those for a grid, and [`length`] has the types
//! of distance.

mod cells;
mod length;

use crate::support::check_invariant;
pub(crate) use cells::*;
pub use length::*;

/// How a search came to a node: by the move with this direction, or in one of the ways named here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct Parent(pub u8);

impl Parent {
    // Directions run up to 63, since a board has at most 64 moves.

    /// The node was reached by a step that is not one of the board's moves. The parent is recorded
    /// separately: for cells, in `nonlocal_parents`.
    pub const ELSEWHERE: Self = Self(64);
    /// The search started here.
    pub const ROOT: Self = Self(65);
    /// The parent has not been determined.
    pub const UNKNOWN: Self = Self(66);

    #[inline]
    pub fn direction(self) -> Option<usize> {
        (self < Self::ELSEWHERE).then_some(self.0.into())
    }
}

/// A node's distance and parent. It is packed, so that a node takes 5 or 9 bytes and one cache
/// miss.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub(crate) struct Label<D> {
    pub distance: D,
    /// A [`Parent`], and a bit that is set once the node has been expanded.
    tag: u8,
}

impl<D: Length> Label<D> {
    /// The top bit, which no [`Parent`] has.
    const CLOSED: u8 = 128;

    #[inline]
    pub fn new(distance: D, parent: Parent) -> Self {
        Self { distance, tag: parent.0 }
    }

    #[inline]
    pub fn reached(self) -> Option<D> {
        Some(self.distance).filter(|&distance| distance < D::UNREACHED)
    }

    #[inline]
    pub fn parent(self) -> Parent {
        Parent(self.tag & !Self::CLOSED)
    }

    #[inline]
    pub fn is_closed(self) -> bool {
        self.tag & Self::CLOSED != 0
    }

    #[inline]
    pub fn close(&mut self) {
        self.tag |= Self::CLOSED;
    }
}

impl<D: Length> Default for Label<D> {
    #[inline]
    fn default() -> Self {
        Self::new(D::UNREACHED, Parent::UNKNOWN)
    }
}

/// A label for each node of a space.
pub(crate) trait Labels<D: Length> {
    fn get(&self, node: u32) -> Label<D>;

    /// Labels a node that was reached from the node `from`.
    fn set(&mut self, node: u32, label: Label<D>, from: u32);

    /// Marks a labelled node as expanded.
    fn close(&mut self, node: u32);
}

/// The set of nodes that a breadth-first search has reached. An implementation need not keep their
/// parents.
pub(crate) trait Visited {
    fn contains(&self, node: u32) -> bool;

    /// Adds a node that is `steps` from the roots, and was reached from the node `from`.
    fn insert(&mut self, node: u32, steps: u32, parent: Parent, from: u32);

    /// Inserts a node unless the set already has it. Returns whether the node is new.
    #[inline(always)]
    fn insert_if_new(&mut self, node: u32, steps: u32, parent: Parent, from: u32) -> bool {
        let is_new = !self.contains(node);
        if is_new {
            self.insert(node, steps, parent, from);
        }
        is_new
    }
}

impl<L: Labels<u32>> Visited for L {
    #[inline(always)]
    fn contains(&self, node: u32) -> bool {
        self.get(node).reached().is_some()
    }

    #[inline(always)]
    fn insert(&mut self, node: u32, steps: u32, parent: Parent, from: u32) {
        check_invariant!(parent == Parent::ROOT || self.get(from).reached() == Some(steps - 1));
        self.set(node, Label::new(steps, parent), from);
    }
}
