//! The corner rule. Every kernel uses this file to decide which diagonal steps are legal.
//!
//! A diagonal has two *legs*, one vertical and one horizontal. They make two *routes* around it:
//! north-east is north and then east, or east and then north. The rule says how many of the routes
//! must be legal.

use std::ops::{BitAnd, BitOr, Not};

use fearless_simd::{prelude::*, u8x16};

use super::{EAST, KING, NORTH, SOUTH, WEST};

/// When a diagonal step may pass a corner.
///
/// There are two routes around a diagonal step, each made of two straight steps. Each variant says
/// how many of those routes must be legal. The move rule or cost rule must always allow the
/// diagonal step itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Corners {
    /// Both routes must be legal: a path never brushes a wall's corner.
    Avoid,
    /// At least one route must be legal: a path may brush a corner, but not pass between two
    /// corners.
    Cut,
    /// Neither route has to be legal: a path may pass between two walls that touch at a corner.
    Squeeze,
}

impl Corners {
    /// Whether a diagonal may be taken, given whether each route around it is legal. `B` is `bool`,
    /// or a bit mask that covers several diagonals at once.
    #[inline(always)]
    pub(crate) fn permit<B>(self, one_route: B, other_route: B) -> B
    where
        B: Copy + BitAnd<Output = B> + BitOr<Output = B> + Not<Output = B>,
    {
        match self {
            Self::Avoid => one_route & other_route,
            Self::Cut => one_route | other_route,
            // Always true, in whatever type `B` is.
            Self::Squeeze => one_route | !one_route,
        }
    }

    /// Clears the diagonals that the corner rule forbids in a run of 16 cells. Each cell is a byte
    /// with a bit for each legal move. `beside[direction]` holds each cell's neighbour in that
    /// straight direction.
    #[inline(always)]
    pub(crate) fn restrict<S: Simd>(self, run: u8x16<S>, beside: [u8x16<S>; 4]) -> u8x16<S> {
        // A route is legal if this cell allows the first leg, and the neighbour there allows the
        // second.
        let vertical_first = (with_leg(run, NORTH) & with_horizontal_leg(beside[NORTH]))
            | (with_leg(run, SOUTH) & with_horizontal_leg(beside[SOUTH]));
        let horizontal_first = (with_leg(run, WEST) & with_vertical_leg(beside[WEST]))
            | (with_leg(run, EAST) & with_vertical_leg(beside[EAST]));
        run & (self.permit(vertical_first, horizontal_first) | STRAIGHT_MOVES)
    }
}

/// The bits of the straight moves, which the corner rule never clears.
const STRAIGHT_MOVES: u8 = (1 << NORTH) | (1 << SOUTH) | (1 << WEST) | (1 << EAST);

/// For each straight direction, the bits of the two diagonals of which it is a leg.
const DIAGONALS_BY_LEG: [u8; 4] = {
    let mut diagonals = [0; 4];
    let mut diagonal = 4;
    while diagonal < KING.len() {
        let [vertical, horizontal] = legs(diagonal);
        diagonals[vertical] |= 1 << diagonal;
        diagonals[horizontal] |= 1 << diagonal;
        diagonal += 1;
    }
    diagonals
};

/// For each cell that has the straight move `leg`, the bits of the diagonals of which it is a leg.
/// For `NORTH`, `0b0000_0101` gives `0b0011_0000` (north-west and north-east), and `0b0000_0100`
/// gives 0.
#[inline(always)]
fn with_leg<S: Simd>(run: u8x16<S>, leg: usize) -> u8x16<S> {
    let leg_bit = 1_u8 << leg;
    // All ones in the cells that have the move, and all zeros in the others.
    let has_leg = (run & leg_bit).simd_eq(leg_bit).to_vector().bitcast::<u8x16<S>>();
    has_leg & DIAGONALS_BY_LEG[leg]
}

/// For each cell, the bits of the diagonals whose horizontal leg it can take.
#[inline(always)]
fn with_horizontal_leg<S: Simd>(run: u8x16<S>) -> u8x16<S> {
    with_leg(run, WEST) | with_leg(run, EAST)
}

/// For each cell, the bits of the diagonals whose vertical leg it can take.
#[inline(always)]
fn with_vertical_leg<S: Simd>(run: u8x16<S>) -> u8x16<S> {
    with_leg(run, NORTH) | with_leg(run, SOUTH)
}

/// The vertical direction and the horizontal one that make up a diagonal.
#[inline(always)]
pub(crate) const fn legs(diagonal: usize) -> [usize; 2] {
    let (down, right) = KING[diagonal];
    [if down < 0 { NORTH } else { SOUTH }, if right < 0 { WEST } else { EAST }]
}
