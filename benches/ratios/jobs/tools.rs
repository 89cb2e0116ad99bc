//! The tools around a search.

use std::task::Poll;

use brushfire::{Dijkstra, Moves, Path};

use super::weighted::{octile_astar, octile_costs};
use crate::common::contest::Arena;
use crate::common::maps::{Map, middle};
use crate::common::terrain::{effort, terrain};

pub fn run(arena: &mut Arena, maps: &[Map]) {
    for map in maps {
        let paused = |from, to| {
            let mut search = octile_astar().start(&map.grid, from, to).unwrap();
            loop {
                if let Poll::Ready(path) = search.advance(&map.grid, 10_000).unwrap() {
                    break path.unwrap().cost();
                }
            }
        };
        arena
            .contest("a paused search", &map.name, map.queries.len())
            .enter("path", || octile_costs(map), Vec::from)
            .enter("advance", || map.each(paused), Vec::from);
        smoothing(arena, map);
    }
    seeds(arena);
}

fn smoothing(arena: &mut Arena, map: &Map) {
    let find = || map.each(|from, to| octile_astar().path(&map.grid, from, to).unwrap().unwrap());
    let paths = std::cell::LazyCell::new(find);
    let shortening =
        |path: &Path| path.cost() / path.smooth(&map.grid, |open| *open).unwrap().length();
    let smooth = || paths.iter().filter(|path| path.steps() > 0).map(shortening).collect();
    arena.contest("smooth", &map.name, map.queries.len()).time(
        "smooth",
        smooth,
        |ratios: Vec<f64>| {
            assert!(ratios.iter().all(|&ratio| ratio > 1.0 - 1e-9));
            let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
            println!("On {}, a path is {mean:.3} times as long as its smoothed line", map.name);
        },
    );
}

/// A flee map, which seeds every cell, against the plain field that it is made from.
fn seeds(arena: &mut Arena) {
    let (name, heights) = &terrain();
    let dijkstra =
        Dijkstra::new(|from: &u16, to: &u16| Some(effort(*from, *to))).moves(Moves::EIGHT);
    let chase = || dijkstra.flow_field(heights, middle(heights)).unwrap();
    let seeds: Vec<_> = chase().iter().map(|(pos, cost)| (pos, -1.2 * cost)).collect();
    let flee = || dijkstra.seeded_flow_field(heights, seeds.iter().copied()).unwrap();
    arena
        .contest("every cell seeded", name, 1)
        .time("flow_field", chase, |field| assert_eq!(field.iter().count(), seeds.len()))
        .time("seeded_flow_field", flee, |field| {
            assert!(seeds.iter().all(|&(pos, seed)| field.get(pos).unwrap() <= seed));
        });
}
