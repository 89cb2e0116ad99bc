//! The first stage of a repair, which finds and erases the old distances that are now too low.
//!
//! An edge is *tight* if its tail's distance plus its cost is no more than its head's distance.
//! Cells are judged in the order of their old distances, so every nearer cell has been judged
//! already. A cell *stands*, and keeps its distance, if a tight edge leads to it from a nearer cell
//! that stands. That cell need not be its parent, which is what keeps most repairs small. Otherwise
//! the cell is cleared, and its children are judged.
//!
//! On a *plateau*, where neighbours have equal distances, two cells could each justify the other's
//! distance. So among cells at the same distance, only a cell's own parent can make it stand, and
//! the cell is judged again if that parent is cleared. This is safe because parents form no cycles.

use std::ops::ControlFlow;

use super::{Arrival, Draft, Repair};
use crate::grid::Pos;
use crate::kernels::is_tight;
use crate::rules::rounding_noise;
use crate::search::{BucketQueue, CellStep};
use crate::support::Pooled;

enum Verdict {
    /// The cell's old distance is still the cost of a path, which ends with this arrival.
    Stands(Arrival),
    Cleared,
}

impl Repair<'_> {
    /// Clears each of `suspects` that does not stand, and then their descendants. Returns `None` if
    /// the budget runs out.
    pub(super) fn clear(&mut self, draft: &mut Draft<'_>, suspects: &[u32]) -> Option<()> {
        let layout = self.graph.board.layout;
        let old = draft.old;
        let mut unjudged = Pooled::<BucketQueue>::take();
        for &cell in suspects {
            if let Some(distance) = draft.standing(cell) {
                unjudged.push(distance, cell);
            }
        }
        while let Some(cell) = unjudged.pop() {
            self.spend(1)?;
            if draft.is_cleared(cell) {
                continue;
            }
            let here = unjudged.last_key();
            if let Verdict::Stands(arrival) = self.judge(draft, cell, here) {
                draft.confirmed.push(arrival);
                continue;
            }
            // This pays for finding the best arrival at the cell, in the next stage.
            self.spend(1)?;
            draft.clear(cell);
            let pos = layout.pos(cell as usize);
            self.for_each_successor(cell, &mut |child| {
                if let Some(distance) = old.get(child).filter(|&distance| distance >= here)
                    && old.parent(child) == Some(pos)
                {
                    unjudged.push(distance, layout.index(child) as u32);
                }
            });
        }
        Some(())
    }

    /// Decides whether a cell keeps its old distance, which is `here`.
    fn judge(&self, draft: &Draft<'_>, cell: u32, here: f64) -> Verdict {
        if here == 0.0 && self.is_root(cell) {
            return Verdict::Stands(Arrival::at_root(cell));
        }
        let layout = self.graph.board.layout;
        let pos = layout.pos(cell as usize);
        let may_support = |head: Pos, cost: f64| {
            let is_enough = |there: f64| match there < here {
                true => is_tight(there, cost, here + rounding_noise(here)),
                false => is_tight(there, cost, here) && draft.old.parent(pos) == Some(head),
            };
            draft.old.get(head).is_some_and(is_enough)
                && !draft.is_cleared(layout.index(head) as u32)
        };
        // A step with an invalid rate cannot make a cell stand. The next stage reports it.
        let take_if_tight = |head, step: CellStep| match self.reverse.has_valid_rate(&step)
            && may_support(head, step.cost)
        {
            true => ControlFlow::Break(Verdict::Stands(Arrival::by(&step, here))),
            false => ControlFlow::Continue(()),
        };
        let verdict = self.reverse.try_steps_where(pos, may_support, take_if_tight);
        verdict.break_value().unwrap_or(Verdict::Cleared)
    }
}
