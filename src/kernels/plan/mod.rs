//! The choice of kernel: which loop or block kernel runs a query, and when another takes over.
//! There is one plan for [`steps`] and one for [`costs`].

mod costs;
mod steps;

pub(crate) use costs::{CostPlan, CostSearch};
pub(crate) use steps::StepPlan;

use super::Found;
use crate::Error;
use crate::search::{Graph, Query};

/// The kernels for one kind of distance.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Plan {
    Steps(StepPlan),
    Costs(CostPlan),
}

impl Plan {
    pub fn run(self, graph: &Graph<'_>, query: Query<'_>) -> Result<Found, Error> {
        match self {
            Self::Steps(plan) => plan.run(graph, query),
            Self::Costs(plan) => plan.run(graph, query),
        }
    }

    /// Runs a query cell by cell. Returns `None` if that takes more than `budget` cells.
    pub fn run_within(
        self,
        graph: &Graph<'_>,
        query: Query<'_>,
        budget: usize,
    ) -> Result<Option<Found>, Error> {
        match self {
            Self::Steps(_) => StepPlan::run_within(graph, query, budget),
            Self::Costs(plan) => plan.run_within(graph, query, budget),
        }
    }
}
