//! Sorts members into given cells by exchanging them in pairs, as Push and Swap does (Luna and
//! Bekris, IJCAI 2011). It solves the tight puzzles in which a search over ticks gets lost.
//!
//! To *exchange* two members, bring them together, lead them to a junction, and let them change
//! places there. Any other members are shoved out of the way. Then play all the earlier moves
//! backwards, with each of the two in the other's part. That returns everyone else to where they
//! were.
//!
//! ```text
//! A B . .        . . A .        . . B .        B A . .
//! # # . #        # # B #        # # A #        # # . #
//! ```
//!
//! Members move one at a time, and only by steps that can be reversed. The sort may fail although a
//! solution exists, for instance when a full ring of members has to turn.

use super::flood::Flood;
use super::tuning::{JUNCTIONS_TRIED, SHIFTS_BEFORE_A_JUNCTION};
use super::{Access, NONE, Roadmap};
use crate::support::QuickMap;

/// A cell to which a member must be brought.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub member: u32,
    pub cell: u32,
}

#[derive(Clone, Copy)]
struct Move {
    member: u32,
    from: u32,
    to: u32,
}

/// Two members on adjacent cells. The first leads, and the second follows.
type Pair = [u32; 2];

pub(super) struct Sorter<'a> {
    roadmap: &'a Roadmap,
    access: Access,
    /// Each member's cell after `moves`.
    cells: Vec<u32>,
    /// The member on each cell after `moves`. A sort restores it before it returns.
    occupants: &'a mut [u32],
    moves: Vec<Move>,
    /// How many more cells the sorter may visit.
    pub work_left: usize,
}

impl<'a> Sorter<'a> {
    pub fn new(roadmap: &'a Roadmap, cells: &[u32], occupants: &'a mut [u32], work: usize) -> Self {
        let (cells, moves) = (cells.to_vec(), Vec::new());
        Self { roadmap, access: Access::NONE, cells, occupants, moves, work_left: work }
    }

    /// Returns each member's cell at each tick, or an empty path for a member that never moves. The
    /// `targets` must be different cells. `homes` has the cell of each member that should end where
    /// it is now, and `NONE` for the others. A home that is also a target is ignored.
    pub fn sort(
        &mut self,
        targets: &[Target],
        mut homes: Vec<u32>,
        accesses: &[Access],
    ) -> Option<Vec<Vec<u32>>> {
        self.access = accesses[targets.first()?.member as usize];
        for target in targets {
            if let Some(home) = homes.get_mut(self.occupants[target.cell as usize] as usize) {
                *home = NONE;
            }
        }
        targets.iter().for_each(|target| homes[target.member as usize] = target.cell);
        let is_sorted = self.fill(targets).and_then(|()| self.bring_all_to(&homes)).is_some();
        // The moves were chosen for one member's layers, and others may have different ones.
        let is_legal =
            |step: &Move| self.roadmap.is_move(step.from, step.to, accesses[step.member as usize]);
        let is_solved = is_sorted && !self.moves.is_empty() && self.moves.iter().all(is_legal);
        let paths = is_solved.then(|| self.in_parallel());
        self.undo_to(0);
        paths
    }

    /// Puts some member on every target. The cells that become free are those that the targets'
    /// members started from, so every other cell stays as free or as occupied as it was.
    fn fill(&mut self, targets: &[Target]) -> Option<()> {
        // Only the keys matter. A set would be one more hash table to compile.
        let mut is_spare = QuickMap::<u32, u32>::default();
        for target in targets {
            is_spare.insert(self.cells[target.member as usize], 0);
        }
        for target in targets {
            is_spare.remove(&target.cell);
        }
        for target in targets {
            if self.is_free(target.cell) {
                let mut path =
                    self.find(target.cell, [NONE; 2], &|_, cell| is_spare.contains_key(&cell))?;
                path.reverse();
                is_spare.remove(&path[0]);
                self.shove(&path);
            }
        }
        Some(())
    }

    /// Exchanges each member that has a cell in `ends` with the member that is on that cell.
    fn bring_all_to(&mut self, ends: &[u32]) -> Option<()> {
        for (member, &end) in ends.iter().enumerate() {
            if end != NONE && self.cells[member] != end {
                self.exchange(self.cells[member], end)?;
            }
        }
        Some(())
    }

    /// Exchanges the members on two cells. If they cannot be brought together, the first is passed
    /// along the members between them, and the second is passed back.
    fn exchange(&mut self, a: u32, b: u32) -> Option<()> {
        if self.exchange_directly(a, b).is_some() {
            return Some(());
        }
        let mut stops = self.find(a, [NONE; 2], &|_, cell| cell == b)?;
        stops.retain(|&cell| !self.is_free(cell));
        let last = stops.len().checked_sub(2).filter(|&last| last > 0)?;
        (0..=last)
            .chain((0..last).rev())
            .try_for_each(|nth| self.exchange_directly(stops[nth], stops[nth + 1]))
    }

    /// Leaves no moves behind if it fails.
    #[inline(never)]
    fn exchange_directly(&mut self, a: u32, b: u32) -> Option<()> {
        let first_move = self.moves.len();
        let [a, b] = [a, b].map(|cell| self.occupants[cell as usize]);
        let are_together = self.approach([a, b]).or_else(|| self.approach([b, a])).is_some();
        let Some(([first, second], [left, right])) =
            are_together.then(|| self.reach_a_junction([a, b], SHIFTS_BEFORE_A_JUNCTION)).flatten()
        else {
            self.undo_to(first_move);
            return None;
        };
        let moves_to_reverse = first_move..self.moves.len();
        let [junction, behind] = [first, second].map(|member| self.cells[member as usize]);
        for path in [
            &[junction, left][..],
            &[behind, junction, right],
            &[left, junction, behind],
            &[right, junction],
        ] {
            self.shove(path);
        }
        for nth in moves_to_reverse.rev() {
            self.make_move(self.moves[nth].to, self.moves[nth].from);
        }
        Some(())
    }

    /// Moves the first member until it is next to the second. If it fails, the moves so far remain.
    fn approach(&mut self, pair: Pair) -> Option<()> {
        let [start, end] = pair.map(|member| self.cells[member as usize]);
        let path = self.find(start, [NONE; 2], &|_, cell| cell == end)?;
        self.walk(pair, &path[..path.len() - 1], false)
    }

    /// Leads a pair to a junction that has two free neighbours, and returns the pair in its final
    /// order with those two cells. If no junction will do, the pair first shifts by up to `shifts`
    /// steps, which lets other members get past a junction that it was standing on.
    fn reach_a_junction(&mut self, [a, b]: Pair, shifts: usize) -> Option<(Pair, [u32; 2])> {
        let first_move = self.moves.len();
        for pair in [[a, b], [b, a]] {
            let [start, behind] = pair.map(|member| self.cells[member as usize]);
            let mut flood = Flood::from(start);
            let mut junctions = 0;
            while junctions < JUNCTIONS_TRIED
                && let Some(cell) = self.visit(&mut flood, [behind, NONE])
            {
                if self.neighbors(cell, NONE).len() > 2 {
                    junctions += 1;
                    if let Some(sides) = self.walk_to_junction(pair, &flood.path_to(cell)) {
                        return Some((pair, sides));
                    }
                    self.undo_to(first_move);
                }
            }
        }
        for pair in [[a, b], [b, a]].into_iter().filter(|_| shifts > 0) {
            let [start, behind] = pair.map(|member| self.cells[member as usize]);
            for head in self.neighbors(start, behind) {
                if self.walk(pair, &[start, head], true).is_some()
                    && let Some(found) = self.reach_a_junction(pair, shifts - 1)
                {
                    return Some(found);
                }
                self.undo_to(first_move);
            }
        }
        None
    }

    /// Leads a pair along `path`, and frees two neighbours of its last cell.
    fn walk_to_junction(&mut self, pair: Pair, path: &[u32]) -> Option<[u32; 2]> {
        // Free cells beyond the junction may be out of reach once the pair stands on it, so its
        // neighbours are freed both before the last step and after it.
        let (&junction, before) = path.split_last()?;
        let behind = before.last().copied().unwrap_or(self.cells[pair[1] as usize]);
        let sides = self.neighbors(junction, behind);
        self.clear(pair, &[&path[1..], &sides].concat());
        if let Some(&last) = before.last() {
            self.walk(pair, before, true)?;
            self.clear(pair, &[&[junction][..], &sides].concat());
            self.walk(pair, &[last, junction], true)?;
        }
        let mut freed = Vec::new();
        for side in sides {
            if self.vacate(side, pair, &freed).is_some() {
                freed.push(side);
            }
            if let [left, right] = freed[..] {
                return Some([left, right]);
            }
        }
        None
    }

    /// Moves the first member of a pair along `path`, which starts at its cell. The second member
    /// follows it if `is_followed`, and otherwise stays where it is.
    #[inline(never)]
    fn walk(&mut self, pair: Pair, path: &[u32], is_followed: bool) -> Option<()> {
        self.clear(pair, &path[1..]);
        for step in path.windows(2) {
            self.vacate(step[1], pair, &[])?;
            self.make_move(step[0], step[1]);
            if is_followed {
                self.make_move(self.cells[pair[1] as usize], step[0]);
            }
        }
        Some(())
    }

    /// Frees as many of `cells` as it can, in order, without moving the pair.
    #[inline(never)]
    fn clear(&mut self, pair: Pair, cells: &[u32]) {
        for (nth, &cell) in cells.iter().enumerate() {
            if self.vacate(cell, pair, &cells[..nth]).is_none() {
                return;
            }
        }
    }

    /// Frees a cell without moving the pair, by shoving members towards the nearest free cell that
    /// is not in `keep_free`.
    #[inline(never)]
    fn vacate(&mut self, cell: u32, pair: Pair, keep_free: &[u32]) -> Option<()> {
        let fixed = pair.map(|member| self.cells[member as usize]);
        if fixed.contains(&cell) {
            return None;
        } else if !self.is_free(cell) {
            let is_refuge =
                |sorter: &Self, cell| sorter.is_free(cell) && !keep_free.contains(&cell);
            let path = self.find(cell, fixed, &is_refuge)?;
            self.shove(&path);
        }
        Some(())
    }

    /// Frees the first cell of a path and fills its last one. Each member on the path moves on to
    /// the place of the next, so the cells between end as free or as occupied as they were.
    #[inline(never)]
    fn shove(&mut self, path: &[u32]) {
        let mut hole = path.len() - 1;
        for start in (0..hole).rev() {
            if !self.is_free(path[start]) {
                path[start..=hole].windows(2).for_each(|step| self.make_move(step[0], step[1]));
                hole = start;
            }
        }
    }

    /// A shortest path from `start` to a cell that satisfies `is_end`, which avoids `avoided`.
    #[inline(never)]
    fn find(
        &mut self,
        start: u32,
        avoided: [u32; 2],
        is_end: &dyn Fn(&Self, u32) -> bool,
    ) -> Option<Vec<u32>> {
        let mut flood = Flood::from(start);
        loop {
            let cell = self.visit(&mut flood, avoided)?;
            if is_end(self, cell) {
                return Some(flood.path_to(cell));
            }
        }
    }

    /// The next cell of a flood, or `None` if the flood or the sorter's work has run out.
    #[inline(never)]
    fn visit(&mut self, flood: &mut Flood, avoided: [u32; 2]) -> Option<u32> {
        self.work_left = self.work_left.checked_sub(1)?;
        flood.next(&|cell, heads| self.list_neighbors(cell, avoided, heads))
    }

    fn neighbors(&self, cell: u32, avoided: u32) -> Vec<u32> {
        let mut heads = Vec::new();
        self.list_neighbors(cell, [avoided; 2], &mut heads);
        heads
    }

    /// Appends the cells, other than `avoided`, to which a member can step from `cell` and from
    /// which it can step back.
    #[inline(never)]
    fn list_neighbors(&self, cell: u32, avoided: [u32; 2], heads: &mut Vec<u32>) {
        let Self { roadmap, access, .. } = *self;

        for head in roadmap.neighbors(cell, access) {
            if !avoided.contains(&head)
                && (roadmap.are_steps_reversible() || roadmap.is_move(head, cell, access))
            {
                heads.push(head);
            }
        }
    }

    fn is_free(&self, cell: u32) -> bool {
        self.occupants[cell as usize] == NONE
    }

    #[inline(never)]
    fn make_move(&mut self, from: u32, to: u32) {
        let member = self.relocate(from, to);
        self.moves.push(Move { member, from, to });
        self.work_left = self.work_left.saturating_sub(1);
    }

    /// Takes back moves until `len` are left.
    #[inline(never)]
    fn undo_to(&mut self, len: usize) {
        for Move { from, to, .. } in self.moves.split_off(len).into_iter().rev() {
            self.relocate(to, from);
        }
    }

    fn relocate(&mut self, from: u32, to: u32) -> u32 {
        let member = std::mem::replace(&mut self.occupants[from as usize], NONE);
        crate::support::check_invariant!(member != NONE && self.is_free(to));
        self.occupants[to as usize] = member;
        self.cells[member as usize] = to;
        member
    }

    /// Gives each move the earliest tick that keeps the order in which members use each cell.
    fn in_parallel(&self) -> Vec<Vec<u32>> {
        let mut paths = vec![Vec::new(); self.cells.len()];
        // The tick of the last move out of each cell.
        let mut left_at = QuickMap::<u32, u32>::default();
        for &Move { member, from, to } in &self.moves {
            let path = &mut paths[member as usize];
            let last_move_from = |cell| left_at.get(&cell).map_or(0, |&tick| tick as usize);
            // A diagonal step must wait for any step that could cross it.
            let crossed = self
                .roadmap
                .crossing(from, to)
                .map_or(0, |[a, b]| last_move_from(a).max(last_move_from(b)) + 1);
            let tick = path.len().max(1).max(last_move_from(to)).max(crossed);
            path.resize(tick, from);
            path.push(to);
            left_at.insert(from, tick as u32);
        }
        paths
    }
}
