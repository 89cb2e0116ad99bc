//! Tests of the public API of fleets. The referee checks every tick.

mod plans;
mod referee;
mod steps;

use brushfire::{Bfs, ByTerrain, Corners, Error, Fleet, Grid, Link, Moves, Pos, Wrap};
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
    Referee { open_cells, shape: SHAPES[rng.usize(..SHAPES.len())], links }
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
        referee.step(&mut untouched);
        assert_eq!(referee::positions(&fleet), referee::positions(&untouched));
    }

    for moves in [Moves::offsets([(1, 2)]).unwrap(), Moves::FOUR.wrapping(Wrap::Both)] {
        assert_eq!(
            Fleet::new(&referee.open_cells, |open| *open, moves).err(),
            Some(Error::UnsupportedMoves)
        );
    }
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
