//! What a search is asked, whichever kernel runs.

use super::{BorderHeuristic, Goals};
use crate::Error;
use crate::rules::Precision;
use crate::support::Progress;
use crate::tuning::CELLS_PER_REPORT;

/// Where a search starts, when it stops, and what it must record. A *root* is a cell that it starts
/// from: a source, or a goal in a backward search.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    /// Open cells, in ascending order.
    pub roots: &'a [u32],
    /// Each root's starting value. If this is empty, every root starts at 0.
    pub seeds: &'a [f64],
    pub goals: Goals<'a>,
    pub until: Until,
    pub output: Output,
    /// The greatest distance that counts as reached.
    pub limit: f64,
    /// Whether a search that goes on for long should also flood back from its listed goals, in case
    /// they are shut in.
    pub looks_back: bool,
    /// Whether a path for costs must be the same under every heuristic. See [`Self::canonical`].
    pub is_canonical: bool,
    /// A heuristic that the block kernel for costs uses in place of the open-ground heuristic.
    pub block_heuristic: Option<&'a dyn BorderHeuristic>,
    /// If this is set, a search for costs calls it after every [`CELLS_PER_REPORT`] cells of work.
    pub progress: Option<Progress<'a>>,
}

/// What the caller will read from a finished search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Output {
    /// Only the goals, and the path to the first.
    Path,
    /// The distances too, but no parents.
    Distances,
    /// The distances and the parents, in memory that a user can keep.
    Tree,
}

/// When a search stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Until {
    /// When it has a shortest path to a goal.
    OneGoal,
    /// When it has every shortest path to every goal that ties for nearest.
    NearestGoals(Precision),
    /// When it has reached every cell that it can. Such a search has no goals.
    Exhausted,
}

impl<'a> Query<'a> {
    /// Asks for one shortest path to a nearest goal.
    pub fn path(roots: &'a [u32], goals: Goals<'a>, limit: f64) -> Self {
        // If the list of goals is empty, dropping the roots ends the search at once.
        let roots = if goals.listed().is_some_and(<[u32]>::is_empty) { &[] } else { roots };
        Self { goals, until: Until::OneGoal, output: Output::Path, ..Self::field(roots, limit) }
    }

    /// Asks for the distance of every cell within `limit`.
    pub fn field(roots: &'a [u32], limit: f64) -> Self {
        let goals = Goals::NONE;
        Self {
            roots,
            seeds: &[],
            goals,
            until: Until::Exhausted,
            output: Output::Tree,
            limit,
            looks_back: false,
            is_canonical: false,
            block_heuristic: None,
            progress: None,
        }
    }

    /// Sets [`looks_back`](Self::looks_back). It suits a caller that does not know whether there is
    /// a path.
    pub fn looking_back(self) -> Self {
        Self { looks_back: true, ..self }
    }

    /// Asks for all the nearest goals. Totals tie if they are equal at this precision.
    pub fn with_ties(self, precision: Precision) -> Self {
        Self { until: Until::NearestGoals(precision), ..self }
    }

    /// Asks for the *canonical* path, which no heuristic can affect. The search finds every
    /// shortest path, and follows up even a gain that comes from rounding. So each cell on those
    /// paths ends with the least floating-point sum that any route gives it, whatever the order of
    /// the search. The path is traced from those sums alone. The board must fit blocks of costs.
    pub fn canonical(self) -> Self {
        Self { is_canonical: true, ..self.with_ties(Precision::F64) }
    }

    /// How many cells of work the search may do between calls of [`report`](Self::report).
    pub fn cells_per_report(&self) -> usize {
        if self.progress.is_some() { CELLS_PER_REPORT } else { usize::MAX }
    }

    /// Reports about how many cells have been reached. Fails if the user has cancelled the search.
    pub fn report(&self, reached: usize) -> Result<(), Error> {
        self.progress.map_or(Ok(()), |progress| progress(reached))
    }

    /// Lets the user cancel the search at a stage in which it reaches no new cells.
    pub fn check_cancelled(&self) -> Result<(), Error> {
        self.report(0)
    }

    /// The starting value of the `nth` root.
    #[inline]
    pub fn seed(&self, nth: usize) -> f64 {
        self.seeds.get(nth).copied().unwrap_or(0.0)
    }

    /// The roots with their starting values.
    pub fn seeded_roots(&self) -> impl Iterator<Item = (u32, f64)> {
        self.roots.iter().enumerate().map(|(nth, &root)| (root, self.seed(nth)))
    }
}
