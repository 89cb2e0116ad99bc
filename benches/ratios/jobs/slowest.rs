//! The slowest single calls, which decide whether a game misses a frame.

use std::cell::LazyCell;
use std::hint::black_box;
use std::time::Duration;

use brushfire::{AStar, CellCost, CostRouter, Dijkstra, Grid, Moves, Pos, shortest_path};
use fastrand::Rng;

use super::bfs::cost;
use super::prepared::cost_router;
use super::weighted::octile_astar;
use super::{lines, router};
use crate::common::contest::{Arena, stopwatch};
use crate::common::maps::{Map, islands, with_queries};
use crate::common::terrain::{banded, terrain, toll};

/// Each call's time is its least over this many runs, which leaves out the machine's own pauses.
const RUNS: usize = 3;
const EDITS: usize = 1500;

pub fn run(arena: &mut Arena, maps: &[Map]) {
    let (_, heights) = terrain();
    for map in maps {
        queries(arena, map, &banded(&map.grid, &heights));
    }
    with_large_map(maps, |map| edits(arena, map, &banded(&map.grid, &heights)));
}

/// Calls `job` with a map of at least 1024 rows, which is generated if `maps` has none.
pub fn with_large_map(maps: &[Map], job: impl FnOnce(&Map)) {
    let generated = LazyCell::new(|| with_queries("islands", islands(1024, 1)));
    job(maps.iter().find(|map| map.grid.nrows() >= 1024).unwrap_or_else(|| &generated));
}

/// For each engine, finds the slowest of the map's queries and then times that query alone.
fn queries(arena: &mut Arena, map: &Map, tolls: &Grid<u8>) {
    type Query<'a> = &'a dyn Fn(Pos, Pos) -> f64;
    let grid = &map.grid;
    let walls = LazyCell::new(|| router::prepare(grid, Moves::EIGHT));
    let costs = LazyCell::new(|| cost_router(tolls));
    let lines = LazyCell::new(|| lines::prepare(grid));
    let astar = AStar::new(CellCost(toll), 1.0).moves(Moves::EIGHT);
    let engines: [(&str, Query); 6] = [
        ("slowest query: shortest_path", &|from, to| cost(shortest_path(grid, from, to))),
        ("slowest query: AStar", &|from, to| cost(octile_astar().path(grid, from, to))),
        ("slowest query: AStar, with costs", &|from, to| cost(astar.path(tolls, from, to))),
        ("slowest query: Router", &|from, to| cost(walls.path(from, to))),
        ("slowest query: CostRouter", &|from, to| cost(costs.path(from, to))),
        ("slowest query: AnyAngleRouter", &|from, to| {
            lines.path(from, to).unwrap().map_or(f64::INFINITY, |line| line.length())
        }),
    ];
    for (job, query) in engines {
        let least_time =
            |&&(from, to): &&_| (0..RUNS).map(|_| stopwatch(|| query(from, to)).1).min();
        let slowest = LazyCell::new(|| *map.queries.iter().max_by_key(least_time).unwrap());
        // Other jobs check the exact answers to the same queries.
        let arrives = |cost: f64| assert!(cost.is_finite());
        arena.contest(job, &map.name, 1).time("query", || query(slowest.0, slowest.1), arrives);
    }
}

/// Times `EDITS` random edits, each after a query, and prints their mean and their longest. `edit`
/// is given a cell and a random toll, where 0 stands for a wall.
pub fn print_edit_times<R>(
    name: &str,
    map: &Map,
    new: impl Fn() -> R,
    query: impl Fn(&R, Pos, Pos),
    edit: impl Fn(&mut R, Pos, u8),
) {
    let mut times = vec![Duration::MAX; EDITS];
    for _ in 0..RUNS {
        let (mut router, mut rng) = (new(), Rng::with_seed(1));
        for (least, &(from, to)) in times.iter_mut().zip(map.queries.iter().cycle()) {
            query(&router, from, to);
            let pos = Pos::new(rng.usize(..map.grid.nrows()), rng.usize(..map.grid.ncols()));
            let toll = rng.choice([0, 1, 2, 8]).unwrap();
            *least = stopwatch(|| edit(&mut router, pos, toll)).1.min(*least);
        }
    }
    let mean = times.iter().sum::<Duration>() / EDITS as u32;
    let longest = times.into_iter().max().unwrap_or_default();
    println!(
        "Of {EDITS} edits to {name}, the mean takes {mean:.1?} and the longest {longest:.1?}."
    );
}

pub fn print_cost_router_edit_times(name: &str, map: &Map, fresh: &CostRouter) {
    print_edit_times(
        name,
        map,
        || fresh.clone(),
        |router, from, to| drop(black_box(router.path(from, to).unwrap())),
        |router, pos, cell| router.set_cost(pos, toll(&cell).map(f64::from)).unwrap(),
    );
}

/// Criterion times a field of costs, which gives the edits' times a scale.
fn edits(arena: &mut Arena, map: &Map, tolls: &Grid<u8>) {
    let dijkstra = Dijkstra::new(CellCost(toll)).moves(Moves::EIGHT);
    let field = || dijkstra.distances(tolls, map.queries[map.queries.len() / 2].0).unwrap();
    arena.contest("slowest edit", &map.name, 1).time("a cost field", field, |_| {
        print_edit_times(
            "a Router",
            map,
            || router::prepare(&map.grid, Moves::EIGHT),
            |router, from, to| drop(black_box(router.path(from, to).unwrap())),
            |router, pos, _| router.set_open(pos, !router.is_open(pos)).unwrap(),
        );
        print_cost_router_edit_times("a CostRouter", map, &cost_router(tolls));
        print_edit_times(
            "an AnyAngleRouter",
            map,
            || lines::prepare(&map.grid),
            |router, from, to| drop(black_box(router.path(from, to).unwrap())),
            |router, pos, _| router.set_open(pos, !router.is_open(pos)).unwrap(),
        );
    });
}
