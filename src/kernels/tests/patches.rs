//! Property tests of the kernel that copies blocks into patches.

use proptest::prelude::*;

use super::costs::{bounds, limits, open_worlds, priced, shares};
use crate::engines::Bounds;
use crate::kernels::blocks::CostSettings;
use crate::kernels::{CostPlan, Plan};
use crate::testing::forced::assert_same_at_each_level;
use crate::testing::kernels::{Kernel, all_paths, check, check_straight_lines, roomy_worlds_on};
use crate::testing::world::{Shape, World, adjacent_boards, seeded, short_leaps};
use crate::{CellCost, Corners, Dijkstra, Grid, MeanCost, Moves};

fn by_patches() -> Plan {
    let settings = CostSettings {
        spare_work: usize::MAX,
        prefers_patches: |_, _| true,
        ..CostPlan::DEFAULT_BLOCKS
    };
    Plan::Costs(CostPlan { trial_cells: 0, blocks: Some(settings) })
}

fn worlds() -> impl Strategy<Value = World> {
    let squares =
        adjacent_boards().prop_filter("no hexes", |board| !matches!(board.0, Shape::Hex(_)));
    priced(roomy_worlds_on(prop_oneof![2 => squares, 1 => short_leaps()]))
}

/// Blocks may give up only for a cost that is too large for them.
fn assert_finished_in_blocks(world: &World, finishers: [Kernel; 2]) {
    assert!(finishers == [Kernel::Blocks; 2] || world.rates.contains(&1e300));
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn exact_for_any_rule(
        world in priced(roomy_worlds_on(short_leaps())), share in shares(), limit in limits()
    ) {
        assert_finished_in_blocks(
            &world,
            check(&world, &&world, by_patches(), bounds(&world, share, limit))
        );
    }

    #[test]
    fn exact_for_entry_costs(world in worlds(), share in shares(), limit in limits()) {
        let world = world.with_entry_costs();
        let rule = CellCost(|cell: &bool| world.entry_cost_of(cell));
        assert_finished_in_blocks(
            &world,
            check(&world, &rule, by_patches(), bounds(&world, share, limit))
        );
    }

    #[test]
    fn exact_for_mean_costs(world in worlds(), share in shares(), limit in limits()) {
        let world = World { pays_mean: true, ..world.with_entry_costs() };
        let rule = MeanCost(|cell: &bool| world.entry_cost_of(cell));
        // A mean halves each cost, which rounds the smallest subnormal to 0. The bound must do the
        // same.
        let bounds = bounds(&world, share, limit);
        let bounds = Bounds { min_cost: bounds.min_cost / 2.0 * 2.0, ..bounds };
        assert_finished_in_blocks(&world, check(&world, &rule, by_patches(), bounds));
    }

    #[test]
    fn straight_lines_stay_straight(world in open_worlds(), share in shares()) {
        let world = world.with_entry_costs();
        let rule = CellCost(|cell: &bool| world.entry_cost_of(cell));
        check_straight_lines(&world, &rule, by_patches(), bounds(&world, share, f64::INFINITY));
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn paths_do_not_depend_on_the_instruction_set(world in worlds()) {
        let bounds = bounds(&world, 1.0, f64::INFINITY);
        assert_same_at_each_level(|| all_paths(&world, &&world, by_patches(), bounds));
        let world = world.with_entry_costs();
        let rule = CellCost(|cell: &bool| world.entry_cost_of(cell));
        assert_same_at_each_level(|| all_paths(&world, &rule, by_patches(), bounds));
    }
}

#[test]
fn a_bad_cost_in_one_search_does_not_spoil_the_next() {
    let field_in_row_6 = || {
        let costs = Grid::from_fn((32, 32), |pos| (pos.row == 6).then_some(1.0)).unwrap();
        let rule = MeanCost(|cost: &Option<f64>| *cost);
        let dijkstra = Dijkstra::new(rule).moves(Moves::eight(Corners::Squeeze));
        dijkstra.distances(&costs, (6, 0)).unwrap().get((6, 31))
    };
    let spoilt = Grid::from_fn((32, 32), |pos| if pos == (5, 15).into() { f64::NAN } else { 1.0 });
    let spoilt = spoilt.unwrap();
    Dijkstra::new(CellCost(|cost: &f64| Some(*cost))).distances(&spoilt, (0, 0)).unwrap_err();
    let leaps = Moves::offsets([(1, 2), (2, 1), (1, -2), (-2, 1)]).unwrap();
    Dijkstra::new(|_: &f64, _: &f64| Some(1)).moves(leaps).distances(&spoilt, (0, 0)).unwrap();
    assert_eq!(field_in_row_6(), Some(31.0));
}
