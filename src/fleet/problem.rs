//! What the choice of a tick needs to know: the map, and for each member where it wants to go and
//! where it may go.

use super::flood::Flood;
use super::step::{Area, Window};
use super::tuning::POCKET_CELLS;
use super::{Access, NONE, Roadmap, StepTable};
use crate::moves::{NORTH, SOUTH};

pub(super) struct Problem<'a> {
    pub roadmap: &'a Roadmap,
    /// Indexed by member.
    pub travellers: Vec<Traveller<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Traveller<'a> {
    pub compass: Compass<'a>,
    pub access: Access,
    /// The cell that the member is making for or staying on, or `NONE` if any cell will do.
    pub goal: u32,
    /// Whether the member is known to stay on its goal. It then lets an oncoming member out of a
    /// corridor first. That would waste time if the member were to leave again at once.
    pub means_to_stay: bool,
    /// Whether the member is near a goal that it shares with others, each of which gets a turn.
    pub takes_turns: bool,
    /// The area in which the member is gathering, if it is.
    pub area: Option<&'a Area>,
}

/// Tells a member which of the cells around it lead towards its goal.
#[derive(Clone, Copy)]
pub(super) enum Compass<'a> {
    /// The steps from every cell of the map.
    Table(&'a StepTable),
    /// The costs from the cells near the member.
    Window(&'a Window),
    /// The member has no wish to move.
    Idle,
}

impl<'a> Problem<'a> {
    #[inline(always)]
    pub fn traveller(&self, member: u32) -> &Traveller<'a> {
        &self.travellers[member as usize]
    }

    #[inline(always)]
    pub fn access(&self, member: u32) -> Access {
        self.traveller(member).access
    }

    /// A number that falls as a member nears its goal, and is 0 there. For a table it is the steps
    /// that are left, but for a window only its order means anything.
    #[inline(always)]
    pub fn remoteness(&self, member: u32, cell: u32) -> u32 {
        match self.traveller(member).compass {
            Compass::Table(table) => table.get(cell),
            Compass::Window(window) => window.order_of(self.roadmap, cell),
            Compass::Idle => 0,
        }
    }

    /// Whether a member would get nearer to its goal by going `from` one cell `to` another.
    #[inline(never)]
    pub fn gains(&self, member: u32, from: u32, to: u32) -> bool {
        self.remoteness(member, to) < self.remoteness(member, from)
    }

    /// A bit for each direction in which a member on `cell` would get nearer to its goal.
    #[inline(always)]
    pub fn gaining_directions(&self, member: u32, cell: u32) -> u8 {
        match self.traveller(member).compass {
            Compass::Table(table) => table.gaining_directions(self.roadmap, cell),
            Compass::Window(window) => window.gaining_directions(self.roadmap, cell),
            Compass::Idle => 0,
        }
    }

    /// Reads what some members will need in order to choose, which brings it into the cache. The
    /// reads of this short loop overlap, whereas each member's choice would wait for its own.
    #[inline(never)]
    pub fn prefetch(&self, members: &[u32], cells: &[u32]) {
        let mut bits = 0;
        for &member in members {
            let cell = cells[member as usize];
            let [above, below] =
                [NORTH, SOUTH].map(|direction| self.roadmap.beside(cell, direction));
            bits ^= match self.traveller(member).compass {
                Compass::Table(table) => table.get(above) ^ table.get(cell) ^ table.get(below),
                Compass::Window(window) => window.touch(self.roadmap, cell),
                Compass::Idle => 0,
            };
        }
        std::hint::black_box(bits);
    }

    /// Whether a member on `cell` is *idle*, which means that it has no wish to move.
    #[inline]
    pub fn is_idle(&self, member: u32, cell: u32) -> bool {
        let traveller = self.traveller(member);
        cell == traveller.goal || matches!(traveller.compass, Compass::Idle)
    }

    /// Whether a member on `cell` has a goal, but its compass knows no way there.
    #[inline]
    pub fn is_astray(&self, member: u32, cell: u32) -> bool {
        self.remoteness(member, cell) == StepTable::UNREACHED
    }

    /// Whether a step would leave a member with no way to its goal. That takes a step which cannot
    /// be reversed.
    #[inline]
    pub fn strands(&self, member: u32, from: u32, to: u32) -> bool {
        !self.roadmap.are_steps_reversible() && self.leads_into_a_trap(member, from, to)
    }

    /// A window may just be too small to show the way back, so this also searches a few cells.
    #[inline(never)]
    fn leads_into_a_trap(&self, member: u32, from: u32, to: u32) -> bool {
        let Traveller { compass, access, goal, .. } = *self.traveller(member);
        let has_a_way = |cell| match compass {
            Compass::Idle => cell == goal,
            _ => !self.is_astray(member, cell),
        };
        if goal == NONE || has_a_way(to) || self.roadmap.is_move(to, from, access) {
            return false;
        }
        let mut trap = Flood::from(to);
        let spread =
            |cell, heads: &mut Vec<u32>| heads.extend(self.roadmap.neighbors(cell, access));
        let mut cells = std::iter::repeat_with(|| trap.next(&spread)).take(POCKET_CELLS);
        cells.find(|cell| cell.is_none_or(has_a_way)) == Some(None)
    }

    /// Whether two members are gathering around the same spot, so that either may take the other's
    /// place.
    #[inline]
    pub fn are_mates(&self, a: u32, b: u32) -> bool {
        let [a, b] = [a, b].map(|member| self.traveller(member).area);
        a.zip(b).is_some_and(|(a, b)| a.spot() == b.spot())
    }
}

/// Moves the idle members behind the others, and otherwise keeps the order. Each member that is
/// still travelling therefore gets the highest priority eventually, unless it arrives first.
pub(super) fn put_idle_last(order: &mut Vec<u32>, is_idle: impl Fn(u32) -> bool) {
    let mut idle = Vec::new();
    order.retain(|&member| {
        let is_idle = is_idle(member);
        idle.extend(is_idle.then_some(member));
        !is_idle
    });
    order.append(&mut idle);
}
