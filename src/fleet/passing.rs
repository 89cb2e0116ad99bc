//! When two members must back out of a corridor to pass each other: the swap rule (K. Okumura,
//! *Improving LaCAM for scalable eventually optimal multi-agent pathfinding*, IJCAI 2023).
//!
//! ```text
//! . . A B . .      A cannot push B aside, so it backs away and B follows.
//! # . # # # #      At the fork A steps into the siding, and B goes by.
//! ```
//!
//! Nothing is remembered between ticks, so each tick walks the corridor again.

use super::{NONE, Problem};

/// Where the members are as a tick starts.
pub(super) struct Scene<'a> {
    pub problem: &'a Problem<'a>,
    pub cells: &'a [u32],
    pub occupants: &'a [u32],
}

/// A step from a cell to one of its neighbours.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    pub from: u32,
    pub to: u32,
}

/// What lies beyond the cell that a stride leads to.
#[derive(PartialEq)]
enum Onward {
    DeadEnd,
    /// There is exactly one way to go on, which leads to this cell.
    Corridor(u32),
    Fork,
}

/// The outcome when one member pushes another along a corridor.
#[derive(PartialEq)]
enum Push {
    /// The pushed member can step aside, or wants to go that way anyway.
    Succeeds,
    /// When the push ends, the pushed member wants to go back past the pusher.
    Traps,
    /// The two reach a dead end that the pushed member does not want to leave.
    Stalls,
}

impl Scene<'_> {
    #[inline(always)]
    pub fn cell_of(&self, member: u32) -> u32 {
        self.cells[member as usize]
    }

    #[inline(always)]
    pub fn occupant(&self, cell: u32) -> Option<u32> {
        Some(self.occupants[cell as usize]).filter(|&member| member != NONE)
    }

    /// Returns the neighbour that `member` must let pass before it takes `stride`, if there is a
    /// fork to back away to. That neighbour may be the member ahead, which `member` would push. At
    /// a fork it may instead be on one of the cells `around`, from which it would follow `member`
    /// and push it.
    #[inline(never)]
    pub fn partner(
        &self,
        member: u32,
        stride: Stride,
        pusher: Option<u32>,
        around: &[u32],
        next: &[u32],
    ) -> Option<u32> {
        let problem = self.problem;
        if self.onward(stride) == Onward::Fork {
            return None;
        }
        // A member that is being pushed has no room to back away, and a member that has claimed a
        // cell cannot follow.
        let is_in_the_way = |&other: &u32| {
            pusher.is_none()
                && next[other as usize] == NONE
                && self.outcome_of_push(member, other, stride) != Push::Succeeds
        };
        let must_go_first = |&other: &u32| {
            if self.cell_of(other) == stride.to || !problem.gains(other, stride.from, stride.to) {
                return false;
            }
            // Suppose that `member` has entered the corridor, and `other` has followed it.
            match self.outcome_of_push(other, member, stride) {
                Push::Succeeds => false,
                // Priority must decide, or else each member would let the other go first.
                Push::Stalls => Some(other) == pusher,
                Push::Traps => Some(other) == pusher || !problem.share_a_goal(member, other),
            }
        };
        let at_fork = if around.len() > 2 { around } else { &[] };
        let mut followers = at_fork.iter().filter_map(|&cell| self.occupant(cell));
        let partner = self
            .occupant(stride.to)
            .filter(is_in_the_way)
            .or_else(|| followers.find(must_go_first))?;
        self.leads_to_fork(Stride { from: stride.to, to: stride.from }).then_some(partner)
    }

    /// Predicts the outcome if `pusher` takes `stride` with `other` in front of it, and keeps going
    /// for as long as that brings `pusher` nearer to its goal.
    #[inline(never)]
    fn outcome_of_push(&self, pusher: u32, other: u32, mut stride: Stride) -> Push {
        // A shortcut: `other` is going the same way, and has at least as far to go. Without this
        // test, a member that follows another would walk the corridor in every tick.
        if self.problem.gains(other, stride.from, stride.to)
            && self.problem.steps_left(other, stride.to)
                >= self.problem.steps_left(pusher, stride.from)
            && matches!(self.onward(stride), Onward::Corridor(_))
        {
            return Push::Succeeds;
        }
        let mut outcome = Push::Succeeds;
        while self.problem.gains(pusher, stride.from, stride.to) {
            match self.onward(stride) {
                Onward::Fork => return Push::Succeeds,
                Onward::Corridor(to) => stride = Stride { from: stride.to, to },
                Onward::DeadEnd => {
                    outcome = Push::Stalls;
                    break;
                }
            }
        }
        if self.problem.gains(other, stride.to, stride.from) { Push::Traps } else { outcome }
    }

    fn leads_to_fork(&self, mut stride: Stride) -> bool {
        let start = stride.from;
        // A circular corridor leads back to the start.
        while stride.to != start {
            match self.onward(stride) {
                Onward::Fork => return true,
                Onward::DeadEnd => return false,
                Onward::Corridor(to) => stride = Stride { from: stride.to, to },
            }
        }
        false
    }

    #[inline(never)]
    fn onward(&self, stride: Stride) -> Onward {
        let mut ways = self.problem.roadmap.neighbors(stride.to);
        let mut next_way =
            || ways.find(|&cell| cell != stride.from && !self.is_occupied_dead_end(cell));
        match (next_way(), next_way()) {
            (None, _) => Onward::DeadEnd,
            (Some(cell), None) => Onward::Corridor(cell),
            _ => Onward::Fork,
        }
    }

    /// Whether a cell is a dead end that holds an idle member. No other member can step aside into
    /// such a cell.
    #[inline]
    fn is_occupied_dead_end(&self, cell: u32) -> bool {
        self.problem.roadmap.is_dead_end(cell)
            && self.occupant(cell).is_some_and(|member| self.problem.is_idle(member, cell))
    }
}
