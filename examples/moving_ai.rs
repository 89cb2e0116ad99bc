//! Runs a Moving AI benchmark, and checks every length against the published one.
//!
//!     cargo run --release --example moving_ai -- MAP SCEN [--engine router]

#[path = "common/exit.rs"]
mod exit;
#[path = "common/input.rs"]
mod input;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use brushfire::movingai::{self, Tile};
use brushfire::{AStar, ByTerrain, Moves, Router, Uniform};
use clap::{Parser, ValueEnum};
use indicatif::ProgressIterator;

/// Runs every scenario of a Moving AI benchmark.
#[derive(Parser)]
struct Options {
    /// The .map file
    map: PathBuf,
    /// The .scen file
    scen: PathBuf,
    #[arg(long, value_enum, default_value = "astar")]
    engine: Engine,
}

#[derive(Clone, Copy, ValueEnum)]
enum Engine {
    /// Nothing is prepared
    Astar,
    /// Prepared once for the map
    Router,
}

fn main() -> ExitCode {
    exit::finish(run(&Options::parse()))
}

fn run(options: &Options) -> Result<()> {
    let map = input::load(&options.map, movingai::parse_map)?;
    let scenarios = input::load(&options.scen, movingai::parse_scenarios)?;
    for (nth, scenario) in (1..).zip(&scenarios) {
        let ((rows, cols), name) = (scenario.dim, options.scen.display());
        ensure!(
            scenario.dim == map.dim(),
            "{name}: scenario {nth} is for a map {cols} wide and {rows} high, but this one is {} by {}",
            map.ncols(),
            map.nrows()
        );
    }

    let mut out = io::stdout().lock();
    let astar = AStar::new(Uniform(ByTerrain), 1.0).moves(Moves::EIGHT);
    let start = Instant::now();
    // A router knows only floors and walls, and land and water are each a wall to the other.
    let routers = match options.engine {
        Engine::Astar => None,
        Engine::Router => {
            let on_land = Router::new(&map, Tile::is_land, Moves::EIGHT)?;
            let on_water = Router::new(&map, |tile| *tile == Tile::Water, Moves::EIGHT)?;
            writeln!(out, "Prepared in {:.1?}", start.elapsed())?;
            Some((on_land, on_water))
        }
    };

    let (mut matched, mut time) = (0, Duration::ZERO);
    for scenario in scenarios.iter().progress() {
        let (from, to, start) = (scenario.start, scenario.goal, Instant::now());
        let path = match &routers {
            None => astar.path(&map, from, to)?,
            Some((on_land, _)) if map[from].is_land() => on_land.path(from, to)?,
            Some((_, on_water)) => on_water.path(from, to)?,
        };
        time += start.elapsed();
        let length = path.map_or(f64::INFINITY, |path| path.cost());
        if (length - scenario.length).abs() <= movingai::TOLERANCE {
            matched += 1;
        } else {
            writeln!(
                out,
                "From {from} to {to}: {length:.3}, but {} is published",
                scenario.length
            )?;
        }
    }
    let each = time.div_f64(scenarios.len().max(1) as f64);
    writeln!(out, "{matched} of {} lengths matched, in {each:.1?} a query", scenarios.len())?;
    ensure!(matched == scenarios.len(), "{} lengths did not match", scenarios.len() - matched);
    Ok(())
}
