//! Names the parents of a settled row.

use super::{Lanes, Patch, Steps, Weights, start_of};
use crate::grid::BLOCK;
use crate::search::Parent;

impl<L: Lanes, W: Weights> Steps<'_, L, W> {
    #[inline(always)]
    pub(super) fn parents(self, patch: &Patch, row: usize) -> [Parent; BLOCK] {
        let lanes = self.lanes;
        let head = start_of(row);
        let values = lanes.load(patch.values.line(head));
        // Each parent is held in the low bits of a lane, so that a comparison of values can select it.
        let in_lane = |parent: u8| f64::from_bits(parent.into());
        let mut parents = lanes.splat(in_lane(Parent::UNKNOWN.0));
        // A later move overrules an earlier one, so the preferred moves come last.
        for pull in self.stencil.pulls.iter().rev() {
            let tails = lanes.load(patch.values.line(pull.tail_of(head)));
            let is_tight =
                lanes.at_most(lanes.add(tails, self.weights_into(patch, row, pull)), values);
            // Parents that tie with their children could form a cycle.
            parents = lanes.replace(
                parents,
                lanes.and(is_tight, lanes.less(tails, values)),
                in_lane(pull.direction),
            );
        }
        let mut by_lane = [0.0; BLOCK];
        lanes.store(parents, &mut by_lane);
        by_lane.map(|parent| Parent(parent.to_bits() as u8))
    }
}
