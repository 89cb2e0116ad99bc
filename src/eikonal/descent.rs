//! Descends a cost surface: gives a steering direction for each cell, and traces a line from any
//! cell to a source.
//!
//! A *plateau* is a group of cells with equal values, joined by steps that cost nothing or were
//! lost in rounding. Ground is *even* where a square of four cells is open and their costs are
//! similar. [`Upwind`] defines the offsets `ahead` and `aside`.

use std::sync::OnceLock;

use super::{Upwind, UpwindKind, Values};
use crate::engines::Reached;
use crate::grid::{Point, Pos};
use crate::moves::{KING, Offset};
use crate::support::{Paged, greater, lesser, trace_into};

/// A line stays this far inside its cells, so that it never runs along the edge of an expensive
/// cell.
const INSET: f64 = 1e-6;

/// A surface's values, with what is needed to descend them.
#[derive(Clone)]
pub(crate) struct Slopes {
    pub values: Values,
    /// For each cell's index, the number of steps from the cell to its plateau's exit. It is
    /// computed on first use.
    plateau_depths: OnceLock<Paged<u32>>,
}

/// Orders cells by value, and then by the number of steps to their plateau's exit. A cell's value
/// always came from cells at lower levels.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Level(f64, u32);

impl Slopes {
    pub fn new(values: Values) -> Self {
        Self { values, plateau_depths: OnceLock::new() }
    }

    /// A unit vector, measured in cells, that an agent may follow from anywhere in `cell`.
    ///
    /// An agent leaves a cell through a side, so it cannot take a diagonal step as the search did.
    /// It goes through the cell ahead instead, which may be higher. That cell is then a *bridge*,
    /// and its direction must lead to a cell lower than the one that the agent came from. The
    /// agent's level therefore falls at least every second cell, so the agent reaches a source.
    pub fn direction(&self, cell: Pos) -> Option<(f64, f64)> {
        let upwind = self.upwind(cell);
        if !self.values.board.layout.contains(cell)
            || upwind.is_none() && self.values.get(cell).is_some()
        {
            return None;
        }
        let level = |offset| self.level(cell.shifted(offset));
        let lowest =
            |a: &Offset, b: &Offset| level(*a).partial_cmp(&level(*b)).expect("no value is NaN");
        let sides = || KING[..4].iter().copied();
        let leads_here = |&(down, right): &Offset| {
            self.upwind(cell.shifted((down, right)))
                .is_some_and(|from| from.ahead == (-down, -right))
        };
        // If `cell` is a bridge, find the lowest of the neighbours that lead up into it.
        let climbs_from =
            sides().filter(leads_here).min_by(lowest).filter(|&from| level(from) <= level((0, 0)));
        let is_below = |offset| level(offset) < level(climbs_from.unwrap_or((0, 0)));

        let way = match upwind {
            Some(upwind @ Upwind { ahead, aside, is_even: true, .. })
                if [ahead, aside, upwind.diagonal()].into_iter().all(is_below) =>
            {
                self.steepest_way(cell, upwind)
            }
            Some(upwind) if climbs_from.is_none() || is_below(upwind.ahead) => {
                as_vector(upwind.ahead)
            }
            // A bridge always has a neighbour that is low enough: the cell at the other end of the
            // diagonal step.
            _ if climbs_from.is_some() => as_vector(sides().min_by(lowest)?),
            // The cell was not reached, and is not a bridge.
            _ => return None,
        };
        let length = Point::default().distance_to(way);
        Some((way.row / length, way.col / length))
    }

    /// The points of the line from a cell's centre to its source's centre, or `None` if the cell
    /// was not reached.
    ///
    /// On even ground the line follows the steepest descent. Elsewhere it goes from centre to
    /// centre, by the step closest to the steepest descent, and so pays exactly what the search
    /// charges for that step. On square cells the step is at most 22.5° off, so it costs at most
    /// 8.2% more than the fall in value.
    pub fn line(&self, mut cell: Pos) -> Option<Vec<Point>> {
        self.values.get(cell)?;
        let mut at = Point::from(cell);
        let mut points = vec![at];
        while let Some(upwind) = self.upwind(cell) {
            (cell, at) = match upwind.kind {
                UpwindKind::Straight => centre_of(cell.shifted(upwind.ahead)),
                UpwindKind::Diagonal => centre_of(cell.shifted(upwind.diagonal())),
                UpwindKind::Between => self.cross(cell, at, upwind),
            };
            points.push(at);
        }
        Some(points)
    }

    /// Extends a line from the point `at` in `cell`, whose value was interpolated between two other
    /// cells. Returns the next cell and the next point.
    fn cross(&self, cell: Pos, at: Point, upwind: Upwind) -> (Pos, Point) {
        let Upwind { ahead, aside, .. } = upwind;
        let way = self.steepest_way(cell, upwind);
        let [straight, diagonal] = [ahead, upwind.diagonal()].map(|offset| cell.shifted(offset));

        // `share` is where the steepest descent from `at` meets the segment between those two
        // cells' centres: 0 at the straight cell and 1 at the diagonal cell. It is the sideways
        // drift on the way to that segment, minus the sideways distance to the straight cell's
        // centre.
        let to_straight = between(at, straight.into());
        let share = dot(way, as_vector(aside)) * dot(to_straight, as_vector(ahead))
            - dot(to_straight, as_vector(aside));
        let (next, beside_centre) =
            if share < 0.5 { (straight, share) } else { (diagonal, share - 1.0) };
        // The line may leave the centres only while the ground stays even, and falls towards the
        // same diagonal.
        let is_smooth = |other: Upwind| {
            other.kind == UpwindKind::Between
                && other.is_even
                && other.diagonal() == upwind.diagonal()
        };
        if is_smooth(upwind) && self.upwind(next).is_some_and(is_smooth) {
            return (
                next,
                moved(next.into(), aside, beside_centre.clamp(INSET - 0.5, 0.5 - INSET)),
            );
        }

        let on_ground = |way: Point| {
            let moves = &self.values.board.moves;
            Point::new(way.row * moves.length((1, 0)), way.col * moves.length((0, 1)))
        };
        let alignment = |next: Pos| {
            let leg = on_ground(between(at, next.into()));
            dot(leg, on_ground(way)) / Point::default().distance_to(leg)
        };
        centre_of(if alignment(straight) >= alignment(diagonal) { straight } else { diagonal })
    }

    /// The direction of steepest descent, as a vector that goes one cell ahead and from 0 to 1 cell
    /// aside.
    fn steepest_way(&self, cell: Pos, upwind: Upwind) -> Point {
        let Upwind { ahead, aside, .. } = upwind;
        let drift = match upwind.kind {
            UpwindKind::Straight => 0.0,
            UpwindKind::Diagonal => 1.0,
            UpwindKind::Between => {
                let value = |offset| self.value(cell.shifted(offset));
                let fall_ahead = value((0, 0)) - value(ahead);
                let fall_aside = value(ahead) - value(upwind.diagonal());
                // Each fall in value is divided by its step's length twice: once to give the
                // gradient, and again to convert the gradient from ground units to cells.
                let stretch =
                    self.values.board.moves.length(ahead) / self.values.board.moves.length(aside);
                // Unlike `clamp`, these turn NaN into a number.
                greater(lesser(fall_aside / fall_ahead * stretch * stretch, 1.0), 0.0)
            }
        };
        moved(as_vector(ahead), aside, drift)
    }

    /// Where a cell's value came from. Returns `None` at a source, and at a cell that was not
    /// reached.
    fn upwind(&self, cell: Pos) -> Option<Upwind> {
        self.values.upwind(cell)
    }

    fn value(&self, cell: Pos) -> f64 {
        self.values.get(cell).unwrap_or(f64::INFINITY)
    }

    fn level(&self, cell: Pos) -> Level {
        let depth = self.parent_on_plateau(cell).map_or(0, |_| {
            let depths = self.plateau_depths.get_or_init(|| self.measure_plateaus());
            depths.get(self.values.board.layout.index(cell))
        });
        Level(self.value(cell), depth)
    }

    /// The cell that this cell's value came from, if the two values are equal.
    fn parent_on_plateau(&self, cell: Pos) -> Option<Pos> {
        let upwind = self.upwind(cell)?;
        let parent = cell.shifted(match upwind.kind {
            UpwindKind::Straight => upwind.ahead,
            UpwindKind::Diagonal | UpwindKind::Between => upwind.diagonal(),
        });
        (self.value(parent) == self.value(cell)).then_some(parent)
    }

    fn measure_plateaus(&self) -> Paged<u32> {
        let layout = self.values.board.layout;
        let mut depths = Paged::default();
        depths.cover(layout.len());
        let mut unmeasured = Vec::new();
        Reached::<f64>::new(&self.values).for_each(|(cell, _)| {
            let parent =
                |cell| self.parent_on_plateau(cell).filter(|_| depths.get(layout.index(cell)) == 0);
            trace_into(&mut unmeasured, cell, parent);
            let known = unmeasured.pop().map_or(0, |last| depths.get(layout.index(last)));
            for (depth, cell) in (known + 1..).zip(unmeasured.drain(..).rev()) {
                *depths.get_mut(layout.index(cell)) = depth;
            }
        });
        depths
    }
}

fn centre_of(cell: Pos) -> (Pos, Point) {
    (cell, cell.into())
}

fn as_vector(offset: Offset) -> Point {
    moved(Point::default(), offset, 1.0)
}

fn between(from: Point, to: Point) -> Point {
    Point::new(to.row - from.row, to.col - from.col)
}

fn dot(a: Point, b: Point) -> f64 {
    a.row * b.row + a.col * b.col
}

fn moved(point: Point, offset: Offset, times: f64) -> Point {
    let (down, right) = offset;
    Point::new(point.row + down as f64 * times, point.col + right as f64 * times)
}
