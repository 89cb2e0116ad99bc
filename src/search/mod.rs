//! Searches over a [`Space`](crate::space::Space) or a [`Graph`](crate::space::Graph), and what is made
//! of their labels. Each module imports only those above it here.
//!
//! | Module | Holds |
//! |---|---|
//! | [`heuristics`] | Lower bounds on what is left to the goals |
//! | [`query`] | What a search is asked |
//! | [`loops`] | The searches that go node by node |
//! | [`blocks`] | The searches that go by blocks of cells |
//! | [`paths`] | Parents, and the paths that they make |
//! | [`plan`] | The choice of kernel |
//! | [`repair`](mod@repair) | Fields that follow edits |
//! | [`landmarks`] | A heuristic that is prepared by searches |
//! | [`connectivity`] | Which cells reach each other |

pub(crate) mod blocks;
mod connectivity;
mod heuristics;
mod landmarks;
mod loops;
mod paths;
mod plan;
mod query;
mod repair;

pub(crate) use connectivity::{Components, regions};
pub(crate) use heuristics::{
    BorderHeuristic, Heuristic, NoHeuristic, NodeHeuristic, OpenGround, WithBorderBound, greater,
    lesser,
};
pub(crate) use landmarks::{Change, LandmarkBound, Landmarks};
pub(crate) use loops::{BestFirst, Fifo, LazyDijkstra, field_on_line, flood, jump_points};
pub(crate) use paths::{
    Found, Incoming, Record, Routes, Searched, ShortestDag, Slopes, TracedPath, Tracing, Tree,
};
pub(crate) use paths::{
    assign_remaining_parents, is_tight, own_costs, parent_step, recorded_parent, trace_in_blocks,
};
pub(crate) use plan::{
    CostPlan, CostSearch, Explored, Plan, StepPlan, TracedRoute, cheapest_route, cost_surface,
    explore, mended, shortest_line, toward,
};
pub(crate) use query::{Query, Until};
pub(crate) use repair::{Edit, Recipe, Repaired, repair, repair_budget};
