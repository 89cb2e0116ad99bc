//! Chooses one tick for all members by PIBT: priority inheritance with backtracking (Okumura,
//! Machida, Défago and Tamura, Artificial Intelligence 310, 2022).
//!
//! In order of priority, each member *claims* the best unclaimed cell that it can move to. If a
//! member that has not yet chosen is on that cell, that member is *pushed*: it must claim a cell at
//! once. If the pushed member finds no cell, it stays where it is, and the pusher tries its own
//! next best cell.
//!
//! Invariant: the claims made so far are free of collisions, provided that the member being pushed
//! leaves its cell.

use super::choices::{Choice, Choices, best_of};
use super::passing::{Scene, Stride};
use super::tuning::{MEMBERS_IN_CACHE, PREFETCHED_MEMBERS};
use super::{NONE, Random};

/// A move that a member must make.
#[derive(Clone, Copy)]
pub(super) struct Constraint {
    pub member: u32,
    pub cell: u32,
}

/// The scratch for a tick, and its outcome.
#[derive(Clone)]
pub(super) struct Tick {
    /// The cell that each member has claimed, or `NONE`.
    pub next: Vec<u32>,
    /// The members that were *shut in*: they had no room to be pushed into, or had to be let out of
    /// a corridor.
    pub shut_in: Vec<u32>,
    pub random: Random,
    /// Whether each cell is claimed. Between ticks, only the barred cells are.
    is_claimed: Vec<bool>,
    /// For each member that has chosen, the member that started its chain of pushes.
    first_pushers: Vec<u32>,
    /// The members that are choosing, each of which pushes the next. This is an explicit stack,
    /// because recursion along a long queue of members could overflow the call stack.
    chain: Vec<Chooser>,
    choices: Choices,
}

#[derive(Clone, Copy)]
struct Chooser {
    member: u32,
    /// The index in `choices` of this member's first choice.
    first_choice: usize,
    /// The member that this one [backs away from](super::passing), and that should follow it.
    partner: Option<u32>,
    /// Whether an earlier chain has claimed a cell that this member tried, or that a member which
    /// it pushed tried. The member may then fail although there is room around it.
    has_met_others: bool,
}

impl Tick {
    pub fn new(cell_count: usize) -> Self {
        Self {
            next: Vec::new(),
            shut_in: Vec::new(),
            random: Random::default(),
            is_claimed: vec![false; cell_count],
            first_pushers: Vec::new(),
            chain: Vec::new(),
            choices: Choices::default(),
        }
    }

    /// Bars every member from some cells until further notice, or lifts that bar.
    #[inline(never)]
    pub fn set_barred(&mut self, cells: &[u32], is_barred: bool) {
        cells.iter().for_each(|&cell| self.is_claimed[cell as usize] = is_barred);
    }

    /// Chooses the configuration that follows a scene, and writes it to `next`. Returns false if it
    /// finds none that satisfies the constraints.
    #[inline(never)]
    pub fn choose(&mut self, scene: &Scene<'_>, order: &[u32], constraints: &[Constraint]) -> bool {
        for list in [&mut self.next, &mut self.first_pushers] {
            list.clear();
            list.resize(scene.cells.len(), NONE);
        }
        self.shut_in.clear();
        let is_found =
            constraints.iter().all(|&Constraint { member, cell }| self.claim(scene, member, cell))
                && order.chunks(PREFETCHED_MEMBERS).all(|members| {
                    if order.len() >= MEMBERS_IN_CACHE {
                        scene.problem.prefetch(members, scene.cells);
                    }
                    members.iter().all(|&member| {
                        self.next[member as usize] != NONE || self.push(scene, member)
                    })
                });
        for &cell in self.next.iter().filter(|&&cell| cell != NONE) {
            self.is_claimed[cell as usize] = false;
        }
        is_found
    }

    /// Claims a cell for `first`, and for every member that is pushed as a result. Returns false if
    /// a constraint has claimed the cell that `first` is on, and `first` cannot leave.
    fn push(&mut self, scene: &Scene<'_>, first: u32) -> bool {
        self.start_choosing(scene, first, first);

        while let Some(&Chooser { member, first_choice, has_met_others, .. }) = self.chain.last() {
            let Some(cell) = self.choices.take_best(first_choice) else {
                // The member stays, and so takes over its pusher's claim on this cell.
                self.next[member as usize] = scene.cell_of(member);
                self.chain.pop();
                if let Some(pusher) = self.chain.last_mut() {
                    pusher.has_met_others |= has_met_others;
                    self.shut_in.extend((!has_met_others).then_some(member));
                }
                continue;
            };
            let occupant = scene.occupant(cell);
            if scene.problem.strands(member, scene.cell_of(member), cell) {
                continue;
            } else if !self.claim(scene, member, cell) {
                let is_own =
                    occupant.is_some_and(|other| self.first_pushers[other as usize] == first);
                self.chain.last_mut().expect("the member is in the chain").has_met_others |=
                    !is_own;
                continue;
            }
            match occupant {
                Some(other) if self.next[other as usize] == NONE => {
                    self.start_choosing(scene, other, first)
                }
                _ => {
                    self.finish_chain(scene);
                    return true;
                }
            }
        }
        false
    }

    /// Accepts every claim in the chain. Each partner that has not yet chosen tries to follow into
    /// the vacated cell, and counts as shut in.
    fn finish_chain(&mut self, scene: &Scene<'_>) {
        self.choices.list.clear();
        while let Some(Chooser { member, partner, .. }) = self.chain.pop() {
            if let Some(partner) = partner
                && self.next[partner as usize] == NONE
                && !scene.problem.strands(partner, scene.cell_of(partner), scene.cell_of(member))
                && self.claim(scene, partner, scene.cell_of(member))
            {
                self.shut_in.push(partner);
            }
        }
    }

    /// Claims `cell` for `member`. Returns false, and claims nothing, if the move would collide
    /// with an earlier claim.
    #[inline]
    fn claim(&mut self, scene: &Scene<'_>, member: u32, cell: u32) -> bool {
        let here = scene.cell_of(member);
        let is_taken = |from: u32, to: u32| {
            scene.occupant(from).is_some_and(|other| self.next[other as usize] == to)
        };
        let is_crossed = |[a, b]: [u32; 2]| is_taken(a, b) || is_taken(b, a);
        let collides = self.is_claimed[cell as usize]
            || is_taken(cell, here)
            || scene.problem.roadmap.crossing(here, cell).is_some_and(is_crossed);
        if !collides {
            self.is_claimed[cell as usize] = true;
            self.next[member as usize] = cell;
        }
        !collides
    }

    /// Adds a member to the chain, with its choices.
    #[inline(never)]
    fn start_choosing(&mut self, scene: &Scene<'_>, member: u32, first_pusher: u32) {
        self.first_pushers[member as usize] = first_pusher;
        let first_choice = self.choices.list.len();
        self.choices.add(scene, member, first_pusher, &self.next, self.random.bits());
        let choices = &mut self.choices.list[first_choice..];
        let best = choices[best_of(choices)];
        let mut partner = None;
        if best.is_a_gain() {
            let pusher = self.chain.last().map(|chooser| chooser.member);
            let stride = Stride { from: scene.cell_of(member), to: best.cell };
            partner = scene.partner(member, stride, pusher, &self.choices.neighbors, &self.next);
            if partner.is_some() {
                choices.iter_mut().for_each(Choice::reverse);
            } else if scene.problem.traveller(member).takes_turns
                && scene.is_engaged(member, stride)
            {
                self.choices.take_best(first_choice);
            }
        }
        self.chain.push(Chooser { member, first_choice, partner, has_met_others: false });
    }
}
