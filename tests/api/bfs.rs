use std::cell::Cell;
use std::panic::catch_unwind;

use brushfire::{Bfs, ByStep, ByTerrain, Error, Grid, Moves, Passable, Step, shortest_path};

use crate::grid;

#[test]
fn a_rule_that_allows_everything_cannot_leave_the_grid() {
    let grid = Grid::from_elem((20, 33), ()).unwrap();
    for moves in [Moves::FOUR, Moves::EIGHT] {
        let table = Bfs::new(|_: &(), _: &()| true).moves(moves).distances(&grid, (0, 32)).unwrap();
        assert_eq!((table.iter().count(), table.get((0, 33))), (20 * 33, None));
    }
}

#[test]
fn a_position_outside_is_an_error_wherever_it_is_given() {
    let (floor, bfs) = (Grid::from_elem((2, 2), true).unwrap(), Bfs::new(ByTerrain));
    let errors = [
        bfs.path(&floor, (2, 0), (0, 0)).err(),
        bfs.path(&floor, (0, 0), [(0, 0), (0, 2)]).err(),
        bfs.distances(&floor, (usize::MAX, usize::MAX)).err(),
        bfs.flow_field(&floor, (0, 2)).err(),
        bfs.frontiers(&floor, (0, 2)).err(),
    ];
    assert!(errors.iter().all(|error| matches!(error, Some(Error::OutOfBounds { .. }))));
}

#[test]
fn a_short_search_asks_only_about_its_surroundings() {
    let floor = Grid::from_elem((1000, 1000), true).unwrap();
    let farthest = Cell::new(0);
    let rule = ByStep(|step: Step<bool>| {
        let away = step.to_pos.row.abs_diff(500).max(step.to_pos.col.abs_diff(500));
        farthest.set(farthest.get().max(away));
        true
    });
    for moves in [Moves::FOUR, Moves::EIGHT] {
        let bfs = Bfs::new(rule).moves(moves);
        assert_eq!(bfs.path(&floor, (500, 500), (500, 520)).unwrap().unwrap().steps(), 20);
        assert_eq!(bfs.max_steps(20).path(&floor, (500, 500), (0, 0)), Ok(None));
        assert_eq!(
            bfs.max_steps(20).flow_field(&floor, (500, 500)).unwrap().get((480, 500)),
            Some(20)
        );
        assert_eq!(bfs.frontiers(&floor, (500, 500)).unwrap().take(20).count(), 20);
    }
    assert!(farthest.get() < 40, "the rule was asked {} cells away", farthest.get());
}

#[test]
fn searches_survive_a_rule_that_panics_or_searches() {
    let floor = Grid::from_elem((200, 200), true).unwrap();
    for moves in [Moves::FOUR, Moves::EIGHT] {
        let steps = |rule: &dyn Fn(Step<bool>) -> bool| {
            let path = Bfs::new(ByStep(rule)).moves(moves).path(&floor, (0, 0), (0, 9));
            path.unwrap().unwrap().steps()
        };
        assert!(
            catch_unwind(|| steps(&|step| step.to_pos.col < 5 || panic!("a bad rule"))).is_err()
        );
        assert_eq!(steps(&|_| true), 9);
        assert_eq!(steps(&|step| step.to_pos.col != 5 || steps(&|_| true) == 9), 9);
    }
}

#[test]
fn an_edit_shows_in_the_next_search() {
    let mut floor = Grid::from_elem((40, 40), true).unwrap();
    assert_eq!(shortest_path(&floor, (0, 0), (0, 39)).unwrap().unwrap().steps(), 39);
    floor[(0, 20)] = false;
    assert_eq!(shortest_path(&floor, (0, 0), (0, 39)).unwrap().unwrap().steps(), 41);
}

#[test]
fn a_route_is_drawn_over_any_grid_that_holds_it() {
    let maze = grid("S#E/...");
    let path = Bfs::new(Passable(|cell: &char| *cell != '#')).path(&maze, (0, 0), (0, 2));
    let path = path.unwrap().unwrap();
    assert_eq!(path.draw(&maze).unwrap(), "↓#E\n→→↑");
    assert_eq!(path.draw(&maze.map(|&cell| cell as u8)).unwrap(), " ↓ 35 69\n →  →  ↑");
    assert!(matches!(path.draw(&grid("...")), Err(Error::OutOfBounds { .. })));
}
