//! One tick for everyone: priority inheritance with backtracking (Okumura, Machida, Défago and Tamura, Artificial
//! Intelligence 310, 2022).
//!
//! Each member in turn *claims* the best cell that is left. If another is on that cell, it is *pushed*: it must
//! claim a cell at once. If it finds none it stays, and its pusher tries its own next best.
//!
//! Invariant: the claims that have been made are free of collisions, once the member being pushed has left.

use super::passing::{Scene, Stride};
use super::{NONE, Problem, Random, Roster};
use crate::fleet::tuning::{CELLS_AROUND, PUSHER_HINDRANCE};

/// A move that a member must make.
#[derive(Clone, Copy)]
pub(super) struct Constraint {
    pub member: u32,
    pub cell: u32,
}

/// The scratch for a tick, and its outcome.
#[derive(Clone)]
pub(super) struct Tick {
    /// By member, the cell that it has claimed, or `NONE`.
    pub next: Vec<u32>,
    /// By cell. All are false between ticks.
    is_claimed: Vec<bool>,
    /// The members that are choosing. Each pushes the next, and a long queue must not overflow the call stack.
    chain: Vec<Chooser>,
    /// The cells that they have yet to try, one member's after another's.
    choices: Vec<Choice>,
    /// Scratch for one member's neighbours.
    around: Vec<u32>,
    random: Random,
}

#[derive(Clone, Copy)]
struct Chooser {
    member: u32,
    /// Where its choices start.
    first_choice: usize,
    /// The member that it [backs away from](super::passing), which is to follow it.
    partner: Option<u32>,
}

#[derive(Clone, Copy)]
struct Choice {
    /// 0 if the cell is nearer to the goal, 1 if it is as near, and 2 if it is farther.
    loss: u8,
    /// How much it is in other members' ways.
    hindrance: u8,
    /// Breaks the ties that are left.
    dice: u8,
    cell: u32,
}

impl Choice {
    /// The least is the best.
    #[inline(always)]
    fn rank(self) -> u32 {
        u32::from_be_bytes([0, self.loss, self.hindrance, self.dice])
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

    /// With no constraints there is always a tick, since all can wait.
    pub fn choose_freely(&mut self, problem: &Problem<'_>, roster: &Roster) {
        self.choose(problem, &roster.cells, &roster.occupants, &roster.order, &[]);
    }

    /// Chooses the configuration that follows `cells`, as `next`. False if it finds none that keeps to the constraints.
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

    /// Claims a cell for `first`, and for all whom that pushes. False if a constraint has taken its own cell, and it
    /// cannot leave.
    fn push(&mut self, scene: &Scene<'_>, first: u32) -> bool {
        self.start_choosing(scene, first);
        while let Some(&Chooser { member, first_choice, .. }) = self.chain.last() {
            let Some(cell) = self.take_best_choice(first_choice) else {
                // It stays, and so takes over its pusher's claim.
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

    /// Every claim of the chain stands. Partners follow into the cells that are left.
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

    /// False if the move would collide with one that has been claimed.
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
        let mut dice = self.random.bits();
        self.around.clear();
        for cell in problem.roadmap.neighbors(here) {
            // Neighbours' steps differ by at most 1, and are equal where the goal is out of reach.
            let loss =
                problem.steps_left(member, cell).wrapping_sub(steps_left).wrapping_add(1) as u8;
            dice = dice.rotate_right(7);
            self.choices.push(Choice { loss, hindrance: 0, dice: dice as u8 | 1, cell });
            self.around.push(cell);
        }
        self.around.truncate(CELLS_AROUND);

        // Of equal cells it takes one that is out of its neighbours' ways (Okumura and Nagai, SoCS 2025).
        for other in self.around.iter().filter_map(|&cell| scene.occupant(cell)) {
            let weight = if self.next[other as usize] == here { PUSHER_HINDRANCE } else { 1 };
            for choice in &mut self.choices[first_choice..] {
                let hinders =
                    (choice.cell != scene.cell_of(other)) & problem.gains(other, here, choice.cell);
                choice.hindrance += weight * u8::from(hinders);
            }
        }
        // It would rather wait than step aside for nothing, so only this choice has dice of 0.
        self.choices.push(Choice { loss: 1, hindrance: 0, dice: 0, cell: here });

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
            // It reverses its preferences, and so backs away.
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
