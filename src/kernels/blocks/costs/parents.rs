//! Names the parents inside a settled block of a field, a line at a time.

use super::weights::{Crossing, Weights};
use crate::grid::{BLOCK, Square};
use crate::kernels::blocks::sides::{Slant, heading_towards};
use crate::kernels::rows::lanes::Lanes;
use crate::moves::{NORTH, WEST, opposite};
use crate::search::Parent;
use crate::support::Aligned;

/// For each cell, the straightest parent in the block that has a lower cost and a tight edge to it,
/// or else [`Parent::UNKNOWN`]. An edge is *tight* if its tail's cost plus its weight is no more
/// than its head's cost. `parent_by_heading` is what a cell records for each heading on which it
/// may be entered.
#[inline(always)]
pub(super) fn name_parents<L: Lanes>(
    lanes: L,
    weights: impl Weights,
    rows: &Square<f64>,
    parent_by_heading: [Parent; 8],
) -> Square<Parent> {
    let claims = Claims { lanes, weights, codes: parent_by_heading.map(encode) };
    // `upright` and `transposed` hold the codes by row and by column, and `cols` the costs by
    // column.
    let Aligned(upright) = &mut Aligned([[encode(Parent::UNKNOWN); BLOCK]; BLOCK]);
    let Aligned(transposed) = &mut Aligned(*upright);
    let Aligned(cols) = &mut Aligned(*rows);
    lanes.transpose(rows, cols);
    // A later call of `claim` overwrites the codes of an earlier one, so the straight steps come
    // last.
    if weights.has_diagonals() {
        claims.claim(rows, upright, NORTH, [Slant::ToHigherLane, Slant::ToLowerLane]);
        lanes.transpose(upright, transposed);
    }
    claims.claim(cols, transposed, WEST, [Slant::Straight]);
    lanes.transpose(transposed, upright);
    claims.claim(rows, upright, NORTH, [Slant::Straight]);

    let mut parents = [[Parent::UNKNOWN; BLOCK]; BLOCK];
    for (parent, code) in parents.as_flattened_mut().iter_mut().zip(upright.as_flattened()) {
        *parent = Parent(code.to_bits() as u8);
    }
    parents
}

/// A parent in the low bits of a lane, so that a comparison of costs can select it.
#[inline(always)]
fn encode(parent: Parent) -> f64 {
    f64::from_bits(parent.0.into())
}

struct Claims<L, W> {
    lanes: L,
    weights: W,
    /// By heading.
    codes: [f64; 8],
}

impl<L: Lanes, W: Weights> Claims<L, W> {
    /// Writes a step's code in each cell that the step enters by a tight edge. The steps are those
    /// with any of `slants`, away from `side` and then towards it.
    #[inline(always)]
    fn claim<const N: usize>(
        &self,
        lines: &Square<f64>,
        codes: &mut Square<f64>,
        side: usize,
        slants: [Slant; N],
    ) {
        let lanes = self.lanes;
        for line in 0..BLOCK {
            let costs = lanes.load(&lines[line]);
            let mut line_codes = lanes.load(&codes[line]);
            for (side, from) in [(opposite(side), line.wrapping_sub(1)), (side, line + 1)] {
                let Some(sources) = lines.get(from) else { continue };
                for slant in slants {
                    let crossing = Crossing { side, line: from, slant };
                    let is_parent = lanes.specialise(
                        #[inline(always)]
                        || self.is_parent(lanes.load(sources), costs, crossing),
                    );
                    line_codes = lanes.replace(
                        line_codes,
                        is_parent,
                        self.codes[heading_towards(side, slant)],
                    );
                }
            }
            lanes.store(line_codes, &mut codes[line]);
        }
    }

    /// The lanes of `costs` that a crossing from `sources` enters by a tight edge from a lower
    /// cost.
    #[inline(always)]
    fn is_parent(&self, sources: L::Line, costs: L::Line, crossing: Crossing) -> L::Mask {
        let lanes = self.lanes;
        let offers = self.across(self.weights.leave(lanes, sources, crossing), crossing.slant);
        let offers = self.weights.enter(lanes, offers, crossing);
        // Parents that tie with their cells could make a cycle.
        let is_lower = lanes.less(self.across(sources, crossing.slant), costs);
        lanes.and(lanes.at_most(offers, costs), is_lower)
    }

    /// Moves each value to the lane that its step enters.
    #[inline(always)]
    fn across(&self, line: L::Line, slant: Slant) -> L::Line {
        match slant {
            Slant::Straight => line,
            Slant::ToLowerLane => self.lanes.shift_lower(line),
            Slant::ToHigherLane => self.lanes.shift_higher(line),
        }
    }
}
