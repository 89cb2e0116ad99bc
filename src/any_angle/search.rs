//! The shortest line between two points: A* over the corners of a visibility graph.
//!
//! In a long, narrow aisle, such as between rows of pillars, each corner sees all those on the
//! other side. A plain search then finds a slightly shorter way to each corner many times over. If
//! that happens, the query starts again in two passes. A *rough* pass takes only short edges, and
//! so quickly gives each corner a length that is nearly the least. The exact pass then drops the
//! edges that cannot match those lengths. None of those edges is on a shortest line, so both ways
//! give the same line.

use std::task::Poll;

use super::open_list::CornerHeap;
use super::tuning::{EXPANSIONS_PER_CHECK, MOST_GAINS_PER_CORNER};
use super::{CornerLabels, Endpoint, Pass, RoughLengths, Scanner, TautSpace, VisibilityGraph};
use crate::grid::Point;
use crate::search::{BestFirst, NodeHeuristic, Until};
use crate::support::trace;

/// The heuristic: the straight-line distance to the goal.
struct AsTheCrowFlies;

impl NodeHeuristic<TautSpace<'_>> for AsTheCrowFlies {
    #[inline(always)]
    fn of(&self, space: &TautSpace<'_>, node: u32) -> f64 {
        space.point(node).distance_to(space.goal)
    }

    #[inline(always)]
    fn is_aimed(&self) -> bool {
        true
    }
}

/// Returns the points of a shortest line in the order of travel: the start, the corners where it
/// bends, and the goal. Returns `None` if there is no path.
pub(crate) fn shortest_line(
    graph: &VisibilityGraph,
    start: &Endpoint,
    goal: &Endpoint,
) -> Option<Vec<Point>> {
    if Scanner::default().is_clear(&graph.map, start, goal) {
        return Some(vec![start.point, goal.point]);
    }
    let labels = search(graph, start, goal, Pass::Plain, MOST_GAINS_PER_CORNER)
        .or_else(|| search_in_two_passes(graph, start, goal))?;
    points_along(graph, &labels, start, goal)
}

pub(super) fn search_in_two_passes(
    graph: &VisibilityGraph,
    start: &Endpoint,
    goal: &Endpoint,
) -> Option<CornerLabels> {
    // A longer reach slows the rough pass. A shorter one gives it larger errors, which add up
    // across the map and slow the exact pass. The square root of the map's side balances the two.
    let (rows, cols) = graph.map.layout.dim();
    let reach = (rows.max(cols) as f64).sqrt();
    let lengths = &RoughLengths::new(graph);
    let goal_node = graph.corner_count() as u32;
    let to_goal =
        search(graph, start, goal, Pass::Rough { reach, lengths }, usize::MAX)?.length(goal_node);
    lengths.set(goal_node, to_goal.unwrap_or(f64::INFINITY));
    search(graph, start, goal, Pass::Exact(lengths), usize::MAX)
}

/// Traces the line to the goal, if the search that left `labels` has reached it.
pub(super) fn points_along(
    graph: &VisibilityGraph,
    labels: &CornerLabels,
    start: &Endpoint,
    goal: &Endpoint,
) -> Option<Vec<Point>> {
    let goal_node = graph.corner_count() as u32;
    labels.length(goal_node)?;
    let mut points = vec![start.point];
    for &node in trace(goal_node, 0, |node| labels.parent(node)).iter().rev() {
        points.push(graph.point_of(node).unwrap_or(goal.point));
    }
    Some(points)
}

/// Runs one pass, and returns its labels. It gives up, and returns `None`, once it has found a
/// shorter way more than `most_gains` times for each corner that it has reached.
pub(super) fn search(
    graph: &VisibilityGraph,
    start: &Endpoint,
    goal: &Endpoint,
    pass: Pass<'_>,
    most_gains: usize,
) -> Option<CornerLabels> {
    let labels = CornerLabels::new(graph);
    let (mut space, first_corners) = TautSpace::new(graph, &labels, start, goal, pass);
    let mut search =
        BestFirst::with_open_list(&labels, CornerHeap::new(graph), Until::OneGoal, f64::INFINITY);
    for corner in first_corners {
        let length = start.point.distance_to(space.point(corner));
        search.add_root(corner, length, AsTheCrowFlies.of(&space, corner));
    }
    let goal = space.goal_node;
    while let Ok(Poll::Pending) =
        search.advance(&mut space, &AsTheCrowFlies, |_, node| node == goal, EXPANSIONS_PER_CHECK)
    {
        if labels.gains() > most_gains.saturating_mul(search.reached) {
            return None;
        }
    }
    drop(search);
    Some(labels)
}
