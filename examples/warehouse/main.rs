//! Plans a whole fleet of robots that never collide, and then improves the plan.
//!
//!     cargo run --release --example warehouse -- [MAP SCEN] [--agents N] [--gif FILE]

#[cfg(feature = "image")]
mod animation;
#[path = "../common/exit.rs"]
mod exit;
#[cfg(feature = "image")]
#[path = "../common/gif.rs"]
mod gif;
#[path = "../common/input.rs"]
mod input;
#[path = "../common/output.rs"]
mod output;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use brushfire::movingai::{self, Tile};
use brushfire::{Fleet, Grid, Moves, Pos, Schedule};
use clap::Parser;
use indicatif::ProgressIterator;

/// The calls of `improve`, after each of which the progress bar moves.
const BATCHES: usize = 20;

const DEFAULT_AGENTS: usize = 100;

/// Plans a fleet on a generated warehouse, or on a Moving AI map.
#[derive(Parser)]
struct Options {
    /// A .map file
    #[arg(requires = "scen")]
    map: Option<PathBuf>,
    /// Its .scen file, whose first lines are the agents
    scen: Option<PathBuf>,
    /// The size of the fleet [default: 100, or all of a .scen file that has fewer]
    #[arg(long)]
    agents: Option<usize>,
    /// The most attempts at a tick that the first plan may take
    #[arg(long, default_value_t = 100_000)]
    tries: usize,
    /// The rounds of improvement [default: twice the agents]
    #[arg(long)]
    rounds: Option<usize>,
    /// Writes the plan as an animation
    #[arg(long, value_parser = output::picture_file)]
    gif: Option<PathBuf>,
}

struct Job {
    open_cells: Grid<bool>,
    /// Each agent's start and goal.
    trips: Vec<(Pos, Pos)>,
}

fn main() -> ExitCode {
    exit::finish(run(&Options::parse()))
}

fn run(options: &Options) -> Result<()> {
    let job = match (&options.map, &options.scen) {
        (Some(map), Some(scen)) => load(map, scen, options.agents)?,
        _ => generate(options.agents.unwrap_or(DEFAULT_AGENTS))?,
    };
    let mut out = io::stdout().lock();
    let start = Instant::now();
    let mut fleet = Fleet::new(&job.open_cells, |open| *open, Moves::FOUR)?;
    for (nth, &(from, to)) in job.trips.iter().enumerate().progress() {
        fleet.add(from, to).with_context(|| format!("scenario {}", nth + 1))?;
    }
    let no_plan =
        "there is no plan: a goal is shared or out of reach, or agents cannot pass each other";
    let mut schedule = fleet.plan(options.tries)?.context(no_plan)?;
    writeln!(
        out,
        "Planned {} agents in {:.1?}: {}",
        job.trips.len(),
        start.elapsed(),
        quality(&schedule)
    )?;

    let start = Instant::now();
    let rounds = options.rounds.unwrap_or(2 * job.trips.len());
    let batch = rounds.div_ceil(BATCHES).max(1);
    for done in (0..rounds).step_by(batch).progress() {
        schedule = fleet.improve(&schedule, batch.min(rounds - done))?;
    }
    writeln!(out, "Improved in {:.1?}: {}", start.elapsed(), quality(&schedule))?;

    #[cfg(feature = "image")]
    if let Some(file) = &options.gif {
        animation::save(file, &job.open_cells, &schedule)
            .with_context(|| file.display().to_string())?;
    }
    Ok(())
}

fn quality(schedule: &Schedule) -> String {
    let sum = schedule.sum_of_costs();
    let ratio = sum.max(1) as f64 / schedule.lower_bound().max(1) as f64;
    format!(
        "{} ticks, and a sum of costs of {sum}, which is {ratio:.3} times the lower bound",
        schedule.makespan()
    )
}

fn load(map: &Path, scen: &Path, agents: Option<usize>) -> Result<Job> {
    let open_cells = input::load(map, movingai::parse_map)?.map(Tile::is_land);
    let scenarios = input::load(scen, movingai::parse_scenarios)?;
    let name = scen.display();
    ensure!(!scenarios.is_empty(), "{name} has no agents");
    let agents = agents.unwrap_or(DEFAULT_AGENTS.min(scenarios.len()));
    ensure!(
        agents <= scenarios.len(),
        "{name} has only {} agents: lower --agents",
        scenarios.len()
    );
    ensure!(
        scenarios.iter().all(|trip| trip.dim == open_cells.dim()),
        "{name} is for a map of another size"
    );
    Ok(Job {
        open_cells,
        trips: scenarios[..agents].iter().map(|trip| (trip.start, trip.goal)).collect(),
    })
}

/// Shelves of 2×6 cells between aisles that are two wide, with at least five open cells for each
/// agent.
fn generate(agents: usize) -> Result<Job> {
    const MOST_AGENTS: usize = 10_000;
    ensure!(agents <= MOST_AGENTS, "a generated warehouse takes at most {MOST_AGENTS} agents");
    let shelves_a_side = (agents / 4).isqrt() + 1;
    let dim = (4 * shelves_a_side + 2, 8 * shelves_a_side + 2);
    let open_cells = Grid::from_fn(dim, |pos| pos.row % 4 < 2 || pos.col % 8 < 2)?;

    let mut rng = fastrand::Rng::with_seed(1);
    let mut starts =
        Vec::from_iter(open_cells.iter().filter(|(_, open)| **open).map(|(pos, _)| pos));
    let mut goals = starts.clone();
    rng.shuffle(&mut starts);
    rng.shuffle(&mut goals);
    Ok(Job { open_cells, trips: starts.into_iter().zip(goals).take(agents).collect() })
}
