//! A game loop: hundreds of units in a building whose doors open and shut.
//!
//! One `Fleet` moves all the units, so none of them collide. Couriers each have a goal of their
//! own, and pause there to unload. Squads of chasers gather where their quarry was last seen. The
//! quarry picks its goals from a field of where it last saw them, which is repaired as doors
//! change.
//!
//!     cargo run --release --example crowd -- [--ticks N]

#[path = "common/exit.rs"]
mod exit;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use brushfire::{Agent, ByTerrain, Dijkstra, Error, Fleet, FlowField, Grid, Moves, Pos, Uniform};
use clap::Parser;
use fastrand::Rng;

/// A room's width with its wall, and the rooms along a side.
const ROOM: usize = 16;
const ROOMS: usize = 16;
const UNITS_OF_EACH_KIND: usize = 300;
const SQUAD_SIZE: usize = 20;
const DOORS_TOGGLED_EACH_TICK: usize = 4;
const TICKS_BETWEEN_SIGHTINGS: usize = 8;
const TICKS_TO_UNLOAD: usize = 5;

const WALKER: Dijkstra<Uniform<ByTerrain>> = Dijkstra::new(Uniform(ByTerrain)).moves(Moves::EIGHT);

/// Moves a crowd through a building whose doors open and shut, and times each tick.
#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u32).range(1..))]
    ticks: u32,
}

struct Courier {
    agent: Agent,
    ticks_unloading: usize,
}

struct World {
    rng: Rng,
    floor: Grid<bool>,
    doors: Vec<Pos>,
    fleet: Fleet,
    quarry: Agent,
    chasers: Vec<Agent>,
    couriers: Vec<Courier>,
    /// Where the quarry last saw the chasers, and the cost from each cell to the nearest of them.
    chasers_seen_at: Vec<Pos>,
    threat: FlowField<f64>,
    ticks: usize,
    catches: usize,
    deliveries: usize,
}

/// A random cell in a room, on which no unit stands.
fn free_place(rng: &mut Rng, fleet: &Fleet) -> Pos {
    loop {
        let mut along = || rng.usize(..ROOMS) * ROOM + rng.usize(..ROOM - 1);
        let pos = Pos::new(along(), along());
        if fleet.agent_at(pos).is_none() {
            return pos;
        }
    }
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
        let mut fleet = Fleet::new(&floor, |open| *open, Moves::EIGHT)?;
        let mut spawn = || {
            let [start, goal] = [(); 2].map(|()| free_place(&mut rng, &fleet));
            fleet.add(start, goal)
        };
        let quarry = spawn()?;
        let mut chasers = Vec::new();
        let mut couriers = Vec::new();
        for _ in 0..UNITS_OF_EACH_KIND {
            chasers.push(spawn()?);
            couriers.push(Courier { agent: spawn()?, ticks_unloading: 0 });
        }
        // The chasers can close in on the quarry only because it is slower.
        fleet.set_pace(quarry, 2)?;
        Ok(Self {
            rng,
            doors: floor.iter().map(|(pos, _)| pos).filter(|&pos| is_door(pos)).collect(),
            threat: WALKER.flow_field(&floor, Vec::<Pos>::new())?,
            floor,
            fleet,
            quarry,
            chasers,
            couriers,
            chasers_seen_at: Vec::new(),
            ticks: 0,
            catches: 0,
            deliveries: 0,
        })
    }

    fn position(&self, unit: Agent) -> Pos {
        self.fleet.position(unit).expect("no unit is ever removed")
    }

    fn toggle_doors(&mut self) -> Result<(), Error> {
        let mut toggled = Vec::new();
        for _ in 0..DOORS_TOGGLED_EACH_TICK {
            let door = self.doors[self.rng.usize(..self.doors.len())];
            // A shut door always opens, but an open one shuts only now and then.
            let open = !self.floor[door] || self.rng.bool() || self.fleet.agent_at(door).is_some();
            self.floor[door] = open;
            self.fleet.set_open(door, open)?;
            toggled.push(door);
        }
        WALKER.repair_flow_field(&mut self.threat, &self.floor, &self.chasers_seen_at, &toggled)
    }

    /// Seeds that fall a little faster than the distance grows lead past a chaser to open space,
    /// where simply stepping away would end in a corner.
    fn steer_quarry(&mut self) -> Result<(), Error> {
        if self.ticks.is_multiple_of(TICKS_BETWEEN_SIGHTINGS) {
            self.chasers_seen_at = self.chasers.iter().map(|&unit| self.position(unit)).collect();
            self.threat = WALKER.flow_field(&self.floor, &self.chasers_seen_at)?;
        }
        let seeds = self.threat.iter().map(|(pos, cost)| (pos, -1.2 * cost));
        let flee = WALKER.seeded_flow_field(&self.floor, seeds)?;
        match flee.path_from(self.position(self.quarry)) {
            Some(escape) => self.fleet.set_goal(self.quarry, escape.end()),
            None => Ok(()),
        }
    }

    /// Each new goal costs a search, so only one squad gets new orders in each tick.
    fn steer_chasers(&mut self) -> Result<(), Error> {
        let quarry = self.position(self.quarry);
        let first = self.ticks * SQUAD_SIZE % self.chasers.len();
        self.fleet.gather(self.chasers[first..][..SQUAD_SIZE].iter().copied(), quarry)?;
        let is_chaser = |unit| self.chasers.contains(&unit);
        let mut around = WALKER.neighbors(&self.floor, quarry)?;
        if around.any(|(pos, _)| self.fleet.agent_at(pos).is_some_and(is_chaser)) {
            self.catches += 1;
            self.fleet.set_position(self.quarry, free_place(&mut self.rng, &self.fleet))?;
        }
        Ok(())
    }

    /// A courier is held while it unloads, so that no other unit pushes it off its goal.
    fn steer_couriers(&mut self) -> Result<(), Error> {
        for Courier { agent, ticks_unloading } in &mut self.couriers {
            *ticks_unloading += usize::from(self.fleet.has_arrived(*agent));
            if *ticks_unloading > TICKS_TO_UNLOAD {
                *ticks_unloading = 0;
                self.deliveries += 1;
                self.fleet.set_goal(*agent, free_place(&mut self.rng, &self.fleet))?;
            }
            self.fleet.hold(*agent, *ticks_unloading > 0)?;
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<(), Error> {
        self.toggle_doors()?;
        self.steer_quarry()?;
        self.steer_chasers()?;
        self.steer_couriers()?;
        self.fleet.step();
        self.ticks += 1;
        Ok(())
    }
}

fn main() -> ExitCode {
    exit::finish(run(&Options::parse()))
}

fn run(&Options { ticks }: &Options) -> Result<()> {
    let mut world = World::new()?;
    let mut timed_tick = || {
        let start = Instant::now();
        world.tick().map(|()| start.elapsed())
    };
    let first = timed_tick()?;
    let (mut total, mut worst) = (Duration::ZERO, Duration::ZERO);
    for _ in 1..ticks {
        let time = timed_tick()?;
        (total, worst) = (total + time, worst.max(time));
    }
    let mut out = io::stdout().lock();
    writeln!(
        out,
        "{ticks} ticks of {UNITS_OF_EACH_KIND} chasers and {UNITS_OF_EACH_KIND} couriers"
    )?;
    writeln!(out, "Catches: {}. Deliveries: {}.", world.catches, world.deliveries)?;
    writeln!(out, "The first tick, which finds every unit's way, took {first:.1?}")?;
    if let Some(mean) = total.checked_div(ticks - 1) {
        writeln!(out, "The others took {mean:.1?} on average, and at most {worst:.1?}")?;
    }
    Ok(())
}
