//! Lines at any angle, and cost surfaces.

use std::cell::{LazyCell, RefCell};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use brushfire::ndarray::Array2;
use brushfire::{AnyAngleRouter, CellCost, Dijkstra, Eikonal, Grid, Moves, Pos};

use super::weighted::octile_costs;
use crate::common::by_hand::{FOUR, Flat, Node, node};
use crate::common::contest::Arena;
use crate::common::maps::{Map, scatter};
use crate::common::terrain::{banded, terrain, toll};

/// The most by which an eight-way path is longer than a straight line.
const OCTILE_EXCESS: f64 = 1.0824;

pub fn run(arena: &mut Arena, maps: &[Map]) {
    let (_, heights) = terrain();
    for map in maps {
        queries(arena, map);
        edits(arena, map);
        surface(arena, map, &banded(&map.grid, &heights));
    }
    scaling(arena);
}

/// Each job on a small map, and on one with ten times the cells.
fn scaling(arena: &mut Arena) {
    let pillars = |side: usize| {
        let is_wall = move |pos: Pos| {
            pos.row % 2 + pos.col % 2 == 2 || pos.col == side / 4 * 2 + 1 && pos.row < side - 6
        };
        let router = LazyCell::new(move || {
            prepare(&Grid::from_fn((side, side), |pos| !is_wall(pos)).unwrap())
        });
        move || router.path((2, 2), (2, side - 2)).unwrap().unwrap().length() / side as f64
    };
    // The way round the wall is a little over √5 sides long.
    let goes_round = |sides: f64| assert!((2.15..2.3).contains(&sides), "{sides}");
    arena
        .contest("any angle, among pillars", "160²", 1)
        .time("small", pillars(160), goes_round)
        .time("ten times the cells", pillars(506), goes_round);

    for (name, side) in [("162²", 162), ("512²", 512)] {
        let [small, large] = &[side, side * 316 / 100].map(|side| scatter(side, 0.01));
        let is_ready = |router: AnyAngleRouter| {
            assert!(router.is_open((router.dim().0 / 2, router.dim().1 / 2)))
        };
        arena
            .contest("AnyAngleRouter::new, scaling", name, 1)
            .time("small", || prepare(small), is_ready)
            .time("ten times the cells", || prepare(large), is_ready);
    }
}

pub fn prepare(grid: &Grid<bool>) -> AnyAngleRouter {
    AnyAngleRouter::new(grid, |open| *open).unwrap()
}

pub fn lengths(router: &AnyAngleRouter, map: &Map) -> Vec<f64> {
    map.each(|from, to| router.path(from, to).unwrap().unwrap().length())
}

fn queries(arena: &mut Arena, map: &Map) {
    let router = LazyCell::new(|| prepare(&map.grid));
    let are_no_shorter = |paths: Vec<f64>| {
        assert!(lengths(&router, map).iter().zip(paths).all(|(line, path)| *line <= path + 1e-9));
    };
    let are_no_shorter_than_straight = |lines: Vec<f64>| {
        let straight = map.each(|from, to| {
            (from.row.abs_diff(to.row) as f64).hypot(from.col.abs_diff(to.col) as f64)
        });
        assert!(lines.iter().zip(straight).all(|(line, straight)| straight <= line + 1e-9));
    };
    arena
        .contest("any angle", &map.name, map.queries.len())
        .time("AnyAngleRouter", || lengths(&router, map), are_no_shorter_than_straight)
        .time("AStar", || octile_costs(map), are_no_shorter);
}

/// Floors are made walls and put back.
fn edits(arena: &mut Arena, map: &Map) {
    const CELLS: usize = 50;
    let router = LazyCell::new(|| RefCell::new(prepare(&map.grid)));
    let floors = Vec::from_iter(map.grid.iter().filter(|(_, open)| **open).map(|(pos, _)| pos));
    let mut rng = fastrand::Rng::with_seed(9);
    let flip_and_undo = || {
        for _ in 0..CELLS {
            let pos = floors[rng.usize(..floors.len())];
            router.borrow_mut().set_open(pos, false).unwrap();
            router.borrow_mut().set_open(pos, true).unwrap();
        }
    };
    let is_unchanged = |()| {
        let [edited, fresh] =
            [&router.borrow(), &prepare(&map.grid)].map(|router| lengths(router, map));
        assert!(edited.iter().zip(fresh).all(|(edited, fresh)| (edited - fresh).abs() < 1e-9));
    };
    arena
        .contest("any angle, edits", &map.name, 2 * CELLS)
        .time("an edit", flip_and_undo, is_unchanged)
        .with_units(1)
        .time("new", || prepare(&map.grid), |router| assert_eq!(router.dim(), map.grid.dim()));

    // Queries find the edges that edits have dropped.
    let edit_then_ask = |from: Pos, to: Pos| {
        let pos = floors[fastrand::Rng::with_seed(from.row as u64).usize(..floors.len())];
        let mut router = router.borrow_mut();
        router.set_open(pos, false).unwrap();
        router.set_open(pos, true).unwrap();
        router.path(from, to).unwrap().unwrap().length()
    };
    arena
        .contest("any angle, edits and a query", &map.name, map.queries.len())
        .enter("a query", || lengths(&router.borrow(), map), Vec::from)
        .enter("after two edits", || map.each(edit_then_ask), Vec::from);
}

fn surface(arena: &mut Arena, map: &Map, tolls: &Grid<u8>) {
    let source = map.queries[map.queries.len() / 2].0;
    let flat = Flat::new(tolls);
    let ours = || Eikonal::new(toll).distances(tolls, source).unwrap().to_array(f64::INFINITY);
    // The schemes differ, so each is held near the paths that it cannot be far from.
    let is_near_paths = |values: Vec<f64>, moves: Moves| {
        let paths = Dijkstra::new(CellCost(toll)).moves(moves).distances(tolls, source).unwrap();
        let is_near = |(value, path): (f64, f64)| {
            value == path || value < OCTILE_EXCESS * path + 8.0 && value > path / 2.0 - 8.0
        };
        assert!(values.into_iter().zip(paths.to_array(f64::INFINITY)).all(is_near));
    };
    arena
        .contest("cost surface", &map.name, 1)
        .time("Eikonal", ours, |values: Array2<f64>| {
            is_near_paths(Vec::from_iter(values), Moves::EIGHT)
        })
        .time(
            "fast marching",
            || fast_marching(&flat, source),
            |values| is_near_paths(values, Moves::FOUR),
        );
}

/// Sethian's method, with four points and a binary heap.
fn fast_marching(tolls: &Flat<u8>, source: Pos) -> Vec<f64> {
    let mut values = vec![f64::INFINITY; tolls.cells.len()];
    values[tolls.index(node(source))] = 0.0;
    let mut heap = BinaryHeap::from([(Reverse(0), tolls.index(node(source)) as u32)]);
    while let Some((Reverse(bits), index)) = heap.pop() {
        let here = f64::from_bits(bits);
        if here > values[index as usize] {
            continue;
        }
        let from = (index as i32 / tolls.cols, index as i32 % tolls.cols);
        for by in FOUR {
            let to = (from.0 + by.0, from.1 + by.1);
            let Some(toll) =
                tolls.get(to).filter(|&toll| toll > 0 && values[tolls.index(to)] > here)
            else {
                continue;
            };
            // The lesser of the two cells beside the step, if it is settled.
            let value = |at: Node| tolls.get(at).map_or(f64::INFINITY, |_| values[tolls.index(at)]);
            let beside = value((to.0 + by.1, to.1 + by.0)).min(value((to.0 - by.1, to.1 - by.0)));
            let cost = f64::from(toll);
            let gap = here - beside;
            let offer = match (0.0..cost).contains(&gap) {
                true => (here + beside + (2.0 * cost * cost - gap * gap).sqrt()) / 2.0,
                false => here + cost,
            };
            if offer < values[tolls.index(to)] {
                values[tolls.index(to)] = offer;
                heap.push((Reverse(offer.to_bits()), tolls.index(to) as u32));
            }
        }
    }
    values
}
