//! Lets members out of dead ends. A member that is leaving one gets *right of way* for a few ticks,
//! which means that it chooses before all others. Otherwise those that want to get in, having
//! travelled longer, would keep pushing it back.
//!
//! A member that has had its turn at a shared goal has no wish to leave. If others are waiting for
//! the dead end, it gets a short guide to just beyond the mouth, and *steps out*.

use crate::fleet::flood::Flood;
use crate::fleet::roster::Member;
use crate::fleet::tuning::{DEAD_END_CELLS, TICKS_TO_GET_CLEAR};
use crate::fleet::{Access, Fleet, Roadmap};

impl Fleet {
    /// Gives a member right of way if it is in a small dead end, and its guide leads out.
    #[inline(never)]
    pub(super) fn let_out(&mut self, member: usize) {
        let Self { roadmap, roster, .. } = self;
        let (cell, member) = (roster.cells[member], &mut roster.members[member]);
        // A member that is returning to its goal would only push out the one that displaced it.
        if member.evictions > 0 || !member.guide.is_in_reach(roadmap, cell) {
            return;
        }
        let way = member.guide.way_ahead(roadmap, cell, member.layers, DEAD_END_CELLS).0;
        if let Some(steps) = steps_to_get_out(roadmap, &way, Access::round_barriers(member.layers))
        {
            member.right_of_way = steps as u32 + TICKS_TO_GET_CLEAR;
        }
    }

    /// Makes a resting member step out, if it is in a small dead end that another member wants to
    /// enter. `is_wanted` is true if that much is already known.
    #[inline(never)]
    fn step_out(&mut self, number: usize, is_wanted: bool) {
        let Self { roadmap, roster, traffic, .. } = self;
        let member = &roster.members[number];
        let access = Access::round_barriers(member.layers);
        // Flood past the largest dead end, to find a cell outside it.
        let mut flood = Flood::from(roster.cells[number]);
        let spread = |cell, heads: &mut Vec<u32>| heads.extend(roadmap.neighbors(cell, access));
        let outside = (0..=DEAD_END_CELLS).map_while(|_| flood.next(&spread)).last();
        let mut way = flood.path_to(outside.expect("a flood reaches its start"));
        let Some(steps) = steps_to_get_out(roadmap, &way, access) else { return };
        let is_waiting = |other: &Member| other.goal == member.goal && !other.is_resting;
        if is_wanted || roster.members.iter().any(is_waiting) {
            way.truncate(steps + 2);
            way.reverse();
            let member = &mut roster.members[number];
            member.guide.replace(roadmap, traffic, way);
            member.right_of_way = steps as u32 + TICKS_TO_GET_CLEAR;
        }
    }

    /// Gives right of way to the members that were shut in during the last tick, and to those that
    /// have just had their turns.
    pub(super) fn clear_dead_ends(&mut self, had_turns: &[usize]) {
        had_turns.iter().for_each(|&member| self.step_out(member, false));
        for nth in 0..self.tick.shut_in.len() {
            let number = self.tick.shut_in[nth] as usize;
            let member = &self.roster.members[number];
            if !member.is_resting {
                self.let_out(number);
            } else if !member.is_gathering && !member.is_stepping_out() {
                self.step_out(number, true);
            }
        }
    }
}

/// The steps along `way` to the mouth of the largest small dead end that it starts in. The *mouth*
/// is a junction through which every route out of the dead end passes.
fn steps_to_get_out(roadmap: &Roadmap, way: &[u32], access: Access) -> Option<usize> {
    // Of the two sides of a mouth, only the smaller is a dead end.
    let most_cells = DEAD_END_CELLS.min(roadmap.open_count / 2);
    let mut mouth = None;
    // The cells that can be reached without passing `way[steps]` or any later cell of the way.
    let mut inside = Vec::new();
    let mut expanded = 0;
    let mut farthest_touched = 0;
    for steps in 1..way.len() {
        inside.push(way[steps - 1]);
        while let Some(&cell) = inside.get(expanded) {
            if inside.len() > most_cells {
                return mouth;
            }
            expanded += 1;
            for head in roadmap.neighbors(cell, access) {
                match way.iter().position(|&on_way| on_way == head) {
                    Some(nth) => farthest_touched = nth.max(farthest_touched),
                    None if !inside.contains(&head) => inside.push(head),
                    None => {}
                }
            }
        }
        if farthest_touched == steps && roadmap.neighbors(way[steps], access).nth(2).is_some() {
            mouth = Some(steps);
        }
    }
    mouth
}
