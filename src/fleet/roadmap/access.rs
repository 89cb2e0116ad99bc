//! The steps that a particular member may take.

use super::{ALL_LAYERS, IS_BARRIER, IS_GUARDED, IS_HELD, Roadmap};
use crate::moves::{legs, opposite};

/// How a cell is affected by a held agent on it.
#[derive(Clone, Copy, PartialEq)]
#[repr(u16)]
pub(in crate::fleet) enum Hold {
    None = 0,
    /// The hold is so recent that it may be only a delay, which is not worth a detour.
    Recent = IS_HELD,
    /// The hold has lasted, so members route round it.
    Barrier = IS_HELD | IS_BARRIER,
}

/// Which cells a member may enter.
#[derive(Clone, Copy)]
pub(in crate::fleet) struct Access {
    layers: u32,
    /// The member enters no cell that has any of these flags.
    shunned: u16,
}

impl Access {
    /// May enter no cell, and so stays where it is.
    pub const NONE: Self = Self::through_holds(0);

    pub const fn through_holds(layers: u32) -> Self {
        Self { layers, shunned: 0 }
    }

    pub const fn round_barriers(layers: u32) -> Self {
        Self { layers, shunned: IS_BARRIER }
    }

    pub const fn round_holds(layers: u32) -> Self {
        Self { layers, shunned: IS_HELD }
    }
}

impl Roadmap {
    /// A bit for each direction in which a member may step from a cell.
    #[inline(always)]
    pub fn exits(&self, cell: u32, access: Access) -> u8 {
        let flags = self.flags[cell as usize];
        if flags & IS_GUARDED == 0 && access.layers != 0 {
            flags as u8
        } else {
            self.guarded_exits(cell, access)
        }
    }

    /// Reads the exits of a row of `N` cells at once. Returns false, with the exits undefined, if
    /// the map is too narrow, or if any of the cells is guarded, held or has a link.
    #[inline]
    pub fn read_plain_exits<const N: usize>(
        &self,
        first: u32,
        access: Access,
        exits: &mut [u8; N],
    ) -> bool {
        let Some(flags) = self.flags[first as usize..].first_chunk::<N>() else { return false };
        let mut all_flags = 0;
        for (exits, &flags) in exits.iter_mut().zip(flags) {
            *exits = flags as u8;
            all_flags |= flags;
        }
        all_flags <= u8::MAX.into() && access.layers != 0 && self.layout().cols >= N
    }

    #[inline(never)]
    fn guarded_exits(&self, cell: u32, access: Access) -> u8 {
        let mut exits = self.flags[cell as usize] as u8;
        for direction in directions(exits) {
            // A cell that lacks the member's layers has corners, like a wall. A held agent has
            // none.
            let shares_layer = |via| self.layers_of(via) & access.layers != 0;
            let is_legal = self.admits(self.beside(cell, direction), access)
                && self.clears_corners(cell, direction, shares_layer);
            exits ^= u8::from(!is_legal) << direction;
        }
        exits
    }

    /// Whether the corner rule permits a step, if routes round it may lead only through the cells
    /// for which `may_pass` is true.
    #[inline]
    pub(super) fn clears_corners(
        &self,
        cell: u32,
        direction: usize,
        may_pass: impl Fn(u32) -> bool,
    ) -> bool {
        let is_route = |first: usize, second: usize| {
            let via = self.beside(cell, first);
            may_pass(via) && self.allows(cell, first) && self.allows(via, second)
        };
        let [vertical, horizontal] = legs(direction);
        direction < 4
            || self
                .moves
                .corners()
                .permit(is_route(vertical, horizontal), is_route(horizontal, vertical))
    }

    /// Whether a step leads to an open cell and is not forbidden, whatever the corner rule says.
    #[inline]
    pub(super) fn allows(&self, cell: u32, direction: usize) -> bool {
        self.is_open(self.beside(cell, direction)) && self.rate(cell, direction).is_finite()
    }

    #[inline]
    pub fn layers_of(&self, cell: u32) -> u32 {
        self.layers.get(cell as usize).copied().unwrap_or(ALL_LAYERS)
    }

    #[inline]
    pub fn is_barrier(&self, cell: u32) -> bool {
        self.flags[cell as usize] & IS_BARRIER != 0
    }

    /// Whether a cell's layers and its hold let a member enter it.
    #[inline]
    fn admits(&self, cell: u32, access: Access) -> bool {
        self.layers_of(cell) & access.layers != 0 && self.flags[cell as usize] & access.shunned == 0
    }

    /// The cells to which a member may step from an open cell, without duplicates.
    #[inline]
    pub fn neighbors(&self, cell: u32, access: Access) -> Neighbors<'_> {
        let exits = self.exits(cell, access);
        Neighbors { roadmap: self, cell, access, exits, links: self.links_from(cell) }
    }

    /// The cells that a member can reach from an open cell only by a link.
    #[inline]
    pub fn neighbors_by_link(&self, cell: u32, access: Access) -> Neighbors<'_> {
        Neighbors { roadmap: self, cell, access, exits: 0, links: self.links_from(cell) }
    }

    /// Appends the cells from which a member may step to `cell`. There may be duplicates.
    #[inline(never)]
    pub fn list_predecessors(&self, cell: u32, access: Access, tails: &mut Vec<u32>) {
        for direction in 0..self.directions {
            let tail = self.beside(cell, opposite(direction));
            if self.exits(tail, access) >> direction & 1 != 0 {
                tails.push(tail);
            }
        }
        for &[_, tail] in self.links_from(cell) {
            if self.is_open(tail) && self.is_open(cell) && self.admits(cell, access) {
                tails.push(tail);
            }
        }
    }

    /// Whether a member on the open cell `from` may be on `to` after one tick, by stepping or by
    /// waiting.
    #[inline(never)]
    pub fn is_move(&self, from: u32, to: u32, access: Access) -> bool {
        from == to || self.neighbors(from, access).any(|head| head == to)
    }
}

/// The directions whose bits are set in `exits`.
#[inline(always)]
pub(in crate::fleet) fn directions(mut exits: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let direction = (exits != 0).then(|| exits.trailing_zeros() as usize)?;
        exits &= exits - 1;
        Some(direction)
    })
}

pub(in crate::fleet) struct Neighbors<'a> {
    roadmap: &'a Roadmap,
    cell: u32,
    access: Access,
    /// The exits and links that the iterator has not yet yielded.
    exits: u8,
    links: &'a [[u32; 2]],
}

impl Neighbors<'_> {
    /// The next neighbour by a link. It skips links to cells that the member may not enter, or can
    /// also reach by an exit.
    #[inline(never)]
    fn next_by_link(&mut self) -> Option<u32> {
        let Self { roadmap, cell, access, .. } = *self;
        while let Some(&[_, head]) = self.links.split_off_first() {
            let is_exit = |direction| roadmap.exits(cell, access) >> direction & 1 != 0;
            if roadmap.is_open(head)
                && roadmap.admits(head, access)
                && !roadmap.direction(cell, head).is_some_and(is_exit)
            {
                return Some(head);
            }
        }
        None
    }
}

impl Iterator for Neighbors<'_> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if self.exits == 0 {
            return if self.links.is_empty() { None } else { self.next_by_link() };
        }
        let direction = self.exits.trailing_zeros() as usize;
        self.exits &= self.exits - 1;
        Some(self.roadmap.beside(self.cell, direction))
    }
}
