//! Lets the `kernels` benchmark compare the lazy loop with the best-first loop on a search with
//! state.

use std::hash::Hash;

use super::tuning::DEFAULT_MAX_STATES;
use super::{NodeLabels, StateReader, States, cheapest_route, explore};
use crate::grid::{Grid, Pos};
use crate::kernels::races::{graph_of, top_left};
use crate::moves::Moves;
use crate::rules::{RuleReader, Step};
use crate::search::{BestFirst, Goals, Query};

/// The cost of the cheapest route from the top left cell to the bottom right. Entering a cell costs
/// that cell's digit.
pub fn route_cost<S: Copy + Eq + Hash>(
    digits: &Grid<u8>,
    start: S,
    next: impl Fn(Step<'_, u8>, S) -> Option<(S, f64)>,
    is_lazy: bool,
) -> f64 {
    let reader = RuleReader::new(digits, &|_: &u8, to: &u8| Some(*to));
    let graph = graph_of(&reader, Moves::FOUR);
    let from = [top_left(digits)];
    let to = [digits.layout().index(Pos::new(digits.nrows() - 1, digits.ncols() - 1)) as u32];
    let query = Query::path(&from, Goals::Listed(&to), f64::INFINITY);
    let mut automaton = StateReader::new(digits, start, next, &|_| true);
    let space = States::new(&graph, &mut automaton, false, DEFAULT_MAX_STATES);
    let route = match is_lazy {
        true => cheapest_route(space, query, DEFAULT_MAX_STATES).unwrap(),
        false => {
            explore::<BestFirst<NodeLabels<f64>>>(space, query, DEFAULT_MAX_STATES).unwrap().trace()
        }
    };
    route.unwrap().traced.cost
}
