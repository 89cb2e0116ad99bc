use brushfire::{Bfs, Corners, Error, Hex, Moves, Router, Wrap};

use crate::testing::inputs::grid;

fn router(rows: &str, moves: Moves) -> Result<Router, Error> {
    Router::new(&grid(rows), |cell| *cell != '#', moves)
}

#[test]
fn other_moves_are_sent_to_a_star() {
    let (cut, wrap) = (Moves::eight(Corners::Cut), Moves::FOUR.wrapping(Wrap::Both));
    for moves in [cut, wrap, Moves::EIGHT.unit_lengths(), Moves::hex(Hex::OddRows)] {
        assert!(router(".", moves).unwrap_err().to_string().contains("AStar"));
    }
}

#[test]
fn a_position_outside_is_an_error() {
    let mut router = router("#.", Moves::EIGHT).unwrap();
    let errors = [
        router.path((0, 0), (0, 2)).err(),
        router.connected((1, 0), (0, 1)).err(),
        router.set_open((0, 2), true).err(),
    ];
    assert!(errors.iter().all(|error| matches!(error, Some(Error::OutOfBounds { .. }))));
}

#[test]
fn a_path_from_elsewhere_is_clear_only_if_it_can_be_walked_here() {
    let path = |moves, goal: (usize, usize)| {
        let bfs = Bfs::new(|_: &char, _: &char| true).moves(moves);
        bfs.path(&grid(".../..."), (0, 0), goal).unwrap().unwrap()
    };
    let (diagonal, open) = (path(Moves::EIGHT, (1, 1)), router(".../...", Moves::EIGHT).unwrap());
    assert!(open.is_clear(&diagonal));
    assert!(!router(".#./...", Moves::EIGHT).unwrap().is_clear(&diagonal));
    assert!(!router(".../...", Moves::FOUR).unwrap().is_clear(&diagonal));
    assert!(!router(".", Moves::EIGHT).unwrap().is_clear(&diagonal));
    assert!(!open.is_clear(&path(Moves::offsets([(0, 2)]).unwrap(), (0, 2))));
}

#[test]
#[cfg(feature = "rayon")]
fn a_batch_answers_in_order() {
    let router = router("....#./.##.#./....#.", Moves::EIGHT).unwrap();
    let mut queries: Vec<_> =
        (0..324).map(|n| ((n % 3, n / 3 % 6), (n / 18 % 3, n / 54))).collect();
    let one_by_one = queries.iter().map(|&(from, to)| router.path(from, to)).collect();
    assert_eq!(router.par_paths(&queries), one_by_one);
    queries.push(((0, 0), (3, 0)));
    assert!(router.par_paths(&queries).is_err());
}

#[test]
fn one_door_joins_three_regions() {
    let mut router = router("#.#####/.#...../#.#####/#.#####", Moves::FOUR).unwrap();
    let ends = [(0, 1), (1, 0), (1, 6), (3, 1)];
    for open in [true, false, true] {
        router.set_open((1, 1), open).unwrap();
        assert!(ends.windows(2).all(|pair| router.connected(pair[0], pair[1]) == Ok(open)));
    }
}

#[test]
fn a_refused_cell_size_is_named() {
    let floor = brushfire::Grid::from_elem((2, 2), true).unwrap();
    let refused = Router::new(&floor, |open| *open, Moves::EIGHT.cell_size(2.0, 1.0).unwrap());
    assert!(refused.unwrap_err().to_string().contains("cell_size"));
}
