//! Applies long runs of edits to fields from each kernel, and checks them against a fresh naive
//! search.

use std::cell::RefCell;

use fastrand::Rng;
use proptest::prelude::*;
use proptest::sample::select;

use crate::engines::{Bounds, Repaired, Travel};
use crate::kernels::tests::{costs, steps};
use crate::kernels::{Plan, Tree};
use crate::rules::{CellReader, RuleReader};
use crate::testing::kernels::{Kernel, check_field, kernel, roomy_worlds};
use crate::testing::world::{World, assert_close, boards, random_pos, seeded_in_full, worlds};
use crate::{Link, Pos};

const EDITS: usize = 12;

const RATES: &[&[f64]] = &[
    &[1.0],
    &[0.0],
    &[0.0, 0.0, 1.0, 3.0],
    &[1.0, 2.0, 3.0, 9.0],
    &[0.1, 0.2, 0.3, 0.7],
    &[0.0, 1e-9, 1.0, 1e15],
];

/// Changes walls, costs, roots or links, and returns the cells that a repair must be told of.
fn edit(world: &mut World, rng: &mut Rng) -> Vec<Pos> {
    let dim = world.grid.dim();
    let at = random_pos(rng, dim);
    let cells_where = |picks: &dyn Fn(&Pos) -> bool| -> Vec<Pos> {
        world.grid.iter().map(|(pos, _)| pos).filter(picks).collect()
    };
    let root = rng.choice(&world.sources).copied().unwrap_or(at);
    let cells = match rng.u8(..10) {
        0 => {
            let is_removal = rng.bool() && !world.sources.is_empty();
            let moved = if is_removal { root } else { at };
            world.sources.retain(|&source| source != moved);
            world.sources.extend((!is_removal).then_some(moved));
            world.goals.clone_from(&world.sources);
            return vec![moved];
        }
        1 if rng.bool() && !world.links.is_empty() => {
            let link = world.links.remove(rng.usize(..world.links.len()));
            return vec![link.from, link.to];
        }
        1 => {
            let link = Link::new(at, random_pos(rng, dim)).cost(f64::from(rng.u8(..3)));
            world.links.push(if rng.bool() { link.both_ways() } else { link });
            return vec![link.from, link.to];
        }
        // Whole rows and columns cut regions off and join them again, and a ring walls a root in or
        // frees it.
        2 => cells_where(&|pos| pos.row == at.row),
        3 => cells_where(&|pos| pos.col == at.col),
        4 => cells_where(&|pos| pos.row.abs_diff(root.row).max(pos.col.abs_diff(root.col)) == 1),
        5 => vec![root],
        6 => cells_where(&|pos| pos.row.abs_diff(at.row).max(pos.col.abs_diff(at.col)) <= 1),
        _ => vec![at],
    };
    let is_open = rng.u8(..5) < 3;
    for &pos in &cells {
        world.grid[pos] = is_open;
        if let Some(entry_costs) = &mut world.entry_costs {
            entry_costs[pos] = rng.choice(world.rates).copied().filter(|_| is_open);
        }
    }
    cells
}

/// Checks that parents lead from every reached cell to a root, with no cycle, by steps that add up.
fn check_parents(world: &World, tree: &Tree) {
    let mut is_checked = world.grid.map(|_| false);
    for (start, _) in world.grid.iter().filter(|&(pos, _)| tree.get(pos).is_some()) {
        let mut chain = vec![start];
        while let Some(&pos) = chain.last().filter(|&&pos| !is_checked[pos])
            && let Some(parent) = tree.parent(pos)
        {
            let (from, to) = if tree.board.backward { (pos, parent) } else { (parent, pos) };
            let steps = world.steps(from).into_iter().filter(|step| step.to == to);
            let cost = steps.map(|step| step.cost).reduce(f64::min).expect("every step is legal");
            assert_close(tree.get(parent).unwrap() + cost, tree.get(pos).unwrap());
            chain.push(parent);
            assert!(chain.len() <= world.grid.iter().len(), "a cycle from {start}");
        }
        chain.into_iter().for_each(|pos| is_checked[pos] = true);
    }
}

/// Runs a series of edits and repairs. For each repair that was made in place, returns the kernel
/// that made the field. Some repairs run out of budget.
fn check(mut world: World, plan: Plan, limit: f64) -> Vec<Kernel> {
    let mut rng = world.rng_for(&[]);
    let travel = if rng.bool() { Travel::FromRoots } else { Travel::ToRoots };
    let bounds = Bounds { limit, ..Bounds::NONE };
    world.goals.clone_from(&world.sources);
    let mut field =
        world.forced(&&world, plan, bounds).repairable_field(travel, &world.sources).unwrap();
    let mut repaired_kernels = Vec::new();
    for _ in 0..EDITS {
        let changed: Vec<Pos> =
            (0..rng.u8(1..3)).flat_map(|_| edit(&mut world, &mut rng)).collect();
        // A clone has no spare room for new blocks or pages.
        if rng.u8(..4) == 0 {
            field = field.clone();
        }
        let rule = &world;
        let forced = world.forced(&rule, plan, bounds);
        let engine = forced.engine();
        let grid = &world.grid;
        let reader = RuleReader::new(grid, &rule);
        let changed = CellReader::new(grid, &changed);
        let budget = if rng.u8(..6) == 0 { rng.usize(..200) } else { usize::MAX };
        let is_root = |cell: &bool| world.sources.iter().any(|&at| std::ptr::eq(cell, &grid[at]));
        let repaired = match rng.bool() {
            true => engine.repair_within(
                budget,
                &mut field,
                &reader,
                &CellReader::new(grid, is_root),
                &changed,
            ),
            false => {
                let roots = CellReader::new(grid, &world.sources);
                engine.repair_within(budget, &mut field, &reader, &roots, &changed)
            }
        };
        match repaired.unwrap() {
            Repaired::InPlace => repaired_kernels.push(kernel(&field.tree)),
            Repaired::GaveUp => assert_ne!(budget, usize::MAX),
        }
        let expected = world.search(&world.sources, travel == Travel::ToRoots, forced.limit());
        check_parents(&world, &field.tree);
        check_field(&world, &field.tree, &expected);
    }
    repaired_kernels
}

fn all_worlds() -> impl Strategy<Value = World> {
    let small = worlds(prop_oneof![1..=4_usize, 7..=12_usize], boards());
    prop_oneof![small, roomy_worlds().prop_filter("quick", |world| world.grid.iter().len() < 1200)]
}

fn limits() -> impl Strategy<Value = f64> {
    prop_oneof![2 => Just(f64::INFINITY), 1 => (0..20).prop_map(f64::from)]
}

#[test]
fn fields_of_steps_follow_edits() {
    const KERNELS: &[Kernel] = &[Kernel::Cells, Kernel::Flood, Kernel::Blocks, Kernel::Blocks];
    let repaired = RefCell::new(Vec::new());
    proptest!(seeded_in_full(60), |(world in all_worlds(), kernel in select(KERNELS), limit in limits())| {
        let plan = Plan::Steps(steps::forcing(kernel));
        repaired.borrow_mut().extend(check(world.counting_steps(), plan, limit));
    });
    assert!(KERNELS.iter().all(|kernel| repaired.borrow().contains(kernel)));
}

#[test]
fn fields_of_costs_follow_edits() {
    const KERNELS: &[Kernel] = &[Kernel::Cells, Kernel::Blocks, Kernel::Blocks];
    let repaired = RefCell::new(Vec::new());
    let limits = prop_oneof![9 => limits(), 1 => Just(-1.0)];
    proptest!(seeded_in_full(80), |(world in all_worlds(), kernel in select(KERNELS), rates in select(RATES), limit in limits)| {
        let world = World { rates, ..world };
        // Only entry costs can be edited, and only other rates differ by direction.
        let world = if world.seed.is_multiple_of(2) { world.with_entry_costs() } else { world };
        repaired.borrow_mut().extend(check(world, costs::forcing(kernel), limit));
    });
    assert!(KERNELS.iter().all(|kernel| repaired.borrow().contains(kernel)));
}
