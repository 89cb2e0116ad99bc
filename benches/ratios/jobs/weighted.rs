//! The lowest costs.

use brushfire::ndarray::Array2;
use brushfire::{
    AStar, ByStep, ByTerrain, CellCost, CostRule, Dijkstra, Grid, MeanCost, Moves, Pos, Step,
    Uniform,
};

use super::bfs::{cost, leaps};
use crate::common::by_hand::{EIGHT, FOUR, Flat, KNIGHT, Node, node};
use crate::common::contest::Arena;
use crate::common::maps::{Map, middle, scatter};
use crate::common::terrain::{banded, digits, effort, pace, terrain, toll};

pub fn run(arena: &mut Arena, maps: &[Map]) {
    let (name, heights) = terrain();
    for map in maps {
        let tolls = banded(&map.grid, &heights);
        let (walls, priced) = (Flat::new(&map.grid), Flat::new(&tolls));
        let by_hand = |from, to| walls.astar(node(from), node(to), |open| open.then_some(1.0));
        arena
            .contest("A*, eight ways", &map.name, map.queries.len())
            .enter("AStar", || octile_costs(map), Vec::from)
            .enter("dense A*", || map.each(by_hand), Vec::from);
        let by_hand = |from, to| priced.astar(node(from), node(to), |at| toll(&at).map(f64::from));
        arena
            .contest("A*, with costs", &map.name, map.queries.len())
            .enter("AStar", || tolled_costs(map, &tolls), Vec::from)
            .enter("dense A*", || map.each(by_hand), Vec::from);
    }

    let (four, eight) = ((Moves::FOUR, FOUR), (Moves::EIGHT, EIGHT));
    let rules = (|from: &u16, to: &u16| Some(effort(*from, *to)), |from, to, _| effort(from, to));
    field(arena, &format!("{name}, four ways"), &heights, four, rules);
    field(arena, &format!("{name}, eight ways"), &heights, eight, rules);
    let hike = ByStep(|step: Step<u16>| Some(pace(*step.from, *step.to, step.length)));
    field(arena, &format!("{name}, Tobler, eight ways"), &heights, eight, (hike, pace));
    let rules = (CellCost(|digit: &u8| Some(*digit)), |_, to: u8, _| f64::from(to));
    field(arena, "digits 1 to 9, four ways", &digits(500, 1), four, rules);
    field(arena, "digits 0 to 9, four ways", &digits(500, 0), four, rules);
    field(arena, "every step free, four ways", &digits(500, 0).map(|_| 0), four, rules);
    let sixteen: [Node; 16] = [EIGHT, KNIGHT].concat().try_into().unwrap();
    let sixteen = (leaps(&sixteen), sixteen);
    let friction = banded(&heights.map(|_| true), &heights);
    let rules = (MeanCost(toll), |from: u8, to: u8, _| f64::from(from + to) / 2.0);
    field(arena, &format!("{name}, means, eight ways"), &friction, eight, rules);
    field(arena, &format!("{name}, means, sixteen ways"), &friction, sixteen, rules);
    field(arena, "digits 1 to 9, means, sixteen ways", &digits(500, 1), sixteen, rules);
    field(arena, &format!("{name}, Tobler, sixteen ways"), &heights, sixteen, (hike, pace));
    many_goals(arena);
}

pub fn octile_astar() -> AStar<Uniform<ByTerrain>> {
    AStar::new(Uniform(ByTerrain), 1.0).moves(Moves::EIGHT)
}

pub fn octile_costs(map: &Map) -> Vec<f64> {
    map.each(|from, to| cost(octile_astar().path(&map.grid, from, to)))
}

pub fn tolled_costs(map: &Map, tolls: &Grid<u8>) -> Vec<f64> {
    let astar = AStar::new(CellCost(toll), 1.0).moves(Moves::EIGHT);
    map.each(|from, to| cost(astar.path(tolls, from, to)))
}

/// The costs from the middle of a grid, as an array.
pub fn cost_field<T>(grid: &Grid<T>, rule: impl CostRule<T>, moves: Moves) -> Array2<f64> {
    Dijkstra::new(rule).moves(moves).distances(grid, middle(grid)).unwrap().to_array(f64::INFINITY)
}

fn field<T: Copy, const N: usize>(
    arena: &mut Arena,
    name: &str,
    grid: &Grid<T>,
    (moves, offsets): (Moves, [Node; N]),
    (rule, rate): (impl CostRule<T> + Copy, impl Fn(T, T, f64) -> f64 + Copy),
) {
    let flat = Flat::new(grid);
    arena
        .contest("cost field", name, 1)
        .enter("Dijkstra", || cost_field(grid, rule, moves), Vec::from_iter)
        .enter("binary heap", || flat.heap_search(node(middle(grid)), offsets, rate), Vec::from);
}

/// Goals on all sides of the source, where a heuristic can save nothing.
fn many_goals(arena: &mut Arena) {
    let grid = scatter(512, 0.1);
    let centre = middle(&grid);
    let is_far = |pos: &Pos| {
        pos.row.abs_diff(centre.row).pow(2) + pos.col.abs_diff(centre.col).pow(2) > 200 * 200
    };
    let goals: Vec<Pos> =
        grid.iter().map(|(pos, _)| pos).filter(is_far).step_by(27).take(5000).collect();
    let dijkstra = Dijkstra::new(Uniform(ByTerrain)).moves(Moves::EIGHT);
    let one = |cost| vec![cost];
    arena
        .contest("5,000 goals", "all around", 1)
        .enter("AStar", || cost(octile_astar().path(&grid, centre, &goals)), one)
        .enter("Dijkstra", || cost(dijkstra.path(&grid, centre, &goals)), one);
}
