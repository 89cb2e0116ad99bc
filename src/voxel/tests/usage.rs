//! The public API, called as a user would.

use std::cell::Cell;
use std::fs;

use brushfire::ndarray::{Array3, ArrayView3, ShapeBuilder, s};
use brushfire::voxel::{AStar, Bfs, Dijkstra, Moves, movingai};
use brushfire::{CellCost, Error, MeanCost, Passable, Uniform};

use crate::testing::inputs::real_data;

const OPEN: Passable<fn(&bool) -> bool> = Passable(|open| *open);

fn cost(cost: &f64) -> Option<f64> {
    Some(*cost)
}

/// One voxel, repeated to fill a volume that takes no memory.
fn repeated<T>(voxel: &[T; 1], dim: [usize; 3]) -> ArrayView3<'_, T> {
    ArrayView3::from_shape(dim.strides([0; 3]), voxel).unwrap()
}

#[test]
fn bad_input_is_an_error() {
    let room = Array3::from_elem((2, 3, 4), 1.0);
    let dijkstra = Dijkstra::new(CellCost(cost));
    let outside = dijkstra.path(&room, [0, 0, 0], [0, 3, 0]).unwrap_err();
    assert_eq!(
        outside.to_string(),
        "the position [0, 3, 0] is outside the volume, whose size is [2, 3, 4]"
    );
    assert!(matches!(
        dijkstra.flow_field(&room, [usize::MAX; 3]),
        Err(Error::VoxelOutOfBounds { .. })
    ));
    assert_eq!(
        dijkstra.distances(&room.slice(s![..0, .., ..]), Vec::new()).unwrap_err(),
        Error::Empty
    );
    let huge = repeated(&[1.0], [1 << 11, 1 << 10, (1 << 10) + 1]);
    assert!(matches!(dijkstra.path(&huge, [0; 3], [0; 3]), Err(Error::VolumeTooLarge { .. })));
    assert_eq!(
        dijkstra.max_cost(f64::NAN).distances(&room, [0; 3]).unwrap_err(),
        Error::InvalidMaxCost
    );
    let astar = |min_cost| AStar::new(CellCost(cost), min_cost).path(&room, [0; 3], [1; 3]);
    assert!(matches!(astar(-1.0), Err(Error::InvalidMinCost { .. })));
    assert!(matches!(
        astar(2.0),
        Err(Error::VoxelCostBelowMinimum { cost: 1.0, min_cost: 2.0, .. })
    ));

    for size in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(
            Moves::SIX.voxel_size([1.0, size, 1.0]),
            Err(Error::InvalidVoxelSize { .. })
        ));
    }
    assert!(Moves::SIX.unit_lengths().voxel_size([1.0; 3]).is_err());
    for offsets in [vec![], vec![[0; 3]], (1..=65).map(|by| [by, 0, 0]).collect()] {
        assert!(matches!(Moves::offsets(offsets), Err(Error::InvalidOffsets { .. })));
    }
}

#[test]
fn a_bad_cost_is_an_error_only_where_the_search_comes() {
    for bad in [-1.0, f64::NAN] {
        let mut room = Array3::from_elem((20, 20, 20), 1.0);
        room[[19, 19, 19]] = bad;
        let is_named = |error| matches!(error, Error::InvalidVoxelCost { to: [19, 19, 19], .. });
        assert!(is_named(Dijkstra::new(CellCost(cost)).distances(&room, [0; 3]).unwrap_err()));
        assert!(is_named(Dijkstra::new(MeanCost(cost)).distances(&room, [0; 3]).unwrap_err()));
        room.slice_mut(s![18, .., ..]).fill(f64::INFINITY);
        assert_eq!(
            Dijkstra::new(CellCost(cost)).distances(&room, [0; 3]).unwrap().iter().count(),
            18 * 400
        );
    }
}

#[test]
fn a_total_that_overflows_is_an_error() {
    let hall = Array3::from_elem((1, 1, 40), f64::MAX / 4.0);
    assert!(matches!(
        Dijkstra::new(CellCost(cost)).distances(&hall, [0; 3]),
        Err(Error::VoxelCostOverflow { .. })
    ));
}

#[test]
fn a_short_search_reads_no_more_of_a_larger_volume() {
    let reads_in = |side| {
        let reads = Cell::new(0);
        let rule = CellCost(|cost: &f64| {
            reads.set(reads.get() + 1);
            Some(*cost)
        });
        let volume = repeated(&[1.0], [side; 3]);
        assert_eq!(
            Dijkstra::new(rule).path(&volume, [40; 3], [43; 3]).unwrap().unwrap().steps(),
            9
        );
        assert_eq!(
            Dijkstra::new(rule).max_cost(1.0).distances(&volume, [40; 3]).unwrap().iter().count(),
            7
        );
        reads.get()
    };
    assert_eq!(reads_in(1000), reads_in(128));
}

#[test]
fn the_far_corner_of_the_largest_volume_can_be_searched() {
    for dim in [[1 << 11, 1 << 10, 1 << 10], [1 << 31, 1, 1], [1, 1, 1 << 31]] {
        let last = dim.map(|side| side - 1);
        let near = last.map(|at: usize| at.saturating_sub(20));
        let path =
            Bfs::new(OPEN).moves(Moves::TWENTY_SIX).path(&repeated(&[true], dim), near, last);
        assert_eq!(path.unwrap().unwrap().steps(), 20);
    }
}

#[test]
fn a_view_that_skips_and_reverses_gives_the_same_field() {
    let volume = Array3::from_shape_fn((20, 41, 19), |(a, b, c)| ((a * 7 + b * 3 + c) % 5) as f64);
    let view = volume.slice(s![..;-1, ..;2, ..]);
    let dijkstra = Dijkstra::new(MeanCost(cost)).moves(Moves::EIGHTEEN);
    assert_eq!(
        dijkstra.distances(&view, [3; 3]),
        dijkstra.distances(&view.as_standard_layout(), [3; 3])
    );
}

#[test]
fn a_bad_file_is_refused_at_its_line() {
    let map = |text| movingai::parse_map(text).unwrap_err().to_string();
    assert_eq!(map(""), "line 1, column 1: expected `voxel`, found nothing");
    assert_eq!(
        map("voxel 2 2"),
        "line 1, column 1: 2 fields where 3 were expected: the sizes along x, y and z"
    );
    assert_eq!(
        map("voxel 2 2 2\n\n0 2 0"),
        "line 3, column 3: expected a y inside the map, below 2, found \"2\""
    );
    assert!(matches!(
        movingai::parse_map("voxel 9999 9999 9999"),
        Err(Error::VolumeTooLarge { .. })
    ));
    let scenarios = |text| movingai::parse_scenarios(text).unwrap_err().to_string();
    assert!(
        scenarios("version 1\n0 0 0 1 1 1 2 1")
            .starts_with("line 2, column 1: expected the map's name")
    );
    assert!(scenarios("version 1\na\n0 0 0 1 1 1 2").starts_with("line 3, column 1: 7 fields"));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = movingai::parse_map("voxel 2 2 2\n0 1 0\n").unwrap();
    assert_eq!(movingai::parse_map("\u{feff}\r\nVOXEL\t2 2  2 \r\n\r\n 0\t1 0").unwrap(), clean);
}

#[test]
#[ignore = "needs BRUSHFIRE_DATA"]
fn the_published_lengths_match() {
    let astar = AStar::new(Uniform(OPEN), 1.0).moves(Moves::TWENTY_SIX);
    for name in ["Simple", "Complex", "A1"] {
        let read = |suffix| {
            fs::read_to_string(real_data(&format!("data/voxels/{name}.3dmap{suffix}"))).unwrap()
        };
        let map = movingai::parse_map(&read("")).unwrap();
        let scenarios = movingai::parse_scenarios(&read(".3dscen")).unwrap();
        assert_eq!(scenarios.len(), 200);
        for scenario in scenarios {
            let found = astar.path(&map, scenario.start, scenario.goal).unwrap().unwrap().cost();
            assert!((found - scenario.length).abs() < 1e-4, "{name}: {found} for {scenario:?}");
        }
    }
}

#[test]
fn straight_lines_stay_straight_where_zigzags_tie() {
    let room = repeated(&[true], [41; 3]);
    let bfs = Bfs::new(OPEN).moves(Moves::TWENTY_SIX);
    let start = [19, 20, 21];
    let table = bfs.distances(&room, start).unwrap();
    let flow = bfs.flow_field(&room, start).unwrap();
    for way in 0..27 {
        let by = [way / 9, way / 3 % 3, way % 3];
        let at = |steps: usize| [0, 1, 2].map(|axis| start[axis] + by[axis] * steps - steps);
        let mut line: Vec<_> = (0..=19).map(at).collect();
        line.dedup();
        assert_eq!(table.path_to(at(19)).unwrap().cells(), line);
        assert_eq!(bfs.path(&room, start, at(19)).unwrap().unwrap().cells(), line);
        line.reverse();
        assert_eq!(flow.path_from(at(19)).unwrap().cells(), line);
    }
}

#[test]
fn a_heuristic_that_overflows_on_one_axis_still_finds_the_goal() {
    let tall = Moves::SIX.voxel_size([1e10, 1.0, 1.0]).unwrap();
    let astar = AStar::new(CellCost(cost), 1e300).moves(tall);
    let pair = repeated(&[1e300], [1, 1, 2]);
    let start = &[0; 3];
    assert_eq!(astar.path(&pair, start, [0, 0, 1]).unwrap().unwrap().cost(), 1e300);
}
