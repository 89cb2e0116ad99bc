//! `path_toward`, for any engine.
//!
//! The open cells nearest the target are tried first, so a target just inside a wall usually costs
//! one path search. The scan for those cells alternates with attempts to search everything that the
//! sources reach, under a growing budget. So a target deep inside walls costs no more than a few
//! such searches.
//!
//! If the nearest cells prove to be in a [`Pocket`] that holds no source, the whole pocket is ruled
//! out and the scan goes on. So a target in a small shut room costs a few path searches too. If a
//! search fails without such a pocket, or too many have been ruled out, a whole field is computed.
//! The path then goes to the field's cell that is nearest the target.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::Path;
use crate::Error;
use crate::grid::Pos;
use crate::kernels::{Found, Plan, Pocket, TracedPath};
use crate::moves::{Board, Frame};
use crate::search::{Goals, Graph, Heuristic, OpenGround, Query};
use crate::tuning::{
    NEAR_A_POCKET, SCANS_PER_EXPANSION, TOWARD_BUDGET_GROWTH, TOWARD_FIRST_BUDGET,
    TOWARD_LONGEST_DETOUR, TOWARD_MOST_POCKETS, TOWARD_MOST_SEARCHES, TOWARD_SINGLE_GOALS,
};

/// The path to `target`, or else to the reachable cell that is nearest to it. Ties go to the
/// cheapest cell, and then to the first in reading order.
pub(crate) fn toward(
    plan: Plan,
    graph: &Graph<'_>,
    sources: &[u32],
    target: Pos,
    limit: f64,
) -> Result<Option<Path>, Error> {
    // A cell whose total overflows counts as unreachable here, and is not an error.
    let limit = limit.min(f64::MAX);
    let is_open = |pos| graph.is_open(graph.board.layout.index(pos) as u32);
    let best_of = |goals: &[u32]| {
        let query = Query::path(sources, Goals::Listed(goals), limit).looking_back();
        let outcome = match plan {
            Plan::Steps(_) if (2..=TOWARD_SINGLE_GOALS).contains(&goals.len()) => {
                best_of_each(plan, graph, query)?
            }
            _ => best_of_all(plan, graph, query)?,
        };
        Ok(outcome.map(|traced| Path::along(&graph.board, traced)))
    };
    toward_by(plan, graph, Query::field(sources, limit), target, &is_open, &best_of)
}

/// A search for some goals, which are in ascending order.
type BestOf<'a> = &'a dyn Fn(&[u32]) -> Result<Outcome<Path>, Error>;

/// [`toward`], for a caller that has its own search for paths.
///
/// - `plan` and `field` find every cell that the sources reach, where that is needed.
/// - `may_reach` is true of all those cells, and false of every wall.
pub(crate) fn toward_by(
    plan: Plan,
    graph: &Graph<'_>,
    field: Query<'_>,
    target: Pos,
    may_reach: &dyn Fn(Pos) -> bool,
    best_of: BestOf<'_>,
) -> Result<Option<Path>, Error> {
    let board = &graph.board;
    let layout = board.layout;
    layout.checked_index(target)?;
    let sources = field.roots;

    let mut scanned = 0;
    let mut budget = TOWARD_FIRST_BUDGET;
    let mut scan = Scan { board, centre: target, reach: [0; 2] };
    // The scanned cells that may be reached, less those in `pockets`.
    let mut candidates = Vec::from_iter(may_reach(target).then_some(target));
    let mut pockets: Vec<Box<Pocket>> = Vec::new();
    let mut searches = 0;
    loop {
        let mut nearest = Nearest::new(board, target);
        candidates.iter().for_each(|&pos| nearest.consider(pos));
        while let Some(axis) = scan.next_axis(&nearest) {
            scan.widen(axis, &mut |pos| {
                scanned += 1;
                let is_shut_in = pockets.iter().any(|pocket| pocket.contains(layout, pos));
                if !is_shut_in && may_reach(pos) {
                    candidates.push(pos);
                    nearest.consider(pos);
                }
            });
            if scanned > SCANS_PER_EXPANSION * budget {
                // If the sources reach few cells, it is quicker to choose among those than to scan
                // on.
                if let Some(found) = plan.run_within(graph, field, budget)? {
                    return Ok(nearest_reached(graph, found, target));
                }
                budget *= TOWARD_BUDGET_GROWTH;
            }
        }

        let goals = nearest.into_indices(board);
        // Beside one shut room there is often another. So once there is a pocket, flood back from
        // the new goals first, which is quicker than a forward search that fails.
        let mut pocket =
            pockets.first().and_then(|_| Pocket::shutting_out(graph, sources, &goals, 0));
        if pocket.is_none() {
            searches += 1;
            match best_of(&goals)? {
                Ok(best) => return Ok(Some(best)),
                Err(shut_in) => pocket = shut_in,
            }
        }
        match pocket {
            Some(pocket)
                if pockets.len() < TOWARD_MOST_POCKETS && searches < TOWARD_MOST_SEARCHES =>
            {
                candidates.retain(|&pos| !pocket.contains(layout, pos));
                pockets.push(pocket);
            }
            _ => return Ok(nearest_reached(graph, plan.run(graph, field)?, target)),
        }
    }
}

/// `Ok` has the path to the cheapest goal, or to the first in reading order of those that tie.
/// `Err` means that a search failed, though maybe not for every goal. It has the pocket, if any,
/// that showed that search's goals to be shut in.
type Outcome<P = TracedPath> = Result<P, Option<Box<Pocket>>>;

fn path_or_pocket(mut found: Found) -> Outcome {
    let pocket = found.pocket.take();
    found.into_path().ok_or(pocket)
}

/// Searches for all of a query's listed goals at once.
fn best_of_all(plan: Plan, graph: &Graph<'_>, query: Query<'_>) -> Result<Outcome, Error> {
    let best = match path_or_pocket(plan.run(graph, query)?) {
        Ok(best) => best,
        failure => return Ok(failure),
    };
    // One more search checks whether a goal that comes earlier in reading order is as cheap. A
    // traced path starts at its goal.
    let goals = query.goals.listed().unwrap_or_default();
    let end = graph.board.layout.index(best.cells[0]) as u32;
    let earlier = match goals.partition_point(|&goal| goal < end) {
        0 => return Ok(Ok(best)),
        count => Goals::Listed(&goals[..count]),
    };
    let as_cheap = query.limit.min(graph.precision.upper_bound(best.cost));
    let tied =
        plan.run(graph, Query::path(query.roots, earlier, as_cheap).with_ties(graph.precision))?;
    Ok(Ok(tied.into_path().unwrap_or(best)))
}

/// Searches for a query's listed goals one at a time, by steps. It starts with the goal that looks
/// nearest to the first root, whose steps then limit the searches for the others. If that goal
/// proves to be shut in, the others are not tried. If it has no fairly direct path, this falls back
/// to [`best_of_all`].
fn best_of_each(plan: Plan, graph: &Graph<'_>, query: Query<'_>) -> Result<Outcome, Error> {
    let layout = graph.board.layout;
    let goals = query.goals.listed().unwrap_or_default();
    let from_roots = OpenGround::new(&graph.board, &query.roots[..query.roots.len().min(1)], 1.0);
    let distance = |goal: u32| from_roots.at(|| layout.pos(goal as usize));
    let Some(first) = goals.iter().min_by_key(|&&goal| distance(goal).to_bits()) else {
        return Ok(Err(None));
    };
    let only = |goal| Goals::Listed(std::slice::from_ref(goal));
    let direct = TOWARD_LONGEST_DETOUR * distance(*first) + 2.0 * NEAR_A_POCKET as f64;
    let limit = query.limit.min(direct.floor());
    let found = plan.run(graph, Query { goals: only(first), limit, ..query })?;
    let mut best = match path_or_pocket(found) {
        Ok(best) => best,
        Err(None) => return best_of_all(plan, graph, query),
        shut_in => return Ok(shut_in),
    };
    for goal in goals.iter().filter(|&goal| goal != first) {
        let is_later = layout.pos(*goal as usize) > best.cells[0];
        let limit = best.cost - f64::from(is_later);
        if limit >= 0.0 {
            best = plan
                .run(graph, Query { goals: only(goal), limit, ..query })?
                .into_path()
                .unwrap_or(best);
        }
    }
    Ok(Ok(best))
}

/// The path to the cell of a complete field that is nearest to `target`, with ties broken as in
/// [`toward`].
fn nearest_reached(graph: &Graph<'_>, found: Found, target: Pos) -> Option<Path> {
    let board = &graph.board;
    let tree = found.into_tree();
    let mut nearest = Nearest::new(board, target);
    tree.for_each_reached(&mut |pos| nearest.consider(pos));
    let cost = |pos: Pos| tree.get(pos).unwrap_or(f64::INFINITY);
    let least = nearest.cells.iter().map(|&pos| cost(pos)).fold(f64::INFINITY, f64::min);
    let is_cheapest = |&pos: &Pos| cost(pos) <= graph.precision.upper_bound(least);
    Some(Path::along(board, tree.trace(nearest.cells.iter().copied().find(is_cheapest)?)?))
}

/// A rectangle of cells around a centre, which grows by two rows or two columns at a time.
struct Scan<'a> {
    board: &'a Board,
    centre: Pos,
    /// How many rows, and how many columns, it covers on each side of the centre.
    reach: [usize; 2],
}

impl Scan<'_> {
    /// The axis along which the nearest cells outside the rectangle lie. `None` if no such cell can
    /// be as near as those found so far.
    fn next_axis(&self, nearest: &Nearest) -> Option<usize> {
        let gaps = |axis: usize| nearest.frame.least_squared_gaps(axis, self.reach[axis] + 1);
        let has_more = |axis: usize| {
            self.offsets(axis, self.reach[axis] + 1) != self.offsets(axis, self.reach[axis])
        };
        let axes = [0, 1]
            .into_iter()
            .filter(|&axis| has_more(axis) && nearest.compare_to_best(gaps(axis)).is_le());
        axes.min_by(|&a, &b| nearest.compare(gaps(a), gaps(b)))
    }

    /// Grows along an axis, and calls `visit` with each cell that this adds.
    fn widen(&mut self, axis: usize, visit: &mut dyn FnMut(Pos)) {
        self.reach[axis] += 1;
        let reach = self.reach[axis];
        let on_board = self.offsets(axis, reach);
        for end in
            [-(reach as isize), reach as isize].into_iter().filter(|end| on_board.contains(end))
        {
            for across in self.offsets(1 - axis, self.reach[1 - axis]) {
                let offset = if axis == 0 { (end, across) } else { (across, end) };
                self.board.shift(self.centre, offset).map(&mut *visit);
            }
        }
    }

    /// The offsets within `reach` along an axis that stay on the board, and do not come round to
    /// the other side.
    fn offsets(&self, axis: usize, reach: usize) -> RangeInclusive<isize> {
        let Board { layout, moves, .. } = self.board;
        let (at, size, wraps) = match axis {
            0 => (self.centre.row, layout.rows, moves.wraps_rows()),
            _ => (self.centre.col, layout.cols, moves.wraps_cols()),
        };
        let before = if wraps { size / 2 } else { at };
        -(before.min(reach) as isize)..=(size - 1 - before).min(reach) as isize
    }
}

/// Collects the cells that are nearest to a target in a straight line, allowing for the height and
/// width of a cell.
struct Nearest {
    frame: Frame,
    /// The squares of a cell's height and width.
    squared_sides: [f64; 2],
    target: Pos,
    cells: Vec<Pos>,
    /// The squared gaps (distances along each axis) between the target and the first of `cells`.
    best: Option<[u64; 2]>,
}

impl Nearest {
    fn new(board: &Board, target: Pos) -> Self {
        let frame = Frame::new(board.layout, &board.moves);
        let squared_sides =
            [(1, 0), (0, 1)].map(|side| board.moves.length(side)).map(|side| side * side);
        Self { frame, squared_sides, target, cells: Vec::new(), best: None }
    }

    /// Orders two distances, each given as its squared gaps.
    fn compare(&self, a: [u64; 2], b: [u64; 2]) -> Ordering {
        // The whole numbers are subtracted first, so that a long distance does not hide a small
        // difference.
        let excess =
            |axis: usize| (a[axis] as i64 - b[axis] as i64) as f64 * self.squared_sides[axis];
        let total = excess(0) + excess(1);
        // Sides such as 0.1 and 0.3 are rounded, and must still tie.
        let rounding = 8.0 * f64::EPSILON * excess(0).abs();
        if total.abs() <= rounding { Ordering::Equal } else { total.total_cmp(&0.0) }
    }

    fn compare_to_best(&self, gaps: [u64; 2]) -> Ordering {
        self.best.map_or(Ordering::Less, |best| self.compare(gaps, best))
    }

    fn consider(&mut self, pos: Pos) {
        let gaps = self.frame.squared_gaps(pos, self.target);
        match self.compare_to_best(gaps) {
            Ordering::Less => {
                self.best = Some(gaps);
                self.cells.clear();
                self.cells.push(pos);
            }
            Ordering::Equal => self.cells.push(pos),
            Ordering::Greater => {}
        }
    }

    fn into_indices(self, board: &Board) -> Vec<u32> {
        let mut cells: Vec<u32> =
            self.cells.iter().map(|&pos| board.layout.index(pos) as u32).collect();
        cells.sort_unstable();
        cells
    }
}
