//! Paths and fields against `pathfinding` and `grid_pathfinding`. They get flat arrays, small
//! nodes, and successors that allocate nothing.

use std::cell::{LazyCell, RefCell};
use std::collections::HashMap;
use std::f64::consts::SQRT_2;

use brushfire::{Grid, Moves, Pos, shortest_path};
use grid_pathfinding::PathingGrid;
use grid_util::grid::ValueGrid;
use grid_util::point::Point;
use pathfinding::prelude::{astar, bfs, dijkstra_all};

use crate::common::by_hand::{EIGHT, FOUR, Flat, Node, length, node};
use crate::common::contest::Arena;
use crate::common::maps::{Map, middle};
use crate::common::terrain::{banded, effort, terrain};
use crate::jobs::bfs::{cost, steps};
use crate::jobs::prepared::{cost_router, routed_costs};
use crate::jobs::router::{costs, prepare};
use crate::jobs::weighted::{cost_field, octile_costs, tolled_costs};

/// `pathfinding` needs ordered costs, so it is given whole numbers: this many to 1.
const UNIT: f64 = (1_u64 << 30) as f64;

pub fn run(arena: &mut Arena, maps: &[Map]) {
    let (_, heights) = terrain();
    for map in maps {
        four_ways(arena, map);
        let (walls, tolls) = (Flat::new(&map.grid), banded(&map.grid, &heights));
        let priced = Flat::new(&tolls);
        arena
            .contest("crates: A*, eight ways", &map.name, map.queries.len())
            .enter("AStar", || octile_costs(map), Vec::from)
            .enter("pathfinding::astar", || octile_astar(&walls, map), Vec::from);
        arena
            .contest("crates: A*, with costs", &map.name, map.queries.len())
            .enter("AStar", || tolled_costs(map, &tolls), Vec::from)
            .enter("pathfinding::astar", || octile_astar(&priced, map), Vec::from);
        router(arena, map);
        priced_router(arena, map, &tolls);
    }
    field(arena, "four ways", Moves::FOUR, FOUR);
    field(arena, "eight ways", Moves::EIGHT, EIGHT);
}

fn four_ways(arena: &mut Arena, map: &Map) {
    let flat = &Flat::new(&map.grid);
    let around = |from: Node| FOUR.into_iter().filter_map(move |by| flat.walk(from, by));
    let rival_bfs =
        |from, to| steps(bfs(&node(from), |&at| around(at), |&at| at == node(to)).unwrap());
    let rival_astar = |from, to| {
        let goal = node(to);
        let manhattan = |at: &Node| at.0.abs_diff(goal.0) + at.1.abs_diff(goal.1);
        let successors = |&at: &Node| around(at).map(|to| (to, 1));
        steps(astar(&node(from), successors, manhattan, |&at| at == goal).unwrap().0)
    };
    let ours = |from, to| cost(shortest_path(&map.grid, from, to));
    arena
        .contest("crates: path, four ways", &map.name, map.queries.len())
        .enter("shortest_path", || map.each(ours), Vec::from)
        .enter("pathfinding::astar", || map.each(rival_astar), Vec::from)
        .enter("pathfinding::bfs", || map.each(rival_bfs), Vec::from);
}

/// The costs that `pathfinding::astar` finds eight ways, by the octile heuristic. A cell costs its
/// value to enter, and 0 is a wall.
fn octile_astar<T: Copy + Into<u64>>(flat: &Flat<T>, map: &Map) -> Vec<f64> {
    let (straight, diagonal) = (UNIT as u64, (SQRT_2 * UNIT) as u64);
    let successors = |&at: &Node| {
        EIGHT.into_iter().filter_map(move |by| {
            let to = flat.pass(at, by, |cell| cell.into() > 0)?;
            let length = if by.0 == 0 || by.1 == 0 { straight } else { diagonal };
            Some((to, flat.cells[flat.index(to)].into() * length))
        })
    };
    map.each(|from, to| {
        let goal = node(to);
        let octile = |at: &Node| {
            let [down, across] = [at.0.abs_diff(goal.0), at.1.abs_diff(goal.1)].map(u64::from);
            down.max(across) * straight + down.min(across) * (diagonal - straight)
        };
        astar(&node(from), successors, octile, |&at| at == goal).unwrap().1 as f64 / UNIT
    })
}

fn router(arena: &mut Arena, map: &Map) {
    let (router, flat) = (prepare(&map.grid, Moves::EIGHT), Flat::new(&map.grid));
    let mut rival = PathingGrid::new(map.grid.ncols(), map.grid.nrows(), false);
    let point = |pos: Pos| Point::new(pos.col as i32, pos.row as i32);
    for (pos, _) in map.grid.iter().filter(|(_, open)| !**open) {
        rival.set_point(point(pos), true);
    }
    rival.generate_components();
    let cutting = || map.each(|from, to| rival.get_path_single_goal(point(from), point(to), false));
    // It cuts corners, so its lengths cannot be compared. Its paths must still arrive.
    let arrive = |paths: Vec<Option<Vec<Point>>>| {
        let ends = paths.into_iter().map(|path| path.unwrap().pop().unwrap());
        assert!(ends.eq(map.each(|_, to| point(to))));
    };
    arena
        .contest("crates: Router", &map.name, map.queries.len())
        .enter("Router", || costs(&router, map), Vec::from)
        .enter("pathfinding::astar", || octile_astar(&flat, map), Vec::from)
        .time("grid_pathfinding", cutting, arrive);
}

/// With edits, one floor is given a random cost before each query. They add up over the runs, and
/// the rival searches the map that they have made.
fn priced_router(arena: &mut Arena, map: &Map, tolls: &Grid<u8>) {
    let (router, flat) = (LazyCell::new(|| cost_router(tolls)), Flat::new(tolls));
    arena
        .contest("crates: CostRouter", &map.name, map.queries.len())
        .enter("CostRouter", || routed_costs(&router, map), Vec::from)
        .enter("pathfinding::astar", || octile_astar(&flat, map), Vec::from);

    let floors: Vec<Pos> = map.grid.iter().filter(|(_, open)| **open).map(|(pos, _)| pos).collect();
    let (router, flat) = (LazyCell::new(|| RefCell::new(cost_router(tolls))), RefCell::new(flat));
    let mut rng = fastrand::Rng::with_seed(9);
    let edit_and_ask = || {
        let (mut router, mut flat) = (router.borrow_mut(), flat.borrow_mut());
        map.each(|from, to| {
            let (pos, toll) = (floors[rng.usize(..floors.len())], [1, 2, 4, 8][rng.usize(..4)]);
            let index = flat.index(node(pos));
            flat.cells[index] = toll;
            router.set_cost(pos, Some(toll.into())).unwrap();
            cost(router.path(from, to))
        })
    };
    let rival = || octile_astar(&flat.borrow(), map);
    let agree = |a: f64, b: f64| assert!((a - b).abs() <= 1e-6 * a);
    let last_agrees = |costs: Vec<f64>| agree(costs[costs.len() - 1], rival()[costs.len() - 1]);
    let all_agree = |costs: Vec<f64>| {
        routed_costs(&router.borrow(), map).into_iter().zip(costs).for_each(|(a, b)| agree(a, b));
    };
    arena
        .contest("crates: CostRouter, edits", &map.name, map.queries.len())
        .time("edit and query", edit_and_ask, last_agrees)
        .time("pathfinding::astar", rival, all_agree);
}

fn field<const N: usize>(arena: &mut Arena, ways: &str, moves: Moves, offsets: [Node; N]) {
    let (name, heights) = &terrain();
    let (flat, source) = (&Flat::new(heights), middle(heights));
    let successors = |&from: &Node| {
        offsets.into_iter().filter_map(move |by| {
            let to = (from.0 + by.0, from.1 + by.1);
            let rate = effort(flat.cells[flat.index(from)], flat.get(to)?);
            Some((to, (rate * length(by) * UNIT) as i64))
        })
    };
    let rival = || {
        let found: HashMap<Node, (Node, i64)> = dijkstra_all(&node(source), successors);
        let mut costs = vec![0.0; flat.cells.len()];
        found.into_iter().for_each(|(at, (_, cost))| costs[flat.index(at)] = cost as f64 / UNIT);
        costs
    };
    let rule = |from: &u16, to: &u16| Some(effort(*from, *to));
    arena
        .contest("crates: cost field", &format!("{name}, {ways}"), 1)
        .enter("Dijkstra", || cost_field(heights, rule, moves), Vec::from_iter)
        .enter("pathfinding::dijkstra_all", rival, Vec::from);
}
