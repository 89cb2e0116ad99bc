//! The search for cramped maps and for all boards of adjacent moves: a branch-free queue over the
//! padded array.
//!
//! One `u32` a cell is all the state. Until the cell is reached it holds [`UNSEEN`] and the cell's
//! [entries](super::entries); after that, its steps. Every probe writes the cell and the queue, and
//! only the queue's length depends on the outcome, so clutter costs no mispredicted branches.

use std::hint::select_unpredictable;

use super::query::Query;
use crate::engines::huge;
use crate::results::{Store, UNSEEN};
use crate::rules::Board;
use crate::values::Pos;

pub(in crate::engines) fn flood(board: &Board, entries: Vec<u8>, query: Query<'_>) -> Store<u32> {
    let mut steps = huge::with_capacity(entries.len());
    steps.extend(entries.iter().map(|&entries| UNSEEN | u32::from(entries)));
    query.roots.iter().for_each(|&root| steps[root as usize] = 0);
    match board.moves.count() {
        4 => spread::<4>(board, &mut steps, query),
        _ => spread::<8>(board, &mut steps, query),
    }
    Store::Flooded { steps, entries }
}

fn spread<const MOVES: usize>(board: &Board, cells: &mut [u32], query: Query<'_>) {
    let Query { roots, goals, limit, .. } = query;
    let deltas: [isize; MOVES] =
        std::array::from_fn(|link| board.layout.delta(board.heading(link)));
    // Both lists have slack, so that a cell can be written before it is known to belong.
    let (mut front, mut next, mut count) = (roots.to_vec(), Vec::new(), roots.len());
    for steps in 1..=limit {
        let has_arrived = match goals.len() <= count {
            true => goals.iter().any(|&goal| cells[goal as usize] < UNSEEN),
            false => front[..count].iter().any(|index| goals.binary_search(index).is_ok()),
        };
        if has_arrived || count == 0 {
            return;
        }
        if next.len() <= MOVES * count {
            next.resize(MOVES * count + 1, 0);
        }
        count = advance(cells, deltas, steps, &front[..count], &mut next);
        if board.moves.wrap.is_some() {
            count = cross_seams(board, cells, steps, &mut next[..count]);
        }
        std::mem::swap(&mut front, &mut next);
    }
}

#[inline(always)]
fn advance<const MOVES: usize>(
    cells: &mut [u32],
    deltas: [isize; MOVES],
    steps: u32,
    front: &[u32],
    next: &mut [u32],
) -> usize {
    let mut count = 0;
    for &from in front {
        for (group, deltas) in deltas.as_chunks::<4>().0.iter().enumerate() {
            // The reads come first, since a read may have to wait for any earlier write's address.
            let indices = deltas.map(|delta| (from as usize).wrapping_add_signed(delta));
            let states = indices.map(|index| cells[index]);
            let (slots, mut found) = (&mut next[count..count + 4], 0);
            for (nth, (index, state)) in indices.into_iter().zip(states).enumerate() {
                let is_new = !state & (UNSEEN | 1 << (4 * group + nth)) == 0;
                cells[index] = select_unpredictable(is_new, steps, state);
                slots[found] = index as u32;
                found += usize::from(is_new);
            }
            count += found;
        }
    }
    count
}

/// Replaces each fringe cell in `front` by the cell that it stands for, or drops it if that one
/// is not new. Returns how many cells are left.
fn cross_seams(board: &Board, cells: &mut [u32], steps: u32, front: &mut [u32]) -> usize {
    let (layout, mut count, mut slot) = (board.layout, front.len(), 0);
    while let Some(ahead) =
        front[slot..count].iter().position(|&index| layout.is_fringe(index as usize))
    {
        slot += ahead;
        let beyond = Pos::default().offset_to(layout.pos(front[slot] as usize));
        let real =
            board.shift(Pos::default(), beyond).expect("only a wrapping edge leads to the fringe");
        let index = layout.index(real);
        if cells[index] < UNSEEN {
            count -= 1;
            front[slot] = front[count];
        } else {
            (cells[index], front[slot]) = (steps, index as u32);
        }
    }
    count
}
