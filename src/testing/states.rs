//! Links and random automata, against a naive search of the product graph.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::sample::select;

use super::world::{World, assert_close, boards, seeded, worlds};
use crate::{AStar, Bfs, Pos, Route, Step};

const STATES: u8 = 3;

type Node = (Pos, u8);

/// A world with a random transition for each cell, state and kind of step.
#[derive(Clone, Debug)]
struct Product {
    world: World,
    extras: &'static [f64],
    may_stay: bool,
}

impl Product {
    fn transition(
        &self,
        to: Pos,
        offset: (isize, isize),
        link: Option<usize>,
        state: u8,
    ) -> Option<(u8, f64)> {
        let parts = [
            to.row,
            to.col,
            offset.0 as usize,
            offset.1 as usize,
            link.map_or(0, |at| at + 1),
            state.into(),
        ];
        let mut rng = self.world.rng_for(&parts.map(|part| part as u64));
        (rng.u8(..8) > 0).then(|| (rng.u8(..STATES), self.extras[rng.usize(..self.extras.len())]))
    }

    fn next(&self, step: Step<bool>, state: u8) -> Option<(u8, f64)> {
        assert!(*step.from && *step.to, "the closure is never asked about a wall");
        self.transition(step.to_pos, step.offset, step.link, state)
    }

    fn successors(&self, (pos, state): Node) -> Vec<(Node, f64)> {
        let stay = self
            .world
            .step(pos, (0, 0))
            .filter(|_| self.may_stay)
            .map(|(to, cost)| (to, cost, (0, 0), None));
        let follow = |(to, cost, offset, link)| {
            let (next, extra) = self.transition(to, offset, link, state)?;
            Some(((to, next), cost + extra))
        };
        self.world.edges(pos).into_iter().chain(stay).filter_map(follow).collect()
    }

    /// By Bellman and Ford's method.
    fn distances(&self) -> BTreeMap<Node, f64> {
        let sources = self.world.sources.iter().filter(|&&pos| self.world.grid[pos]);
        let mut distances: BTreeMap<Node, f64> = sources.map(|&pos| ((pos, 0), 0.0)).collect();
        let mut changed: BTreeSet<Node> = distances.keys().copied().collect();
        while let Some(node) = changed.pop_first() {
            for (next, cost) in self.successors(node) {
                if distances.get(&next).is_none_or(|&known| distances[&node] + cost < known) {
                    distances.insert(next, distances[&node] + cost);
                    changed.insert(next);
                }
            }
        }
        distances
    }

    fn least(&self, distances: &BTreeMap<Node, f64>, cells: &[Pos]) -> f64 {
        let endings = cells
            .iter()
            .flat_map(|&pos| (0..STATES).filter(is_ending).map(move |state| (pos, state)));
        endings.filter_map(|node| distances.get(&node).copied()).fold(f64::INFINITY, f64::min)
    }

    fn check(&self, route: Option<Route<u8>>, best: f64) {
        let Some(route) = route else { return assert_eq!(best, f64::INFINITY) };
        let nodes: Vec<Node> = route.iter().copied().zip(route.states().iter().copied()).collect();
        assert!(self.world.sources.contains(&route.start()) && nodes[0].1 == 0);
        assert!(self.world.goals.contains(&route.end()) && is_ending(&nodes[route.steps()].1));
        let cost = |pair: &[Node]| {
            let edges = self.successors(pair[0]).into_iter().filter(|edge| edge.0 == pair[1]);
            edges.map(|edge| edge.1).reduce(f64::min).expect("every step is legal")
        };
        assert_close(nodes.windows(2).map(cost).sum(), best);
        assert_close(route.cost(), best);
    }

    /// How many routes of the `best` cost lead on from a node.
    fn count(&self, distances: &BTreeMap<Node, f64>, node: Node, best: f64) -> u128 {
        let is_tight =
            |&(next, cost): &(Node, f64)| (distances[&node] + cost - distances[&next]).abs() < 1e-9;
        let next: BTreeSet<Node> =
            self.successors(node).into_iter().filter(is_tight).map(|edge| edge.0).collect();
        let within = next.into_iter().filter(|next| distances[next] < best + 1e-9);
        let is_goal = self.world.goals.contains(&node.0) && is_ending(&node.1);
        u128::from(is_goal) + within.map(|next| self.count(distances, next, best)).sum::<u128>()
    }
}

fn is_ending(state: &u8) -> bool {
    *state != 1
}

fn products() -> impl Strategy<Value = Product> {
    (worlds(1..9_usize, boards()), any::<bool>()).prop_map(|(world, may_stay)| Product {
        world,
        extras: &[0.0],
        may_stay,
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_fewest_steps_with_state_are_exact(product in products()) {
        let product = Product { world: product.world.counting_steps(), ..product };
        let (world @ World { grid, sources, goals, .. }, distances) = (&product.world, product.distances());
        let engine = Bfs::new(world).moves(world.moves()).links(&world.links[..]);
        let engine = engine.with_state(0, |step, state| Some(product.next(step, state)?.0));
        let engine = if product.may_stay { engine.staying() } else { engine }.ending(|state| is_ending(&state));
        product.check(engine.path(grid, sources, goals).unwrap(), product.least(&distances, goals));

        let table = engine.distances(grid, sources).unwrap();
        for (pos, source) in &table.nearest_sources() {
            let path = table.path_to(pos);
            prop_assert_eq!(table.get(pos).map_or(f64::INFINITY, f64::from), product.least(&distances, &[pos]));
            prop_assert_eq!(path.as_ref().map(|path| (path.steps() as u32, path.end())), table.get(pos).zip(Some(pos)));
            prop_assert_eq!(path.map(|path| path.start()), *source);
        }
    }

    #[test]
    fn the_lowest_costs_with_state_are_exact(
        product in products(),
        rates in select(vec![&[1.0][..], &[0.5, 2.0, 3.0], &[0.0, 1.0]]),
        extras in select(vec![&[0.0][..], &[0.0, 0.0, 5.0], &[0.25, 1000.0]]),
    ) {
        let product = Product { world: World { rates, ..product.world }, extras, ..product };
        let (world @ World { grid, sources, goals, .. }, distances) = (&product.world, product.distances());
        let engine = AStar::new(world, rates[0]).moves(world.moves()).links(&world.links[..]);
        let engine = engine.with_state(0, |step, state| product.next(step, state));
        let engine = if product.may_stay { engine.staying() } else { engine }.ending(|state| is_ending(&state));
        let best = product.least(&distances, goals);
        product.check(engine.path(grid, sources, goals).unwrap(), best);

        let all = engine.all_shortest(grid, sources, goals).unwrap();
        assert_close(all.as_ref().map_or(f64::INFINITY, |all| all.cost()), best);
        // Without steps that cost nothing, the routes can be counted one by one.
        if let Some(all) = all.filter(|_| rates[0] > 0.0 && world.links.iter().all(|link| link.cost > 0.0)) {
            let starts: BTreeSet<Node> = sources.iter().filter(|&&pos| grid[pos]).map(|&pos| (pos, 0)).collect();
            let count = starts.into_iter().map(|start| product.count(&distances, start, best)).sum();
            prop_assert_eq!((all.count(), all.paths().count() as u128), (Some(count), count));
        }
    }
}
