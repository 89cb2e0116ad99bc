//! How time grows with the grid.

use std::cell::LazyCell;
use std::hint::black_box;

use brushfire::{Bfs, ByTerrain, Distances, Grid, Moves, Pos};

use crate::bfs::{cost, floats, table};
use crate::contest::Arena;
use crate::maps::{hills, middle, scatter};
use crate::rivals::{FOUR, Flat, node};
use crate::weighted::{cost_field, costs, effort};

/// The side of a 2048² grid, and of one with ten times the cells.
const SCALES: [(&str, usize); 2] = [("2048²", 2048), ("6476²", 6476)];

pub fn run(arena: &mut Arena) {
    let bfs = Bfs::new(ByTerrain);
    for (name, walls) in [("open", 0.0), ("10% walls", 0.1)] {
        let field = |grid: &Grid<bool>| bfs.distances(grid, middle(grid)).unwrap();
        let agrees = |grid: &Grid<bool>, field| {
            let flat = Flat::new(grid);
            let steps = flat.textbook([node(middle(grid))], None, FOUR, |at, by| flat.walk(at, by));
            assert!(table(field) == floats(steps));
        };
        per_cell(arena, &format!("steps, {name}"), |side| scatter(side, walls), field, agrees);
    }
    let field = |heights: &Grid<u16>| cost_field(heights, Moves::FOUR, middle(heights));
    let agrees = |heights: &Grid<u16>, field| {
        let expected = Flat::new(heights).heap_search(node(middle(heights)), FOUR, effort);
        assert!(costs(field) == expected);
    };
    per_cell(arena, "costs, hills", hills, field, agrees);
    short_queries(arena);
}

fn short_queries(arena: &mut Arena) {
    let bfs = Bfs::new(ByTerrain);
    let grids = SCALES.map(|(name, side)| {
        (name, LazyCell::new(move || Grid::from_elem((side, side), true).unwrap()))
    });
    // From every alignment to the blocks that the search works in.
    let starts = |grid| -> [Pos; 16] {
        std::array::from_fn(|nth| Pos::new(middle(grid).row + nth, middle(grid).col + 3 * nth))
    };
    let mut paths = arena.contest("20 steps", "path", 16);
    for (name, grid) in &grids {
        let path = move |from: Pos| cost(bfs.path(grid, from, (from.row + 8, from.col + 12)));
        paths.time(name, move || starts(&**grid).map(path), |steps| assert_eq!(steps, [20.0; 16]));
    }
    drop(paths);
    let mut ranges = arena.contest("20 steps", "range", 16);
    for (name, grid) in &grids {
        let range = move |from| bfs.max_steps(20).distances(grid, from).unwrap();
        let are_diamonds = |ranges: [Distances; 16]| {
            assert!(ranges.iter().all(|range| range.iter().count() == 841))
        };
        ranges.time(name, move || starts(&**grid).map(range), are_diamonds);
    }
}

/// Races ten fields at the smaller of the [`SCALES`] against one at the larger.
fn per_cell<T, O>(
    arena: &mut Arena,
    name: &str,
    generate: impl Fn(usize) -> Grid<T>,
    field: impl Fn(&Grid<T>) -> O,
    check: impl Fn(&Grid<T>, O),
) {
    let (generate, field, cells) = (&generate, &field, SCALES[1].1.pow(2));
    // Built only if a benchmark that was asked for needs them.
    let grids = SCALES.map(|(name, side)| (name, side, LazyCell::new(move || generate(side))));
    let mut contest = arena.contest("whole fields, a cell", name, cells);
    for (name, side, grid) in &grids {
        let run = move || {
            (1..cells.div_ceil(side * side)).for_each(|_| drop(black_box(field(grid))));
            field(grid)
        };
        contest.time(name, run, |output| check(grid, output));
    }
}
