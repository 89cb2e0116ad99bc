//! Forces each method of search in turn, and checks it against the reference.

use ndarray::Array3;
use proptest::prelude::*;
use proptest::sample::select;

use super::naive::{Pricing, World, directed_rate, worlds};
use crate::engines::{Bounds, Travel};
use crate::testing::forced::assert_same_at_each_level;
use crate::testing::world::{assert_close, seeded};
use crate::voxel::engine::Engine;
use crate::voxel::plan::Plan;
use crate::voxel::reader::{Reader, RuleReader, SetReader};
use crate::voxel::{Distances, FlowField, Step};
use crate::{ByStep, CellCost, MeanCost, Passable, Uniform};

const BY_VOXELS: Plan = Plan { idle_rounds: 0, spare_work: None };
const BY_BLOCKS: Plan = Plan { idle_rounds: 0, spare_work: Some(usize::MAX) };
/// Its trial ends at once, and its blocks soon give up.
const RESTLESS: Plan = Plan { idle_rounds: 1, spare_work: Some(0) };

fn plans() -> impl Strategy<Value = Plan> {
    select(&[BY_VOXELS, BY_BLOCKS, BY_BLOCKS, BY_BLOCKS, RESTLESS, Plan::DEFAULT][..])
}

/// The positive limits avoid the totals that the worlds' costs make, so rounding decides nothing.
fn limits() -> impl Strategy<Value = f64> {
    select(&[f64::INFINITY, f64::INFINITY, f64::INFINITY, -1.0, 0.0, 3.217, 12.345, 1e12][..])
}

fn with_reader<O>(world: &World, volume: &Array3<f64>, job: impl FnOnce(&dyn Reader) -> O) -> O {
    let walls = Passable(|cost: &f64| cost.is_finite());
    let cost = |cost: &f64| Some(*cost);
    let directed = ByStep(|step: Step<f64>| {
        assert!(
            std::ptr::eq(step.from, &volume[step.from_pos])
                && std::ptr::eq(step.to, &volume[step.to_pos])
        );
        assert!(step.from.is_finite() && step.to.is_finite(), "a rule is never asked about a wall");
        directed_rate(*step.from, *step.to, step.from_pos, step.offset)
    });
    match world.pricing {
        Pricing::Uniform => job(&RuleReader::new(volume, &Uniform(walls))),
        Pricing::Entry => job(&RuleReader::new(volume, &CellCost(cost))),
        Pricing::Mean => job(&RuleReader::new(volume, &MeanCost(cost))),
        Pricing::Directed => job(&RuleReader::new(volume, &walls.and(directed))),
    }
}

fn within(limit: f64, cost: f64) -> f64 {
    if cost <= limit { cost } else { f64::INFINITY }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn fields_match_the_reference(
        world in worlds(), plan in plans(), limit in limits(), is_backward: bool
    ) {
        let volume = world.volume();
        let roots = world.positions(1);
        let expected = world.search(&volume, &roots, is_backward).mapv(|cost| within(limit, cost));
        let engine =
            Engine { plan, moves: world.moves(), bounds: Bounds { limit, ..Bounds::NONE } };
        let travel = if is_backward { Travel::ToRoots } else { Travel::FromRoots };
        let field = with_reader(
            &world,
            &volume,
            |reader| engine.field(reader, travel, &SetReader(&volume, &roots), None)
        ).unwrap();
        let flow = FlowField::<f64>::of(field.clone());
        let table = Distances::<f64>::of(field);

        table.to_array(f64::INFINITY)
            .iter()
            .zip(&expected)
            .for_each(|(&found, &expected)| assert_close(found, expected));
        let reached = expected.indexed_iter()
            .filter(|(_, cost)| cost.is_finite())
            .map(|(pos, _)| <[usize; 3]>::from(pos));
        assert!(table.iter().map(|(pos, _)| pos).eq(reached));
        for (nth, (pos, cost)) in table.iter().enumerate() {
            match table.previous(pos) {
                None => assert!(roots.contains(&pos)),
                Some(parent) => {
                    let step = world.cost_of(
                        &volume,
                        &if is_backward { [pos, parent] } else { [parent, pos] }
                    );
                    assert_close(table.get(parent).unwrap() + step, cost);
                }
            }
            // Parents that tie could form a cycle.
            let chain = std::iter::successors(Some(pos), |&pos| table.previous(pos));
            assert!(nth % 16 != 0 || chain.take(volume.len() + 1).count() <= volume.len());
        }
        if let Some((pos, cost)) = table.iter().last() {
            let path = if is_backward { flow.path_from(pos) } else { table.path_to(pos) }.unwrap();
            assert_close(world.cost_of(&volume, path.cells()), cost);
        }
    }

    #[test]
    fn paths_match_the_reference(
        world in worlds(),
        plan in plans(),
        limit in limits(),
        share in select(&[1.0, 1.0, 0.3, 0.0][..]),
        is_picked: bool
    ) {
        let volume = world.volume();
        let [sources, goals] = [1, 2].map(|salt| world.positions(salt));
        let costs = world.search(&volume, &sources, false);
        let expected =
            within(limit, goals.iter().map(|&goal| costs[goal]).fold(f64::INFINITY, f64::min));
        // A mean halves each cost, which rounds the smallest subnormal to 0. The bound must do the
        // same.
        let min_cost = share * (world.least_rate() / 2.0) * 2.0;
        let engine = Engine { plan, moves: world.moves(), bounds: Bounds { min_cost, limit } };
        let is_goal = |voxel: &f64| goals.iter().any(|&goal| std::ptr::eq(voxel, &volume[goal]));
        let find = || with_reader(&world, &volume, |reader| match is_picked {
            true =>
                engine.path(reader, &SetReader(&volume, &sources), &SetReader(&volume, is_goal)),
            false =>
                engine.path(reader, &SetReader(&volume, &sources), &SetReader(&volume, &goals)),
        }).unwrap();

        let path = find();
        assert_close(path.as_ref().map_or(f64::INFINITY, |path| path.cost()), expected);
        if let Some(path) = path {
            assert!(sources.contains(&path.start()) && goals.contains(&path.end()));
            assert_close(world.cost_of(&volume, path.cells()), expected);
        }
        assert_same_at_each_level(find);
    }

    #[test]
    fn a_path_does_not_depend_on_the_order_in_memory(world in worlds(), plan in plans()) {
        let engine = Engine { plan, moves: world.moves(), bounds: Bounds::NONE };
        let [by_rows, by_columns] = [false, true].map(|is_column_major| {
            let volume = World { is_column_major, ..world.clone() }.volume();
            let [sources, goals] = [1, 2].map(|salt| SetReader(&volume, world.positions(salt)));
            with_reader(&world, &volume, |reader| engine.path(reader, &sources, &goals)).unwrap()
        });
        assert_eq!(by_rows, by_columns);
    }

    /// Without this, blocks could hide a fault by giving up.
    #[test]
    fn blocks_finish_every_search_that_suits_them(
        world in worlds(),
        ways in select(&[6, 18, 26][..]),
        pricing in select(&[Pricing::Uniform, Pricing::Entry, Pricing::Mean][..])
    ) {
        let world = World { ways, pricing, ..world };
        let volume = world.volume();
        let engine = Engine { plan: BY_BLOCKS, moves: world.moves(), bounds: Bounds::NONE };
        let [sources, goals] = [1, 2].map(|salt| SetReader(&volume, world.positions(salt)));
        with_reader(&world, &volume, |reader| {
            assert!(engine.search(reader, &sources, &goals).unwrap().is_by_blocks);
            for travel in [Travel::FromRoots, Travel::ToRoots] {
                assert!(
                    engine.search_all(&engine.graph(reader, travel).unwrap(), &sources, None)
                        .unwrap().is_by_blocks
                );
            }
        });
    }
}
