//! What a job on a large raster needs: zones, arrays in the user's own type, and progress.

use std::cell::Cell;
use std::ops::ControlFlow;

use brushfire::ndarray::Array2;
use brushfire::{
    Bfs, ByStep, CellCost, Dijkstra, Distances, Eikonal, Error, Grid, Hex, Length, Link, MeanCost,
    Moves, Passable, Pos, Step, Wrap,
};
use fastrand::Rng;

type Friction = fn(&f32) -> Option<f32>;
const FRICTION: Friction = |cell| Some(*cell);
const OPEN: Passable<fn(&f32) -> bool> = Passable(|cell| cell.is_finite());

fn rough(rng: &mut Rng, dim: (usize, usize), costs: &[f32]) -> Grid<f32> {
    Grid::from_fn(dim, |_| costs[rng.usize(..costs.len())]).unwrap()
}

fn places(rng: &mut Rng, (rows, cols): (usize, usize), count: usize) -> Vec<Pos> {
    (0..count).map(|_| Pos::new(rng.usize(..rows), rng.usize(..cols))).collect()
}

/// Checks zones against `owner`, which finds one cell's source by tracing its path.
fn assert_zones((sources, zones): (Vec<Pos>, Array2<u32>), owner: impl Fn(Pos) -> Option<Pos>) {
    assert!(sources.is_sorted_by(|a, b| a < b));
    for (pos, &zone) in zones.indexed_iter() {
        assert_eq!(
            (zone != u32::MAX).then(|| sources[zone as usize]),
            owner(pos.into()),
            "{pos:?}"
        );
    }
    assert!((0..sources.len() as u32).all(|zone| zones.iter().any(|&other| other == zone)));
}

fn assert_reads_as_its_cells<D: Length + PartialEq + std::fmt::Debug>(field: &Distances<D>) {
    assert_zones(field.zones(), |pos| Some(field.path_to(pos)?.start()));
    assert_eq!(
        field.map_to_array(|it| it),
        Array2::from_shape_fn(field.dim(), |pos| field.get(pos))
    );
}

#[test]
fn zones_and_arrays_agree_with_paths_in_every_kind_of_field() {
    let rng = &mut Rng::with_seed(1);
    let leaps = Moves::offsets([(0, 1), (2, -1), (-1, 0), (0, -40)]).unwrap();
    let boards = [
        Moves::FOUR,
        Moves::EIGHT,
        Moves::hex(Hex::OddCols),
        Moves::EIGHT.wrapping(Wrap::Both),
        leaps,
    ];
    for (dim, moves) in
        [(1, 1100), (45, 70), (9, 6)].into_iter().flat_map(|dim| boards.map(|moves| (dim, moves)))
    {
        let grid = rough(rng, dim, &[0.0, 1.0, 1.0, 2.0, 5.0, 5.0, f32::INFINITY]);
        let sources = &places(rng, dim, 6);
        let links = [Link::new(sources[0], places(rng, dim, 1)[0])];
        let bfs = Bfs::new(OPEN).moves(moves).links(links);
        assert_reads_as_its_cells(&bfs.distances(&grid, sources).unwrap());
        let parity = bfs.with_state(false, |_, is_odd| Some(!is_odd)).ending(|is_odd| is_odd);
        assert_reads_as_its_cells(&parity.distances(&grid, sources).unwrap());
        for limit in [12.0, f64::INFINITY] {
            let dijkstra =
                Dijkstra::new(MeanCost(FRICTION)).moves(moves).links(links).max_cost(limit);
            assert_reads_as_its_cells(&dijkstra.distances(&grid, sources).unwrap());
            let seeds = sources.iter().map(|&pos| (pos, pos.col as f64 % 9.0));
            assert_reads_as_its_cells(&dijkstra.seeded_distances(&grid, seeds).unwrap());
            let flow = dijkstra.flow_field(&grid, sources).unwrap();
            assert_zones(flow.zones(), |pos| Some(flow.path_from(pos)?.end()));
        }
    }
}

#[test]
fn a_surfaces_zones_differ_from_its_lines_only_at_near_ties() {
    let rng = &mut Rng::with_seed(2);
    let dim = (120, 150);
    // Two sources that are close together make a border that runs almost along the lines.
    let pairs = [[(0, 0), (4, 1)], [(60, 3), (57, 10)], [(119, 70), (118, 76)]];
    let grounds: [&[f32]; 4] =
        [&[1.0], &[1.0, 1.2], &[1.0, 1.0, 1.0, 4.0], &[0.0, 1.0, 1.0, 1.0, 1.0, f32::INFINITY]];
    for (costs, (height, width)) in
        grounds.into_iter().flat_map(|it| [(it, (1.0, 1.0)), (it, (1.0, 0.4))])
    {
        let grid = rough(rng, dim, costs);
        for sources in
            pairs.map(|pair| pair.map(Pos::from).to_vec()).into_iter().chain([places(rng, dim, 7)])
        {
            let walker = Eikonal::new(FRICTION).cell_size(height, width).unwrap().max_cost(140.0);
            let surface = walker.distances(&grid, &sources).unwrap();
            let (listed, zones) = surface.zones();
            let alone = Vec::from_iter(
                listed.iter().map(|&pos| walker.max_cost(1e9).distances(&grid, pos).unwrap()),
            );
            assert_eq!(
                surface.map_to_array(|cost| cost.is_none()),
                zones.map(|&zone| zone == u32::MAX)
            );
            for (pos, _) in surface.iter().step_by(3) {
                let end = *surface.line_from(pos).unwrap().points().last().unwrap();
                let by_line = listed.iter().position(|&source| end == source.into()).unwrap();
                let [ours, lines] = [zones[(pos.row, pos.col)] as usize, by_line]
                    .map(|nth| alone[nth].get(pos).unwrap());
                assert!(
                    ours <= 1.002 * lines + 1.0,
                    "{ours} against {lines} at {pos} on {costs:?}"
                );
            }
        }
    }
}

#[test]
fn progress_is_frequent_never_falls_and_can_stop_each_kernel() {
    const SIDE: usize = 700;
    let mut grid = rough(&mut Rng::with_seed(3), (SIDE, SIDE), &[1.0, 2.0, 3.0]);
    let calls = Cell::new(0);
    let counted = |cell: &f32| {
        calls.set(calls.get() + 1);
        // Blocks cannot hold such a cost, so the search starts again when it meets one.
        Some(if *cell == 9.0 { 1e300 } else { f64::from(*cell) })
    };
    let by_step = Dijkstra::new(ByStep(|step: Step<f32>| counted(step.to))).moves(Moves::EIGHT);
    let by_cell = Dijkstra::new(CellCost(&counted));
    let eikonal = Eikonal::new(&counted);
    for far_cost in [1.0, 9.0, 0.0] {
        grid[(SIDE - 100, SIDE - 100)] = far_cost;
        if far_cost == 0.0 {
            // The parents on a plateau are named after the search.
            grid = grid.map(|_| 0.0);
        }
        type Search<'a> =
            &'a dyn Fn(&mut dyn FnMut(usize) -> ControlFlow<()>) -> Result<Array2<f64>, Error>;
        let searches: [(Search<'_>, Array2<f64>); 3] = [
            (
                &|report| {
                    Ok(by_step.distances_with_progress(&grid, (0, 0), report)?.to_array(-1.0))
                },
                by_step.distances(&grid, (0, 0)).unwrap().to_array(-1.0),
            ),
            (
                &|report| {
                    Ok(by_cell.distances_with_progress(&grid, (0, 0), report)?.to_array(-1.0))
                },
                by_cell.distances(&grid, (0, 0)).unwrap().to_array(-1.0),
            ),
            (
                &|report| {
                    Ok(eikonal.distances_with_progress(&grid, (0, 0), report)?.to_array(-1.0))
                },
                eikonal.distances(&grid, (0, 0)).unwrap().to_array(-1.0),
            ),
        ];
        for (search, plain) in searches {
            let mut counts = Vec::new();
            calls.set(0);
            let field = search(&mut |reached| {
                assert!(calls.replace(0) <= 1 << 18);
                counts.push(reached);
                ControlFlow::Continue(())
            });
            assert!(field.unwrap() == plain && calls.get() <= 1 << 18);
            assert!(
                counts.is_sorted()
                    && counts[0] < SIDE * SIDE / 4
                    && counts.last() == Some(&(SIDE * SIDE))
            );
            for last in [1, counts.len() / 2, counts.len()] {
                let mut reports = 0;
                let stopped = search(&mut |_| {
                    reports += 1;
                    if reports == last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                });
                assert_eq!((stopped.err(), reports), (Some(Error::Cancelled), last));
            }
        }
    }
}

#[cfg(feature = "voxel")]
#[test]
fn a_search_in_a_volume_reports_and_stops() {
    use brushfire::ndarray::Array3;
    use brushfire::voxel;

    let mut volume = Array3::from_elem((50, 60, 70), 1.0);
    let engine = voxel::Dijkstra::new(CellCost(|cost: &f64| Some(*cost)));
    for far_cost in [1.0, 1e300] {
        volume[[40, 50, 60]] = far_cost;
        let mut counts = Vec::new();
        let field = engine.distances_with_progress(&volume, [0; 3], |reached| {
            counts.push(reached);
            ControlFlow::Continue(())
        });
        let plain = engine.distances(&volume, [0; 3]).unwrap().to_array(-1.0);
        assert_eq!(field.unwrap().map_to_array(|cost| cost.unwrap_or(-1.0)), plain);
        assert!(counts.len() > 3 && counts.is_sorted() && counts.last() == Some(&volume.len()));
    }
    let halfway = |reached| {
        if reached > 100_000 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    assert_eq!(
        engine.distances_with_progress(&volume, [0; 3], halfway).err(),
        Some(Error::Cancelled)
    );
}

#[test]
fn from_vec_keeps_every_cell_in_its_place() {
    for dim in [(1, 1), (1, 7), (7, 1), (5, 4)] {
        let name = |pos: Pos| pos.to_string();
        let grid = Grid::from_fn(dim, name).unwrap();
        assert_eq!(Grid::from_vec(dim, grid.iter().map(|(pos, _)| name(pos)).collect()), Ok(grid));
    }
}
