//! Shortest lines at any angle, against brute force.

use std::collections::BinaryHeap;

use brushfire::{AnyAngleRouter, Grid, Line, Point, Pos, movingai};
use fastrand::Rng;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::Config;

use crate::any_angle::{Pass, points_along, search, search_in_two_passes};
use crate::testing::inputs::{grid, read, real_data, seeded};
use crate::testing::world::random_walls;

/// The brute force works in whole numbers, with this many to a cell.
const SCALE: i64 = 1 << 20;

type Exact = [i64; 2];

fn exact(point: Point) -> Exact {
    [point.row, point.col].map(|at| (at * SCALE as f64) as i64)
}

/// The open cells whose closed squares hold the point `at / denominator`.
fn floors_at(floor: &Grid<bool>, at: [i128; 2], denominator: i128) -> Vec<[i128; 2]> {
    let [rows, cols] = at.map(|at| (at - 1).div_euclid(denominator)..=at.div_euclid(denominator));
    let cells = rows.flat_map(|row| cols.clone().map(move |col| [row, col]));
    cells.filter(|&[row, col]| floor.get((row as usize, col as usize)) == Some(&true)).collect()
}

fn is_pinch(floors: &[[i128; 2]]) -> bool {
    matches!(floors, [upper, lower] if upper[0] != lower[0] && upper[1] != lower[1])
}

/// Cuts a leg at every line of the grid, and looks at the cuts and the pieces between them.
fn is_clear(floor: &Grid<bool>, from: Point, to: Point) -> bool {
    let [from, to] = [from, to].map(|point| exact(point).map(i128::from));
    let scale = i128::from(SCALE);
    let run = [to[0] - from[0], to[1] - from[1]];
    let whole = 2 * run[0].abs().max(1) * run[1].abs().max(1);
    let mut cuts = vec![0, whole];
    for axis in (0..2).filter(|&axis| run[axis] != 0) {
        let lines = from[axis].min(to[axis]) / scale..=from[axis].max(to[axis]) / scale;
        let shares = lines.map(|line| (line * scale - from[axis]) * whole / run[axis]);
        cuts.extend(shares.filter(|share| (0..whole).contains(share)));
    }
    cuts.sort_unstable();
    cuts.dedup();
    let floors = |share: i128| {
        floors_at(floor, [0, 1].map(|axis| from[axis] * whole + run[axis] * share), whole * scale)
    };
    cuts.windows(2).all(|piece| {
        let inside = floors((piece[0] + piece[1]) / 2);
        // A line may be at a pinch only at its own end, and from the lower cell.
        let may_touch = |&cut: &i128| match floors(cut) {
            at if is_pinch(&at) => (cut == 0 || cut == whole) && inside.contains(&at[1]),
            _ => true,
        };
        !inside.is_empty() && piece.iter().all(may_touch)
    })
}

fn length(a: Point, b: Point) -> f64 {
    (a.row - b.row).hypot(a.col - b.col)
}

/// Dijkstra's search over every pair of corners.
fn brute_force(floor: &Grid<bool>, from: Point, to: Point) -> Option<f64> {
    let vertices = floor.iter().map(|(pos, _)| Point::new(pos.row as f64, pos.col as f64));
    let is_corner =
        |&at: &Point| floors_at(floor, exact(at).map(i128::from), SCALE.into()).len() == 3;
    let points = Vec::from_iter([from, to].into_iter().chain(vertices.filter(is_corner)));
    let mut lengths = vec![f64::INFINITY; points.len()];
    let mut heap = BinaryHeap::from([(std::cmp::Reverse(0), 0)]);
    lengths[0] = 0.0;
    while let Some((_, near)) = heap.pop().filter(|&(_, near)| near != 1) {
        for far in 1..points.len() {
            let total = lengths[near] + length(points[near], points[far]);
            if total < lengths[far] - 1e-12 && is_clear(floor, points[near], points[far]) {
                lengths[far] = total;
                heap.push((std::cmp::Reverse(total.to_bits()), far));
            }
        }
    }
    Some(lengths[1]).filter(|length| length.is_finite())
}

/// At a vertex, on an edge, at a centre or anywhere.
fn random_point(rng: &mut Rng, dim: (usize, usize)) -> Point {
    let mut along = |size: usize| {
        let parts = rng.choice([1, 1, 2, 4, SCALE]).unwrap();
        rng.i64(0..=size as i64 * parts) as f64 / parts as f64
    };
    Point::new(along(dim.0), along(dim.1))
}

fn check_line(floor: &Grid<bool>, line: &Line, from: Point, to: Point) {
    let points = line.points();
    assert_eq!((points[0], points[points.len() - 1]), (from, to));
    assert!(points.windows(2).all(|leg| is_clear(floor, leg[0], leg[1])), "{line:?}");
}

fn router_of(floor: &Grid<bool>) -> AnyAngleRouter {
    AnyAngleRouter::new(floor, |open| *open).unwrap()
}

proptest! {
    #![proptest_config(Config { cases: 150, ..seeded() })]

    #[test]
    fn lines_are_as_short_as_brute_force_finds(
        dim in (1..11_usize, 1..11_usize),
        walls in select(&[0.05, 0.15, 0.3, 0.45][..]),
        seed in any::<u64>(),
    ) {
        let mut rng = Rng::with_seed(seed);
        let mut floor = random_walls(&mut rng, dim, walls);
        let mut router = router_of(&floor);
        for _ in 0..12 {
            let from = random_point(&mut rng, dim);
            let to = random_point(&mut rng, dim);
            let line = router.path(from, to).unwrap();
            let expected = brute_force(&floor, from, to);
            prop_assert_eq!(router.connected(from, to), Ok(expected.is_some()));
            prop_assert_eq!(line.is_some(), expected.is_some());
            if let Some((line, expected)) = line.zip(expected) {
                check_line(&floor, &line, from, to);
                prop_assert!((line.length() - expected).abs() < 1e-9, "{line:?} against {expected}");
            }
            let pos = Pos::new(rng.usize(..dim.0), rng.usize(..dim.1));
            floor[pos] ^= true;
            router.set_open(pos, floor[pos]).unwrap();
        }
    }

    #[test]
    fn a_leg_can_be_walked_if_brute_force_finds_it_clear(
        dim in (1..9_usize, 1..9_usize),
        walls in select(&[0.05, 0.15, 0.3, 0.45][..]),
        seed in any::<u64>(),
    ) {
        let mut rng = Rng::with_seed(seed);
        let floor = random_walls(&mut rng, dim, walls);
        let router = router_of(&floor);
        for _ in 0..200 {
            let [from, to] = [(); 2].map(|()| random_point(&mut rng, dim));
            prop_assert_eq!(router.can_walk(&[from, to]), is_clear(&floor, from, to), "{} to {}", from, to);
            if let Some(line) = router.path(from, to).unwrap() {
                prop_assert!(router.can_walk(line.points()));
            }
        }
    }

    #[test]
    fn a_line_toward_a_point_ends_as_near_as_any_can(
        dim in (1..11_usize, 1..11_usize),
        walls in select(&[0.15, 0.3, 0.45, 0.7][..]),
        seed in any::<u64>(),
    ) {
        let mut rng = Rng::with_seed(seed);
        let floor = random_walls(&mut rng, dim, walls);
        let router = router_of(&floor);
        for _ in 0..30 {
            let [from, target] = [(); 2].map(|()| random_point(&mut rng, dim));
            let reached = floor.iter().filter(|&(pos, _)| router.connected(from, pos).unwrap());
            let clamp = |at: f64, cell: usize| at.clamp(cell as f64, cell as f64 + 1.0);
            let ends = Vec::from_iter(reached.map(|(pos, _)| Point::new(clamp(target.row, pos.row), clamp(target.col, pos.col))));
            let line = router.path_toward(from, target).unwrap();
            prop_assert_eq!(line.is_some(), !ends.is_empty());
            let Some(line) = line else { continue };
            let end = line.point_at(f64::INFINITY);
            prop_assert!(line.points()[0] == from && router.can_walk(line.points()), "{line:?}");
            prop_assert!(router.connected(from, end).unwrap());
            let least = ends.iter().map(|&end| length(end, target)).fold(f64::INFINITY, f64::min);
            prop_assert!((length(end, target) - least).abs() < 1e-9);
            for &other in ends.iter().filter(|&&other| length(other, target) == least) {
                prop_assert!(brute_force(&floor, from, other).is_none_or(|other| line.length() < other + 1e-9));
            }
        }
    }

    #[test]
    fn an_edited_router_is_as_good_as_a_new_one(
        dim in (2..50_usize, 2..50_usize),
        walls in select(&[0.01, 0.05, 0.15, 0.3][..]),
        seed in any::<u64>(),
    ) {
        let mut rng = Rng::with_seed(seed);
        let mut floor = random_walls(&mut rng, dim, walls);
        let mut router = router_of(&floor);
        for _ in 0..6 {
            let count = rng.choice([1, 1, 1, 3, 200]).unwrap();
            let edits = (0..count).map(|_| (Pos::new(rng.usize(..dim.0), rng.usize(..dim.1)), rng.bool()));
            let edits = Vec::from_iter(edits);
            edits.iter().for_each(|&(pos, open)| floor[pos] = open);
            router.set_many(edits).unwrap();
            let fresh = router_of(&floor);
            for _ in 0..20 {
                let from = random_point(&mut rng, dim);
                // Lines round a pillar tie if their ends are level.
                let to = random_point(&mut rng, dim);
                let to = if rng.bool() { Point::new(from.row, to.col) } else { to };
                let [line, expected] = [&router, &fresh].map(|router| router.path(from, to).unwrap());
                prop_assert_eq!(line.is_some(), fresh.connected(from, to).unwrap());
                if let Some((line, expected)) = line.zip(expected) {
                    check_line(&floor, &line, from, to);
                    prop_assert_eq!(line, expected);
                }
            }
        }
    }

    #[test]
    fn ends_that_only_just_clear_a_corner_are_still_joined(seed in any::<u64>()) {
        let mut rng = Rng::with_seed(seed);
        let floor = random_walls(&mut rng, (20, 20), 0.15);
        let router = router_of(&floor);
        for _ in 0..20 {
            // In line with two vertices, as nearly as an `f64` can be.
            let vertex = Point::new(rng.u8(5..15).into(), rng.u8(5..15).into());
            let [down, right] = [(); 2].map(|()| f64::from(rng.i8(-2..=2)));
            let at = |times: f64| Point::new(vertex.row + down * times, vertex.col + right * times);
            let from = at(-2.0 * rng.f64());
            let to = at(2.0 * rng.f64());
            let [there, back] = [router.path(from, to), router.path(to, from)].map(Result::unwrap);
            prop_assert_eq!(there.is_some(), router.connected(from, to).unwrap());
            prop_assert!(there.zip(back).is_none_or(|(a, b)| (a.length() - b.length()).abs() < 1e-9));
        }
    }
}

#[test]
fn a_clear_line_is_one_leg() {
    let router = AnyAngleRouter::new(&grid("..#./#.../...."), |cell| *cell != '#').unwrap();
    let line = router.path((0, 0), (2, 3)).unwrap().unwrap();
    assert_eq!((line.points().len(), format!("{:.5}", line.length())), (2, "3.60555".into()));

    // Past pillars on both sides, touching each.
    let is_open = |pos: Pos| pos.col % 4 != 2 * (pos.row % 2) || !(1..=2).contains(&pos.row);
    let router = router_of(&Grid::from_fn((4, 400), is_open).unwrap());
    let ends = [Point::new(2.0, 0.0), Point::new(2.0, 400.0)];
    assert_eq!(router.path(ends[0], ends[1]).unwrap().unwrap().points(), ends);
}

#[test]
fn a_search_in_two_passes_finds_the_same_lines() {
    let mut rng = Rng::with_seed(1);
    for (spacing, walls) in [(2, 0.0), (2, 0.02), (3, 0.0), (5, 0.01), (99, 0.05), (99, 0.3)] {
        let is_pillar = |pos: Pos| pos.row % spacing == 1 && pos.col % spacing == 1;
        let is_open =
            |pos: Pos| !is_pillar(pos) && (pos.col != 31 || pos.row > 55) && rng.f64() >= walls;
        let router = router_of(&Grid::from_fn((70, 64), is_open).unwrap());
        for _ in 0..40 {
            let [from, to] = [(); 2].map(|()| random_point(&mut rng, (70, 64)));
            let Some([start, goal]) = router.connected_ends(from, to).unwrap() else { continue };
            let line = |labels| points_along(&router.graph, &labels, &start, &goal);
            let plain = search(&router.graph, &start, &goal, Pass::Plain, usize::MAX);
            assert_eq!(
                search_in_two_passes(&router.graph, &start, &goal).map(line),
                plain.map(line)
            );
        }
    }
}

#[test]
fn a_very_shallow_leg_can_be_walked_past_a_wall() {
    let router = AnyAngleRouter::new(&grid("...../.#..."), |cell| *cell != '#').unwrap();
    assert!(router.can_walk(&[Point::new(0.9999999, 0.5), Point::new(1.0000001, 4.5)]));
}

#[test]
fn a_point_that_is_not_on_the_map_is_named() {
    let mut router = router_of(&Grid::from_elem((2, 3), true).unwrap());
    for (row, col) in [(f64::NAN, 0.0), (0.0, 3.01), (-1e-9, 1.0), (f64::INFINITY, 0.0)] {
        let point = Point::new(row, col);
        assert!(router.path((0, 0), point).unwrap_err().to_string().contains(&point.to_string()));
    }
    assert!(router.set_many([((0, 0), false), ((2, 0), false)]).is_err() && router.is_open((0, 0)));
    assert_eq!(
        router.path(Point::new(2.0, 3.0), Point::new(2.0, 3.0)).unwrap().unwrap().points().len(),
        1
    );
}

#[test]
fn threads_that_share_an_edited_router_find_the_same_lines() {
    let mut rng = Rng::with_seed(1);
    let mut router = router_of(&random_walls(&mut rng, (60, 60), 0.05));
    router.set_many((0..9).map(|nth| ((6 * nth, 30), false))).unwrap();
    let queries =
        Vec::from_iter((0..50).map(|_| [(); 2].map(|()| random_point(&mut rng, (60, 60)))));
    let lines =
        |router: &AnyAngleRouter| Vec::from_iter(queries.iter().map(|[a, b]| router.path(a, b)));
    let alone = lines(&router.clone());
    std::thread::scope(|scope| {
        let other = scope.spawn(|| lines(&router));
        assert_eq!((&lines(&router), &other.join().unwrap()), (&alone, &alone));
    });
}

#[test]
#[ignore = "needs the map with Euclidean lengths in BRUSHFIRE_DATA"]
fn the_published_lengths_are_matched() {
    let file = real_data("data/any-angle/AcrosstheCape.map");
    let map = movingai::parse_map(&read(&file)).unwrap();
    let scenarios = movingai::parse_scenarios(&read(file.with_extension("map.scen"))).unwrap();
    let router = AnyAngleRouter::new(&map, movingai::Tile::is_land).unwrap();
    let top_left = |pos: Pos| Point::new(pos.row as f64, pos.col as f64);
    for scenario in &scenarios {
        let line = router.path(top_left(scenario.start), top_left(scenario.goal)).unwrap().unwrap();
        assert!((line.length() - scenario.length).abs() < 1e-6, "{scenario:?}: {}", line.length());
    }
    assert!(scenarios.len() >= 200);
}
