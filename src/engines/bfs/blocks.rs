//! The rule's answers for one block, moving four ways.
//!
//! A run of cells is compared into a run of bytes with no test in between, which the compiler
//! vectorises for ordinary closures. At the border, the nearest square whose steps all stay in the
//! grid is read, and slid into place; so there is one loop for every block.

use crate::engines::graph::{Graph, heading};
use crate::results::{BLOCK, BlockExits};
use crate::rules::{CostRule, KING, Offset};
use crate::values::{Layout, Pos};

/// Whether blocks can be read from the grid: it needs room for one, and a step.
pub(in crate::engines) fn fit(layout: Layout) -> bool {
    layout.rows > BLOCK && layout.cols > BLOCK
}

/// Sets the exits of the block whose top left cell is `corner`.
pub(in crate::engines) fn read<T, R: CostRule<T>, const BACK: bool>(
    graph: &Graph<T, R, BACK>,
    corner: Pos,
    exits: &mut BlockExits,
) {
    read_move::<T, R, BACK, 0>(graph, corner, exits);
    read_move::<T, R, BACK, 1>(graph, corner, exits);
    read_move::<T, R, BACK, 2>(graph, corner, exits);
    read_move::<T, R, BACK, 3>(graph, corner, exits);
}

#[inline(always)]
fn read_move<T, R: CostRule<T>, const BACK: bool, const LINK: usize>(
    graph: &Graph<T, R, BACK>,
    corner: Pos,
    exits: &mut BlockExits,
) {
    let (Layout { rows, cols, .. }, (down, right)) = (graph.board.layout, heading::<BACK>(LINK));
    let inside = |at: usize, by: isize, size: usize| {
        at.max(usize::from(by < 0)).min(size - BLOCK - usize::from(by > 0))
    };
    let origin = Pos::new(inside(corner.row, down, rows), inside(corner.col, right, cols));
    if origin == corner {
        ask::<T, R, BACK, LINK>(graph, origin, exits);
    } else {
        let mut legal = BlockExits::default();
        ask::<T, R, BACK, LINK>(graph, origin, &mut legal);
        slide(&legal, corner.offset_to(origin), exits);
    }
}

/// Sets bit `LINK` for each cell of a square that may be left by that move. Inlined, it would lose
/// the knowledge that `bytes` is not the grid, and with it the vector code.
#[inline(never)]
fn ask<T, R: CostRule<T>, const BACK: bool, const LINK: usize>(
    graph: &Graph<T, R, BACK>,
    origin: Pos,
    bytes: &mut BlockExits,
) {
    let (layout, heading) = (graph.board.layout, heading::<BACK>(LINK));
    let rows = |first: Pos| {
        let cells = &graph.cells[layout.index(first)..][..(BLOCK - 1) * layout.stride() + BLOCK];
        move |row: usize| &cells[row * layout.stride()..][..BLOCK]
    };
    let (near, far) = (rows(origin), rows(origin.shifted(heading)));
    for (row, bytes) in bytes.iter_mut().enumerate() {
        let (near, far) = (near(row), far(row));
        for col in 0..BLOCK {
            let pos = Pos::new(origin.row + row, origin.col + col);
            let (near, far) = ((&near[col], pos), (&far[col], pos.shifted(heading)));
            bytes[col] |= u8::from(graph.rate(near, far, KING[LINK], 1.0).is_some()) << LINK;
        }
    }
}

/// Adds `legal`, moved down and right, to `exits`.
fn slide(legal: &BlockExits, (down, right): Offset, exits: &mut BlockExits) {
    let bits = 8 * right.unsigned_abs() as u32;
    for (row, legal) in (down..).zip(legal) {
        if let Some(exits) = exits.get_mut(row as usize) {
            let legal = u128::from_le_bytes(*legal);
            let moved = if right < 0 { legal.unbounded_shr(bits) } else { legal << bits };
            *exits = (u128::from_le_bytes(*exits) | moved).to_le_bytes();
        }
    }
}
