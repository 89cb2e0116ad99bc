//! The choice of kernel: which loop or block kernel runs a query, and when another takes over.

mod costs;
mod lines;
mod mend;
mod states;
mod steps;
mod surface;
mod toward;

pub(crate) use costs::{CostPlan, CostSearch};
pub(crate) use lines::shortest_line;
pub(crate) use mend::mended;
pub(crate) use states::{Explored, TracedRoute, cheapest_route, explore};
pub(crate) use steps::StepPlan;
pub(crate) use surface::cost_surface;
pub(crate) use toward::toward;

use crate::search::{Found, Query};
use crate::space::Graph;
use crate::values::Error;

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

    /// The same cell by cell, unless that takes more than `budget` cells.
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
