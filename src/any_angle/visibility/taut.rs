//! The visibility graph as a space to search. From each corner, it offers only the edges that keep
//! the path [taut](super::corner).
//!
//! Those edges depend on where the search came from, so the space reads the labels that the search
//! loop writes.

use std::cell::{Cell, RefCell};
use std::convert::Infallible;

use super::corner::Bearing;
use super::{Corner, Endpoint, Scanner, VisibilityGraph};
use crate::any_angle::tuning::ROUGH_EXEMPT_CORNERS;
use crate::grid::Point;
use crate::search::{Edge, Label, Labels, Space};
use crate::support::{Paged, Pooled, lesser};

/// A path may bend away from the wall by this fraction of its slope and still count as taut. The
/// start can be any point, so rounding can hide a corner behind another corner that the line only
/// just clears.
const TURN_TOLERANCE: f64 = 1e-9;

/// A way is dropped only if it is longer than another by this many cells, which rounding cannot
/// explain.
const CLEAR_LOSS: f64 = 1e-3;

/// Which edges a search takes. [`search`](crate::any_angle::search) says why.
#[derive(Clone, Copy)]
pub(crate) enum Pass<'a> {
    /// All of them.
    Plain,
    /// Those no longer than `reach`, and a few longer ones so that open ground can be crossed. The
    /// pass records the `lengths` that it finds.
    Rough { reach: f64, lengths: &'a RoughLengths },
    /// Only those that could reach their head, and then the goal, within the rough pass's lengths.
    Exact(&'a RoughLengths),
}

/// An upper bound on the length of the shortest way to each node. It takes a quarter of the memory
/// of a search's labels. A node that has no bound holds 0.
pub(crate) struct RoughLengths(RefCell<Paged<f32>>);

impl RoughLengths {
    pub fn new(graph: &VisibilityGraph) -> Self {
        let mut lengths = Paged::default();
        lengths.cover(graph.corner_count() + 1);
        Self(RefCell::new(lengths))
    }

    pub fn set(&self, node: u32, length: f64) {
        *self.0.borrow_mut().get_mut(node as usize) = (length as f32).next_up();
    }

    #[inline]
    fn get(&self, node: u32) -> f64 {
        let length = self.0.borrow().get(node as usize);
        if length == 0.0 { f64::INFINITY } else { length.into() }
    }
}

#[derive(Clone, Copy, Default)]
struct CornerLabel {
    label: Label<f64>,
    sees_goal: bool,
    /// The previous node. A corner that is reached straight from the start names itself.
    from: u32,
}

/// The label of each node. The corners come first, and then the goal.
pub(crate) struct CornerLabels {
    labels: RefCell<Pooled<Paged<CornerLabel>>>,
    gains: Cell<usize>,
}

impl CornerLabels {
    pub fn new(graph: &VisibilityGraph) -> Self {
        let mut labels = Pooled::<Paged<CornerLabel>>::take();
        labels.cover(graph.corner_count() + 1);
        Self { labels: RefCell::new(labels), gains: Cell::new(0) }
    }

    /// How many times a label has been set, including the first time for each node.
    pub fn gains(&self) -> usize {
        self.gains.get()
    }

    /// The length of the shortest way found to a node, if there is any.
    #[inline]
    pub fn length(&self, node: u32) -> Option<f64> {
        Labels::get(&self, node).reached()
    }

    /// Returns `None` for a corner that is reached straight from the start.
    #[inline]
    pub fn parent(&self, node: u32) -> Option<u32> {
        Some(self.labels.borrow().get(node as usize).from).filter(|&from| from != node)
    }
}

impl Labels<f64> for &CornerLabels {
    #[inline(always)]
    fn get(&self, node: u32) -> Label<f64> {
        self.labels.borrow().get(node as usize).label
    }

    #[inline(always)]
    fn set(&mut self, node: u32, label: Label<f64>, from: u32) {
        let mut labels = self.labels.borrow_mut();
        let entry = labels.get_mut(node as usize);
        entry.label = label;
        entry.from = from;
        self.gains.update(|gains| gains + 1);
    }

    #[inline(always)]
    fn close(&mut self, node: u32) {
        self.labels.borrow_mut().get_mut(node as usize).label.close();
    }
}

/// The graph for one query.
pub(crate) struct TautSpace<'a> {
    graph: &'a VisibilityGraph,
    labels: &'a CornerLabels,
    pass: Pass<'a>,
    scanner: Scanner,
    /// A buffer for the edges of a corner that are not cached.
    spare_edges: Vec<u32>,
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
        pass: Pass<'a>,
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
            labels.labels.borrow_mut().get_mut(corner as usize).sees_goal = true;
        }
        let first_corners = tangent_corners(start);
        let goal_node = graph.corner_count() as u32;
        (
            Self {
                graph,
                labels,
                pass,
                scanner,
                spare_edges: Vec::new(),
                start: start.point,
                goal: goal.point,
                goal_node,
            },
            first_corners,
        )
    }

    #[inline(always)]
    pub fn point(&self, node: u32) -> Point {
        self.graph.point_of(node).unwrap_or(self.goal)
    }
}

impl Space for TautSpace<'_> {
    type Error = Infallible;

    #[inline(always)]
    fn expand(&mut self, node: u32, mut visit: impl FnMut(&Self, Edge)) -> Result<(), Infallible> {
        let corner = self.graph.corners[node as usize];
        let here = corner.point();
        let CornerLabel { label, sees_goal, from } = self.labels.labels.borrow().get(node as usize);
        if let Pass::Rough { lengths, .. } = self.pass {
            lengths.set(node, label.distance);
        }
        let before = if from == node { self.start } else { self.point(from) };
        let quadrant = corner.quadrant_ahead(before);
        let ahead = Corner::bearing(quadrant, before, here);
        let widest = Bearing { away: ahead.away * (1.0 + TURN_TOLERANCE), ..ahead };

        // If this corner sees the goal, the straight line there is shortest, so the other edges are
        // skipped. The edge to the goal is passed as a list of one, so that `visit`, which is
        // large, is inlined only once.
        let graph = self.graph;
        let mut spare = std::mem::take(&mut self.spare_edges);
        let to_goal = [self.goal_node];
        let mut scan = |longest_useful: &dyn Fn(u32) -> f64, spare| {
            graph.useful_edges(
                node,
                quadrant,
                widest,
                Some(longest_useful),
                &mut self.scanner,
                spare,
            )
        };
        let heads = match self.pass {
            _ if sees_goal => &to_goal,
            Pass::Plain => graph.edges_of(node, quadrant, widest, &mut self.scanner, &mut spare),
            Pass::Rough { reach, .. } => {
                let exempt = Cell::new(ROUGH_EXEMPT_CORNERS);
                let longest_useful = |_| match exempt.replace(exempt.get().saturating_sub(1)) {
                    0 => reach,
                    _ => f64::INFINITY,
                };
                scan(&longest_useful, &mut spare)
            }
            Pass::Exact(rough) => {
                let whole_line = rough.get(self.goal_node);
                let longest_useful = |head| {
                    let to_goal =
                        graph.point_of(head).map_or(0.0, |point| point.distance_to(self.goal));
                    lesser(rough.get(head), whole_line - to_goal) - label.distance + CLEAR_LOSS
                };
                scan(&longest_useful, &mut spare)
            }
        };
        for &head in heads {
            let there = self.point(head);
            if Corner::bearing(quadrant, here, there).is_wider_than(widest) && !sees_goal {
                break;
            }
            visit(self, Edge::elsewhere(head, here.distance_to(there)));
        }
        self.spare_edges = spare;
        Ok(())
    }
}
