//! Times brushfire beside its rivals with criterion, checks that their answers agree, and prints
//! the tables of ratios. `cargo bench -- <regex>` runs a part; docs/performance.md has the method.

mod bfs;
mod boards;
mod chart;
mod contest;
mod maps;
mod rivals;
mod router;
mod scaling;
mod weighted;

fn main() {
    let (mut arena, maps) = (contest::Arena::new(), maps::load());
    for run in [bfs::run, weighted::run, router::run, boards::run] {
        run(&mut arena, &maps);
    }
    scaling::run(&mut arena);
    arena.print_tables();
    if let Some(file) = std::env::var_os("BRUSHFIRE_CHART") {
        let svg = chart::svg(&arena).expect("the chart needs all of its benchmarks to run");
        std::fs::write(file, svg).expect("BRUSHFIRE_CHART cannot be written");
    }
}
