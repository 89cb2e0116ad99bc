//! Times brushfire beside searches written by hand, checks that their answers agree, and prints the
//! tables of ratios. `cargo bench -- <regex>` runs a part; docs/performance.md has the method.

#[path = "../common/mod.rs"]
mod common;
mod jobs;

fn main() {
    let mut arena = common::contest::Arena::new();
    jobs::run(&mut arena, &common::maps::load());
    arena.print_tables();
}
