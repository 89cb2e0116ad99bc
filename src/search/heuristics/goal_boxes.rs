//! Covers many cells with a few boxes, so that bounding the distance to the nearest cell takes the
//! same time however many cells there are.

use crate::moves::Coords;
use crate::tuning::GOAL_BOX_SPLITS;

/// A box around some goals, or around the entrances of some links.
#[derive(Clone)]
pub(super) struct GoalBox {
    pub centre: [f64; 2],
    pub half_size: [f64; 2],
    /// A lower bound on the remaining cost from inside the box.
    pub beyond: f64,
}

impl GoalBox {
    /// The box from one corner to another.
    pub fn spanning(low: Coords, high: Coords, beyond: f64) -> Self {
        let centre = [0, 1].map(|axis| (high[axis] + low[axis]) as f64 / 2.0);
        let half_size = [0, 1].map(|axis| (high[axis] - low[axis]) as f64 / 2.0);
        Self { centre, half_size, beyond }
    }
}

/// Boxes that cover all of `cells`, each with a remaining cost of `beyond`.
pub(super) fn boxes_around(cells: &mut [Coords], beyond: f64) -> Vec<GoalBox> {
    let mut boxes = Vec::new();
    cover(cells, GOAL_BOX_SPLITS, beyond, &mut boxes);
    boxes
}

/// Adds boxes that cover all of `cells`. Their bounding box is halved across its longer side,
/// recursively, up to `splits` times.
fn cover(cells: &mut [Coords], splits: u32, beyond: f64, boxes: &mut Vec<GoalBox>) {
    let Some(&first) = cells.first() else { return };
    let extreme = |pick: fn(i64, i64) -> i64| {
        cells.iter().fold(first, |a, b| [pick(a[0], b[0]), pick(a[1], b[1])])
    };
    let low = extreme(i64::min);
    let high = extreme(i64::max);
    if splits == 0 || low == high {
        return boxes.push(GoalBox::spanning(low, high, beyond));
    }
    let longer_axis = usize::from(high[1] - low[1] > high[0] - low[0]);
    let middle = (low[longer_axis] + high[longer_axis]) / 2;
    let mut lower_count = 0;
    for nth in 0..cells.len() {
        if cells[nth][longer_axis] <= middle {
            cells.swap(lower_count, nth);
            lower_count += 1;
        }
    }
    let (lower, higher) = cells.split_at_mut(lower_count);
    cover(lower, splits - 1, beyond, boxes);
    cover(higher, splits - 1, beyond, boxes);
}
