//! Many agents that want the same place: shared goals, depots in dead ends, and gatherings.

use std::collections::HashSet;

use brushfire::{Agent, Bfs, ByTerrain, Fleet, Grid, Pos};
use fastrand::Rng;
use proptest::prelude::*;

use super::referee::{Referee, positions};
use super::{largest_area, random_map, random_maze, random_trips, scene, ticks_to_settle};
use crate::testing::inputs::seeded;

fn assert_stays_at_rest(referee: &Referee, fleet: &mut Fleet) {
    let settled = positions(fleet);
    for _ in 0..20 {
        referee.step(fleet);
        assert_eq!(positions(fleet), settled);
        assert!(fleet.agents().all(|agent| fleet.has_arrived(agent)));
    }
}

/// A room of 10×10 cells, and a nook that leads east from row 5. The nook is `depth` cells long,
/// and ends in a square of `side` cells. Also returns the depot, in the middle of that square.
fn room_with_a_nook(depth: usize, side: usize) -> (Referee, Pos) {
    let is_in_square = |pos: Pos| pos.col >= 9 + depth && pos.row.abs_diff(5) <= side / 2;
    let is_open = |pos: Pos| pos.col < 10 || pos.row == 5 || is_in_square(pos);
    let open_cells = Grid::from_fn((10, 9 + depth + side), is_open).unwrap();
    (Referee::four_ways(open_cells), Pos::new(5, 9 + depth + side / 2))
}

fn in_the_room(nth: usize) -> Pos {
    Pos::new(nth % 10, nth / 10)
}

#[test]
fn agents_that_share_a_goal_each_have_one_turn_and_then_rest() {
    let hall = Referee::four_ways(Grid::from_elem((30, 30), true).unwrap());
    let cases = [
        ((hall, Pos::new(15, 15)), 200),
        (room_with_a_nook(2, 1), 40),
        (room_with_a_nook(6, 1), 40),
        (room_with_a_nook(3, 3), 40),
    ];
    for ((referee, goal), count) in cases {
        let mut fleet =
            referee.fleet(&Vec::from_iter((0..count).map(|nth| (in_the_room(nth), goal))));
        let mut visitors = HashSet::new();
        let ticks = (0..3000).find(|_| {
            referee.step(&mut fleet);
            visitors.extend(fleet.agent_at(goal));
            assert!(
                fleet.agents().all(|agent| fleet.has_arrived(agent) == visitors.contains(&agent))
            );
            visitors.len() == count
        });
        assert!(ticks.is_some(), "{} of {count} reach {goal}", visitors.len());
        assert_stays_at_rest(&referee, &mut fleet);
    }
}

/// How many deliveries each agent makes, if it goes to the depot and back to the room again and
/// again.
fn deliveries(referee: &Referee, depot: Pos, count: usize) -> Vec<usize> {
    let rng = &mut Rng::with_seed(1);
    let mut fleet = referee.fleet(&Vec::from_iter((0..count).map(|nth| (in_the_room(nth), depot))));
    let agents = Vec::from_iter(fleet.agents());
    let mut deliveries = vec![0; count];
    for _ in 0..4000 {
        referee.step(&mut fleet);
        for (&agent, deliveries) in agents.iter().zip(&mut deliveries) {
            if fleet.position(agent) == fleet.goal(agent) {
                let is_delivery = fleet.goal(agent) == Some(depot);
                *deliveries += usize::from(is_delivery);
                let goal = if is_delivery { in_the_room(rng.usize(..100)) } else { depot };
                fleet.set_goal(agent, goal).unwrap();
            }
        }
    }
    deliveries
}

#[test]
fn a_crowd_does_not_choke_a_dead_end() {
    for (depth, side) in [(1, 1), (2, 1), (6, 1), (2, 3), (4, 3)] {
        let (referee, depot) = room_with_a_nook(depth, side);
        let by_few: usize = deliveries(&referee, depot, 8).iter().sum();
        for count in [20, 40, 60] {
            let each = deliveries(&referee, depot, count);
            let by_many: usize = each.iter().sum();
            assert!(10 * by_many >= 7 * by_few, "{depth}, {side}: {by_many} against {by_few}");
            assert!(
                each.iter().all(|&made| 3 * count * made >= by_many),
                "{depth}, {side}: {each:?}"
            );
        }
    }
}

/// Checks that each of `group` is among the `cells` cells that are nearest to `spot`.
fn assert_gathered(referee: &Referee, fleet: &Fleet, group: &[Agent], spot: Pos, cells: usize) {
    let steps =
        Bfs::new(ByTerrain).moves(referee.moves()).distances(&referee.open_cells, spot).unwrap();
    for &agent in group {
        let own = steps.get(fleet.position(agent).unwrap()).unwrap();
        let nearer = steps.iter().filter(|&(_, other)| other < own).count();
        assert!(nearer < cells, "{nearer} cells are nearer than {agent}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_group_comes_to_rest_around_its_spot(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let walls = [0.0, 0.2, 0.35][rng.usize(..3)];
        let mut referee = random_map(rng, (20, 24), walls);
        referee.links.clear();
        referee.open_cells = match rng.usize(..4) {
            width @ (1 | 2) => random_maze(rng, (7, 9), width),
            _ => largest_area(&referee.open_cells),
        };
        let count = rng.usize(1..70);
        let trips = random_trips(rng, &referee.open_cells, count);
        let (mut fleet, spot) = (referee.fleet(&trips), trips[0].1);
        let group = Vec::from_iter(fleet.agents());
        fleet.gather(group.iter().copied(), spot).unwrap();
        prop_assert!(ticks_to_settle(&referee, &mut fleet, 500).is_some());
        assert_stays_at_rest(&referee, &mut fleet);
        assert_gathered(&referee, &fleet, &group, spot, 2 * group.len());
    }
}

#[test]
fn groups_make_room_for_each_other_and_for_a_held_leader() {
    let mut referee = Referee::four_ways(Grid::from_elem((30, 30), true).unwrap());
    let spots = [Pos::new(20, 20), Pos::new(20, 21)];
    let mut trips = vec![(spots[0], spots[0])];
    trips.extend((0..80).map(|nth| (in_the_room(nth), in_the_room(nth))));
    let mut fleet = referee.fleet(&trips);
    let agents = Vec::from_iter(fleet.agents());
    referee.hold(&mut fleet, agents[0], true);
    for (group, spot) in agents[1..].chunks(40).zip(spots) {
        fleet.gather(group.iter().copied(), spot).unwrap();
    }
    assert!(ticks_to_settle(&referee, &mut fleet, 300).is_some());
    assert_stays_at_rest(&referee, &mut fleet);
    assert_gathered(&referee, &fleet, &agents, spots[0], 2 * agents.len());
}

#[test]
fn a_stranger_gets_through_a_group_that_fills_a_corridor() {
    let (referee, mut fleet) = scene(
        "...#########.../abcde........../...#########...",
        "...#########.../.bcde.........a/...#########...",
    );
    let agents = Vec::from_iter(fleet.agents());
    fleet.gather(agents[1..].iter().copied(), (1, 7)).unwrap();
    assert!(ticks_to_settle(&referee, &mut fleet, 200).is_some());
    assert_stays_at_rest(&referee, &mut fleet);
    assert_gathered(&referee, &fleet, &agents[1..], Pos::new(1, 7), 8);
}

#[test]
fn an_agent_that_cannot_reach_the_spot_never_arrives() {
    let (referee, mut fleet) = scene("ab..#c", "ab..#c");
    let agents = Vec::from_iter(fleet.agents());
    for (spot, expected) in [((0, 3), [true, true, false]), ((0, 4), [false; 3])] {
        fleet.gather(agents.iter().copied(), spot).unwrap();
        assert_eq!(ticks_to_settle(&referee, &mut fleet, 50), None);
        assert_eq!([0, 1, 2].map(|nth| fleet.has_arrived(agents[nth])), expected);
    }
}
