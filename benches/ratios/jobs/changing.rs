//! A large map that turns into another, a patch at a time, between bursts of queries. Its sizes are
//! those of the largest map in the dynamic track of the Grid-based Path Planning Competition.

use std::cell::LazyCell;

use brushfire::{CostRouter, Grid, Moves, Pos, Router};
use fastrand::Rng;

use super::bfs::cost;
use super::router::prepare;
use super::weighted::octile_astar;
use crate::common::contest::Arena;
use crate::common::maps::islands;

const SIDE: usize = 1024;
const BURSTS: usize = 110;
const QUERIES_PER_BURST: usize = 20;

/// With widths of up to 24 cells, this makes about 5,500 patches.
const PATCH_HEIGHT: usize = 15;

type Patch = Vec<(Pos, bool)>;

struct Story {
    first_map: Grid<bool>,
    bursts: Vec<Burst>,
}

struct Burst {
    patches: Vec<Patch>,
    queries: Vec<(Pos, Pos)>,
}

pub fn run(arena: &mut Arena) {
    let story = &LazyCell::new(Story::new);
    let by_astar = || {
        story.play(
            story.first_map.clone(),
            |grid, patch| patch.iter().for_each(|&(pos, open)| grid[pos] = open),
            |grid, from, to| cost(octile_astar().path(grid, from, to)),
        )
    };
    let by_router = || {
        story.play(
            prepare(&story.first_map, Moves::EIGHT),
            |router, patch| router.set_many(patch.iter().copied()).unwrap(),
            |router, from, to| cost(router.path(from, to)),
        )
    };
    let by_cost_router = || {
        let price = |&(pos, open): &(Pos, bool)| (pos, open.then_some(1.0));
        story.play(
            CostRouter::new(&story.first_map, |open| open.then_some(1), Moves::EIGHT).unwrap(),
            |router, patch| router.set_many(patch.iter().map(price)).unwrap(),
            |router, from, to| cost(router.path(from, to)),
        )
    };
    arena
        .contest("a changing map", "Router", BURSTS * QUERIES_PER_BURST)
        .enter("router", by_router, Vec::from)
        .enter("AStar", by_astar, Vec::from);
    arena
        .contest("a changing map", "CostRouter", BURSTS * QUERIES_PER_BURST)
        .enter("router", by_cost_router, Vec::from)
        .enter("AStar", by_astar, Vec::from);
}

impl Story {
    fn new() -> Self {
        let mut rng = Rng::with_seed(8);
        let first_map = islands(SIDE, 1);
        let patches = patches_of(&islands(SIDE, 2), &mut rng);
        let mut router = prepare(&first_map, Moves::EIGHT);
        let burst = |nth: usize| {
            let patches =
                &patches[nth * patches.len() / BURSTS..(nth + 1) * patches.len() / BURSTS];
            router.set_many(patches.concat()).unwrap();
            Burst { patches: patches.to_vec(), queries: connected_pairs(&router, &mut rng) }
        };
        Self { bursts: (0..BURSTS).map(burst).collect(), first_map }
    }

    /// The cost of each query.
    fn play<E>(
        &self,
        mut engine: E,
        lay: impl Fn(&mut E, &Patch),
        ask: impl Fn(&E, Pos, Pos) -> f64,
    ) -> Vec<f64> {
        let mut costs = Vec::new();
        for burst in &self.bursts {
            burst.patches.iter().for_each(|patch| lay(&mut engine, patch));
            costs.extend(burst.queries.iter().map(|&(from, to)| ask(&engine, from, to)));
        }
        costs
    }
}

/// Rectangles that cover a map, band by band.
fn patches_of(map: &Grid<bool>, rng: &mut Rng) -> Vec<Patch> {
    let mut patches = Vec::new();
    for top in (0..SIDE).step_by(PATCH_HEIGHT) {
        let mut left = 0;
        while left < SIDE {
            let right = SIDE.min(left + rng.usize(2..=24));
            let rows = top..SIDE.min(top + PATCH_HEIGHT);
            let cells = rows.flat_map(|row| (left..right).map(move |col| Pos::new(row, col)));
            patches.push(cells.map(|pos| (pos, map[pos])).collect());
            left = right;
        }
    }
    patches
}

fn connected_pairs(router: &Router, rng: &mut Rng) -> Vec<(Pos, Pos)> {
    let mut pick = || Pos::new(rng.usize(..SIDE), rng.usize(..SIDE));
    let pairs = std::iter::repeat_with(|| (pick(), pick()));
    pairs
        .filter(|&(from, to)| router.connected(from, to).unwrap())
        .take(QUERIES_PER_BURST)
        .collect()
}
