//! Tests of the field of view, including a comparison with line of sight.

use fastrand::Rng;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::Config;

use crate::moves::euclidean;
use crate::testing::inputs::{grid, seeded};
use crate::testing::world::random_walls;
use crate::{Error, Grid, Pos};

proptest! {
    #![proptest_config(Config { cases: 150, ..seeded() })]

    #[test]
    fn a_view_has_the_open_cells_in_sight_and_only_walls_beside_them(
        dim in (1..30_usize, 1..30_usize),
        walls in select(&[0.0, 0.03, 0.1, 0.3][..]),
        radius in select(&[0.0, 1.0, 2.5, 5.0, 13.0, f64::INFINITY][..]),
        seed in any::<u64>(),
    ) {
        let mut rng = Rng::with_seed(seed);
        let map = random_walls(&mut rng, dim, walls);
        let eye = Pos::new(rng.usize(..dim.0), rng.usize(..dim.1));
        let seen = Vec::from_iter(map.field_of_view(eye, radius, |open| *open).unwrap());
        // The viewer's own cell never blocks.
        let map = Grid::from_fn(dim, |pos| map[pos] || pos == eye).unwrap();
        let is_near = |pos: &Pos| euclidean(eye.offset_to(*pos)) <= radius + 1e-9;
        let is_in_sight = |pos: &Pos| map.line_of_sight(eye, pos, |open| *open).unwrap();
        let expected = Vec::from_iter(map.iter().map(|(pos, _)| pos).filter(is_near).filter(is_in_sight));
        let (open_cells, walls): (Vec<Pos>, Vec<Pos>) = seen.iter().partition(|&&pos| map[pos]);
        prop_assert!(seen.is_sorted_by(|a, b| a < b) && seen.iter().all(is_near));
        prop_assert_eq!(&open_cells, &expected);
        let touches_open_cell = |wall: &Pos| open_cells.iter().any(|pos| euclidean(pos.offset_to(*wall)) < 1.5);
        prop_assert!(walls.iter().all(touches_open_cell));
    }
}

#[test]
fn a_room_shows_all_its_walls_and_nothing_behind_them() {
    let ring = |pos: Pos| pos.row.abs_diff(6).max(pos.col.abs_diff(9).saturating_sub(3));
    // A thick wall, and then a thin one with open cells behind it.
    for is_open in [|ring| ring < 4, |ring| ring != 4] {
        let map = Grid::from_fn((13, 19), |pos| is_open(ring(pos))).unwrap();
        let room = Vec::from_iter(map.iter().map(|(pos, _)| pos).filter(|&pos| ring(pos) <= 4));
        for &eye in room.iter().filter(|&&pos| map[pos]) {
            assert!(map.field_of_view(eye, 99.0, |open| *open).unwrap().eq(room.iter().copied()));
        }
    }
}

#[test]
fn a_viewer_in_a_doorway_sees_both_ways() {
    assert_eq!(grid("..#..").field_of_view((0, 2), 9.0, |cell| *cell != '#').unwrap().count(), 5);
}

#[test]
fn a_view_looks_only_at_what_it_sees() {
    let map = Grid::from_fn((2000, 2000), |pos| pos.row == 9 || pos.col == 9).unwrap();
    let mut calls = 0;
    let is_open = |open: &bool| {
        calls += 1;
        *open
    };
    let seen = map.field_of_view((9, 9), f64::INFINITY, is_open).unwrap().count();
    assert!(seen > 11_000 && calls < 8 * seen, "{calls} calls for {seen} cells");
    for radius in [-1.0, f64::NAN] {
        assert!(matches!(
            map.field_of_view((0, 0), radius, |_| true),
            Err(Error::InvalidRadius { .. })
        ));
    }
}
