//! The members, their cells and their priorities.
//!
//! Members are numbered in the order in which they were added. Removing a member leaves a *gap*, so
//! the other members keep their numbers until all the gaps are closed together.

use super::roadmap::{ALL_LAYERS, Hold};
use super::step::Guide;
use super::tuning::HOLD_PATIENCE;
use super::{Agent, NONE};
use crate::support::QuickMap;

#[derive(Clone)]
pub(super) struct Roster {
    /// Each member's agent. The list is sorted.
    pub agents: Vec<Agent>,
    /// Each member's cell, or `NONE` for a gap.
    pub cells: Vec<u32>,
    pub members: Vec<Member>,
    /// The member on each cell, or `NONE`.
    pub occupants: Vec<u32>,
    /// The members, from the highest priority to the lowest.
    pub order: Vec<u32>,
    /// For each cell that is a goal, how many members have that goal.
    goal_counts: QuickMap<u32, u32>,
    gaps: usize,
    /// How many agents have ever been added.
    pub added: u64,
}

/// Everything about a member, other than its cell and its priority.
#[derive(Clone)]
pub(super) struct Member {
    pub goal: u32,
    /// Whether the member only has to get near its goal, with the others that gather there.
    pub is_gathering: bool,
    /// Whether the member has stopped making for its goal, because it has had its turn at a shared
    /// goal or has found its place in a gathering.
    pub is_resting: bool,
    pub layers: u32,
    pub pace: u32,
    pub is_held: bool,
    /// For how many ticks in a row the member has been held, up to [`HOLD_PATIENCE`].
    pub ticks_held: u32,
    /// The ticks that have passed since the one in which the member last moved.
    pub ticks_still: u32,
    /// In how many ticks the member has been free to move, since it set out for its goal.
    pub ticks_travelling: u32,
    /// How often the member has been pushed off its goal.
    pub evictions: u32,
    /// For how many more ticks the member chooses before those that lack right of way.
    pub right_of_way: u32,
    pub guide: Guide,
    /// If the member acts in a script, these are its cells in reverse, from its last one back to
    /// where it is now. An actor waits on its last cell until the whole script ends.
    pub script: Vec<u32>,
}

impl Member {
    pub fn new(goal: u32) -> Self {
        Self {
            goal,
            is_gathering: false,
            is_resting: false,
            layers: ALL_LAYERS,
            pace: 1,
            is_held: false,
            ticks_held: 0,
            ticks_still: u32::MAX,
            ticks_travelling: 0,
            evictions: 0,
            right_of_way: 0,
            guide: Guide::WANTED,
            script: Vec::new(),
        }
    }

    pub fn has_arrived(&self, cell: u32) -> bool {
        self.is_resting || cell == self.goal
    }

    /// Whether the member has had its turn, and is leaving a dead end so that others can have
    /// theirs.
    pub fn is_stepping_out(&self) -> bool {
        self.is_resting && !self.guide.cells.is_empty()
    }

    /// Whether the member's hold and its pace let it take a step in this tick.
    pub fn may_move(&self) -> bool {
        !self.is_held && self.ticks_still >= self.pace - 1
    }

    pub fn hold(&self) -> Hold {
        match self.ticks_held {
            _ if !self.is_held => Hold::None,
            ..HOLD_PATIENCE => Hold::Recent,
            _ => Hold::Barrier,
        }
    }
}

impl Roster {
    pub fn new(cell_count: usize) -> Self {
        Self {
            agents: Vec::new(),
            cells: Vec::new(),
            members: Vec::new(),
            occupants: vec![NONE; cell_count],
            order: Vec::new(),
            goal_counts: QuickMap::default(),
            gaps: 0,
            added: 0,
        }
    }

    /// The members' numbers, without the gaps.
    #[inline]
    pub fn present(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.cells.len()).filter(|&member| self.cells[member] != NONE)
    }

    #[inline(never)]
    pub fn member(&self, agent: Agent) -> Option<usize> {
        // Until an agent is removed, each agent's number is its member's.
        let guess = Some(agent.0 as usize).filter(|&guess| self.agents.get(guess) == Some(&agent));
        guess
            .or_else(|| self.agents.binary_search(&agent).ok())
            .filter(|&member| self.cells[member] != NONE)
    }

    pub fn occupant(&self, cell: u32) -> Option<usize> {
        Some(self.occupants[cell as usize]).filter(|&member| member != NONE).map(|it| it as usize)
    }

    pub fn has_arrived(&self, member: usize) -> bool {
        self.members[member].has_arrived(self.cells[member])
    }

    #[inline(never)]
    pub fn is_shared(&self, goal: u32) -> bool {
        self.goal_counts.get(&goal).is_some_and(|&count| count > 1)
    }

    /// Gives a member the lowest priority.
    pub fn demote(&mut self, member: usize) {
        self.order.retain(|&other| other != member as u32);
        self.order.push(member as u32);
        self.members[member].ticks_travelling = 0;
    }

    /// Adds a member with the lowest priority. `agent` must sort after all the others.
    pub fn add(&mut self, agent: Agent, cell: u32, member: Member) {
        let number = self.agents.len() as u32;
        self.count_goal(member.goal, 1);
        self.agents.push(agent);
        self.cells.push(cell);
        self.members.push(member);
        self.order.push(number);
        self.occupants[cell as usize] = number;
    }

    pub fn remove(&mut self, member: usize) {
        self.count_goal(self.members[member].goal, -1);
        self.occupants[self.cells[member] as usize] = NONE;
        self.cells[member] = NONE;
        self.gaps += 1;
        if 2 * self.gaps > self.agents.len() {
            self.close_gaps();
        }
    }

    pub fn set_goal(&mut self, member: usize, goal: u32) {
        self.count_goal(self.members[member].goal, -1);
        self.count_goal(goal, 1);
        self.members[member].goal = goal;
    }

    #[inline(never)]
    fn count_goal(&mut self, goal: u32, change: i32) {
        let count = self.goal_counts.entry(goal).or_insert(0);
        *count = count.wrapping_add_signed(change);
        if *count == 0 {
            self.goal_counts.remove(&goal);
        }
    }

    /// Renumbers the members so that there are no gaps. The order of priority is kept.
    pub fn close_gaps(&mut self) {
        if self.gaps == 0 {
            return;
        }
        // The order lists cells for a while, since those do not change.
        self.order.iter_mut().for_each(|entry| *entry = self.cells[*entry as usize]);
        self.order.retain(|&cell| cell != NONE);
        let mut count = 0;
        for member in 0..self.cells.len() {
            if self.cells[member] != NONE {
                self.agents[count] = self.agents[member];
                self.cells[count] = self.cells[member];
                self.members.swap(count, member);
                count += 1;
            }
        }
        self.agents.truncate(count);
        self.cells.truncate(count);
        self.members.truncate(count);
        occupy(&mut self.occupants, &[], &self.cells);
        self.order.iter_mut().for_each(|entry| *entry = self.occupants[*entry as usize]);
        self.gaps = 0;
    }
}

/// Changes the `occupants` from one configuration to another.
#[inline(never)]
pub(super) fn occupy(occupants: &mut [u32], old: &[u32], new: &[u32]) {
    for &cell in old {
        occupants[cell as usize] = NONE;
    }
    for (member, &cell) in (0..).zip(new) {
        occupants[cell as usize] = member;
    }
}
