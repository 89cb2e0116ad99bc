//! Kinds of fault that the tools around a search are prone to.

use brushfire::{AStar, Bfs, Corners, Dijkstra, Error, Grid, Hex, MeanCost, Moves, Router, Wrap};

use crate::{DIGITS, FLOOR, grid};

#[test]
fn a_mean_cost_is_the_same_both_ways_and_hides_no_bad_cell() {
    let dijkstra = Dijkstra::new(MeanCost(|cell: &char| {
        cell.to_digit(36).map(|digit| if digit > 9 { -1.0 } else { f64::from(digit) })
    }));
    for (from, to) in [((0, 0), (0, 2)), ((0, 2), (0, 0))] {
        assert_eq!(dijkstra.path(&grid("139"), from, to).unwrap().unwrap().cost(), 8.0);
        assert!(matches!(dijkstra.path(&grid("9x9"), from, to), Err(Error::InvalidCost { .. })));
    }
}

#[test]
fn a_cell_size_that_cannot_be_honoured_is_an_error() {
    let sizes =
        [0.0, -1.0, f64::NAN, f64::INFINITY, 1e200].map(|size| Moves::EIGHT.cell_size(1.0, size));
    let boards = [Moves::hex(Hex::OddRows), Moves::EIGHT.unit_lengths()]
        .map(|moves| moves.cell_size(2.0, 3.0));
    assert!(
        sizes
            .iter()
            .chain(&boards)
            .all(|moves| matches!(moves, Err(Error::InvalidCellSize { .. })))
    );
    let router = |moves: Moves| Router::new(&grid("."), |_| true, moves).err();
    assert_eq!(router(Moves::FOUR.cell_size(2.0, 1.0).unwrap()), Some(Error::UnsupportedMoves));
    assert_eq!(router(Moves::EIGHT.cell_size(1.0, 1.0).unwrap()), None);
    assert_eq!(Moves::FOUR.cell_size(2.0, 3.0).unwrap().unit_lengths(), Moves::FOUR);
}

#[test]
fn a_path_with_no_straight_lines_cannot_be_smoothed() {
    let yard = grid("....#/.#...");
    for (moves, goal, reason) in [
        (Moves::hex(Hex::OddRows), (0, 1), "hexes"),
        (Moves::FOUR.wrapping(Wrap::LeftRight), (1, 4), "wraps"),
        (Moves::offsets([(0, 3)]).unwrap(), (0, 3), "leaps"),
        (Moves::eight(Corners::Cut), (1, 2), "touches a wall"),
    ] {
        let path = Bfs::new(FLOOR).moves(moves).path(&yard, (0, 0), goal).unwrap().unwrap();
        assert!(path.smooth(&yard, FLOOR.0).unwrap_err().to_string().contains(reason), "{reason}");
    }
}

#[test]
fn smoothing_open_ground_looks_at_each_cell_a_few_times() {
    let (floor, mut looks) = (Grid::from_elem((700, 2000), '.').unwrap(), 0);
    let path = Bfs::new(FLOOR).path(&floor, (0, 0), (699, 1999)).unwrap().unwrap();
    let is_open = |_: &char| {
        looks += 1;
        true
    };
    let line = path.smooth(&floor, is_open).unwrap();
    assert!(line.points().len() == 2 && looks < 8 * path.steps(), "{looks} looks");
}

#[test]
fn bad_input_is_named() {
    let (row, dijkstra) = (grid("111"), Dijkstra::new(DIGITS));
    let nan = dijkstra.seeded_flow_field(&row, [((0, 1), f64::NAN)]).unwrap_err();
    assert_eq!(nan.to_string(), "the seed at (0, 1) is NaN, but a seed must be finite");
    let outside = [
        dijkstra.seeded_distances(&row, [((1, 0), 0.0)]).err(),
        dijkstra.neighbors(&row, (0, 3)).err(),
        row.line_of_sight((0, 0), (0, 3), FLOOR.0).err(),
        AStar::new(DIGITS, 1.0).start(&row, (0, 0), (0, 3)).err(),
    ];
    assert!(outside.iter().all(|error| matches!(error, Some(Error::OutOfBounds { .. }))));

    let mut search = AStar::new(DIGITS, 1.0).start(&row, (0, 0), (0, 2)).unwrap();
    let elsewhere = std::thread::spawn(move || search.advance(&grid("11"), 9)).join().unwrap();
    assert!(matches!(elsewhere, Err(Error::WrongGrid { expected: (1, 3), found: (1, 2), .. })));
}

#[test]
fn a_paused_search_gives_the_cost_that_its_path_has_now() {
    let mut land = Grid::from_elem((17, 300), '2').unwrap();
    let mut search = AStar::new(DIGITS, 1.0).start(&land, (0, 0), (0, 299)).unwrap();
    assert!(search.advance(&land, 1000).unwrap().is_pending());
    land.view_mut().column_mut(3).fill('9');
    let mut outcomes = std::iter::repeat_with(|| search.advance(&land, 1000).unwrap());
    let path = outcomes.find(|outcome| outcome.is_ready()).unwrap();
    assert_eq!(path.map(|path| path.unwrap().cost()), std::task::Poll::Ready(605.0));
}

#[test]
fn ends_that_see_each_other_are_one_leg() {
    let yard = grid(".....#./....#../#.#...#/#...#..");
    let astar = brushfire::AStar::new(brushfire::Uniform(FLOOR), 1.0).moves(Moves::EIGHT);
    for (from, to) in [((0, 0), (3, 6)), ((3, 6), (0, 0))] {
        let path = astar.path(&yard, from, to).unwrap().unwrap();
        assert_eq!(path.smooth(&yard, FLOOR.0).unwrap().points(), [from, to].map(Into::into));
    }
}

#[test]
fn path_toward_measures_nearness_on_the_ground() {
    let end = |rows: &str, height, width, from: (usize, usize), target: (usize, usize)| {
        let bfs =
            brushfire::Bfs::new(crate::FLOOR).moves(Moves::FOUR.cell_size(height, width).unwrap());
        bfs.path_toward(&crate::grid(rows), from, target).unwrap().unwrap().end().into()
    };
    assert_eq!((0, 0), end(".##/...", 10.0, 1.0, (0, 0), (0, 2)));
    assert_eq!((1, 2), end(".##/...", 1.0, 1.0, (0, 0), (0, 2)));
    // One row is as far as three columns, so the cheaper of the two wins.
    assert_eq!((0, 0), end(".###/....", 0.3, 0.1, (0, 0), (0, 3)));
    assert_eq!((1, 3), end(".###/....", 0.3, 0.1, (1, 3), (0, 3)));
}
