//! The loops, the block scheduler and its kernels, heuristics, the tracer, and the choice of kernel.

mod best_first;
pub(crate) mod blocks;
mod components;
mod cost_search;
mod entries;
mod fifo;
mod flood;
mod heuristic;
mod jump;
mod landmarks;
mod partition;
mod query;
mod regions;
mod shortest_dag;
mod state_search;
mod step_search;
mod tight;
mod toward;
mod trace;

pub(crate) use best_first::{BestFirst, cost_error};
pub(crate) use components::Components;
pub(crate) use cost_search::{CostPlan, CostSearch};
pub(crate) use fifo::Fifo;
pub(crate) use heuristic::{Heuristic, OpenGround, WithBorderBound};
pub(crate) use jump::jump_points;
pub(crate) use landmarks::{LandmarkBound, Landmarks};
pub(crate) use query::{Bounds, Found, Query, Search, Until, forgiving, greatest_key};
pub(crate) use regions::regions;
pub(crate) use shortest_dag::ShortestDag;
pub(crate) use state_search::{Automaton, Loop};
pub(crate) use step_search::StepPlan;
pub(crate) use toward::toward;
pub(crate) use trace::{Trail, trace};
