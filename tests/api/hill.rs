use std::path::Path;

use brushfire::hill::{Elevation, Height, Heightmap, HillClimb};
use brushfire::{Bfs, Grid, MoveRule, Step, shortest_path};

use crate::{read, real_data};

fn answers(text: &str) -> [String; 2] {
    let map: Heightmap = text.parse().unwrap();
    let is_lowest = |cell: &Elevation| *cell == Elevation::LOWEST;
    let from_start = shortest_path(&map.grid, map.start, map.end);
    [from_start, shortest_path(&map.grid, is_lowest, map.end)].map(|path| {
        let Some(path) = path.unwrap() else { return "none".to_owned() };
        for pair in path.cells().windows(2) {
            assert_eq!(pair[0].row.abs_diff(pair[1].row) + pair[0].col.abs_diff(pair[1].col), 1);
            assert!(map.grid[pair[1]].height() <= map.grid[pair[0]].height() + 1);
        }
        path.steps().to_string()
    })
}

/// Checks each file in a folder's table, and returns how many there were.
fn check_folder(folder: &Path) -> usize {
    let table = read(folder.join("expected.tsv"));
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    for row in &rows {
        assert_eq!(answers(&read(folder.join(row[0]))), row[1..], "{}", row[0]);
    }
    rows.len()
}

#[test]
fn small_maps_give_their_answers() {
    assert_eq!(check_folder(Path::new("tests/cases/hill")), 15);
    assert_eq!(answers(&read("examples/data/spiral.txt")), ["377", "357"]);
}

#[test]
#[ignore = "needs the real terrains in BRUSHFIRE_DATA"]
fn real_terrains_give_their_answers() {
    assert!(check_folder(&real_data("cases/hill")) >= 18);
}

#[test]
fn errors_name_the_place_and_the_cause() {
    for (file, message) in [
        ("empty", "there are no rows"),
        ("short-row", "line 2, column 3: the row has 2 cells where 4 were expected"),
        ("stray-character", "line 2, column 3: unexpected character '?'"),
        ("accented", "line 2, column 3: unexpected character 'é'"),
        ("no-start", "S is missing"),
        ("no-end", "E is missing"),
        ("two-starts", "line 2, column 2: a second S"),
        ("gap-between-rows", "line 2, column 1: a blank line"),
        ("title-above", "line 1, column 1: unexpected character 'M'"),
    ] {
        let error = read(format!("tests/cases/hill-bad/{file}.txt")).parse::<Heightmap>();
        let error = error.unwrap_err().to_string();
        assert!(error.contains(message), "{file}: {error}");
    }
}

#[test]
fn errors_count_blank_lines_and_indentation() {
    let error = "\u{feff}\r\n  Sab\r\n\ta?E".parse::<Heightmap>().unwrap_err();
    assert_eq!(error.to_string(), "line 3, column 3: unexpected character '?'");
}

fn climbs<H: Height>(rule: HillClimb<H>, from: H, to: H) -> bool {
    rule.allows(Step::new(&from, &to, (0, 0), (0, 1)))
}

#[test]
fn heights_never_overflow() {
    for (from, to) in (0..=u8::MAX).flat_map(|from| (0..=u8::MAX).map(move |to| (from, to))) {
        for limit in [0, 1, 100, 127, 128, 200, 255] {
            let rise = i32::from(to) - i32::from(from);
            assert_eq!(climbs(HillClimb::new(limit), from, to), rise <= limit.into());
            let either_way = HillClimb::new(limit).max_down(limit);
            assert_eq!(climbs(either_way, from, to), rise.abs() <= limit.into());

            let (from, to, limit) = (from as i8, to as i8, limit as i8);
            let rise = i32::from(to) - i32::from(from);
            assert_eq!(climbs(HillClimb::new(limit), from, to), rise <= limit.into());
        }
    }
    assert!(!climbs(HillClimb::new(f64::MAX), f64::MIN, f64::MAX));
}

#[test]
fn nan_is_a_wall_even_as_the_goal() {
    let heights = Grid::from_vec((1, 3), vec![0.0, f32::NAN, 0.0]).unwrap();
    let bfs = Bfs::new(HillClimb::new(f32::INFINITY));
    assert_eq!(bfs.distances(&heights, (0, 0)).unwrap().to_string(), "0 . .");
    assert_eq!(bfs.path(&heights, (0, 1), (0, 1)), Ok(None));
}
