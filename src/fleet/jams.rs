//! Frees the *leader*, the member with the highest priority, when it is stuck despite pushing and
//! the swap rule.
//!
//! A short [search](super::plan) plans moves for the leader and its nearest neighbours. The result
//! is a *script*, which the next ticks follow. If the search finds no script, the leader drops to
//! the lowest priority, so that it does not hold up the other members for ever.

use super::plan::Search;
use super::roster::{Roster, occupy};
use super::tick::{Constraint, Tick};
use super::tuning::{
    CELLS_IN_A_JAM, HEADWAY, MEMBERS_IN_A_JAM, SETBACKS_IN_A_JAM, TRIES_FOR_A_JAM,
};
use super::{Agent, NONE, Problem};

#[derive(Clone, Default)]
pub(super) struct Jams {
    /// Whether the leader has been given a new goal. It then loses its priority, since a leader
    /// that chased a moving target would otherwise lead for ever.
    pub is_leader_redirected: bool,
    watch: Option<Watch>,
    /// The agents in the script. Member numbers would not do, since they change if an agent is
    /// removed meanwhile.
    actors: Vec<Agent>,
    /// For each actor, its cell at each tick of the script.
    script: Vec<Vec<u32>>,
    /// How many ticks of the script have passed.
    played: usize,
}

/// The leader's recent progress towards its goal.
#[derive(Clone, Copy)]
struct Watch {
    agent: Agent,
    steps_left: u32,
    fewest_steps_left: u32,
    /// Whether the leader's last move took it farther from its goal.
    is_losing: bool,
    /// How often the leader has stalled or turned back since it reached `fewest_steps_left`.
    setbacks: u32,
}

impl Jams {
    /// Chooses the next tick, under the script if there is one.
    pub fn choose(&mut self, problem: &Problem<'_>, roster: &mut Roster, tick: &mut Tick) {
        let gives_up = if self.is_leader_redirected {
            true
        } else if !self.script.is_empty() {
            !self.play(problem, roster, tick)
        } else if self.is_leader_jammed(problem, roster) {
            !(self.write_script(problem, roster, tick) && self.play(problem, roster, tick))
        } else {
            return tick.choose_freely(problem, roster);
        };
        if gives_up {
            *self = Self::default();
            roster.demote_leader();
            tick.choose_freely(problem, roster);
        }
    }

    /// Chooses the script's next tick. Returns false if an edit has invalidated the script, or if
    /// the other members cannot make way.
    fn play(&mut self, problem: &Problem<'_>, roster: &Roster, tick: &mut Tick) -> bool {
        self.played += 1;
        let mut moves = Vec::new();
        for (&agent, path) in self.actors.iter().zip(&self.script) {
            let Some(member) = roster.member(agent) else { return false };
            let cell = path[self.played.min(path.len() - 1)];
            if !problem.roadmap.is_move(roster.cells[member], cell) {
                return false;
            }
            moves.push(Constraint { member: member as u32, cell });
        }
        if self.script.iter().all(|path| path.len() <= self.played + 1) {
            self.script.clear();
        }
        tick.choose(problem, &roster.cells, &roster.occupants, &roster.order, &moves)
    }

    fn is_leader_jammed(&mut self, problem: &Problem<'_>, roster: &Roster) -> bool {
        let Some(&leader) = roster.order.first() else { return false };
        let agent = roster.agent(leader);
        let cell = roster.cells[leader as usize];
        let steps_left = problem.steps_left(leader, cell);
        let mut watch = Watch {
            agent,
            steps_left,
            fewest_steps_left: steps_left,
            is_losing: false,
            setbacks: 0,
        };
        // Only an edit can change the steps left by more than one in a tick.
        let is_same_way =
            |old: &Watch| old.agent == agent && old.steps_left.abs_diff(steps_left) <= 1;
        if let Some(old) = self.watch.filter(is_same_way)
            && old.fewest_steps_left <= steps_left
        {
            watch.fewest_steps_left = old.fewest_steps_left;
            watch.is_losing = steps_left > old.steps_left;
            let is_setback = steps_left == old.steps_left || watch.is_losing && !old.is_losing;
            watch.setbacks = old.setbacks + u32::from(is_setback);
        }
        self.watch = (!problem.is_idle(leader, cell)).then_some(watch);
        self.watch.is_some() && watch.setbacks >= SETBACKS_IN_A_JAM
    }

    /// Searches for a script that frees the leader. Returns false if it finds none.
    #[cold]
    fn write_script(
        &mut self,
        problem: &Problem<'_>,
        roster: &mut Roster,
        tick: &mut Tick,
    ) -> bool {
        let Some(watch) = self.watch.take() else { return false };
        let mut jam = Problem { roadmap: problem.roadmap, tables: Vec::new() };
        let mut starts = Vec::new();
        self.actors.clear();
        for member in nearest_members(problem, roster) {
            jam.tables.push(problem.tables[member as usize]);
            starts.push(roster.cells[member as usize]);
            self.actors.push(roster.agent(member));
        }
        let nearest_first: Vec<u32> = (0..starts.len() as u32).collect();
        let enough = watch.fewest_steps_left.saturating_sub(HEADWAY);
        let is_free = |cells: &[u32]| jam.steps_left(0, cells[0]) <= enough;

        // The search borrows the roster's table of occupants, since filling a new one would take
        // time in proportion to the map's size.
        occupy(&mut roster.occupants, &roster.cells, &[]);
        let search = Search { problem: &jam, tick, occupants: &mut roster.occupants };
        self.script = search
            .run(&starts, &nearest_first, &is_free, TRIES_FOR_A_JAM)
            .ok()
            .flatten()
            .unwrap_or_default();
        occupy(&mut roster.occupants, &[], &roster.cells);
        self.played = 0;
        !self.script.is_empty()
    }
}

/// The members nearest to the leader, in breadth-first order, starting with the leader itself.
fn nearest_members(problem: &Problem<'_>, roster: &Roster) -> Vec<u32> {
    let mut cells = vec![roster.cells[roster.order[0] as usize]];
    let mut members = Vec::new();
    for nth in 0..CELLS_IN_A_JAM {
        let Some(&cell) = cells.get(nth).filter(|_| members.len() < MEMBERS_IN_A_JAM) else {
            break;
        };
        members.extend(Some(roster.occupants[cell as usize]).filter(|&member| member != NONE));
        for head in problem.roadmap.neighbors(cell).take(CELLS_IN_A_JAM) {
            if !cells.contains(&head) {
                cells.push(head);
            }
        }
    }
    members
}
