use std::cell::Cell;
use std::panic::catch_unwind;

use brushfire::{Bfs, ByStep, ByTerrain, Error, Grid, Moves, Passable, Pos, Step, shortest_path};

use crate::{FLOOR, grid};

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

#[test]
fn regions_compare_by_their_cells_and_iterate_in_reading_order() {
    let regions = |text| Bfs::new(FLOOR).regions(&grid(text)).unwrap();
    assert_eq!(regions(".#\n#."), regions("a#\n#b"));
    assert_ne!(regions(".#\n#."), regions("..\n#."));
    assert_ne!(regions(".#"), regions(".##"));
    assert_eq!(Vec::from_iter(&regions(".#\n#.")), [(Pos::new(0, 0), 0), (Pos::new(1, 1), 1)]);
}

#[test]
fn iterators_stay_finished() {
    fn count(mut items: impl std::iter::FusedIterator) -> usize {
        let count = items.by_ref().count();
        assert!(items.next().is_none() && items.next().is_none());
        count
    }
    let (bfs, floor) = (Bfs::new(FLOOR), grid("..\n.."));
    let all = bfs.all_shortest(&floor, (0, 0), (1, 1)).unwrap().unwrap();
    let counts = [
        count(floor.iter()),
        count(bfs.regions(&floor).unwrap().iter()),
        count(bfs.distances(&floor, (0, 0)).unwrap().iter()),
        count(bfs.frontiers(&floor, (0, 0)).unwrap()),
        count(bfs.neighbors(&floor, (0, 0)).unwrap()),
        count(all.cells()),
        count(all.paths()),
        count(all.paths().next().unwrap().waypoints()),
    ];
    assert_eq!(counts, [4, 4, 4, 3, 2, 4, 2, 3]);
}

#[test]
fn the_readme_shows_what_its_first_program_prints() {
    let text = "S#...\n.#.#.\n...#E";
    let maze: Grid<char> = text.parse().unwrap();
    let path = shortest_path(&maze.map(|cell| *cell != '#'), (0, 0), (2, 4)).unwrap().unwrap();
    let readme = include_str!("../../README.md").replace('\r', "");
    assert!(readme.contains(&format!("{text:?}")));
    assert!(readme.contains(&format!("```text\n{}\n```", path.draw(&maze).unwrap())));
}
