//! Plans a script that frees a stuck leader. It tries three things in turn:
//!
//! 1. [exchanges](crate::fleet::exchange) that move the leader some way along its guide;
//! 2. exchanges that do the same, and also bring the other members near it to their goals;
//! 3. a [LaCAM](crate::fleet::plan) search for the leader and its nearest neighbours. This is the
//!    only one that can use one-way steps, or turn a full ring of members.

use super::frame::Frame;
use super::window::Window;
use crate::fleet::exchange::{Sorter, Target};
use crate::fleet::plan::Search;
use crate::fleet::problem::{Compass, Traveller};
use crate::fleet::roster::{Member, occupy};
use crate::fleet::tuning::{
    BARRIER_COST, EVICTIONS_IN_A_JAM, MEMBERS_IN_A_JAM, MEMBERS_IN_A_SORT, SLOWEST_ACTOR,
    STEPS_IN_A_SORT, WINDOW_SIDE,
};
use crate::fleet::{Access, Fleet, NONE, Problem};
use crate::grid::Pos;
use crate::support::sorted_by;

impl Member {
    /// Whether the member may be an actor in a script for `leader`. All the actors wait for each
    /// one's pace, so a very slow member would stall the rest.
    fn may_act_with(&self, leader: &Self) -> bool {
        !self.is_held && self.pace / SLOWEST_ACTOR <= leader.pace
    }
}

impl Fleet {
    /// Writes a script, or returns `None`. `way` is the start of the leader's way to its goal. The
    /// work done is taken from `work`.
    #[cold]
    pub(super) fn rescue(&mut self, leader: usize, way: &[u32], work: &mut usize) -> Option<()> {
        // A leader that keeps being pushed off its goal gains nothing by merely returning there.
        let needs_all_home = self.roster.members[leader].evictions >= EVICTIONS_IN_A_JAM;
        let mut targets = vec![Target { member: leader as u32, cell: *way.last()? }];
        let mut paths = if needs_all_home { None } else { self.sort(&targets, work) };
        if paths.is_none() {
            self.add_targets_nearby(&mut targets);
            paths = self.sort(&targets, work);
        }
        let paths = paths.or_else(|| self.search_nearby(leader, way, needs_all_home, work))?;
        for mut path in paths.into_iter().filter(|path| !path.is_empty()) {
            let actor = self.roster.occupants[path[0] as usize];
            path.reverse();
            self.roster.members[actor as usize].script = path;
        }
        Some(())
    }

    /// Adds the goals of the travelling members that are nearest to the first target's member, and
    /// have not far to go.
    fn add_targets_nearby(&self, targets: &mut Vec<Target>) {
        let Self { roadmap, roster, .. } = self;
        let first = targets[0];
        let mut others = Vec::new();
        for (number, member) in roster.members.iter().enumerate() {
            if self.wants_to_move(number)
                && (1..=STEPS_IN_A_SORT).contains(&member.guide.cells.len())
                && number != first.member as usize
                && member.goal != first.cell
                && !roster.is_shared(member.goal)
            {
                others.push(number as u32);
            }
        }
        let middle = roadmap.pos(roster.cells[first.member as usize]);
        for member in self.nearest_first(&others, middle).into_iter().take(MEMBERS_IN_A_SORT) {
            targets.push(Target { member, cell: roster.members[member as usize].goal });
        }
    }

    fn nearest_first(&self, members: &[u32], middle: Pos) -> Vec<u32> {
        sorted_by(members, |&member| {
            let (down, right) =
                middle.offset_to(self.roadmap.pos(self.roster.cells[member as usize]));
            (down.unsigned_abs() + right.unsigned_abs()) as u64
        })
    }

    /// Brings members to their targets by exchanges, and leaves the members that are at their own
    /// goals there. Spends at most half of `work`.
    fn sort(&mut self, targets: &[Target], work: &mut usize) -> Option<Vec<Vec<u32>>> {
        let Self { roadmap, roster, .. } = self;
        let mut accesses = Vec::new();
        let mut homes = Vec::new();
        for (member, &cell) in roster.members.iter().zip(&roster.cells) {
            let is_home = cell == member.goal && !member.is_resting;
            let may_act = member.may_act_with(&roster.members[targets[0].member as usize]);
            accesses.push(if may_act { Access::round_holds(member.layers) } else { Access::NONE });
            homes.push(if is_home { cell } else { NONE });
        }
        let budget = *work / 2;
        let mut sorter = Sorter::new(roadmap, &roster.cells, &mut roster.occupants, budget);
        let paths = sorter.sort(targets, homes, &accesses);
        *work -= budget - sorter.work_left;
        paths
    }

    /// Searches the square around the leader for moves of its nearest neighbours, while the other
    /// members there stand still. The moves take the leader to the last cell of its `way` in the
    /// square. If `needs_all_home`, they also take the others to those goals that are in it.
    fn search_nearby(
        &mut self,
        leader: usize,
        way: &[u32],
        needs_all_home: bool,
        work: &mut usize,
    ) -> Option<Vec<Vec<u32>>> {
        let Self { roadmap, roster, .. } = &*self;
        let middle = roadmap.pos(way[0]);
        let frame = Frame::around(roadmap, middle, NONE);
        let is_inside = |cell: u32| frame.index(roadmap.pos(cell)).is_some();
        let mut nearby = Vec::new();
        let mut barred = Vec::new();
        for nth in 0..WINDOW_SIDE * WINDOW_SIDE {
            let pos = Pos::new(
                frame.origin.row + nth / WINDOW_SIDE,
                frame.origin.col + nth % WINDOW_SIDE,
            );
            let Some(cell) = roadmap.cell(pos).ok().filter(|&cell| roadmap.is_open(cell)) else {
                continue;
            };
            nearby.extend(roster.occupant(cell).map(|member| member as u32));
            let neighbors = roadmap.neighbors(cell, Access::through_holds(u32::MAX));
            barred.extend(neighbors.filter(|&head| !is_inside(head)));
        }
        let mut members = Vec::new();
        let mut windows = Vec::new();
        for member in self.nearest_first(&nearby, middle) {
            let (cell, state) = (roster.cells[member as usize], &roster.members[member as usize]);
            if members.len() == MEMBERS_IN_A_JAM || !state.may_act_with(&roster.members[leader]) {
                barred.push(cell);
                continue;
            }
            let waypoint = match member as usize == leader {
                true => *way.iter().take_while(|&&cell| is_inside(cell)).last()?,
                false => state.goal,
            };
            let mut window = Window::blank(frame);
            window.fill(roadmap, Frame { waypoint, ..frame }, state.layers, &[]);
            let has_a_goal = member as usize == leader
                || !state.is_resting
                    && !roster.is_shared(waypoint)
                    && is_inside(waypoint)
                    && window.cost_left(roadmap, cell) < BARRIER_COST;
            members.push(member as usize);
            windows.push(has_a_goal.then_some(window));
        }

        let Self { roadmap, roster, tick, .. } = self;
        let mut jam = Problem { roadmap, travellers: Vec::new() };
        let mut starts = Vec::new();
        for (&member, window) in members.iter().zip(&windows) {
            starts.push(roster.cells[member]);
            jam.travellers.push(Traveller {
                compass: window.as_ref().map_or(Compass::Idle, Compass::Window),
                access: Access::round_holds(roster.members[member].layers),
                goal: window.as_ref().map_or(NONE, |window| window.frame.waypoint),
                means_to_stay: true,
                takes_turns: false,
                area: None,
            });
        }
        let order: Vec<u32> = (0..starts.len() as u32).collect();
        let must_arrive = if needs_all_home { order.len() } else { 1 };
        let is_end =
            |cells: &[u32]| (0..must_arrive).all(|nth| jam.is_idle(nth as u32, cells[nth]));

        // The search borrows the roster's table of occupants, since filling a new one would take
        // time in proportion to the map's size.
        occupy(&mut roster.occupants, &roster.cells, &[]);
        tick.set_barred(&barred, true);
        let mut search = Search::new(&jam, tick, &mut roster.occupants, &starts, &order);
        let paths = search.run(&is_end, *work / starts.len(), None);
        *work -= search.tried * starts.len();
        tick.set_barred(&barred, false);
        occupy(&mut roster.occupants, &[], &roster.cells);
        paths.ok()?.filter(|paths| paths.iter().any(|path| path.len() > 1))
    }
}
