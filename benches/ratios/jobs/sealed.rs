//! Goals in shut rooms, against the same goals before their rooms were shut.

use std::time::Duration;

use brushfire::{AStar, Bfs, ByTerrain, Dijkstra, Grid, Moves, Pos, Uniform};

use crate::common::contest::{Arena, stopwatch};
use crate::common::maps::scatter;

/// The goals are this far apart.
const SPACING: usize = 220;

pub fn run(arena: &mut Arena) {
    for (name, side, walls) in
        [("open ground", 1024, 0.0), ("10% walls", 1024, 0.1), ("10% walls, 3238²", 3238, 0.1)]
    {
        let (open, shut, queries) = &rooms(scatter(side, walls));
        for (ways, moves) in [("four", Moves::FOUR), ("eight", Moves::EIGHT)] {
            macro_rules! race {
                ($engine:ident, $($argument:expr),+) => {
                    let engine = $engine::new($($argument),+).moves(moves);
                    let paths = |grid| queries
                        .iter()
                        .map(move |&(from, to)| engine.path(grid, from, to).unwrap());
                    let toward = || queries
                        .iter()
                        .filter_map(|&(from, to)| engine.path_toward(shut, from, to).unwrap());
                    let found = |expected| move |count: usize| assert_eq!(count, expected);
                    arena
                        .contest(
                            "sealed goal",
                            &format!("{name}/{}, {ways} ways", stringify!($engine)),
                            queries.len()
                        )
                        .time("unsealed", || paths(open).flatten().count(), found(queries.len()))
                        .time("path", || paths(shut).flatten().count(), found(0))
                        .time("path_toward", || toward().count(), found(queries.len()));
                };
            }
            race!(Bfs, ByTerrain);
            race!(AStar, Uniform(ByTerrain), 1.0);
            race!(Dijkstra, Uniform(ByTerrain));
        }
    }
    paused(arena);
}

/// Returns the map with 16 clearings, the same with a shut room of 10×10 cells in each clearing,
/// and a query of 100 steps that ends in each room.
fn rooms(mut open: Grid<bool>) -> (Grid<bool>, Grid<bool>, Vec<(Pos, Pos)>) {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut shut = open.clone();
    let mut queries = Vec::new();
    for nth in 0..16 {
        let [top, left] = [nth / 4, nth % 4].map(|nth| 150 + nth * SPACING + rng.usize(..16));
        let mut clear = |centre: Pos| {
            for (row, col) in
                (0..14 * 14).map(|nth| (centre.row + nth / 14 - 6, centre.col + nth % 14 - 6))
            {
                let ring = row
                    .abs_diff(top + 5)
                    .max(row.abs_diff(top + 6))
                    .max(col.abs_diff(left + 5).max(col.abs_diff(left + 6)));
                (open[(row, col)], shut[(row, col)]) = (true, ring != 6);
            }
            centre
        };
        let down = rng.usize(..=100);
        queries.push((
            clear(Pos::new(top + 5 - down, left + 105 - down)),
            clear(Pos::new(top + 5, left + 5)),
        ));
    }
    (open, shut, queries)
}

/// Prints the median and the longest time of a call of `advance`. A call's time is its least over
/// all the runs.
fn paused(arena: &mut Arena) {
    let (_, shut, queries) = &rooms(scatter(2048, 0.1));
    let astar = AStar::new(Uniform(ByTerrain), 1.0).moves(Moves::EIGHT);
    let mut calls: Vec<Duration> = Vec::new();
    let search_all = || {
        let mut nth = 0;
        for &(from, to) in queries {
            let mut search = astar.start(shut, from, to).unwrap();
            loop {
                let (progress, time) = stopwatch(|| search.advance(shut, 100).unwrap());
                calls.resize(calls.len().max(nth + 1), time);
                calls[nth] = calls[nth].min(time);
                nth += 1;
                if let std::task::Poll::Ready(path) = progress {
                    break assert!(path.is_none());
                }
            }
        }
    };
    arena.contest("sealed goal, paused", "2048²", queries.len()).time("advance", search_all, drop);
    calls.sort_unstable();
    if let Some(longest) = calls.last() {
        println!(
            "A call of advance takes {:.1?}, and at most {longest:.1?}",
            calls[calls.len() / 2]
        );
    }
}
