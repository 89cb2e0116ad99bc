//! The steps that a search may skip, if the voxels are cubes that all cost the same, and all 26
//! moves have their true lengths.
//!
//! Two consecutive steps can lie on a shortest path through open space only if the offset of one
//! lies in the box that the other's offset spans. After any other pair, a strictly shorter way
//! leads from the first voxel to the last, inside the box that those two voxels span. So the second
//! step is useless if that box is open. This is the pruning of jump point search (Harabor and
//! Grastien, AAAI 2011), without its jumps or its ties.

use super::moves::ADJACENT;
use crate::support::ones;

const COUNT: usize = 26;

struct Turns {
    /// A bit for each move that may be useless after this one.
    sharp: u32,
    /// By the direction of such a second move, a bit for each move whose end must be open for the
    /// second move to be useless.
    boxes: [u32; COUNT],
}

/// By the direction of the first step.
static TURNS: [Turns; COUNT] = {
    let mut table = [const { Turns { sharp: 0, boxes: [0; COUNT] } }; COUNT];
    let mut nth = 0;
    while nth < COUNT * COUNT * COUNT {
        let [first, second, end] = [nth / COUNT / COUNT, nth / COUNT % COUNT, nth % COUNT];
        let [a, b, c] = ADJACENT[first];
        if !is_between(ADJACENT[first], [0; 3], ADJACENT[second])
            && !is_between(ADJACENT[second], [0; 3], ADJACENT[first])
        {
            table[first].sharp |= 1 << second;
            table[first].boxes[second] |=
                (is_between(ADJACENT[end], [-a, -b, -c], ADJACENT[second]) as u32) << end;
        }
        nth += 1;
    }
    table
};

/// Whether `point` is in the box that has these two corners.
const fn is_between(point: [i32; 3], a: [i32; 3], b: [i32; 3]) -> bool {
    (point[0] - a[0]) * (point[0] - b[0]) <= 0
        && (point[1] - a[1]) * (point[1] - b[1]) <= 0
        && (point[2] - a[2]) * (point[2] - b[2]) <= 0
}

/// A bit for each useless move out of a voxel that was entered in the direction `entered_by`.
/// `open` has a bit for each move whose end is open.
#[inline]
pub(super) fn useless_moves(entered_by: usize, open: u64) -> u64 {
    let Turns { sharp, boxes } = &TURNS[entered_by];
    let walls = !open as u32 & ((1 << COUNT) - 1);
    if walls == 0 {
        return (*sharp).into();
    }
    ones(0, u64::from(*sharp) & open)
        .fold(0, |useless, second| useless | u64::from(boxes[second] & walls == 0) << second)
}
