//! Property tests of the kernels for costs.

use proptest::prelude::*;
use proptest::sample::select;

use crate::engines::{Bounds, Travel};
use crate::kernels::blocks::CostSettings;
use crate::kernels::{CostPlan, Plan};
use crate::moves::Board;
use crate::rules::Precision;
use crate::search::{Heuristic, OpenGround};
use crate::testing::forced::{Forced, assert_same_at_each_level};
use crate::testing::kernels;
use crate::testing::kernels::{
    Kernel, all_paths, check_forced_all_shortest, check_straight_lines, roomy_worlds,
};
use crate::testing::world::{
    Shape, World, adjacent_boards, assert_close, boards, seeded, seeded_in_full, sides, worlds,
    worlds_of_size,
};
use crate::{AStar, ByStep, CellCost, Corners, Error, Grid, Moves, Step, Uniform};

const RATES: &[&[f64]] = &[
    &[1.0],
    &[0.1],
    &[0.0],
    &[0.0, 0.0, 1.0, 3.0],
    &[1.0, 2.0, 3.0, 9.0, f64::INFINITY],
    &[0.25, 0.3, 0.7, 0.99],
    &[1.0, 1.0, 1.0, 1.0, 1.01, 400.0, 5000.0],
    &[0.0, 1e-9, 1e-3, 1.0, 1e6, 1e15],
    &[1e-9, 1e-9, 2e-9, 1e15],
    &[5e-324, 1e-300, 1e300],
    &[1e-300, 1e300],
];

/// Rates whose totals are tied or else far apart, so that the naive search can tell which.
const TYING_RATES: &[&[f64]] = &[
    &[1.0],
    &[0.1],
    &[1.0, 1.0, 1.0, 2.0],
    &[1.0, 2.0, 3.0, 9.0, f64::INFINITY],
    &[0.1, 0.2, 0.3, 0.7],
    &[0.0, 1.0, 1.0, 3.0],
];

pub(super) fn priced(worlds: impl Strategy<Value = World>) -> impl Strategy<Value = World> {
    (worlds, select(RATES)).prop_map(|(world, rates)| World { rates, ..world })
}

pub(super) fn limits() -> impl Strategy<Value = f64> {
    prop_oneof![3 => Just(f64::INFINITY), 1 => (-1..30).prop_map(f64::from), 1 => Just(1e12)]
}

/// The fraction of the least rate that is given to the heuristic as `min_cost`.
pub(super) fn shares() -> impl Strategy<Value = f64> {
    select(&[1.0, 1.0, 0.3, 0.0][..])
}

fn least_rate(world: &World) -> f64 {
    world.rates.iter().copied().fold(f64::INFINITY, f64::min)
}

pub(super) fn bounds(world: &World, share: f64, limit: f64) -> Bounds {
    Bounds { min_cost: share * least_rate(world), limit }
}

pub fn forcing(kernel: Kernel) -> Plan {
    Plan::Costs(cost_plan(kernel))
}

fn cost_plan(kernel: Kernel) -> CostPlan {
    let blocks = CostSettings {
        spare_work: usize::MAX,
        prefers_patches: |_, _| false,
        ..CostPlan::DEFAULT_BLOCKS
    };
    CostPlan { trial_cells: 0, blocks: (kernel == Kernel::Blocks).then_some(blocks) }
}

fn kernels() -> impl Strategy<Value = Kernel> {
    select(&[Kernel::Cells, Kernel::Blocks][..])
}

/// One row or one column, with no non-local edges.
fn rows_or_columns() -> impl Strategy<Value = World> {
    let dims = (1..80_usize, any::<bool>())
        .prop_map(|(len, is_row)| if is_row { (1, len) } else { (len, 1) });
    let boards = adjacent_boards().prop_map(|(shape, _)| (shape, None));
    worlds_of_size(dims, boards).prop_map(|world| World { links: Vec::new(), ..world })
}

/// Open ground, on squares, at one rate.
pub(super) fn open_worlds() -> impl Strategy<Value = World> {
    let shapes = vec![Shape::Four, Shape::Eight(Corners::Avoid), Shape::Eight(Corners::Squeeze)];
    let rates = vec![&[1.0][..], &[0.1], &[1e15]];
    (roomy_worlds(), select(shapes), select(rates), any::<bool>()).prop_map(
        |(world, shape, rates, unit_lengths)| {
            World { shape, rates, unit_lengths, ..world }.cleared()
        },
    )
}

#[test]
fn all_shortest_is_exact_in_each_kernel() {
    let searches_with_paths = std::cell::Cell::new(0);
    proptest!(seeded_in_full(100), |(world in roomy_worlds(), rates in select(TYING_RATES), share in shares(), limit in limits())| {
        let uniform = World { rates: &[1.0], ..world.clone() };
        let general = World { rates, ..world };
        let by_entry = general.clone().with_entry_costs();
        let entry_rule = CellCost(|cell: &bool| by_entry.entry_cost_of(cell));
        for kernel in [Kernel::Cells, Kernel::Blocks] {
            let plan = forcing(kernel);
            let uniform_bounds = bounds(&uniform, share, limit);
            let bounds = bounds(&general, share, limit);
            let finishers = [
                check_forced_all_shortest(&uniform, &Uniform(&uniform), plan, uniform_bounds),
                check_forced_all_shortest(&general, &&general, plan, bounds),
                check_forced_all_shortest(&by_entry, &entry_rule, plan, bounds),
            ];
            for finisher in finishers.into_iter().flatten() {
                prop_assert_eq!(finisher, kernel);
                searches_with_paths.set(searches_with_paths.get() + 1);
            }
        }
    });
    assert!(searches_with_paths.get() > 0);
}

#[test]
fn a_kernel_may_give_up_at_any_point() {
    let finishers = std::cell::RefCell::new(Vec::new());
    proptest!(seeded_in_full(100), |(world in roomy_worlds(), trial in 0..50_usize, share in shares())| {
        let world = World { rates: &[1.0, 2.0, 9.0], ..world };
        let plan = CostPlan {
            trial_cells: trial,
            blocks: Some(CostSettings { spare_work: 1, cache_bytes: 0, is_grid_fixed: true, ..CostPlan::DEFAULT_BLOCKS }),
        };
        let [field, _] = kernels::check(
            &world,
            &&world,
            Plan::Costs(plan),
            bounds(&world, share, f64::INFINITY),
        );
        // Such a field starts in blocks, so the best-first loop took over from them.
        if world.sources.iter().any(|&at| world.grid[at]) {
            finishers.borrow_mut().push(field);
        }
    });
    for kernel in [Kernel::Cells, Kernel::Blocks] {
        assert!(finishers.borrow().contains(&kernel), "{kernel:?} never finished a search");
    }
}

#[test]
fn a_bad_cost_is_an_error_only_if_its_step_leaves_a_reached_cell() {
    let grid = Grid::from_elem((40, 40), ()).unwrap();
    for (bad, moves) in [(-1.0, Moves::FOUR), (f64::NAN, Moves::EIGHT), (0.5, Moves::EIGHT)] {
        let field = |is_fenced: bool| {
            let rule = ByStep(|step: Step<()>| match (step.from_pos.col, step.to_pos.col) {
                (20, 21) if is_fenced => None,
                (21, _) => Some(bad),
                _ => Some(1.0),
            });
            let bounds = Bounds { min_cost: 1.0, ..Bounds::NONE };
            let plan = forcing(Kernel::Blocks);
            let forced = Forced { grid: &grid, rule: &rule, moves, links: &[], plan, bounds };
            forced.field(Travel::FromRoots, (0, 0))
        };
        assert_eq!(field(true).unwrap().get((0, 20).into()), Some(20.0));
        let (Some(Error::InvalidCost { from, .. }) | Some(Error::CostBelowMinimum { from, .. })) =
            field(false).err()
        else {
            panic!("{bad} was not refused");
        };
        assert_eq!(from.col, 21);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_best_first_loop_is_exact(
        world in priced(worlds(sides(), boards())),
        share in shares(),
        limit in limits(),
    ) {
        let bounds = bounds(&world, share, limit);
        prop_assert_eq!(
            kernels::check(&world, &&world, forcing(Kernel::Cells), bounds),
            [Kernel::Cells; 2]
        );
    }

    #[test]
    fn grids_of_one_row_or_column_are_exact(world in priced(rows_or_columns()), limit in limits()) {
        let bounds = bounds(&world, 0.0, limit);
        kernels::check(&world, &&world, Plan::Costs(CostPlan::new()), bounds);

    }

    #[test]
    fn blocks_are_exact(
        world in priced(roomy_worlds()),
        share in shares(),
        limit in limits(),
        cache_bytes in select(&[0, 50_000, 1 << 20][..]),
    ) {
        let plan = CostPlan {
            trial_cells: 0,
            blocks: Some(CostSettings { spare_work: usize::MAX, cache_bytes, is_grid_fixed: true, ..CostPlan::DEFAULT_BLOCKS }),
        };
        let finishers =
            kernels::check(&world, &&world, Plan::Costs(plan), bounds(&world, share, limit));
        prop_assert!(finishers == [Kernel::Blocks; 2] || world.rates.contains(&1e300));
    }

    #[test]
    fn blocks_are_exact_for_a_uniform_rule(
        world in roomy_worlds(),
        share in shares(),
        limit in limits(),
    ) {
        let bounds = bounds(&world, share, limit);
        prop_assert_eq!(
            kernels::check(&world, &Uniform(&world), forcing(Kernel::Blocks), bounds),
            [Kernel::Blocks; 2]
        );
    }

    #[test]
    fn blocks_are_exact_for_entry_costs(
        world in priced(roomy_worlds()),
        share in shares(),
        limit in limits(),
    ) {
        let world = world.with_entry_costs();
        let bounds = bounds(&world, share, limit);
        let finishers = kernels::check(
            &world,
            &CellCost(|cell: &bool| world.entry_cost_of(cell)),
            forcing(Kernel::Blocks),
            bounds,
        );
        prop_assert!(finishers == [Kernel::Blocks; 2] || world.rates.contains(&1e300));
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn paths_do_not_depend_on_the_instruction_set(world in priced(roomy_worlds())) {
        let plan = forcing(Kernel::Blocks);
        let with_heuristic = bounds(&world, 1.0, f64::INFINITY);
        assert_same_at_each_level(|| all_paths(&world, &&world, plan, with_heuristic));
        let priced_cells = world.clone().with_entry_costs();
        let by_entry = CellCost(|cell: &bool| priced_cells.entry_cost_of(cell));
        assert_same_at_each_level(|| all_paths(&priced_cells, &by_entry, plan, with_heuristic));
        let uniform = Bounds { min_cost: 1.0, ..Bounds::NONE };
        assert_same_at_each_level(|| all_paths(&world, &Uniform(&world), plan, uniform));
    }

    #[test]
    fn straight_lines_stay_straight(
        world in open_worlds(),
        kernel in kernels(),
        share in shares(),
    ) {
        check_straight_lines(
            &world,
            &&world,
            forcing(kernel),
            bounds(&world, share, f64::INFINITY),
        );
    }

    #[test]
    fn a_limit_forgives_rounding_and_no_more(
        world in priced(roomy_worlds()),
        kernel in kernels(),
        share in shares(),
    ) {
        let best = world.best(f64::INFINITY);
        let rule = &world;
        let has_path = |limit| {
            let forced = world.forced(&rule, forcing(kernel), bounds(&world, share, limit));
            forced.path(&world.sources, &world.goals).is_some()
        };
        // Outside this range, sums taken in another order differ by more than a limit's tolerance.
        if (1e-290..1e12).contains(&best) {
            prop_assert!(has_path(best) && has_path(best - (best * 5e-13).min(0.2)));
            prop_assert!(!has_path(best - (best * 2e-12).min(0.8)));
        }
    }

    #[test]
    fn whole_costs_stay_exact_when_huge(
        world in roomy_worlds(),
        kernel in kernels(),
        share in shares(),
    ) {
        let world = World { rates: &[2e13, 2e13 + 1.0, 2e13 + 3.0], unit_lengths: true, ..world };
        let rule = &world;
        let best = world.best(f64::INFINITY);
        let cost = |limit| {
            let forced = world.forced(&rule, forcing(kernel), bounds(&world, share, limit));
            let path = forced.path(&world.sources, &world.goals);
            path.map_or(f64::INFINITY, |path| path.cost())
        };
        prop_assert_eq!([f64::INFINITY, best, best - 1.0].map(cost), [best, best, f64::INFINITY]);
    }

    #[test]
    fn the_engine_finds_what_its_kernels_do(
        world in priced(worlds(sides(), boards())),
        limit in limits(),
    ) {
        let astar = AStar::new(&world, least_rate(&world))
            .moves(world.moves())
            .links(&world.links[..])
            .max_cost(limit);
        let path = astar.path(&world.grid, &world.sources, &world.goals).unwrap();
        let best = world.best(Precision::F64.upper_bound(limit));
        world.check(path.as_ref(), &world.sources, &world.goals, best);
    }

    #[test]
    fn the_heuristic_never_overestimates_and_is_exact_on_open_ground(
        world in worlds(sides(), boards()),
    ) {
        let board = Board::new(world.grid.layout(), &world.moves(), false).unwrap();
        let goals: Vec<u32> =
            world.goals.iter().map(|&goal| board.layout.index(goal) as u32).collect();
        let heuristic = OpenGround::new(&board, &goals, 1.0);
        let is_exact = (1..=2).contains(&goals.len()) && !matches!(world.shape, Shape::Leaps(_));
        let world = world.cleared();
        for (pos, &length) in &world.search(&world.goals, true, f64::INFINITY) {
            let bound = heuristic.at(|| pos);
            assert_close(if is_exact { bound } else { bound.max(length) }, length);
        }
    }
}
