//! What lies around one cell: the moves that can join it to others, and whether a way leads round it.

use super::Patches;
use super::numbering::WALL;
use crate::grid::Pos;
use crate::moves::{Corners, EAST, KING, NORTH, Offset, Pattern, SOUTH, WEST};

/// Each straight move, and the next one clockwise.
const QUARTER_TURNS: [[usize; 2]; 4] = [[NORTH, EAST], [EAST, SOUTH], [SOUTH, WEST], [WEST, NORTH]];

impl Patches {
    /// Whether diagonals can join floors that straight moves do not. One that needs a floor beside it
    /// cannot, because two straight moves through that floor lead to the same cell.
    #[inline]
    pub(super) fn diagonals_matter(&self) -> bool {
        let moves = &self.board.moves;
        moves.pattern != Pattern::Four && moves.corners() == Corners::Squeeze
    }

    /// The moves that decide which floors are connected.
    #[inline]
    pub(super) fn joining_moves(&self) -> &'static [Offset] {
        if self.diagonals_matter() { &KING } else { &KING[..4] }
    }

    /// The floors that one of the joining moves leads to from a cell.
    pub fn floors_beside(&self, pos: Pos) -> impl Iterator<Item = Pos> {
        self.joining_moves()
            .iter()
            .filter(move |&&offset| self.board.moves.exists(pos, offset))
            .filter_map(move |&offset| self.board.shift(pos, offset))
            .filter(move |&to| to != pos && self.at(to).is_some())
    }

    /// Whether the floors beside a cell are sure to be joined by the ring of eight around it.
    ///
    /// They are if they all lie on one arc of floors in the ring. Arcs are counted by their clockwise
    /// ends, so a whole ring counts as none.
    pub fn has_bypass(&self, pos: Pos) -> bool {
        let layout = self.board.layout;
        // The ring is read by index, which finds the fringe and not the far side of a seam.
        let is_on_seam = self.board.moves.wrap.is_some() && !layout.surrounds(pos);
        if self.diagonals_matter() || is_on_seam {
            return false;
        }
        let is_floor = |offset: Offset| {
            self.labels[layout.index(pos).wrapping_add_signed(layout.delta(offset))] != WALL
        };
        let arc_ends = QUARTER_TURNS.iter().filter(|turn| {
            let [side, next] = turn.map(|direction| KING[direction]);
            let between = (side.0 + next.0, side.1 + next.1);
            is_floor(side) && !(is_floor(between) && is_floor(next))
        });
        arc_ends.count() < 2
    }
}
