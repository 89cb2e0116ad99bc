//! The members' cells, goals and priorities.
//!
//! Members are numbered in the order in which they were added. Removing a member leaves a *gap*, so
//! the other members keep their numbers until all the gaps are closed together.

use super::{Agent, NONE};

#[derive(Clone)]
pub(super) struct Roster {
    /// Each member's agent. The list is sorted.
    agents: Vec<Agent>,
    /// Each member's cell, or `NONE` for a gap.
    pub cells: Vec<u32>,
    /// For each member, the number of its goal's field.
    pub fields: Vec<u32>,
    /// The member on each cell, or `NONE`.
    pub occupants: Vec<u32>,
    /// The members, from the highest priority to the lowest.
    pub order: Vec<u32>,
    gaps: usize,
    /// How many agents have ever been added.
    added: u64,
}

/// A copy of a roster's lists of agents, cells and fields, without the gaps.
#[derive(Default)]
pub(super) struct Lineup {
    pub agents: Vec<Agent>,
    pub cells: Vec<u32>,
    pub fields: Vec<u32>,
}

impl Roster {
    pub fn new(cell_count: usize) -> Self {
        let Lineup { agents, cells, fields } = Lineup::default();
        Self {
            agents,
            cells,
            fields,
            occupants: vec![NONE; cell_count],
            order: Vec::new(),
            gaps: 0,
            added: 0,
        }
    }

    #[inline]
    pub fn agents(&self) -> impl Iterator<Item = Agent> + Clone {
        self.agents
            .iter()
            .zip(&self.cells)
            .filter(|(_, cell)| **cell != NONE)
            .map(|(&agent, _)| agent)
    }

    pub fn member(&self, agent: Agent) -> Option<usize> {
        self.agents.binary_search(&agent).ok().filter(|&member| self.cells[member] != NONE)
    }

    pub fn agent(&self, member: u32) -> Agent {
        self.agents[member as usize]
    }

    pub fn demote_leader(&mut self) {
        if !self.order.is_empty() {
            let leader = self.order.remove(0);
            self.order.push(leader);
        }
    }

    pub fn agent_at(&self, cell: u32) -> Option<Agent> {
        self.agents.get(self.occupants[cell as usize] as usize).copied()
    }

    pub fn add(&mut self, cell: u32, field: u32) -> Agent {
        let agent = Agent(self.added);
        let member = self.agents.len() as u32;
        self.added += 1;
        self.agents.push(agent);
        self.cells.push(cell);
        self.fields.push(field);
        self.order.push(member);
        self.occupants[cell as usize] = member;
        agent
    }

    pub fn remove(&mut self, member: usize) {
        self.occupants[self.cells[member] as usize] = NONE;
        self.cells[member] = NONE;
        self.gaps += 1;
        if 2 * self.gaps > self.agents.len() {
            self.close_gaps();
        }
    }

    #[inline(never)]
    pub fn lineup(&self) -> Lineup {
        let mut lineup = Lineup::default();
        for member in (0..self.agents.len()).filter(|&member| self.cells[member] != NONE) {
            lineup.agents.push(self.agents[member]);
            lineup.cells.push(self.cells[member]);
            lineup.fields.push(self.fields[member]);
        }
        lineup
    }

    /// Renumbers the members so that there are no gaps. The order of priority is kept.
    pub fn close_gaps(&mut self) {
        if self.gaps == 0 {
            return;
        }
        let lineup = self.lineup();
        occupy(&mut self.occupants, &[], &lineup.cells);
        // `occupants` now holds the new numbers, so look each member up by its cell.
        self.order.retain(|&member| self.cells[member as usize] != NONE);
        for member in &mut self.order {
            *member = self.occupants[self.cells[*member as usize] as usize];
        }
        Lineup { agents: self.agents, cells: self.cells, fields: self.fields } = lineup;
        self.gaps = 0;
    }

    pub fn move_to(&mut self, next: &[u32]) {
        occupy(&mut self.occupants, &self.cells, next);
        self.cells.copy_from_slice(next);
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
