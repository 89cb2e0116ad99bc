//! Which steps are legal, in a form that turns into weights with one load for each four lanes.
//!
//! Which of four adjacent cells may be left on a heading is one of 16 *patterns*, so their weights
//! are a look-up in a small table. A block's masks then fit in the L1 cache. They are quick to
//! make, so they are made again on each visit.

use fearless_simd::{prelude::*, u8x16, u32x8};

use super::Crossing;
use crate::grid::{BLOCK, Exits};
use crate::kernels::blocks::sides::{Slant, crosses_rows, diagonal_exit, heading_towards};
use crate::kernels::rows::lanes::Lanes;
use crate::moves::{EAST, WEST};
use crate::support::with_simd;

/// The four weights of each pattern: one weight where its bit is set, and infinity where it is not.
/// It is padded so that any byte is the start of four values, and a look-up needs no bounds check.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct PatternTable([f64; 256 + 4]);

/// Adding this table's lines to known weights forbids the illegal steps, and leaves the other
/// weights as they are.
pub(crate) static ZERO_OR_FORBIDDEN: PatternTable = PatternTable::new(0.0);

impl PatternTable {
    pub const fn new(weight: f64) -> Self {
        let mut table = [f64::INFINITY; 256 + 4];
        let mut place = 0;
        while place < 16 * 4 {
            let pattern = place / 4;
            let lane = place % 4;
            if pattern >> lane & 1 == 1 {
                table[place] = weight;
            }
            place += 1;
        }
        Self(table)
    }

    /// Rebuilds the table only if the weight differs, since a pooled one often has it already.
    #[inline(never)]
    pub fn set_weight(&mut self, weight: f64) {
        const ALL_LEGAL: usize = 0b1111;
        if self.0[4 * ALL_LEGAL] != weight {
            *self = Self::new(weight);
        }
    }

    /// The weights of a line that has a bit for each legal lane.
    #[inline(always)]
    pub fn line<L: Lanes>(&self, lanes: L, legal: u16) -> L::Line {
        let start = |quarter: usize| (legal >> (4 * quarter) & 0b1111) as u32 * 4;
        self.line_at(lanes, &[start(0), start(1), start(2), start(3)])
    }

    /// `starts` has 4 times the pattern of each quarter of the line.
    #[inline(always)]
    fn line_at<L: Lanes>(&self, lanes: L, starts: &[u32; 4]) -> L::Line {
        let quarter = |nth: usize| {
            self.0[usize::from(starts[nth] as u8)..].first_chunk().expect("the table is padded")
        };
        lanes.load_quarters([quarter(0), quarter(1), quarter(2), quarter(3)])
    }
}

/// For one heading, where each quarter of each line starts in a [`PatternTable`].
type Starts = [[u32; 4]; BLOCK];

/// A block's exits, as places in a [`PatternTable`].
#[repr(C, align(64))]
pub(crate) struct Masks {
    /// The first eight are by heading, with those of west and east transposed. The last four are
    /// transposed copies for the diagonals.
    starts: [Starts; 12],
    pub has_diagonals: bool,
}

/// How far the transposed copy of a diagonal's starts is from the upright one.
const TO_TRANSPOSED: usize = 4;

impl Masks {
    pub const FORBIDDEN: Self = Self { starts: [[[0; 4]; BLOCK]; 12], has_diagonals: false };

    /// If no exit is diagonal, the diagonals' starts are left stale, and must not be read.
    pub fn set(&mut self, exits: &Exits) {
        with_simd!(simd => self.set_with(simd, exits));
    }

    #[inline(always)]
    fn set_with<S: Simd>(&mut self, simd: S, exits: &Exits) {
        let mut upright = [u8x16::splat(simd, 0); BLOCK];
        let mut all_exits = u8x16::splat(simd, 0);
        for row in 0..BLOCK {
            upright[row] = u8x16::load_array_ref(simd, &exits[row]);
            all_exits |= upright[row];
        }
        let transposed = transpose(upright);
        self.has_diagonals = (all_exits & 0xf0_u8).simd_eq(0).any_false();

        let count = if self.has_diagonals { self.starts.len() } else { 4 };
        for (nth, starts) in self.starts[..count].iter_mut().enumerate() {
            let (heading, lines) = match nth {
                WEST | EAST => (nth, &transposed),
                8.. => (nth - TO_TRANSPOSED, &transposed),
                _ => (nth, &upright),
            };
            for (pair, starts) in starts.as_flattened_mut().as_chunks_mut().0.iter_mut().enumerate()
            {
                let quarters: u32x8<S> = lines[2 * pair].combine(lines[2 * pair + 1]).bitcast();
                gather_low_bits_times_4(quarters >> heading as u32).store_array(starts);
            }
        }
    }

    /// The table's weight in each lane where a crossing is legal, and infinity in the others.
    #[inline(always)]
    pub fn weights<L: Lanes>(&self, lanes: L, table: &PatternTable, crossing: Crossing) -> L::Line {
        let Crossing { side, line, slant } = crossing;
        let needs_copy = !crosses_rows(side) && slant != Slant::Straight;
        let nth = heading_towards(side, slant) + if needs_copy { TO_TRANSPOSED } else { 0 };
        table.line_at(lanes, &self.starts[nth][line])
    }

    /// The table's weight if the step from a heading's [`diagonal_exit`] is legal, or else
    /// infinity.
    #[inline(always)]
    pub fn out_diagonally(&self, table: &PatternTable, heading: usize) -> f64 {
        let cell = diagonal_exit(heading);
        let start = self.starts[heading][cell.row][cell.col / 4] as u8;
        table.0[usize::from(start) + cell.col % 4]
    }
}

/// Four perfect shuffles transpose 16 lines.
#[inline(always)]
fn transpose<S: Simd>(mut lines: [u8x16<S>; BLOCK]) -> [u8x16<S>; BLOCK] {
    for _ in 0..4 {
        let before = lines;
        for nth in 0..BLOCK / 2 {
            (lines[2 * nth], lines[2 * nth + 1]) = before[nth].interleave(before[nth + BLOCK / 2]);
        }
    }
    lines
}

/// Four times the number whose bits are the lowest bits of each lane's four bytes. For the bytes
/// `[1, 0, 1, 1]` that is 4 × `0b1101`.
///
/// The multiplier shifts byte `n` so that its bit lands on bit `26 + n`, and nothing else does.
#[inline(always)]
fn gather_low_bits_times_4<S: Simd>(bytes: u32x8<S>) -> u32x8<S> {
    ((bytes & 0x0101_0101) * 0x0408_1020) >> 24
}
