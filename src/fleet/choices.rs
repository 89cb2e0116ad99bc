//! Ranks the cells to which a member could move in a tick.

use super::NONE;
use super::passing::Scene;
use super::problem::{Compass, Traveller};
use super::roadmap::directions;
use super::step::cost_via;
use super::tuning::{MEMBERS_AROUND, PUSHER_HINDRANCE};
use crate::support::{lesser, push_if};

/// The *loss* of a move is how much it adds to the member's whole journey, which is 0 for a step on
/// a best way. This is the loss of waiting for a tick, which counts as much as one step.
const WAIT: u32 = 64;

/// The loss of a step that will have to be taken back.
const STEP_BACK: u32 = 2 * WAIT;

/// Losses are first compared in bands of this width, so that a member accepts a slightly worse move
/// if it obstructs others less.
const BAND: u32 = WAIT / 4;

const GREATEST_LOSS: u32 = 256 * BAND - 1;

// The fields of a rank, from the most significant. A lower rank is a better choice.
/// 8 bits for the band of the loss.
const BAND_UNIT: u32 = 1 << 24;
/// 6 bits for how much the move would obstruct other members.
const HINDRANCE_UNIT: u32 = 1 << 18;
/// 4 bits for the rest of the loss.
const LOSS_UNIT: u32 = 1 << 14;
/// 1 bit for a diagonal, so that a member does not wander where a straight step is as good.
const DIAGONAL: u32 = 1 << 13;
// The lowest 8 bits are random.

/// The direction of a choice that is a link or a wait.
const NO_DIRECTION: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Choice {
    rank: u32,
    pub cell: u32,
    direction: u8,
}

impl Choice {
    /// Whether the move is better than waiting.
    pub fn is_a_gain(self) -> bool {
        self.rank < rank_of(WAIT)
    }

    /// Reverses the member's preference, so that it backs away.
    pub fn reverse(&mut self) {
        let band = (STEP_BACK / BAND).saturating_sub(self.rank / BAND_UNIT);
        self.rank = band * BAND_UNIT + self.rank % BAND_UNIT;
    }
}

/// The part of a rank that comes from a loss.
#[inline(always)]
fn rank_of(loss: u32) -> u32 {
    let loss = loss.min(GREATEST_LOSS);
    loss / BAND * BAND_UNIT + loss % BAND * LOSS_UNIT
}

#[derive(Clone, Default)]
pub(super) struct Choices {
    /// The cells that the choosing members have yet to try, grouped by member.
    pub list: Vec<Choice>,
    /// The members next to the one whose choices were added last.
    pub neighbors: Vec<u32>,
}

impl Choices {
    /// Appends a member's choices. `first_pusher` started the chain of pushes that has reached the
    /// member, and `next` has the claims so far.
    #[inline(always)]
    pub fn add(
        &mut self,
        scene: &Scene<'_>,
        member: u32,
        first_pusher: u32,
        next: &[u32],
        mut random: u64,
    ) {
        let problem = scene.problem;
        let roadmap = problem.roadmap;
        let traveller = problem.traveller(member);
        let here = scene.cell_of(member);
        let first = self.list.len();
        let exits = roadmap.exits(here, traveller.access);
        self.neighbors.clear();
        let mut add = |cell, direction: usize, rank: u32| {
            random = random.rotate_right(7);
            // Waiting is better than a sidestep that gains nothing, so its random bits are all 0.
            let rank = rank + u32::from(random as u8 | 1);
            self.list.push(Choice { rank, cell, direction: direction as u8 });
            let occupant = scene.occupants[cell as usize];
            push_if(&mut self.neighbors, occupant, occupant != NONE);
        };
        let diagonal = if roadmap.moves.hex_layout().is_none() { DIAGONAL } else { 0 };
        for direction in directions(exits) {
            add(roadmap.beside(here, direction), direction, diagonal * u32::from(direction >= 4));
        }
        if !roadmap.links_from(here).is_empty() {
            roadmap
                .neighbors_by_link(here, traveller.access)
                .for_each(|cell| add(cell, NO_DIRECTION, 0));
            self.neighbors.truncate(MEMBERS_AROUND);
        }

        let choices = &mut self.list[first..];
        match traveller.compass {
            Compass::Table(table) => {
                let steps_left = table.get(here);
                for choice in choices {
                    let steps = table.get(choice.cell).saturating_add(1).saturating_sub(steps_left);
                    choice.rank += rank_of(steps.min(GREATEST_LOSS) * WAIT);
                }
            }
            Compass::Window(window) => {
                let around = window.costs_around(roadmap, here).1;
                let cost = |choice: &Choice| match around.get(usize::from(choice.direction)) {
                    Some(&rest) => cost_via(roadmap.cost(here, choice.direction.into()), rest),
                    None => window.cost_by_link(roadmap, choice.cell),
                };
                let least = choices.iter().map(cost).fold(f32::MAX, lesser);
                // Waiting counts as much as the cheapest step from here.
                let steps = directions(exits).map(|direction| roadmap.cost(here, direction));
                let scale = WAIT as f32 / steps.reduce(lesser).unwrap_or(roadmap.least_cost());
                for choice in choices {
                    choice.rank += rank_of(((cost(choice) - least) * scale + 0.5) as u32);
                }
            }
            Compass::Idle => self.rank_for_an_idle_member(scene, first, member, first_pusher),
        }

        // Among equally good cells, prefer the one that obstructs the neighbours least (Okumura and
        // Nagai, SoCS 2025).
        for &other in &self.neighbors {
            let weight = if next[other as usize] == here { PUSHER_HINDRANCE } else { 1 };
            let others_cell = scene.cell_of(other);
            let gains = u16::from(problem.gaining_directions(other, here));
            for choice in &mut self.list[first..] {
                let is_ahead = match choice.direction.into() {
                    NO_DIRECTION => problem.gains(other, here, choice.cell),
                    direction => gains >> direction & 1 != 0,
                };
                let hinders = is_ahead & (choice.cell != others_cell);
                choice.rank += HINDRANCE_UNIT * weight * u32::from(hinders);
            }
        }
        self.list.push(Choice { rank: rank_of(WAIT), cell: here, direction: NO_DIRECTION as u8 });
    }

    /// An idle member that is pushed prefers a step that it can take back. If it rests in a
    /// gathering, it prefers the free cells of the core, and then the core's other cells. A mate
    /// cannot push it out of the core at all.
    #[inline(never)]
    fn rank_for_an_idle_member(
        &mut self,
        scene: &Scene<'_>,
        first: usize,
        member: u32,
        first_pusher: u32,
    ) {
        let problem = scene.problem;
        let Traveller { access, area, goal, .. } = *problem.traveller(member);
        let here = scene.cell_of(member);
        for nth in (first..self.list.len()).rev() {
            let cell = self.list[nth].cell;
            let is_one_way = !problem.roadmap.are_steps_reversible()
                && !problem.roadmap.is_move(cell, here, access);
            let extra = match area.filter(|_| goal == NONE) {
                Some(area) if area.is_in_core(cell) => {
                    BAND * u32::from(scene.occupant(cell).is_some())
                }
                Some(area) if area.is_in_core(here) && problem.are_mates(member, first_pusher) => {
                    self.list.swap_remove(nth);
                    continue;
                }
                Some(_) => WAIT,
                None => WAIT * u32::from(is_one_way),
            };
            self.list[nth].rank += rank_of(STEP_BACK + extra);
        }
    }

    /// Removes the best of the choices from index `first` on, and returns its cell.
    #[inline]
    pub fn take_best(&mut self, first: usize) -> Option<u32> {
        let choices = &self.list[first..];
        let best = (!choices.is_empty()).then(|| best_of(choices))?;
        Some(self.list.swap_remove(first + best).cell)
    }
}

#[inline]
pub(super) fn best_of(choices: &[Choice]) -> usize {
    (0..choices.len()).min_by_key(|&nth| choices[nth].rank).unwrap_or(0)
}
