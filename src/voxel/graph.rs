//! A volume, a rule and some moves, seen as a graph of voxels.

use super::moves::Move;
use super::reader::Reader;
use super::{Moves, Voxel, shifted};
use crate::Error;
use crate::moves::MAX_OFFSETS;
use crate::rules::LeastRate;
use crate::support::ones;

pub(super) struct Graph<'a> {
    pub reader: &'a dyn Reader,
    pub dim: [usize; 3],
    /// By direction.
    pub moves: Vec<Move>,
    /// Whether the search follows the moves in reverse, from the goals.
    pub is_backward: bool,
    pub least_rate: LeastRate,
    /// By direction, a bit for each move whose end must be open for this one to be legal. It is empty if no move needs
    /// more than its own end.
    boxes: Vec<u64>,
}

/// A legal step out of a voxel. Its rate has yet to be checked.
#[derive(Clone, Copy)]
pub(super) struct VoxelStep {
    pub direction: usize,
    pub head: Voxel,
    pub rate: f64,
    pub cost: f64,
}

impl<'a> Graph<'a> {
    pub fn new(reader: &'a dyn Reader, moves: &Moves, is_backward: bool, min_cost: f64) -> Self {
        let steps: Vec<Move> = moves.steps().collect();
        // As 6 bits, which way a move goes along each axis. A move ends in another's box if its bits are a subset.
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
        Self {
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

    /// How far the search goes when it follows a move.
    #[inline(always)]
    pub fn heading(&self, direction: usize) -> [isize; 3] {
        let offset = self.moves[direction].offset;
        if self.is_backward { offset.map(isize::wrapping_neg) } else { offset }
    }

    /// Calls `visit` with each legal step that the search can take out of an open voxel, by direction.
    #[inline(always)]
    pub fn for_each_step(&self, pos: Voxel, mut visit: impl FnMut(VoxelStep)) {
        let is_backward = self.is_backward;
        let open = self.reader.open_ends(pos, &self.moves, is_backward);
        let mut legal = open;
        for (direction, &needed) in self.boxes.iter().enumerate() {
            legal &= !(u64::from(needed & !open != 0) << direction);
        }
        let mut rates = [0.0; MAX_OFFSETS];
        self.reader.rates(pos, &self.moves, is_backward, legal, &mut rates);
        for direction in ones(0, legal) {
            let Move { offset, length } = self.moves[direction];
            let rate = rates[direction % MAX_OFFSETS];
            if rate != f64::INFINITY {
                let head = shifted(
                    pos,
                    if is_backward { offset.map(isize::wrapping_neg) } else { offset },
                );
                visit(VoxelStep { direction, head, rate, cost: rate * length });
            }
        }
    }

    /// The error for a step out of `tail` whose rate is not valid.
    #[cold]
    pub fn cost_error(&self, tail: Voxel, step: VoxelStep) -> Error {
        let [from, to] = if self.is_backward { [step.head, tail] } else { [tail, step.head] };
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
