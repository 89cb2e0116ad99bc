//! `step`.

use std::collections::HashSet;

use brushfire::{Fleet, Grid, Pos};
use fastrand::Rng;
use proptest::prelude::*;

use super::referee::{Referee, goals, positions};
use super::{any_cell, largest_area, random_map, random_trips, scene};
use crate::testing::inputs::seeded;

/// The first tick at which all agents are at their goals, if that is within `most` ticks.
fn ticks_to_settle(referee: &Referee, fleet: &mut Fleet, most: usize) -> Option<usize> {
    (1..=most).find(|_| {
        referee.step(fleet);
        positions(fleet) == goals(fleet)
    })
}

/// How many agents are at their goals at some time in the next `ticks`.
fn arrivals(referee: &Referee, fleet: &mut Fleet, ticks: usize) -> usize {
    let mut arrived = HashSet::new();
    for _ in 0..ticks {
        referee.step(fleet);
        arrived.extend(fleet.agents().filter(|&agent| fleet.position(agent) == fleet.goal(agent)));
    }
    arrived.len()
}

#[test]
fn two_agents_exchange_ends_by_tick_4() {
    let (referee, mut fleet) = scene("a.b/#.#", "b.a/#.#");
    assert_eq!(ticks_to_settle(&referee, &mut fleet, 4), Some(4));
}

#[test]
fn two_agents_pass_wherever_the_siding_is() {
    for siding in 1..8 {
        let referee = Referee::four_ways(
            Grid::from_fn((2, 9), |pos| pos.row == 0 || pos.col == siding).unwrap(),
        );
        for nth in 0..9_usize.pow(4) {
            let [a, b, c, d] = [0, 1, 2, 3].map(|digit| Pos::new(0, nth / 9_usize.pow(digit) % 9));
            if a != b && c != d {
                let mut fleet = referee.fleet(&[(a, c), (b, d)]);
                assert!(
                    ticks_to_settle(&referee, &mut fleet, 40).is_some(),
                    "{siding}: {a} {b} {c} {d}"
                );
            }
        }
    }
}

#[test]
fn jams_that_pushing_cannot_solve_are_searched() {
    for (starts, ends) in [
        ("..ba/..##", "..../ba##"),
        ("..#...ba/...##..#", "..#...../...##ba#"),
        ("..#/..#/a#./b#.", "ab#/..#/.#./.#."),
        ("..##/ca.#/b...", "ca##/...#/b..."),
        (".abcd/..###/..###", ".dcba/..###/..###"),
    ] {
        let (referee, mut fleet) = scene(starts, ends);
        assert!(ticks_to_settle(&referee, &mut fleet, 200).is_some(), "{starts}");
    }
}

#[test]
fn those_that_cannot_arrive_make_way() {
    // The goal of b is walled off, and c is at its own.
    let (referee, mut fleet) = scene("a.b.c..#./#.#.#.###", "....c.a#b/#.#.#.###");
    assert_eq!(arrivals(&referee, &mut fleet, 30), 2);
    let settled = positions(&fleet);
    for _ in 0..2000 {
        referee.step(&mut fleet);
        assert_eq!(positions(&fleet), settled);
    }

    // However long a has waited, it cannot get by b, and must not keep b from its goal.
    let (referee, mut fleet) = scene("a...b", "..b.a");
    assert_eq!(arrivals(&referee, &mut fleet, 10), 1);
    assert_eq!(arrivals(&referee, &mut fleet, 30), 1);
}

#[test]
fn an_agent_alone_always_heads_for_its_latest_goal() {
    let referee = Referee::four_ways(Grid::from_elem((1, 200), true).unwrap());
    let mut fleet = referee.fleet(&[(Pos::new(0, 0), Pos::new(0, 50))]);
    let agent = fleet.agents().next().unwrap();
    for (col, ticks) in [(50, 1), (100, 2), (150, 2), (199, 1), (0, 6)] {
        fleet.set_goal(agent, (0, col)).unwrap();
        (0..ticks).for_each(|_| referee.step(&mut fleet));
    }
    assert_eq!(fleet.position(agent), Some(Pos::new(0, 0)));
}

#[test]
fn one_that_chases_a_moving_target_does_not_keep_a_jam_waiting() {
    let (referee, mut fleet) =
        scene("..#...cb#a....../...##..##.......", "..#.....#......a/...##cb##.......");
    let chaser = fleet.agents().next().unwrap();
    let has_settled = (0..200).any(|_| {
        let farthest = if fleet.position(chaser).unwrap().col < 12 { 15 } else { 9 };
        fleet.set_goal(chaser, (0, farthest)).unwrap();
        referee.step(&mut fleet);
        positions(&fleet)[1..] == goals(&fleet)[1..]
    });
    assert!(has_settled);
}

#[test]
fn agents_that_share_a_goal_take_turns_at_it() {
    let (referee, mut fleet) = scene("abc..../def.###/....###", "abc..../def.###/....###");
    for goal in [(1, 1), (0, 5), (0, 6)] {
        Vec::from_iter(fleet.agents())
            .into_iter()
            .for_each(|agent| fleet.set_goal(agent, goal).unwrap());
        assert_eq!(arrivals(&referee, &mut fleet, 150), 6, "at {goal:?}");
    }
}

#[test]
fn no_agent_starves_in_work_that_never_ends() {
    let rng = &mut Rng::with_seed(1);
    for walls in [0.0, 0.2, 0.3, 0.35] {
        let rough = Grid::from_fn((20, 20), |_| rng.f64() >= walls).unwrap();
        let referee = Referee::four_ways(largest_area(&rough));
        let count = referee.open_cells.iter().filter(|(_, open)| **open).count() / 8;
        let mut fleet = referee.fleet(&random_trips(rng, &referee.open_cells, count));
        let agents = Vec::from_iter(fleet.agents());
        let mut last_arrivals = vec![0; agents.len()];
        for tick in 0..3000 {
            referee.step(&mut fleet);
            for (&agent, last) in agents.iter().zip(&mut last_arrivals) {
                if fleet.position(agent) == fleet.goal(agent) {
                    fleet.set_goal(agent, random_trips(rng, &referee.open_cells, 1)[0].1).unwrap();
                    *last = tick;
                }
                assert!(tick - *last < 1000, "{agent} starves among {walls} walls");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn each_of_three_agents_arrives_if_there_is_a_plan(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let referee = random_map(rng, (4, 6), 0.35);
        let mut fleet = referee.fleet(&random_trips(rng, &referee.open_cells, 3));
        if fleet.plan(usize::MAX).unwrap().is_some() {
            prop_assert_eq!(arrivals(&referee, &mut fleet, 200), fleet.agents().count());
        }
    }

    #[test]
    fn ticks_are_legal_while_everything_changes(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let mut referee = random_map(rng, (6, 7), 0.3);
        let count = rng.usize(..30);
        let mut fleet = referee.fleet(&random_trips(rng, &referee.open_cells, count));
        for _ in 0..100 {
            let [a, b] = [(); 2].map(|()| any_cell(rng, &referee.open_cells));
            match (rng.u8(..6), fleet.agent_at(a)) {
                (0, Some(agent)) => fleet.remove(agent).unwrap(),
                (1, Some(agent)) => fleet.set_goal(agent, b).unwrap(),
                (0 | 1, None) => prop_assert_eq!(fleet.add(a, b).is_ok(), referee.open_cells[a]),
                (2, None) => {
                    referee.open_cells[a] ^= true;
                    fleet.set_open(a, referee.open_cells[a]).unwrap();
                }
                _ => referee.step(&mut fleet),
            }
            prop_assert!(fleet.agents().is_sorted());
        }
        if let Ok(Some(schedule)) = fleet.plan(100) {
            referee.check(&fleet, &schedule);
        }
    }
}
