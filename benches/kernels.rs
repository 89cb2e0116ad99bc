//! Races the crate's kernels against each other, which its public API cannot. It shows what each
//! specialised loop earns, and what blocks lose on maps that are made to defeat them.

#![expect(dead_code, reason = "it shares its maps and rivals with the other benchmarks")]

mod common;

use brushfire::races::{JumpRace, Kernels, path_cost, route_cost, total_cost, total_steps};
use brushfire::{ByTerrain, CellCost, Grid, MeanCost, Moves, Pos, Step, Uniform};
use common::contest::Arena;
use common::maps;
use common::terrain::{banded, terrain, toll};

fn main() {
    let mut arena = Arena::new();
    flood(&mut arena);
    lazy_deletion(&mut arena);
    maps_that_defeat_blocks(&mut arena);
    patches(&mut arena);
    jump_points(&mut arena);
    arena.print_tables();
}

fn flood(arena: &mut Arena) {
    let maze = maps::maze(255, 1);
    arena
        .contest("the flood", "one-cell maze", 1)
        .enter("flood", || [total_steps(&maze, Kernels::Flood)], Vec::from)
        .enter("FIFO loop", || [total_steps(&maze, Kernels::CellByCell)], Vec::from);
}

/// A cart that goes straight for 4 to 10 steps at a time, from corner to corner.
fn lazy_deletion(arena: &mut Arena) {
    let digits = common::terrain::digits(141, 1);
    let next = |step: Step<'_, u8>, (heading, run): ([i8; 2], u8)| {
        let next = [step.offset.0 as i8, step.offset.1 as i8];
        let may_turn = run >= 4 && next != heading.map(|part| -part);
        let is_legal = if next == heading { run < 10 } else { may_turn };
        is_legal.then_some(((next, if next == heading { run + 1 } else { 1 }), 0.0))
    };
    let cost = |is_lazy| [route_cost(&digits, ([0, 1], 0), next, is_lazy)];
    arena.contest("lazy deletion", "cart", 1).enter("lazy", || cost(true), Vec::from).enter(
        "best-first loop",
        || cost(false),
        Vec::from,
    );
}

fn maps_that_defeat_blocks(arena: &mut Arena) {
    let mut race = |name: &str, job: &dyn Fn(Kernels) -> f64| {
        arena
            .contest("maps that defeat blocks", name, 1)
            .enter("cell by cell", || [job(Kernels::CellByCell)], Vec::from)
            .enter("as chosen", || [job(Kernels::AsChosen)], Vec::from);
    };
    let corridor = spiral(512);
    let road = corridor.map(|&is_road| if is_road { 1.0 } else { 1e6 });
    for (ways, moves) in [("four ways", Moves::FOUR), ("eight ways", Moves::EIGHT)] {
        race(&format!("spiral, {ways}"), &|kernels| {
            total_cost(&corridor, &Uniform(ByTerrain), moves, Pos::new(0, 0), kernels)
        });
        race(&format!("winding road, {ways}"), &|kernels| {
            total_cost(&road, &|_: &f64, to: &f64| Some(*to), moves, Pos::new(0, 0), kernels)
        });
    }
    let slow = |_: &bool, to: &bool| {
        Some(
            (0..20).fold(0.0, |sum: f64, _| std::hint::black_box(sum).cos()) + 2.0 * f64::from(*to),
        )
    };
    let ends = [Pos::new(250, 250), Pos::new(258, 262)];
    race("slow rule, short query", &|kernels| path_cost(&corridor, &slow, 0.7, ends, kernels));
}

/// The two block kernels for costs, on each kind of job that both can do.
fn patches(arena: &mut Arena) {
    let (_, heights) = terrain();
    for map in maps::load() {
        let tolls = &banded(&map.grid, &heights);
        let source = map.queries[0].0;
        let mut race = |job: &'static str, run: &dyn Fn(Kernels) -> f64| {
            arena
                .contest(job, &map.name, 1)
                .enter("patches", || [run(Kernels::Patches)], Vec::from)
                .enter("scans", || [run(Kernels::Scans)], Vec::from);
        };
        let (entry, mean) = (CellCost(toll), MeanCost(toll));
        let general = |from: &u8, to: &u8| Some(1 + toll(from)?.abs_diff(toll(to)?));
        race("patches: field, four ways", &|kernels| {
            total_cost(tolls, &entry, Moves::FOUR, source, kernels)
        });
        race("patches: field, eight ways", &|kernels| {
            total_cost(tolls, &entry, Moves::EIGHT, source, kernels)
        });
        race("patches: field of means", &|kernels| {
            total_cost(tolls, &mean, Moves::EIGHT, source, kernels)
        });
        race("patches: field by a closure", &|kernels| {
            total_cost(tolls, &general, Moves::FOUR, source, kernels)
        });
        let queries = || map.queries.iter().step_by(5).map(|&ends| <[Pos; 2]>::from(ends));
        race("patches: A*", &|kernels| {
            queries().map(|ends| path_cost(tolls, &entry, 1.0, ends, kernels)).sum()
        });
        race("patches: A* by means", &|kernels| {
            queries().map(|ends| path_cost(tolls, &mean, 1.0, ends, kernels)).sum()
        });
    }
}

/// One corridor from the top left corner to the middle.
fn spiral(side: usize) -> Grid<bool> {
    let is_open = |Pos { row, col }| {
        let ring = row.min(col).min(side - 1 - row).min(side - 1 - col);
        (ring % 2 == 0) ^ (row == ring + 1 && col == ring)
    };
    Grid::from_fn((side, side), is_open).unwrap()
}

fn jump_points(arena: &mut Arena) {
    for map in maps::load() {
        let race = JumpRace::new(&map.grid);
        arena
            .contest("jump points", &map.name, map.queries.len())
            .enter(
                "its own loop",
                || map.each(|from, to| race.in_its_own_loop(from, to)),
                Vec::from,
            )
            .enter(
                "best-first loop",
                || map.each(|from, to| race.in_the_best_first_loop(from, to)),
                Vec::from,
            );
    }
}
