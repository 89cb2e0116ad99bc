//! `path_toward`, for any engine.
//!
//! The open cells nearest the target are tried first, so a click on a wall usually costs one path.
//! Only if none of them can be reached is everything that can be reached searched.

use crate::results::{Field, Length, Path};
use crate::rules::{Board, Plane};
use crate::values::{Error, Pos};

/// `path` finds a best path to any of some goals, within a cost.
pub(super) fn path_toward<D: Length>(
    board: &Board,
    target: Pos,
    is_open: impl Fn(Pos) -> bool,
    path: impl Fn(&[Pos], f64) -> Result<Option<Path>, Error>,
    field: impl FnOnce() -> Result<Field<D>, Error>,
) -> Result<Option<Path>, Error> {
    board.layout.checked_index(target)?;
    let goals = nearest_open(board, target, is_open);
    let Some(mut best) = path(&goals, f64::INFINITY)? else {
        let field = field()?;
        let ends = nearest(board, target, field.iter().map(|(pos, _)| pos));
        let cost = |pos: &Pos| field.get(*pos).map_or(f64::INFINITY, Into::into);
        let limit = but_for_rounding(ends.iter().map(cost).fold(f64::INFINITY, f64::min));
        return Ok(ends.into_iter().find(|pos| cost(pos) <= limit).and_then(|end| field.path(end)));
    };
    let limit = but_for_rounding(best.cost());
    while let earlier @ [_, ..] = &goals[..goals.partition_point(|&goal| goal < best.end())]
        && let Some(path) = path(earlier, limit)?
    {
        best = path;
    }
    Ok(Some(best))
}

/// The most that a sum equal to `cost` may come to in another order. Whole costs stay distinct.
fn but_for_rounding(cost: f64) -> f64 {
    cost + (cost * 1e-12).min(0.25)
}

/// Looks in ever larger squares around `target`.
fn nearest_open(board: &Board, target: Pos, is_open: impl Fn(Pos) -> bool) -> Vec<Pos> {
    let (rows, cols) = board.layout.dim();
    let within = |radius: usize| {
        let span = move |size: usize| -(radius.min(size) as isize)..=radius.min(size) as isize;
        let offsets = span(rows).flat_map(move |down| span(cols).map(move |right| (down, right)));
        offsets.filter_map(|offset| board.shift(target, offset)).filter(|&pos| is_open(pos))
    };
    let mut radius = 0;
    while within(radius).next().is_none() && radius < rows.max(cols) {
        radius = 2 * radius + 1;
    }
    // A cell in the square's corner is farther than some just outside its sides.
    nearest(board, target, within(radius.saturating_mul(2)))
}

/// Those of `cells` that are nearest `target` as the crow flies, in reading order.
fn nearest(board: &Board, target: Pos, cells: impl Iterator<Item = Pos>) -> Vec<Pos> {
    let plane = Plane::new(board.layout, &board.moves);
    let (mut found, mut least) = (Vec::new(), u64::MAX);
    for pos in cells {
        let distance = plane.squared_distance(pos, target);
        if distance < least {
            found.clear();
            least = distance;
        }
        if distance == least {
            found.push(pos);
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}
