//! Keeps every travelling member supplied with a guide and a window, while the map changes.
//!
//! An edit drops the windows that it touches, so members react at once to what is near them. It
//! also puts every guide in [`Doubt`]. Each tick then *reviews* doubtful guides until a budget of
//! work is spent, and always at least one. So an edit far from a member may take some ticks to
//! reach it.

use super::guide::Doubt;
use super::guide_search::{GuideSearch, Trip};
use crate::fleet::Fleet;
use crate::fleet::roadmap::{Access, Hold};
use crate::fleet::tuning::{
    BARRIER_COST, LEAST_REVIEW_WORK, PREFETCHED_MEMBERS, REVIEW_WORK_PER_MEMBER,
    STEPS_CHECKED_PER_EXPANSION, WINDOW_SIDE,
};
use crate::grid::Pos;

/// The edits since the last tick.
#[derive(Clone)]
pub(in crate::fleet) struct Edits {
    /// The doubt that they cast on every guide.
    pub doubt: Doubt,
    /// The cells that they changed, or `None` if it is quicker to drop all the windows.
    cells: Option<Vec<u32>>,
    /// What the map's cheapest step cost before them.
    least_cost: f32,
}

impl Edits {
    /// Makes the next tick drop every window.
    pub fn touch_all_cells(&mut self) {
        self.cells = None;
    }
}

impl Default for Edits {
    fn default() -> Self {
        Self { doubt: Doubt::None, cells: Some(Vec::new()), least_cost: 1.0 }
    }
}

impl Fleet {
    /// Records a change to a cell, or to the steps or links into it.
    #[inline(never)]
    pub(in crate::fleet) fn note_edit(&mut self, cell: u32, doubt: Doubt) {
        self.tables.clear();
        self.edits.doubt = self.edits.doubt.max(doubt);
        // A window can lead through a link to a cell anywhere on the map.
        let is_linked = !self.roadmap.links_from(cell).is_empty();
        self.edits.cells.take_if(|cells| is_linked || cells.len() >= self.roster.cells.len());
        if let Some(cells) = &mut self.edits.cells {
            cells.push(cell);
        }
    }

    /// Sets whether a member is held and for how long, and updates the map to match.
    #[inline(never)]
    pub(in crate::fleet) fn set_hold(&mut self, member: usize, is_held: bool, ticks: u32) {
        let cell = self.roster.cells[member];
        let member = &mut self.roster.members[member];
        let old = member.hold();
        (member.is_held, member.ticks_held) = (is_held, ticks);
        let new = member.hold();
        if new != old {
            self.tables.clear();
            self.roadmap.set_hold(cell, new);
            match (old, new) {
                (_, Hold::Barrier) => self.note_edit(cell, Doubt::MayBeBroken),
                (Hold::Barrier, _) => self.note_edit(cell, Doubt::MayBeBeaten),
                _ => {}
            }
        }
    }

    /// Gives each member that wants to move a window around its cell, if it has a way to its goal.
    /// Returns whether each member is idle in this tick.
    pub(super) fn keep_up_guides(&mut self) -> Vec<bool> {
        self.apply_edits();
        let search = &mut GuideSearch::default();
        let mut doubtful = Vec::new();
        let mut guides = 0;
        let mut is_anyone_travelling = false;
        for (member, state) in self.roster.members.iter().enumerate() {
            guides += usize::from(state.guide.cells.len() > 1);
            let is_doubtful = matches!(state.guide.doubt, Doubt::MayBeBroken | Doubt::MayBeBeaten);
            is_anyone_travelling |= self.wants_to_move(member);
            if is_doubtful && self.wants_to_move(member) {
                doubtful.push(member);
            }
        }
        let budget = LEAST_REVIEW_WORK + REVIEW_WORK_PER_MEMBER * self.roster.members.len();
        self.review_debt = self.review_debt.saturating_sub(budget);
        if !doubtful.is_empty() {
            // Starting at random gives every member its turn, even if edits never stop.
            let first = self.tick.random.below(doubtful.len());
            doubtful.rotate_left(first);
            if self.review_debt == 0 {
                self.review_debt = self.review(&doubtful, true, budget, guides, search);
            }
            self.review(&doubtful, false, budget, guides, search);
        }
        let mut is_idle = vec![true; self.roster.members.len()];
        for (member, is_idle) in is_idle.iter_mut().enumerate() {
            if member % PREFETCHED_MEMBERS == 0 {
                self.prefetch_windows(member);
            }
            if self.roster.members[member].is_stepping_out() {
                *is_idle =
                    !is_anyone_travelling || !self.follow_guide(member) || self.must_wait(member);
            } else if self.wants_to_move(member) {
                if !self.follow_guide(member) {
                    guides += usize::from(self.roster.members[member].guide.cells.len() <= 1);
                    self.find_guide(member, guides, search);
                    self.follow_guide(member);
                    self.let_out(member);
                }
                *is_idle = self.must_wait(member);
            }
        }
        is_idle
    }

    /// Brings the next few members' costs into the cache, as `Problem::prefetch` does.
    #[inline(never)]
    fn prefetch_windows(&self, first: usize) {
        let mut bits = 0;
        let members = self.roster.members[first..].iter().zip(&self.roster.cells[first..]);
        for (member, &cell) in members.take(PREFETCHED_MEMBERS) {
            bits ^= member
                .guide
                .window
                .as_ref()
                .map_or(0, |it| it.cost_left(&self.roadmap, cell).to_bits());
        }
        std::hint::black_box(bits);
    }

    /// Whether a member has no way to its goal, or has reached the queue in front of a barrier that
    /// it cannot go round.
    #[inline]
    fn must_wait(&self, member: usize) -> bool {
        let Self { roadmap, roster, .. } = self;
        let (cell, member) = (roster.cells[member], &roster.members[member]);
        let Some(window) = &member.guide.window else { return true };
        let is_taken = |next| roster.occupant(next).is_some();
        // A group that gathers round a held agent presses in, and does not queue.
        let is_spot_held = member.is_gathering
            && window.frame.waypoint == member.goal
            && roadmap.is_barrier(member.goal);
        window.cost_left(roadmap, cell) >= BARRIER_COST * if is_spot_held { 2.0 } else { 1.0 }
            && window.next(roadmap, cell, member.layers).is_none_or(is_taken)
    }

    pub(super) fn wants_to_move(&self, member: usize) -> bool {
        !self.roster.has_arrived(member) && !self.roster.members[member].is_held
    }

    /// Returns false if the member needs a new guide.
    #[inline(always)]
    fn follow_guide(&mut self, member: usize) -> bool {
        let cell = self.roster.cells[member];
        let member = &mut self.roster.members[member];
        let guide = &mut member.guide;
        match guide.cells.is_empty() {
            true => guide.doubt != Doubt::Useless,
            false => guide.follow(&self.roadmap, &mut self.traffic, cell, member.layers),
        }
    }

    fn apply_edits(&mut self) {
        let Edits { doubt, mut cells, least_cost } = std::mem::take(&mut self.edits);
        self.roadmap.find_least_rate();
        self.edits.least_cost = self.roadmap.least_cost();
        if doubt == Doubt::None {
            return;
        }
        // A link costs as much as the cheapest step.
        cells
            .take_if(|_| least_cost != self.edits.least_cost && !self.roadmap.link_ends.is_empty());
        for member in &mut self.roster.members {
            member.guide.doubt = member.guide.doubt.max(doubt);
            member.guide.window.take_if(|_| cells.is_none());
        }
        for cell in cells.unwrap_or_default() {
            self.drop_windows_over(self.roadmap.pos(cell));
        }
    }

    /// Drops each window that covers `pos`. A member that is not on its own window never uses that
    /// window's costs again, so only the members nearby need to be looked at.
    fn drop_windows_over(&mut self, pos: Pos) {
        let Self { roadmap, roster, .. } = self;
        let layout = roadmap.layout();
        let near =
            |at: usize, end: usize| at.saturating_sub(WINDOW_SIDE)..end.min(at + WINDOW_SIDE);
        for row in near(pos.row, layout.rows) {
            for &member in &roster.occupants[layout.row(row)][near(pos.col, layout.cols)] {
                if let Some(member) = roster.members.get_mut(member as usize) {
                    member.guide.window.take_if(|window| window.frame.index(pos).is_some());
                }
            }
        }
    }

    /// Reviews the guides of those `members` that are *lost*, which means that they have no way to
    /// their goals, or else of those that are not. It stops when its budget is spent, and returns
    /// the work that it has done.
    fn review(
        &mut self,
        members: &[usize],
        are_lost: bool,
        budget: usize,
        guides: usize,
        search: &mut GuideSearch,
    ) -> usize {
        search.work = 0;
        for &member in members {
            let state = &mut self.roster.members[member];
            let guide = &mut state.guide;
            if search.work > budget {
                break;
            } else if guide.cells.is_empty() != are_lost || guide.doubt == Doubt::None {
                continue;
            }
            search.work += guide.cells.len() / STEPS_CHECKED_PER_EXPANSION;
            let access = Access::round_barriers(state.layers);
            if guide.doubt == Doubt::MayBeBroken && guide.is_whole(&self.roadmap, access) {
                guide.doubt = Doubt::None;
                continue;
            }
            let work = search.work;
            // When a gate opens, the whole crowd behind it should set off at once.
            if self.find_guide(member, guides, search) && are_lost {
                search.work = work;
            }
        }
        search.work
    }

    /// Searches for a member's guide, and returns whether there is one. The guide leads through
    /// barriers only if there is no other way.
    #[inline(never)]
    fn find_guide(&mut self, member: usize, guides: usize, search: &mut GuideSearch) -> bool {
        let Self { roadmap, roster, traffic, .. } = self;
        let start = roster.cells[member];
        let member = &mut roster.members[member];
        member.guide.discard(roadmap, traffic);
        let access = Access::round_barriers(member.layers);
        let tolls = traffic.tolls(roadmap, guides.saturating_sub(1));
        let trip = Trip { roadmap, tolls, start, goal: member.goal, access };
        let through_holds = Trip { access: Access::through_holds(member.layers), ..trip };
        let mut cells = search.run(trip);
        if cells.is_none() && roadmap.barrier_count > 0 {
            cells = search.run(through_holds);
        }
        member.guide.replace(roadmap, traffic, cells.unwrap_or_default());
        !member.guide.cells.is_empty()
    }
}
