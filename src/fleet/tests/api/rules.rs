//! Holds, paces, costs, one-way steps, layers, and edits that are far from an agent.

use brushfire::{
    Agent, Bfs, ByStep, ByTerrain, CellCost, Dijkstra, Error, Fleet, Grid, Link, Moves, Passable,
    Pos, Step,
};
use fastrand::Rng;
use proptest::prelude::*;

use super::referee::{Referee, positions};
use super::{any_cell, random_map, random_trips, scene, ticks_to_settle};
use crate::testing::inputs::seeded;

fn agents<const N: usize>(fleet: &Fleet) -> [Agent; N] {
    Vec::from_iter(fleet.agents()).try_into().unwrap()
}

/// The cells of an agent from now until it arrives, which it must within 5,000 ticks.
fn walk(referee: &Referee, fleet: &mut Fleet, agent: Agent) -> Vec<Pos> {
    let mut cells = Vec::from_iter(fleet.position(agent));
    while !fleet.has_arrived(agent) {
        referee.step(fleet);
        cells.extend(fleet.position(agent));
        assert!(cells.len() < 5000, "{agent} is stuck at {:?}", cells.last());
    }
    cells
}

/// Two halls side by side, with a near door in row 0 and a far one in row 59.
fn two_doors() -> Referee {
    Referee::four_ways(Grid::from_fn((60, 101), |pos| pos.col != 50 || pos.row % 59 == 0).unwrap())
}

const NEAR_DOOR: Pos = Pos::new(0, 50);
const ACROSS: (Pos, Pos) = (Pos::new(0, 0), Pos::new(0, 100));

#[test]
fn an_agent_goes_round_a_held_one_however_far_that_is() {
    for guards_goal in [NEAR_DOOR, Pos::new(30, 70)] {
        let mut referee = two_doors();
        let mut fleet = referee.fleet(&[ACROSS, (NEAR_DOOR, guards_goal)]);
        let [hauler, guard] = agents(&fleet);
        referee.hold(&mut fleet, guard, true);
        assert_eq!(walk(&referee, &mut fleet, hauler).len(), 1 + 100 + 2 * 59);
    }
}

#[test]
fn agents_queue_quietly_behind_a_held_one_and_go_on_when_it_is_released() {
    let mut referee = two_doors();
    referee.open_cells[(59, 50)] = false;
    let mut trips = vec![(NEAR_DOOR, Pos::new(30, 70))];
    trips.extend((0..20).map(|row| (Pos::new(row, 0), Pos::new(row, 100))));
    let mut fleet = referee.fleet(&trips);
    let guard = fleet.agents().next().unwrap();
    referee.hold(&mut fleet, guard, true);
    assert_eq!(ticks_to_settle(&referee, &mut fleet, 150), None);
    let queue = positions(&fleet);
    assert!(queue.iter().all(|pos| pos.col > 30), "{queue:?}");
    for _ in 0..50 {
        referee.step(&mut fleet);
        assert_eq!(positions(&fleet), queue);
    }
    assert_eq!(fleet.plan(0), Ok(None));
    referee.hold(&mut fleet, guard, false);
    assert!(ticks_to_settle(&referee, &mut fleet, 130).is_some());
}

#[test]
fn a_hold_that_is_renewed_in_every_tick_is_one_long_hold() {
    let mut referee = two_doors();
    let mut fleet = referee.fleet(&[ACROSS, (NEAR_DOOR, Pos::new(30, 70))]);
    let [hauler, broken] = agents(&fleet);
    for _ in 0..100 + 2 * 59 {
        [false, true].into_iter().for_each(|is_held| referee.hold(&mut fleet, broken, is_held));
        referee.step(&mut fleet);
    }
    assert!(fleet.has_arrived(hauler));
}

#[test]
fn a_very_slow_agent_does_not_keep_a_jam_elsewhere_waiting() {
    let (mut referee, mut fleet) = scene("a.../####/.#eb/.#d#/c...", "...a/####/e#.c/.#.#/b..d");
    let [snail, others @ ..] = agents::<5>(&fleet);
    fleet.set_pace(snail, 1000).unwrap();
    referee.paces.insert(snail, 1000);
    assert_eq!(ticks_to_settle(&referee, &mut fleet, 300), None);
    assert!(others.iter().all(|&agent| fleet.has_arrived(agent)));
}

#[test]
fn a_held_agent_takes_its_hold_along_when_it_is_moved_or_removed() {
    let (mut referee, mut fleet) = scene("a.b./#.##", "..ba/#.##");
    let [hauler, guard] = agents(&fleet);
    referee.hold(&mut fleet, guard, true);
    assert_eq!(ticks_to_settle(&referee, &mut fleet, 20), None);
    let mut without_guard = fleet.clone();
    without_guard.remove(guard).unwrap();
    assert_eq!(walk(&referee.clone(), &mut without_guard, hauler).len(), 3);
    fleet.set_position(guard, (1, 1)).unwrap();
    assert_eq!(walk(&referee, &mut fleet, hauler).len(), 3);
    assert_eq!(ticks_to_settle(&referee, &mut fleet, 20), None);
}

#[test]
fn a_distant_door_is_noticed_at_once() {
    let mut referee = two_doors();
    let mut fleet = referee.fleet(&[ACROSS]);
    let [agent] = agents(&fleet);
    for is_open in [true, false, true, false] {
        referee.open_cells[NEAR_DOOR] = is_open;
        fleet.set_open(NEAR_DOOR, is_open).unwrap();
        let here = fleet.position(agent).unwrap();
        let fewest =
            Bfs::new(ByTerrain).path(&referee.open_cells, here, ACROSS.1).unwrap().unwrap();
        let cells = walk(&referee.clone(), &mut fleet.clone(), agent);
        assert_eq!(cells.len(), fewest.cells().len());
        (0..5).for_each(|_| referee.step(&mut fleet));
    }
}

#[test]
fn a_whole_crowd_sets_off_when_its_gate_opens() {
    let mut referee = two_doors();
    (referee.open_cells[NEAR_DOOR], referee.open_cells[(59, 50)]) = (false, false);
    let place = |nth: usize| Pos::new(nth / 10 * 2, nth % 10 * 2);
    let trips =
        Vec::from_iter((0..300).map(|nth| (place(nth), place(nth).offset((0, 70)).unwrap())));
    let mut fleet = referee.fleet(&trips);
    let waiting = positions(&fleet);
    referee.step(&mut fleet);
    assert_eq!(positions(&fleet), waiting);
    referee.open_cells[NEAR_DOOR] = true;
    fleet.set_open(NEAR_DOOR, true).unwrap();
    referee.step(&mut fleet);
    let moved = positions(&fleet).iter().zip(waiting).filter(|(now, then)| *now != then).count();
    assert!(moved > 280, "{moved}");
}

#[test]
fn slow_agents_pass_each_other_but_cannot_be_planned_for() {
    for paces in [[1, 3], [3, 1], [2, 3], [4, 4]] {
        let (mut referee, mut fleet) = scene("a....b/##.###", "b....a/##.###");
        let schedule = fleet.plan(100).unwrap().unwrap();
        for (agent, pace) in agents::<2>(&fleet).into_iter().zip(paces) {
            fleet.set_pace(agent, pace).unwrap();
            referee.paces.insert(agent, pace);
        }
        assert!(matches!(fleet.plan(100), Err(Error::SlowAgent { pace: 2.., .. })));
        assert!(fleet.improve(&schedule, 1).unwrap_err().to_string().contains("has a pace of"));
        assert!(ticks_to_settle(&referee, &mut fleet, 100).is_some(), "{paces:?}");
    }
}

#[test]
fn no_push_strands_an_agent_beyond_a_one_way_step() {
    for (pit, starts) in
        [(0, "#.#/ab./#.#"), (2, "#.#/ab./#.#"), (0, "#.#/a.b/#.#"), (2, "#.#/a.b/#.#")]
    {
        let (mut referee, mut fleet) = scene(starts, "#.#/.ba/#.#");
        fleet.set_step_cost((pit, 1), (1, 1), None).unwrap();
        referee.forbidden_steps.insert((Pos::new(pit, 1), Pos::new(1, 1)));
        assert!(ticks_to_settle(&referee, &mut fleet, 30).is_some());
    }
}

#[test]
fn a_schedule_that_breaks_a_new_rule_is_refused() {
    let (_, fleet) = scene("a.b/#.#", "b.a/#.#");
    let schedule = fleet.plan(100).unwrap().unwrap();
    let [first, _] = agents(&fleet);
    let mut changed = [(); 3].map(|()| fleet.clone());
    changed[0].hold(first, true).unwrap();
    changed[1].set_layers((1, 1), 0).unwrap();
    changed[2].set_step_cost((0, 1), (0, 0), None).unwrap();
    for fleet in changed {
        assert!(matches!(fleet.improve(&schedule, 1), Err(Error::WrongSchedule { .. })));
    }
}

#[test]
fn set_cost_opens_a_wall_but_keeps_a_lane_one_way() {
    let floor = Grid::from_vec((1, 3), vec![true, true, false]).unwrap();
    let eastwards = ByStep(|step: Step<bool>| (step.offset == (0, 1)).then_some(1));
    let lane = Passable(|open: &bool| *open).and(eastwards);
    let mut fleet = Fleet::with_rule(&floor, lane, Moves::FOUR).unwrap();
    let agent = fleet.add((0, 1), (0, 0)).unwrap();
    fleet.set_cost((0, 0), Some(2.0)).unwrap();
    assert_eq!(fleet.plan(9), Ok(None));
    fleet.set_goal(agent, (0, 2)).unwrap();
    for cost in [Some(2.0), None, Some(0.0), Some(f64::INFINITY)] {
        fleet.set_cost((0, 2), cost).unwrap();
        let is_open = cost.is_some_and(f64::is_finite);
        assert_eq!((fleet.is_open((0, 2)), fleet.plan(9).unwrap().is_some()), (is_open, is_open));
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn an_agent_alone_takes_the_fewest_steps(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let dim = (rng.usize(1..70), rng.usize(2..70));
        let referee = random_map(rng, dim, 0.3);
        let trips = random_trips(rng, &referee.open_cells, 1);
        let Some(&(start, goal)) = trips.first() else { return Ok(()) };
        let links = Vec::from_iter(referee.links.iter().map(|&(a, b)| Link::new(a, b).both_ways()));
        let bfs = Bfs::new(ByTerrain).moves(referee.moves()).links(links);
        let fewest = bfs.path(&referee.open_cells, start, goal).unwrap().map(|path| path.steps().max(1));
        let ticks = ticks_to_settle(&referee, &mut referee.fleet(&trips), fewest.unwrap_or(20));
        prop_assert_eq!(ticks, fewest);
    }

    #[test]
    fn an_agent_alone_takes_a_cheapest_way(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let dim = (rng.usize(1..50), rng.usize(2..50));
        let mut referee = random_map(rng, dim, 0.15);
        referee.links.clear();
        let scale = [1e-6, 1.0, 1e6][rng.usize(..3)];
        let rates = [1.0, 1.0, 2.0, 5.0, 50.0];
        let costs = referee.open_cells.map(|open| open.then(|| scale * rates[rng.usize(..5)]));
        let rule = CellCost(|cost: &Option<f64>| *cost);
        let moves = referee.moves().cell_size(3.0, 2.0).ok().filter(|_| rng.bool()).unwrap_or(referee.moves());
        let dijkstra = Dijkstra::new(rule).moves(moves);
        let [start, goal] = [(); 2].map(|()| any_cell(rng, &referee.open_cells));
        let Some(cheapest) = dijkstra.path(&costs, start, goal).unwrap() else { return Ok(()) };
        let mut fleet = Fleet::with_rule(&costs, rule, moves).unwrap();
        let agent = fleet.add(start, goal).unwrap();
        let step_cost = |step: &[Pos]| dijkstra.neighbors(&costs, step[0]).unwrap().find(|&(to, _)| to == step[1]).unwrap().1;
        let paid: f64 = walk(&referee, &mut fleet, agent).windows(2).map(step_cost).sum();
        prop_assert!(paid <= cheapest.cost() * 1.0001, "{paid} against {}", cheapest.cost());
    }
}
