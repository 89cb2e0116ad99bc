//! Describes the steps on one heading from many cells at once, in the form that the reader takes.

use super::Graph;
use crate::grid::Pos;
use crate::moves::{EAST, KING};
use crate::rules::ParallelSteps;

impl Graph<'_> {
    /// The length of a step on one of the king's headings.
    #[inline]
    pub fn length_on(&self, heading: usize) -> f64 {
        self.stencil.length(heading)
    }

    /// The steps by which the search leaves a run of cells on a heading. The run starts at `first`.
    #[inline]
    pub fn parallel_steps(&self, first: Pos, heading: usize) -> ParallelSteps {
        let direction = self.board.orient(heading);
        ParallelSteps {
            first: if self.board.backward { first.shifted(KING[heading]) } else { first },
            offset: KING[direction],
            length: self.stencil.length(direction),
        }
    }

    /// The same for any move of the board, which may be a leap.
    pub fn steps_in_direction(&self, first: Pos, direction: usize) -> ParallelSteps {
        let board = &self.board;
        let offset = board.moves.offset(direction);
        ParallelSteps {
            first: if board.backward {
                first.shifted(board.heading_offset(direction))
            } else {
                first
            },
            offset,
            length: board.moves.length(offset),
        }
    }

    /// `marks` has a byte for each cell along a row, starting at `first`. Sets bit number `bit` for
    /// each cell that the search may leave on `heading`, ignoring the corner rule. None of these
    /// steps may lead off the grid.
    pub fn mark_exits_in_row(&self, first: Pos, heading: usize, bit: usize, marks: &mut [u8]) {
        // On hexes, a diagonal exists for all of a row, for none of it, or for every other cell.
        let has_move =
            [0, 1].map(|col| self.board.moves.exists(first.shifted((0, col)), KING[heading]));
        if has_move == [true; 2] {
            let steps = self.parallel_steps(first, heading);
            self.reader.mark_legal_in_line(&steps, KING[EAST], bit, marks);
        } else if let Some(skipped) = has_move.iter().position(|&has_move| has_move)
            && skipped < marks.len()
        {
            self.mark_alternate_exits(
                first.shifted((0, skipped as isize)),
                heading,
                bit,
                &mut marks[skipped..],
            );
        }
    }

    /// Like [`mark_exits_in_row`](Self::mark_exits_in_row), but for every second cell of the row.
    fn mark_alternate_exits(&self, first: Pos, heading: usize, bit: usize, marks: &mut [u8]) {
        // The reader writes consecutive marks, so they pass through a buffer that covers this many
        // cells.
        const STRETCH: usize = 64;
        for (nth, marks) in marks.chunks_mut(STRETCH).enumerate() {
            let steps =
                self.parallel_steps(Pos::new(first.row, first.col + nth * STRETCH), heading);
            let packed = &mut [0; STRETCH / 2][..marks.len().div_ceil(2)];
            self.reader.mark_legal_in_line(&steps, (0, 2), bit, packed);
            marks.iter_mut().step_by(2).zip(packed).for_each(|(mark, packed)| *mark |= *packed);
        }
    }
}
