//! The first stage of a repair: which old distances are now too low.
//!
//! Cells are judged in the order of their old distances, so those that are nearer have had their turn. A
//! cell *stands* if a tight edge leads to it from a nearer cell that stands. Any such edge will do, and not
//! only its parent's, which is what keeps most repairs small. Otherwise it is cleared, and its children are
//! judged.
//!
//! On a plateau two cells could hold each other up. So there a cell stands only on its own parent, and is
//! judged again if that is cleared. Parents have no cycles.

use std::ops::ControlFlow;

use super::{Arrival, Draft, Repair};
use crate::engines::Repairable;
use crate::grid::Pos;
use crate::kernels::is_tight;
use crate::rules::rounding_noise;
use crate::search::{BucketQueue, CellStep};
use crate::support::Pooled;

enum Verdict {
    /// Its old distance is still that of a path, whose last step is this arrival.
    Stands(Arrival),
    Cleared,
}

impl Repair<'_> {
    /// `None` if it runs out of budget.
    pub(super) fn clear(
        &mut self,
        draft: &mut Draft<'_, impl Repairable>,
        suspects: &[u32],
    ) -> Option<()> {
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
            // This pays for finding the best way into it, in the next stage.
            self.spend(1)?;
            draft.clear(cell);
            let pos = layout.pos(cell as usize);
            self.for_each_successor(cell, &mut |child| {
                if let Some(distance) = old.get(child).filter(|&distance| distance >= here)
                    && old.may_be_child(child, pos)
                {
                    unjudged.push(distance, layout.index(child) as u32);
                }
            });
        }
        Some(())
    }

    /// For a cell whose old distance is `here`.
    fn judge(&self, draft: &Draft<'_, impl Repairable>, cell: u32, here: f64) -> Verdict {
        if here == 0.0 && self.is_root(cell) {
            return Verdict::Stands(Arrival::at_root(cell));
        }
        let layout = self.graph.board.layout;
        let pos = layout.pos(cell as usize);
        let may_hold_it_up = |head: Pos, cost: f64| {
            let is_enough = |there: f64| match there < here {
                true => is_tight(there, cost, here + rounding_noise(here)),
                false => is_tight(there, cost, here) && draft.old.may_be_child(pos, head),
            };
            draft.old.get(head).is_some_and(is_enough)
                && !draft.is_cleared(layout.index(head) as u32)
        };
        // A rate that is not valid holds nothing up, and the next stage reports it.
        let take_if_tight = |head, step: CellStep| match self.reverse.has_valid_rate(&step)
            && may_hold_it_up(head, step.cost)
        {
            true => ControlFlow::Break(Verdict::Stands(Arrival::by(&step, here))),
            false => ControlFlow::Continue(()),
        };
        let verdict = self.reverse.try_steps_where(pos, may_hold_it_up, take_if_tight);
        verdict.break_value().unwrap_or(Verdict::Cleared)
    }
}
