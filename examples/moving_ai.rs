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
use brushfire::ndarray::Array3;
use brushfire::{AStar, AnyAngleRouter, ByTerrain, CostRouter, Router, Uniform};
use brushfire::{Error, Grid, Moves, Passable, Path, Point, Pos, voxel};
use clap::{Parser, ValueEnum};
use indicatif::ProgressIterator;

const YARD: &str = include_str!("data/yard.map");
const YARD_BY_STEPS: &str = include_str!("data/yard.scen");
const YARD_AT_ANY_ANGLE: &str = include_str!("data/yard-any-angle.scen");

/// Runs every scenario of a Moving AI benchmark. The public ones are at movingai.com.
#[derive(Parser)]
struct Options {
    /// The .map or .3dmap file [default: a small map that is bundled]
    #[arg(requires = "scen")]
    map: Option<PathBuf>,
    /// The .scen or .3dscen file
    scen: Option<PathBuf>,
    #[arg(long, value_enum, default_value = "astar")]
    engine: Engine,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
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

/// A router has one set of open cells, but no step leads between land and water. So each gets a
/// finder of its own.
fn prepare(engine: Engine, map: &Grid<Tile>) -> Result<Finder<'_>, Error> {
    let on_land = engine.finder(map, Tile::is_land)?;
    let on_water = engine.finder(map, |tile| *tile == Tile::Water)?;
    Ok(Box::new(
        move |from, to| {
            if map[from] == Tile::Water { on_water(from, to) } else { on_land(from, to) }
        },
    ))
}

fn is_match(found: Option<f64>, expected: Option<f64>) -> bool {
    match (found, expected) {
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
            finder(scenario.start, scenario.goal)
                .is_ok_and(|found| is_match(found, scenario.expected_length()))
        })
    });
    if matches_all { advice } else { "" }
}

fn main() -> ExitCode {
    exit::finish(run(&Options::parse()))
}

enum Map {
    Flat(Grid<Tile>),
    Voxels(Array3<bool>),
}

/// The header of a map in three dimensions is `voxel` and its size. A byte-order mark may come
/// before the word.
fn parse_map(text: &str) -> Result<Map, Error> {
    let first_word = text.split_whitespace().next().unwrap_or_default().to_lowercase();
    match first_word.ends_with("voxel") {
        true => voxel::movingai::parse_map(text).map(Map::Voxels),
        false => movingai::parse_map(text).map(Map::Flat),
    }
}

fn run(options: &Options) -> Result<()> {
    let engine = options.engine;
    let (Some(map), Some(scen)) = (&options.map, &options.scen) else {
        let scen = if engine == Engine::AnyAngle { YARD_AT_ANY_ANGLE } else { YARD_BY_STEPS };
        return run_flat(engine, &movingai::parse_map(YARD)?, &movingai::parse_scenarios(scen)?);
    };
    let name = scen.display();
    match input::load(map, parse_map)? {
        Map::Flat(map) => {
            let scenarios = input::load(scen, movingai::parse_scenarios)?;
            ensure!(!scenarios.is_empty(), "{name} has no scenarios");
            for (nth, scenario) in (1..).zip(&scenarios) {
                let (rows, cols) = scenario.dim;
                ensure!(
                    scenario.dim == map.dim(),
                    "{name}: scenario {nth} is for a map {cols} wide and {rows} high, but this one is {} by {}",
                    map.ncols(),
                    map.nrows()
                );
            }
            run_flat(engine, &map, &scenarios)
        }
        Map::Voxels(map) => {
            ensure!(engine == Engine::Astar, "only `--engine astar` searches a map of voxels");
            let scenarios = input::load(scen, voxel::movingai::parse_scenarios)?;
            ensure!(!scenarios.is_empty(), "{name} has no scenarios");
            for (nth, scenario) in (1..).zip(&scenarios) {
                let outside =
                    [scenario.start, scenario.goal].into_iter().find(|&end| map.get(end).is_none());
                if let Some(end) = outside {
                    bail!(
                        "{name}: scenario {nth} has {end:?}, but this map's size is {:?}",
                        map.shape()
                    );
                }
            }
            run_voxels(&map, &scenarios)
        }
    }
}

fn run_flat(engine: Engine, map: &Grid<Tile>, scenarios: &[Scenario]) -> Result<()> {
    let start = Instant::now();
    let finder = prepare(engine, map)?;
    writeln!(io::stdout(), "Prepared in {:.1?}", start.elapsed())?;
    let queries = scenarios.iter().map(|query| (query.start, query.goal, query.expected_length()));
    let missed = count_misses(queries, finder, Pos::to_string)?;
    ensure!(missed == 0, "{missed} of the lengths did not match{}", advice(engine, map, scenarios));
    Ok(())
}

fn run_voxels(map: &Array3<bool>, scenarios: &[voxel::movingai::Scenario]) -> Result<()> {
    let astar = voxel::AStar::new(Uniform(Passable(|open: &bool| *open)), 1.0)
        .moves(voxel::Moves::TWENTY_SIX);
    let finder = |from, to| Ok(astar.path(map, from, to)?.map(|path| path.cost()));
    let queries = scenarios.iter().map(|query| (query.start, query.goal, Some(query.length)));
    let missed = count_misses(queries, finder, |end| format!("{end:?}"))?;
    ensure!(missed == 0, "{missed} of the lengths did not match");
    Ok(())
}

/// Answers each query, which is a start, a goal and a published length. It prints the queries whose
/// lengths do not match, and returns how many there are.
fn count_misses<P: Copy>(
    queries: impl ExactSizeIterator<Item = (P, P, Option<f64>)>,
    finder: impl Fn(P, P) -> Result<Option<f64>, Error>,
    show: impl Fn(&P) -> String,
) -> Result<usize> {
    let mut out = io::stdout().lock();
    let count = queries.len();
    let mut missed = 0;
    let mut time = Duration::ZERO;
    for (from, to, expected) in queries.progress() {
        let start = Instant::now();
        let found = finder(from, to)?;
        time += start.elapsed();
        if !is_match(found, expected) {
            missed += 1;
            let [found, expected] = [found, expected]
                .map(|length| length.map_or("no path".to_owned(), |length| format!("{length:.3}")));
            let [from, to] = [&from, &to].map(&show);
            writeln!(out, "From {from} to {to}: {found}, but the scenario has {expected}")?;
        }
    }
    let each = time.div_f64(count as f64);
    writeln!(out, "{} of {count} lengths matched, in {each:.1?} a query", count - missed)?;
    Ok(missed)
}
