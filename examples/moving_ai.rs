//! Runs a Moving AI benchmark, and checks every length against the published one.
//!
//!     cargo run --release --example moving_ai -- MAP SCEN [--engine ENGINE]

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
use brushfire::{AStar, ByTerrain, CostRouter, Error, Grid, Moves, Path, Pos, Router, Uniform};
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
    /// The same with landmarks
    Landmarks,
    /// Prepared as for a map of costs
    CostRouter,
}

type Finder<'a> = Box<dyn Fn(Pos, Pos) -> Result<Option<Path>, Error> + 'a>;

impl Engine {
    /// Prepares to find paths over the tiles that `is_open` picks.
    fn finder(self, map: &Grid<Tile>, is_open: fn(&Tile) -> bool) -> Result<Finder<'_>, Error> {
        let by_router = |router: Router| Box::new(move |from, to| router.path(from, to));
        Ok(match self {
            Self::Astar => {
                let astar = AStar::new(Uniform(ByTerrain), 1.0).moves(Moves::EIGHT);
                Box::new(move |from, to| astar.path(map, from, to))
            }
            Self::Router => by_router(Router::new(map, is_open, Moves::EIGHT)?),
            Self::Landmarks => by_router(Router::new(map, is_open, Moves::EIGHT)?.with_landmarks()),
            Self::CostRouter => {
                let router = CostRouter::new(map, |tile| is_open(tile).then_some(1), Moves::EIGHT)?;
                Box::new(move |from, to| router.path(from, to))
            }
        })
    }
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
    let start = Instant::now();
    // A router knows only its own floors, and land and water are each a wall to the other.
    let on_land = options.engine.finder(&map, Tile::is_land)?;
    let on_water = options.engine.finder(&map, |tile| *tile == Tile::Water)?;
    writeln!(out, "Prepared in {:.1?}", start.elapsed())?;

    let (mut matched, mut time) = (0, Duration::ZERO);
    for scenario in scenarios.iter().progress() {
        let (from, to, start) = (scenario.start, scenario.goal, Instant::now());
        let path = if map[from].is_land() { on_land(from, to)? } else { on_water(from, to)? };
        time += start.elapsed();
        let (found, published) = (path.map(|path| path.cost()), scenario.expected_length());
        let is_match = match (found, published) {
            (Some(found), Some(published)) => (found - published).abs() <= movingai::TOLERANCE,
            _ => found == published,
        };
        if is_match {
            matched += 1;
        } else {
            let [found, published] = [found, published]
                .map(|length| length.map_or("no path".to_owned(), |length| format!("{length:.3}")));
            writeln!(out, "From {from} to {to}: {found}, but {published} is published")?;
        }
    }
    let each = time.div_f64(scenarios.len().max(1) as f64);
    writeln!(out, "{matched} of {} lengths matched, in {each:.1?} a query", scenarios.len())?;
    ensure!(matched == scenarios.len(), "{} lengths did not match", scenarios.len() - matched);
    Ok(())
}
