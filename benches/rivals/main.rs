//! Runs the crate's own benchmarks and races it against other crates, then draws the README's
//! chart.

mod chart;
#[path = "../common/mod.rs"]
mod common;
mod hierarchical;
#[path = "../ratios/jobs/mod.rs"]
mod jobs;
mod lines;
mod paths;
mod puzzles;
mod voxels;

fn main() {
    let (mut arena, maps) = (common::contest::Arena::new(), common::maps::load());
    jobs::run(&mut arena, &maps);
    paths::run(&mut arena, &maps);
    hierarchical::run(&mut arena, &maps);
    lines::run(&mut arena, &maps);
    voxels::run(&mut arena);
    puzzles::each(|name, ours, rival| {
        let one = |cost| vec![cost];
        arena.contest("crates: puzzles", name, 1).enter("with_state", ours, one).enter(
            "pathfinding",
            rival,
            one,
        );
    });
    arena.print_tables();
    if let Some(file) = std::env::var_os("BRUSHFIRE_CHART") {
        let svg = chart::svg(&arena).expect("the chart needs all of its benchmarks to run");
        // Cargo runs a benchmark in its own package's folder.
        let file = std::path::Path::new("../..").join(file);
        std::fs::write(file, svg).expect("BRUSHFIRE_CHART cannot be written");
    }
}
