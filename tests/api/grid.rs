use brushfire::ndarray::{Array2, s};
use brushfire::{Error, Grid, Pos};

use crate::grid;

#[test]
fn any_view_makes_the_same_grid() {
    let array = Array2::from_shape_fn((5, 7), |(row, col)| 10 * row + col);
    for view in [array.view(), array.t(), array.slice(s![..;2, ..;-3]), array.slice(s![2..3, ..])] {
        let grid = Grid::from_array(&view).unwrap();
        assert_eq!(grid.view(), view);
        assert!(grid.iter().eq(view.indexed_iter().map(|(at, cell)| (Pos::from(at), cell))));
    }
}

#[test]
fn the_fringe_never_shows() {
    let mut edited = grid("xy/zw");
    edited.view_mut().assign(&grid("ab/cd").view());
    assert_eq!(edited, grid("ab/cd"));
    assert_eq!(format!("{edited:?}"), "Grid [['a', 'b'], ['c', 'd']]");
    assert_eq!(edited.find(|&cell| cell == 'x'), None);
    assert_eq!([(0, 2), (2, 0), (usize::MAX, 0)].map(|pos| edited.get(pos)), [None; 3]);

    let mut seen = String::new();
    edited.map(|&cell| seen.push(cell));
    assert_eq!(seen, "abcd");
}

#[test]
#[should_panic = "row 0, column 2 is outside the grid of 1 rows and 2 columns"]
fn indexing_the_fringe_panics() {
    let _ = grid("ab")[(0, 2)];
}

#[test]
fn sizes_are_checked_before_any_cell_is_made() {
    let make = |dim| Grid::<u8>::from_fn(dim, |_| unreachable!());
    assert_eq!([make((0, 3)), make((3, 0))], [Err(Error::Empty), Err(Error::Empty)]);
    for dim in [(usize::MAX, usize::MAX), (1, 1 << 30), (46_339, 46_340)] {
        assert!(matches!(make(dim), Err(Error::TooLarge { .. })));
    }
    let short = Grid::from_vec((2, 2), vec![1, 2, 3]);
    assert!(matches!(short, Err(Error::WrongCellCount { found: 3, .. })));
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    for text in ["a \n b\n", "a \r\n b\r\n", "\u{feff}a \n b", "\n\r\na \n b\n\n\r\n"] {
        assert_eq!(text.parse(), Grid::from_vec((2, 2), vec!['a', ' ', ' ', 'b']));
    }
    let old_mac = "ab\rcd".parse::<Grid<char>>();
    assert!(matches!(old_mac, Err(Error::UnexpectedChar { found: '\r', column: 3, .. })));
}
