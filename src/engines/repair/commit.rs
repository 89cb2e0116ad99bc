//! The last stage of a repair, which writes the changes into whichever kind of store the field has.

use super::{Arrival, Repaired};
use crate::grid::{BLOCK, Pos, Tiling};
use crate::kernels::{StepBlock, Store, Tree, UNREACHED_STEPS};
use crate::moves::{Board, KING, opposite};
use crate::search::{Label, Length, Parent, UNSEEN};
use crate::support::{PAGE, Private, Sparse};

impl Tree {
    /// Writes all the `arrivals` in order. If one of them does not fit in the store, nothing is
    /// written.
    pub(super) fn commit(&mut self, arrivals: &[Arrival]) -> Repaired {
        if matches!(self.store, Store::StepBlocks { .. })
            && arrivals.iter().any(Arrival::is_past_16_bits)
        {
            return Repaired::GaveUp;
        }
        for &arrival in arrivals {
            let has_nonlocal_parent = write(&mut self.store, &self.board, arrival);
            if has_nonlocal_parent {
                self.nonlocal_parents.insert(arrival.cell, arrival.from);
            } else if !self.nonlocal_parents.is_empty() {
                self.nonlocal_parents.remove(&arrival.cell);
            }
        }
        Repaired::InPlace
    }
}

impl Arrival {
    /// Whether the cell is reached, but in too many steps for a `u16` whose highest value means
    /// "not reached".
    fn is_past_16_bits(&self) -> bool {
        (f64::from(UNREACHED_STEPS)..f64::INFINITY).contains(&self.distance)
    }
}

/// Writes one arrival. Returns whether the store cannot name the cell's parent, which must then be
/// recorded as a non-local parent.
fn write(store: &mut Store, board: &Board, arrival: Arrival) -> bool {
    let Arrival { cell, distance, parent, .. } = arrival;
    let pos = board.layout.pos(cell as usize);
    match store {
        Store::StepLabels(pages) => write_label(pages, arrival),
        Store::CostLabels(pages) => write_label(pages, arrival),
        Store::Flooded { steps, entries } => {
            steps[cell as usize] = (distance as u32).min(UNSEEN);
            entries[cell as usize] = parent.direction().map_or(0, |direction| 1 << direction);
        }
        Store::CostBlocks { blocks, .. } => {
            let block = blocks.get_mut(Tiling::of(board.layout).index(pos));
            block.costs[pos.row % BLOCK][pos.col % BLOCK] = distance;
            block.parents[pos.row % BLOCK][pos.col % BLOCK] = parent;
        }
        Store::StepBlocks { blocks, .. } => {
            let has_exit_to_it = write_steps(blocks, board, pos, arrival);
            return parent != Parent::ROOT && !has_exit_to_it;
        }
    }
    parent == Parent::ELSEWHERE
}

fn write_label<D: Length>(pages: &mut Sparse<[Label<D>; PAGE]>, arrival: Arrival) {
    let index = arrival.cell as usize;
    // For steps, infinity saturates to a count that means "not reached".
    let distance = D::from_cost(arrival.distance, Private);
    pages.get_mut(index / PAGE)[index % PAGE] = Label::new(distance, arrival.parent);
}

/// Writes an arrival into blocks of steps. These blocks find a cell's parent among the exits that
/// lead to the cell, and an edit may have made those exits stale. So only the parent's exit is
/// kept. Returns whether the parent has such an exit, which it does not if it is joined by a link
/// or across a joined edge.
fn write_steps(blocks: &mut Sparse<StepBlock>, board: &Board, pos: Pos, arrival: Arrival) -> bool {
    let tiling = Tiling::of(board.layout);
    // Infinity saturates to `UNREACHED_STEPS`.
    blocks.get_mut(tiling.index(pos)).steps[pos.row % BLOCK][pos.col % BLOCK] =
        arrival.distance as u16;

    let parent_heading = arrival.parent.direction().map(|direction| board.orient(direction));
    let mut has_exit_to_it = false;
    for heading in 0..board.moves.count() {
        let from = pos.shifted(KING[opposite(heading)]);
        if board.layout.contains(from)
            && let Some(block) = blocks.get_mut_if_added(tiling.index(from))
        {
            let is_parent = parent_heading == Some(heading);
            let exits = &mut block.exits[from.row % BLOCK][from.col % BLOCK];
            *exits = *exits & !(1 << heading) | u8::from(is_parent) << heading;
            has_exit_to_it |= is_parent;
        }
    }
    has_exit_to_it
}
