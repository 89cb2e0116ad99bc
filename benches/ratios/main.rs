//! Times brushfire beside its rivals with criterion, checks that their answers agree, and prints
//! the tables of ratios. `cargo bench -- <regex>` runs a part; docs/performance.md has the method.

mod bfs;
mod contest;
mod maps;
mod rivals;
mod weighted;

fn main() {
    let mut arena = contest::Arena::new();
    let maps = maps::load();
    bfs::run(&mut arena, &maps);
    weighted::run(&mut arena, &maps);
    arena.print_tables();
}
