//! `CostRouter` against `hierarchical_pathfinding`, whose paths are not optimal. Both move four
//! ways, because the rival's diagonals have length 1 and cut corners. The rival has its default
//! features, so it prepares and edits on every core.

use std::cell::LazyCell;

use brushfire::{CellCost, CostRouter, Dijkstra, Grid, Moves, Pos};
use hierarchical_pathfinding::prelude::{ManhattanNeighborhood, PathCache, PathCacheConfig};

use crate::common::contest::Arena;
use crate::common::maps::Map;
use crate::common::terrain::{banded, terrain, toll};
use crate::jobs::bfs::cost;
use crate::jobs::prepared::routed_costs;
use crate::jobs::slowest::{print_cost_router_edit_times, print_edit_times, with_large_map};

/// The rival's default size of chunk, and the larger ones that its docs advise for large maps.
const CHUNKS: [(&str, usize); 4] =
    [("chunks of 8", 8), ("chunks of 16", 16), ("chunks of 32", 32), ("chunks of 64", 64)];

type Xy = (usize, usize);

struct Rival {
    width: usize,
    /// The cost of each cell in reading order, with -1 for a wall.
    tolls: Vec<i8>,
    cache: PathCache<ManhattanNeighborhood>,
}

fn rival_toll(cell: &u8) -> i8 {
    toll(cell).map_or(-1, |toll| toll as i8)
}

fn reader(tolls: &[i8], width: usize) -> impl Fn(Xy) -> isize + Sync {
    move |(x, y)| tolls[y * width + x].into()
}

impl Rival {
    fn new(grid: &Grid<u8>, chunk_size: usize) -> Self {
        let (height, width) = grid.dim();
        let tolls = Vec::from_iter(grid.iter().map(|(_, cell)| rival_toll(cell)));
        let cache = PathCache::new(
            (width, height),
            reader(&tolls, width),
            ManhattanNeighborhood::new(width, height),
            PathCacheConfig::with_chunk_size(chunk_size),
        );
        Self { width, tolls, cache }
    }

    /// Lists the path's cells, as brushfire does, but without the first.
    fn path(&self, from: Pos, to: Pos) -> Option<Vec<Xy>> {
        let tolls = reader(&self.tolls, self.width);
        Some(self.cache.find_path(from.xy(), to.xy(), &tolls)?.resolve(&tolls))
    }

    fn set(&mut self, pos: Pos, cell: u8) {
        self.tolls[pos.row * self.width + pos.col] = rival_toll(&cell);
        self.cache.tiles_changed(&[pos.xy()], reader(&self.tolls, self.width));
    }
}

fn router(tolls: &Grid<u8>) -> CostRouter {
    CostRouter::new(tolls, toll, Moves::FOUR).unwrap()
}

pub fn run(arena: &mut Arena, maps: &[Map]) {
    let (_, heights) = terrain();
    for map in maps {
        queries(arena, map, &banded(&map.grid, &heights));
    }
    with_large_map(maps, |map| new_and_edits(arena, map, &banded(&map.grid, &heights)));
}

/// Checks that `cells` lead from one end of the query to the other, and returns what they cost.
fn walk(tolls: &Grid<u8>, (from, to): (Pos, Pos), cells: Option<Vec<Xy>>) -> f64 {
    let (mut at, mut total) = (from, 0.0);
    for next in cells.unwrap().into_iter().map(|(x, y)| Pos::new(y, x)) {
        let length = at.row.abs_diff(next.row) + at.col.abs_diff(next.col);
        assert!(length <= 1);
        total += length as f64 * f64::from(toll(&tolls[next]).unwrap());
        at = next;
    }
    assert_eq!(at, to);
    total
}

fn queries(arena: &mut Arena, map: &Map, tolls: &Grid<u8>) {
    let best = &LazyCell::new(|| {
        map.each(|from, to| cost(Dijkstra::new(CellCost(toll)).path(tolls, from, to)))
    });
    let ours = LazyCell::new(|| router(tolls));
    let mut contest = arena.contest("crates: hierarchical", &map.name, map.queries.len());
    contest.time("CostRouter", || routed_costs(&ours, map), |costs| assert_eq!(costs, **best));
    for (name, chunk_size) in CHUNKS {
        let rival = LazyCell::new(move || Rival::new(tolls, chunk_size));
        let print_excess = |paths: Vec<_>| {
            let costs = map.queries.iter().zip(paths).map(|(&ends, path)| walk(tolls, ends, path));
            let excess = costs.sum::<f64>() / best.iter().sum::<f64>() - 1.0;
            assert!(excess >= 0.0);
            println!("On {} with {name}, paths cost {:.1}% too much.", map.name, 100.0 * excess);
        };
        contest.time(name, move || map.each(|from, to| rival.path(from, to)), print_excess);
    }
}

fn new_and_edits(arena: &mut Arena, map: &Map, tolls: &Grid<u8>) {
    let mut contest = arena.contest("crates: hierarchical, new and edits", &map.name, 1);
    let our_edits = |ours| print_cost_router_edit_times("a four-way CostRouter", map, &ours);
    contest.time("CostRouter", || router(tolls), our_edits);
    for (name, chunk_size) in CHUNKS {
        let new = move || Rival::new(tolls, chunk_size);
        // The rival's queries change nothing that its edits depend on, so they are left out.
        contest.time(name, new, |_| print_edit_times(name, map, new, |_, _, _| (), Rival::set));
    }
}
