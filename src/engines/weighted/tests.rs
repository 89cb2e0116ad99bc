//! Both engines against a binary-heap search, on every board.

use proptest::prelude::*;
use proptest::sample::select;

use super::estimate::Estimate;
use crate::engines::testing::{World, assert_close, boards, seeded, sides, worlds};
use crate::rules::Board;
use crate::{AStar, Dijkstra};

const RATES: &[&[f64]] = &[
    &[1.0],
    &[0.1],
    &[0.0],
    &[0.0, 0.0, 1.0, 3.0],
    &[1.0, 2.0, 3.0, 9.0, f64::INFINITY],
    &[0.25, 0.3, 0.7, 0.99],
    &[1.0, 1.0, 1.0, 1.0, 1.01, 400.0, 5000.0],
    &[0.0, 1e-9, 1e-3, 1.0, 1e6, 1e15],
    &[1e-9, 1e-9, 2e-9, 1e15],
    &[5e-324, 1e-300, 1e300],
    &[1e-300, 1e300],
];

fn priced_worlds() -> impl Strategy<Value = World> {
    (worlds(sides(), boards()), select(RATES)).prop_map(|(world, rates)| World { rates, ..world })
}

fn limits() -> impl Strategy<Value = f64> {
    prop_oneof![3 => Just(f64::INFINITY), 1 => (-1..30).prop_map(f64::from), 1 => Just(1e12)]
}

fn least_rate(world: &World) -> f64 {
    world.rates.iter().copied().fold(f64::INFINITY, f64::min)
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn fields_are_exact(world in priced_worlds(), limit in limits()) {
        let dijkstra = Dijkstra::new(&world).moves(world.moves()).max_cost(limit);
        let table = dijkstra.distances(&world.grid, &world.sources).unwrap();
        let flow = dijkstra.flow_field(&world.grid, &world.goals).unwrap();
        let outward = world.search(&world.sources, false, limit);
        let inward = world.search(&world.goals, true, limit);
        prop_assert_eq!(table.to_array(f64::INFINITY), outward.view());
        prop_assert_eq!(flow.to_array(f64::INFINITY), inward.view());
        for (pos, _) in world.grid.iter().step_by(world.grid.iter().len() / 12 + 1) {
            world.check(table.path_to(pos).as_ref(), &world.sources, &[pos], outward[pos]);
            world.check(flow.path_from(pos).as_ref(), &[pos], &world.goals, inward[pos]);
        }
    }

    #[test]
    fn paths_are_optimal(world in priced_worlds(), limit in limits(), share in select(&[1.0, 1.0, 0.3][..])) {
        let World { grid, sources, goals, .. } = &world;
        let dijkstra = Dijkstra::new(&world).moves(world.moves()).max_cost(limit);
        let astar = AStar::new(&world, share * least_rate(&world)).moves(world.moves());
        let is_goal = |cell: &bool| goals.iter().any(|&at| std::ptr::eq(cell, &grid[at]));
        let best = world.best(limit);
        for path in [
            dijkstra.path(grid, sources, goals),
            astar.max_cost(limit).path(grid, sources, goals),
            astar.max_cost(limit).path(grid, sources, is_goal),
        ] {
            world.check(path.unwrap().as_ref(), sources, goals, best);
        }
    }

    #[test]
    fn the_limit_is_inclusive_to_the_last_bit(world in priced_worlds()) {
        let best = world.best(f64::INFINITY).min(f64::MAX);
        let astar = AStar::new(&world, least_rate(&world)).moves(world.moves());
        let cost = |limit| {
            let path = astar.max_cost(limit).path(&world.grid, &world.sources, &world.goals);
            path.unwrap().map_or(f64::MAX, |path| path.cost())
        };
        prop_assert_eq!((cost(best), cost(best.next_down())), (best, f64::MAX));
    }

    #[test]
    fn whole_costs_stay_exact_when_huge(world in worlds(1..9_usize, boards())) {
        let world = World { rates: &[1e14, 1e14 + 1.0, 1e14 + 3.0], unit_lengths: true, ..world };
        let astar = AStar::new(&world, 1e14).moves(world.moves());
        let path = astar.path(&world.grid, &world.sources, &world.goals).unwrap();
        prop_assert_eq!(path.map_or(f64::INFINITY, |path| path.cost()), world.best(f64::INFINITY));
    }

    #[test]
    fn astar_never_overestimates(world in worlds(sides(), boards())) {
        let board = Board::new(world.grid.layout(), &world.moves(), false).unwrap();
        let goals = world.goals.iter().map(|&goal| board.layout.index(goal) as u32);
        let estimate = Estimate::new(&board, &goals.collect::<Vec<_>>());
        for (pos, &length) in &world.search(&world.goals, true, f64::INFINITY) {
            assert_close(estimate.length_from(pos).max(length), length);
        }
    }
}
