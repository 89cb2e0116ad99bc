//! The stored forms. The fixtures are what released versions wrote: add new ones, but never edit
//! them.

use brushfire::hill::Elevation;
use brushfire::movingai::{self, Tile};
use brushfire::{
    AStar, AnyAngleRouter, Bfs, ByTerrain, Dijkstra, Fleet, Grid, Hex, Line, Link, Moves, Path,
    Point, Pos, Route, Step, Uniform, Wrap,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::read;

fn pinned<V: Serialize + DeserializeOwned + PartialEq + std::fmt::Debug>(name: &str, value: V) {
    let stored = read(format!("tests/fixtures/v1/{name}.json"));
    assert_eq!(serde_json::to_string(&value).unwrap(), stored.trim());
    assert_eq!(serde_json::from_str::<V>(&stored).unwrap(), value);
    // A binary format has no field names, and must know each length first.
    assert_eq!(postcard::from_bytes::<V>(&postcard::to_allocvec(&value).unwrap()).unwrap(), value);
}

fn path(moves: Moves, goal: (usize, usize)) -> Path {
    let astar = AStar::new(Uniform(ByTerrain), 1.0).moves(moves);
    astar.path(&Grid::from_elem((6, 8), true).unwrap(), (0, 0), goal).unwrap().unwrap()
}

#[test]
fn the_fixtures_load_and_are_written_again_unchanged() {
    pinned("pos", Pos::new(2, 5));
    pinned("grid", Grid::from_vec((2, 3), vec![1, 2, 3, 4, 5, 6]).unwrap());
    pinned("elevations", Grid::parse_with("az", Elevation::from_letter).unwrap());
    pinned("tiles", movingai::parse_map("type octile\nheight 1\nwidth 5\nmap\n.SWT@").unwrap());
    pinned("path", path(Moves::EIGHT, (1, 1)));
    pinned("path-leaps", path(Moves::offsets([(0, 3)]).unwrap(), (0, 3)));
    pinned("path-hex-wrap", path(Moves::hex(Hex::OddRows).wrapping(Wrap::Both), (2, 7)));
}

/// One step to the right, a wait, and one step back.
fn round_trip(moves: Moves) -> Route<u8> {
    let script = [Pos::new(0, 1), Pos::new(0, 1), Pos::new(0, 0)];
    let follow = |step: Step<bool>, done: u8| {
        (script.get(usize::from(done)) == Some(&step.to_pos)).then_some(done + 1)
    };
    let walker = Bfs::new(ByTerrain).moves(moves).with_state(0, follow).staying();
    let floor = Grid::from_elem((2, 2), true).unwrap();
    walker.ending(|done| done == 3).path(&floor, (0, 0), (0, 0)).unwrap().unwrap()
}

#[test]
fn the_fixtures_of_routes_load_and_are_written_again_unchanged() {
    let walker =
        Dijkstra::new(Uniform(ByTerrain)).with_state(false, |_, is_odd| Some((!is_odd, 0.25)));
    let hall = Grid::from_elem((1, 3), true).unwrap();
    pinned("route", walker.path(&hall, (0, 0), (0, 2)).unwrap().unwrap());
    pinned("route-returning", round_trip(Moves::FOUR));
}

#[test]
fn the_fixtures_of_paths_that_come_back_load_and_are_written_again_unchanged() {
    for (name, moves) in [
        ("path-returning", Moves::FOUR),
        ("path-returning-hex-odd-rows", Moves::hex(Hex::OddRows)),
        ("path-returning-hex-even-rows", Moves::hex(Hex::EvenRows)),
        ("path-returning-hex-odd-cols", Moves::hex(Hex::OddCols)),
        ("path-returning-hex-even-cols", Moves::hex(Hex::EvenCols)),
    ] {
        pinned(name, Path::from(round_trip(moves)));
    }
}

#[test]
fn every_kind_of_path_comes_back_whole() {
    let hexes = [Hex::OddRows, Hex::EvenRows, Hex::OddCols, Hex::EvenCols].map(Moves::hex);
    for moves in hexes.into_iter().chain([Moves::FOUR, Moves::EIGHT]) {
        for moves in [moves, moves.wrapping(Wrap::LeftRight), moves.wrapping(Wrap::Both)] {
            for path in (0..48).map(|nth| path(moves, (nth / 8, nth % 8))) {
                assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&path).unwrap()), Ok(path));
            }
        }
    }
}

fn refuses<V: DeserializeOwned + std::fmt::Debug>(name: &str, damage: &[(&str, &str, &str)]) {
    for (from, to, message) in damage {
        let text = read(format!("tests/fixtures/v1/{name}.json")).replace(from, to);
        let error = serde_json::from_str::<V>(&text).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn damage_is_an_error() {
    refuses::<Grid<u8>>(
        "grid",
        &[
            (",6]", "]", "5 cells do not make a grid"),
            (r#""rows":2"#, r#""rows":0"#, "empty"),
            (r#""rows":2"#, r#""rows":4000000000"#, "too large"),
            (r#""version":1"#, r#""version":2"#, "version 2"),
        ],
    );
    refuses::<Grid<Elevation>>("elevations", &[("z", "Z", "a letter from a to z")]);
    refuses::<Grid<Tile>>("tiles", &[("W", "X", "a Moving AI tile")]);
    let start = r#"{"row":0,"col":0},"#;
    let end = r#"{"row":1,"col":1}"#;
    refuses::<Path>(
        "path",
        &[
            (&format!("{start}{end}"), "", "no cells"),
            (start, "", "cost is impossible"),
            (":1.4", ":-1.4", "cost is impossible"),
            (end, r#"{"row":1,"col":2}"#, "a gap"),
            ("adjacent", "hex_odd_rows", "a gap"),
            (end, r#"{"row":0,"col":0}"#, "twice"),
            (end, r#"{"row":18446744073709551615,"col":1}"#, "do not fit"),
            (r#""wrap_rows":0"#, r#""wrap_rows":1"#, "do not fit"),
            (r#""wrap_rows":0,"#, "", "missing field"),
        ],
    );
    refuses::<Path>("path-hex-wrap", &[(r#""wrap_rows":6"#, r#""wrap_rows":5"#, "odd number")]);
}

#[test]
fn paths_that_jump_or_come_back_are_stored_whole() {
    let floor = Grid::from_elem((4, 4), true).unwrap();
    for moves in [Moves::FOUR, Moves::hex(Hex::EvenCols)] {
        let bfs = Bfs::new(ByTerrain).moves(moves).links([Link::new((0, 0), (3, 3))]);
        let waiter =
            bfs.with_state(0_u8, |_, tick| Some(tick + 1)).staying().ending(|tick| tick == 2);
        let jump = bfs.path(&floor, (0, 0), (3, 3)).unwrap().unwrap();
        assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&jump).unwrap()), Ok(jump));
        let route = waiter.path(&floor, (1, 1), (1, 1)).unwrap().unwrap();
        let text = serde_json::to_string(&route).unwrap();
        assert_eq!(serde_json::from_str::<Route<u8>>(&text).unwrap(), route);
        let damaged = serde_json::from_str::<Route<u8>>(&text.replace("[0,1,2]", "[0]"));
        assert!(damaged.unwrap_err().to_string().contains("one state for each cell"));
    }
}

#[test]
fn an_old_file_with_nulls_loads_only_as_options() {
    let json = r#"{"version":1,"rows":1,"cols":2,"cells":[null,2.0]}"#;
    assert!(serde_json::from_str::<Grid<f64>>(json).is_err());
    let loaded: Grid<Option<f64>> = serde_json::from_str(json).unwrap();
    assert_eq!((loaded[(0, 0)], loaded[(0, 1)]), (None, Some(2.0)));
}

#[test]
fn floats_that_are_not_finite_come_back_from_any_depth() {
    #[derive(Clone, Debug, Serialize, serde::Deserialize)]
    enum Cell {
        Newtype(Option<f32>),
        Tuple(f64, String),
        Struct { costs: Vec<(f32, f64)>, by_name: std::collections::BTreeMap<String, f64> },
    }
    #[derive(Clone, Debug, Serialize, serde::Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Road { cost: f32 },
    }
    // NaN equals nothing, so the values are compared as text.
    fn comes_back<V: Serialize + DeserializeOwned + std::fmt::Debug>(value: V) {
        let loaded: V = serde_json::from_str(&serde_json::to_string(&value).unwrap()).unwrap();
        assert_eq!(format!("{loaded:?}"), format!("{value:?}"));
    }
    pinned(
        "grid-infinite",
        Grid::from_vec((1, 3), vec![f64::NEG_INFINITY, 0.5, f64::INFINITY]).unwrap(),
    );
    let stored_nan: Grid<f32> =
        serde_json::from_str(&read("tests/fixtures/v1/grid-nan.json")).unwrap();
    assert!(stored_nan[(0, 0)].is_nan());
    // The last is the one `f32` that changes if its digits are read as an `f64` first.
    for small in [f32::INFINITY, f32::NEG_INFINITY, f32::NAN, 7.038531e-26] {
        let large = f64::from(small);
        comes_back(Grid::from_elem((1, 2), small).unwrap());
        comes_back(Grid::from_elem((1, 2), large).unwrap());
        comes_back(Point::new(large, 0.0));
        let cells = vec![
            Cell::Newtype(Some(small)),
            Cell::Tuple(large, "f64::NAN".to_owned()),
            Cell::Struct {
                costs: vec![(small, large)],
                by_name: [("toll".to_owned(), large)].into(),
            },
        ];
        comes_back(Grid::from_vec((1, 3), cells).unwrap());
    }
    comes_back(Grid::from_elem((1, 1), Tagged::Road { cost: f32::INFINITY }).unwrap());
}

#[test]
fn the_fixtures_of_points_and_lines_load_and_are_written_again_unchanged() {
    let router = AnyAngleRouter::new(&crate::grid("../#./#."), |cell| *cell != '#').unwrap();
    pinned("point", Point::new(2.0, 5.25));
    pinned("line", router.path((0, 0), (2, 1)).unwrap().unwrap());
    refuses::<Point>("point", &[(r#""version":1"#, r#""version":2"#, "version 2")]);
    refuses::<Line>(
        "line",
        &[("2.5", "-2.5", "no grid holds (-2.5, 1.5)"), ("points", "cells", "unknown field")],
    );
    let empty = serde_json::from_str::<Line>(r#"{"version":1,"points":[]}"#);
    assert!(empty.unwrap_err().to_string().contains("no points"));
}

#[test]
fn a_stored_schedule_loads_and_a_damaged_one_is_refused() {
    let corridor: Grid<char> = "...\n#.#".parse().unwrap();
    let mut fleet = Fleet::new(&corridor, |cell| *cell != '#', Moves::FOUR).unwrap();
    fleet.add((0, 0), (0, 1)).unwrap();
    fleet.add((0, 1), (0, 2)).unwrap();
    pinned("schedule", fleet.plan(9).unwrap().unwrap());

    let stored = read("tests/fixtures/v1/schedule.json");
    let load = |old: &str, new: &str| {
        serde_json::from_str::<brushfire::Schedule>(&stored.replacen(old, new, 1))
    };
    for (old, new, cause) in [
        (r#""version":1"#, r#""version":2"#, "version 2"),
        (r#""agent":1"#, r#""agent":0"#, "repeated"),
        (r#""lower_bound":2"#, r#""lower_bound":3"#, "lower bound"),
        (r#"{"row":0,"col":0},{"row":0,"col":1}"#, "", "no cells"),
        (r#""col":0"#, r#""col":1"#, "after its last arrival"),
    ] {
        assert!(load(old, new).unwrap_err().to_string().contains(cause), "{cause}");
    }
    // Only the fleet can tell these.
    for (detour, cause) in
        [(r#""col":1},{"row":0,"col":1}"#, "collides"), (r#""col":1},{"row":9,"col":1}"#, "lacks")]
    {
        let schedule =
            load(r#""col":1},{"row":0,"col":2}"#, &format!(r#"{detour},{{"row":0,"col":2}}"#))
                .unwrap();
        assert!(fleet.improve(&schedule, 0).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

/// The fixture has a hold, a pace, layers, costs and a link, and is in the middle of a script.
#[test]
fn the_fixture_of_a_fleet_loads_whole_and_carries_on() {
    let stored = read("tests/fixtures/v1/fleet.json");
    let mut fleet: Fleet = serde_json::from_str(&stored).unwrap();
    assert_eq!(serde_json::to_string(&fleet).unwrap(), stored.trim());
    let last = fleet.agent_at((0, 4)).unwrap();
    pinned("agent", last);
    assert!(fleet.agents().count() == 5 && !fleet.is_open((0, 1)));
    (0..300).for_each(|_| fleet.step());
    assert!(fleet.agents().all(|agent| fleet.position(agent) == fleet.goal(agent)));
}

#[test]
fn a_damaged_fleet_is_an_error() {
    refuses::<Fleet>(
        "fleet",
        &[
            (r#""version":1"#, r#""version":2"#, "version 2"),
            (r#""rows":3"#, r#""rows":4"#, "15 cells do not make a grid"),
            ("four", "five", "no moves called"),
            ("four", "eight_cut", "number of costs"),
            ("2.5", "-2.5", "must be 0 or more"),
            (r#""layers":[4294967295,"#, r#""layers":["#, "number of layers"),
            ("[[4,9]]", "[[4,4]]", "to itself"),
            ("[[4,9]]", "[[4,15]]", "outside the grid"),
            (r#""agent":4"#, r#""agent":3"#, "repeated"),
            (r#""next_agent":5"#, r#""next_agent":18446744073709551615"#, "too high"),
            (r#""position":{"row":0,"col":4}"#, r#""position":{"row":0,"col":1}"#, "a wall"),
            (
                r#""goal":{"row":0,"col":0}"#,
                r#""goal":{"row":1,"col":0}"#,
                "does not end at its goal",
            ),
            (r#""pace":2"#, r#""pace":0"#, "pace of 0"),
            (r#""priorities":["#, r#""priorities":[0,"#, "each agent once"),
            (r#""priorities":["#, r#""priorities":[7,"#, "unknown agent"),
            (r#""script":[]"#, r#""script":[99]"#, "outside the grid"),
        ],
    );
}

#[test]
fn no_number_in_a_stored_fleet_causes_a_panic_or_a_collision() {
    let stored = read("tests/fixtures/v1/fleet.json");
    let is_digit = |at: usize| stored.as_bytes()[at].is_ascii_digit();
    for start in (1..stored.len()).filter(|&at| is_digit(at) && !is_digit(at - 1)) {
        let end = (start..).find(|&at| !is_digit(at)).unwrap();
        for number in [0, 1, 6, 12, u32::MAX.into(), u64::MAX] {
            let text = format!("{}{number}{}", &stored[..start], &stored[end..]);
            let Ok(mut fleet) = serde_json::from_str::<Fleet>(&text) else { continue };
            for _ in 0..5 {
                fleet.step();
                let is_placed =
                    |agent, pos| fleet.is_open(pos) && fleet.agent_at(pos) == Some(agent);
                assert!(
                    fleet.agents().all(|agent| is_placed(agent, fleet.position(agent).unwrap()))
                );
            }
        }
    }
}
