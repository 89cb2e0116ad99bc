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

use super::passing::{Scene, Stride};
use super::tuning::{CELLS_AROUND, PUSHER_HINDRANCE};
use super::{NONE, Problem, Random, Roster};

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
    /// Whether each cell is claimed. Every entry is false between ticks.
    is_claimed: Vec<bool>,
    /// The members that are choosing, each of which pushes the next. This is an explicit stack,
    /// because recursion along a long queue of members could overflow the call stack.
    chain: Vec<Chooser>,
    /// The cells that the members in `chain` have yet to try, grouped by member in the same order.
    choices: Vec<Choice>,
    /// Scratch for one member's neighbours.
    around: Vec<u32>,
    random: Random,
}

#[derive(Clone, Copy)]
struct Chooser {
    member: u32,
    /// The index in `choices` of this member's first choice.
    first_choice: usize,
    /// The member that this one [backs away from](super::passing), and that should follow it.
    partner: Option<u32>,
}

#[derive(Clone, Copy)]
struct Choice {
    /// 0 if the cell is nearer to the goal, 1 if it is as near, and 2 if it is farther.
    loss: u8,
    /// How much a move to this cell would obstruct other members.
    hindrance: u8,
    /// A random number that breaks any remaining tie.
    tie_break: u8,
    cell: u32,
}

impl Choice {
    /// The choice with the lowest rank is the best.
    #[inline(always)]
    fn rank(self) -> u32 {
        u32::from_be_bytes([0, self.loss, self.hindrance, self.tie_break])
    }
}

impl Tick {
    pub fn new(cell_count: usize) -> Self {
        Self {
            next: Vec::new(),
            is_claimed: vec![false; cell_count],
            chain: Vec::new(),
            choices: Vec::new(),
            around: Vec::new(),
            random: Random::default(),
        }
    }

    /// Chooses a tick with no constraints. This always succeeds, since every member can wait.
    pub fn choose_freely(&mut self, problem: &Problem<'_>, roster: &Roster) {
        self.choose(problem, &roster.cells, &roster.occupants, &roster.order, &[]);
    }

    /// Chooses the configuration that follows `cells`, and writes it to `next`. Returns false if it
    /// finds none that satisfies the constraints.
    #[inline(never)]
    pub fn choose(
        &mut self,
        problem: &Problem<'_>,
        cells: &[u32],
        occupants: &[u32],
        order: &[u32],
        constraints: &[Constraint],
    ) -> bool {
        let scene = &Scene { problem, cells, occupants };
        self.next.clear();
        self.next.resize(cells.len(), NONE);
        let is_found =
            constraints.iter().all(|&Constraint { member, cell }| self.claim(scene, member, cell))
                && order
                    .iter()
                    .all(|&member| self.next[member as usize] != NONE || self.push(scene, member));
        for &cell in self.next.iter().filter(|&&cell| cell != NONE) {
            self.is_claimed[cell as usize] = false;
        }
        is_found
    }

    /// Claims a cell for `first`, and for every member that is pushed as a result. Returns false if
    /// a constraint has claimed the cell that `first` is on, and `first` cannot leave.
    fn push(&mut self, scene: &Scene<'_>, first: u32) -> bool {
        self.start_choosing(scene, first);
        while let Some(&Chooser { member, first_choice, .. }) = self.chain.last() {
            let Some(cell) = self.take_best_choice(first_choice) else {
                // The member stays, and so takes over its pusher's claim on this cell.
                self.next[member as usize] = scene.cell_of(member);
                self.chain.pop();
                continue;
            };
            if !self.claim(scene, member, cell) {
                continue;
            }
            match scene.occupant(cell) {
                Some(other) if self.next[other as usize] == NONE => {
                    self.start_choosing(scene, other)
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
    /// the vacated cell.
    fn finish_chain(&mut self, scene: &Scene<'_>) {
        self.choices.clear();
        while let Some(Chooser { member, partner, .. }) = self.chain.pop() {
            if let Some(partner) = partner
                && self.next[partner as usize] == NONE
            {
                self.claim(scene, partner, scene.cell_of(member));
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
    fn start_choosing(&mut self, scene: &Scene<'_>, member: u32) {
        let problem = scene.problem;
        let here = scene.cell_of(member);
        let first_choice = self.choices.len();
        let steps_left = problem.steps_left(member, here);
        let mut tie_break = self.random.bits();
        self.around.clear();
        for cell in problem.roadmap.neighbors(here) {
            // Adjacent cells' distances differ by at most 1, and are equal where the goal is
            // unreachable.
            let loss =
                problem.steps_left(member, cell).wrapping_sub(steps_left).wrapping_add(1) as u8;
            tie_break = tie_break.rotate_right(7);
            self.choices.push(Choice { loss, hindrance: 0, tie_break: tie_break as u8 | 1, cell });
            self.around.push(cell);
        }
        self.around.truncate(CELLS_AROUND);

        // Among equally near cells, prefer the one that obstructs the neighbours least (Okumura and
        // Nagai, SoCS 2025).
        for other in self.around.iter().filter_map(|&cell| scene.occupant(cell)) {
            let weight = if self.next[other as usize] == here { PUSHER_HINDRANCE } else { 1 };
            for choice in &mut self.choices[first_choice..] {
                let hinders =
                    (choice.cell != scene.cell_of(other)) & problem.gains(other, here, choice.cell);
                choice.hindrance += weight * u8::from(hinders);
            }
        }
        // Waiting is better than a sidestep that gains nothing, so only this choice has a tie-break
        // of 0.
        self.choices.push(Choice { loss: 1, hindrance: 0, tie_break: 0, cell: here });

        let choices = &mut self.choices[first_choice..];
        let best = choices[best_of(choices)];
        let mut partner = None;
        if best.loss == 0 {
            let pusher = self.chain.last().map(|chooser| chooser.member);
            partner = scene.partner(
                member,
                Stride { from: here, to: best.cell },
                pusher,
                &self.around,
                &self.next,
            );
        }
        if partner.is_some() {
            // Reversing the member's preferences makes it back away.
            choices.iter_mut().for_each(|choice| choice.loss = 2 - choice.loss);
        }
        self.chain.push(Chooser { member, first_choice, partner });
    }

    fn take_best_choice(&mut self, first_choice: usize) -> Option<u32> {
        let choices = &self.choices[first_choice..];
        let best = (!choices.is_empty()).then(|| best_of(choices))?;
        Some(self.choices.swap_remove(first_choice + best).cell)
    }
}

#[inline]
fn best_of(choices: &[Choice]) -> usize {
    (0..choices.len()).min_by_key(|&nth| choices[nth].rank()).unwrap_or(0)
}
