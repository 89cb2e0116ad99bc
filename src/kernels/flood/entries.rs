//! The rule's answers for a whole grid, as one byte a cell. A cell's *entries* have bit `n` set if
//! the search may enter it in direction `n`.
//!
//! Asking about one move for a whole row at a time lets the compiler vectorise ordinary closures,
//! and leaves the flood with no branches on the rule.

use fearless_simd::{prelude::*, u8x16};

use crate::grid::Pos;
use crate::moves::{Board, Corners, EAST, KING};
use crate::search::{Graph, StepKind};
use crate::support::with_simd;

/// The cells in a vector.
const RUN: usize = 16;

/// The entries of every cell, for a board that [suits the flood](super::can_flood). A move across a
/// joined edge is recorded twice: in the cell that it enters, and in the fringe cell that it would
/// enter if the board did not wrap.
pub(crate) fn entries(graph: &Graph<'_>) -> Vec<u8> {
    let Board { layout, ref moves, .. } = graph.board;
    // The last vector of a row may overhang the fringe.
    let mut entries = vec![0; layout.len() + RUN];
    for row in 0..layout.rows {
        for direction in 0..moves.count() {
            read_row(graph, row, direction, &mut entries[layout.row(row)]);
        }
    }
    if moves.corners() != Corners::Squeeze {
        apply_corners(&graph.board, &mut entries);
    }
    if moves.wrap.is_some() {
        add_joined_edges(graph, &mut entries);
    }
    entries.truncate(layout.len());
    entries
}

/// Sets the bit of a direction in each cell of a row that the search may enter by that move.
fn read_row(graph: &Graph<'_>, row: usize, direction: usize, entries: &mut [u8]) {
    let board = &graph.board;
    let (down, right) = board.heading_offset(direction);
    // Only in these columns does the move come from a cell of the grid.
    let cols = right.max(0) as usize..board.layout.cols - (-right).max(0) as usize;
    let first = Pos::new(row, cols.start).shifted((-down, -right));
    if !board.layout.contains(first) {
        return;
    }
    // A cell's entry is the exit of the cell that the move comes from.
    if board.moves.are_adjacent() {
        graph.mark_exits_in_row(first, board.orient(direction), direction, &mut entries[cols]);
    } else {
        let steps = graph.steps_in_direction(first, direction);
        graph.reader.mark_legal_in_line(&steps, KING[EAST], direction, &mut entries[cols]);
    }
}

/// Clears each diagonal whose corner rule fails, judging by the straight moves around it.
fn apply_corners(board: &Board, entries: &mut [u8]) {
    let layout = board.layout;
    let corners = board.moves.corners();
    // A row is overwritten only when all of it has been checked.
    let mut kept = vec![[0; RUN]; layout.cols.div_ceil(RUN)];
    with_simd!(simd => for row in (0..layout.rows).map(|row| layout.row(row)) {
        for (start, kept) in row.clone().step_by(RUN).zip(&mut kept) {
            let run = u8x16::from_slice(simd, &entries[start..][..RUN]);
            // The corner rule checks the two routes of two straight moves around a diagonal. These
            // bytes are entries, not exits, so each route is traced backwards: its second move is
            // an entry of this cell, and its first move is an entry of the neighbour in between.
            // The rule treats both routes alike, so their order does not matter.
            let mut beside = [run; 4];
            for (leg, beside) in beside.iter_mut().enumerate() {
                let behind = start.wrapping_add_signed(-layout.delta(board.heading_offset(leg)));
                *beside = u8x16::from_slice(simd, &entries[behind..][..RUN]);
            }
            corners.restrict(run, beside).store_array(kept);
        }
        entries[row].copy_from_slice(&kept.as_flattened()[..layout.cols]);
    });
}

/// Adds the moves across joined edges, which reading by rows leaves out. For a border cell's other
/// moves, both writes set a bit that is set already.
fn add_joined_edges(graph: &Graph<'_>, entries: &mut [u8]) {
    let layout = graph.board.layout;
    for index in layout.border().filter(|&index| graph.is_open(index as u32)) {
        graph.for_each_step(index as u32, |step| {
            if let StepKind::Move(direction) = step.kind {
                let delta = layout.delta(graph.board.heading_offset(direction.into()));
                entries[step.head as usize] |= 1 << direction;
                entries[index.wrapping_add_signed(delta)] |= 1 << direction;
            }
        });
    }
}
