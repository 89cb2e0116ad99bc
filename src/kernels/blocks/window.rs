//! A *window* has a byte for each cell of a block and of the ring of cells around it. It is used to
//! compute a block's exits, since the corner rule depends on the ring too.

use fearless_simd::{mask8x16, prelude::*, u8x16};

use crate::grid::{BLOCK, Exits, Pos};
use crate::moves::{Corners, KING, Moves};
use crate::search::Graph;
use crate::support::with_simd;

/// For each row of a block, a bit for each cell that may be left on one heading.
pub(super) type LegalRows = [u16; BLOCK];

/// In both arrays, the first row is the one above the block and the last is the one below it.
#[derive(Default)]
pub(super) struct Window {
    pub rows: [[u8; BLOCK]; BLOCK + 2],
    /// The columns to the left and the right.
    pub flanks: [[u8; BLOCK + 2]; 2],
}

/// The bytes of a row, and for each of its cells the bytes of the neighbours to the west and the
/// east.
#[derive(Clone, Copy)]
struct Row<S: Simd> {
    middle: u8x16<S>,
    west: u8x16<S>,
    east: u8x16<S>,
}

impl Window {
    /// A window with all ones for each open cell, and 0 for each wall. Each argument has a set bit
    /// for each open cell. `rows` covers the rows, `flanks` the columns to the left and right of
    /// the block, and `diagonals` the four corners of the ring.
    pub fn of_open_cells(rows: &[u16; BLOCK + 2], flanks: [u16; 2], diagonals: u16) -> Self {
        let mut window = Self::default();
        with_simd!(simd => {
            for (bytes, &bits) in window.rows.iter_mut().zip(rows) {
                bytes_of(simd, bits).store_array(bytes);
            }
            for (nth, bytes) in window.flanks.iter_mut().enumerate() {
                let byte_of = |diagonal: usize| if diagonals >> diagonal & 1 == 1 { u8::MAX } else { 0 };
                bytes[0] = byte_of(nth);
                bytes_of(simd, flanks[nth]).store_slice(&mut bytes[1..=BLOCK]);
                bytes[BLOCK + 1] = byte_of(2 + nth);
            }
        });
        window
    }

    /// Reads such a window of open cells for the block at `origin`. The block's ring must be inside
    /// the grid.
    pub fn read_open_cells(graph: &Graph<'_>, origin: Pos) -> Self {
        let layout = graph.board.layout;
        let first = layout.index(origin.shifted((-1, -1)));
        let mut window = Self::default();
        for (row, bytes) in window.rows.iter_mut().enumerate() {
            let mut is_open = [0; BLOCK + 2];
            graph.reader.open_in_row(first + row * layout.stride(), &mut is_open);
            // Negating turns 1 into all ones.
            *bytes = std::array::from_fn(|col| is_open[1 + col].wrapping_neg());
            window.flanks[0][row] = is_open[0].wrapping_neg();
            window.flanks[1][row] = is_open[BLOCK + 1].wrapping_neg();
        }
        window
    }

    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, row: usize) -> Row<S> {
        // With the row held as one number, a shift moves it by one cell.
        let cells = u128::from_le_bytes(self.rows[row]);
        let west = cells << 8 | u128::from(self.flanks[0][row]);
        let east = cells >> 8 | u128::from(self.flanks[1][row]) << (8 * (BLOCK - 1));
        Row {
            middle: u8x16::load_array_ref(simd, &self.rows[row]),
            west: u8x16::load_array_ref(simd, &west.to_le_bytes()),
            east: u8x16::load_array_ref(simd, &east.to_le_bytes()),
        }
    }

    /// Clears the diagonals among a block's `exits` that break the corner rule. The window must
    /// hold the straight exits of the ring.
    pub fn apply_corner_rule(&mut self, corners: Corners, exits: &mut Exits) {
        self.rows[1..=BLOCK].copy_from_slice(exits);
        with_simd!(simd => for (row, exits) in (1..).zip(exits) {
            let Row { middle, west, east } = self.row(simd, row);
            let north = u8x16::load_array_ref(simd, &self.rows[row - 1]);
            let south = u8x16::load_array_ref(simd, &self.rows[row + 1]);
            corners.restrict(middle, [north, south, west, east]).store_array(exits);
        });
    }

    /// The exits of the block at `origin`, for a rule that allows every step between open cells.
    /// The window must be one [of open cells](Self::of_open_cells).
    pub fn exits_between_open_cells(&self, moves: &Moves, origin: Pos) -> Exits {
        let existing = existing_moves(moves, origin);
        let corners = moves.corners();
        let mut exits = Exits::default();
        with_simd!(simd => {
            let mut above = self.row(simd, 0);
            let mut level = self.row(simd, 1);
            for (row, exits) in exits.iter_mut().enumerate() {
                let below = self.row(simd, row + 2);
                // Each neighbour that is open gives the bit of its own heading.
                let straight = above.middle & 1 | below.middle & 2 | level.west & 4 | level.east & 8;
                let diagonal = above.west & 0x10 | above.east & 0x20 | below.west & 0x40 | below.east & 0x80;
                // An open straight neighbour also gives a route around the two diagonals beside it.
                let vertical_routes = above.middle & 0x30 | below.middle & 0xc0;
                let horizontal_routes = level.west & 0x50 | level.east & 0xa0;
                let legal = straight | diagonal & corners.permit(vertical_routes, horizontal_routes);
                (level.middle & legal & u8x16::load_array_ref(simd, &existing[row % 2])).store_array(exits);
                above = level;
                level = below;
            }
        });
        exits
    }
}

/// The moves that the board gives the cells of a block's even rows, and of its odd ones.
fn existing_moves(moves: &Moves, origin: Pos) -> [[u8; BLOCK]; 2] {
    if moves.hex_layout().is_none() {
        return [[u8::MAX >> (8 - moves.count()); BLOCK]; 2];
    }
    let moves_at = |row: isize, col: isize| {
        let exists = |&heading: &usize| moves.exists(origin.shifted((row, col)), KING[heading]);
        (0..KING.len()).filter(exists).fold(0, |bits, heading| bits | 1 << heading)
    };
    [0, 1].map(|row| {
        let by_parity = [moves_at(row, 0), moves_at(row, 1)];
        std::array::from_fn(|col| by_parity[col % 2])
    })
}

/// Builds exits that allow the given steps on the four straight headings, and allow every diagonal.
pub(super) fn exits_of(straight: &[LegalRows; 4]) -> Exits {
    let mut exits = [[u8::MAX; BLOCK]; BLOCK];
    with_simd!(simd => for (heading, rows) in straight.iter().enumerate() {
        if *rows != [u16::MAX; BLOCK] {
            for (exits, &legal) in exits.iter_mut().zip(rows) {
                let kept = bytes_of(simd, legal) | !(1_u8 << heading);
                (u8x16::load_array_ref(simd, exits) & kept).store_array(exits);
            }
        }
    });
    exits
}

/// The exits on one heading.
pub(super) fn rows_of(exits: &Exits, heading: usize) -> LegalRows {
    let mut rows = [0; BLOCK];
    with_simd!(simd => for (bits, exits) in rows.iter_mut().zip(exits) {
        let is_forbidden = (u8x16::load_array_ref(simd, exits) & (1_u8 << heading)).simd_eq(0);
        *bits = !is_forbidden.to_bitmask() as u16;
    });
    rows
}

/// All ones in each lane whose bit is set.
#[inline(always)]
fn bytes_of<S: Simd>(simd: S, bits: u16) -> u8x16<S> {
    mask8x16::from_bitmask(simd, bits.into()).to_vector().bitcast()
}
