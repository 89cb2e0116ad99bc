//! Compares `neighbors` and seeded fields with brute force.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;

use super::naive::StepTable;
use super::world::{LegalStep, World, assert_close, boards, seeded, sides, worlds};
use crate::grid::Pos;
use crate::{AStar, Dijkstra};

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn neighbors_are_the_legal_steps_in_reading_order(world in worlds(1..9_usize, boards())) {
        let world = World { rates: &[0.5, 2.0], ..world };
        for (pos, _) in &world.grid {
            let mut expected: BTreeMap<Pos, f64> = BTreeMap::new();
            for LegalStep { to, cost, .. } in world.steps(pos) {
                expected.entry(to).and_modify(|least| *least = least.min(cost)).or_insert(cost);
            }
            let astar = AStar::new(&world, 0.5).moves(world.moves()).links(&world.links[..]);
            prop_assert!(astar.neighbors(&world.grid, pos).unwrap().eq(expected));
        }
    }

    #[test]
    fn a_seeded_field_is_the_least_over_its_seeds(
        world in worlds(sides(), boards()),
        rates in select(vec![&[1.0][..], &[0.0, 0.5, 3.0]]),
        limit in select(&[f64::INFINITY, 4.25][..]),
    ) {
        let world = World { rates, ..world };
        let value = |nth: usize| [0.0, -9.5, 3.0, 40.0, -2.0][nth % 5];
        let seeds: Vec<(Pos, f64)> =
            world.sources.iter().take(6).enumerate().map(|(nth, &pos)| (pos, value(nth))).collect();
        let dijkstra =
            Dijkstra::new(&world).moves(world.moves()).links(&world.links[..]).max_cost(limit);
        let table = dijkstra.seeded_distances(&world.grid, seeds.clone()).unwrap();
        let flow = dijkstra.seeded_flow_field(&world.grid, seeds.clone()).unwrap();
        let forward = StepTable::new(&world);
        for (backward, steps) in [(false, &forward), (true, &forward.reversed())] {
            let fields: Vec<_> =
                seeds.iter().map(|&(pos, _)| steps.search(&[pos], f64::INFINITY)).collect();
            for (pos, _) in &world.grid {
                let least = fields
                    .iter()
                    .zip(&seeds)
                    .map(|(field, seed)| field[pos] + seed.1)
                    .fold(f64::INFINITY, f64::min);
                let found = if backward { flow.get(pos) } else { table.get(pos) };
                // Both sides are raised by 100, because the tolerance is relative, and a total near
                // 0 still carries the rounding error of its larger terms.
                assert_close(
                    found.unwrap_or(f64::INFINITY) + 100.0,
                    if least <= limit { least + 100.0 } else { f64::INFINITY },
                );
                if let Some(path) = table.path_to(pos).filter(|_| !backward && pos.row == 0) {
                    let nth = seeds.iter().position(|seed| seed.0 == path.start()).unwrap();
                    assert_close(path.cost() + 100.0, fields[nth][pos] + 100.0);
                }
            }
        }
    }
}
