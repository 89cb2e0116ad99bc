//! Gives each cell of a surface a single parent, so that the core can find the zones.
//!
//! An interpolated value comes from a point between two cells. Always taking the nearer of the two
//! would bend every chain of parents towards one of eight directions, and so move the zones'
//! borders. On even ground the choice is therefore dithered: a chain takes the diagonal cell in
//! just the share of its steps that keeps it beside the line of steepest descent.

use std::hint::select_unpredictable as pick;

use super::{Record, Upwind, UpwindKind, Values};
use crate::grid::{Pos, Tiling};
use crate::kernels::blocks::ring::{RINGED, blocks_around, gather};
use crate::kernels::{NO_ZONE, ROOT, Zones, zones};
use crate::moves::Board;

impl Values {
    pub fn zones(&self) -> Zones {
        let layout = self.board.layout;
        // Decoding the records once leaves the loop over the cells with few branches.
        let ways: [Way; 256] =
            std::array::from_fn(|record| Way::of(Record(record as u8), &self.board));
        zones(layout, &|origin, entries| {
            let home = self.blocks.get(Tiling::of(layout).index(origin));
            let mut values = [[0.0; RINGED]; RINGED];
            gather(
                home,
                blocks_around(&self.blocks, layout, origin),
                |block| &block.values,
                &mut values,
            );
            for (row, entries) in entries.iter_mut().enumerate().take(layout.rows - origin.row) {
                let first_number = layout.number(Pos::new(origin.row + row, origin.col));
                for (col, entry) in entries.iter_mut().enumerate() {
                    let around = &values.as_flattened()[row * RINGED + col..][..AROUND];
                    let record = home.records[row][col];
                    let way = &ways[usize::from(record.0)];
                    let value = |index: u8| around[usize::from(index)];
                    let [here, ahead, diagonal] =
                        [around[RINGED + 1], value(way.indices[0]), value(way.indices[1])];
                    let row_or_col = pick(way.is_sideways, origin.col + col, origin.row + row);
                    let threshold = way.threshold + way.dithering * dither(row_or_col);
                    let takes_diagonal =
                        (ahead - diagonal) * way.stretch > threshold * (here - ahead);
                    let parent = (first_number + col as u32)
                        .wrapping_add(way.deltas[usize::from(takes_diagonal)]);
                    *entry = pick(
                        here > self.limit,
                        NO_ZONE,
                        pick(record == Record::NONE, ROOT, parent),
                    );
                }
            }
        })
    }
}

/// The length of the part of a ringed block that holds a cell's 3×3 square.
const AROUND: usize = 2 * RINGED + 3;

/// The two cells that a record may name as the parent, and how to choose between them. The first is
/// the cell ahead and the second is the diagonal one, unless the value was not interpolated. They
/// are then the same.
struct Way {
    /// Their indices, counted from the top left of the 3×3 square.
    indices: [u8; 2],
    /// Each one's number minus the cell's own, in wrapping arithmetic.
    deltas: [u32; 2],
    is_sideways: bool,
    /// What turns the ratio of the falls in value, aside and ahead, into the drift aside.
    stretch: f64,
    /// The diagonal is taken if the drift exceeds `threshold`, plus `dithering` times the dither.
    threshold: f64,
    dithering: f64,
}

impl Way {
    #[inline(never)]
    fn of(record: Record, board: &Board) -> Self {
        let (offsets, is_even) = match Upwind::of(record) {
            None => ([(0, 0); 2], false),
            Some(upwind) => match upwind.kind {
                UpwindKind::Straight => ([upwind.ahead; 2], false),
                UpwindKind::Diagonal => ([upwind.diagonal(); 2], false),
                UpwindKind::Between => ([upwind.ahead, upwind.diagonal()], upwind.is_even),
            },
        };
        let is_sideways = offsets[0].0 == 0;
        let sides = if is_sideways { [(0, 1), (1, 0)] } else { [(1, 0), (0, 1)] };
        let [along, across] = sides.map(|offset| board.moves.length(offset));
        // On uneven ground a line takes the step that is closest to the steepest descent. At this
        // drift, the straight step and the diagonal are equally close.
        let halfway = along / (along + board.moves.length((1, 1)));
        Self {
            indices: offsets.map(|(down, right)| ((1 + down) * RINGED as isize + 1 + right) as u8),
            deltas: offsets.map(|(down, right)| (down * board.layout.cols as isize + right) as u32),
            is_sideways,
            // See `steepest_way` for why this is squared.
            stretch: (along / across) * (along / across),
            threshold: if is_even { 0.0 } else { halfway },
            dithering: if is_even { 1.0 } else { 0.0 },
        }
    }
}

/// A number from 0 to 1 for each row or column. Each is the last one plus the golden ratio, less
/// any whole part, so any run of them is spread evenly.
#[inline]
fn dither(row_or_col: usize) -> f64 {
    f64::from((row_or_col as u32).wrapping_mul(0x9e37_79b9)) * (1.0 / f64::from(u32::MAX))
}
