//! Checks a search that pauses while cells are walled up and opened, against the grid as it ends
//! up.

use std::task::Poll;

use proptest::prelude::*;
use proptest::sample::select;

use crate::grid::Grid;
use crate::rules::{ByTerrain, CellCost, MeanCost, Precision, Uniform};
use crate::testing::kernels::roomy_worlds;
use crate::testing::world::{World, boards, random_pos, seeded, sides, worlds};
use crate::{AStar, CostRule, Path, Pos, Step};

/// Each list has its least rate first.
const RATES: &[&[f64]] = &[&[0.5, 1.0, 4.0], &[0.0, 0.0, 1.0, 50.0]];

/// A world's rule that takes its walls from the grid that it is asked about.
#[derive(Clone)]
struct RuleForAnyGrid {
    world: World,
    hides_walls: bool,
}

impl CostRule<bool> for RuleForAnyGrid {
    fn cost(&self, step: Step<'_, bool>) -> Option<f64> {
        self.world.rate(step.from_pos, step.offset).filter(|_| *step.from && *step.to)
    }

    fn is_open(&self, cell: &bool) -> bool {
        *cell || self.hides_walls
    }
}

/// The block kernel caches different data for each kind of rule, and an edit makes that data stale.
#[derive(Clone, Copy, Debug, PartialEq)]
enum RuleKind {
    General,
    /// The rule calls every cell open and forbids the steps into walls, as a closure does.
    HidingWalls,
    Uniform,
    EntryCosts,
    MeanCosts,
}

#[derive(Clone, Debug)]
struct PausedCase {
    world: World,
    kind: RuleKind,
    limit: f64,
    budget: usize,
    /// How many pauses have an edit.
    edits: usize,
    /// The share of the edits that open a cell. The others wall one up.
    opening: f64,
}

fn cases() -> impl Strategy<Value = PausedCase> {
    let worlds = prop_oneof![roomy_worlds(), worlds(sides(), boards())];
    let budgets = select(&[0, 7, 300][..]);
    let edits = select(&[0, 3, 40, 400][..]);
    let openings = select(&[0.0, 0.5, 1.0][..]);
    let kinds = select(
        &[
            RuleKind::General,
            RuleKind::HidingWalls,
            RuleKind::Uniform,
            RuleKind::EntryCosts,
            RuleKind::MeanCosts,
        ][..],
    );
    let limits = prop_oneof![Just(f64::INFINITY), (0..80).prop_map(f64::from)];
    (worlds, select(RATES), kinds, limits, budgets, edits, openings).prop_map(|drawn| {
        let (world, rates, kind, limit, budget, edits, opening) = drawn;
        let world = match kind {
            RuleKind::General | RuleKind::HidingWalls => World { rates, ..world },
            RuleKind::Uniform => World { rates: &[1.0], banned: 0.0, ..world },
            RuleKind::EntryCosts => World { rates, ..world }.with_entry_costs(),
            RuleKind::MeanCosts => World { rates, pays_mean: true, ..world }.with_entry_costs(),
        };
        PausedCase { world, kind, limit, budget, edits, opening }
    })
}

impl PausedCase {
    /// A rule is not asked about links, or about a path of no steps. So if it hides its walls, the
    /// engine and the naive search agree only while the ends of those are open.
    fn cells_kept_open(&self) -> Vec<Pos> {
        if self.kind != RuleKind::HidingWalls {
            return Vec::new();
        }
        let World { sources, goals, links, .. } = &self.world;
        let link_ends = links.iter().flat_map(|link| [link.from, link.to]);
        sources.iter().chain(goals).copied().chain(link_ends).collect()
    }

    /// Runs the search to its end, and leaves the edits in the world.
    fn run(&mut self) -> Option<Path> {
        for pos in self.cells_kept_open() {
            self.world.grid[pos] = true;
        }
        let is_open = |world: &World, pos| world.grid[pos];
        let own_cost = |world: &World, pos| world.entry_costs.as_ref()?[pos];
        match self.kind {
            RuleKind::Uniform => self.run_on(Uniform(ByTerrain), is_open),
            RuleKind::EntryCosts => self.run_on(CellCost(|cost: &Option<f64>| *cost), own_cost),
            RuleKind::MeanCosts => self.run_on(MeanCost(|cost: &Option<f64>| *cost), own_cost),
            kind => self.run_on(
                RuleForAnyGrid {
                    world: self.world.clone(),
                    hides_walls: kind == RuleKind::HidingWalls,
                },
                is_open,
            ),
        }
    }

    /// `cell` gives the value that the searched grid holds at a position.
    fn run_on<T: Clone>(
        &mut self,
        rule: impl CostRule<T> + Clone,
        cell: fn(&World, Pos) -> T,
    ) -> Option<Path> {
        let kept_open = self.cells_kept_open();
        let world = &mut self.world;
        let mut grid = Grid::from_fn(world.grid.dim(), |pos| cell(world, pos)).unwrap();
        let astar = AStar::new(rule, world.rates[0])
            .moves(world.moves())
            .links(world.links.clone())
            .max_cost(self.limit);
        let mut search = astar.start(&grid, &world.sources, &world.goals).unwrap();
        let mut rng = world.rng_for(&[]);
        let mut pauses = 0;
        let path = loop {
            if let Poll::Ready(path) = search.advance(&grid, self.budget).unwrap() {
                break path;
            }
            if pauses < self.edits {
                let pos = random_pos(&mut rng, grid.dim());
                let is_open = rng.f64() < self.opening || kept_open.contains(&pos);
                world.grid[pos] = is_open;
                if let Some(entry_costs) = &mut world.entry_costs {
                    entry_costs[pos] = rng.choice(world.rates).copied().filter(|_| is_open);
                }
                grid[pos] = cell(world, pos);
            }
            pauses += 1;
        };
        if self.edits == 0 {
            let at_once = astar.path(&grid, &world.sources, &world.goals).unwrap();
            world.check(
                path.as_ref(),
                &world.sources,
                &world.goals,
                world.best(Precision::F64.upper_bound(self.limit)),
            );
            // A plateau that is too large to cross in one call may be crossed another way.
            assert!(path == at_once || world.rates[0] == 0.0);
        }
        path
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_paused_search_ends_with_an_answer_that_is_true_now(mut case in cases()) {
        let path = case.run();
        let world = &case.world;
        let limit = Precision::F64.upper_bound(case.limit);
        if let Some(path) = path {
            world.check(Some(&path), &world.sources, &world.goals, path.cost());
            prop_assert!(path.cost() <= limit);
        } else {
            prop_assert_eq!(world.best(limit), f64::INFINITY);
        }
    }
}
