//! Every kernel, forced through its [`Plan`], against the naive search.

use fearless_simd::Level;
use proptest::prelude::*;

use super::plan::Plan;
use crate::engines::graph::{Backward, Forward};
use crate::engines::testing::{Shape, World, boards, seeded, sides, worlds};
use crate::results::{Field, Store};
use crate::{Bfs, ByTerrain, Grid, Moves, Pos, Uniform, shortest_path};

fn limits() -> impl Strategy<Value = u32> {
    prop_oneof![2 => Just(u32::MAX), 1 => 0..40_u32]
}

/// Four ways, on grids that have room for a block.
fn roomy_worlds() -> impl Strategy<Value = World> {
    let sides = prop_oneof![17..=19_usize, 31..=34_usize, 47..=49_usize, 63..=65_usize];
    worlds(sides, Just((Shape::Four, None)))
}

fn plan(cells: usize, passes: usize, limit: u32) -> Plan {
    Plan { cells, passes, level: Level::new(), limit }
}

/// Each instruction set that this machine has, and none.
fn levels() -> Vec<Level> {
    let mut levels = vec![Level::fallback(), Level::baseline(), Level::new()];
    #[cfg(target_arch = "x86_64")]
    {
        levels.extend(Level::new().as_sse4_2().map(Level::Sse4_2));
        levels.extend(Level::new().as_avx2().map(Level::Avx2));
    }
    levels
}

fn check_field(world: &World, field: &Field<u32>, limit: u32) {
    let backward = field.board.backward;
    let roots = if backward { &world.goals } else { &world.sources };
    let expected = world.search(roots, backward, limit.into());
    let reached = expected.iter().filter(|(_, steps)| steps.is_finite());
    assert!(field.iter().eq(reached.map(|(pos, &steps)| (pos, steps as u32))));
    assert_eq!(field.to_array(u32::MAX), expected.map(|&steps| steps as u32).view());
    for (pos, &steps) in expected.iter().step_by(expected.iter().len() / 12 + 1) {
        let (from, to) = if backward { (&[pos][..], &roots[..]) } else { (&roots[..], &[pos][..]) };
        world.check(field.path(pos).as_ref(), from, to, steps);
    }
}

/// Runs each kind of search under `plan`, and returns the forward field's store.
fn check(world: &World, plan: Plan) -> Store<u32> {
    let (rule, moves) = (Uniform(world), world.moves());
    let backward = Backward::new(&world.grid, &rule, &moves).unwrap();
    check_field(world, &plan.field(&backward, &backward.roots(&world.goals).unwrap()), plan.limit);

    let graph = Forward::new(&world.grid, &rule, &moves).unwrap();
    let (sources, best) = (graph.roots(&world.sources).unwrap(), world.best(plan.limit.into()));
    let is_goal = |cell: &bool| world.goals.iter().any(|&at| std::ptr::eq(cell, &world.grid[at]));
    let to_listed = plan.path(&graph, &sources, graph.targets(&world.goals).unwrap());
    let to_matching = plan.path(&graph, &sources, graph.targets(is_goal).unwrap());
    for path in [to_listed, to_matching] {
        world.check(path.as_ref(), &world.sources, &world.goals, best);
    }
    let field = plan.field(&graph, &sources);
    check_field(world, &field, plan.limit);
    field.store
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn queue_is_exact(world in worlds(sides(), boards()), limit in limits()) {
        let store = check(&world.counting_steps(), plan(usize::MAX, 0, limit));
        prop_assert!(matches!(store, Store::Paged { .. }), "another kernel ran");
    }

    #[test]
    fn flood_is_exact(world in worlds(sides(), boards()), limit in limits()) {
        let has_flood = world.moves().are_adjacent() && world.sources.iter().any(|&at| world.grid[at]);
        let store = check(&world.counting_steps(), plan(0, 0, limit));
        prop_assert!(matches!(store, Store::Flooded { .. }) == has_flood, "another kernel ran");
    }

    #[test]
    fn sweep_is_exact(world in roomy_worlds(), limit in limits()) {
        let store = check(&world, plan(0, usize::MAX, limit));
        prop_assert!(matches!(store, Store::Swept(_)), "another kernel ran");
    }

    #[test]
    fn a_kernel_may_give_up_at_any_point(
        world in prop_oneof![roomy_worlds(), worlds(sides(), boards())],
        (cells, passes, limit) in (0..50_usize, 0..6_usize, limits()),
    ) {
        check(&world.counting_steps(), plan(cells, passes, limit));
    }

    #[test]
    fn paths_do_not_depend_on_the_instruction_set(world in roomy_worlds()) {
        let rule = Uniform(&world);
        let graph = Forward::new(&world.grid, &rule, &Moves::FOUR).unwrap();
        let sources = graph.roots(&world.sources).unwrap();
        let answers = |level| {
            let plan = Plan { level, ..plan(0, usize::MAX, u32::MAX) };
            let path = plan.path(&graph, &sources, graph.targets(&world.goals).unwrap());
            (path, plan.field(&graph, &sources).to_array(u32::MAX))
        };
        let expected = answers(Level::new());
        for level in levels() {
            prop_assert_eq!(&answers(level), &expected);
        }
    }

    #[test]
    fn order_and_duplicates_change_nothing(world in worlds(sides(), boards())) {
        let bfs = Bfs::new(&world).moves(world.moves());
        let jumbled = |cells: &[Pos]| cells.iter().rev().chain(cells).copied().collect::<Vec<_>>();
        prop_assert_eq!(
            bfs.path(&world.grid, &world.sources, &world.goals),
            bfs.path(&world.grid, jumbled(&world.sources), jumbled(&world.goals))
        );
    }

    #[test]
    fn frontiers_are_the_cells_at_each_distance(
        world in worlds(sides(), boards()),
        limit in limits(),
    ) {
        let world = world.counting_steps();
        let table = world.search(&world.sources, false, limit.into());
        let at = |steps| table.iter().filter(move |(_, found)| **found == f64::from(steps));
        let rings = (0..).map(|steps| at(steps).map(|(pos, _)| pos).collect::<Vec<_>>());
        let bfs = Bfs::new(&world).moves(world.moves()).max_steps(limit as usize);
        let frontiers = bfs.frontiers(&world.grid, &world.sources).unwrap();
        prop_assert!(frontiers.eq(rings.take_while(|ring| !ring.is_empty())));
    }
}

#[test]
fn distances_pass_sixteen_bits() {
    let hall = Grid::from_elem((17, 65_560), true).unwrap();
    for col in [65_533, 65_534, 65_535, 65_536, 65_559] {
        assert_eq!(shortest_path(&hall, (0, 0), (0, col)).unwrap().unwrap().steps(), col);
        let range = Bfs::new(ByTerrain).max_steps(col).distances(&hall, (0, 0)).unwrap();
        assert_eq!((range.get((0, col)), range.get((1, col))), (Some(col as u32), None));
    }
}
