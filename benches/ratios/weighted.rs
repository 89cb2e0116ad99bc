//! The lowest costs.

use std::collections::HashMap;

use brushfire::{AStar, ByTerrain, Dijkstra, Distances, Grid, Moves, Pos, Uniform};
use pathfinding::prelude::dijkstra_all;

use crate::bfs::cost;
use crate::contest::Arena;
use crate::maps::{Map, middle, scatter, terrain};
use crate::rivals::{EIGHT, FOUR, Flat, Node, UNIT, length, node};

pub fn run(arena: &mut Arena, maps: &[Map]) {
    for map in maps {
        let (flat, astar) = (Flat::new(&map.grid), octile_astar());
        let ours = || map.each(|from, to| cost(astar.path(&map.grid, from, to)));
        let rival = || map.each(|from, to| flat.octile_astar(node(from), node(to)));
        arena
            .contest("A*, eight ways", &map.name, map.queries.len())
            .enter("AStar", ours, Vec::from)
            .enter("pathfinding::astar", rival, Vec::from);
    }
    let (name, heights) = terrain();
    field(arena, &format!("{name}, four ways"), &heights, Moves::FOUR, FOUR);
    field(arena, &format!("{name}, eight ways"), &heights, Moves::EIGHT, EIGHT);
    many_goals(arena);
}

pub fn octile_astar() -> AStar<Uniform<ByTerrain>> {
    AStar::new(Uniform(ByTerrain), 1.0).moves(Moves::EIGHT)
}

pub fn effort(from: u16, to: u16) -> f64 {
    1.0 + f64::from(from.abs_diff(to)) / 4.0
}

pub fn cost_field(heights: &Grid<u16>, moves: Moves, source: Pos) -> Distances<f64> {
    let rule = |from: &u16, to: &u16| Some(effort(*from, *to));
    Dijkstra::new(rule).moves(moves).distances(heights, source).unwrap()
}

pub fn costs(field: Distances<f64>) -> Vec<f64> {
    field.iter().map(|(_, cost)| cost).collect()
}

fn field<const N: usize>(
    arena: &mut Arena,
    name: &str,
    heights: &Grid<u16>,
    moves: Moves,
    offsets: [Node; N],
) {
    let (flat, source) = (&Flat::new(heights), middle(heights));
    let successors = |&from: &Node| {
        offsets.into_iter().filter_map(move |by| {
            let to = (from.0 + by.0, from.1 + by.1);
            let rate = effort(flat.cells[flat.index(from)], flat.get(to)?);
            Some((to, (rate * length(by) * UNIT) as i64))
        })
    };
    let in_order = |found: HashMap<Node, (Node, i64)>| {
        let cost = |pos| found.get(&node(pos)).map_or(0.0, |&(_, cost)| cost as f64 / UNIT);
        heights.iter().map(|(pos, _)| cost(pos)).collect()
    };
    arena
        .contest("cost field", name, 1)
        .enter("Dijkstra", || cost_field(heights, moves, source), costs)
        .enter("binary heap", || flat.heap_search(node(source), offsets, effort), Vec::from)
        .enter("pathfinding::dijkstra_all", || dijkstra_all(&node(source), successors), in_order);
}

/// Goals on all sides of the source, where an estimate can save nothing.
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
