//! The stated bounds on memory. They have a binary of their own, since it counts allocations.

use brushfire::{Bfs, ByTerrain, Grid, Moves, movingai};

const SIDE: usize = 512;

fn peak_bytes<O>(job: impl FnOnce() -> O) -> usize {
    allocation_counter::measure(|| drop(job())).bytes_max as usize
}

/// Open ground, and one winding corridor.
fn maps() -> [Grid<bool>; 2] {
    let is_corridor = |row, col| row % 2 == 0 || col == row / 2 % 2 * (SIDE - 1);
    let corridor = Grid::from_fn((SIDE, SIDE), |pos| is_corridor(pos.row, pos.col));
    [Grid::from_elem((SIDE, SIDE), true).unwrap(), corridor.unwrap()]
}

#[test]
fn a_step_table_takes_at_most_7_bytes_a_cell() {
    for (map, moves) in maps().iter().flat_map(|map| [(map, Moves::FOUR), (map, Moves::EIGHT)]) {
        let bytes = peak_bytes(|| Bfs::new(ByTerrain).moves(moves).distances(map, (0, 0)).unwrap());
        assert!(bytes <= 7 * SIDE * SIDE, "{bytes} bytes");
    }
}

#[test]
fn a_short_path_takes_little_memory_on_a_large_grid() {
    let floor = Grid::from_elem((2048, 2048), true).unwrap();
    for moves in [Moves::FOUR, Moves::EIGHT] {
        let path =
            || Bfs::new(ByTerrain).moves(moves).path(&floor, (900, 900), (908, 912)).unwrap();
        // The first search sets up the thread's page index.
        assert!(peak_bytes(path) < 2048 * 2048 / 8);
        assert!(peak_bytes(path) < 64 << 10);
    }
}

#[test]
fn a_header_that_claims_a_huge_map_allocates_nothing() {
    let text = "type octile\nheight 40000\nwidth 40000\nmap\n...\n";
    assert!(peak_bytes(|| movingai::parse_map(text).unwrap_err()) < 1024);
}
