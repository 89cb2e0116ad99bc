//! Records which member occupies each cell at each tick.

use crate::fleet::roadmap::Roadmap;

/// The `end` of a member's last stay, at its goal, which it never leaves.
pub(super) const FOREVER: u32 = u32::MAX;

/// The ticks `start..end` that a member spends on one cell.
#[derive(Clone, Copy)]
pub(super) struct Stay {
    pub start: u32,
    pub end: u32,
    pub member: u32,
}

pub(super) struct Reservations {
    /// For each cell, its index in `lists`. Cells that have never been booked share index 0, whose
    /// list stays empty.
    list_indices: Vec<u32>,
    /// Each list holds one cell's stays, in order of time.
    lists: Vec<Vec<Stay>>,
}

impl Reservations {
    pub fn new(cell_count: usize) -> Self {
        Self { list_indices: vec![0; cell_count], lists: vec![Vec::new()] }
    }

    #[inline]
    pub fn stays(&self, cell: u32) -> &[Stay] {
        &self.lists[self.list_indices[cell as usize] as usize]
    }

    /// The stays on a cell that are not over by `tick`.
    #[inline(never)]
    pub fn stays_from(&self, cell: u32, tick: u32) -> &[Stay] {
        let stays = self.stays(cell);
        &stays[stays.partition_point(|stay| stay.end <= tick)..]
    }

    pub fn occupant(&self, cell: u32, tick: u32) -> Option<u32> {
        self.stays_from(cell, tick)
            .first()
            .filter(|stay| stay.start <= tick)
            .map(|stay| stay.member)
    }

    /// Whether a step that ends at `tick` would swap cells with another member, or cross its
    /// diagonal step.
    #[inline(never)]
    pub fn obstructs(&self, roadmap: &Roadmap, from: u32, to: u32, tick: u32) -> bool {
        let is_taken = |from: u32, to: u32| {
            self.occupant(from, tick - 1)
                .is_some_and(|member| self.occupant(to, tick) == Some(member))
        };
        is_taken(to, from)
            || roadmap.crossing(from, to).is_some_and(|[a, b]| is_taken(a, b) || is_taken(b, a))
    }

    /// Whether every cell of a path is free at the ticks when the path is on it.
    pub fn are_free_for(&self, path: &[u32]) -> bool {
        stays_of(path, 0).into_iter().all(|stay| {
            let later = self.stays_from(path[stay.start as usize], stay.start);
            later.first().is_none_or(|other| other.start >= stay.end)
        })
    }

    #[inline(never)]
    pub fn book(&mut self, member: u32, path: &[u32]) {
        for stay in stays_of(path, member) {
            let index = &mut self.list_indices[path[stay.start as usize] as usize];
            if *index == 0 {
                *index = self.lists.len() as u32;
                self.lists.push(Vec::new());
            }
            let stays = &mut self.lists[*index as usize];
            stays.insert(stays.partition_point(|other| other.start < stay.start), stay);
        }
    }

    #[inline(never)]
    pub fn cancel(&mut self, path: &[u32]) {
        for stay in stays_of(path, 0) {
            let stays =
                &mut self.lists[self.list_indices[path[stay.start as usize] as usize] as usize];
            stays.remove(stays.partition_point(|other| other.start < stay.start));
        }
    }
}

#[inline(never)]
fn stays_of(path: &[u32], member: u32) -> Vec<Stay> {
    let mut stays = Vec::with_capacity(path.len());
    let mut start = 0;
    for run in path.chunk_by(|a, b| a == b) {
        let end = start + run.len() as u32;
        stays.push(Stay {
            start,
            end: if end as usize == path.len() { FOREVER } else { end },
            member,
        });
        start = end;
    }
    stays
}
