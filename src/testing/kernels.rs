//! Runs each kind of search under a given plan, and compares the results with the naive search.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::naive::{StepTable, TIE, count_shortest};
use super::world::{Shape, World, adjacent_boards, assert_close, worlds};
use crate::engines::{Bounds, Travel};
use crate::grid::Pos;
use crate::kernels::{Plan, Store, Tree};
use crate::rules::CostRule;
use crate::{AllShortest, Grid, Path, Wrap};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kernel {
    Cells,
    Flood,
    Blocks,
}

/// The kernel that finished a search.
pub fn kernel(tree: &Tree) -> Kernel {
    match tree.store {
        Store::StepLabels(_) | Store::CostLabels(_) => Kernel::Cells,
        Store::Flooded { .. } => Kernel::Flood,
        Store::StepBlocks { .. } | Store::CostBlocks { .. } => Kernel::Blocks,
    }
}

/// Worlds that are large enough for blocks, with sides near the multiples of 16.
pub fn roomy_worlds() -> impl Strategy<Value = World> {
    roomy_worlds_on(adjacent_boards())
}

pub fn roomy_worlds_on(
    boards: impl Strategy<Value = (Shape, Option<Wrap>)>,
) -> impl Strategy<Value = World> {
    let sides =
        prop_oneof![3 => 17..=19_usize, 3 => 31..=34_usize, 2 => 47..=49_usize, 1 => 63..=65_usize];
    worlds(sides, boards)
}

/// The distances as an engine's `to_array` copies them, with infinity where there is none.
fn copied(tree: &Tree) -> Vec<f64> {
    let layout = tree.board.layout;
    if let Store::CostLabels(_) | Store::CostBlocks { .. } = tree.store {
        return tree.store.to_costs(layout, f64::INFINITY);
    }
    let distance = |steps| if steps == u32::MAX { f64::INFINITY } else { f64::from(steps) };
    tree.store.to_steps(layout, u32::MAX).into_iter().map(distance).collect()
}

fn path_in(tree: &Tree, pos: Pos) -> Option<Path> {
    Some(Path::along(&tree.board, tree.trace(pos)?))
}

pub fn check_field(world: &World, tree: &Tree, expected: &Grid<f64>) {
    let backward = tree.board.backward;
    let roots = if backward { &world.goals } else { &world.sources };
    let listed: Vec<usize> = tree.store.spans(tree.board.layout).into_iter().flatten().collect();
    for ((pos, &distance), copied) in expected.iter().zip(copied(tree)) {
        assert_close(tree.get(pos).unwrap_or(f64::INFINITY), distance);
        assert!(copied == tree.get(pos).unwrap_or(f64::INFINITY));
        if distance.is_finite() {
            assert!(listed.binary_search(&tree.board.layout.index(pos)).is_ok());
            assert_eq!(tree.parent(pos).is_none(), roots.contains(&pos), "at {pos}");
        }
    }
    for (pos, &distance) in expected.iter().step_by(expected.iter().len() / 12 + 1) {
        let path = path_in(tree, pos);
        if backward {
            world.check(path.as_ref(), &[pos], roots, distance);
        } else {
            world.check(path.as_ref(), roots, &[pos], distance);
        }
    }
}

/// Checks fields in both directions, and paths, against the naive search. Returns the kernels that
/// finished the forward field and the search for listed goals.
pub fn check(world: &World, rule: &impl CostRule<bool>, plan: Plan, bounds: Bounds) -> [Kernel; 2] {
    let World { grid, sources, goals, .. } = world;
    let forced = world.forced(rule, plan, bounds);
    let limit = forced.limit();
    let steps = StepTable::new(world);
    let to_goals = steps.reversed().search(goals, limit);
    check_field(world, &forced.field(Travel::ToRoots, goals).unwrap(), &to_goals);
    let from_sources = steps.search(sources, limit);
    let field = forced.field(Travel::FromRoots, sources).unwrap();
    check_field(world, &field, &from_sources);

    let is_goal = |cell: &bool| goals.iter().any(|&at| std::ptr::eq(cell, &grid[at]));
    let best = world.least_at_goals(&from_sources);
    for path in [forced.path(sources, goals), forced.path(sources, is_goal)] {
        world.check(path.as_ref(), sources, goals, best);
    }
    [kernel(&field), kernel(&forced.tree_of_path(sources, goals))]
}

/// Checks `all_shortest` under a plan. If it found paths, returns the kernel that finished it.
pub fn check_forced_all_shortest(
    world: &World,
    rule: &impl CostRule<bool>,
    plan: Plan,
    bounds: Bounds,
) -> Option<Kernel> {
    let forced = world.forced(rule, plan, bounds);
    let all = forced.all_shortest(&world.sources, &world.goals);
    check_all_shortest(world, all.as_ref(), forced.limit());
    all.map(|_| kernel(&forced.tree_of_all_shortest(&world.sources, &world.goals)))
}

/// Checks the cost, the cells, the count and the first few paths.
pub fn check_all_shortest(world: &World, all: Option<&AllShortest>, limit: f64) {
    const PATHS_CHECKED: usize = 40;
    let steps = StepTable::new(world);
    let from_sources = steps.search(&world.sources, limit);
    let best = world.least_at_goals(&from_sources);
    assert_close(all.map_or(f64::INFINITY, AllShortest::cost), best);
    let Some(all) = all else { return };

    let paths: Vec<Path> = all.paths().take(PATHS_CHECKED).collect();
    for path in &paths {
        world.check(Some(path), &world.sources, &world.goals, best);
    }
    let distinct: BTreeSet<&[Pos]> = paths.iter().map(Path::cells).collect();
    let listed = all.count().unwrap_or(u128::MAX).min(PATHS_CHECKED as u128) as usize;
    assert!(listed > 0 && paths.len() == listed && distinct.len() == listed);

    let to_goals = steps.reversed().search(&world.goals, f64::INFINITY);
    let is_on_the_way = |pos: &Pos| from_sources[*pos] + to_goals[*pos] < best + TIE;
    assert!(all.cells().all(|pos| is_on_the_way(&pos) && all.contains(pos)));
    // Steps that cost nothing can form loops, which the naive count cannot follow.
    if world.has_free_steps() {
        return;
    }
    let cells: Vec<Pos> = world.grid.iter().map(|(pos, _)| pos).filter(is_on_the_way).collect();
    assert_eq!(all.cells().collect::<Vec<_>>(), cells);
    let distances = cells.iter().map(|&pos| (pos, from_sources[pos])).collect();
    let successors = |pos| world.steps(pos).iter().map(|step| (step.to, step.cost)).collect();
    let is_goal = |pos| world.goals.contains(&pos);
    assert_eq!(all.count(), count_shortest(&distances, successors, is_goal, best));
}

/// A path to the goals, and one to each cell from a field.
pub fn all_paths(
    world: &World,
    rule: &impl CostRule<bool>,
    plan: Plan,
    bounds: Bounds,
) -> Vec<Option<Path>> {
    let forced = world.forced(rule, plan, bounds);
    let field = forced.field(Travel::FromRoots, &world.sources).unwrap();
    let to_goals = forced.path(&world.sources, &world.goals);
    world.grid.iter().step_by(7).map(|(pos, _)| path_in(&field, pos)).chain([to_goals]).collect()
}

/// On open ground, checks that the path to the end of each of [`World::lines_from`] follows that
/// straight line.
pub fn check_straight_lines(world: &World, rule: &impl CostRule<bool>, plan: Plan, bounds: Bounds) {
    let Some(&start) = world.sources.first() else { return };
    let forced = world.forced(rule, plan, bounds);
    let field = forced.field(Travel::FromRoots, start).unwrap();
    let flow = forced.field(Travel::ToRoots, start).unwrap();
    for line in world.lines_from(start) {
        let end = line[line.len() - 1];
        let paths = [forced.path(start, end), path_in(&field, end)];
        assert!(paths.iter().all(|path| path.as_ref().unwrap().cells() == line), "{paths:?}");
        assert!(path_in(&flow, end).unwrap().iter().rev().eq(&line));
    }
}
