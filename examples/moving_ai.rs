//! Runs a Moving AI benchmark, and checks every length against the one in its scenario file.
//!
//!     cargo run --release --example moving_ai -- [MAP SCEN] [--engine ENGINE]

#[path = "common/exit.rs"]
mod exit;
#[path = "common/input.rs"]
mod input;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use brushfire::movingai::{self, Scenario, Tile};
use brushfire::{AStar, AnyAngleRouter, ByTerrain, CostRouter, Router, Uniform};
use brushfire::{Error, Grid, Moves, Path, Point, Pos};
use clap::{Parser, ValueEnum};
use indicatif::ProgressIterator;

const YARD: &str = include_str!("data/yard.map");
const YARD_BY_STEPS: &str = include_str!("data/yard.scen");
const YARD_AT_ANY_ANGLE: &str = include_str!("data/yard-any-angle.scen");

/// Runs every scenario of a Moving AI benchmark. The public ones are at movingai.com.
#[derive(Parser)]
struct Options {
    /// The .map file [default: a small map that is bundled]
    #[arg(requires = "scen")]
    map: Option<PathBuf>,
    /// The .scen file
    scen: Option<PathBuf>,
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
    /// Straight lines between the cells' top left corners, for a .scen file of Euclidean lengths
    AnyAngle,
}

/// Gives the length of the shortest way between two cells.
type Finder<'a> = Box<dyn Fn(Pos, Pos) -> Result<Option<f64>, Error> + 'a>;

impl Engine {
    /// Prepares to find paths over the tiles that `is_open` picks.
    fn finder(self, map: &Grid<Tile>, is_open: fn(&Tile) -> bool) -> Result<Finder<'_>, Error> {
        let cost = |path: Option<Path>| path.map(|path| path.cost());
        let by_router = |router: Router| Box::new(move |from, to| router.path(from, to).map(cost));
        Ok(match self {
            Self::Astar => {
                let astar = AStar::new(Uniform(ByTerrain), 1.0).moves(Moves::EIGHT);
                Box::new(move |from, to| astar.path(map, from, to).map(cost))
            }
            Self::Router => by_router(Router::new(map, is_open, Moves::EIGHT)?),
            Self::Landmarks => by_router(Router::new(map, is_open, Moves::EIGHT)?.with_landmarks()),
            Self::CostRouter => {
                let router = CostRouter::new(map, |tile| is_open(tile).then_some(1), Moves::EIGHT)?;
                Box::new(move |from, to| router.path(from, to).map(cost))
            }
            Self::AnyAngle => {
                let router = AnyAngleRouter::new(map, is_open)?;
                let corner = |pos: Pos| Point::new(pos.row as f64, pos.col as f64);
                Box::new(move |from, to| {
                    Ok(router.path(corner(from), corner(to))?.map(|line| line.length()))
                })
            }
        })
    }
}

/// A router knows only its own floors, and land and water are each a wall to the other.
fn prepare(engine: Engine, map: &Grid<Tile>) -> Result<Finder<'_>, Error> {
    let on_land = engine.finder(map, Tile::is_land)?;
    let on_water = engine.finder(map, |tile| *tile == Tile::Water)?;
    Ok(Box::new(
        move |from, to| {
            if map[from] == Tile::Water { on_water(from, to) } else { on_land(from, to) }
        },
    ))
}

fn is_match(found: Option<f64>, scenario: &Scenario) -> bool {
    match (found, scenario.expected_length()) {
        (Some(found), Some(expected)) => (found - expected).abs() <= movingai::TOLERANCE,
        (found, expected) => found == expected,
    }
}

/// Names the engine for the other kind of length, if that engine matches every scenario.
fn advice(engine: Engine, map: &Grid<Tile>, scenarios: &[Scenario]) -> &'static str {
    let (other, advice) = match engine {
        Engine::AnyAngle => {
            (Engine::Router, ". They are by eight-way steps: drop `--engine any-angle`")
        }
        _ => (Engine::AnyAngle, ". They are Euclidean: give `--engine any-angle`"),
    };
    let matches_all = prepare(other, map).is_ok_and(|finder| {
        scenarios.iter().progress().all(|scenario| {
            finder(scenario.start, scenario.goal).is_ok_and(|found| is_match(found, scenario))
        })
    });
    if matches_all { advice } else { "" }
}

fn main() -> ExitCode {
    exit::finish(run(&Options::parse()))
}

fn load(options: &Options) -> Result<(Grid<Tile>, Vec<Scenario>)> {
    let (Some(map), Some(scen)) = (&options.map, &options.scen) else {
        let scen = if matches!(options.engine, Engine::AnyAngle) {
            YARD_AT_ANY_ANGLE
        } else {
            YARD_BY_STEPS
        };
        return Ok((movingai::parse_map(YARD)?, movingai::parse_scenarios(scen)?));
    };
    let map = input::load(map, movingai::parse_map)?;
    let scenarios = input::load(scen, movingai::parse_scenarios)?;
    ensure!(!scenarios.is_empty(), "{} has no scenarios", scen.display());
    for (nth, scenario) in (1..).zip(&scenarios) {
        let (rows, cols) = scenario.dim;
        ensure!(
            scenario.dim == map.dim(),
            "{}: scenario {nth} is for a map {cols} wide and {rows} high, but this one is {} by {}",
            scen.display(),
            map.ncols(),
            map.nrows()
        );
    }
    Ok((map, scenarios))
}

fn run(options: &Options) -> Result<()> {
    let (map, scenarios) = load(options)?;
    let mut out = io::stdout().lock();
    let start = Instant::now();
    let finder = prepare(options.engine, &map)?;
    writeln!(out, "Prepared in {:.1?}", start.elapsed())?;

    let mut matched = 0;
    let mut time = Duration::ZERO;
    for scenario in scenarios.iter().progress() {
        let start = Instant::now();
        let found = finder(scenario.start, scenario.goal)?;
        time += start.elapsed();
        if is_match(found, scenario) {
            matched += 1;
        } else {
            let [found, expected] = [found, scenario.expected_length()]
                .map(|length| length.map_or("no path".to_owned(), |length| format!("{length:.3}")));
            let Scenario { start, goal, .. } = scenario;
            writeln!(out, "From {start} to {goal}: {found}, but the scenario has {expected}")?;
        }
    }
    let each = time.div_f64(scenarios.len() as f64);
    writeln!(out, "{matched} of {} lengths matched, in {each:.1?} a query", scenarios.len())?;
    if matched < scenarios.len() {
        let advice = advice(options.engine, &map, &scenarios);
        bail!("{} of the lengths did not match{advice}", scenarios.len() - matched);
    }
    Ok(())
}
