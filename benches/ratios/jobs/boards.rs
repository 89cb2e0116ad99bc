//! Hexes, wrapping edges and regions.

use brushfire::{Bfs, ByTerrain, Hex, Moves, Wrap};

use super::bfs::{FIELDS, distances, fields};
use crate::common::by_hand::{FOUR, Flat, Node};
use crate::common::contest::Arena;
use crate::common::maps::Map;

/// For a row that is not shifted. From the others, moves between rows land one column to the right.
const HEX: [Node; 6] = [(0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (1, -1)];

pub fn run(arena: &mut Arena, maps: &[Map]) {
    for map in maps {
        distances(arena, ("distances, hexes", map), (Moves::hex(Hex::OddRows), HEX), over_hexes);
        let torus = (Moves::FOUR.wrapping(Wrap::Both), FOUR);
        distances(arena, ("distances, wrapping", map), torus, around_torus);
        regions(arena, map);
    }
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
