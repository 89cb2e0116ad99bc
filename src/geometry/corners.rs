//! The corner rule. Every kernel judges its diagonals here.

use std::ops::{BitAnd, BitOr, Not};

use fearless_simd::{prelude::*, u8x16};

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
    /// Whether a diagonal may be taken, given whether each route around it is legal. The answers
    /// may be `bool`s, or bits for several diagonals.
    #[inline(always)]
    pub(crate) fn permit<B>(self, one_route: B, other_route: B) -> B
    where
        B: Copy + BitAnd<Output = B> + BitOr<Output = B> + Not<Output = B>,
    {
        match self {
            Self::Avoid => one_route & other_route,
            Self::Cut => one_route | other_route,
            Self::Squeeze => one_route | !one_route,
        }
    }

    /// Clears the diagonals that are not permitted in a run of cells. Each cell is a byte with a bit
    /// for each legal move. `beside` has, by straight direction, the run where routes that start
    /// that way bend.
    #[inline(always)]
    pub(crate) fn restrict<S: Simd>(self, run: u8x16<S>, beside: [u8x16<S>; 4]) -> u8x16<S> {
        let mut routes = [u8x16::splat(run.simd, 0); 2];
        for (first, seconds) in
            [[WEST, EAST], [WEST, EAST], [NORTH, SOUTH], [NORTH, SOUTH]].into_iter().enumerate()
        {
            let second = with_leg(beside[first], seconds[0]) | with_leg(beside[first], seconds[1]);
            routes[first / 2] |= with_leg(run, first) & second;
        }
        run & (self.permit(routes[0], routes[1]) | 0x0f)
    }
}

/// For each cell that has a straight move, the bits of the diagonals of which it is a leg.
#[inline(always)]
fn with_leg<S: Simd>(run: u8x16<S>, leg: usize) -> u8x16<S> {
    const DIAGONALS: [u8; 4] = [0x30, 0xc0, 0x50, 0xa0];
    let has_leg = (run & (1_u8 << leg)).simd_eq(1_u8 << leg);
    has_leg.to_vector().bitcast::<u8x16<S>>() & DIAGONALS[leg]
}

/// The vertical direction and the horizontal one that make up a diagonal.
#[inline(always)]
pub(crate) const fn legs(diagonal: usize) -> [usize; 2] {
    let (down, right) = KING[diagonal];
    [if down < 0 { NORTH } else { SOUTH }, if right < 0 { WEST } else { EAST }]
}
