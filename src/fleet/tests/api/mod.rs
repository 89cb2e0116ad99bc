//! Tests of the public API of fleets. The referee checks every tick.

mod crowds;
mod plans;
mod referee;
mod rules;
mod steps;

use brushfire::{
    Bfs, ByStep, ByTerrain, Corners, Error, Fleet, Grid, Link, Moves, Pos, Step, Wrap,
};
use fastrand::Rng;
use referee::{Referee, Shape};

use crate::testing::inputs::grid;

const SHAPES: [Shape; 5] = [
    Shape::Four,
    Shape::Hexes,
    Shape::Eight(Corners::Avoid),
    Shape::Eight(Corners::Cut),
    Shape::Eight(Corners::Squeeze),
];

/// Builds a fleet from maps whose rows are separated by `/`. Each lower-case letter in `starts` is
/// an agent, whose goal is the same letter in `ends`.
fn scene(starts: &str, ends: &str) -> (Referee, Fleet) {
    let [starts, ends] = [starts, ends].map(grid);
    let trip = |letter| starts.find(|cell| *cell == letter).zip(ends.find(|cell| *cell == letter));
    let referee = Referee::four_ways(starts.map(|cell| *cell != '#'));
    let fleet = referee.fleet(&Vec::from_iter(('a'..='z').map_while(trip)));
    (referee, fleet)
}

fn any_cell(rng: &mut Rng, open_cells: &Grid<bool>) -> Pos {
    Pos::new(rng.usize(..open_cells.nrows()), rng.usize(..open_cells.ncols()))
}

/// A random map with any shape of board, and up to two links.
fn random_map(rng: &mut Rng, dim: (usize, usize), walls: f64) -> Referee {
    let open_cells = Grid::from_fn(dim, |_| rng.f64() >= walls).unwrap();
    let links = (0..rng.usize(..3))
        .map(|_| (any_cell(rng, &open_cells), any_cell(rng, &open_cells)))
        .collect();
    let mut referee = Referee::new(open_cells, SHAPES[rng.usize(..SHAPES.len())]);
    referee.links = links;
    referee
}

/// A maze of `rows` by `cols` crossings, whose passages are `width` cells wide. It has no loops.
fn random_maze(rng: &mut Rng, (rows, cols): (usize, usize), width: usize) -> Grid<bool> {
    let mut thin = Grid::from_elem((2 * rows - 1, 2 * cols - 1), false).unwrap();
    let mut doors = vec![(Pos::new(0, 0), Pos::new(0, 0))];
    while !doors.is_empty() {
        // Mostly taking the latest door makes long passages.
        let nth = if rng.u8(..4) == 0 { rng.usize(..doors.len()) } else { doors.len() - 1 };
        let (door, crossing) = doors.swap_remove(nth);
        if thin.get(crossing) == Some(&false) {
            (thin[door], thin[crossing]) = (true, true);
            let mut offsets = [(0, 1), (1, 0), (0, -1), (-1, 0)];
            rng.shuffle(&mut offsets);
            let beyond = |offset| {
                crossing.offset(offset).and_then(|door| Some((door, door.offset(offset)?)))
            };
            doors.extend(offsets.into_iter().filter_map(beyond));
        }
    }
    let thinned = |at: usize| at / (width + 1) * 2 + usize::from(at % (width + 1) == width);
    let dim = (rows * (width + 1) - 1, cols * (width + 1) - 1);
    Grid::from_fn(dim, |pos| thin[(thinned(pos.row), thinned(pos.col))]).unwrap()
}

/// The first tick after which all agents have arrived, if that is within `most` ticks.
fn ticks_to_settle(referee: &Referee, fleet: &mut Fleet, most: usize) -> Option<usize> {
    (1..=most).find(|_| {
        referee.step(fleet);
        fleet.agents().all(|agent| fleet.has_arrived(agent))
    })
}

/// Makes one random change to a fleet or its map, and tells the referee.
fn change_anything(rng: &mut Rng, referee: &mut Referee, fleet: &mut Fleet) {
    let [a, b] = [(); 2].map(|()| any_cell(rng, &referee.open_cells));
    let beside = a
        .offset((rng.isize(-1..=1), rng.isize(-1..=1)))
        .filter(|&pos| referee.open_cells.get(pos).is_some());
    let agent = rng.choice(Vec::from_iter(fleet.agents()));
    let is_free = referee.open_cells[a] && fleet.agent_at(a).is_none();
    let cost = [0.0, 0.5, 1.0, 3.0, 1e10][rng.usize(..5)];
    match (rng.u8(..16), agent, beside) {
        (0, Some(agent), _) => fleet.remove(agent).unwrap(),
        (1 | 2, Some(agent), _) => fleet.set_goal(agent, b).unwrap(),
        (3, Some(agent), _) => referee.hold(fleet, agent, rng.u8(..3) == 0),
        (4, Some(agent), _) if is_free => fleet.set_position(agent, a).unwrap(),
        (5, Some(agent), _) => {
            let pace = rng.u32(1..4);
            fleet.set_pace(agent, pace).unwrap();
            referee.paces.insert(agent, pace);
        }
        (6, Some(agent), _) => {
            let layers = rng.u32(..4);
            fleet.set_agent_layers(agent, layers).unwrap();
            referee.agent_layers.insert(agent, layers);
        }
        (7, ..) => {
            let layers = rng.u32(..4);
            fleet.set_layers(a, layers).unwrap();
            referee.cell_layers.insert(a, layers);
        }
        (8, ..) if fleet.agent_at(a).is_none() => {
            referee.open_cells[a] ^= true;
            fleet.set_open(a, referee.open_cells[a]).unwrap();
        }
        (9, ..) => {
            referee.open_cells[a] = true;
            fleet.set_cost(a, Some(cost)).unwrap();
        }
        (10 | 11, _, Some(to)) if referee.are_adjacent(a, to) => {
            let is_allowed = rng.u8(..3) == 0;
            fleet.set_step_cost(a, to, is_allowed.then_some(cost)).unwrap();
            referee.forbidden_steps.remove(&(a, to));
            referee.forbidden_steps.extend((!is_allowed).then_some((a, to)));
        }
        (12, ..) if rng.u8(..4) == 0 => {
            let group = Vec::from_iter(fleet.agents().filter(|_| rng.u8(..3) == 0));
            fleet.gather(group, b).unwrap();
        }
        (13, ..) if rng.bool() => {
            fleet.add_links([Link::new(a, b).both_ways()]).unwrap();
            referee.links.push((a, b));
        }
        (13, ..) if !referee.links.is_empty() => {
            let (a, b) = referee.links[0];
            fleet.remove_links([(b, a)]).unwrap();
            referee.links.retain(|&link| link != (a, b) && link != (b, a));
        }
        _ => assert_eq!(fleet.add(a, b).is_ok(), is_free),
    }
}

/// The largest area that is connected four ways, and so on every board.
fn largest_area(open_cells: &Grid<bool>) -> Grid<bool> {
    let reach = |(pos, _)| Bfs::new(ByTerrain).distances(open_cells, pos).unwrap();
    let largest = open_cells.iter().map(reach).max_by_key(|area| area.iter().count()).unwrap();
    Grid::from_fn(open_cells.dim(), |pos| largest.get(pos).is_some()).unwrap()
}

/// Up to `count` trips between open cells. No two trips share a start, and no two share a goal.
fn random_trips(rng: &mut Rng, open_cells: &Grid<bool>, count: usize) -> Vec<(Pos, Pos)> {
    let mut starts =
        Vec::from_iter(open_cells.iter().filter(|(_, open)| **open).map(|(pos, _)| pos));
    let mut goals = starts.clone();
    rng.shuffle(&mut starts);
    rng.shuffle(&mut goals);
    starts.into_iter().zip(goals).take(count).collect()
}

#[test]
fn a_refused_call_names_its_cause_and_changes_nothing() {
    let (referee, mut fleet) = scene("a.b/.#.", "b.a/.#.");
    let gone = fleet.add((1, 0), (1, 2)).unwrap();
    fleet.remove(gone).unwrap();
    let mut untouched = fleet.clone();
    let first = fleet.agents().next().unwrap();
    let link = Link::new((1, 0), (1, 2));
    for (outcome, cause) in [
        (fleet.add((1, 1), (0, 1)).map(drop), "which is a wall"),
        (fleet.add((0, 2), (0, 1)).map(drop), "occupied by agent 1"),
        (fleet.add((0, 1), (2, 0)).map(drop), "outside the grid"),
        (fleet.set_open((0, 0), false), "occupied by agent 0"),
        (fleet.set_open((0, 3), true), "outside the grid"),
        (fleet.remove(gone), "agent 2 is not in the fleet"),
        (fleet.set_goal(gone, (0, 1)), "agent 2 is not in the fleet"),
        (fleet.set_goal(first, (9, 9)), "outside the grid"),
        (fleet.hold(gone, true), "agent 2 is not in the fleet"),
        (fleet.set_pace(gone, 2), "agent 2 is not in the fleet"),
        (fleet.set_pace(first, 0), "agent 0 cannot have a pace of 0"),
        (fleet.set_agent_layers(gone, 1), "agent 2 is not in the fleet"),
        (fleet.set_layers((2, 0), 1), "outside the grid"),
        (fleet.set_position(gone, (0, 1)), "agent 2 is not in the fleet"),
        (fleet.set_position(first, (0, 2)), "occupied by agent 1"),
        (fleet.set_position(first, (1, 1)), "which is a wall"),
        (fleet.set_position(first, (1, 3)), "outside the grid"),
        (fleet.gather([first, gone], (1, 0)), "agent 2 is not in the fleet"),
        (fleet.gather([first], (7, 0)), "outside the grid"),
        (fleet.set_many([((1, 1), true), ((0, 2), false)]), "occupied by agent 1"),
        (fleet.set_many([((1, 1), true), ((0, 3), true)]), "outside the grid"),
        (fleet.set_cost((1, 1), Some(-1.0)), "must be 0 or more"),
        (fleet.set_cost((1, 1), Some(f64::NAN)), "costs NaN"),
        (fleet.set_cost((0, 0), None), "occupied by agent 0"),
        (fleet.set_step_cost((0, 0), (0, 1), Some(-1.0)), "must be 0 or more"),
        (fleet.set_step_cost((0, 0), (0, 2), None), "not neighbours"),
        (fleet.set_step_cost((0, 0), (0, 0), None), "not neighbours"),
        (fleet.set_step_cost((0, 1), (1, 0), None), "not neighbours"),
        (fleet.set_step_cost((0, 2), (1, 0), None), "not neighbours"),
        (fleet.set_step_cost((0, 2), (0, 3), None), "outside the grid"),
        (fleet.add_links([link.both_ways(), link]), "goes one way"),
        (fleet.add_links([link.both_ways().cost(-1.0)]), "must be 0 or more"),
        (fleet.remove_links([((0, 0), (5, 5))]), "outside the grid"),
    ] {
        let message = outcome.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    fleet.add_links([link.both_ways().cost(f64::INFINITY)]).unwrap();
    assert_eq!(fleet.plan(1000), Ok(None));
    assert_eq!(fleet.add((1, 0), (1, 0)), untouched.add((1, 0), (1, 0)));
    for _ in 0..20 {
        referee.step(&mut fleet);
        referee.clone().step(&mut untouched);
        assert_eq!(referee::positions(&fleet), referee::positions(&untouched));
    }

    for moves in [Moves::offsets([(1, 2)]).unwrap(), Moves::FOUR.wrapping(Wrap::Both)] {
        assert_eq!(
            Fleet::new(&referee.open_cells, |open| *open, moves).err(),
            Some(Error::UnsupportedMoves)
        );
        let even = ByStep(|_: Step<bool>| Some(1));
        assert_eq!(
            Fleet::with_rule(&referee.open_cells, even, moves).err(),
            Some(Error::UnsupportedMoves)
        );
    }
    let downhill = ByStep(|step: Step<bool>| Some(step.offset.0 as f64));
    let refused = Fleet::with_rule(&referee.open_cells, downhill, Moves::FOUR);
    assert!(matches!(refused, Err(Error::InvalidCost { cost: -1.0, .. })));
}

#[test]
fn ten_thousand_in_one_queue_need_no_deep_stack() {
    const AGENTS: usize = 10_000;
    let run = || {
        let referee = Referee::four_ways(Grid::from_elem((1, AGENTS + 3), true).unwrap());
        // The agent at the back of the queue has the highest priority, and so pushes all the rest.
        let trips = Vec::from_iter((0..AGENTS).map(|col| (Pos::new(0, col), Pos::new(0, col + 3))));
        let mut fleet = referee.fleet(&trips);
        let schedule = fleet.improve(&fleet.plan(3).unwrap().unwrap(), 1).unwrap();
        referee.check(&fleet, &schedule);
        (0..3).for_each(|_| referee.step(&mut fleet));
        assert_eq!(referee::positions(&fleet), referee::goals(&fleet));
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap();
}
