//! Links and random automata, against a naive search of the product graph.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;

use crate::grid::Pos;
use crate::testing::naive;
use crate::testing::world::{
    LegalStep, World, assert_close, boards, seeded, seeded_in_full, worlds, worlds_of_size,
};
use crate::{AStar, AllShortest, Bfs, Dijkstra, Error, Route, Step};

/// The states below this are common enough to fill their bands.
const COMMON_STATES: u8 = 3;

type Node = (Pos, u8);

/// A world with a random transition for each cell, state and kind of step.
#[derive(Clone, Debug)]
struct Product {
    world: World,
    extras: &'static [f64],
    may_stay: bool,
    /// Whether a few steps lead to other states, which leave their bands nearly empty.
    has_rare_states: bool,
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
        let is_rare = self.has_rare_states && rng.u8(..16) == 0;
        let next = if is_rare { rng.u8(COMMON_STATES..) } else { rng.u8(..COMMON_STATES) };
        (rng.u8(..8) > 0).then(|| (next, self.extras[rng.usize(..self.extras.len())]))
    }

    fn next(&self, step: Step<bool>, state: u8) -> Option<(u8, f64)> {
        assert!(*step.from && *step.to, "the closure is never asked about a wall");
        self.transition(step.to_pos, step.offset, step.link, state)
    }

    fn successors(&self, node: Node) -> Vec<(Node, f64)> {
        let (pos, state) = node;
        let stay = self.world.step(pos, (0, 0)).filter(|_| self.may_stay);
        let follow = |step: LegalStep| {
            let (next, extra) = self.transition(step.to, step.offset, step.link, state)?;
            Some(((step.to, next), step.cost + extra))
        };
        self.world.steps(pos).into_iter().chain(stay).filter_map(follow).collect()
    }

    fn distances(&self) -> BTreeMap<Node, f64> {
        let sources = self.world.sources.iter().filter(|&&pos| self.world.grid[pos]);
        naive::distances(&sources.map(|&pos| (pos, 0)).collect(), |node| self.successors(node))
    }

    fn least(&self, distances: &BTreeMap<Node, f64>, cells: &[Pos]) -> f64 {
        let nodes = cells.iter().flat_map(|&pos| distances.range((pos, 0)..=(pos, u8::MAX)));
        let endings = nodes.filter(|((_, state), _)| is_ending(state));
        endings.map(|(_, &distance)| distance).fold(f64::INFINITY, f64::min)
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

    fn check_all(&self, all: Option<AllShortest>, distances: &BTreeMap<Node, f64>) {
        // Listing routes is slow, so the test lists at most this many.
        const MOST_LISTED: usize = 1000;
        let best = self.least(distances, &self.world.goals);
        assert_close(all.as_ref().map_or(f64::INFINITY, AllShortest::cost), best);
        // Steps that cost nothing can form loops, which the naive count cannot follow.
        let Some(all) = all.filter(|_| !self.world.has_free_steps()) else { return };
        let is_goal = |(pos, state): Node| self.world.goals.contains(&pos) && is_ending(&state);
        let count = naive::count_shortest(distances, |node| self.successors(node), is_goal, best);
        assert_eq!(all.count(), count);
        let listed = count.unwrap_or(u128::MAX).min(MOST_LISTED as u128);
        assert_eq!(all.paths().take(MOST_LISTED).count() as u128, listed);
    }
}

fn is_ending(state: &u8) -> bool {
    *state != 1
}

fn products(worlds: impl Strategy<Value = World>) -> impl Strategy<Value = Product> {
    let rates = select(vec![&[1.0][..], &[0.5, 2.0, 3.0], &[0.0, 1.0]]);
    let extras = select(vec![&[0.0][..], &[0.0, 0.0, 5.0], &[0.25, 1000.0]]);
    (worlds, rates, extras, any::<bool>(), any::<bool>()).prop_map(|drawn| {
        let (world, rates, extras, may_stay, has_rare_states) = drawn;
        Product { world: World { rates, ..world }, extras, may_stay, has_rare_states }
    })
}

/// A band has at most this many cells.
const BAND: usize = 8192;

/// Grids of more than one band. In the wide ones, every step to another row changes band.
fn large_worlds() -> impl Strategy<Value = World> {
    let dims = prop_oneof![6 => (100..130_usize, 100..130_usize), 1 => (2..4_usize, Just(BAND))];
    worlds_of_size(dims, boards())
}

/// How a test sets `max_states`.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Allowance {
    Ample,
    /// As many nodes as can be reached. Little memory is then left for bands and the step cache.
    Exact,
}

impl Allowance {
    fn max_states(self, reachable: usize) -> usize {
        match self {
            Self::Ample => usize::MAX,
            Self::Exact => reachable,
        }
    }
}

fn allowances() -> impl Strategy<Value = Allowance> {
    select(&[Allowance::Ample, Allowance::Exact][..])
}

fn check_fewest_steps(product: Product, allowance: Allowance) {
    let product = Product { world: product.world.counting_steps(), extras: &[0.0], ..product };
    let world @ World { grid, sources, goals, .. } = &product.world;
    let distances = product.distances();
    let engine = Bfs::new(world).moves(world.moves()).links(&world.links[..]);
    let engine = engine.with_state(0, |step, state| Some(product.next(step, state)?.0));
    let engine = if product.may_stay { engine.staying() } else { engine };
    let engine = engine.ending(|state| is_ending(&state));
    let engine = engine.max_states(allowance.max_states(distances.len()));
    product.check(engine.path(grid, sources, goals).unwrap(), product.least(&distances, goals));
    product.check_all(engine.all_shortest(grid, sources, goals).unwrap(), &distances);

    let table = engine.distances(grid, sources).unwrap();
    for (pos, _) in grid {
        let steps = table.get(pos).map_or(f64::INFINITY, f64::from);
        assert_eq!(steps, product.least(&distances, &[pos]));
    }
    // Every cell of a small grid, and a sample of a large one.
    for (pos, source) in table.nearest_sources().iter().step_by(grid.iter().len() / 100 + 1) {
        let path = table.path_to(pos);
        let found = path.as_ref().map(|path| (path.steps() as u32, path.end()));
        assert_eq!(found, table.get(pos).zip(Some(pos)));
        assert_eq!(path.map(|path| path.start()), *source);
    }
    if let Some(too_few) = distances.len().checked_sub(1) {
        let outcome = engine.max_states(too_few).distances(grid, sources);
        assert!(matches!(outcome, Err(Error::TooManyStates { .. })));
    }
}

/// What a search for a field did internally, as inferred from its calls to the closures.
struct Workings {
    /// The search asked about the steps out of a source twice, so it gave up on bands.
    has_restarted: bool,
    /// The search reached more cells than one band has.
    has_spanned_bands: bool,
    /// The search read over twice as many steps as the cache holds. The cache holds a step for
    /// every four nodes allowed.
    has_emptied_cache: bool,
}

fn check_lowest_costs(product: &Product, allowance: Allowance) -> Workings {
    let world @ World { grid, sources, goals, .. } = &product.world;
    let distances = product.distances();
    let max_states = allowance.max_states(distances.len());
    let engine = AStar::new(world, world.rates[0]).moves(world.moves()).links(&world.links[..]);
    let engine = engine.with_state(0, |step, state| product.next(step, state));
    let engine = if product.may_stay { engine.staying() } else { engine };
    let engine = engine.ending(|state| is_ending(&state)).max_states(max_states);
    product.check(engine.path(grid, sources, goals).unwrap(), product.least(&distances, goals));
    product.check_all(engine.all_shortest(grid, sources, goals).unwrap(), &distances);

    let unaimed = Dijkstra::new(world).moves(world.moves()).links(&world.links[..]);
    let unaimed = unaimed.with_state(0, |step, state| product.next(step, state));
    let unaimed = if product.may_stay { unaimed.staying() } else { unaimed };
    let route =
        unaimed.ending(|state| is_ending(&state)).max_states(max_states).path(grid, sources, goals);
    product.check(route.unwrap(), product.least(&distances, goals));

    let asked_at_sources = RefCell::new(Vec::new());
    let steps_in_first_state = Cell::new(0);
    let engine = Dijkstra::new(world).moves(world.moves()).links(&world.links[..]);
    let engine = engine.with_state(0, |step, state| {
        if state == 0 && sources.contains(&step.from_pos) {
            asked_at_sources.borrow_mut().push((step.from_pos, step.offset, step.link));
        }
        steps_in_first_state.set(steps_in_first_state.get() + usize::from(state == 0));
        product.next(step, state)
    });
    let engine = if product.may_stay { engine.staying() } else { engine };
    let engine = engine.ending(|state| is_ending(&state)).max_states(max_states);
    let table = engine.distances(grid, sources).unwrap();
    for (pos, _) in grid {
        assert_close(table.get(pos).unwrap_or(f64::INFINITY), product.least(&distances, &[pos]));
    }

    let asked = asked_at_sources.take();
    let has_spanned_bands = table.iter().count() > BAND;
    Workings {
        // A link from a cell to itself may be asked about once for each way, so links do not count.
        has_restarted: (0..asked.len())
            .any(|nth| asked[nth].2.is_none() && asked[..nth].contains(&asked[nth])),
        has_spanned_bands,
        // Even with a restart, each step is counted at most twice.
        has_emptied_cache: has_spanned_bands && steps_in_first_state.get() > max_states,
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_fewest_steps_with_state_are_exact(
        product in products(worlds(1..9_usize, boards())),
        allowance in allowances(),
    ) {
        check_fewest_steps(product, allowance);
    }

    #[test]
    fn the_lowest_costs_with_state_are_exact(
        product in products(worlds(1..9_usize, boards())),
        allowance in allowances(),
    ) {
        check_lowest_costs(&product, allowance);
    }
}

#[test]
fn searches_with_state_are_exact_across_bands_and_after_a_restart() {
    let seen = RefCell::new(Vec::new());
    proptest!(seeded_in_full(12), |(product in products(large_worlds()), allowance in allowances())| {
        seen.borrow_mut().push(check_lowest_costs(&product, allowance));
        check_fewest_steps(product, allowance);
    });
    let seen = seen.take();
    assert!(seen.iter().any(|field| field.has_spanned_bands && !field.has_restarted));
    assert!(seen.iter().any(|field| field.has_spanned_bands && field.has_restarted));
    assert!(seen.iter().any(|field| field.has_emptied_cache));
}
