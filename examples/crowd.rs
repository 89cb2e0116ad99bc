//! A game loop: hundreds of units in a building whose doors open and shut.
//!
//! Chasers all want the same cell, so they share one flow field, and step around each other. Their
//! quarry follows a flee map. Couriers each have their own goal,
//! so each asks a router, and asks again only when a door has shut on its path.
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
    catches: usize,
    deliveries: usize,
    queries: usize,
}

fn place_in_a_room(rng: &mut Rng) -> Pos {
    let mut along = || rng.usize(..ROOMS) * ROOM + rng.usize(..ROOM - 1);
    Pos::new(along(), along())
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

    fn toggle_doors(&mut self) -> Result<(), Error> {
        for _ in 0..DOORS_TOGGLED_EACH_TICK {
            let door = self.doors[self.rng.usize(..self.doors.len())];
            let is_in_use =
                self.is_taken[door] || self.couriers.iter().any(|courier| courier.at == door);
            // A shut door always opens, but an open one shuts only now and then.
            let open = !self.floor[door] || self.rng.bool() || is_in_use;
            self.floor[door] = open;
            self.router.set_open(door, open)?;
        }
        Ok(())
    }

    fn move_chasers(&mut self) -> Result<(), Error> {
        let chase = WALKER.flow_field(&self.floor, self.quarry)?;
        for nth in 0..self.chasers.len() {
            self.chasers[nth] = self.step(self.chasers[nth], &chase)?;
        }
        if self.chasers.iter().any(|&chaser| chase.get(chaser).is_some_and(|cost| cost < 1.5)) {
            self.catches += 1;
            self.is_taken[self.quarry] = false;
            self.quarry = self.free_place();
        }
        Ok(())
    }

    /// Seeds that fall a little faster than the distance grows lead past a chaser to open space,
    /// where simply stepping away would end in a corner.
    fn move_quarry(&mut self) -> Result<(), Error> {
        let threat = WALKER.flow_field(&self.floor, &self.chasers)?;
        let seeds = threat.iter().map(|(pos, cost)| (pos, -1.2 * cost));
        self.quarry = self.step(self.quarry, &WALKER.seeded_flow_field(&self.floor, seeds)?)?;
        Ok(())
    }

    /// Moves a unit to the best free cell that is lower on a field, so that units step around each other.
    fn step(&mut self, from: Pos, field: &FlowField<f64>) -> Result<Pos, Error> {
        let level = |pos| field.get(pos).unwrap_or(f64::INFINITY);
        let steps = WALKER.neighbors(&self.floor, from)?;
        let free = steps.filter(|&(to, _)| !self.is_taken[to] && level(to) < level(from));
        let best = free.min_by(|a, b| (level(a.0) + a.1).total_cmp(&(level(b.0) + b.1)));
        let to = best.map_or(from, |(to, _)| to);
        (self.is_taken[from], self.is_taken[to]) = (false, true);
        Ok(to)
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
    let (mut world, mut times) = (World::new()?, [Duration::ZERO; 4]);
    let stages =
        [World::toggle_doors, World::move_quarry, World::move_chasers, World::move_couriers];
    for _ in 0..ticks {
        for (stage, time) in stages.iter().zip(&mut times) {
            let start = Instant::now();
            stage(&mut world)?;
            *time += start.elapsed();
        }
    }
    let (mut out, [doors, quarry, chasers, couriers]) =
        (io::stdout().lock(), times.map(|time| time / ticks));
    let World { catches, deliveries, queries, .. } = world;
    writeln!(
        out,
        "{ticks} ticks of {UNITS_OF_EACH_KIND} chasers and {UNITS_OF_EACH_KIND} couriers"
    )?;
    writeln!(out, "{catches} catches, {deliveries} deliveries, {queries} router queries")?;
    let tick = doors + quarry + chasers + couriers;
    writeln!(
        out,
        "{tick:.1?} per tick: doors {doors:.1?}, quarry {quarry:.1?}, chasers {chasers:.1?}, \
         couriers {couriers:.1?}"
    )?;
    Ok(())
}
