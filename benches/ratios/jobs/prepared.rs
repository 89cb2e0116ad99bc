//! Landmarks and doors.

use std::cell::{LazyCell, RefCell};

use brushfire::{CellCost, CostRouter, Dijkstra, Grid, Moves, Pos, Router};

use super::bfs::cost;
use super::router::{costs, prepare, threads};
use super::weighted::tolled_costs;
use crate::common::contest::Arena;
use crate::common::maps::Map;
use crate::common::terrain::{banded, terrain, toll};

pub fn run(arena: &mut Arena, maps: &[Map]) {
    let (_, heights) = terrain();
    for map in maps {
        let tolls = &banded(&map.grid, &heights);
        let router = &LazyCell::new(|| cost_router(tolls));
        let (source, field) = (map.queries[0].0, Dijkstra::new(CellCost(toll)).moves(Moves::EIGHT));
        let far = map.queries[0].1;
        arena
            .contest("CostRouter", &map.name, map.queries.len())
            .enter("CostRouter", || routed_costs(router, map), Vec::from)
            .enter("AStar", || tolled_costs(map, tolls), Vec::from);
        arena
            .contest("CostRouter::new", &map.name, 1)
            .enter(
                "a cost field",
                || field.distances(tolls, source).unwrap(),
                |field| vec![field.get(far).unwrap()],
            )
            .enter("new", || cost_router(tolls), |router| vec![cost(router.path(source, far))]);

        for (job, moves) in
            [("Router, landmarks", Moves::EIGHT), ("Router, landmarks, four ways", Moves::FOUR)]
        {
            let plain = prepare(&map.grid, moves);
            let guided = LazyCell::new(|| plain.clone().with_landmarks());
            arena
                .contest(job, &map.name, map.queries.len())
                .enter("with_landmarks", || costs(&guided, map), Vec::from)
                .enter("plain", || costs(&plain, map), Vec::from);
        }
    }
    let (map, tolls) = (&maps[0], &banded(&maps[0].grid, &heights));
    let router = cost_router(tolls);
    threads(arena, ("CostRouter, threads", map), || routed_costs(&router, map));
    road(arena, map, tolls);
    door(arena);
}

pub fn cost_router(tolls: &Grid<u8>) -> CostRouter {
    CostRouter::new(tolls, toll, Moves::EIGHT).unwrap()
}

pub fn routed_costs(router: &CostRouter, map: &Map) -> Vec<f64> {
    map.each(|from, to| cost(router.path(from, to)))
}

/// Each run builds a router. The second then lays a road along a long path, and asks for that path.
fn road(arena: &mut Arena, map: &Map, tolls: &Grid<u8>) {
    let (from, to) = map.queries[map.queries.len() - 1];
    let cells = cost_router(tolls).path(from, to).unwrap().unwrap().into_cells();
    let with_road = || {
        let mut router = cost_router(tolls);
        cells.iter().take(500).for_each(|&pos| router.set_cost(pos, Some(0.25)).unwrap());
        cost(router.path(from, to))
    };
    let agrees = |found: f64| {
        let mut land = tolls.map(|cell| toll(cell).map(f64::from));
        cells.iter().take(500).for_each(|&pos| land[pos] = Some(0.25));
        let dijkstra = Dijkstra::new(CellCost(|cost: &Option<f64>| *cost)).moves(Moves::EIGHT);
        assert!((found - cost(dijkstra.path(&land, from, to))).abs() < 1e-6);
    };
    arena
        .contest("a road of 500 cells", &map.name, 1)
        .time("new", || cost_router(tolls), |router| assert_eq!(router.dim(), tolls.dim()))
        .time("new, road and query", with_road, agrees);
}

/// A wall down the middle, with a door at its top and a gap at its bottom.
fn door(arena: &mut Arena) {
    const SIDE: usize = 2048;
    let door = Pos::new(0, SIDE / 2);
    let is_open = |pos: Pos| pos.col != door.col || pos.row.is_multiple_of(SIDE - 1);
    let floor = &Grid::from_fn((SIDE, SIDE), is_open).unwrap();
    let (tolls, across) = (&floor.map(|&open| u8::from(open)), (0, SIDE - 1));
    let router = LazyCell::new(|| RefCell::new(prepare(floor, Moves::EIGHT)));
    let swing = || {
        [false, true].map(|open| {
            router.borrow_mut().set_open(door, open).unwrap();
            router.borrow().connected((0, 0), across).unwrap()
        })
    };
    arena
        .contest("a door on a long loop", "Router", 1)
        .time("shut and open", swing, |connected| assert_eq!(connected, [true; 2]))
        .time(
            "new",
            || prepare(floor, Moves::EIGHT),
            |router: Router| assert!(router.is_open(door)),
        );

    let router = LazyCell::new(|| RefCell::new(cost_router(tolls)));
    let swing = || {
        [None, Some(1.0)].map(|toll| {
            router.borrow_mut().set_cost(door, toll).unwrap();
            router.borrow().connected((0, 0), across).unwrap()
        })
    };
    arena
        .contest("a door on a long loop", "CostRouter", 1)
        .time("shut and open", swing, |connected| assert_eq!(connected, [true; 2]))
        .time("new", || cost_router(tolls), |router| assert_eq!(router.cost(door), Some(1.0)));
}
