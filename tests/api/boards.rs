use brushfire::{AStar, Bfs, ByTerrain, Dijkstra, Error, Grid, Hex, Moves, Pos, Uniform, Wrap};

fn floor(rows: usize, cols: usize) -> Grid<bool> {
    Grid::from_elem((rows, cols), true).unwrap()
}

#[test]
fn a_star_takes_the_short_way_round_a_ring() {
    let astar = AStar::new(Uniform(ByTerrain), 1.0).moves(Moves::FOUR.wrapping(Wrap::LeftRight));
    let path = astar.path(&floor(1, 7), (0, 1), (0, 6)).unwrap().unwrap();
    assert_eq!((path.steps(), path.waypoints().count()), (2, 2));
}

#[test]
fn going_straight_over_hexes_is_no_turn() {
    let bfs = Bfs::new(ByTerrain).moves(Moves::hex(Hex::OddRows));
    let path = bfs.path(&floor(5, 5), (0, 0), (4, 2)).unwrap().unwrap();
    assert_eq!((path.steps(), path.waypoints().count()), (4, 2));
}

#[test]
fn bad_boards_are_errors() {
    let lists =
        [vec![], vec![(1, 0), (0, 0)], (1..=65).map(|n| (n, 1)).collect(), vec![(isize::MIN, 0)]];
    for offsets in lists {
        assert!(matches!(Moves::offsets(offsets), Err(Error::InvalidOffsets { .. })));
    }
    let (grid, moves) = (floor(3, 4), Moves::hex(Hex::OddRows));
    let odd = moves.wrapping(Wrap::TopBottom);
    assert!(matches!(Bfs::new(ByTerrain).moves(odd).regions(&grid), Err(Error::OddHexWrap { .. })));
    assert!(Dijkstra::new(Uniform(ByTerrain)).moves(odd).distances(&grid, (0, 0)).is_err());
    assert!(Bfs::new(ByTerrain).moves(moves.wrapping(Wrap::LeftRight)).regions(&grid).is_ok());
}

#[test]
fn the_most_and_the_longest_offsets_work() {
    let far = i32::MAX as isize;
    for offsets in [(1..=64).map(|n| (0, n)).collect(), vec![(-far - 1, far), (0, 64)]] {
        let (moves, row) = (Moves::offsets(offsets).unwrap().unit_lengths(), floor(1, 129));
        let aimed = AStar::new(Uniform(ByTerrain), 1.0).moves(moves).path(&row, (0, 0), (0, 128));
        assert_eq!(aimed, Bfs::new(ByTerrain).moves(moves).path(&row, (0, 0), (0, 128)));
        assert_eq!(aimed.unwrap().unwrap().steps(), 2);
    }
}

#[test]
fn a_click_on_a_wall_walks_up_to_it() {
    let mut room = floor(3, 3);
    room[(1, 1)] = false;
    let bfs = Bfs::new(ByTerrain);
    assert_eq!(
        bfs.path_toward(&room, (0, 0), (1, 1)).unwrap().unwrap().cells(),
        [Pos::new(0, 0), Pos::new(0, 1)]
    );
    assert_eq!(bfs.path_toward(&room, (1, 1), (0, 0)), Ok(None));
    assert!(matches!(bfs.path_toward(&room, (0, 0), (3, 0)), Err(Error::OutOfBounds { .. })));
}

#[test]
fn too_many_paths_to_count_can_still_be_listed() {
    let all = |side| {
        let corner = (side - 1, side - 1);
        Bfs::new(ByTerrain).all_shortest(&floor(side, side), (0, 0), corner).unwrap().unwrap()
    };
    assert_eq!(all(21).count(), Some(137_846_528_820));
    assert_eq!((all(200).count(), all(200).paths().next().unwrap().steps()), (None, 398));
}

#[test]
fn a_million_cells_in_a_line_do_not_recurse() {
    for (rows, cols) in [(1, 1_000_000), (1_000_000, 1)] {
        let line = floor(rows, cols);
        assert_eq!(Bfs::new(ByTerrain).regions(&line).unwrap().sizes(), [1_000_000]);
        let ring = Moves::offsets([(1, 1)]).unwrap().wrapping(Wrap::Both);
        assert_eq!(Bfs::new(ByTerrain).moves(ring).regions(&line).unwrap().count(), 1);
        let goals =
            Bfs::new(ByTerrain).flow_field(&line, (rows - 1, cols - 1)).unwrap().nearest_goals();
        assert_eq!(goals[(0, 0)], Some(Pos::new(rows - 1, cols - 1)));
    }
}
