//! Looks at the neighbours of one cell: which of them it is joined to, and whether they stay
//! connected without it.

use super::Patches;
use super::numbering::WALL;
use crate::grid::Pos;
use crate::moves::{Corners, EAST, KING, NORTH, Offset, Pattern, SOUTH, WEST};

/// Each straight move, and the next one clockwise.
const QUARTER_TURNS: [[usize; 2]; 4] = [[NORTH, EAST], [EAST, SOUTH], [SOUTH, WEST], [WEST, NORTH]];

impl Patches {
    /// Whether diagonal moves can connect cells that straight moves do not. A diagonal that needs
    /// an open cell beside it cannot, because two straight moves through that open cell lead to the
    /// same destination.
    #[inline]
    pub(super) fn diagonals_matter(&self) -> bool {
        let moves = &self.board.moves;
        moves.pattern != Pattern::Four && moves.corners() == Corners::Squeeze
    }

    /// The moves that decide which open cells are connected.
    #[inline]
    pub(super) fn joining_moves(&self) -> &'static [Offset] {
        if self.diagonals_matter() { &KING } else { &KING[..4] }
    }

    /// The open cells that are one of the [joining moves](Self::joining_moves) away from a cell.
    pub fn open_neighbors(&self, pos: Pos) -> impl Iterator<Item = Pos> {
        self.joining_moves()
            .iter()
            .filter(move |&&offset| self.board.moves.exists(pos, offset))
            .filter_map(move |&offset| self.board.shift(pos, offset))
            .filter(move |&to| to != pos && self.at(to).is_some())
    }

    /// Whether the open cells beside a cell are certain to be connected through the ring of eight
    /// cells around it.
    ///
    /// They are connected if they all lie on one unbroken arc of open cells in the ring. Arcs are
    /// counted by their clockwise ends, so a ring that is all open counts as no arcs.
    pub fn has_bypass(&self, pos: Pos) -> bool {
        let layout = self.board.layout;
        // The ring is read by index. At the joined edge of a wrapping board, that would find the
        // fringe instead of the cells on the other side.
        let is_on_joined_edge = self.board.moves.wrap.is_some() && !layout.surrounds(pos);
        if self.diagonals_matter() || is_on_joined_edge {
            return false;
        }
        let is_open = |offset: Offset| {
            self.labels[layout.index(pos).wrapping_add_signed(layout.delta(offset))] != WALL
        };
        let arc_ends = QUARTER_TURNS.iter().filter(|turn| {
            let [side, next] = turn.map(|direction| KING[direction]);
            let between = (side.0 + next.0, side.1 + next.1);
            is_open(side) && !(is_open(between) && is_open(next))
        });
        arc_ends.count() < 2
    }
}
