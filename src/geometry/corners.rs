//! The corner rule. Every kernel judges its diagonals here.

use super::{EAST, KING, NORTH, SOUTH, WEST};

/// What a diagonal step needs of the two routes around it, each a pair of straight steps.
/// The rule must always allow the diagonal step itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Corners {
    /// Both routes must be legal: a path never brushes a wall's corner.
    Avoid,
    /// One route must be legal: a path may brush a corner, but not pass between two.
    Cut,
    /// Neither need be: a path may pass between two walls that touch at a corner.
    Squeeze,
}

impl Corners {
    /// Whether a diagonal may be taken, given whether each route around it is legal.
    #[inline(always)]
    pub(crate) fn permit(self, one_route: bool, other_route: bool) -> bool {
        let needed = match self {
            Self::Avoid => 2,
            Self::Cut => 1,
            Self::Squeeze => 0,
        };
        u8::from(one_route) + u8::from(other_route) >= needed
    }

    /// Clears the bit of `diagonal` in `moves` unless it is permitted. Each byte has a bit for each
    /// of a cell's legal moves. `beside` has the cells where the routes bend: the one in the same
    /// column, and the one in the same row.
    #[inline(always)]
    pub(crate) fn restrict(self, moves: u8, diagonal: usize, beside: [u8; 2]) -> u8 {
        let [vertical, horizontal] = legs(diagonal).map(|direction| 1 << direction);
        let vertical_first = (moves & vertical != 0) & (beside[0] & horizontal != 0);
        let horizontal_first = (moves & horizontal != 0) & (beside[1] & vertical != 0);
        moves & if self.permit(vertical_first, horizontal_first) { !0 } else { !(1 << diagonal) }
    }
}

/// The vertical direction and the horizontal one that make up a diagonal.
#[inline(always)]
pub(crate) const fn legs(diagonal: usize) -> [usize; 2] {
    let (down, right) = KING[diagonal];
    [if down < 0 { NORTH } else { SOUTH }, if right < 0 { WEST } else { EAST }]
}
