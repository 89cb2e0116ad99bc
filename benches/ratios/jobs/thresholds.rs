//! Jobs that show what a number in a `tuning.rs` earns, where no other job does. To use one, change
//! the number and compare the times before and after.

use std::cell::{LazyCell, RefCell};

use brushfire::{AStar, Bfs, ByTerrain, CellCost, Dijkstra, Grid, Link, Moves, Pos, Step};
use fastrand::Rng;

use super::bfs::cost;
use super::lines;
use super::prepared::{cost_router, routed_costs};
use super::router::{costs, prepare};
use super::weighted::{octile_astar, octile_costs};
use crate::common::contest::Arena;
use crate::common::maps::{Map, islands, maze, middle, scatter, with_queries};
use crate::common::terrain::{banded, digits, terrain, toll};

pub fn run(arena: &mut Arena) {
    for (name, grid) in [("10% walls", scatter(512, 0.1)), ("maze", maze(255, 1))] {
        for steps in [2, 10, 30, 100, 300] {
            let map = &near_pairs(name, &grid, steps);
            near_goals(arena, map);
            ranges(arena, map, steps);
        }
    }
    aiming(arena);
    headings(arena);
    few_walls(arena);
    small_repairs(arena);
    batches(arena);
}

/// Random queries whose ends are `steps` apart, four ways.
fn near_pairs(name: &str, grid: &Grid<bool>, steps: u32) -> Map {
    let mut rng = Rng::with_seed(10);
    let pair = || {
        let from = Pos::new(rng.usize(..grid.nrows()), rng.usize(..grid.ncols()));
        let range = Bfs::new(ByTerrain).max_steps(steps as usize).distances(grid, from).unwrap();
        let rim = Vec::from_iter(range.iter().filter(|&(_, away)| away == steps));
        rng.choice(rim).map(|(to, _)| (from, to))
    };
    let queries = std::iter::repeat_with(pair).flatten().take(200).collect();
    Map { name: format!("{name}, {steps} steps"), grid: grid.clone(), queries }
}

fn near_goals(arena: &mut Arena, map: &Map) {
    let bfs = Bfs::new(ByTerrain);
    let tolls = &banded(&map.grid, &terrain().1);
    let by_step = AStar::new(|_: &u8, to: &u8| toll(to), 1.0).moves(Moves::EIGHT);
    let router = LazyCell::new(|| prepare(&map.grid, Moves::EIGHT));
    let cost_router = LazyCell::new(|| cost_router(tolls));
    let are_found = |costs: Vec<f64>| assert!(costs.iter().all(|cost| cost.is_finite()));
    arena
        .contest("near goals", &map.name, map.queries.len())
        .time("Bfs", || map.each(|from, to| cost(bfs.path(&map.grid, from, to))), are_found)
        .time("AStar", || octile_costs(map), are_found)
        .time("Router", || costs(&router, map), are_found)
        .enter("closure", || map.each(|from, to| cost(by_step.path(tolls, from, to))), Vec::from)
        .enter("CostRouter", || routed_costs(&cost_router, map), Vec::from);
}

/// Goals, or the entrances of links, on all sides of the source. One box around them would hold the
/// source too.
fn aiming(arena: &mut Arena) {
    let grid = &scatter(512, 0.1);
    let source = middle(grid);
    let open_from = |(row, col)| (col..).map(|col| Pos::new(row, col)).find(|&pos| grid[pos]);
    let around = [(30, 60), (90, 480), (470, 20), (400, 420)].map(|at| open_from(at).unwrap());
    let links = [Link::new(around[0], around[1]), Link::new(around[3], around[2])];
    let astar = octile_astar();
    let is_found = |cost: f64| assert!(cost.is_finite());
    arena
        .contest("aiming", "10% walls", 1)
        .time("4 goals", || cost(astar.path(grid, source, around)), is_found)
        .time("2 links", || cost(astar.links(&links[..]).path(grid, source, around[1])), is_found);
}

fn ranges(arena: &mut Arena, map: &Map, steps: u32) {
    let bfs = Bfs::new(ByTerrain).max_steps(steps as usize);
    let to_rim = || map.each(|from, to| bfs.distances(&map.grid, from).unwrap().get(to));
    let check = |found: Vec<_>| assert!(found.iter().all(|&found| found == Some(steps)));
    arena.contest("ranges", &map.name, map.queries.len()).time("Bfs", to_rim, check);
}

/// The state is one of eight headings, and any turn is legal. So there are eight ways into each
/// node.
fn headings(arena: &mut Arena) {
    let turn = |step: Step<u8>, heading| Some((step.offset, u8::from(step.offset != heading)));
    let walker = Dijkstra::new(CellCost(toll)).moves(Moves::EIGHT).with_state((0, 0), turn);
    for side in [50, 141, 500] {
        let (land, goal) = (&digits(side, 1), (side - 1, side - 1));
        let route = || [walker.path(land, (0, 0), goal).unwrap().unwrap().cost()];
        let field = || [walker.distances(land, (0, 0)).unwrap().get(goal).unwrap()];
        let name = format!("{side}²");
        let mut contest = arena.contest("eight headings", &name, 1);
        contest.enter("path", route, Vec::from).enter("distances", field, Vec::from);
    }
}

/// Ground so open that landmarks cannot help.
fn few_walls(arena: &mut Arena) {
    let map = &with_queries("5% walls", scatter(512, 0.05));
    let plain = prepare(&map.grid, Moves::EIGHT);
    let guided = LazyCell::new(|| plain.clone().with_landmarks());
    arena
        .contest("idle landmarks", &map.name, map.queries.len())
        .enter("with_landmarks", || costs(&guided, map), Vec::from)
        .enter("plain", || costs(&plain, map), Vec::from);
}

/// Each cell of a small field is made a wall and put back.
fn small_repairs(arena: &mut Arena) {
    let grid = Grid::from_fn((16, 16), |pos| (7 * pos.row + 3 * pos.col) % 11 != 5).unwrap();
    let (bfs, mut edited) = (Bfs::new(ByTerrain), grid.clone());
    let mut flow = bfs.flow_field(&grid, (0, 0)).unwrap();
    let expected = flow.get((15, 15));
    let repairs = || {
        for (pos, &was_open) in grid.iter() {
            for open in [false, was_open] {
                edited[pos] = open;
                bfs.repair_flow_field(&mut flow, &edited, (0, 0), pos).unwrap();
            }
        }
        flow.get((15, 15))
    };
    let check = |found| assert_eq!(found, expected);
    arena.contest("small repairs", "16²", 2 * 16 * 16).time("repair", repairs, check);
}

/// One batch flips every cell of a square, and another flips them back.
fn batches(arena: &mut Arena) {
    let grid = &islands(512, 1);
    for side in [22, 124, 362] {
        let square = (0..side * side).map(|nth| Pos::new(100 + nth / side, 100 + nth % side));
        let edits = |is_flipped: bool| square.clone().map(move |pos| (pos, grid[pos] ^ is_flipped));
        let router = LazyCell::new(|| RefCell::new(prepare(grid, Moves::EIGHT)));
        let any_angle = LazyCell::new(|| RefCell::new(lines::prepare(grid)));
        let by_router = || [true, false].map(|flip| router.borrow_mut().set_many(edits(flip)));
        let by_lines = || [true, false].map(|flip| any_angle.borrow_mut().set_many(edits(flip)));
        let are_ok = |results: [Result<(), _>; 2]| results.into_iter().for_each(Result::unwrap);
        let name = format!("{side}²");
        let mut contest = arena.contest("batches", &name, 2);
        contest.time("Router", by_router, are_ok).time("AnyAngleRouter", by_lines, are_ok);
    }
}
