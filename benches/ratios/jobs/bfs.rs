//! The fewest steps.

use std::hint::black_box;

use brushfire::hill::{Elevation, Heightmap};
use brushfire::{Bfs, ByTerrain, Moves, Path, Pos, shortest_path};

use crate::common::by_hand::{EIGHT, FOUR, Flat, KNIGHT, Node, node};
use crate::common::contest::Arena;
use crate::common::maps::Map;

/// Fields start from this many of a map's queries.
pub const FIELDS: usize = 5;

pub fn run(arena: &mut Arena, maps: &[Map]) {
    for map in maps {
        paths(arena, map);
        distances(arena, ("distances, four ways", map), (Moves::FOUR, FOUR), Flat::walk);
        distances(arena, ("distances, eight ways", map), (Moves::EIGHT, EIGHT), Flat::walk);
        let jump = |flat: &Flat<bool>, from, by| flat.step(from, by, |_, is_open| is_open);
        distances(arena, ("distances, a knight's moves", map), (leaps(&KNIGHT), KNIGHT), jump);
    }
    puzzle(arena);
}

pub fn leaps(offsets: &[Node]) -> Moves {
    Moves::offsets(offsets.iter().map(|&(down, right)| (down as isize, right as isize))).unwrap()
}

impl Map {
    pub fn sources(&self) -> [Pos; FIELDS] {
        std::array::from_fn(|nth| self.queries[nth * self.queries.len() / FIELDS].0)
    }
}

pub fn cost(path: Result<Option<Path>, brushfire::Error>) -> f64 {
    path.unwrap().map_or(f64::INFINITY, |path| path.cost())
}

pub fn floats(steps: impl IntoIterator<Item = u32>) -> Vec<f64> {
    steps.into_iter().map(f64::from).collect()
}

/// A job that runs `field` from each of `sources` and keeps the last result.
pub fn fields<O>(sources: [Pos; FIELDS], field: impl Fn(Pos) -> O) -> impl FnMut() -> O {
    move || {
        sources[1..].iter().for_each(|&source| drop(black_box(field(source))));
        field(sources[0])
    }
}

pub fn steps(path: Vec<Node>) -> f64 {
    (path.len() - 1) as f64
}

fn paths(arena: &mut Arena, map: &Map) {
    let flat = &Flat::new(&map.grid);
    let textbook = |from, to| steps(flat.textbook_path([node(from)], node(to), |_, open| open));
    arena
        .contest("path, four ways", &map.name, map.queries.len())
        .enter(
            "shortest_path",
            || map.each(|from, to| cost(shortest_path(&map.grid, from, to))),
            Vec::from,
        )
        .enter("textbook", || map.each(textbook), Vec::from);

    let letters = map.grid.map(|&open| if open { '.' } else { '#' });
    let bfs = Bfs::new(|_: &char, to: &char| *to != '#');
    arena
        .contest("path by a closure over chars", &map.name, map.queries.len())
        .enter("Bfs", || map.each(|from, to| cost(bfs.path(&letters, from, to))), Vec::from)
        .enter("textbook", || map.each(textbook), Vec::from);
}

/// Races a step table against a textbook search in which `step` says where each move leads.
pub fn distances<const N: usize>(
    arena: &mut Arena,
    (job, map): (&'static str, &Map),
    (moves, offsets): (Moves, [Node; N]),
    step: impl Fn(&Flat<bool>, Node, Node) -> Option<Node>,
) {
    let (flat, sources) = (Flat::new(&map.grid), map.sources());
    let ours = |source| {
        Bfs::new(ByTerrain).moves(moves).distances(&map.grid, source).unwrap().to_array(u32::MAX)
    };
    let textbook =
        |source| flat.textbook([node(source)], None, offsets, |at, by| step(&flat, at, by));
    arena.contest(job, &map.name, FIELDS).enter("Bfs", fields(sources, ours), floats).enter(
        "textbook",
        fields(sources, textbook),
        floats,
    );
}

fn puzzle(arena: &mut Arena) {
    let text = include_str!("../../../examples/data/spiral.txt");
    let map: Heightmap = text.parse().unwrap();
    let heights = map.grid.map(|cell| cell.height());
    let flat = Flat::new(&heights);
    let climbs = |from: u8, to: u8| to <= from + 1;
    let closure = Bfs::new(|from: &u8, to: &u8| climbs(*from, *to));
    let (start, end, one) = (map.start, map.end, |steps| vec![steps]);
    let textbook = || steps(flat.textbook_path([node(start)], node(end), climbs));
    arena
        .contest("spiral.txt", "from S", 1)
        .enter("brushfire", || cost(shortest_path(&map.grid, start, end)), one)
        .enter("textbook", textbook, one);
    arena
        .contest("spiral.txt", "from S, by a closure", 1)
        .enter("brushfire", || cost(closure.path(&heights, start, end)), one)
        .enter("textbook", textbook, one);

    // On one input, a processor would learn the rival's branches by heart.
    let maps = [(false, false), (false, true), (true, false), (true, true)]
        .map(|flips| mirrored(text, flips));
    let flats = maps.each_ref().map(|map| Flat::new(&map.grid.map(|cell| cell.height())));
    let is_lowest = |cell: &Elevation| *cell == Elevation::LOWEST;
    let ours = || maps.each_ref().map(|map| cost(shortest_path(&map.grid, is_lowest, map.end)));
    let backwards = |nth: usize| {
        steps(flats[nth].path_to_nearest(
            node(maps[nth].end),
            |height| height == 0,
            |from, to| climbs(to, from),
        ))
    };
    arena
        .contest("spiral.txt", "from all lowest cells, in four mirror images", maps.len())
        .enter("brushfire", ours, Vec::from)
        .enter("textbook", || [0, 1, 2, 3].map(backwards), Vec::from);
}

fn mirrored(text: &str, (flips_rows, flips_cols): (bool, bool)) -> Heightmap {
    let flip = |text: &str| if flips_cols { text.chars().rev().collect() } else { text.to_owned() };
    let mut lines: Vec<String> = text.lines().map(flip).collect();
    if flips_rows {
        lines.reverse();
    }
    lines.join("\n").parse().unwrap()
}
