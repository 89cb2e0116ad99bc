//! The visibility graph as a space to search. From each corner, it offers only the edges that keep
//! the path [taut](super::corner).
//!
//! Those edges depend on where the search came from, so the space reads the labels that the search
//! loop writes.

use std::cell::RefCell;
use std::convert::Infallible;

use super::{Corner, Endpoint, Scanner, VisibilityGraph};
use crate::grid::Point;
use crate::search::{Edge, Label, Labels, Space};
use crate::support::{Paged, Pooled};

/// A path may bend away from the wall by this fraction of its slope and still count as taut. The
/// start can be any point, so rounding can hide a corner behind another corner that the line only
/// just clears.
const TURN_TOLERANCE: f64 = 1e-9;

#[derive(Clone, Copy, Default)]
struct CornerLabel {
    label: Label<f64>,
    sees_goal: bool,
    /// The previous node. A corner that is reached straight from the start names itself.
    from: u32,
}

/// The label of each node. The corners come first, and then the goal.
pub(crate) struct CornerLabels(RefCell<Pooled<Paged<CornerLabel>>>);

impl CornerLabels {
    pub fn new(graph: &VisibilityGraph) -> Self {
        let mut labels = Pooled::<Paged<CornerLabel>>::take();
        labels.cover(graph.corner_count() + 1);
        Self(RefCell::new(labels))
    }

    /// Returns `None` for a corner that is reached straight from the start.
    #[inline]
    pub fn parent(&self, node: u32) -> Option<u32> {
        Some(self.0.borrow().get(node as usize).from).filter(|&from| from != node)
    }
}

impl Labels<f64> for &CornerLabels {
    #[inline(always)]
    fn get(&self, node: u32) -> Label<f64> {
        self.0.borrow().get(node as usize).label
    }

    #[inline(always)]
    fn set(&mut self, node: u32, label: Label<f64>, from: u32) {
        let mut labels = self.0.borrow_mut();
        let entry = labels.get_mut(node as usize);
        entry.label = label;
        entry.from = from;
    }

    #[inline(always)]
    fn close(&mut self, node: u32) {
        self.0.borrow_mut().get_mut(node as usize).label.close();
    }
}

/// The graph for one query.
pub(crate) struct TautSpace<'a> {
    graph: &'a VisibilityGraph,
    labels: &'a CornerLabels,
    scanner: Scanner,
    start: Point,
    pub goal: Point,
    pub goal_node: u32,
}

impl<'a> TautSpace<'a> {
    /// Returns the space, and the corners that a path from the start may go to first.
    pub fn new(
        graph: &'a VisibilityGraph,
        labels: &'a CornerLabels,
        start: &Endpoint,
        goal: &Endpoint,
    ) -> (Self, Vec<u32>) {
        let mut scanner = Scanner::default();
        let mut tangent_corners = |end: &Endpoint| {
            let mut numbers = Vec::with_capacity(64);
            scanner.corners_around(&graph.map, end, &mut |vertex| {
                let number = graph.number_at(vertex);
                if graph.corners[number as usize].is_tangent_from(end.point) {
                    numbers.push(number);
                }
            });
            numbers
        };
        for corner in tangent_corners(goal) {
            labels.0.borrow_mut().get_mut(corner as usize).sees_goal = true;
        }
        let first_corners = tangent_corners(start);
        let goal_node = graph.corner_count() as u32;
        (
            Self { graph, labels, scanner, start: start.point, goal: goal.point, goal_node },
            first_corners,
        )
    }

    #[inline(always)]
    pub fn point(&self, node: u32) -> Point {
        self.graph.corners.get(node as usize).map_or(self.goal, |corner| corner.point())
    }
}

impl Space for TautSpace<'_> {
    type Error = Infallible;

    #[inline(always)]
    fn expand(&mut self, node: u32, mut visit: impl FnMut(&Self, Edge)) -> Result<(), Infallible> {
        let corner = self.graph.corners[node as usize];
        let here = corner.point();
        let CornerLabel { sees_goal, from, .. } = self.labels.0.borrow().get(node as usize);
        let before = if from == node { self.start } else { self.point(from) };
        let quadrant = corner.quadrant_ahead(before);
        let ahead = Corner::bearing(quadrant, before, here);
        let most_away = ahead.away * (1.0 + TURN_TOLERANCE);

        // If this corner sees the goal, the straight line there is shortest, so the other edges are
        // skipped. The edge to the goal is passed as a list of one, so that `visit`, which is
        // large, is inlined only once.
        let edges = (!sees_goal).then(|| self.graph.edges_of(node, &mut self.scanner));
        let to_goal = [self.goal_node];
        for &head in edges.as_ref().map_or(&to_goal[..], |edges| edges.in_quadrant(quadrant)) {
            let there = self.point(head);
            let onward = Corner::bearing(quadrant, here, there);
            let bends_away = onward.away * ahead.along > most_away * onward.along;
            if bends_away && !sees_goal {
                break;
            }
            visit(self, Edge::elsewhere(head, here.distance_to(there)));
        }
        Ok(())
    }
}
