//! What a game asks of a router beyond one path: several goals, goals out of reach, and masks.

use std::cell::LazyCell;

use brushfire::{AStar, ByStep, CellCost, Grid, Moves, Pos, Step};
use fastrand::Rng;

use super::bfs::cost;
use super::prepared::cost_router;
use super::router::prepare;
use crate::common::contest::Arena;
use crate::common::maps::Map;
use crate::common::terrain::{banded, terrain, toll};

pub fn run(arena: &mut Arena, maps: &[Map]) {
    let (_, heights) = terrain();
    for map in maps {
        orders(arena, map, &banded(&map.grid, &heights));
        masks(arena, map, &banded(&map.grid, &heights));
    }
}

/// The cells of the grid that are exactly `reach` rows or columns from `centre`.
fn ring<T>(grid: &Grid<T>, centre: Pos, reach: usize) -> Vec<Pos> {
    let span = |at: usize| at.saturating_sub(reach)..=at + reach;
    let square =
        span(centre.row).flat_map(|row| span(centre.col).map(move |col| Pos::new(row, col)));
    let is_on_ring =
        |pos: &Pos| pos.row.abs_diff(centre.row).max(pos.col.abs_diff(centre.col)) == reach;
    square.filter(|pos| is_on_ring(pos) && grid.get(*pos).is_some()).collect()
}

/// Shuts each goal in a room of 9×9 cells, unless that would take any unit's way to its own room.
/// Returns the map with the queries whose goals were shut in.
fn with_rooms(map: &Map) -> Map {
    let mut shut = Map { name: String::new(), grid: map.grid.clone(), queries: Vec::new() };
    for &query in map.queries.iter().step_by(3) {
        let mut grid = shut.grid.clone();
        ring(&map.grid, query.1, 5).into_iter().for_each(|pos| grid[pos] = false);
        let router = prepare(&grid, Moves::EIGHT);
        let ends_at_room = |&(from, to): &(Pos, Pos)| {
            let end = router.path_toward(from, to).unwrap().map(|path| path.end());
            end.is_some_and(|end| {
                (6..9).contains(&end.row.abs_diff(to.row).max(end.col.abs_diff(to.col)))
            })
        };
        if shut.queries.iter().chain([&query]).all(ends_at_room) {
            shut.grid = grid;
            shut.queries.push(query);
        }
    }
    shut
}

/// Each order is timed against `path` to the same goals, and checked against `AStar`.
fn orders(arena: &mut Arena, map: &Map, tolls: &Grid<u8>) {
    let rings = &Vec::from_iter(map.queries.iter().map(|&(from, to)| (from, ring(tolls, to, 1))));
    let shut = &with_rooms(map);
    let astar = AStar::new(CellCost(toll), 1.0).moves(Moves::EIGHT);
    let agrees = |found: Vec<f64>, expected: Vec<f64>| {
        assert!(
            found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-6)
        );
    };
    macro_rules! race {
        ($name:literal, $tolls:expr, $new:expr) => {
            let open_tolls: &Grid<u8> = $tolls;
            let shut_tolls =
                &Grid::from_fn(tolls.dim(), |pos| open_tolls[pos] * u8::from(shut.grid[pos]))
                    .unwrap();
            let [open, sealed] =
                &[open_tolls, shut_tolls].map(|tolls| LazyCell::new(move || $new(tolls)));
            let paths = |map: &Map| map.each(|from, to| cost(open.path(from, to)));
            let by_astar = |map: &Map| map.each(|from, to| cost(astar.path(open_tolls, from, to)));
            arena
                .contest(concat!($name, ", the cells round a goal"), &map.name, rings.len())
                .time("path", || paths(map), |found| agrees(found, by_astar(map)))
                .time(
                    "path_to_any",
                    || {
                        Vec::from_iter(
                            rings.iter().map(|(from, ring)| cost(open.path_to_any(*from, ring))),
                        )
                    },
                    |found| {
                        agrees(
                            found,
                            Vec::from_iter(
                                rings
                                    .iter()
                                    .map(|(from, ring)| cost(astar.path(open_tolls, *from, ring))),
                            ),
                        )
                    },
                );
            // In a maze of one-cell corridors, no room leaves a way to its walls.
            if !shut.queries.is_empty() {
                arena
                    .contest(concat!($name, ", a shut room"), &map.name, shut.queries.len())
                    .time("path", || paths(shut), |found| agrees(found, by_astar(shut)))
                    .time(
                        "path_toward",
                        || shut.each(|from, to| cost(sealed.path_toward(from, to))),
                        |found| {
                            agrees(
                                found,
                                shut.each(|from, to| cost(astar.path_toward(shut_tolls, from, to))),
                            )
                        },
                    );
            }
        };
    }
    race!("Router", &map.grid.map(|&open| u8::from(open)), |tolls: &Grid<u8>| prepare(
        &tolls.map(|&toll| toll > 0),
        Moves::EIGHT
    ));
    race!("CostRouter", tolls, cost_router);
}

/// Units stand on 1% of the cells. `AStar` reads the same two grids through its rule. It is also
/// timed on one grid that has been combined beforehand, which a game would have to keep for each
/// kind of unit.
fn masks(arena: &mut Arena, map: &Map, tolls: &Grid<u8>) {
    let mut rng = Rng::with_seed(1);
    let mut is_free = map.grid.map(|_| rng.f64() >= 0.01);
    map.queries.iter().for_each(|&(from, to)| (is_free[from], is_free[to]) = (true, true));
    let router = LazyCell::new(|| cost_router(tolls));
    let masked = |from, to| cost(router.masked(|pos| is_free[pos].then_some(0.0)).path(from, to));
    let rule = ByStep(|step: Step<'_, u8>| toll(step.to).filter(|_| is_free[step.to_pos]));
    let by_rule = AStar::new(rule, 1.0).moves(Moves::EIGHT);
    let combined = Grid::from_fn(tolls.dim(), |pos| tolls[pos] * u8::from(is_free[pos])).unwrap();
    let by_grid = AStar::new(CellCost(toll), 1.0).moves(Moves::EIGHT);
    arena
        .contest("CostRouter, masked", &map.name, map.queries.len())
        .enter("masked", || map.each(masked), Vec::from)
        .enter("AStar", || map.each(|from, to| cost(by_rule.path(tolls, from, to))), Vec::from)
        .enter(
            "AStar, on one grid",
            || map.each(|from, to| cost(by_grid.path(&combined, from, to))),
            Vec::from,
        );
}
