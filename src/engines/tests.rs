//! Property tests of `path_toward`, `all_shortest`, `regions` and the nearest roots, on every
//! board.

use proptest::prelude::*;
use proptest::sample::select;

use crate::rules::Precision;
use crate::testing::kernels::check_all_shortest;
use crate::testing::naive::StepTable;
use crate::testing::world::{Shape, World, assert_close, boards, seeded, sides, worlds};
use crate::{AStar, Bfs, ByStep, CellCost, Dijkstra, Grid, Hex, Passable, Path, Pos, Step};

const ANY: f64 = f64::INFINITY;

/// The centre of a cell, as `(y, x)`, where touching cells are 1 apart.
fn centre(shape: &Shape, row: isize, col: isize) -> (f64, f64) {
    let shift = |line: isize| line.rem_euclid(2) as f64 / 2.0;
    let pitch = 0.75_f64.sqrt();
    let y = row as f64;
    let x = col as f64;
    match shape {
        Shape::Hex(Hex::OddRows) => (y * pitch, x + shift(row)),
        Shape::Hex(Hex::EvenRows) => (y * pitch, x - shift(row)),
        Shape::Hex(Hex::OddCols) => (y + shift(col), x * pitch),
        Shape::Hex(Hex::EvenCols) => (y - shift(col), x * pitch),
        _ => (y, x),
    }
}

/// The straight-line distance between two cells' centres, the shortest way round a wrapping board.
fn crow_distance(world: &World, a: Pos, b: Pos) -> f64 {
    let laps = |wraps| if wraps { &[-1, 0, 1][..] } else { &[0] };
    let (from_y, from_x) = centre(&world.shape, a.row as isize, a.col as isize);
    let mut least = ANY;
    for laps_down in laps(world.wraps_rows()) {
        for laps_right in laps(world.wraps_cols()) {
            let row = b.row as isize + laps_down * world.grid.nrows() as isize;
            let col = b.col as isize + laps_right * world.grid.ncols() as isize;
            let (y, x) = centre(&world.shape, row, col);
            let moves = world.moves();
            let down = (y - from_y) * moves.length((1, 0));
            let right = (x - from_x) * moves.length((0, 1));
            least = least.min(down.hypot(right));
        }
    }
    least
}

fn check_toward(world: &World, target: Pos, limit: f64, path: Option<Path>) {
    let costs = world.search(&world.sources, false, Precision::F64.upper_bound(limit));
    let mut ends: Vec<Pos> =
        costs.iter().filter(|(_, cost)| cost.is_finite()).map(|(pos, _)| pos).collect();
    for measure in
        [&|pos| crow_distance(world, pos, target), &(|pos| costs[pos]) as &dyn Fn(Pos) -> f64]
    {
        let least = ends.iter().map(|&pos| measure(pos)).fold(ANY, f64::min);
        ends.retain(|&pos| measure(pos) < least + 1e-9);
    }
    ends.truncate(1);
    world.check(path.as_ref(), &world.sources, &ends, ends.first().map_or(ANY, |&end| costs[end]));
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn path_toward_ends_as_near_as_it_can(
        world in worlds(sides(), boards()),
        rates in select(vec![&[1.0][..], &[0.5, 1.0, 3.0]]),
        limit in prop_oneof![Just(ANY), (0..20).prop_map(f64::from)],
        crater in 0..6_usize,
    ) {
        let Some(&target) = world.goals.first() else { return Ok(()) };
        let is_open =
            |pos: Pos| world.grid[pos] && crow_distance(&world, pos, target) >= crater as f64;
        let world =
            World { rates, grid: Grid::from_fn(world.grid.dim(), is_open).unwrap(), ..world };
        let World { grid, sources, .. } = &world;
        let moves = world.moves();
        let dijkstra = Dijkstra::new(&world).moves(moves).links(&world.links[..]).max_cost(limit);
        check_toward(&world, target, limit, dijkstra.path_toward(grid, sources, target).unwrap());
        let astar =
            AStar::new(&world, rates[0]).moves(moves).links(&world.links[..]).max_cost(limit);
        check_toward(&world, target, limit, astar.path_toward(grid, sources, target).unwrap());

        let world = world.clone().counting_steps();
        let bfs =
            Bfs::new(&world).moves(world.moves()).links(&world.links[..]).max_steps(limit as usize);
        check_toward(&world, target, limit, bfs.path_toward(&world.grid, sources, target).unwrap());
    }

    #[test]
    fn all_shortest_has_every_path_once(
        world in prop_oneof![worlds(1..35_usize, boards()), worlds(17..50_usize, Just((Shape::Four, None)))],
        limit in prop_oneof![3 => Just(ANY), 1 => (0..20).prop_map(f64::from)],
    ) {
        let world = world.counting_steps();
        let bfs =
            Bfs::new(&world).moves(world.moves()).links(&world.links[..]).max_steps(limit as usize);
        let all = bfs.all_shortest(&world.grid, &world.sources, &world.goals).unwrap();
        check_all_shortest(&world, all.as_ref(), limit);
    }

    #[test]
    fn regions_are_the_cells_that_reach_each_other(
        world in prop_oneof![9 => worlds(1..12_usize, boards()), 1 => worlds(prop_oneof![1..4_usize, 62..67_usize], boards())],
        banned in select(&[0.0, 0.2, 0.5, 0.7][..]),
    ) {
        // The naive answer takes two searches for each region.
        let most = if world.grid.iter().len() > 300 { 0.2 } else { 1.0 };
        let world = World { banned: f64::min(banned, most), ..world }.counting_steps();
        let regions = Bfs::new(&world)
            .moves(world.moves())
            .links(&world.links[..])
            .regions(&world.grid)
            .unwrap();
        let forward = StepTable::new(&world);
        let backward = forward.reversed();
        let mut expected = world.grid.map(|_| None);
        let mut sizes = Vec::new();
        for (first, &open) in &world.grid {
            if open && expected[first].is_none() && sizes.len() < 40 {
                let there = forward.search(&[first], ANY);
                let back = backward.search(&[first], ANY);
                let members = there.iter().filter(|&(pos, cost)| (cost + back[pos]).is_finite());
                sizes.push(
                    members
                        .map(|(pos, _)| expected[pos] = Some(sizes.len()))
                        .fold(0, |n, ()| n + 1),
                );
            }
        }
        prop_assert_eq!(
            regions.to_grid().map(|region| region.filter(|&region| region < 40)),
            expected
        );
        prop_assert_eq!(&regions.sizes()[..regions.count().min(40)], sizes);
        prop_assert!(regions.iter().all(|(pos, region)| regions.get(pos) == Some(region)));
    }

    #[test]
    fn each_cell_belongs_to_the_root_that_its_path_has(world in worlds(1..34_usize, boards())) {
        let grid = &world.grid;
        let moves = world.moves();
        let flow = Bfs::new(&world)
            .moves(moves)
            .links(&world.links[..])
            .flow_field(grid, &world.goals)
            .unwrap();
        for (pos, goal) in &flow.nearest_goals() {
            prop_assert_eq!(*goal, flow.path_from(pos).map(|path| path.end()));
        }
        let table = Dijkstra::new(&world)
            .moves(moves)
            .links(&world.links[..])
            .distances(grid, &world.sources)
            .unwrap();
        let owners = table.nearest_sources();
        prop_assert!(owners.iter().all(|(pos, owner)| owner.is_some() == table.get(pos).is_some()));
        let steps = StepTable::new(&world);
        for &source in world.sources.iter().take(3) {
            let costs = steps.search(&[source], ANY);
            for (pos, _) in owners.iter().filter(|(_, owner)| **owner == Some(source)) {
                assert_close(table.get(pos).unwrap(), costs[pos]);
            }
        }
    }
}

/// A world in which a square of walls lies around each goal. Walls already there, leaps and links
/// decide whether that shuts the goal in.
fn worlds_with_rooms() -> impl Strategy<Value = World> {
    (worlds(40..80_usize, boards()), 1..9_usize, 1..4_usize).prop_map(
        |(world, radius, thickness)| {
            let is_wall = |pos: Pos| {
                let ring = |goal: &Pos| pos.row.abs_diff(goal.row).max(pos.col.abs_diff(goal.col));
                world
                    .goals
                    .iter()
                    .take(5)
                    .any(|goal| (radius..radius + thickness).contains(&ring(goal)))
            };
            let grid =
                Grid::from_fn(world.grid.dim(), |pos| world.grid[pos] && !is_wall(pos)).unwrap();
            World { grid, rates: &[0.5, 1.0, 3.0], ..world }
        },
    )
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn goals_in_rooms_get_exact_answers(world in worlds_with_rooms(), has_entry_costs: bool) {
        let world = if has_entry_costs { world.with_entry_costs() } else { world };
        let World { sources, goals, .. } = &world;
        let Some(&target) = goals.first() else { return Ok(()) };
        macro_rules! check {
            ($world:expr, $engine:expr) => {
                let grid = &$world.grid;
                let engine = $engine.moves(world.moves()).links(&world.links[..]);
                let path = engine.path(grid, sources, goals).unwrap();
                $world.check(path.as_ref(), sources, goals, $world.best(ANY));
                check_toward($world, target, ANY, engine.path_toward(grid, sources, target).unwrap());
            };
        }
        if has_entry_costs {
            let rule = CellCost(|cell: &bool| world.entry_cost_of(cell));
            check!(&world, AStar::new(rule, 0.5));
        } else {
            check!(&world, Dijkstra::new(&world));
        }
        let by_steps = &world.clone().counting_steps();
        check!(by_steps, Bfs::new(by_steps));
    }

    #[test]
    fn sources_that_fill_much_of_the_grid_give_a_shortest_path(
        world in worlds(sides(), boards()),
        limit in prop_oneof![Just(ANY), (0..20).prop_map(f64::from)],
    ) {
        let is_source = |pos: Pos| 3 * pos.col < world.grid.ncols();
        let sources = world.grid.iter().map(|(pos, _)| pos).filter(|&pos| is_source(pos)).collect();
        let cells = Grid::from_fn(world.grid.dim(), |pos| (world.grid[pos], is_source(pos))).unwrap();
        let world = World { sources, ..world }.counting_steps();
        let allows = ByStep(|step: Step<(bool, bool)>| world.rate(step.from_pos, step.offset).is_some());
        let rule = Passable(|cell: &(bool, bool)| cell.0).and(allows);
        let bfs = Bfs::new(rule).moves(world.moves()).links(&world.links[..]).max_steps(limit as usize);
        let listed = bfs.path(&cells, &world.sources, &world.goals);
        let picked = bfs.path(&cells, |cell: &(bool, bool)| cell.1, &world.goals);
        for path in [listed, picked] {
            world.check(path.unwrap().as_ref(), &world.sources, &world.goals, world.best(limit));
        }
    }
}
