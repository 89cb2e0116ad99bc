//! Compares line of sight, smoothing and clearance with brute force.

use proptest::prelude::*;
use proptest::sample::select;

use crate::moves::euclidean;
use crate::testing::world::{Shape, World, seeded, worlds};
use crate::{Bfs, CellCost, Corners, Dijkstra, Error, Grid, Line, Point, Pos};

fn square_worlds() -> impl Strategy<Value = World> {
    let shapes = select(vec![(Shape::Four, None), (Shape::Eight(Corners::Avoid), None)]);
    worlds(1..20_usize, shapes).prop_map(|world| World { links: Vec::new(), ..world })
}

/// Whether the line between two centres meets a cell's closed square, by separating axes.
fn touches(from: Pos, to: Pos, cell: Pos) -> bool {
    let (down, right) = from.offset_to(to);
    let (row, col) = from.offset_to(cell);
    let is_between = |at: isize, end: isize| end.min(0) <= at && at <= end.max(0);
    is_between(row, down)
        && is_between(col, right)
        && 2 * (row * right - col * down).abs() <= down.abs() + right.abs()
}

fn sees(grid: &Grid<bool>, from: Pos, to: Pos) -> bool {
    grid.iter().all(|(cell, &open)| open || !touches(from, to, cell))
}

/// What a polyline pays, found by clipping each leg to each cell's square.
fn cost_along(costs: &Grid<Option<f64>>, points: &[Pos]) -> f64 {
    let inside = |leg: &[Pos], cell: Pos| {
        let run = leg[0].offset_to(leg[1]);
        let gap = leg[0].offset_to(cell);
        let shares = [(run.0, gap.0), (run.1, gap.1)].map(|(run, gap)| {
            let [a, b] = [-0.5, 0.5].map(|side| (gap as f64 + side) / run as f64);
            (a.min(b).max(0.0), a.max(b).min(1.0))
        });
        (shares[0].1.min(shares[1].1) - shares[0].0.max(shares[1].0)).max(0.0) * euclidean(run)
    };
    let paid = |leg| costs.iter().map(move |(cell, cost)| cost.unwrap_or(0.0) * inside(leg, cell));
    points.windows(2).flat_map(paid).sum()
}

#[test]
fn smoothing_by_cost_crosses_even_ground_and_names_a_bad_cost() {
    let mut land = Grid::from_elem((30, 41), 0.7).unwrap();
    let cost = |cost: &f64| Some(*cost);
    let path = Dijkstra::new(CellCost(cost)).path(&land, (0, 0), (29, 40)).unwrap().unwrap();
    let line = Line::from(path.smooth_by_cost(&land, cost).unwrap());
    assert_eq!(line.points(), [Point::new(0.5, 0.5), Point::new(29.5, 40.5)]);
    let pos = path.cells()[9];
    land[pos] = -1.0;
    assert_eq!(
        path.smooth_by_cost(&land, cost),
        Err(Error::InvalidCost { from: pos, to: pos, cost: -1.0 })
    );
    let small = Grid::from_elem((3, 3), 1.0).unwrap();
    assert!(matches!(path.smooth_by_cost(&small, cost), Err(Error::OutOfBounds { .. })));
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn sight_is_blocked_by_any_wall_that_it_touches(world in square_worlds()) {
        for (&from, (to, _)) in
            world.sources.iter().take(2).flat_map(|from| std::iter::repeat(from).zip(&world.grid))
        {
            let answers =
                [(from, to), (to, from)].map(|(a, b)| world.grid.line_of_sight(a, b, |open| *open));
            prop_assert!(answers.iter().all(|answer| *answer == Ok(sees(&world.grid, from, to))));
        }
    }

    #[test]
    fn a_smoothed_line_is_clear_taut_and_no_longer(world in square_worlds()) {
        let bfs = Bfs::new(&world).moves(world.moves()).links(&world.links[..]);
        let table = bfs.distances(&world.grid, &world.sources).unwrap();
        for path in table.iter().step_by(7).filter_map(|(pos, _)| table.path_to(pos)) {
            let line = path.smooth(&world.grid, |open| *open).unwrap();
            let points = line.points();
            prop_assert_eq!((points[0], points[points.len() - 1]), (path.start(), path.end()));
            prop_assert!(points.windows(2).all(|leg| sees(&world.grid, leg[0], leg[1])));
            prop_assert!(points.windows(3).all(|legs| !sees(&world.grid, legs[0], legs[2])));
            prop_assert!(points.len() <= 2 || !sees(&world.grid, path.start(), path.end()));
            let steps = path
                .cells()
                .windows(2)
                .map(|step| euclidean(step[0].offset_to(step[1])));
            prop_assert!(line.length() <= steps.sum::<f64>() + 1e-9);
        }
    }

    #[test]
    fn a_line_smoothed_by_cost_is_clear_and_costs_no_more(
        world in square_worlds(),
        rates in select(&[[1.0, 1.0, 9.0], [0.0, 0.1, 3.0], [1.0, 2.0, 1e12]][..]),
    ) {
        let mut rng = world.rng_for(&[]);
        let costs = world.grid.map(|open| open.then(|| rng.choice(rates).unwrap()));
        let cost = |cost: &Option<f64>| *cost;
        let field = Dijkstra::new(CellCost(cost)).moves(world.moves()).distances(&costs, &world.sources).unwrap();
        for path in field.iter().step_by(7).filter_map(|(pos, _)| field.path_to(pos)) {
            let line = path.smooth_by_cost(&costs, cost).unwrap();
            let points = line.points();
            prop_assert_eq!((points[0], points[points.len() - 1]), (path.start(), path.end()));
            prop_assert!(points.windows(2).all(|leg| sees(&world.grid, leg[0], leg[1])));
            prop_assert!(cost_along(&costs, points) <= cost_along(&costs, path.cells()) * (1.0 + 1e-11));
        }
    }

    #[test]
    fn fits_and_clearance_are_what_brute_force_finds(world in square_worlds(), size in (0..5_usize, 0..22_usize)) {
        let grid = &world.grid;
        let fits = grid.fits(size, |open| *open);
        let room = grid.clearance(|open| *open);
        for (pos, _) in grid {
            let mut covered =
                (0..size.0 * size.1).map(|nth| (pos.row + nth / size.1, pos.col + nth % size.1));
            prop_assert_eq!(fits[pos], covered.all(|cell| grid.get(cell) == Some(&true)));
            let edge = (pos.row + 1)
                .min(pos.col + 1)
                .min(grid.nrows() - pos.row)
                .min(grid.ncols() - pos.col);
            let walls =
                grid.iter().filter(|(_, open)| !**open).map(|(wall, _)| pos.offset_to(wall));
            let squared = walls
                .map(|(down, right)| down * down + right * right)
                .fold((edge * edge) as isize, isize::min);
            prop_assert_eq!(room[pos], (squared as f64).sqrt());
        }
    }
}
