//! The jobs that need no other crate.

pub mod bfs;
mod boards;
mod changing;
mod fleets;
mod floors;
mod games;
pub mod lines;
pub mod prepared;
mod rasters;
mod repair;
pub mod router;
mod scaling;
mod sealed;
pub mod slowest;
mod states;
mod thresholds;
mod tools;
pub mod voxels;
pub mod weighted;

use crate::common::contest::Arena;
use crate::common::maps::Map;

pub fn run(arena: &mut Arena, maps: &[Map]) {
    for run in [bfs::run, weighted::run, router::run, prepared::run, boards::run, tools::run] {
        run(arena, maps);
    }
    states::run(arena);
    changing::run(arena);
    repair::run(arena, maps);
    lines::run(arena, maps);
    games::run(arena, maps);
    slowest::run(arena, maps);
    fleets::run(arena);
    rasters::run(arena);
    floors::run(arena);
    sealed::run(arena);
    scaling::run(arena);
    voxels::run(arena);
    thresholds::run(arena);
}
