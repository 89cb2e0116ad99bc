//! A game loop: hundreds of units in a building whose doors open and shut.
//!
//! Chasers all want the cell where their quarry was last seen, so they share one flow field, and
//! step around each other. The quarry flees by a field of where it last saw them. Both fields are
//! repaired as doors change. Couriers each have their own goal, so each asks a router, and asks
//! again only when a door has shut on its path.
//!
//!     cargo run --release --example crowd -- [--ticks N]

#[path = "common/exit.rs"]
mod exit;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use brushfire::{ByTerrain, Dijkstra, Error, FlowField, Grid, Moves, Path, Pos, Router, Uniform};
use clap::Parser;
use fastrand::Rng;

/// A room's width with its wall, and the rooms along a side.
const ROOM: usize = 16;
const ROOMS: usize = 16;
const UNITS_OF_EACH_KIND: usize = 300;
const DOORS_TOGGLED_EACH_TICK: usize = 4;
const TICKS_BETWEEN_SIGHTINGS: usize = 8;

const WALKER: Dijkstra<Uniform<ByTerrain>> = Dijkstra::new(Uniform(ByTerrain)).moves(Moves::EIGHT);

/// Moves a crowd through a building whose doors open and shut, and times each tick.
#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u32).range(1..))]
    ticks: u32,
}

struct Courier {
    at: Pos,
    goal: Pos,
    /// Its path, and how many steps of it are behind.
    route: Option<(Path, usize)>,
}

/// The way to where some units were last seen.
struct Sighting {
    seen_at: Vec<Pos>,
    field: FlowField<f64>,
}

impl Sighting {
    fn of(units: &[Pos], floor: &Grid<bool>) -> Result<Self, Error> {
        Ok(Self { seen_at: units.to_vec(), field: WALKER.flow_field(floor, units)? })
    }

    fn repair(&mut self, floor: &Grid<bool>, doors: &[Pos]) -> Result<(), Error> {
        WALKER.repair_flow_field(&mut self.field, floor, &self.seen_at, doors)
    }
}

struct World {
    rng: Rng,
    floor: Grid<bool>,
    /// Where the chasers and their quarry stand.
    is_taken: Grid<bool>,
    router: Router,
    doors: Vec<Pos>,
    quarry: Pos,
    chasers: Vec<Pos>,
    couriers: Vec<Courier>,
    chase: Sighting,
    threat: Sighting,
    ticks: usize,
    catches: usize,
    deliveries: usize,
    queries: usize,
}

fn place_in_a_room(rng: &mut Rng) -> Pos {
    let mut along = || rng.usize(..ROOMS) * ROOM + rng.usize(..ROOM - 1);
    Pos::new(along(), along())
}

/// Moves a unit to the best free cell that is lower on a field, so that units step around each
/// other.
fn step(
    from: Pos,
    field: &FlowField<f64>,
    floor: &Grid<bool>,
    is_taken: &mut Grid<bool>,
) -> Result<Pos, Error> {
    let level = |pos| field.get(pos).unwrap_or(f64::INFINITY);
    let steps = WALKER.neighbors(floor, from)?;
    let free = steps.filter(|&(to, _)| !is_taken[to] && level(to) < level(from));
    let best = free.min_by(|a, b| (level(a.0) + a.1).total_cmp(&(level(b.0) + b.1)));
    let to = best.map_or(from, |(to, _)| to);
    is_taken[from] = false;
    is_taken[to] = true;
    Ok(to)
}

impl World {
    fn new() -> Result<Self, Error> {
        let (is_wall, is_middle) = (|at| at % ROOM == ROOM - 1, |at| at % ROOM == ROOM / 2);
        let is_door = |pos: Pos| {
            is_wall(pos.row) && is_middle(pos.col) || is_wall(pos.col) && is_middle(pos.row)
        };
        let side = ROOMS * ROOM - 1;
        let floor = Grid::from_fn((side, side), |pos| {
            is_door(pos) || !is_wall(pos.row) && !is_wall(pos.col)
        })?;

        let mut rng = Rng::with_seed(1);
        let mut place = || place_in_a_room(&mut rng);
        let mut world = Self {
            is_taken: floor.map(|_| false),
            router: Router::new(&floor, |open| *open, Moves::EIGHT)?,
            doors: floor.iter().map(|(pos, _)| pos).filter(|&pos| is_door(pos)).collect(),
            quarry: Pos::default(),
            chasers: Vec::new(),
            couriers: (0..UNITS_OF_EACH_KIND)
                .map(|_| Courier { at: place(), goal: place(), route: None })
                .collect(),
            chase: Sighting::of(&[], &floor)?,
            threat: Sighting::of(&[], &floor)?,
            ticks: 0,
            floor,
            rng,
            catches: 0,
            deliveries: 0,
            queries: 0,
        };
        world.quarry = world.free_place();
        world.chasers = (0..UNITS_OF_EACH_KIND).map(|_| world.free_place()).collect();
        Ok(world)
    }

    fn look_around(&mut self) -> Result<(), Error> {
        if self.ticks.is_multiple_of(TICKS_BETWEEN_SIGHTINGS) {
            self.chase = Sighting::of(&[self.quarry], &self.floor)?;
            self.threat = Sighting::of(&self.chasers, &self.floor)?;
        }
        self.ticks += 1;
        Ok(())
    }

    fn toggle_doors(&mut self) -> Result<(), Error> {
        let mut toggled = Vec::new();
        for _ in 0..DOORS_TOGGLED_EACH_TICK {
            let door = self.doors[self.rng.usize(..self.doors.len())];
            let is_in_use =
                self.is_taken[door] || self.couriers.iter().any(|courier| courier.at == door);
            // A shut door always opens, but an open one shuts only now and then.
            let open = !self.floor[door] || self.rng.bool() || is_in_use;
            self.floor[door] = open;
            self.router.set_open(door, open)?;
            toggled.push(door);
        }
        self.chase.repair(&self.floor, &toggled)?;
        self.threat.repair(&self.floor, &toggled)
    }

    fn move_chasers(&mut self) -> Result<(), Error> {
        for chaser in &mut self.chasers {
            *chaser = step(*chaser, &self.chase.field, &self.floor, &mut self.is_taken)?;
        }
        let mut around = WALKER.neighbors(&self.floor, self.quarry)?;
        if around.any(|(pos, _)| self.is_taken[pos]) {
            self.catches += 1;
            self.is_taken[self.quarry] = false;
            self.quarry = self.free_place();
        }
        Ok(())
    }

    /// Seeds that fall a little faster than the distance grows lead past a chaser to open space,
    /// where simply stepping away would end in a corner.
    fn move_quarry(&mut self) -> Result<(), Error> {
        let seeds = self.threat.field.iter().map(|(pos, cost)| (pos, -1.2 * cost));
        let flee = WALKER.seeded_flow_field(&self.floor, seeds)?;
        self.quarry = step(self.quarry, &flee, &self.floor, &mut self.is_taken)?;
        Ok(())
    }

    /// Takes a cell that no chaser is on.
    fn free_place(&mut self) -> Pos {
        loop {
            let pos = place_in_a_room(&mut self.rng);
            if !std::mem::replace(&mut self.is_taken[pos], true) {
                return pos;
            }
        }
    }

    fn move_couriers(&mut self) -> Result<(), Error> {
        for courier in &mut self.couriers {
            while courier.at == courier.goal {
                self.deliveries += 1;
                (courier.goal, courier.route) = (place_in_a_room(&mut self.rng), None);
            }
            if !courier.route.as_ref().is_some_and(|(path, _)| self.router.is_clear(path)) {
                self.queries += 1;
                courier.route = self.router.path(courier.at, courier.goal)?.map(|path| (path, 0));
            }
            if let Some((path, behind)) = &mut courier.route {
                *behind += 1;
                courier.at = path.cells()[*behind];
            }
        }
        Ok(())
    }
}

fn main() -> ExitCode {
    exit::finish(run(&Options::parse()))
}

fn run(&Options { ticks }: &Options) -> Result<()> {
    let (mut world, mut times) = (World::new()?, [Duration::ZERO; 5]);
    let stages = [
        World::look_around,
        World::toggle_doors,
        World::move_quarry,
        World::move_chasers,
        World::move_couriers,
    ];
    for _ in 0..ticks {
        for (stage, time) in stages.iter().zip(&mut times) {
            let start = Instant::now();
            stage(&mut world)?;
            *time += start.elapsed();
        }
    }
    let (mut out, [sightings, doors, quarry, chasers, couriers]) =
        (io::stdout().lock(), times.map(|time| time / ticks));
    let World { catches, deliveries, queries, .. } = world;
    writeln!(
        out,
        "{ticks} ticks of {UNITS_OF_EACH_KIND} chasers and {UNITS_OF_EACH_KIND} couriers"
    )?;
    writeln!(out, "{catches} catches, {deliveries} deliveries, {queries} router queries")?;
    let tick = sightings + doors + quarry + chasers + couriers;
    writeln!(
        out,
        "{tick:.1?} per tick: sightings {sightings:.1?}, doors and repairs {doors:.1?}, \
         quarry {quarry:.1?}, chasers {chasers:.1?}, couriers {couriers:.1?}"
    )?;
    Ok(())
}
