//! Notices when the *leader*, the member that has been travelling longest, is stuck despite pushing
//! and the swap rule.
//!
//! A [rescue](super::rescue) then looks for a script that frees the leader. If it finds none, the
//! leader drops to the lowest priority, so that it does not hold up the other members for ever.

use crate::fleet::tuning::{
    EVICTIONS_IN_A_JAM, HEADWAY, LEAST_RESCUE_WORK, MOST_RESCUE_WORK, SETBACK_WEIGHT,
    SETBACKS_IN_A_JAM,
};
use crate::fleet::{Agent, Fleet};

#[derive(Clone, Default)]
pub(in crate::fleet) struct Jams {
    pub watch: Option<Watch>,

    /// The work that rescues have done, less what each tick since then has paid off. This keeps a
    /// jam that has no solution from slowing every tick.
    pub debt: usize,
}

/// The leader's recent progress towards its goal.
#[derive(Clone, Copy)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub(in crate::fleet) struct Watch {
    agent: Agent,
    steps_left: usize,
    fewest_steps_left: usize,
    /// Whether the leader's last move took it farther from its goal.
    is_losing: bool,
    /// The total weight of the leader's setbacks since it reached `fewest_steps_left`.
    setbacks: u32,
}

impl Watch {
    /// Records the leader's steps after another tick. A setback counts as `weight`.
    fn record(&mut self, steps_left: usize, weight: u32) {
        let is_losing = steps_left > self.steps_left;
        if steps_left < self.fewest_steps_left {
            (self.fewest_steps_left, self.setbacks) = (steps_left, 0);
        } else if steps_left - self.steps_left.min(steps_left) > 1 {
            // The leader has a new guide, or has been pushed through a one-way step.
            (self.fewest_steps_left, self.setbacks) =
                (steps_left, self.setbacks.saturating_add(weight));
        } else if steps_left == self.steps_left || is_losing && !self.is_losing {
            self.setbacks = self.setbacks.saturating_add(weight);
        }
        (self.steps_left, self.is_losing) = (steps_left, is_losing);
    }
}

impl Fleet {
    /// Watches the leader, and tries to write a script if the leader is stuck. Returns whether it
    /// has written one.
    pub(super) fn look_for_a_jam(&mut self, is_idle: &[bool]) -> bool {
        let Self { roadmap, roster, jams, .. } = self;
        let mut leader = None;
        let mut longest = 0;
        for (member, state) in roster.members.iter().enumerate() {
            if (leader.is_none() || state.ticks_travelling > longest) && !is_idle[member] {
                (leader, longest) = (Some(member), state.ticks_travelling);
            }
        }
        jams.watch
            .take_if(|watch| leader.is_none_or(|leader| roster.agents[leader] != watch.agent));
        let Some(leader) = leader.filter(|&leader| roster.members[leader].may_move()) else {
            return false;
        };
        let state = &roster.members[leader];
        let (cell, layers) = (roster.cells[leader], state.layers);
        let steps_left = state.guide.way_ahead(roadmap, cell, layers, 0).1;
        let watch = jams.watch.get_or_insert(Watch {
            agent: roster.agents[leader],
            steps_left,
            fewest_steps_left: usize::MAX,
            is_losing: false,
            setbacks: 0,
        });
        // Near members that are leaving a dead end or have the same goal, the leader is usually
        // just waiting for its turn.
        let Some(window) = &state.guide.window else { return false };
        let is_waiting = roster.members.iter().zip(&roster.cells).any(|(other, &others_cell)| {
            let is_near = || window.frame.index(roadmap.pos(others_cell)).is_some();
            let is_ahead =
                || window.cost_left(roadmap, others_cell) < window.cost_left(roadmap, cell);
            // A member that has been travelling about as long as the leader is part of the jam.
            let is_leaving =
                other.right_of_way > 0 && other.ticks_travelling < state.ticks_travelling / 2;
            is_leaving && is_near() || other.goal == state.goal && !other.is_resting && is_ahead()
        });
        watch.record(steps_left, if is_waiting { 1 } else { SETBACK_WEIGHT });
        let is_stuck = watch.setbacks >= SETBACKS_IN_A_JAM * SETBACK_WEIGHT
            || state.evictions >= EVICTIONS_IN_A_JAM;
        let mut work = MOST_RESCUE_WORK.saturating_sub(jams.debt);
        if !is_stuck || work < LEAST_RESCUE_WORK {
            return false;
        }
        let steps = steps_left - watch.fewest_steps_left + HEADWAY;
        let way = state.guide.way_ahead(roadmap, cell, layers, steps).0;
        watch.setbacks = 0;
        let is_rescued = self.rescue(leader, &way, &mut work).is_some();
        self.jams.debt = MOST_RESCUE_WORK - work;
        self.roster.members[leader].evictions = 0;
        if !is_rescued {
            self.roster.demote(leader);
        }
        is_rescued
    }

    /// Records that a member has a new goal. If it was the leader it loses its priority, since a
    /// member that chased a moving target would otherwise lead for ever.
    pub(in crate::fleet) fn note_new_goal(&mut self, member: usize) {
        let agent = self.roster.agents[member];
        let was_leader = self.jams.watch.take_if(|watch| watch.agent == agent).is_some();
        if was_leader && !self.roster.has_arrived(member) {
            self.roster.drop_script();
            self.roster.demote(member);
        }
    }
}
