//! Cost surfaces, against closed forms.

use brushfire::{CostSurface, Eikonal, Error, Grid, Point, Pos};

fn walker() -> Eikonal<fn(&f64) -> Option<f64>> {
    Eikonal::new(|cost| Some(*cost))
}

fn straight(a: Point, b: Point) -> f64 {
    (a.row - b.row).hypot(a.col - b.col)
}

#[test]
fn open_ground_is_near_the_truth() {
    let source = Pos::new(150, 141);
    let plain = Grid::from_elem((300, 300), 3.0).unwrap();
    let surface = walker().distances(&plain, source).unwrap();
    for (pos, value) in &surface {
        let truth = straight(pos.into(), source.into());
        let most = if truth > 100.0 {
            1.005
        } else if truth > 20.0 {
            1.015
        } else {
            1.05
        };
        assert!((truth - 1e-9..=truth * most).contains(&(value / 3.0)), "{value} at {pos}");
    }
    for (pos, _) in surface.iter().step_by(37).filter(|&(_, value)| value > 3.0 * 20.0) {
        let truth = straight(pos.into(), source.into());
        let (down, right) = surface.direction(pos).unwrap();
        let ahead =
            Point::new(pos.row as f64 + 0.5 + down * truth, pos.col as f64 + 0.5 + right * truth);
        assert!(straight(ahead, source.into()) < 0.06 * truth, "at {pos}");
    }
    for (pos, _) in surface.iter().step_by(7) {
        // A line that joins a diagonal turns to its cells' corners, which costs it part of a cell.
        let most = 1.005 * straight(pos.into(), source.into()) + 0.4;
        assert!(surface.line_from(pos).unwrap().length() < most, "from {pos}");
    }
}

#[test]
fn cells_that_are_not_square_keep_distances_on_the_ground() {
    let plain = Grid::from_elem((100, 300), 1.0).unwrap();
    let surface = walker().cell_size(30.0, 10.0).unwrap().distances(&plain, (0, 0)).unwrap();
    for (Pos { row, col }, value) in &surface {
        let truth = (30.0 * row as f64).hypot(10.0 * col as f64);
        let most = match row.max(col) {
            100.. => 1.015,
            20.. => 1.041,
            _ => 1.2,
        };
        assert!((truth - 1e-9..=most * truth).contains(&value), "{value} at {row}, {col}");
    }
    for (row, col) in [(99, 299), (99, 40), (20, 299), (60, 180)] {
        let cells = (row as f64).hypot(col as f64);
        assert!(surface.line_from((row, col)).unwrap().length() < 1.02 * cells);
    }
}

#[test]
fn a_line_is_refracted_between_two_costs() {
    const SHORE: f64 = 100.0;
    let land =
        Grid::from_fn((200, 240), |pos| if (pos.row as f64) < SHORE { 1.0 } else { 2.5 }).unwrap();
    let source = Point::from((10, 10));
    let surface = walker().distances(&land, (10, 10)).unwrap();
    for end in [(199, 10), (199, 120), (150, 239), (110, 200)] {
        // By Fermat's principle, the route crosses the shore at the point that minimises the total
        // cost.
        let by = |col: f64| {
            straight(source, Point::new(SHORE, col))
                + 2.5 * straight(Point::new(SHORE, col), end.into())
        };
        let crossing = (0..24_000)
            .map(|nth| f64::from(nth) / 100.0)
            .min_by(|a, b| by(*a).total_cmp(&by(*b)))
            .unwrap();
        assert!((surface.get(end).unwrap() / by(crossing) - 1.0).abs() < 0.006, "to {end:?}");
        let line = surface.line_from(end).unwrap();
        let nearest = line.points().iter().map(|&at| straight(at, Point::new(SHORE, crossing)));
        let is_head_on = end.1 == 10;
        assert!(is_head_on || nearest.fold(f64::MAX, f64::min) < 3.0, "to {end:?}");
    }
}

#[test]
fn a_dear_column_is_paid_in_full() {
    let land = Grid::from_fn((3, 5), |pos| if pos.col == 2 { 1000.0 } else { 1.0 }).unwrap();
    for row in 0..3 {
        assert_eq!(walker().distances(&land, (row, 0)).unwrap().get((row, 4)), Some(1003.0));
    }
}

#[test]
fn a_line_keeps_to_a_cheap_road() {
    let is_road = |pos: Pos| pos.row.is_multiple_of(4) || pos.col == pos.row / 4 % 2 * 39;
    let land = Grid::from_fn((37, 40), |pos| if is_road(pos) { 1.0 } else { 1e4 }).unwrap();
    let line = walker().distances(&land, (0, 39)).unwrap().line_from((36, 20)).unwrap();
    let samples =
        (0..5000).map(|nth| line.point_at(line.length() * (f64::from(nth) + 0.37) / 5000.0));
    assert!(samples.map(|at| at.cell().unwrap()).all(is_road) && line.length() > 300.0);
}

#[test]
fn a_unit_beside_a_wall_steers_along_it() {
    let land = crate::testing::inputs::grid(".#./...")
        .map(|cell| if *cell == '#' { f64::INFINITY } else { 1.0 });
    let surface = walker().distances(&land, (0, 0)).unwrap();
    let directions = [(0, 2), (1, 2), (1, 1), (1, 0)].map(|pos| surface.direction(pos).unwrap());
    assert_eq!(directions, [(1.0, 0.0), (0.0, -1.0), (0.0, -1.0), (-1.0, 0.0)]);
}

#[test]
fn a_line_crosses_a_soft_wall_as_the_surface_does() {
    let land = crate::testing::inputs::grid("11XX1/1XX11/1X111/XX111")
        .map(|cell| if *cell == 'X' { 1e4 } else { 1.0 });
    let surface = walker().distances(&land, (0, 0)).unwrap();
    assert_eq!(surface.get((1, 3)).unwrap().round(), 10_004.0);
    let bends = [(1, 3), (2, 2), (2, 0), (0, 0)].map(Point::from);
    assert_eq!(surface.line_from((1, 3)).unwrap().points(), bends);
}

#[test]
fn a_line_does_not_wander_along_a_ridge() {
    let surface =
        walker().distances(&Grid::from_elem((6, 5), 1.0).unwrap(), [(5, 4), (4, 0)]).unwrap();
    assert!(
        surface.iter().all(|(pos, value)| surface.line_from(pos).unwrap().length() <= 1.09 * value)
    );
}

#[test]
fn no_contrast_of_costs_multiplies_the_work() {
    let questions = |land: Grid<f64>| {
        let count = std::cell::Cell::new(0_u64);
        let walker = Eikonal::new(|cost: &f64| {
            count.set(count.get() + 1);
            Some(*cost)
        });
        walker.distances(&land, (150, 150)).unwrap();
        count.get()
    };
    let plain = questions(Grid::from_elem((300, 300), 1.0).unwrap());
    for exponent in 6..20 {
        let cost = |pos| if pos == Pos::new(150, 150) { 10_f64.powi(exponent) } else { 1.0 };
        let asked = questions(Grid::from_fn((300, 300), cost).unwrap());
        assert!(asked < 2 * plain, "{asked} against {plain}, at 1e{exponent}");
    }
}

#[test]
fn lines_end_on_plateaus_and_ridges() {
    let ends = |surface: &CostSurface| {
        let end = |(pos, _)| *surface.line_from(pos).unwrap().points().last().unwrap();
        Vec::from_iter(surface.iter().map(end))
    };
    for dim in [(41, 41), (5, 101)] {
        let sources = [(2, 0), (2, dim.1 - 1)];
        for cost in [0.0, 1.0, 1e-320] {
            let surface =
                walker().distances(&Grid::from_elem(dim, cost).unwrap(), sources).unwrap();
            let ends = ends(&surface);
            assert!(
                ends.len() == dim.0 * dim.1
                    && ends.iter().all(|end| sources.map(Point::from).contains(end))
            );
        }
    }
}

#[test]
fn a_bad_cost_is_an_error_only_beside_a_reached_cell() {
    for bad in [-1.0, f64::NAN, f64::NEG_INFINITY] {
        let mut land =
            Grid::from_fn((40, 40), |pos| if pos.col == 20 { f64::INFINITY } else { 1.0 }).unwrap();
        land[(5, 21)] = bad;
        assert_eq!(walker().distances(&land, (0, 0)).unwrap().iter().count(), 800);
        assert!(walker().max_cost(9.0).distances(&land, (20, 25)).is_ok());
        for source in [(39, 39), (5, 21)] {
            let Err(Error::InvalidCost { from, to, .. }) = walker().distances(&land, source) else {
                panic!("{bad} was not refused");
            };
            assert!([from, to].contains(&Pos::new(5, 21)));
        }
    }
    let expensive = Grid::from_elem((1, 4), f64::MAX).unwrap();
    assert!(matches!(walker().distances(&expensive, (0, 0)), Err(Error::CostOverflow { .. })));
    assert_eq!(
        walker().max_cost(f64::MAX).distances(&expensive, (0, 0)).unwrap().iter().count(),
        2
    );
    assert_eq!(walker().max_cost(-1.0).distances(&expensive, (0, 0)).unwrap().iter().count(), 0);
}
