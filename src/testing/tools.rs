//! The tools around a search, against brute force.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;

use crate::grid::Pos;
use crate::moves::Corners;
use crate::testing::naive::StepTable;
use crate::testing::world::{LegalStep, Shape, World, assert_close, boards, seeded, sides, worlds};
use crate::{AStar, Bfs, Dijkstra, Grid};

fn floors() -> impl Strategy<Value = World> {
    let shapes = select(vec![(Shape::Four, None), (Shape::Eight(Corners::Avoid), None)]);
    worlds(1..20_usize, shapes).prop_map(|world| World { links: Vec::new(), ..world })
}

/// Whether the line between two centres meets a cell's closed square, by separating axes.
fn touches(from: Pos, to: Pos, cell: Pos) -> bool {
    let (down, right) = from.offset_to(to);
    let (row, col) = from.offset_to(cell);
    let is_between = |at: isize, end: isize| end.min(0) <= at && at <= end.max(0);
    is_between(row, down)
        && is_between(col, right)
        && 2 * (row * right - col * down).abs() <= down.abs() + right.abs()
}

fn sees(grid: &Grid<bool>, from: Pos, to: Pos) -> bool {
    grid.iter().all(|(cell, &open)| open || !touches(from, to, cell))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn sight_is_blocked_by_any_wall_that_it_touches(world in floors()) {
        for (&from, (to, _)) in
            world.sources.iter().take(2).flat_map(|from| std::iter::repeat(from).zip(&world.grid))
        {
            let answers =
                [(from, to), (to, from)].map(|(a, b)| world.grid.line_of_sight(a, b, |open| *open));
            prop_assert!(answers.iter().all(|answer| *answer == Ok(sees(&world.grid, from, to))));
        }
    }

    #[test]
    fn a_smoothed_line_is_clear_taut_and_no_longer(world in floors()) {
        let bfs = Bfs::new(&world).moves(world.moves()).links(&world.links[..]);
        let table = bfs.distances(&world.grid, &world.sources).unwrap();
        for path in table.iter().step_by(7).filter_map(|(pos, _)| table.path_to(pos)) {
            let line = path.smooth(&world.grid, |open| *open).unwrap();
            let points = line.points();
            prop_assert_eq!((points[0], points[points.len() - 1]), (path.start(), path.end()));
            prop_assert!(points.windows(2).all(|leg| sees(&world.grid, leg[0], leg[1])));
            prop_assert!(points.windows(3).all(|legs| !sees(&world.grid, legs[0], legs[2])));
            prop_assert!(points.len() <= 2 || !sees(&world.grid, path.start(), path.end()));
            let steps = path
                .cells()
                .windows(2)
                .map(|step| crate::moves::euclidean(step[0].offset_to(step[1])));
            prop_assert!(line.length() <= steps.sum::<f64>() + 1e-9);
        }
    }

    #[test]
    fn room_is_what_brute_force_finds(world in floors(), size in (0..5_usize, 0..22_usize)) {
        let grid = &world.grid;
        let places = grid.fits(size, |open| *open);
        let room = grid.clearance(|open| *open);
        for (pos, _) in grid {
            let mut covered =
                (0..size.0 * size.1).map(|nth| (pos.row + nth / size.1, pos.col + nth % size.1));
            prop_assert_eq!(places[pos], covered.all(|cell| grid.get(cell) == Some(&true)));
            let edge = (pos.row + 1)
                .min(pos.col + 1)
                .min(grid.nrows() - pos.row)
                .min(grid.ncols() - pos.col);
            let walls =
                grid.iter().filter(|(_, open)| !**open).map(|(wall, _)| pos.offset_to(wall));
            let squared = walls
                .map(|(down, right)| down * down + right * right)
                .fold((edge * edge) as isize, isize::min);
            prop_assert_eq!(room[pos], (squared as f64).sqrt());
        }
    }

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
                // Moved up, since a total near 0 has the rounding of its larger parts.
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
