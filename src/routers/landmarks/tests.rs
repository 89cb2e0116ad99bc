//! Tests of the landmarks' bounds, and of the symmetric rule that landmarks are measured under.

use proptest::prelude::*;
use proptest::sample::select;

use super::{Change, Landmarks};
use crate::grid::Pos;
use crate::kernels::CostPlan;
use crate::kernels::blocks::CostSettings;
use crate::moves::Board;
use crate::prepared::Components;
use crate::routers::Symmetrised;
use crate::rules::{CellReader, RuleReader};
use crate::search::{Graph, LinkIndex, Output, Query};
use crate::testing::kernels::{Kernel, kernel, roomy_worlds};
use crate::testing::world::{World, assert_close, random_pos, seeded};
use crate::{Grid, Moves};

pub const ENTRY_COSTS: &[&[f64]] = &[
    &[1.0, 2.0, 4.0, 8.0],
    &[5.0, 5.0, 5.0, 0.25],
    &[0.0, 1.0, 3.0],
    &[1e-9, 1.0, 3e9],
    &[1e40, 2.0],
];

fn with_graph<O>(entry_costs: &Grid<f64>, moves: Moves, job: impl FnOnce(&Graph<'_>) -> O) -> O {
    let board = Board::new(entry_costs.layout(), &moves, false).unwrap();
    let rule = Symmetrised::new(&moves);
    job(&Symmetrised::with_links(Graph::new(board, &RuleReader::new(entry_costs, &rule))))
}

/// Checks both bounds from the landmarks at every cell, while single cells change and landmarks are
/// renewed.
fn check_bounds(world: World, built_with: &[f64], edited_to: &[f64]) {
    let mut rng = world.rng_for(&[]);
    let draw_cost = |rng: &mut fastrand::Rng, choices: &[f64], is_open: bool| {
        if is_open { choices[rng.usize(..choices.len())] } else { f64::INFINITY }
    };
    let pick = |rng: &mut fastrand::Rng| random_pos(rng, world.grid.dim());
    let mut entry_costs = world.grid.map(|&is_open| draw_cost(&mut rng, built_with, is_open));
    let moves = world.moves();
    let mut landmarks = with_graph(&entry_costs, moves, |graph| {
        Landmarks::new(graph, Symmetrised::plan(), Some(pick(&mut rng)), f64::INFINITY).unwrap()
    });
    for _ in 0..20 {
        for _ in 0..rng.usize(1..10) {
            let pos = pick(&mut rng);
            let is_open = rng.u8(..4) > 0;
            let new = draw_cost(&mut rng, edited_to, is_open);
            let change = Change::of_entry_cost(std::mem::replace(&mut entry_costs[pos], new), new);
            if landmarks.needs_repair(pos, change) {
                with_graph(&entry_costs, moves, |graph| landmarks.repair(graph, pos, change));
            }
        }
        let start = pick(&mut rng);
        let goal = pick(&mut rng);
        with_graph(&entry_costs, moves, |graph| {
            let open_cells = entry_costs.fringed(|cost| u8::from(cost.is_finite()));
            let components = Components::new(graph.board.clone(), open_cells, LinkIndex::empty());
            // Edits fall between the slices of a renewal.
            for _ in 0..rng.usize(..6) {
                landmarks.renew(graph, &components, f64::INFINITY);
            }
            let roots = graph.open_among(&CellReader::new(&entry_costs, goal)).unwrap();
            let found = CostPlan::new().run(graph, Query::field(&roots, f64::INFINITY)).unwrap();
            let costs = found.into_tree().store;
            let goals = [goal, pick(&mut rng)].map(|goal| entry_costs.layout().index(goal) as u32);
            let goals = &goals[..rng.usize(1..=2)];
            for bound in landmarks.towards(goals).into_iter().chain(landmarks.between(start, goals))
            {
                costs.for_each_distance(entry_costs.layout(), |index, cost| {
                    assert!(bound.at(index) <= cost)
                });
            }
        });
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn landmarks_never_overestimate(
        world in roomy_worlds(),
        built_with in select(ENTRY_COSTS),
        edited_to in select(ENTRY_COSTS),
    ) {
        check_bounds(world, built_with, edited_to);
    }

    #[test]
    fn symmetrised_costs_are_symmetric_and_bound_the_true_ones(
        world in roomy_worlds(),
        rates in select(ENTRY_COSTS),
    ) {
        let world = World { rates, links: Vec::new(), ..world }.with_entry_costs();
        let entry_costs =
            world.entry_costs.as_ref().unwrap().map(|cost| cost.unwrap_or(f64::INFINITY));
        let rule = Symmetrised::new(&world.moves());
        let root = Pos::new(8, 8);
        let reader = RuleReader::new(&entry_costs, &rule);
        let board = Board::new(entry_costs.layout(), &world.moves(), false).unwrap();
        let graph = Symmetrised::with_links(Graph::new(board, &reader));
        let roots = graph.open_among(&CellReader::new(&entry_costs, root)).unwrap();
        let field = |graph: &Graph<'_>, blocks| {
            let found =
                CostPlan { trial_cells: 0, blocks }.run(graph, Query { output: Output::Distances, ..Query::field(&roots, f64::INFINITY) });
            found.unwrap().into_tree()
        };
        let out =
            field(&graph, Some(CostSettings { spare_work: usize::MAX, ..Symmetrised::plan().blocks.unwrap() }));
        let back = field(&graph.reversed(), None);
        prop_assert_eq!([kernel(&out), kernel(&back)], [Kernel::Blocks, Kernel::Cells]);
        for (pos, &truth) in &world.search(&[root], false, f64::INFINITY) {
            let [out, back] = [&out, &back].map(|field| field.get(pos).unwrap_or(f64::INFINITY));
            assert_close(out, back);
            prop_assert_eq!(out.is_finite(), truth.is_finite());
            let bound = out + rule.shortfall(entry_costs[root], entry_costs[pos]);
            prop_assert!(truth.is_infinite() || bound <= truth + 1e-12 * out);
        }
    }
}
