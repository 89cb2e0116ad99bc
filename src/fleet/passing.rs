//! When two members must back out of a corridor to pass each other: the swap rule (K. Okumura,
//! *Improving LaCAM for scalable eventually optimal multi-agent pathfinding*, IJCAI 2023).
//!
//! ```text
//! . . A B . .      A cannot push B aside, so it backs away and B follows.
//! # . # # # #      At the fork A steps into the siding, and B goes by.
//! ```
//!
//! Nothing is remembered between ticks, so each tick walks the corridor again. The walks of one
//! tick share a budget, which keeps a tick linear when many members are in one corridor.

use std::cell::Cell;

use super::problem::Traveller;
use super::tuning::{DEAD_END_CELLS, LEAST_WALKING, SHORT_WALK, WALKING_PER_MEMBER};
use super::{Access, NONE, Problem};

/// Where the members are as a tick starts.
pub(super) struct Scene<'a> {
    pub problem: &'a Problem<'a>,
    pub cells: &'a [u32],
    pub occupants: &'a [u32],
    /// How many cells of corridors have been walked in this tick.
    walked: Cell<usize>,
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

impl<'a> Scene<'a> {
    pub fn new(problem: &'a Problem<'a>, cells: &'a [u32], occupants: &'a [u32]) -> Self {
        Self { problem, cells, occupants, walked: Cell::new(0) }
    }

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
    /// a fork it may instead be another of its `neighbors`, which would follow `member`
    /// and push it.
    #[inline(never)]
    pub fn partner(
        &self,
        member: u32,
        stride: Stride,
        pusher: Option<u32>,
        neighbors: &[u32],
        next: &[u32],
    ) -> Option<u32> {
        let problem = self.problem;
        let access = problem.access(member);
        if neighbors.is_empty() || self.onward(stride, access) == Onward::Fork {
            return None;
        }
        // The members with the highest priority come first, and so may walk as far as they need.
        let has_budget = self.walked.get() < LEAST_WALKING + WALKING_PER_MEMBER * self.cells.len();
        let reach = if has_budget { problem.roadmap.open_count } else { SHORT_WALK };
        // A member that is being pushed has no room to back away, and a member that has claimed a
        // cell cannot follow.
        let is_in_the_way = |&other: &u32| {
            pusher.is_none()
                && next[other as usize] == NONE
                && self.outcome_of_push(member, other, stride, reach) != Push::Succeeds
        };
        let must_go_first = |&other: &u32| {
            // Members that share a goal can have their turns on it in either order.
            if self.cell_of(other) == stride.to
                || problem.traveller(member).goal == problem.traveller(other).goal
                || !problem.gains(other, stride.from, stride.to)
            {
                return false;
            }
            // Suppose that `member` has entered the corridor, and `other` has followed it.
            match self.outcome_of_push(other, member, stride, reach) {
                Push::Succeeds => false,
                // Priority must decide, or else each member would let the other go first.
                Push::Stalls => Some(other) == pusher,
                Push::Traps => true,
            }
        };
        let is_at_fork = problem.roadmap.neighbors(stride.from, access).nth(2).is_some();
        let mut followers = neighbors.iter().copied().filter(|_| is_at_fork);
        let partner = self
            .occupant(stride.to)
            .filter(is_in_the_way)
            .or_else(|| followers.find(must_go_first))?;
        let backwards = Stride { from: stride.to, to: stride.from };
        let may_follow =
            problem.roadmap.is_move(self.cell_of(partner), stride.from, problem.access(partner));
        (may_follow && self.leads_to_fork(backwards, access, reach)).then_some(partner)
    }

    /// Whether `stride` leads into a dead end in which another member is having its turn: it is on
    /// its way to the same goal as `member`, or is coming back out. A queue would only be pushed
    /// out again, and would lose its order.
    #[inline(never)]
    pub fn is_engaged(&self, member: u32, mut stride: Stride) -> bool {
        let problem = self.problem;
        let Traveller { goal, access, .. } = *problem.traveller(member);
        let mut is_engaged = false;
        for _ in 0..DEAD_END_CELLS {
            is_engaged |= self.occupant(stride.to).is_some_and(|other| {
                problem.traveller(other).goal == goal
                    || problem.gains(other, stride.to, stride.from)
            });
            match self.onward(stride, access) {
                Onward::Corridor(to) => stride = Stride { from: stride.to, to },
                end => return is_engaged && end == Onward::DeadEnd,
            }
        }
        false
    }

    /// Predicts the outcome if `pusher` takes `stride` with `other` in front of it, and keeps going
    /// until it is at its goal. It looks at most `reach` cells ahead.
    #[inline(never)]
    fn outcome_of_push(&self, pusher: u32, other: u32, mut stride: Stride, reach: usize) -> Push {
        let problem = self.problem;
        if problem.are_mates(pusher, other) {
            return Push::Succeeds;
        }

        let [pushers_goal, others_goal] =
            [pusher, other].map(|member| problem.traveller(member).goal);
        let access = problem.access(other);
        let mut wants_back =
            problem.traveller(pusher).means_to_stay && problem.gains(other, stride.to, stride.from);
        // If `other` is going the same way, it can be trapped only by a goal of its own in the
        // corridor.
        if problem.gains(other, stride.from, stride.to)
            && (others_goal == pushers_goal
                || problem.roadmap.exits(others_goal, access).count_ones() > 2)
        {
            return Push::Succeeds;
        }
        let mut outcome = Push::Succeeds;
        for steps in 0.. {
            if stride.from == pushers_goal {
                break;
            }
            match self.onward(stride, access) {
                Onward::Corridor(to) if steps < reach => {
                    wants_back |= stride.to == others_goal;
                    stride = Stride { from: stride.to, to };
                }
                Onward::DeadEnd => {
                    outcome = Push::Stalls;
                    break;
                }
                _ => return Push::Succeeds,
            }
        }
        if wants_back { Push::Traps } else { outcome }
    }

    fn leads_to_fork(&self, mut stride: Stride, access: Access, reach: usize) -> bool {
        let start = stride.from;
        for _ in 0..reach {
            match self.onward(stride, access) {
                Onward::Fork => return true,
                // A circular corridor leads back to the start.
                Onward::Corridor(to) if to != start => stride = Stride { from: stride.to, to },
                _ => break,
            }
        }
        false
    }

    #[inline(never)]
    fn onward(&self, stride: Stride, access: Access) -> Onward {
        self.walked.set(self.walked.get() + 1);
        let mut ways = self.problem.roadmap.neighbors(stride.to, access);
        let mut next_way =
            || ways.find(|&cell| cell != stride.from && !self.is_occupied_dead_end(cell, access));
        match (next_way(), next_way()) {
            (None, _) => Onward::DeadEnd,
            (Some(cell), None) => Onward::Corridor(cell),
            _ => Onward::Fork,
        }
    }

    /// Whether a cell is a dead end that holds an idle member. No other member can step aside into
    /// such a cell.
    #[inline]
    fn is_occupied_dead_end(&self, cell: u32, access: Access) -> bool {
        let roadmap = self.problem.roadmap;
        roadmap.exits(cell, access).is_power_of_two()
            && roadmap.links_from(cell).is_empty()
            && self.occupant(cell).is_some_and(|member| self.problem.is_idle(member, cell))
    }
}
