//! Property tests of the kernels for steps.

use proptest::prelude::*;
use proptest::sample::select;

use crate::engines::Bounds;
use crate::grid::Pos;
use crate::kernels::{Plan, StepPlan, can_flood};
use crate::moves::Board;
use crate::testing::forced::assert_same_at_each_level;
use crate::testing::kernels;
use crate::testing::kernels::{Kernel, all_paths, check_straight_lines, roomy_worlds};
use crate::testing::world::{Shape, World, boards, seeded, seeded_in_full, sides, worlds};
use crate::{Bfs, ByTerrain, Corners, Grid, Uniform, shortest_path};

fn limits() -> impl Strategy<Value = u32> {
    prop_oneof![2 => Just(u32::MAX), 1 => 0..40_u32]
}

pub fn forcing(kernel: Kernel) -> StepPlan {
    StepPlan {
        trial_cells: 0,
        scans_per_block: (kernel == Kernel::Blocks).then_some(usize::MAX),
        flood_share: (kernel == Kernel::Flood).then_some(usize::MAX),
    }
}

fn check(world: &World, plan: StepPlan, limit: u32) -> [Kernel; 2] {
    kernels::check(
        world,
        &Uniform(world),
        Plan::Steps(plan),
        Bounds { limit: limit.into(), ..Bounds::NONE },
    )
}

/// Whether a search has anything to do, and so needs a kernel.
fn has_work(world: &World, limit: u32) -> bool {
    limit > 0 && world.sources.iter().any(|&at| world.grid[at])
}

#[test]
fn a_kernel_may_give_up_at_any_point() {
    let finishers = std::cell::RefCell::new(Vec::new());
    let plans = (0..50_usize, 1..4_usize, select(&[None, Some(4)][..]));
    proptest!(seeded_in_full(200), |(world in roomy_worlds(), plan in plans, limit in limits())| {
        let (trial_cells, scans, flood_share) = plan;
        let plan = StepPlan { trial_cells, scans_per_block: Some(scans), flood_share };
        let [field, _] = check(&world.clone().counting_steps(), plan, limit);
        // Such a field starts in blocks, so any other kernel took over from them.
        if has_work(&world, limit) && limit == u32::MAX {
            finishers.borrow_mut().push(field);
        }
    });
    for kernel in [Kernel::Cells, Kernel::Flood, Kernel::Blocks] {
        assert!(finishers.borrow().contains(&kernel), "{kernel:?} never finished a search");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_fifo_loop_is_exact(world in worlds(sides(), boards()), limit in limits()) {
        prop_assert_eq!(check(&world.counting_steps(), forcing(Kernel::Cells), limit), [Kernel::Cells; 2]);
    }

    #[test]
    fn the_flood_is_exact(world in worlds(sides(), boards()), limit in limits()) {
        let board = Board::new(world.grid.layout(), &world.moves(), false).unwrap();
        let has_flood = can_flood(&board) && has_work(&world, 1);
        let [field, _] = check(&world.counting_steps(), forcing(Kernel::Flood), limit);
        prop_assert_eq!(field == Kernel::Flood, has_flood);
    }

    #[test]
    fn the_flood_takes_up_to_eight_leaps(
        world in roomy_worlds(),
        leaps in prop::collection::vec((-16..=16_isize, 1..=7_isize, any::<bool>()), 1..=8),
        limit in limits(),
    ) {
        let leaps = leaps.iter().map(|&(down, across, is_left)| (down, if is_left { -across } else { across }));
        let world = World { shape: Shape::Leaps(leaps.collect()), wrap: None, ..world }.counting_steps();
        let [field, _] = check(&world, forcing(Kernel::Flood), limit);
        prop_assert_eq!(field == Kernel::Flood, has_work(&world, 1));
    }

    #[test]
    fn blocks_are_exact(world in roomy_worlds(), limit in limits()) {
        let [field, _] = check(&world.clone().counting_steps(), forcing(Kernel::Blocks), limit);
        prop_assert!(field == Kernel::Blocks || !has_work(&world, limit));
    }

    #[test]
    fn paths_do_not_depend_on_the_instruction_set(
        world in roomy_worlds(),
        kernel in select(&[Kernel::Flood, Kernel::Blocks][..]),
    ) {
        let world = world.counting_steps();
        let plan = Plan::Steps(forcing(kernel));
        assert_same_at_each_level(|| all_paths(&world, &Uniform(&world), plan, Bounds::NONE));
    }

    #[test]
    fn straight_lines_stay_straight(
        world in roomy_worlds(),
        shape in select(vec![Shape::Four, Shape::Eight(Corners::Avoid), Shape::Eight(Corners::Squeeze)]),
        kernel in select(&[Kernel::Cells, Kernel::Flood, Kernel::Blocks][..]),
    ) {
        let world = World { shape, ..world }.cleared().counting_steps();
        check_straight_lines(&world, &Uniform(&world), Plan::Steps(forcing(kernel)), Bounds::NONE);
    }

    #[test]
    fn order_and_duplicates_change_nothing(world in worlds(sides(), boards())) {
        let bfs = Bfs::new(&world).moves(world.moves()).links(&world.links[..]);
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
        let bfs = Bfs::new(&world).moves(world.moves()).links(&world.links[..]).max_steps(limit as usize);
        let frontiers = bfs.frontiers(&world.grid, &world.sources).unwrap();
        prop_assert!(frontiers.eq(rings.take_while(|ring| !ring.is_empty())));
    }
}

#[test]
fn all_shortest_is_exact_in_each_kernel() {
    let finishers = std::cell::RefCell::new(Vec::new());
    proptest!(seeded_in_full(60), |(world in roomy_worlds(), limit in limits())| {
        let world = world.counting_steps();
        let bounds = Bounds { limit: limit.into(), ..Bounds::NONE };
        for kernel in [Kernel::Cells, Kernel::Flood, Kernel::Blocks] {
            let plan = Plan::Steps(forcing(kernel));
            let finisher = kernels::check_forced_all_shortest(&world, &Uniform(&world), plan, bounds);
            finishers.borrow_mut().extend(finisher);
        }
    });
    for kernel in [Kernel::Cells, Kernel::Flood, Kernel::Blocks] {
        assert!(finishers.borrow().contains(&kernel), "{kernel:?} never finished a search");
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
