//! Prints the peak memory on the puzzles. It is a program of its own, since counting slows every
//! allocation.

#[path = "../common/mod.rs"]
#[expect(dead_code, reason = "only the mazes are needed")]
mod common;
mod puzzles;

fn main() {
    println!("| Puzzle | brushfire, MB | pathfinding, MB |\n|---|--:|--:|");
    puzzles::each(|name, ours, rival| {
        let [ours, rival] =
            [ours, rival].map(|solve| allocation_counter::measure(|| _ = solve()).bytes_max);
        println!("| {name} | {:.1} | {:.1} |", ours as f64 / 1e6, rival as f64 / 1e6);
    });
}
