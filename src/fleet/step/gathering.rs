//! Brings a group to rest around one spot.
//!
//! The members that gather at the same spot, with the same layers, share an [`Area`]. Each makes
//! for the spot, and rests once it is in the area's *core* and can get no nearer. A member that
//! enters the core pushes its resting mates into the core's free cells, but never out of the core.
//! That fills the side passages of a maze too.

use crate::fleet::NONE;
use crate::fleet::flood::Flood;
use crate::fleet::roadmap::{Access, Roadmap};
use crate::fleet::roster::{Member, Roster};
use crate::fleet::tuning::{CORE_CELLS_PER_MEMBER, STALLED_TICKS};
use crate::support::sorted_places;

/// The cells nearest to a spot. Cells on which strangers have settled are not counted in its size.
pub(in crate::fleet) struct Area {
    flood: Flood,
    /// The cells of lower rank than this are the core, which has a few more cells than members.
    core: u32,
    /// The cells of lower rank than this are the whole area, which has two for each member.
    whole: u32,
}

#[derive(Default)]
pub(super) struct Areas {
    areas: Vec<Area>,
    /// For each member, its index in `areas` or `NONE`. The list is empty if no member gathers.
    indices: Vec<u32>,
}

impl Areas {
    pub fn new(roadmap: &Roadmap, roster: &Roster) -> Self {
        let mut gatherers = Vec::new();
        let mut keys = Vec::new();
        for (number, member) in roster.members.iter().enumerate() {
            if member.is_gathering {
                gatherers.push(number);
                keys.push(u64::from(member.goal) << 32 | u64::from(member.layers));
            }
        }
        if gatherers.is_empty() {
            return Self::default();
        }
        let mut all = Self { areas: Vec::new(), indices: vec![NONE; roster.members.len()] };
        for group in sorted_places(&keys).chunk_by(|&a, &b| keys[a] == keys[b]) {
            // A group that is at rest needs no area, until a stranger pushes one of its members.
            let is_still = |member: &Member| member.is_resting && member.ticks_still > 0;
            if group.iter().all(|&nth| is_still(&roster.members[gatherers[nth]])) {
                continue;
            }
            let index = all.areas.len() as u32;
            group.iter().for_each(|&nth| all.indices[gatherers[nth]] = index);
            let is_taken = |cell| {
                roster
                    .occupant(cell)
                    .is_some_and(|other| all.indices[other] != index && is_settled(roster, other))
            };
            let member = &roster.members[gatherers[group[0]]];
            all.areas.push(Area::new(roadmap, member.goal, member.layers, group.len(), &is_taken));
        }
        all
    }

    pub fn of(&self, member: usize) -> Option<&Area> {
        self.areas.get(*self.indices.get(member)? as usize)
    }
}

impl Area {
    fn new(
        roadmap: &Roadmap,
        spot: u32,
        layers: u32,
        members: usize,
        is_taken: &dyn Fn(u32) -> bool,
    ) -> Self {
        let mut area = Self { flood: Flood::from(spot), core: 0, whole: 0 };
        let access = Access::through_holds(layers);
        let spread = |cell, tails: &mut _| {
            // A group may gather round a held agent, but cannot get to the cells behind one.
            if cell == spot || !roadmap.is_barrier(cell) {
                roadmap.list_predecessors(cell, access, tails);
            }
        };
        let core_size = (CORE_CELLS_PER_MEMBER * members as f64) as usize;
        let mut size = 0;
        while size < 2 * members
            && let Some(cell) = area.flood.next(&spread)
        {
            area.whole += 1;
            area.core += u32::from(size < core_size);
            size += usize::from(!is_taken(cell));
        }
        area
    }

    pub fn spot(&self) -> u32 {
        self.flood.cells[0]
    }

    pub fn is_in_core(&self, cell: u32) -> bool {
        self.flood.rank(cell) < self.core
    }

    /// Whether a member of the group should rest, now that a tick is over.
    pub(super) fn lets_rest(&self, roadmap: &Roadmap, roster: &Roster, member: usize) -> bool {
        let (cell, state) = (roster.cells[member], &roster.members[member]);
        let rank = self.flood.rank(cell);
        if state.is_resting {
            return rank < self.core || state.ticks_still > 0 && rank < self.whole;
        } else if rank >= self.whole {
            return false;
        }
        // One-way steps and holds can keep a member from the core's free cells.
        let is_stalled = state.ticks_still / state.pace >= STALLED_TICKS;
        let mut neighbors = roadmap.neighbors(cell, Access::through_holds(state.layers));
        let is_no_better = |head| {
            self.flood.rank(head) > rank
                || roster.occupant(head).is_some_and(|other| is_settled(roster, other))
        };
        (rank < self.core || is_stalled) && neighbors.all(is_no_better)
    }
}

fn is_settled(roster: &Roster, member: usize) -> bool {
    roster.has_arrived(member) || roster.members[member].is_held
}
