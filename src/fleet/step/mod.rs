//! [`Fleet::step`], which moves the members by one tick while goals and the map keep changing.
//!
//! | Module | Holds |
//! |---|---|
//! | [`guide`], [`window`] | A member's path to its goal, and the costs near the start of that path |
//! | [`frame`], [`sweeps`] | Where a window lies, and how it is filled |
//! | [`guide_search`], [`traffic`] | The search for a guide, which avoids the other guides |
//! | [`upkeep`] | When guides and windows are replaced |
//! | [`dead_ends`] | Right of way for a member that is leaving a dead end |
//! | [`gathering`] | Where a group comes to rest |
//! | [`jams`], [`rescue`], [`script`] | Noticing a stuck member, planning moves that free it, and playing them |
//!
//! This folder may import the core and the rest of `fleet`.

mod dead_ends;
mod frame;
mod gathering;
mod guide;
mod guide_search;
mod jams;
mod rescue;
mod script;
mod sweeps;
mod traffic;
mod upkeep;
mod window;

pub(super) use gathering::Area;
use gathering::Areas;
pub(super) use guide::{Doubt, Guide};
pub(super) use jams::Jams;
#[cfg(feature = "serde")]
pub(super) use jams::Watch;
use script::Played;
pub(super) use traffic::Traffic;
pub(super) use upkeep::Edits;
pub(super) use window::{Window, cost_via};

use super::passing::Scene;
use super::problem::{Compass, Traveller, put_idle_last};
use super::roadmap::Hold;
use super::roster::{Member, occupy};
use super::tick::Constraint;
use super::tuning::{HOLD_PATIENCE, RESCUE_WORK_PER_TICK};
use super::{Access, Fleet, NONE, Problem};

impl Fleet {
    /// Advances the fleet by one tick. Agents choose their steps in order of priority, and push
    /// others aside. The agent that has been travelling longest normally chooses first, but agents
    /// that are shut in a dead end go before those that want to enter it. Agents that meet in a
    /// corridor back out to a junction, and pass each other there. An agent that has arrived, or
    /// cannot reach its goal, waits and makes way for the others.
    ///
    /// If the agent that has been travelling longest is stuck, a search plans moves that free it.
    /// The search cannot undo a step that has no way back. So where one-way steps lead into dead
    /// ends, an agent can stay stuck although [`plan`](Self::plan) would have brought it home.
    ///
    /// A tick searches for a path for each agent that has a new goal. So the first tick after a
    /// large group gets its orders takes much longer than the rest.
    ///
    /// ```
    /// # use brushfire::*;
    /// # let mut fleet = Fleet::new(&Grid::from_elem((2, 4), true)?, |open| *open, Moves::FOUR)?;
    /// let agent = fleet.add((0, 0), (0, 3))?;
    /// fleet.step();
    /// assert_eq!(fleet.position(agent), Some(Pos::new(0, 1)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn step(&mut self) {
        self.tables.clear();
        self.roster.close_gaps();
        let is_idle = self.keep_up_guides();
        self.jams.debt = self.jams.debt.saturating_sub(RESCUE_WORK_PER_TICK);
        let has_a_script = self.roster.has_a_script() || self.look_for_a_jam(&is_idle);
        let areas = Areas::new(&self.roadmap, &self.roster);
        let played = self.choose_tick(&areas, &is_idle, has_a_script);
        let had_turns = self.move_members(&areas, is_idle);
        self.clear_dead_ends(&had_turns);
        self.age_holds();
        if has_a_script {
            self.roster.advance_script(played);
        }
    }

    /// Leaves every member's next cell in `tick`.
    fn choose_tick(&mut self, areas: &Areas, is_idle: &[bool], has_a_script: bool) -> Played {
        let Self { roadmap, roster, tick, .. } = self;
        let travellers = Vec::with_capacity(is_idle.len());
        let mut problem = Problem { roadmap, travellers };
        let mut pinned = Vec::new();
        let mut has_right_of_way = Vec::with_capacity(is_idle.len());
        for (number, (member, &cell)) in roster.members.iter().zip(&roster.cells).enumerate() {
            let window = member.guide.window.as_ref().filter(|_| !is_idle[number]);
            let is_home = cell == member.goal && !member.is_resting;
            let goal = if is_home { cell } else { member.guide.end };
            problem.travellers.push(Traveller {
                compass: window.map_or(Compass::Idle, Compass::Window),
                access: Access::round_barriers(member.layers),
                goal,
                means_to_stay: member.evictions > 0,
                takes_turns: window.is_some_and(|window| window.frame.waypoint == goal)
                    && !member.is_gathering
                    && roster.is_shared(goal),
                area: areas.of(number),
            });

            has_right_of_way.push(member.right_of_way > 0 && !is_idle[number]);
            if !member.may_move() {
                pinned.push(Constraint { member: number as u32, cell });
            }
        }
        let mut order = Vec::new();
        order.extend(roster.order.iter().filter(|&&member| has_right_of_way[member as usize]));
        // A member that is listed twice chooses only once.
        order.extend_from_slice(&roster.order);
        let scene = &Scene::new(&problem, &roster.cells, &roster.occupants);
        let played = if has_a_script {
            script::play(scene, roster, &order, &pinned, tick)
        } else {
            Played::Nothing
        };
        if played == Played::Nothing {
            // This always succeeds, since every member can wait.
            tick.choose(scene, &order, &pinned);
        }
        played
    }

    /// Moves the members to the cells that they have chosen, and updates their clocks and their
    /// priorities. Returns the members that have just had their turns at shared goals.
    fn move_members(&mut self, areas: &Areas, mut is_idle: Vec<bool>) -> Vec<usize> {
        let mut had_turns = Vec::new();
        let Self { roadmap, roster, tick, .. } = self;
        occupy(&mut roster.occupants, &roster.cells, &tick.next);
        std::mem::swap(&mut roster.cells, &mut tick.next);
        for (number, is_idle) in is_idle.iter_mut().enumerate() {
            let (old, new) = (tick.next[number], roster.cells[number]);
            let member = &mut roster.members[number];
            let goal = member.goal;
            let turns = u32::from(member.may_move());
            member.right_of_way = member.right_of_way.saturating_sub(turns);
            member.ticks_still = if old == new { member.ticks_still.saturating_add(1) } else { 0 };
            member.evictions = member.evictions.saturating_add((old == goal && new != goal).into());
            let was_resting = member.is_resting;
            let is_resting = match areas.of(number) {
                Some(area) => area.lets_rest(roadmap, roster, number),
                None => was_resting || new == goal && roster.is_shared(goal),
            };
            let member = &mut roster.members[number];
            member.is_resting = is_resting;
            had_turns
                .extend((is_resting && !was_resting && !member.is_gathering).then_some(number));
            let has_stopped = is_resting && (!was_resting || member.right_of_way == 0);
            if member.guide.end == new || has_stopped && member.guide.end != NONE {
                member.guide.discard(roadmap, &mut self.traffic);
            }
            // A member whose hold may be only a delay keeps its priority.
            *is_idle = *is_idle && member.hold() != Hold::Recent || member.has_arrived(new);
            member.ticks_travelling =
                if *is_idle { 0 } else { member.ticks_travelling.saturating_add(turns) };
        }

        put_idle_last(&mut roster.order, |member| is_idle[member as usize]);
        had_turns
    }

    fn age_holds(&mut self) {
        for member in 0..self.roster.members.len() {
            let Member { is_held, ticks_held, .. } = self.roster.members[member];
            let ticks = if is_held { ticks_held.saturating_add(1).min(HOLD_PATIENCE) } else { 0 };
            if ticks != ticks_held {
                self.set_hold(member, is_held, ticks);
            }
        }
    }
}
