//! A volume, a rule and some moves, seen as a graph of voxels.

use super::moves::Move;
use super::pruning::useless_moves;
use super::reader::{Neighborhood, Reader};
use super::{Moves, Voxel, shifted};
use crate::Error;
use crate::moves::MAX_OFFSETS;
use crate::rules::{CostModel, LeastRate};
use crate::search::Parent;
use crate::support::ones;

pub(super) struct Graph<'a> {
    pub reader: &'a dyn Reader,
    pub dim: [usize; 3],
    /// By direction.
    pub moves: Vec<Move>,
    /// Whether the search follows the moves in reverse, from the goals.
    pub is_backward: bool,
    pub least_rate: LeastRate,
    /// By direction, a bit for each move whose end must be open for this one to be legal. It is
    /// empty if no move needs more than its own end.
    boxes: Vec<u64>,
    /// By direction, the offset by which the search goes. A backward search negates the move's.
    headings: Neighborhood,
    /// Whether a step's rate is just the cost of the voxel that the search enters.
    pays_for_heads: bool,
    /// Whether [pruning](super::pruning) applies.
    can_prune: bool,
}

/// A legal step out of a voxel. Its rate has yet to be checked.
#[derive(Clone, Copy)]
pub(super) struct VoxelStep {
    pub direction: usize,

    pub rate: f64,
    pub cost: f64,
}

impl<'a> Graph<'a> {
    pub fn new(reader: &'a dyn Reader, moves: &Moves, is_backward: bool, min_cost: f64) -> Self {
        let steps: Vec<Move> = moves.steps().collect();
        // Two bits for each axis say whether a move goes down it or up it. One move ends in the box
        // of another if its bits are a subset of the other's.
        let ways = |step: &Move| {
            step.offset
                .iter()
                .fold(0, |ways, &part| ways << 2 | u8::from(part < 0) << 1 | u8::from(part > 0))
        };
        let all_ways: Vec<u8> = steps.iter().filter(|_| moves.avoids_corners).map(ways).collect();
        let box_of = |outer: &u8| {
            all_ways.iter().rev().fold(0, |ends, inner| ends << 1 | u64::from(inner & !outer == 0))
        };
        let boxes = all_ways.iter().map(box_of).collect();
        let heading = |step: &Move| {
            if is_backward { step.offset.map(isize::wrapping_neg) } else { step.offset }
        };
        Self {
            headings: Neighborhood::new(steps.iter().map(heading).collect(), reader.dim()),
            pays_for_heads: match reader.cost_model() {
                CostModel::Uniform => true,
                CostModel::EntryCosts => !is_backward,
                _ => false,
            },
            can_prune: reader.cost_model() == CostModel::Uniform
                && moves.are_all_adjacent_in_cubes(),
            reader,
            dim: reader.dim(),
            moves: steps,
            is_backward,
            least_rate: LeastRate::new(min_cost, reader.precision()),
            boxes,
        }
    }

    pub fn avoids_corners(&self) -> bool {
        !self.boxes.is_empty()
    }

    /// The offset by which the search goes when it follows a move.
    #[inline(always)]
    pub fn heading(&self, direction: usize) -> [isize; 3] {
        self.headings.offsets[direction]
    }

    /// Calls `visit` with each legal step that the search can take out of an open voxel, by
    /// direction. It may skip those that are on no shortest path, given the `parent` by which the
    /// search came.
    #[inline(always)]
    pub fn for_each_step(&self, pos: Voxel, parent: Parent, mut visit: impl FnMut(VoxelStep)) {
        let mut rates = [0.0; MAX_OFFSETS];
        let open = match self.pays_for_heads || self.avoids_corners() {
            true => self.reader.costs_around(pos, &self.headings, &mut rates),
            // The reader leaves out walls when it is asked for the rates.
            false => u64::MAX,
        };
        let mut legal = open;
        if open.trailing_ones() < self.boxes.len() as u32 {
            for (direction, &needed) in self.boxes.iter().enumerate() {
                legal &= !(u64::from(needed & !open != 0) << direction);
            }
        }
        if let Some(entered_by) = parent.direction().filter(|_| self.can_prune) {
            legal &= !useless_moves(entered_by, open);
        }
        if !self.pays_for_heads {
            legal = self.reader.rates(pos, &self.moves, self.is_backward, legal, &mut rates);
        }
        for direction in ones(0, legal) {
            let rate = rates[direction % MAX_OFFSETS];
            visit(VoxelStep { direction, rate, cost: rate * self.moves[direction].length });
        }
    }

    /// The error for a step out of `tail` whose rate is not valid.
    #[cold]
    pub fn cost_error(&self, tail: Voxel, step: VoxelStep) -> Error {
        let head = shifted(tail, self.heading(step.direction));
        let [from, to] = if self.is_backward { [head, tail] } else { [tail, head] };
        match step.rate {
            cost @ 0.0.. => {
                Error::VoxelCostBelowMinimum { from, to, cost, min_cost: self.least_rate.given }
            }
            cost => Error::InvalidVoxelCost { from, to, cost },
        }
    }

    pub fn too_large(&self) -> Error {
        Error::VolumeTooLarge { dim: self.dim }
    }
}
