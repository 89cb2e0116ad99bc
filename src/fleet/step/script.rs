//! Plays a *script*: moves that a [rescue](super::rescue) has planned for a few members, its
//! *actors*. The other members go on choosing their own moves.

use crate::fleet::passing::Scene;
use crate::fleet::roadmap::Hold;
use crate::fleet::roster::Roster;
use crate::fleet::tick::{Constraint, Tick};

/// What became of the script in a tick.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Played {
    /// The actors made their next moves.
    Moves,
    /// All the actors waited, because one of them had to for its pace or its hold.
    Pause,
    /// No tick was chosen, because there is no script or a change to the fleet has spoilt it.
    Nothing,
}

impl Roster {
    pub(super) fn has_a_script(&self) -> bool {
        self.members.iter().any(|member| !member.script.is_empty())
    }

    pub(in crate::fleet) fn drop_script(&mut self) {
        self.members.iter_mut().for_each(|member| member.script = Vec::new());
    }

    /// Moves the script on after a tick, and drops it if it is over or no longer needed.
    pub(super) fn advance_script(&mut self, played: Played) {
        let (mut is_over, mut have_all_arrived) = (true, true);
        for (actor, &cell) in self.members.iter_mut().zip(&self.cells) {
            if played == Played::Moves && actor.script.len() > 1 {
                actor.script.pop();
            }
            is_over &= actor.script.len() <= 1;
            have_all_arrived &= actor.script.is_empty() || actor.has_arrived(cell);
        }
        if is_over || have_all_arrived || played == Played::Nothing {
            self.drop_script();
        }
    }
}

/// Chooses a tick in which the actors follow the script. The `pinned` members stay still.
#[inline(never)]
pub(super) fn play(
    scene: &Scene<'_>,
    roster: &Roster,
    order: &[u32],
    pinned: &[Constraint],
    tick: &mut Tick,
) -> Played {
    let problem = scene.problem;
    let mut moves = Vec::new();
    let mut played = Played::Moves;
    for (member, actor) in (0..).zip(&roster.members) {
        let (here, cell) = match actor.script[..] {
            [] => continue,
            [last] => (last, last),
            [.., next, here] => (here, next),
        };
        if here != scene.cell_of(member)
            || actor.hold() == Hold::Barrier
            || !problem.roadmap.is_move(here, cell, problem.access(member))
        {
            return Played::Nothing;
        } else if cell != here && !actor.may_move() {
            played = Played::Pause;
        }
        moves.push(Constraint { member, cell });
    }
    // The other members keep off the cells that the actors have yet to use.
    let mut barred = Vec::new();
    let mut claimed = Vec::new();
    for forced in &mut moves {
        if played == Played::Pause {
            forced.cell = scene.cell_of(forced.member);
        }
        let script = &roster.members[forced.member as usize].script;
        barred.extend_from_slice(&script[..script.len() - 1]);
        claimed.push(forced.cell);
    }
    moves.extend(
        pinned.iter().filter(|stay| roster.members[stay.member as usize].script.is_empty()),
    );
    tick.set_barred(&barred, true);
    tick.set_barred(&claimed, false);
    let is_found = tick.choose(scene, order, &moves);
    tick.set_barred(&barred, false);
    if is_found { played } else { Played::Nothing }
}
