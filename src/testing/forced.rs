//! An engine whose choice of kernels, or of vector instructions, a test has forced.

use fearless_simd::Level;

use super::world::World;
use crate::engines::{Bounds, Engine, Field, Travel};
use crate::grid::Pos;
use crate::kernels::{Plan, Tree};
use crate::rules::{CellReader, Precision, RuleReader};
use crate::search::{Goals, Output, Query};
use crate::support::{FORCED_LEVEL, Private};
use crate::{AllShortest, AsLinks, Cells, CostRule, Error, Grid, Link, Moves, Path};

pub(crate) struct Forced<'a, T, R> {
    pub grid: &'a Grid<T>,
    pub rule: &'a R,
    pub moves: Moves,
    pub links: &'a [Link],
    pub plan: Plan,
    pub bounds: Bounds,
}

impl World {
    pub(crate) fn forced<'a, R>(
        &'a self,
        rule: &'a R,
        plan: Plan,
        bounds: Bounds,
    ) -> Forced<'a, bool, R> {
        Forced { grid: &self.grid, rule, moves: self.moves(), links: &self.links, plan, bounds }
    }
}

impl<T, R: CostRule<T>> Forced<'_, T, R> {
    pub fn engine(&self) -> Engine<'_> {
        Engine {
            plan: self.plan,
            ..Engine::for_costs(&self.moves, self.links.as_links(Private), self.bounds)
        }
    }

    /// The greatest distance that counts as reached.
    pub fn limit(&self) -> f64 {
        let engine = self.engine();
        engine.limit(&engine.graph(&self.reader(), Travel::FromRoots).unwrap())
    }

    fn reader(&self) -> RuleReader<'_, T, R> {
        RuleReader::new(self.grid, self.rule)
    }

    pub fn field(&self, travel: Travel, roots: impl Cells<T>) -> Result<Tree, Error> {
        self.repairable_field(travel, roots).map(|field| field.tree)
    }

    pub fn repairable_field(&self, travel: Travel, roots: impl Cells<T>) -> Result<Field, Error> {
        self.engine().field(&self.reader(), travel, &CellReader::new(self.grid, roots))
    }

    pub fn path(&self, sources: impl Cells<T>, goals: impl Cells<T>) -> Option<Path> {
        let sources = CellReader::new(self.grid, sources);
        self.engine().path(&self.reader(), &sources, &CellReader::new(self.grid, goals)).unwrap()
    }

    pub fn all_shortest(&self, sources: &[Pos], goals: &[Pos]) -> Option<AllShortest> {
        let sources = CellReader::new(self.grid, sources);
        let goals = CellReader::new(self.grid, goals);
        self.engine().all_shortest(&self.reader(), &sources, &goals).unwrap()
    }

    /// The tree that the search for a path leaves behind, which shows which kernel finished the
    /// search.
    pub fn tree_of_path(&self, sources: &[Pos], goals: &[Pos]) -> Tree {
        self.tree_of(sources, goals, |query| query)
    }

    /// The tree left by the search behind `all_shortest`.
    pub fn tree_of_all_shortest(&self, sources: &[Pos], goals: &[Pos]) -> Tree {
        self.tree_of(sources, goals, |query| query.with_ties(Precision::F64))
    }

    fn tree_of(&self, sources: &[Pos], goals: &[Pos], adjust: fn(Query<'_>) -> Query<'_>) -> Tree {
        let engine = self.engine();
        let reader = self.reader();
        let graph = engine.graph(&reader, Travel::FromRoots).unwrap();
        let sources = graph.open_among(&CellReader::new(self.grid, sources)).unwrap();
        let goals = graph.open_among(&CellReader::new(self.grid, goals)).unwrap();
        let query = adjust(Query::path(&sources, Goals::Listed(&goals), engine.limit(&graph)));
        self.plan.run(&graph, Query { output: Output::Distances, ..query }).unwrap().into_tree()
    }
}

/// Runs a job once with each instruction set that this processor has and the kernels are compiled
/// for.
pub fn at_each_level<O>(job: impl Fn() -> O) -> Vec<O> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [Some(Level::baseline()), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let levels = [Some(best)];
    let run = |level| {
        FORCED_LEVEL.set(Some(level));
        let outcome = job();
        FORCED_LEVEL.set(None);
        outcome
    };
    levels.into_iter().flatten().map(run).collect()
}

/// Checks that a job gives the same result with every instruction set.
#[track_caller]
pub fn assert_same_at_each_level<O: PartialEq>(job: impl Fn() -> O) {
    let outcomes = at_each_level(job);
    assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]));
}
