//! What a search costs follows its job and not the grid. Effort is counted in calls of the rule.

use std::cell::Cell;
use std::task::Poll;

use brushfire::{AStar, Bfs, CellCost, Dijkstra, Grid, Hex, Link, Moves, Passable, Pos, Wrap};

/// A test of floors that counts its calls.
fn counting(calls: &Cell<usize>) -> impl Fn(&bool) -> bool + Copy {
    |open| {
        calls.set(calls.get() + 1);
        *open
    }
}

fn priced(calls: &Cell<usize>) -> CellCost<impl Fn(&bool) -> Option<u8> + Copy> {
    CellCost(|open: &bool| counting(calls)(open).then_some(1))
}

#[test]
fn a_target_deep_inside_walls_is_not_searched_for() {
    let (calls, target) = (&Cell::new(0), (1500, 1500));
    let small_room = Grid::from_fn((2000, 2000), |pos| pos.row.max(pos.col) < 9).unwrap();
    let large_room = Grid::from_fn((2000, 2000), |pos| pos.row < 500).unwrap();
    let (bfs, dijkstra) = (Bfs::new(Passable(counting(calls))), Dijkstra::new(priced(calls)));
    for (path, end) in [
        (bfs.path_toward(&small_room, (0, 0), target), (8, 8)),
        (dijkstra.path_toward(&small_room, (0, 0), target), (8, 8)),
        (bfs.max_steps(4).path_toward(&large_room, (0, 0), target), (2, 2)),
        (dijkstra.max_cost(4.0).path_toward(&large_room, (0, 0), target), (2, 2)),
    ] {
        assert_eq!(path.unwrap().unwrap().end(), end.into());
    }
    assert!(calls.get() < 20_000, "{} calls", calls.get());
}

#[test]
fn cells_that_tie_for_nearest_cost_one_more_search() {
    // 65² is a sum of two squares in many ways: 36 cells are exactly that far from the middle.
    let away = |pos: Pos| pos.row.abs_diff(70).pow(2) + pos.col.abs_diff(70).pow(2);
    let crater = Grid::from_fn((141, 141), |pos| away(pos) >= 65 * 65).unwrap();
    let (calls, is_rim) = (&Cell::new(0), |pos: &Pos| away(*pos) == 65 * 65);
    let rim: Vec<Pos> = crater.iter().map(|(pos, _)| pos).filter(is_rim).collect();
    let free = CellCost(|open: &bool| counting(calls)(open).then_some(0));

    Dijkstra::new(free).path(&crater, (140, 70), rim[0]).unwrap();
    let one_path = calls.take();
    let path = Dijkstra::new(free).path_toward(&crater, (140, 70), (70, 70)).unwrap().unwrap();
    assert_eq!((path.end(), rim.len()), (rim[0], 36));
    // It also scans the crater for its rim, and its second search keeps every tie.
    assert!(calls.get() < 4 * one_path, "{} calls against {one_path}", calls.get());
}

#[test]
fn a_long_thin_corridor_does_not_pay_for_the_grid_around_it() {
    const SIDE: usize = 4000;
    let is_corridor = |row: usize, col| row.is_multiple_of(32) || col == row / 32 % 2 * (SIDE - 1);
    let floor = Grid::from_fn((SIDE, SIDE), |pos| pos.row <= 576 && is_corridor(pos.row, pos.col));
    let calls = &Cell::new(0);
    let path = Bfs::new(Passable(counting(calls))).path(&floor.unwrap(), (0, SIDE - 1), (576, 0));
    assert_eq!(path.unwrap().unwrap().steps(), 19 * (SIDE - 1) + 576);
    // Reading the whole grid takes 8 calls a cell.
    assert!(calls.get() < SIDE * SIDE, "{} calls", calls.get());
}

#[test]
fn a_short_query_asks_the_rule_at_most_twice_as_often_as_a_search_by_cells() {
    let floor =
        Grid::from_fn((200, 200), |pos| pos.col != 105 || pos.row.abs_diff(100) > 4).unwrap();
    let calls = &Cell::new(0);
    let by_step = |_: &bool, to: &bool| counting(calls)(to).then_some(1);
    let ask = |moves| {
        AStar::new(priced(calls), 1.0).moves(moves).path(&floor, (100, 100), (100, 115)).unwrap();
        let for_tolls = calls.take();
        AStar::new(by_step, 1.0).moves(moves).path(&floor, (100, 100), (100, 115)).unwrap();
        [for_tolls, calls.take()]
    };
    // Leapers always go cell by cell.
    let by_cells = ask(Moves::offsets([(0, 1), (1, 0), (0, -1), (-1, 0)]).unwrap());
    assert!(ask(Moves::FOUR).into_iter().zip(by_cells).all(|(asked, least)| asked <= 2 * least));
}

#[test]
fn a_plateau_is_crossed_by_blocks_and_its_paths_do_not_wander() {
    let floor = Grid::from_elem((200, 200), true).unwrap();
    let calls = &Cell::new(0);
    let free = |_: &bool, to: &bool| counting(calls)(to).then_some(0);
    // Each step is asked about for its cost and again for its parent, and eight ways for the corner
    // rule too.
    for (moves, asks_per_cell) in [(Moves::FOUR, 10), (Moves::EIGHT, 30)] {
        let field = Dijkstra::new(free).moves(moves).distances(&floor, (70, 90)).unwrap();
        let asked = calls.take();
        assert!(asked < asks_per_cell * 200 * 200, "{asked} calls");
        for (pos, _) in floor.iter().step_by(97) {
            let straight = pos.row.abs_diff(70) + pos.col.abs_diff(90);
            assert!(field.path_to(pos).unwrap().steps() <= straight + 32, "to {pos}");
        }
    }
}

/// Open ground with two shut rooms of 9×9, and the same before they were shut.
fn with_and_without_rooms(side: usize) -> [Grid<bool>; 2] {
    let is_wall =
        |pos: Pos, centre: usize| pos.row.abs_diff(centre).max(pos.col.abs_diff(200)) == 5;
    let shut = Grid::from_fn((side, side), |pos| !is_wall(pos, 200) && !is_wall(pos, 240)).unwrap();
    [shut, Grid::from_elem((side, side), true).unwrap()]
}

#[test]
fn a_goal_in_a_shut_room_does_not_cost_the_whole_map() {
    let calls = &Cell::new(0);
    let [shut, open] = with_and_without_rooms(2000);
    let (source, goals) = ((150, 150), [(200, 200), (240, 201)]);
    let far_link = [Link::new((900, 900), (1900, 20)).cost(3000.0)];
    let long_leaps = Moves::offsets([(0, 1), (1, 0), (0, -1), (-1, 0), (300, 0)]).unwrap();
    let hexes = Moves::hex(Hex::OddRows);
    for moves in [Moves::FOUR, Moves::EIGHT.wrapping(Wrap::Both), hexes] {
        macro_rules! check {
            ($engine:expr) => {
                let engine = $engine.moves(moves).links(far_link);
                calls.set(0);
                engine.path(&open, source, goals).unwrap().unwrap();
                let allowed = 4 * calls.take() + 100_000;
                assert_eq!(engine.path(&shut, source, goals), Ok(None));
                assert!(calls.take() < allowed);
                for target in [goals[0], (205, 200)] {
                    let end = engine.path_toward(&shut, source, target).unwrap().unwrap().end();
                    assert!(end.row.abs_diff(200).max(end.col.abs_diff(200)) == 6);
                    assert!(calls.take() < 3 * allowed);
                }
            };
        }
        check!(Bfs::new(Passable(counting(calls))));
        check!(Dijkstra::new(priced(calls)));
        check!(AStar::new(priced(calls), 1.0));
    }
    // This leap would enter the room from 300 rows above it, which is off the grid.
    assert_eq!(
        Bfs::new(Passable(counting(calls))).moves(long_leaps).path(&shut, source, goals),
        Ok(None)
    );
    assert!(calls.get() < 100_000, "{} calls", calls.get());
}

#[test]
fn no_call_of_a_paused_search_for_a_shut_room_is_long() {
    let calls = &Cell::new(0);
    let [shut, _] = with_and_without_rooms(2000);
    let mut search = AStar::new(priced(calls), 1.0).start(&shut, (1500, 150), (200, 200)).unwrap();
    let mut work = Vec::new();
    let path = loop {
        let progress = search.advance(&shut, 256).unwrap();
        work.push(calls.take());
        if let Poll::Ready(path) = progress {
            break path;
        }
    };
    work.sort_unstable();
    assert_eq!(path, None);
    assert!(work.len() < 100 && work[work.len() - 1] <= 10 * work[work.len() / 2], "{work:?}");
}

#[test]
fn a_paused_search_confirms_that_there_is_no_path_from_the_smaller_end() {
    let calls = &Cell::new(0);
    let split = Grid::from_fn((600, 600), |pos| pos.col != 60).unwrap();
    Bfs::new(Passable(counting(calls))).distances(&split, (300, 30)).unwrap();
    let smaller_side = calls.take();
    for (source, goal) in [((300, 30), (300, 400)), ((300, 400), (300, 30))] {
        let mut search = AStar::new(priced(calls), 1.0).start(&split, source, goal).unwrap();
        while search.advance(&split, 2000).unwrap().is_pending() {
            assert!(calls.take() < smaller_side);
        }
        assert!(calls.take() < 3 * smaller_side);
    }
}

#[test]
fn a_bad_cost_in_a_shut_room_is_no_error() {
    let [shut, _] = with_and_without_rooms(300);
    let costs =
        Grid::from_fn(shut.dim(), |pos| match pos.row.abs_diff(200).max(pos.col.abs_diff(200)) {
            0 | 2 => Some(f64::NAN),
            1 => Some(-1.0),
            _ => shut[pos].then_some(1.0),
        })
        .unwrap();
    let astar = AStar::new(CellCost(|cost: &Option<f64>| *cost), 1.0);
    assert_eq!(astar.path(&costs, (20, 20), (200, 200)), Ok(None));
}

#[test]
fn every_cell_of_a_shut_room_can_be_a_goal() {
    let calls = &Cell::new(0);
    let [shut, _] = with_and_without_rooms(2000);
    let room: Vec<Pos> = (0..81).map(|nth| Pos::new(196 + nth / 9, 196 + nth % 9)).collect();
    assert_eq!(Bfs::new(Passable(counting(calls))).path(&shut, (150, 150), &room), Ok(None));
    assert!(calls.get() < 100_000, "{} calls", calls.get());
    calls.set(0);
    assert_eq!(AStar::new(priced(calls), 1.0).path(&shut, (150, 150), &room), Ok(None));
    assert!(calls.get() < 20_000, "{} calls", calls.get());
}

#[test]
fn a_nearest_cell_that_is_cut_off_does_not_delay_one_that_ties() {
    // The wall in row 100 cuts off the north. The cell north of the target looks nearest to the
    // first source, which is shut in there by itself.
    let is_wall = |pos: Pos| pos.row == 100 || pos.row.abs_diff(90).max(pos.col.abs_diff(50)) == 1;
    let floor = Grid::from_fn((2000, 2000), |pos| !is_wall(pos)).unwrap();
    let calls = &Cell::new(0);
    let bfs = Bfs::new(Passable(counting(calls)));
    let path = bfs.path_toward(&floor, [(90, 50), (120, 50)], (100, 50)).unwrap().unwrap();
    assert_eq!(path.end(), Pos::new(101, 50));
    assert!(calls.get() < 200_000, "{} calls", calls.get());
}

#[test]
fn a_paused_search_by_leaps_looks_back_within_its_budget() {
    let calls = &Cell::new(0);
    let floor = Grid::from_elem((400, 400), true).unwrap();
    let leaps = Moves::offsets([(0, 1), (1, 0), (0, -1), (-1, 0), (0, 30)]).unwrap();
    let goals: Vec<Pos> = (0..16).map(|nth| Pos::new(380, 24 * nth)).collect();
    let astar = AStar::new(priced(calls), 0.0).moves(leaps);
    let mut search = astar.start(&floor, (0, 0), &goals).unwrap();
    let mut work = Vec::new();
    while search.advance(&floor, 50).unwrap().is_pending() {
        work.push(calls.take());
    }
    work.sort_unstable();
    assert!(work[work.len() - 1] <= 10 * work[work.len() / 2], "{:?}", work.last());
}

#[test]
fn a_paused_search_ends_though_a_door_keeps_opening_and_shutting() {
    let calls = &Cell::new(0);
    let mut floor = Grid::from_fn((60, 60), |pos| pos.col != 30).unwrap();
    for period in 2..24 {
        for phase in 0..period {
            let mut search =
                AStar::new(priced(calls), 1.0).start(&floor, (9, 9), (50, 50)).unwrap();
            let has_ended = (0..1000).any(|tick| {
                floor[(20, 30)] = tick % period == phase;
                search.advance(&floor, 500).unwrap().is_ready()
            });
            assert!(has_ended, "the door opens at tick {phase} of {period}");
        }
    }
}
