//! Hexes, wrapping edges, regions and links.

use brushfire::{AStar, Bfs, ByTerrain, Dijkstra, Grid, Hex, Link, Moves, Pos, Uniform, Wrap};

use super::bfs::{FIELDS, cost, distances, fields};
use crate::common::by_hand::{FOUR, Flat, Node};
use crate::common::contest::Arena;
use crate::common::maps::{Map, middle, scatter};

/// For a row that is not shifted. From the others, moves between rows land one column to the right.
const HEX: [Node; 6] = [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (1, -1)];

pub fn run(arena: &mut Arena, maps: &[Map]) {
    for map in maps {
        distances(arena, ("distances, hexes", map), (Moves::hex(Hex::OddRows), HEX), over_hexes);
        let torus = (Moves::FOUR.wrapping(Wrap::Both), FOUR);
        distances(arena, ("distances, wrapping", map), torus, around_torus);
        regions(arena, map);
    }
    links(arena);
}

#[inline]
fn over_hexes(flat: &Flat<bool>, from: Node, by: Node) -> Option<Node> {
    let shift = if by.0 == 0 { 0 } else { from.0 & 1 };
    let to = (from.0 + by.0, from.1 + by.1 + shift);
    flat.get(to)?.then_some(to)
}

#[inline]
fn around_torus(flat: &Flat<bool>, from: Node, by: Node) -> Option<Node> {
    let wrap = |at: i32, size: i32| match at {
        -1 => size - 1,
        _ if at == size => 0,
        _ => at,
    };
    let to = (wrap(from.0 + by.0, flat.rows), wrap(from.1 + by.1, flat.cols));
    flat.cells[flat.index(to)].then_some(to)
}

fn regions(arena: &mut Arena, map: &Map) {
    let (sources, bfs) = (map.sources(), Bfs::new(ByTerrain));
    let flood = fields(sources, |source| bfs.distances(&map.grid, source).unwrap());
    arena
        .contest("regions", &map.name, FIELDS)
        .enter("Bfs::distances", flood, |table| vec![table.iter().count() as f64])
        .enter("Bfs::regions", fields(sources, |_| bfs.regions(&map.grid).unwrap()), |regions| {
            vec![regions.sizes()[regions.get(sources[0]).unwrap()] as f64]
        });
}

fn random_links(grid: &Grid<bool>, count: usize) -> Vec<Link> {
    let mut rng = fastrand::Rng::with_seed(8);
    let mut pick = || Pos::new(rng.usize(..grid.nrows()), rng.usize(..grid.ncols()));
    (0..count).map(|_| Link::new(pick(), pick())).collect()
}

fn links(arena: &mut Arena) {
    let grid = &scatter(512, 0.1);
    let (few, many, source) = (&random_links(grid, 20), &random_links(grid, 5000), middle(grid));
    let (bfs, dijkstra) = (Bfs::new(ByTerrain), Dijkstra::new(Uniform(ByTerrain)));
    let steps =
        |links: &[Link]| bfs.links(links).distances(grid, source).unwrap().to_array(u32::MAX);
    let costs =
        |links: &[Link]| dijkstra.links(links).distances(grid, source).unwrap().to_array(f64::MAX);
    // A link costs what a step does, so the two engines check each other.
    let agree = |links| assert!(steps(links).iter().zip(costs(links)).all(|(&a, b)| a == b as u32));
    arena
        .contest("a field with links", "steps", 1)
        .time("none", || steps(&[]), |_| agree(&[]))
        .time("20", || steps(few), |_| agree(few));
    arena
        .contest("a field with links", "costs", 1)
        .time("none", || costs(&[]), |_| agree(&[]))
        .time("20", || costs(few), |_| agree(few));

    let (astar, goal) = (AStar::new(Uniform(ByTerrain), 1.0).links(&many[..]), (2, 2));
    let one = |cost| vec![cost];
    arena
        .contest("5,000 links", "one path", 1)
        .enter("AStar", || cost(astar.path(grid, source, goal)), one)
        .enter("Dijkstra", || cost(dijkstra.links(&many[..]).path(grid, source, goal)), one);
}
