//! The shortest line between two points: A* over the corners of a visibility graph.

use std::task::Poll;

use super::{CornerLabels, Endpoint, Scanner, TautSpace, VisibilityGraph};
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
    let labels = &CornerLabels::new(graph);
    let (mut space, first_corners) = TautSpace::new(graph, labels, start, goal);
    let mut search = BestFirst::new(labels, Until::OneGoal, f64::INFINITY);
    for corner in first_corners {
        let length = start.point.distance_to(space.point(corner));
        search.add_root(corner, length, AsTheCrowFlies.of(&space, corner));
    }
    let goal = space.goal_node;
    while let Ok(Poll::Pending) =
        search.advance(&mut space, &AsTheCrowFlies, |_, node| node == goal, usize::MAX)
    {}

    let mut points = vec![start.point];
    for &node in trace(*search.goals.first()?, 0, |node| labels.parent(node)).iter().rev() {
        points.push(space.point(node));
    }
    Some(points)
}
