//! No text makes a reader panic, and the Moving AI readers take files as they really come.

use brushfire::hill::Heightmap;
use brushfire::movingai::{parse_map, parse_scenarios};
use brushfire::{Grid, Pos, shortest_path};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::seeded;

const HILL: &str = "Sabqponm\nabcryxxl\naccszExk\n";
const MAP: &str = "type octile\nheight 2\nwidth 3\nmap\n.GS\nWT@\n";
const SCENARIOS: &str = "version 1\n0\tmaps/a b.map\t3\t2\t2\t0\t0\t1\t2.41\n";

/// Runs every reader, and checks that each message is one line.
fn read_every_way(text: &str) {
    let errors = [
        text.parse::<Grid<char>>().err(),
        text.parse::<Heightmap>().err(),
        parse_map(text).err(),
        parse_scenarios(text).err(),
    ];
    assert!(errors.iter().flatten().all(|error| !error.to_string().contains(['\n', '\r'])));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn arbitrary_text_never_panics(text in "(?s).{0,60}|[SEab \t\r\n\u{feff}é]{0,40}") {
        read_every_way(&text);
    }

    #[test]
    fn mutated_text_never_panics(
        edits in prop::collection::vec((
            any::<Index>(),
            0..4_usize,
            select(&["", "\n", "\r", "\t", " ", "é", "\u{feff}", "\u{a0}", "S", "-", "99999999999"][..]),
        ), 1..5),
    ) {
        for text in [HILL, MAP, SCENARIOS] {
            let mut chars: Vec<char> = text.chars().collect();
            for (at, cut, paste) in &edits {
                let at = at.index(chars.len());
                chars.splice(at..chars.len().min(at + cut), paste.chars());
            }
            read_every_way(&String::from_iter(chars));
        }
    }
}

#[test]
fn moving_ai_files_read_the_same_however_they_were_saved() {
    let saved = |text: &str| {
        let loose = text.replace('\t', "  ").replace("version 1", "version 1.0");
        [text.replace('\n', "\r\n"), format!("\u{feff}{text}\n\n"), text.trim().to_owned(), loose]
    };
    for text in saved(MAP) {
        assert_eq!(parse_map(&text).unwrap().to_string(), "..S\nWT@");
    }
    for text in saved(SCENARIOS) {
        let [scenario] = &parse_scenarios(&text).unwrap()[..] else { panic!("one scenario") };
        assert_eq!((&*scenario.map, scenario.dim, scenario.length), ("maps/a b.map", (2, 3), 2.41));
        assert_eq!((scenario.start, scenario.goal), (Pos::new(0, 2), Pos::new(1, 0)));
    }
}

#[test]
fn warehouse_floors_and_small_letters_are_tiles() {
    let map = |rows: &str| parse_map(&MAP.replace(".GS\nWT@", rows)).unwrap();
    assert_eq!(shortest_path(&map("E@S\n..."), (0, 0), (0, 2)).unwrap().unwrap().steps(), 4);
    assert_eq!(map("egs\nwto"), map("EGS\nWTO"));
}

#[test]
fn a_length_of_0_between_two_cells_means_no_path() {
    let scenarios = parse_scenarios("version 1\n0 a 9 9 4 4 1 1 0\n0 a 9 9 4 4 4 4 0.0").unwrap();
    assert_eq!([0, 1].map(|nth| scenarios[nth].expected_length()), [None, Some(0.0)]);
}

#[test]
fn an_extra_field_is_never_read_as_part_of_a_name() {
    let name =
        |line: &str| parse_scenarios(&format!("version 1\n{line}")).map(|s| s[0].map.clone());
    for extra in ["2", "2.5", "2 2"] {
        for gap in [" ", "\t", "\u{a0}"] {
            let error = name(&format!("0 a.map 9 9 4 4 1 1 2 {extra}").replace(' ', gap));
            assert!(error.unwrap_err().to_string().contains("more than the 9 fields"));
        }
    }
    assert_eq!(name("0 level 2 b.map 9 9 4 4 1 1 2").unwrap(), "level 2 b.map");
    assert_eq!(name("0\tlevel 2\t9\t9\t4\t4\t1\t1\t2").unwrap(), "level 2");
    assert_eq!(name("0 7 9 9 4 4 1 1 2").unwrap(), "7");
}

#[test]
fn moving_ai_errors_name_their_line() {
    for (from, to, message) in [
        ("octile", "octile-corner", "line 1, column 6: `octile-corner` is another format"),
        ("height 2", "height 3", "line 7, column 1: the map ends after 2 rows"),
        ("height 2", "height 1", "line 6, column 1: a row too many"),
        ("height 2", "height two", "line 2, column 8: expected a height"),
        ("width 3", "width 2000000000", "line 5, column 4: the row has 3 cells"),
        ("WT@", "WT", "line 6, column 3: the row has 2 cells"),
        ("WT@", "WX@", "line 6, column 2: unexpected character 'X'"),
        ("\n", "\r", "line 1, column 12: unexpected character '\\r'"),
        (MAP, "", "line 1, column 1: expected `type`, found nothing"),
        ("map\n", "", "line 4, column 1: expected `map`"),
    ] {
        let error = parse_map(&MAP.replace(from, to)).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    for (from, to, message) in [
        ("version 1", "version 2", "line 1, column 1: expected `version 1`"),
        ("\t2\t0", "\t3\t0", "line 2, column 20: expected an x inside the map"),
        ("\t1\t2.41", "\t2\t2.41", "line 2, column 26: expected a y inside the map"),
        ("2.41", "NaN", "line 2, column 28: expected a length"),
        ("\t0\t1\t2.41", "", "line 2, column 1: 7 fields"),
    ] {
        let error = parse_scenarios(&SCENARIOS.replace(from, to)).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}
