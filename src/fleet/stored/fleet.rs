//! The stored form of a fleet. It has everything that depends on the fleet's history, such as the
//! guides and the priorities. The windows, the traffic and the tables follow from that.

use serde::de::{Deserialize, Deserializer, Error as _};
use serde::ser::{Serialize, Serializer};

use super::map::StoredMap;
use super::{Damage, StoredCell};
use crate::fleet::roster::Member;
use crate::fleet::step::{Doubt, Guide, Jams, Watch};
use crate::fleet::tuning::MOST_RESCUE_WORK;
use crate::fleet::{Agent, Fleet, Random, Roadmap};
use crate::grid::{Pos, Version};

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Fleet", deny_unknown_fields)]
struct StoredFleet {
    version: Version,
    map: StoredMap,
    agents: Vec<StoredAgent>,
    /// The agents, from the highest priority to the lowest.
    priorities: Vec<Agent>,
    next_agent: Agent,
    /// The two halves of the random state, since some formats cannot hold every `u64`.
    random: [u32; 2],
    leader: Option<Watch>,
    rescue_debt: usize,
    review_debt: u32,
}

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredAgent {
    agent: Agent,
    position: Pos,
    goal: Pos,
    is_gathering: bool,
    is_resting: bool,
    layers: u32,
    pace: u32,
    is_held: bool,
    ticks_held: u32,
    ticks_still: u32,
    ticks_travelling: u32,
    evictions: u32,
    right_of_way: u32,
    guide: Vec<StoredCell>,
    doubt: Doubt,
    script: Vec<StoredCell>,
}

/// Needs the `serde` feature. A fleet that is loaded makes the same moves as the one that was
/// saved, given the same calls and the same release of this crate.
impl Serialize for Fleet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredFleet::of(self).serialize(serializer)
    }
}

/// Needs the `serde` feature. Damaged data gives an error that names the cause.
impl<'de> Deserialize<'de> for Fleet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let loaded = StoredFleet::deserialize(deserializer)?.load();
        loaded.map_err(|damage| D::Error::custom(format_args!("a damaged fleet: {damage}")))
    }
}

impl StoredFleet {
    fn of(fleet: &Fleet) -> Self {
        let Fleet { roster, jams, .. } = fleet;
        let is_present = |&member: &usize| roster.member(roster.agents[member]).is_some();
        let order = roster.order.iter().map(|&member| member as usize).filter(is_present);
        let Random(random) = fleet.tick.random;
        Self {
            version: Version,
            map: StoredMap::of(&fleet.roadmap),
            agents: roster.present().map(|member| StoredAgent::of(fleet, member)).collect(),
            priorities: order.map(|member| roster.agents[member]).collect(),
            next_agent: Agent(roster.added),
            random: [(random >> 32) as u32, random as u32],
            leader: jams.watch,
            review_debt: fleet.review_debt.try_into().unwrap_or(u32::MAX),
            rescue_debt: jams.debt,
        }
    }

    fn load(self) -> Result<Fleet, Damage> {
        let mut fleet = self.map.load()?;
        let numbers = self.agents.iter().map(|stored| stored.agent).chain([self.next_agent]);
        if !numbers.is_sorted_by(|a, b| a < b) {
            return Err("its agents are repeated, or out of order".into());
        } else if self.next_agent.0 > i64::MAX as u64 {
            return Err("the number of its next agent is too high".into());
        }
        for stored in self.agents {
            stored.add_to(&mut fleet)?;
        }
        let roster = &mut fleet.roster;
        let order = self.priorities.iter().map(|&agent| Some(roster.member(agent)? as u32));
        let order: Vec<u32> =
            order.collect::<Option<_>>().ok_or("an unknown agent has a priority")?;
        let mut sorted = order.clone();
        sorted.sort_unstable();
        if sorted != roster.order {
            return Err("its priorities do not list each agent once".into());
        }
        roster.order = order;
        roster.added = self.next_agent.0;
        fleet.tick.random = Random(u64::from(self.random[0]) << 32 | u64::from(self.random[1]));
        fleet.review_debt = self.review_debt as usize;
        fleet.jams = Jams { watch: self.leader, debt: self.rescue_debt.min(MOST_RESCUE_WORK) };
        Ok(fleet)
    }
}

impl StoredAgent {
    fn of(fleet: &Fleet, number: usize) -> Self {
        let Fleet { roadmap, roster, .. } = fleet;
        let member = &roster.members[number];
        Self {
            agent: roster.agents[number],
            position: roadmap.pos(roster.cells[number]),
            goal: roadmap.pos(member.goal),
            is_gathering: member.is_gathering,
            is_resting: member.is_resting,
            layers: member.layers,
            pace: member.pace,
            is_held: member.is_held,
            ticks_held: member.ticks_held,
            ticks_still: member.ticks_still,
            ticks_travelling: member.ticks_travelling,
            evictions: member.evictions,
            right_of_way: member.right_of_way,
            guide: stored_path(roadmap, &member.guide.cells),
            doubt: member.guide.doubt.max(fleet.edits.doubt),
            script: stored_path(roadmap, &member.script),
        }
    }

    fn add_to(self, fleet: &mut Fleet) -> Result<(), Damage> {
        let cell = fleet.standing_room(self.position)?;
        let Fleet { roadmap, roster, traffic, .. } = fleet;
        let mut member = Member {
            goal: roadmap.cell(self.goal)?,
            is_gathering: self.is_gathering,
            is_resting: self.is_resting,
            layers: self.layers,
            pace: self.pace,
            is_held: self.is_held,
            ticks_held: self.ticks_held,
            ticks_still: self.ticks_still,
            ticks_travelling: self.ticks_travelling,
            evictions: self.evictions,
            right_of_way: self.right_of_way,
            guide: Guide::WANTED,
            script: loaded_path(roadmap, &self.script)?,
        };
        member.guide.replace(roadmap, traffic, loaded_path(roadmap, &self.guide)?);
        member.guide.doubt = self.doubt;
        if member.pace == 0 {
            return Err(crate::Error::ZeroPace { agent: self.agent }.into());
        } else if member
            .guide
            .cells
            .first()
            .is_some_and(|&end| end != member.goal && !member.is_resting)
        {
            return Err(format!("the guide of {} does not end at its goal", self.agent).into());
        }
        roadmap.set_hold(cell, member.hold());
        roster.add(self.agent, cell, member);
        Ok(())
    }
}

/// A fleet keeps its paths in reverse, but they are stored in the order of travel.
fn stored_path(roadmap: &Roadmap, reversed: &[u32]) -> Vec<StoredCell> {
    reversed.iter().rev().map(|&cell| StoredCell::of(roadmap, cell)).collect()
}

fn loaded_path(roadmap: &Roadmap, stored: &[StoredCell]) -> Result<Vec<u32>, Damage> {
    stored.iter().rev().map(|cell| cell.load(roadmap)).collect()
}
