//! What a search costs follows its job and not the grid. Effort is counted in calls of the rule.

use std::cell::Cell;

use brushfire::{AStar, Bfs, CellCost, Dijkstra, Grid, Moves, Passable, Pos};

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
