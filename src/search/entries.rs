//! The rule's answers for a whole grid, as one byte a cell: bit `n` is set if the search may enter
//! the cell in direction `n`.
//!
//! Asking about one move for a whole row at a time lets the compiler vectorise ordinary closures,
//! and leaves the flood with no generic code and no branches on the rule.

use fearless_simd::{Level, prelude::*, u8x16};

use crate::geometry::{Board, Corners, KING};
use crate::rules::CostRule;
use crate::space::Graph;
use crate::storage::with_simd;
use crate::values::Pos;

/// The cells in a vector.
const RUN: usize = 16;

/// For boards of adjacent moves. A move across a wrapping edge is recorded both in the cell that
/// it enters and in the fringe cell that it would enter if the board went on.
pub(super) fn entries<T, R: CostRule<T>, const BACK: bool>(graph: &Graph<T, R, BACK>) -> Vec<u8> {
    let Board { layout, ref moves, .. } = graph.board;
    // The last vector of a row may overhang the fringe.
    let mut entries = vec![0; layout.len() + RUN];
    for row in 0..layout.rows {
        let bytes = &mut entries[layout.row(row)];
        macro_rules! ask {
            ($($direction:literal)+) => {$(ask_row::<T, R, BACK, $direction>(graph, row, bytes);)+};
        }
        ask!(0 1 2 3);
        if moves.count() == 8 {
            ask!(4 5 6 7);
        }
    }
    if moves.corners() != Corners::Squeeze {
        apply_corners(&graph.board, &mut entries);
    }
    if moves.wrap.is_some() {
        add_seams(graph, &mut entries);
    }
    entries.truncate(layout.len());
    entries
}

#[inline(always)]
fn ask_row<T, R: CostRule<T>, const BACK: bool, const DIRECTION: usize>(
    graph: &Graph<T, R, BACK>,
    row: usize,
    bytes: &mut [u8],
) {
    let Board { layout, ref moves, .. } = graph.board;
    let offset = KING[DIRECTION];
    let back = if BACK { offset } else { (-offset.0, -offset.1) };
    // The first cell of the row that has a cell behind it.
    let first = Pos::new(row, usize::from(back.1 < 0));
    if !layout.contains(first.shifted(back)) {
        return;
    }
    let count = layout.cols - usize::from(back.1 != 0);
    let far = &graph.cells[layout.index(first)..][..count];
    let near = &graph.cells[layout.index(first.shifted(back))..][..count];
    let bytes = &mut bytes[first.col..][..count];
    let length = moves.length(offset);
    let is_legal = |at: usize| {
        let pos = Pos::new(row, first.col + at);
        graph.rate((&near[at], pos.shifted(back)), (&far[at], pos), offset, length).is_some()
    };
    // On hexes, a diagonal exists for all of a row, for none of it, or for every other cell.
    let exists = [0, 1].map(|at| {
        let pos = first.shifted((0, at));
        moves.exists(if BACK { pos } else { pos.shifted(back) }, offset)
    });
    if exists == [true; 2] {
        for (at, byte) in bytes.iter_mut().enumerate() {
            *byte |= u8::from(is_legal(at)) << DIRECTION;
        }
    } else if let Some(start) = exists.iter().position(|&exists| exists) {
        for at in (start..count).step_by(2) {
            bytes[at] |= u8::from(is_legal(at)) << DIRECTION;
        }
    }
}

/// Clears each diagonal whose corner rule fails, judging by the straight moves around it.
fn apply_corners(board: &Board, entries: &mut [u8]) {
    let (layout, corners) = (board.layout, board.moves.corners());
    let mut kept = vec![[0; RUN]; layout.cols.div_ceil(RUN)];
    with_simd!(Level::new(), simd => for row in (0..layout.rows).map(|row| layout.row(row)) {
        for (start, kept) in row.clone().step_by(RUN).zip(&mut kept) {
            let mut beside = [u8x16::from_slice(simd, &entries[start..][..RUN]); 4];
            let run = beside[0];
            for (leg, beside) in beside.iter_mut().enumerate() {
                let behind = start.wrapping_add_signed(-layout.delta(board.heading(leg)));
                *beside = u8x16::from_slice(simd, &entries[behind..][..RUN]);
            }
            corners.restrict(run, beside).store_array(kept);
        }
        entries[row].copy_from_slice(&kept.as_flattened()[..layout.cols]);
    });
}

fn add_seams<T, R: CostRule<T>, const BACK: bool>(graph: &Graph<T, R, BACK>, entries: &mut [u8]) {
    let layout = graph.board.layout;
    for index in layout.border().filter(|&index| graph.is_open(&graph.cells[index])) {
        graph.edges(index as u32, |edge| {
            if let Some(direction) = edge.parent.direction() {
                let delta = layout.delta(graph.board.heading(direction));
                entries[edge.far as usize] |= 1 << direction;
                entries[index.wrapping_add_signed(delta)] |= 1 << direction;
            }
        });
    }
}
