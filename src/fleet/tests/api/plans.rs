//! `plan` and `improve`.

use brushfire::{Error, Fleet, Grid, Pos, movingai};
use fastrand::Rng;
use proptest::prelude::*;

use super::referee::Referee;
use super::{
    any_cell, change_anything, largest_area, random_map, random_trips, scene, ticks_to_settle,
};
use crate::testing::inputs::{read, real_data, seeded};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn there_is_a_plan_just_when_the_joint_space_has_one(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let (dim, count) = [((1, 5), 3), ((2, 3), 4), ((3, 3), 3), ((3, 4), 2), ((2, 4), 3)][rng.usize(..5)];
        let mut referee = random_map(rng, dim, 0.25);
        let mut fleet = referee.fleet(&random_trips(rng, &referee.open_cells, count));
        for _ in 0..rng.usize(..8) {
            // This leaves tables behind, which the change must drop if it outdates them.
            drop(fleet.plan(0));
            change_anything(rng, &mut referee, &mut fleet);
            Vec::from_iter(fleet.agents().skip(count)).into_iter().for_each(|agent| fleet.remove(agent).unwrap());
        }
        Vec::from_iter(fleet.agents()).into_iter().for_each(|agent| fleet.set_pace(agent, 1).unwrap());
        let plan = fleet.plan(usize::MAX).unwrap();
        let fewest = referee.fewest_ticks(&fleet);
        prop_assert_eq!(plan.is_some(), fewest.is_some());
        if let Some(first) = plan {
            let better = fleet.improve(&first, 20).unwrap();
            referee.check(&fleet, &first);
            referee.check(&fleet, &better);
            prop_assert!(better.sum_of_costs() <= first.sum_of_costs() && Some(better.makespan()) >= fewest);
        }
    }

    /// An agent's lower bound is read from its table, so this compares the tables with a naive
    /// search.
    #[test]
    fn tables_follow_walls_and_links(seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        let dim = (rng.usize(1..9), rng.usize(2..9));
        let mut referee = random_map(rng, dim, 0.2);
        let goal = any_cell(rng, &referee.open_cells);
        let Some(&(start, _)) = random_trips(rng, &referee.open_cells, 1).first() else { return Ok(()) };
        let mut fleet = referee.fleet(&[(start, goal)]);
        for _ in 0..30 {
            let [a, b] = [(); 2].map(|()| any_cell(rng, &referee.open_cells));
            if rng.u8(..8) == 0 {
                fleet.add_links([brushfire::Link::new(a, b).both_ways()]).unwrap();
                referee.links.push((a, b));
            } else if let Some(&(a, b)) = referee.links.first().filter(|_| rng.u8(..8) == 0) {
                fleet.remove_links([(b, a)]).unwrap();
                referee.links.retain(|&link| link != (a, b) && link != (b, a));
            } else if a != start {
                referee.open_cells[a] = rng.u8(..3) > 0;
                fleet.set_open(a, referee.open_cells[a]).unwrap();
            }
            let costs = fleet.plan(100).unwrap().map(|plan| [plan.lower_bound(), plan.sum_of_costs()]);
            prop_assert_eq!(costs, referee.fewest_ticks(&fleet).map(|ticks| [ticks; 2]));
        }
    }
}

#[test]
fn crowds_are_planned_and_improved_on_every_board() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..15 {
        let mut referee = random_map(rng, (20, 24), 0.05);
        referee.open_cells = largest_area(&referee.open_cells);
        let fleet = referee.fleet(&random_trips(rng, &referee.open_cells, 120));
        let first = fleet.plan(10_000).unwrap().unwrap();
        let better = fleet.improve(&first, 240).unwrap();
        referee.check(&fleet, &first);
        referee.check(&fleet, &better);
        assert!(
            better.lower_bound() <= better.sum_of_costs()
                && better.sum_of_costs() < first.sum_of_costs()
        );
        assert_eq!(fleet.improve(&better, 0), Ok(better));
        assert_eq!(fleet.plan(10_000), Ok(Some(first)));
    }
}

#[test]
fn single_rounds_add_up() {
    let rng = &mut Rng::with_seed(2);
    let referee = Referee::four_ways(Grid::from_elem((12, 12), true).unwrap());
    let fleet = referee.fleet(&random_trips(rng, &referee.open_cells, 40));
    let first = fleet.plan(1000).unwrap().unwrap();
    let last = (0..300).fold(first.clone(), |schedule, _| fleet.improve(&schedule, 1).unwrap());
    let [before, after] = [first, last].map(|plan| plan.sum_of_costs() - plan.lower_bound());
    assert!(2 * after <= before, "{before} to {after}");
}

#[test]
fn a_shared_or_unreachable_goal_takes_no_tries() {
    let (_, mut fleet) = scene("ab.#.", ".ab#.");
    let first = fleet.agents().next().unwrap();
    assert!(matches!(fleet.plan(0), Err(Error::OutOfTries { tries: 0, .. })));
    for goal in [(0, 2), (0, 3), (0, 4)] {
        fleet.set_goal(first, goal).unwrap();
        assert_eq!(fleet.plan(0), Ok(None));
    }
    assert_eq!(scene(".", ".").1.plan(0).unwrap().unwrap().makespan(), 0);
}

#[test]
fn a_siding_far_behind_takes_a_try_for_each_tick() {
    let open_cells = Grid::from_fn((2, 1000), |pos| pos.row == 0 || pos.col == 1).unwrap();
    let referee = Referee::four_ways(open_cells);
    let ends = [Pos::new(0, 997), Pos::new(0, 998)];
    let fleet = referee.fleet(&[(ends[0], ends[1]), (ends[1], ends[0])]);
    referee.check(&fleet, &fleet.plan(2100).unwrap().unwrap());
}

#[test]
fn a_way_may_outgrow_two_bytes() {
    let is_corridor = |pos: Pos| pos.row.is_multiple_of(2) || pos.col == pos.row / 2 % 2 * 399;
    let mut open_cells = Grid::from_fn((401, 400), is_corridor).unwrap();
    let short_cuts = Vec::from_iter((0..20).map(|nth| Pos::new(1 + 4 * nth, 399)));
    short_cuts.iter().for_each(|&pos| open_cells[pos] = true);
    let mut fleet = Referee::four_ways(open_cells).fleet(&[(Pos::new(400, 0), Pos::new(0, 399))]);
    let steps = |fleet: &Fleet| fleet.plan(usize::MAX).unwrap().unwrap().lower_bound();
    let short = steps(&fleet);
    short_cuts.iter().for_each(|&pos| fleet.set_open(pos, false).unwrap());
    assert!(short < 65_535 && steps(&fleet) == 200 * 401 + 399, "{short}, {}", steps(&fleet));
    short_cuts.iter().for_each(|&pos| fleet.set_open(pos, true).unwrap());
    assert_eq!(steps(&fleet), short);
}

#[test]
fn a_schedule_that_does_not_suit_the_fleet_is_refused() {
    let schedule = scene("a.b/#.#/#.#", "b.a/#.#/#.#").1.plan(100).unwrap().unwrap();
    for (starts, ends, cause) in [
        ("a../#.#/#.#", "..a/#.#/#.#", "agent 1 is not in the fleet"),
        ("a.b/#.#/#c#", "b.a/#.#/#c#", "agent 2 is not in the schedule"),
        (".ab/#.#/#.#", "b.a/#.#/#.#", "agent 0 starts elsewhere"),
        ("a.b/#.#/#.#", "ba./#.#/#.#", "agent 0 has another goal"),
        ("a.b", "b.a", "takes a step that the map lacks"),
    ] {
        let message = scene(starts, ends).1.improve(&schedule, 1).unwrap_err().to_string();
        assert!(message.contains("another fleet") && message.contains(cause), "{message}");
    }

    // Two agents may take crossing diagonal links in one tick only on a board with no diagonal
    // moves.
    let mut referee = Referee::four_ways(Grid::from_elem((2, 2), true).unwrap());
    referee.links = vec![(Pos::new(0, 0), Pos::new(1, 1)), (Pos::new(0, 1), Pos::new(1, 0))];
    let crossing = referee.fleet(&referee.links).plan(9).unwrap().unwrap();
    referee.shape = super::SHAPES[2];
    let message = referee.fleet(&referee.links).improve(&crossing, 0).unwrap_err().to_string();
    assert!(message.contains("agent 1 collides"), "{message}");
}

#[test]
#[ignore = "needs the fleets' maps in BRUSHFIRE_DATA"]
fn published_instances_are_planned_as_well_as_by_the_reference() {
    let load = |name: &str, count: usize| {
        let map = movingai::parse_map(&read(real_data(&format!("data/mapf/{name}.map")))).unwrap();
        let trips =
            movingai::parse_scenarios(&read(real_data(&format!("data/mapf/{name}-random-1.scen"))))
                .unwrap();
        let referee = Referee::four_ways(map.map(movingai::Tile::is_land));
        let fleet = referee
            .fleet(&Vec::from_iter(trips[..count].iter().map(|trip| (trip.start, trip.goal))));
        let schedule = fleet.plan(10_000).unwrap().unwrap();
        referee.check(&fleet, &schedule);
        (referee, fleet, schedule)
    };
    let mut logs = Vec::new();
    for line in read(real_data("data/mapf/reference.tsv")).lines().skip(1) {
        let fields = Vec::from_iter(line.split('\t'));
        let (.., schedule) = load(fields[0], fields[1].parse().unwrap());
        let ratio = schedule.sum_of_costs() as f64 / schedule.lower_bound() as f64;
        logs.push((ratio / fields[2].parse::<f64>().unwrap()).ln());
    }
    assert!(logs.len() == 8 && (logs.iter().sum::<f64>() / 8.0).exp() <= 1.05, "{logs:?}");

    for name in ["den520d", "warehouse-20-40-10-2-2"] {
        let (referee, fleet, first) = load(name, 300);
        let better = fleet.improve(&first, 600).unwrap();
        referee.check(&fleet, &better);
        let [before, after] = [first, better].map(|plan| plan.sum_of_costs() - plan.lower_bound());
        assert!(2 * after <= before, "{before} to {after}");
    }
}

#[test]
#[ignore = "needs the fleets' maps in BRUSHFIRE_DATA"]
fn a_half_full_maze_is_solved_both_ways() {
    let map = movingai::parse_map(&read(real_data("data/mapf/maze-32-32-2.map"))).unwrap();
    let referee = Referee::four_ways(map.map(movingai::Tile::is_land));
    for seed in 0..100 {
        let trips = random_trips(&mut Rng::with_seed(seed), &referee.open_cells, 333);
        let mut fleet = referee.fleet(&trips);
        referee.check(&fleet, &fleet.plan(10_000).unwrap().unwrap());
        assert!(ticks_to_settle(&referee, &mut fleet, 2000).is_some(), "seed {seed}");
    }
}
