//! Fleets, on the two large MAPF maps or on generated ones.

use std::cell::LazyCell;
use std::fs;
use std::hint::black_box;
use std::time::Duration;

use brushfire::{Agent, Fleet, Grid, Moves, Pos, Schedule, movingai};
use fastrand::Rng;

use crate::common::by_hand::{FOUR, Flat, node};
use crate::common::contest::{Arena, stopwatch};
use crate::common::maps::{Map, data_folder};

const AGENTS: usize = 1000;
const TICKS: usize = 1000;

pub fn run(arena: &mut Arena) {
    for map in maps() {
        plan(arena, &map);
        let counts: &[usize] = if map.name == "den520d" { &[2000] } else { &[5000, 10_000] };
        counts.iter().for_each(|&count| step(arena, &map, count));
    }
    corridor(arena);
}

/// Their queries are the agents' starts and goals.
fn maps() -> Vec<Map> {
    let Some(data) = data_folder() else {
        let grid = Grid::from_fn((162, 322), |pos| pos.row % 4 < 2 || pos.col % 8 < 2).unwrap();
        return vec![Map {
            name: "shelves".to_owned(),
            queries: random_trips(&grid, AGENTS),
            grid,
        }];
    };
    let load = |name: &str| {
        let text = |suffix| fs::read_to_string(data.join(format!("mapf/{name}{suffix}"))).unwrap();
        let trips = movingai::parse_scenarios(&text("-random-1.scen")).unwrap();
        Map {
            name: name.to_owned(),
            grid: movingai::parse_map(&text(".map")).unwrap().map(movingai::Tile::is_land),
            queries: trips[..AGENTS].iter().map(|trip| (trip.start, trip.goal)).collect(),
        }
    };
    ["den520d", "warehouse-20-40-10-2-2"].map(load).into()
}

fn floors(grid: &Grid<bool>) -> Vec<Pos> {
    grid.iter().filter(|(_, open)| **open).map(|(pos, _)| pos).collect()
}

fn random_trips(grid: &Grid<bool>, count: usize) -> Vec<(Pos, Pos)> {
    let mut rng = Rng::with_seed(5);
    let mut starts = floors(grid);
    let mut goals = starts.clone();
    rng.shuffle(&mut starts);
    rng.shuffle(&mut goals);
    starts.into_iter().zip(goals).take(count).collect()
}

fn fleet(grid: &Grid<bool>, trips: &[(Pos, Pos)]) -> Fleet {
    let mut fleet = Fleet::new(grid, |open| *open, Moves::FOUR).unwrap();
    for &(start, goal) in trips {
        fleet.add(start, goal).unwrap();
    }
    fleet
}

/// The rival only measures the way from every cell to each goal. Both give the lower bound.
fn plan(arena: &mut Arena, map: &Map) {
    let flat = Flat::new(&map.grid);
    let alone = |start, goal| {
        let steps =
            black_box(flat.textbook([node(goal)], None, FOUR, |from, by| flat.walk(from, by)));
        f64::from(steps[flat.index(node(start))])
    };
    let ours = || fleet(&map.grid, &map.queries).plan(10_000).unwrap().unwrap();
    arena
        .contest("fleet: new, add and plan", &map.name, 1)
        .enter("Fleet", ours, |plan: Schedule| vec![plan.lower_bound() as f64])
        .enter("textbook fields", || map.each(alone), |steps| vec![steps.iter().sum()]);
}

/// A fleet whose agents each get a new random goal when they arrive.
#[derive(Clone)]
struct Shift {
    fleet: Fleet,
    agents: Vec<Agent>,
    floors: Vec<Pos>,
    rng: Rng,
    ticks: usize,
    arrivals: usize,
    /// What the last disturbance did, which the next one undoes.
    wall: Option<Pos>,
    held: Vec<Agent>,
}

impl Shift {
    fn new(grid: &Grid<bool>, count: usize) -> Self {
        let fleet = fleet(grid, &random_trips(grid, count));
        Self {
            agents: fleet.agents().collect(),
            fleet,
            floors: floors(grid),
            rng: Rng::with_seed(6),
            ticks: 0,
            arrivals: 0,
            wall: None,
            held: Vec::new(),
        }
    }

    fn any_floor(&mut self) -> Pos {
        self.floors[self.rng.usize(..self.floors.len())]
    }

    /// Returns the arrivals so far.
    fn tick(&mut self) -> usize {
        self.fleet.step();
        self.ticks += 1;
        for nth in 0..self.agents.len() {
            if self.fleet.has_arrived(self.agents[nth]) {
                self.arrivals += 1;
                let goal = self.any_floor();
                self.fleet.set_goal(self.agents[nth], goal).unwrap();
            }
        }
        self.arrivals
    }

    fn move_the_wall(&mut self) {
        self.wall.take().into_iter().for_each(|pos| self.fleet.set_open(pos, true).unwrap());
        while self.wall.is_none() {
            let pos = self.any_floor();
            self.wall = self.fleet.set_open(pos, false).is_ok().then_some(pos);
        }
    }

    /// These holds last long enough that the others make detours.
    fn hold_others_now_and_then(&mut self) {
        if self.ticks.is_multiple_of(5) {
            self.hold_others();
        }
    }

    fn hold_others(&mut self) {
        self.held.iter().for_each(|&agent| self.fleet.hold(agent, false).unwrap());
        self.held = self.rng.choose_multiple(self.agents.iter().copied(), self.agents.len() / 100);
        self.held.iter().for_each(|&agent| self.fleet.hold(agent, true).unwrap());
    }

    /// Runs the first ticks, and prints what criterion does not measure.
    fn report(mut self, name: &str) -> Self {
        let times = Vec::from_iter((0..TICKS).map(|_| stopwatch(|| self.tick()).1));
        let (first, rest) = times.split_first().unwrap();
        let (mean, worst) =
            (rest.iter().sum::<Duration>() / rest.len() as u32, rest.iter().max().unwrap());
        let arrivals = self.arrivals as f64 / TICKS as f64;
        println!(
            "| {name} | {arrivals:.1} arrivals a tick | first {first:.0?} | mean {mean:.1?} | worst {worst:.1?} |"
        );
        self
    }
}

fn step(arena: &mut Arena, map: &Map, count: usize) {
    let name = format!("{}, {count} agents", map.name);
    let busy = LazyCell::new(|| Shift::new(&map.grid, count).report(&name));
    let mut contest = arena.contest("fleet: a tick", &name, 1);
    for (entrant, disturb) in [
        ("plain", (|_| {}) as fn(&mut Shift)),
        ("with a wall moved", Shift::move_the_wall),
        ("with 1% held for a tick", Shift::hold_others),
        ("for five ticks", Shift::hold_others_now_and_then),
    ] {
        let (busy, mut shift) = (&busy, None);
        let tick = move || {
            let shift = shift.get_or_insert_with(|| Shift::clone(busy));
            disturb(shift);
            shift.tick()
        };
        contest.time(entrant, tick, |arrivals| assert!(arrivals > count));
    }
}

/// Two queues face each other in a corridor that has a siding at each end.
fn corridor(arena: &mut Arena) {
    let mut contest =
        arena.contest("fleet: a tick for each agent, in one corridor", "head on", 20 * 100);
    for (name, count) in [("100", 100), ("1,000", 1000)] {
        let cols = 4 * count;
        let grid =
            Grid::from_fn((2, cols), |pos| pos.row == 0 || pos.col % (cols - 3) == 1).unwrap();
        let trip = |nth| (Pos::new(0, count + 2 * nth), Pos::new(0, cols - 1 - count - 2 * nth));
        let mut fleet = fleet(&grid, &Vec::from_iter((0..count).map(trip)));
        fleet.step();
        let ticks = move || {
            let mut fleet = fleet.clone();
            (0..20).for_each(|_| fleet.step());
            fleet.agent_at((0, count))
        };
        contest
            .with_units(20 * count)
            .time(name, ticks, |at_the_back| assert_eq!(at_the_back, None));
    }
}
