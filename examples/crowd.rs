//! A game loop: hundreds of units in a building whose doors open and shut.
//!
//! Chasers all want the same cell, so they share one flow field. Couriers each have their own goal,
//! so each asks a router, and asks again only when a door has shut on its path.
//!
//!     cargo run --release --example crowd -- [--ticks N]

#[path = "common/exit.rs"]
mod exit;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use brushfire::{Bfs, ByTerrain, Error, Grid, Moves, Path, Pos, Router};
use clap::Parser;
use fastrand::Rng;

/// A room's width with its wall, and the rooms along a side.
const ROOM: usize = 16;
const ROOMS: usize = 16;
const UNITS_OF_EACH_KIND: usize = 300;
const DOORS_TOGGLED_EACH_TICK: usize = 4;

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
        Ok(Self {
            router: Router::new(&floor, |open| *open, Moves::EIGHT)?,
            doors: floor.iter().map(|(pos, _)| pos).filter(|&pos| is_door(pos)).collect(),
            quarry: place(),
            chasers: (0..UNITS_OF_EACH_KIND).map(|_| place()).collect(),
            couriers: (0..UNITS_OF_EACH_KIND)
                .map(|_| Courier { at: place(), goal: place(), route: None })
                .collect(),
            floor,
            rng,
            catches: 0,
            deliveries: 0,
            queries: 0,
        })
    }

    fn toggle_doors(&mut self) -> Result<(), Error> {
        for _ in 0..DOORS_TOGGLED_EACH_TICK {
            let door = self.doors[self.rng.usize(..self.doors.len())];
            let mut units =
                self.chasers.iter().chain(self.couriers.iter().map(|courier| &courier.at));
            // A shut door always opens, but an open one shuts only now and then.
            let open = !self.floor[door] || self.rng.bool() || units.any(|&unit| unit == door);
            self.floor[door] = open;
            self.router.set_open(door, open)?;
        }
        Ok(())
    }

    fn move_chasers(&mut self) -> Result<(), Error> {
        let flow = Bfs::new(ByTerrain).moves(Moves::EIGHT).flow_field(&self.floor, self.quarry)?;
        for chaser in &mut self.chasers {
            *chaser = flow.next(*chaser).unwrap_or(*chaser);
        }
        if self.chasers.contains(&self.quarry) {
            self.catches += 1;
            self.quarry = place_in_a_room(&mut self.rng);
        }
        Ok(())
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
    let (mut world, mut times) = (World::new()?, [Duration::ZERO; 3]);
    let stages = [World::toggle_doors, World::move_chasers, World::move_couriers];
    for _ in 0..ticks {
        for (stage, time) in stages.iter().zip(&mut times) {
            let start = Instant::now();
            stage(&mut world)?;
            *time += start.elapsed();
        }
    }
    let (mut out, [doors, chasers, couriers]) =
        (io::stdout().lock(), times.map(|time| time / ticks));
    let World { catches, deliveries, queries, .. } = world;
    writeln!(
        out,
        "{ticks} ticks of {UNITS_OF_EACH_KIND} chasers and {UNITS_OF_EACH_KIND} couriers"
    )?;
    writeln!(out, "{catches} catches, {deliveries} deliveries, {queries} router queries")?;
    let tick = doors + chasers + couriers;
    writeln!(
        out,
        "{tick:.1?} per tick: doors {doors:.1?}, chasers {chasers:.1?}, couriers {couriers:.1?}"
    )?;
    Ok(())
}
