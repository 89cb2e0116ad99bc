//! Every kind of search under one plan, against the naive search.

use fearless_simd::Level;
use proptest::prelude::*;

use super::world::{World, adjacent_boards, assert_close, worlds};
use crate::engines::questions;
use crate::rules::CostRule;
use crate::search::{Bounds, Query, Search};
use crate::space::Graph;
use crate::storage::{Store, Tree};
use crate::values::Length;
use crate::{Path, Pos};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kernel {
    Cells,
    Flood,
    Blocks,
}

/// The kernel that finished a search.
pub fn kernel<D: Length>(tree: &Tree<D>) -> Kernel {
    match tree.store {
        Store::Labels(_) => Kernel::Cells,
        Store::Flooded { .. } => Kernel::Flood,
        Store::Steps { .. } | Store::Costs { .. } => Kernel::Blocks,
    }
}

/// Boards that have room for blocks, with sides around the multiples of 16.
pub fn roomy_worlds() -> impl Strategy<Value = World> {
    let sides =
        prop_oneof![3 => 17..=19_usize, 3 => 31..=34_usize, 2 => 47..=49_usize, 1 => 63..=65_usize];
    worlds(sides, adjacent_boards())
}

/// The portable vectors, and the best that this machine has.
pub fn levels() -> [Level; 2] {
    [Level::baseline(), Level::new()]
}

fn path_in<D: Length>(tree: &Tree<D>, pos: Pos) -> Option<Path> {
    Some(Path::along(&tree.board, tree.trail(pos)?))
}

fn check_field<D: Length>(world: &World, tree: &Tree<D>, limit: f64) {
    let backward = tree.board.backward;
    let roots = if backward { &world.goals } else { &world.sources };
    let expected = world.search(roots, backward, limit);
    let listed: Vec<usize> = tree.spans().into_iter().flatten().collect();
    for ((pos, &distance), copied) in expected.iter().zip(tree.to_vec(D::UNREACHED)) {
        assert_close(tree.get(pos).map_or(f64::INFINITY, Into::into), distance);
        assert!(copied == tree.get(pos).unwrap_or(D::UNREACHED));
        if distance.is_finite() {
            assert!(listed.binary_search(&tree.board.layout.index(pos)).is_ok());
            assert_eq!(tree.parent(pos).is_none(), roots.contains(&pos), "at {pos}");
        }
    }
    for (pos, &distance) in expected.iter().step_by(expected.iter().len() / 12 + 1) {
        let (from, to) = if backward { (&[pos][..], &roots[..]) } else { (&roots[..], &[pos][..]) };
        world.check(path_in(tree, pos).as_ref(), from, to, distance);
    }
}

/// Returns the kernels that finished a forward field and a search for listed goals.
pub fn check(
    world: &World,
    rule: &impl CostRule<bool>,
    (plan, bounds): (impl Search, Bounds),
) -> [Kernel; 2] {
    let World { grid, sources, goals, .. } = world;
    let graph = world.graph(rule);
    let backward: Graph<_, _, true> = graph.turned();
    check_field(world, &questions::field((plan, bounds), &backward, goals).unwrap(), bounds.limit);
    let field = questions::field((plan, bounds), &graph, sources).unwrap();
    check_field(world, &field, bounds.limit);

    let is_goal = |cell: &bool| goals.iter().any(|&at| std::ptr::eq(cell, &grid[at]));
    let to_listed = questions::path((plan, bounds), &graph, sources, goals);
    let to_matching = questions::path((plan, bounds), &graph, sources, is_goal);
    let best = world.best(bounds.limit);
    for path in [to_listed, to_matching] {
        world.check(path.unwrap().as_ref(), sources, goals, best);
    }
    let (roots, goals) = (graph.roots(sources).unwrap(), graph.goals(goals).unwrap());
    let found = plan.run(&graph, Query::path(&roots, &goals, bounds)).unwrap();
    [kernel(&field), kernel(&found.into_tree(&graph.board))]
}

/// A path to the goals, and one to each cell from a field.
pub fn all_paths(
    world: &World,
    rule: &impl CostRule<bool>,
    plan: (impl Search, Bounds),
) -> Vec<Option<Path>> {
    let graph = world.graph(rule);
    let field = questions::field(plan, &graph, &world.sources).unwrap();
    let aimed = questions::path(plan, &graph, &world.sources, &world.goals).unwrap();
    world.grid.iter().step_by(7).map(|(pos, _)| path_in(&field, pos)).chain([aimed]).collect()
}

/// On open ground, checks that the path to each cell along each move's line is that line.
pub fn check_straight_lines(
    world: &World,
    rule: &impl CostRule<bool>,
    plan: (impl Search, Bounds),
) {
    let Some(&start) = world.sources.first() else { return };
    let graph = world.graph(rule);
    let field = questions::field(plan, &graph, start).unwrap();
    let flow = questions::field(plan, &graph.turned::<true>(), start).unwrap();
    for line in world.lines_from(start) {
        let end = line[line.len() - 1];
        let paths = [questions::path(plan, &graph, start, end).unwrap(), path_in(&field, end)];
        assert!(paths.iter().all(|path| path.as_ref().unwrap().cells() == line), "{paths:?}");
        assert!(path_in(&flow, end).unwrap().iter().rev().eq(&line));
    }
}
