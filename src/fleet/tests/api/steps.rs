//! `step`.

use std::collections::HashSet;

use brushfire::{Fleet, Grid, Pos};
use fastrand::Rng;
use proptest::prelude::*;

use super::referee::{Referee, goals, positions};
use super::{
    SHAPES, change_anything, largest_area, random_map, random_maze, random_trips, scene,
    ticks_to_settle,
};
use crate::testing::inputs::seeded;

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
        (".#db/.#c#/a...", "d#.a/.#.#/b..c"),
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
fn an_agent_alone_walks_straight() {
    let open_cells = Grid::from_elem((45, 45), true).unwrap();
    let referee = Referee::new(open_cells, SHAPES[2]);
    let start = Pos::new(22, 22);
    for goal in [(22, 44), (22, 0), (0, 22), (44, 22), (0, 44), (27, 44), (0, 19)].map(Pos::from) {
        let mut fleet = referee.fleet(&[(start, goal)]);
        let agent = fleet.agents().next().unwrap();
        let planned = fleet.plan(100).unwrap().unwrap().cells(agent).unwrap().to_vec();
        let mut walked = vec![start];
        for _ in 0..22 {
            referee.step(&mut fleet);
            walked.extend(fleet.position(agent));
        }
        for cells in [planned, walked] {
            let travel = |along: fn(Pos) -> usize| -> usize {
                cells.windows(2).map(|step| along(step[0]).abs_diff(along(step[1]))).sum()
            };
            assert_eq!((cells.len(), cells[22]), (23, goal));
            assert_eq!(travel(|pos| pos.row), start.row.abs_diff(goal.row), "{cells:?}");
            assert_eq!(travel(|pos| pos.col), start.col.abs_diff(goal.col), "{cells:?}");
        }
    }
}

#[test]
fn two_agents_pass_at_a_siding_far_behind() {
    let open_cells = Grid::from_fn((2, 300), |pos| pos.row == 0 || pos.col == 1).unwrap();
    let referee = Referee::four_ways(open_cells);
    for (a, b) in [(297, 298), (298, 299), (200, 290)] {
        let ends = [Pos::new(0, a), Pos::new(0, b)];
        let mut fleet = referee.fleet(&[(ends[0], ends[1]), (ends[1], ends[0])]);
        assert!(ticks_to_settle(&referee, &mut fleet, 1000).is_some(), "{a} and {b}");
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
    fn up_to_eight_agents_settle_just_when_there_is_a_plan(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let dim = (rng.usize(2..6), rng.usize(3..7));
        let mut referee = random_map(rng, dim, 0.3);
        if rng.bool() {
            referee = Referee::four_ways(random_maze(rng, dim, 1));
        }
        let count = rng.usize(2..=8);
        let mut fleet = referee.fleet(&random_trips(rng, &referee.open_cells, count));
        let plan = fleet.plan(5000).ok().flatten();
        plan.iter().for_each(|schedule| referee.check(&fleet, schedule));
        let ticks = ticks_to_settle(&referee, &mut fleet, if plan.is_some() { 2000 } else { 100 });
        prop_assert_eq!(ticks.is_some(), plan.is_some());
    }

    #[test]
    fn ticks_are_legal_while_everything_changes(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let dim = [(6, 7), (5, 40), (20, 20)][rng.usize(..3)];
        let mut referee = random_map(rng, dim, 0.25);
        let count = rng.usize(..30);
        let mut fleet = referee.fleet(&random_trips(rng, &referee.open_cells, count));
        for _ in 0..150 {
            if rng.bool() { change_anything(rng, &mut referee, &mut fleet) } else { referee.step(&mut fleet) }
            prop_assert!(fleet.agents().is_sorted());
        }
    }

    /// Loading drops every cache, so this also checks that edits keep the caches up to date.
    #[cfg(feature = "serde")]
    #[test]
    fn a_loaded_fleet_makes_the_same_moves(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let dim = [(4, 6), (5, 40), (20, 20)][rng.usize(..3)];
        let mut referee = random_map(rng, dim, 0.25);
        let count = rng.usize(..20);
        let mut fleet = referee.fleet(&random_trips(rng, &referee.open_cells, count));
        let (mut twins_referee, mut twin) = (referee.clone(), fleet.clone());
        let saved = |fleet: &Fleet| postcard::to_allocvec(fleet).unwrap();
        for _ in 0..150 {
            twin = postcard::from_bytes(&saved(&twin)).unwrap();
            if rng.u8(..3) == 0 {
                change_anything(&mut rng.clone(), &mut twins_referee, &mut twin);
                change_anything(rng, &mut referee, &mut fleet);
            } else {
                twins_referee.step(&mut twin);
                referee.step(&mut fleet);
            }
            prop_assert_eq!(saved(&twin), saved(&fleet));
        }
    }
}
