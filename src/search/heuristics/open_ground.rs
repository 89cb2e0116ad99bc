//! The default heuristic: the cost of crossing open ground at the minimum rate, derived from the
//! moves.
//!
//! Take any weighted sum of the distances down and across, and scale it so that no move changes the
//! sum by more than the move's length. Then no path is shorter than that sum. The larger of two
//! such sums is exact for four ways, eight ways and hexes. For eight ways the sums are
//! `down + (√2 - 1) across` and `(√2 - 1) down + across`, and the larger is the octile distance.

use super::Heuristic;
use super::goal_boxes::{GoalBox, boxes_around};
use crate::grid::Pos;
use crate::moves::{Board, Coords, Frame, Offset, Pattern};
use crate::search::{Area, Goals, Graph};
use crate::support::{greater, lesser};
use crate::tuning::FEW_LINKS;

/// The weights of the distance down and of the distance across in a sum.
type Coefficients = [f64; 2];

/// A lower bound on the cost to the nearest goal, which ignores walls.
#[derive(Clone)]
pub(crate) struct OpenGround {
    frame: Frame,
    sums: [Coefficients; 2],
    min_rate: f64,
    /// The distance after which the board repeats along each axis, or infinity if it does not wrap.
    periods: [f64; 2],
    /// Whether a diagonal is as short as a straight step, so that zigzags tie with straight paths.
    do_lines_tie: bool,
    target: Target,
}

#[derive(Clone)]
enum Target {
    Nowhere,
    /// One goal on a board that has no hexes and does not wrap. This is the common case.
    Cell(Pos),
    /// Boxes around the goals and the links' entrances. With links there may also be a bound on the
    /// folded board, and then the greater of the two bounds is used.
    Boxes(Vec<GoalBox>, Option<Box<Folded>>),
}

/// The goals on the [folded](crate::search::LinkIndex::folded_periods) board, where coordinates are
/// taken modulo `periods` so that both ends of every link are the same cell.
#[derive(Clone)]
struct Folded {
    periods: [f64; 2],
    goals: Vec<GoalBox>,
}

impl OpenGround {
    /// The heuristic that is 0 everywhere.
    pub const NONE: Self = Self {
        frame: Frame { hex: None, wrap: [None; 2] },
        sums: [[0.0; 2]; 2],
        min_rate: 0.0,
        periods: [f64::INFINITY; 2],
        do_lines_tie: false,
        target: Target::Nowhere,
    };

    /// The bound for `goals`, ignoring links. It is 0 everywhere if there are no goals.
    pub fn new(board: &Board, goals: &[u32], min_rate: f64) -> Self {
        // Subnormal costs round too coarsely for a bound to stay below them.
        if goals.is_empty() || !min_rate.is_normal() {
            return Self::NONE;
        }
        let frame = Frame::new(board.layout, &board.moves);
        let pos = |&goal: &u32| board.layout.pos(goal as usize);
        let target = match goals {
            [goal] if frame == Frame::default() => Target::Cell(pos(goal)),
            _ => {
                let mut goals: Vec<Coords> =
                    goals.iter().map(|goal| frame.coords(pos(goal))).collect();
                Target::Boxes(boxes_around(&mut goals, 0.0), None)
            }
        };
        let periods =
            [0, 1].map(|axis| frame.period(axis).map_or(f64::INFINITY, |size| size as f64));
        let do_lines_tie = board.moves.do_lines_tie();
        Self { frame, sums: sums(board, frame), min_rate, periods, do_lines_tie, target }
    }

    /// The bound for a query on a graph, allowing for its links. If a closure picks the goals,
    /// their positions are unknown and the bound is 0.
    pub fn towards(graph: &Graph<'_>, goals: Goals<'_>) -> Self {
        let on_foot = Self::new(
            &graph.board,
            goals.listed().unwrap_or_default(),
            graph.least_rate.for_heuristics,
        );
        if graph.links().is_empty() { on_foot } else { on_foot.with_links(graph) }
    }

    /// Lowers the bound to allow for links. A path that uses links must first reach a link's
    /// entrance. From there it costs at least as much as the cheapest combination of a link and the
    /// open ground from that link's head to a goal.
    fn with_links(self, graph: &Graph<'_>) -> Self {
        if self.is_zero() {
            return self;
        }
        let links = graph.links();
        let mut boxes = self.goal_boxes();
        // Scattered links fold the board into a single cell, which gives no useful bound.
        let periods = links.folded_periods(&graph.board).filter(|&periods| periods != [Some(1); 2]);
        let folded = periods.map(|periods| {
            let periods = periods.map(|period| period.map_or(f64::INFINITY, |size| size as f64));
            Box::new(Folded { periods, goals: boxes.clone() })
        });
        if links.all().len() <= FEW_LINKS {
            let mut beyond = f64::MAX;
            let mut entrances = Vec::new();
            for link in links.all().iter().filter(|link| graph.step_by_link(link).is_some()) {
                beyond = lesser(beyond, link.cost + self.at(|| link.head));
                entrances.push(self.frame.coords(link.tail));
            }
            boxes.extend(boxes_around(&mut entrances, beyond));
        } else {
            let beyond = lesser(links.least_cost + self.after_last_link(graph), f64::MAX);
            boxes.push(self.box_around(links.tails, beyond));
        }
        Self { target: Target::Boxes(boxes, folded), ..self }
    }

    /// The least cost of the open ground between the head of any link and a goal.
    pub fn after_last_link(&self, graph: &Graph<'_>) -> f64 {
        let goals = self.goal_boxes();
        let (rows, cols) = graph.board.layout.dim();
        graph.reversed_links().least_distance(&|mut area| {
            // A square of the quadtree may extend past the grid, and would then wrap round with the
            // board.
            let Pos { row, col } = area.bottom_right;
            area.bottom_right = Pos::new(row.min(rows - 1), col.min(cols - 1));
            let exits = self.box_around(area, 0.0);
            self.via_nearest(&goals, exits.centre, exits.half_size)
        })
    }

    fn goal_boxes(&self) -> Vec<GoalBox> {
        match &self.target {
            Target::Nowhere => Vec::new(),
            Target::Cell(goal) => boxes_around(&mut [self.frame.coords(*goal)], 0.0),
            Target::Boxes(boxes, _) => boxes.clone(),
        }
    }

    fn box_around(&self, area: Area, beyond: f64) -> GoalBox {
        let [low, high] = self.frame.bounds(area.top_left, area.bottom_right);
        GoalBox::spanning(low, high, beyond)
    }

    /// The minimum, over `boxes`, of the cost of open ground to a box plus the remaining cost from
    /// that box. The path may start anywhere within `half_size` of `centre`.
    #[inline(always)]
    fn via_nearest(&self, boxes: &[GoalBox], centre: [f64; 2], half_size: [f64; 2]) -> f64 {
        let cost_via = |goal_box: &GoalBox| {
            let gaps = [0, 1]
                .map(|axis| greater(self.gap(goal_box, axis, centre[axis]) - half_size[axis], 0.0));
            self.min_rate * self.length(gaps) + goal_box.beyond
        };
        boxes.iter().map(cost_via).fold(f64::INFINITY, lesser)
    }

    #[inline(never)]
    fn by_boxes(&self, boxes: &[GoalBox], folded: Option<&Folded>, pos: Pos) -> f64 {
        let [down, across] = self.frame.coords(pos);
        let at = [down as f64, across as f64];
        let unfolded = self.via_nearest(boxes, at, [0.0; 2]);
        folded.map_or(unfolded, |folded| greater(unfolded, self.across_folds(folded, at)))
    }

    #[inline(always)]
    fn across_folds(&self, folded: &Folded, at: [f64; 2]) -> f64 {
        let mut least = f64::INFINITY;
        for goals in &folded.goals {
            let gap = |axis: usize| {
                let period = folded.periods[axis];
                let mut direct = (at[axis] - goals.centre[axis]).abs();
                if direct >= period {
                    // These are whole or half numbers, so this remainder is exact. `%` takes far
                    // longer.
                    direct -= period * f64::from((direct / period) as u32);
                }
                greater(lesser(direct, period - direct) - goals.half_size[axis], 0.0)
            };
            least = lesser(least, self.min_rate * self.length([gap(0), gap(1)]));
        }
        least
    }

    /// How far a coordinate lies outside a box, the shorter way round. The result is 0 or less
    /// inside the box.
    #[inline(always)]
    fn gap(&self, goal_box: &GoalBox, axis: usize, at: f64) -> f64 {
        let direct = (at - goal_box.centre[axis]).abs();
        lesser(direct, self.periods[axis] - direct) - goal_box.half_size[axis]
    }

    /// Whether `pos` may share a row or a column with a goal.
    fn is_in_line(&self, pos: Pos) -> bool {
        match &self.target {
            Target::Nowhere => false,
            Target::Cell(goal) => pos.row == goal.row || pos.col == goal.col,
            Target::Boxes(boxes, _) => boxes.iter().any(|goals| {
                self.gap(goals, 0, pos.row as f64) <= 0.0
                    || self.gap(goals, 1, pos.col as f64) <= 0.0
            }),
        }
    }

    /// A lower bound on the length of any path that covers these distances down and across.
    #[inline(always)]
    fn length(&self, gaps: [f64; 2]) -> f64 {
        greater(sum(self.sums[0], gaps), sum(self.sums[1], gaps))
    }
}

impl Heuristic for OpenGround {
    #[inline(always)]
    fn at(&self, pos: impl FnOnce() -> Pos) -> f64 {
        match &self.target {
            Target::Nowhere => 0.0,
            Target::Cell(goal) => {
                let (down, right) = pos().offset_to(*goal);
                self.min_rate * self.length([(down as f64).abs(), (right as f64).abs()])
            }
            Target::Boxes(boxes, folded) => self.by_boxes(boxes, folded.as_deref(), pos()),
        }
    }

    #[inline(always)]
    fn is_zero(&self) -> bool {
        matches!(self.target, Target::Nowhere)
    }

    /// The scheduler skips a block that can only tie with the best path. So cells in the same row
    /// or column as a goal get a bound that is half a step too low. Then a straight path is found
    /// however many other paths tie with it.
    #[inline(always)]
    fn at_border(&self, pos: Pos) -> f64 {
        let h = self.at(|| pos);
        if self.do_lines_tie && self.is_in_line(pos) { h - self.min_rate / 2.0 } else { h }
    }
}

/// The two sums for a board.
fn sums(board: &Board, frame: Frame) -> [Coefficients; 2] {
    let height = board.moves.length((1, 0));
    let width = board.moves.length((0, 1));
    let diagonal = board.moves.length((1, 1));
    let octile = [[height, diagonal - height], [diagonal - width, width]];
    let unscaled = match board.moves.pattern {
        Pattern::Four => return [[height, width]; 2],
        Pattern::Eight(_) => return octile,
        // One sum counts the staggered rows or columns crossed, plus the half cells along them. The
        // other counts only those crossed.
        Pattern::Hex(hex) if hex.staggers_rows() => [[1.0, 1.0], [1.0, 0.0]],
        Pattern::Hex(_) => [[1.0, 1.0], [0.0, 1.0]],
        Pattern::Leaps(_) => octile,
    };
    unscaled.map(|coefficients| scaled_to_moves(coefficients, board, frame))
}

/// Scales a sum so that no move changes it by more than the move's length, and some move by exactly
/// that.
fn scaled_to_moves(coefficients: Coefficients, board: &Board, frame: Frame) -> Coefficients {
    let moves = &board.moves;
    let start = Pos::new(0, 0);
    let gain_per_length = |offset: Offset| {
        let from = frame.coords(start);
        let to = frame.coords(start.shifted(offset));
        let gaps = [0, 1].map(|axis| (to[axis] - from[axis]).abs() as f64);
        sum(coefficients, gaps) / moves.length(offset)
    };
    let offsets = (0..moves.count()).map(|direction| moves.offset(direction));
    let most = offsets
        .filter(|&offset| moves.exists(start, offset))
        .map(gain_per_length)
        .fold(0.0, f64::max);
    // If no move changes this sum, it is 0 for every goal that can be reached.
    coefficients.map(|coefficient| if most > 0.0 { coefficient / most } else { 0.0 })
}

#[inline(always)]
fn sum(coefficients: Coefficients, gaps: [f64; 2]) -> f64 {
    coefficients[0] * gaps[0] + coefficients[1] * gaps[1]
}
