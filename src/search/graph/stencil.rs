//! Asks the reader about up to eight moves from one cell in a single call.
//!
//! A set of moves is a byte with a bit for each direction. A set of diagonals is the upper four
//! bits of such a byte, shifted down. A diagonal's *legs* are the two straight moves that add up to
//! it. Taken in either order they make a *route* around the diagonal, and the corner rule says
//! which routes must be legal.

use crate::grid::Pos;
use crate::moves::{Board, Corners, EAST, KING, NORTH, Offset, SOUTH, WEST, legs};
use crate::rules::{Probe, Reader};

/// For each straight direction, the set of that move and the two diagonals beside it.
const TOWARDS: [u8; 4] = [0b0011_0001, 0b1100_0010, 0b0101_0100, 0b1010_1000];

const STRAIGHT: u8 = 0b1111;

/// A board's moves as index offsets. They are computed once, so that a cell's steps take one call
/// of the reader, or two if the corner rule needs second legs.
pub(super) struct Stencil {
    /// Indexed by direction.
    moves: [Probe; 8],
    /// The moves that the board has. On hexes, the second set is for the cells that are shifted.
    existing: [u8; 2],
    /// The second legs of the routes around the four diagonals. The first four probes are for the
    /// routes that start vertically, and the last four for those that start horizontally. `None` if
    /// there is no corner rule, or if only walls forbid steps.
    second_legs: Option<[Probe; 8]>,
}

impl Stencil {
    /// On a board of more than eight leaps, the stencil [covers](Self::moves_from) no cell.
    pub fn new(board: &Board, has_only_walls: bool) -> Self {
        let mut moves = [Probe::default(); 8];
        for (direction, move_probe) in moves.iter_mut().enumerate().take(board.moves.count()) {
            *move_probe = probe(board, (0, 0), direction);
        }
        // Where only walls forbid a step, a second leg is legal if its first and its diagonal are.
        let has_corner_rule = board.moves.corners() != Corners::Squeeze;
        let second_legs = (has_corner_rule && !has_only_walls).then(|| second_legs(board));
        Self { moves, existing: existing_moves(board), second_legs }
    }

    /// The moves that lead from `pos` to a cell of the grid. `None` if the stencil does not cover
    /// that cell, because the board has too many moves or a move may cross a joined edge.
    #[inline(always)]
    pub fn moves_from(&self, board: &Board, pos: Pos) -> Option<u8> {
        if !board.moves.are_adjacent() {
            return leaps_from(board, pos);
        }
        let is_shifted = board.moves.hex_layout().is_some_and(|hex| hex.is_shifted(pos));
        let existing = self.existing[usize::from(is_shifted)];
        if board.layout.surrounds(pos) {
            return Some(existing);
        }
        board.moves.wrap.is_none().then(|| existing & !leaving_the_grid(board, pos))
    }

    #[inline(always)]
    pub fn length(&self, direction: usize) -> f64 {
        self.moves[direction].length
    }

    /// The cell that the search reaches by a move. One end of the move's probe is the cell itself,
    /// at offset 0. So the sum of the two ends is the offset of the other end, in a forward or a
    /// backward search.
    #[inline(always)]
    pub fn head_of(&self, cell: u32, direction: usize) -> u32 {
        let Probe { from, to, .. } = self.moves[direction];
        cell.wrapping_add_signed((from + to) as i32)
    }

    /// Returns those of the `wanted` moves from a cell that both the rule and the corner rule
    /// allow. Writes their rates to `rates`.
    #[inline(always)]
    pub fn read(
        &self,
        reader: &dyn Reader,
        corners: Corners,
        cell: u32,
        wanted: u8,
        rates: &mut [f64; 8],
    ) -> u8 {
        let cell = cell as usize;
        if corners == Corners::Squeeze || wanted & !STRAIGHT == 0 {
            return reader.rates_around(cell, &self.moves, wanted, rates);
        }
        self.read_with_corners(reader, corners, cell, wanted, rates)
    }

    /// Checks the routes around the diagonals in two rounds. The first legs are straight moves from
    /// this cell, so they are read with the moves. Second legs are read only for the diagonals that
    /// are left.
    #[inline(never)]
    fn read_with_corners(
        &self,
        reader: &dyn Reader,
        corners: Corners,
        cell: usize,
        wanted: u8,
        rates: &mut [f64; 8],
    ) -> u8 {
        let legal = reader.rates_around(cell, &self.moves, wanted | legs_of(wanted), rates);
        let vertical_first = diagonals_along(legal, NORTH) | diagonals_along(legal, SOUTH);
        let horizontal_first = diagonals_along(legal, WEST) | diagonals_along(legal, EAST);
        let mut diagonals = legal >> 4 & corners.permit(vertical_first, horizontal_first);
        if let Some(second_legs) = &self.second_legs
            && diagonals != 0
        {
            // The routes whose first legs are legal, in the order of `second_legs`.
            let begun = diagonals & vertical_first | (diagonals & horizontal_first) << 4;
            let routes = reader.rates_around(cell, second_legs, begun, &mut [0.0; 8]);
            diagonals &= corners.permit(routes & 0xf, routes >> 4);
        }
        (legal & STRAIGHT | diagonals << 4) & wanted
    }
}

/// The diagonals that have `leg` as a leg, if it is among the `legal` moves.
#[inline(always)]
fn diagonals_along(legal: u8, leg: usize) -> u8 {
    (legal >> leg & 1) * (TOWARDS[leg] >> 4)
}

/// The straight moves that are legs of any of these moves.
#[inline(always)]
fn legs_of(moves: u8) -> u8 {
    let leg = |side: usize| u8::from(moves & TOWARDS[side] != 0) << side;
    leg(NORTH) | leg(SOUTH) | leg(WEST) | leg(EAST)
}

/// The leaps from `pos` that land in the grid. `None` if there are more than eight leaps, or if the
/// board wraps and a leap crosses its edge.
fn leaps_from(board: &Board, pos: Pos) -> Option<u8> {
    let count = Some(board.moves.count()).filter(|&count| count <= 8)?;
    let mut inside = 0_u8;
    for direction in 0..count {
        inside |= u8::from(board.layout.contains(pos.shifted(board.heading_offset(direction))))
            << direction;
    }
    (board.moves.wrap.is_none() || inside.count_ones() as usize == count).then_some(inside)
}

/// The king's moves that would take the search from `pos` into the fringe.
#[inline]
fn leaving_the_grid(board: &Board, pos: Pos) -> u8 {
    let past = |side: usize, is_at_edge: bool| u8::from(is_at_edge) * TOWARDS[board.orient(side)];
    past(NORTH, pos.row == 0)
        | past(SOUTH, pos.row + 1 == board.layout.rows)
        | past(WEST, pos.col == 0)
        | past(EAST, pos.col + 1 == board.layout.cols)
}

fn existing_moves(board: &Board) -> [u8; 2] {
    let Some(hex) = board.moves.hex_layout() else {
        return [if board.moves.count() == 4 { STRAIGHT } else { u8::MAX }; 2];
    };
    let mut existing = [0; 2];
    // One of these is shifted and the other is not. Every move between hexes has its reverse.
    for pos in [Pos::new(0, 0), Pos::new(1, 1)] {
        for direction in 0..KING.len() {
            let exists = board.moves.exists(pos, board.heading_offset(direction));
            existing[usize::from(hex.is_shifted(pos))] |= u8::from(exists) << direction;
        }
    }
    existing
}

fn second_legs(board: &Board) -> [Probe; 8] {
    let mut probes = [Probe::default(); 8];
    for diagonal in 0..4 {
        let [vertical, horizontal] = legs(4 + diagonal);
        probes[diagonal] = probe(board, KING[board.orient(vertical)], horizontal);
        probes[4 + diagonal] = probe(board, KING[board.orient(horizontal)], vertical);
    }
    probes
}

/// The probe for the move in `direction` out of the cell at offset `start` from the stencil's
/// centre.
#[inline]
fn probe(board: &Board, start: Offset, direction: usize) -> Probe {
    let offset = board.moves.offset(direction);
    let length = board.moves.length(offset);
    let tail = board.layout.delta(start);
    // A leap that is too long to land in the grid may overflow, and is never asked about.
    let (down, right) = board.heading_offset(direction);
    let head =
        down.wrapping_mul(board.layout.stride() as isize).wrapping_add(right).wrapping_add(tail);
    match board.backward {
        true => Probe { from: head, to: tail, offset, length },
        false => Probe { from: tail, to: head, offset, length },
    }
}
